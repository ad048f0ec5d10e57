package scorefile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/problem"
)

var jsonStart = regexp.MustCompile(`^(?:\s|(?:#|//|\x60{3}).*\n)*(?:\{\s*["}']|\[\s*(?:[{\[]|\]\s*$))`)

func looksLikeJSON(head []byte) bool { return jsonStart.Match(head[:min(len(head), 4096)]) }

const jsonAdvice = "roclab reads one object for each case, as JSON Lines or in an array; from pandas, use to_json(orient=\"records\")."

// jsonSource streams objects, one after another or in an array. Nested values
// become columns with dotted names. It frames each object itself, to know its
// line, bound its size and accept the bare NaN that Python writes.
type jsonSource struct {
	r       *bufio.Reader
	line    int
	last    byte
	inArray bool
	objects int
	nested  bool
	names   []string
	index   map[string]int
	object  []byte
}

func openJSON(r io.Reader) *table {
	s := &jsonSource{r: bufio.NewReaderSize(r, 64<<10), line: 1, index: map[string]int{}}
	return &table{source: s, format: "JSON", names: func() []string { return s.names }}
}

func (s *jsonSource) readByte() (byte, error) {
	b, err := s.r.ReadByte()
	if b == '\r' || b == '\n' && s.last != '\r' {
		s.line++
	}
	s.last = b
	return b, err
}

func (s *jsonSource) malformed(line int, what string) error {
	return problem.New(problem.Unreadable, "Line %d %s. %s", line, what, jsonAdvice).At(line, "")
}

func (s *jsonSource) next() (row, error) {
	for inComment := false; ; {
		b, err := s.readByte()
		switch {
		case errors.Is(err, io.EOF) && s.inArray:
			return row{}, damaged("JSON file")
		case errors.Is(err, io.EOF) && s.objects == 1 && s.nested:
			return row{}, s.malformed(1, "starts one object that holds the whole table")
		case err != nil:
			return row{}, err
		case inComment || b == '#' || b == '/' || b == '`':
			inComment = b != '\n' && b != '\r'
		case b == '{':
			return s.readObject()
		case b == '[' && !s.inArray, b == ']' && s.inArray:
			s.inArray = !s.inArray
		case b > ' ' && b != ',' && b != 0xef && b != 0xbb && b != 0xbf: // those three make a byte order mark
			return row{}, s.malformed(s.line, "holds something other than an object")
		}
	}
}

func (s *jsonSource) readObject() (row, error) {
	r := row{line: s.line, cells: make([]string, len(s.names))}
	if err := s.frame(); err != nil {
		return row{}, err
	}
	s.objects++
	decoder := json.NewDecoder(bytes.NewReader(s.object))
	decoder.UseNumber()
	if err := s.flatten(decoder, "", &r, map[string]bool{}); err != nil {
		if problem.From(err) != nil {
			return row{}, err
		}
		return row{}, s.malformed(r.line, fmt.Sprintf("is not valid JSON (%v)", err))
	}
	return r, nil
}

// frame copies the object just opened into s.object, quoting NaN and Infinity.
func (s *jsonSource) frame() error {
	first := s.line
	s.object = append(s.object[:0], '{')
	var inString, escaped, inWord bool
	for depth := 1; depth > 0; {
		b, err := s.readByte()
		if errors.Is(err, io.EOF) {
			return damaged("JSON file").At(first, "")
		} else if err != nil {
			return err
		}
		if len(s.object) > maxRowBytes {
			return problem.New(problem.TooLarge, "The object that starts on line %d is longer than the limit of 1 MiB. %s", first, jsonAdvice).At(first, "")
		}
		if inWord && (b|0x20 < 'a' || b|0x20 > 'z') {
			s.object, inWord = append(s.object, '"'), false
		}
		switch {
		case inString:
			inString, escaped = escaped || b != '"', !escaped && b == '\\'
		case b == '"':
			inString = true
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			depth--
		case !inWord && (b == 'N' || b == 'I'):
			inWord = true
			if last := len(s.object) - 1; s.object[last] == '-' {
				s.object = append(s.object[:last], '"', '-')
			} else {
				s.object = append(s.object, '"')
			}
		}
		if depth > 100 {
			return s.malformed(first, "is nested too deeply")
		}
		s.object = append(s.object, b)
	}
	s.object = []byte(cleanCell(string(s.object)))
	return nil
}

// flatten reads one value into the row, under the column called path.
func (s *jsonSource) flatten(decoder *json.Decoder, path string, r *row, seen map[string]bool) error {
	const longestArray = 16 // enough for a probability for each class
	token, err := decoder.Token()
	if err != nil {
		return err
	}
	opening, isContainer := token.(json.Delim)
	if !isContainer {
		if token == nil {
			token = ""
		}
		return s.set(r, path, fmt.Sprint(token), seen)
	}
	if path != "" {
		path, s.nested = path+".", true
	}
	for i := 0; decoder.More() && err == nil; i++ {
		var key json.Token = strconv.Itoa(i)
		if opening == '{' {
			key, err = decoder.Token()
		}
		switch {
		case err != nil:
		case i >= longestArray && path != "":
			err = decoder.Decode(new(json.RawMessage))
		default:
			err = s.flatten(decoder, fmt.Sprint(path, key), r, seen)
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	return err
}

func (s *jsonSource) set(r *row, name, value string, seen map[string]bool) error {
	if seen[name] {
		return s.malformed(r.line, "has the key "+message.Quote(name)+" twice")
	}
	seen[name] = true
	i, known := s.index[name]
	if !known {
		if i = len(s.names); i == maxColumns {
			return tooManyColumns(r.line)
		}
		s.index[name], s.names, r.cells = i, append(s.names, name), append(r.cells, "")
	}
	r.cells[i] = cleanCell(value)
	return nil
}
