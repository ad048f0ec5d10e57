package jsontable

import (
	"errors"
	"io"

	"github.com/roclab/roclab/internal/formats/source"
)

// tidy turns a text into a plain run of JSON objects, for the decoder. It drops what
// stands between them (an array's brackets, commas, comments), rewrites the NaN and
// Infinity that Python writes, notes each object's line, and bounds sizes.
type tidy struct {
	// A reader holds a whole table. With none, unread holds rows, and only the first is given.
	r           io.Reader
	raw, unread []byte
	out         []byte
	err         error
	// final means that nothing follows unread. Rest is where a later start could be made.
	final bool
	rest  place
	// starts has the line of each object that the decoder has yet to reach.
	starts []int

	line, objectLine                                     int
	depth, objectBytes, stringBytes                      int
	last                                                 byte
	inArray, inString, escaped, inComment, inWord, minus bool
}

// place is a point between objects.
type place struct {
	left, line int // the bytes after it
	inArray    bool
}

var errNeedsMore = errors.New("jsontable: more text is needed")

func newTidy(r io.Reader) *tidy {
	return &tidy{r: r, raw: make([]byte, 32<<10), line: 1}
}

// restart is for the first object of some text.
func (t *tidy) restart(text []byte, line int, inArray, final bool) {
	*t = tidy{
		unread:  text,
		raw:     t.raw,
		starts:  t.starts[:0],
		final:   final,
		line:    line,
		inArray: inArray,
		rest:    place{len(text), line, inArray},
	}
}

func (t *tidy) Read(p []byte) (int, error) {
	for len(t.out) == 0 && t.err == nil {
		t.err = t.advance()
	}
	if len(t.out) == 0 {
		return 0, t.err
	}
	n := copy(p, t.out)
	t.out = t.out[n:]
	return n, nil
}

func (t *tidy) advance() (err error) {
	if t.r != nil {
		var n int
		n, err = t.r.Read(t.raw)
		t.unread, t.out = t.raw[:n], make([]byte, 0, n+16)
	} else {
		t.out, err = t.raw[:0], io.EOF
		if !t.final {
			err = errNeedsMore
		}
	}
	if fault := t.rewrite(); fault != nil {
		return fault
	}
	if errors.Is(err, io.EOF) && (t.depth > 0 || t.inArray) {
		return source.Damaged(jsonFile)
	}
	return err
}

func (t *tidy) rewrite() error {
	const deepest = 100
	for i, b := range t.unread {
		if b == '\r' || b == '\n' && t.last != '\r' {
			t.line++
		}
		t.last = b
		if t.depth == 0 {
			if err := t.between(b); err != nil {
				return err
			}
			if t.depth == 0 && !t.inComment && b != '\r' {
				t.rest = place{len(t.unread) - i - 1, t.line, t.inArray}
			}
			continue
		}
		t.objectBytes++
		if t.objectBytes > source.MaxRowBytes && t.r == nil || t.stringBytes > source.MaxRowBytes {
			return source.RowTooLong(t.objectLine)
		}
		if t.inWord && (b|0x20 < 'a' || b|0x20 > 'z') {
			t.out, t.inWord = append(t.out, '"'), false
		}
		switch {
		case t.inString:
			t.inString, t.escaped = t.escaped || b != '"', !t.escaped && b == '\\'
			t.stringBytes++
		case b == '"':
			t.inString, t.stringBytes = true, 0
		case b == '{' || b == '[':
			t.depth++
			if t.depth > deepest {
				return tooDeep.With("line", t.line).At(t.line, "")
			}
		case b == '}' || b == ']':
			t.depth--
		case b == '-' && !t.inWord && !t.minus:
			t.minus = true // held back, in case a word follows
			continue
		case !t.inWord && (b == 'N' || b == 'I'):
			t.out, t.inWord = append(t.out, '"'), true
		}
		if t.minus {
			t.out, t.minus = append(t.out, '-'), false
		}
		t.out = append(t.out, b)
		if t.depth == 0 && t.r == nil {
			t.rest = place{len(t.unread) - i - 1, t.line, t.inArray}
			return errNeedsMore
		}
	}
	return nil
}

// between takes a byte that is outside any object.
func (t *tidy) between(b byte) error {
	switch {
	case t.inComment || b == '#' || b == '/' || b == '`':
		t.inComment = b != '\n' && b != '\r'
	case b == '{':
		t.depth, t.objectBytes, t.objectLine = 1, 0, t.line
		t.out, t.starts = append(t.out, b), append(t.starts, t.line)
	case b == '[' && !t.inArray, b == ']' && t.inArray:
		t.inArray = !t.inArray
	case b > ' ' && b != ',' && b != 0xef && b != 0xbb && b != 0xbf: // those three make a byte order mark
		return notAnObject.With("line", t.line).At(t.line, "")
	}
	return nil
}
