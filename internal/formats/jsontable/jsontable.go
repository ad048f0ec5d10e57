// Package jsontable reads JSON: an object for each row, or one object that holds
// the whole table. Nested values become columns with dotted names. It is internal
// to the application.
package jsontable

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/formats/blocks"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

const advice = "roclab reads one object for each case, as JSON Lines or in an array, and the tables that pandas’ to_json writes."

var (
	name     = i18n.Stored("format.json", "JSON")
	jsonFile = i18n.Phrase("JSON file")

	notAnObject = problem.Define(problem.Unreadable, "Line {{.line}} holds something other than an object. "+advice)
	tooDeep     = problem.Define(problem.Unreadable, "Line {{.line}} is nested too deeply. "+advice)
	invalid     = problem.Define(problem.Unreadable, "The object that starts on line {{.line}} is not valid JSON ({{.cause}}). "+advice)
	keyTwice    = problem.Define(problem.Unreadable,
		"The object that starts on line {{.line}} has the key {{quote .key}} twice. Give each a name of its own.")
)

var start = regexp.MustCompile(`^(?:\s|(?:#|//|\x60{3}).*\n)*(?:\{\s*["}']|\[\s*(?:[{\[]|\]\s*$))`)

// Starts reports whether a text starts as JSON does.
func Starts(head []byte) bool { return start.Match(head[:min(len(head), 4096)]) }

// Open reads the top of a UTF-8 text that starts with head.
func Open(r io.Reader, head []byte, o source.Options) (f *source.File, err error) {
	if outline := outlineOf(head); outline.wholeTable {
		f, err = openWhole(newScanner(r), outline, o)
	} else {
		f, err = openRecords(blocks.NewText(r, o), o)
	}
	if err != nil {
		return nil, err
	}
	if len(f.Top) == 0 || len(f.Names) == 0 {
		return nil, source.Empty(false)
	}
	f.Format, f.HasHeader = []i18n.Message{name.With()}, true
	return f, nil
}

// scanner walks JSON values, and gives each path that ends in a scalar a column.
type scanner struct {
	*jsontext.Decoder
	text  *tidy
	line  int // of the object being read
	names []string
	index map[string]int
}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func newScanner(r io.Reader) *scanner {
	text := newTidy(r)
	return &scanner{Decoder: jsontext.NewDecoder(text, lenient...), text: text, index: map[string]int{}}
}

// nextObject reports whether another object follows.
func (s *scanner) nextObject() (bool, error) {
	if s.PeekKind() == 0 {
		_, err := s.ReadToken()
		if errors.Is(err, io.EOF) {
			return false, nil
		}
		return false, s.explain(err)
	}
	s.line, s.text.starts = s.text.starts[0], s.text.starts[1:]
	return true, nil
}

func (s *scanner) explain(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && problem.From(err) == nil && !errors.Is(err, errNeedsMore) {
		return invalid.With("line", s.line, "cause", syntax.Err.Error()).At(s.line, "")
	}
	if p := problem.From(err); p != nil {
		return p
	}
	return err
}

// path is a place within a row. It remembers its children, which spares joining
// their names again for every row.
type path struct {
	name     string
	column   int // from 1, once a scalar has been there
	children map[string]*path
	keys     []string // of the children, as they came
}

func (p *path) child(key []byte) *path {
	if found := p.children[string(key)]; found != nil {
		return found
	}
	next := &path{name: string(key)}
	if p.name != "" {
		next.name = p.name + "." + next.name
	}
	if p.children == nil {
		p.children = map[string]*path{}
	}
	p.children[string(key)], p.keys = next, append(p.keys, string(key))
	return next
}

// members calls visit before each value in the object or array that comes next. An
// array's keys count from 0.
func (s *scanner) members(visit func(key []byte, i int) error) error {
	opening, err := s.ReadToken()
	isObject := opening.Kind() == '{'
	var buffer [64]byte
	for i := 0; err == nil && s.PeekKind() != '}' && s.PeekKind() != ']'; i++ {
		key := buffer[:0]
		if isObject {
			var quoted jsontext.Value
			if quoted, err = s.ReadValue(); err != nil {
				break
			}
			if !utf8.Valid(quoted) {
				return source.NotUTF8(s.line)
			}
			key, _ = jsontext.AppendUnquote(key, quoted) // it replaces half a surrogate pair
		} else {
			key = strconv.AppendInt(key, int64(i), 10)
		}
		err = visit(key, i)
	}
	if err == nil {
		_, err = s.ReadToken()
	}
	return err
}

// flatten passes each scalar within the next value to set, with its column from 0.
func (s *scanner) flatten(at *path, set func(column int, raw []byte) error) error {
	if kind := s.PeekKind(); kind == '{' || kind == '[' {
		return s.members(func(key []byte, _ int) error {
			if len(at.children) > source.MaxColumns {
				return source.TooManyColumns(s.line)
			}
			return s.flatten(at.child(key), set)
		})
	}
	raw, err := s.ReadValue()
	if err != nil {
		return err
	}
	if at.column == 0 {
		if s.index[at.name] == 0 {
			s.names = append(s.names, at.name)
			s.index[at.name] = len(s.names)
		}
		at.column = s.index[at.name]
		if at.column > source.MaxColumns {
			return source.TooManyColumns(s.line)
		}
	}
	return set(at.column-1, raw)
}

// cellOf types a scalar. A string is left as its bytes if they are not UTF-8.
func cellOf(raw []byte) table.Value {
	switch raw[0] {
	case 'n':
		return table.Value{}
	case 't', 'f':
		return table.BooleanOf(raw[0] == 't')
	case '"':
		text := raw[1 : len(raw)-1]
		if bytes.IndexByte(text, '\\') >= 0 && utf8.Valid(text) {
			text, _ = jsontext.AppendUnquote(nil, raw) // it replaces half a surrogate pair
		}
		if string(text) == "NaN" {
			return table.Value{}
		}
		return table.TextOf(source.Clean(string(text)))
	}
	x, err := strconv.ParseFloat(string(raw), 64)
	if err != nil || (x >= 1e15 || x <= -1e15) && !bytes.ContainsAny(raw, ".eE") {
		return table.TextOf(string(raw)) // a long id stays exact
	}
	return table.NumberOf(x)
}

// addRow adds the wanted cells of a row.
func addRow(batch *table.Batch, row source.Row, epochs []float64) error {
	for i := range batch.Vectors {
		column := batch.Vectors[i].Position - 1
		cell := row.Cell(column)
		if !utf8.ValidString(cell.Text) {
			return source.NotUTF8(row.Line)
		}
		batch.Vectors[i].Add(dated(cell, epochs[column]))
	}
	batch.EndRow(row.Line)
	return nil
}
