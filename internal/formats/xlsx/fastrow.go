package xlsx

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// This file is the fast path. It takes rows and strings as spreadsheets write them, from under the
// XML decoder, which gets any other. Fuzzing holds the two to the same results.

// markup is a part being read. After an end tag, the decoder has taken nothing more from the buffer.
type markup struct {
	*xml.Decoder
	buffer *bufio.Reader
	// rest is what is left of the text at hand. It is nil once that has proved not to be ordinary.
	rest []byte
}

const bufferSize = 512 << 10

func newMarkup(r io.Reader) *markup {
	buffer := bufio.NewReaderSize(r, bufferSize)
	return &markup{Decoder: xml.NewDecoder(buffer), buffer: buffer}
}

// try consumes what read takes, if all of that is ordinary.
func (m *markup) try(read func()) bool {
	if m.buffer.Buffered() < bufferSize/8 {
		_, _ = m.buffer.Peek(bufferSize) // the decoder meets any error again
	}
	text, _ := m.buffer.Peek(m.buffer.Buffered())
	m.rest = text
	read()
	if m.rest == nil {
		return false
	}
	_, _ = m.buffer.Discard(len(text) - len(m.rest)) // they were peeked
	return true
}

func (m *markup) takes(literal string) bool {
	found := len(m.rest) >= len(literal) && string(m.rest[:len(literal)]) == literal
	if found {
		m.rest = m.rest[len(literal):]
	}
	return found
}

func (m *markup) needs(literal string) {
	if !m.takes(literal) {
		m.rest = nil
	}
}

func (m *markup) space() {
	for len(m.rest) > 0 && (m.rest[0] == ' ' || m.rest[0] == '\n' || m.rest[0] == '\r' || m.rest[0] == '\t') {
		m.rest = m.rest[1:]
	}
}

// tag is the attributes that matter, and whether content follows.
type tag struct {
	reference, style, kind []byte
	open                   bool
}

var inName = func() (in [256]bool) {
	for _, b := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:" {
		in[b] = true
	}
	return in
}()

// attributes reads a start tag from after its name.
func (m *markup) attributes() (t tag) {
	for m.takes(" ") && len(m.rest) > 0 && m.rest[0] >= 'a' {
		n, colons := 0, 0
		for ; n < len(m.rest) && inName[m.rest[n]]; n++ {
			if m.rest[n] == ':' {
				colons++
			}
		}
		name := m.rest[:n]
		m.rest = m.rest[n:]
		if n == 0 || colons > 1 || colons == 1 && name[n-2] == ':' || !m.takes(`="`) {
			m.rest = nil
		}
		for n = 0; n < len(m.rest) && (inName[m.rest[n]] || m.rest[n] == '.'); {
			n++
		}
		switch value := m.rest[:n]; {
		case string(name) == "r" && t.reference == nil:
			t.reference = value
		case string(name) == "s" && t.style == nil:
			t.style = value
		case string(name) == "t" && t.kind == nil:
			t.kind = value
		}
		m.rest = m.rest[n:]
		m.needs(`"`)
	}
	t.open = !m.takes("/>")
	if t.open {
		m.needs(">")
	}
	return t
}

var entities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'")

// characters reads an element's text, from after its name to its end.
func (m *markup) characters(end string) []byte {
	if !m.attributes().open {
		return nil
	}
	n, unusual := 0, false
	for ; n < len(m.rest) && m.rest[n] != '<'; n++ {
		b := m.rest[n]
		unusual = unusual || b-' ' > '~'-' ' || b == '&' || b == '>'
	}
	text := m.rest[:n]
	m.rest = m.rest[n:]
	m.needs(end)
	if !unusual {
		return text
	}
	plain := entities.Replace(string(text))
	if !utf8.Valid(text) || strings.Count(plain, "&") != bytes.Count(text, []byte("&amp;")) || bytes.Contains(text, []byte("]]>")) ||
		strings.ContainsFunc(plain, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' || r == 0xfffe || r == 0xffff }) {
		m.rest = nil
	}
	return []byte(plain)
}

func (m *markup) fastString() (text string, ok bool) {
	ok = m.try(func() {
		m.space()
		m.needs("<si><t")
		text = string(m.characters("</t>"))
		m.needs("</si>")
	})
	return text, ok
}

func (s *sheet) fastRow() (cells []table.Value, ok bool) {
	var row tag
	ok = s.try(func() {
		s.space()
		s.needs("<row")
		row, cells = s.attributes(), make([]table.Value, 0, s.width)
		for column := 0; row.open && s.rest != nil && !s.takes("</row>"); column++ {
			s.needs("<c")
			c := s.attributes()
			if len(c.reference) > 0 {
				column, _ = place(c.reference)
			}
			value, err := s.fastCell(c)
			if cells, err = s.placed(cells, column, value, err); err != nil {
				s.rest = nil
			}
		}
	})
	if ok {
		numbered, _ := strconv.Atoi(string(row.reference)) // it may be left out
		s.line, s.width = max(s.line+1, numbered), len(cells)
	}
	return cells, ok
}

func (s *sheet) fastCell(c tag) (table.Value, error) {
	if !c.open {
		return table.Value{}, nil
	}
	var text []byte
	isFormula := s.takes("<f")
	if isFormula {
		s.characters("</f>")
	}
	if s.takes("<v") {
		text = s.characters("</v>")
	} else if s.takes("<is><t") {
		text = s.characters("</t>")
		s.needs("</is>")
	}
	s.needs("</c>")
	if isFormula && s.lacksValue(string(c.kind), string(text)) {
		return table.TextOf(source.Uncalculated), nil
	}
	styleIndex := 0
	if len(c.style) > 0 {
		styleIndex, _ = strconv.Atoi(string(c.style)) // a bad one is the default
	}
	if len(c.kind) == 0 || string(c.kind) == "n" {
		var buffer [40]byte
		if x, end, _, ok := source.Decimal(append(append(buffer[:0], text...), '<'), 0, '.', false); ok && end == len(text) {
			return s.number(x, styleIndex), nil
		}
	}
	return s.cell(string(c.kind), styleIndex, string(text))
}
