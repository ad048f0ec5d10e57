package delimited

import (
	"bytes"
	"cmp"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/problem"
)

// encoding/csv is not used here: it cannot end lines with a lone CR, split on
// runs of spaces or resume in the middle of a file, and its lazy quotes let a
// stray mark swallow rows without a word.

const byteOrderMark = "\ufeff"

type splitFault int

const (
	noFault splitFault = iota
	needsMore
	brokenQuote
	tooLong
	tooWide
)

// split is the first row of some text.
type split struct {
	cells        []string
	length       int // in bytes, with the line end
	lines        int
	unterminated bool
	fault        splitFault
	// untrimmed has what some of its cells were before they were trimmed. No number is among them.
	untrimmed map[string]string
}

var strayQuote = problem.Define(problem.Unreadable,
	"A quotation mark in the row that starts on line {{.line}} is not closed where its cell ends. "+
		"Either the file is cut off, or the mark is a stray one: remove it, or export the file again.")

func (s split) problem(line int) error {
	switch s.fault {
	case brokenQuote:
		return strayQuote.With("line", line).At(line, "")
	case tooLong:
		return source.RowTooLong(line)
	case tooWide:
		return source.TooManyColumns(line)
	}
	return nil
}

// split divides the first row of text. If final, no more text follows.
func (d dialect) split(text []byte, final bool) split {
	s := d.splitAnyLength(text[:min(len(text), source.MaxRowBytes+3)], final && len(text) <= source.MaxRowBytes+3)
	if s.length > source.MaxRowBytes+2 || s.fault == needsMore && len(text) > source.MaxRowBytes+2 {
		s.fault = tooLong
	}
	return s
}

func (d dialect) splitAnyLength(text []byte, final bool) split {
	s := split{lines: 1, cells: make([]string, 0, 8)}
	i := 0
	if bytes.HasPrefix(text, []byte(byteOrderMark)) { // left by joining files
		i = len(byteOrderMark)
	}
	for {
		indented := i
		for i < len(text) && (text[i] == ' ' || text[i] == '\t' && d.delimiter != '\t') {
			i++
		}
		var quoted []byte
		breaks := 0
		if i < len(text) && text[i] == '"' {
			var closed bool
			quoted, i, closed = d.unquote(text, i+1)
			if !closed {
				if final {
					return split{fault: brokenQuote}
				}
				return split{fault: needsMore}
			}
			breaks = source.CountLineEnds(quoted)
			s.lines += breaks
		}
		start := i
		for i < len(text) && (text[i]-'-' <= 'z'-'-' && text[i] != d.delimiter || !d.endsCell(text[i:])) {
			i++
		}
		if breaks > 0 && len(bytes.TrimSpace(text[start:i])) > 0 {
			return split{fault: brokenQuote}
		}
		if d.delimiter != ' ' || i > start || quoted != nil || len(s.cells) == 0 {
			if quoted != nil || d.delimiter == ' ' {
				indented = start
			}
			s.add(string(quoted) + string(text[indented:i]))
		}
		switch {
		case len(s.cells) > source.MaxColumns:
			return split{fault: tooWide}
		case !final && (i == len(text) || i == len(text)-1 && text[i] == '\r'):
			return split{fault: needsMore}
		case i == len(text):
			s.length, s.unterminated = i, true
			return s
		case text[i] == '\r' && i+1 < len(text) && text[i+1] == '\n':
			s.length = i + 2
			return s
		case text[i] == '\r' || text[i] == '\n':
			s.length = i + 1
			return s
		case text[i] == wideComma[0]:
			i += len(wideComma) - 1
		}
		i++
	}
}

func (s *split) add(written string) {
	cell := source.Clean(written)
	s.cells = append(s.cells, cell)
	if cell == written || cell == "" || source.IsNumber(cell) {
		return
	}
	if s.untrimmed == nil {
		s.untrimmed = map[string]string{}
	}
	s.untrimmed[cell] = cmp.Or(s.untrimmed[cell], written)
}

func (d dialect) endsCell(rest []byte) bool {
	b := rest[0]
	return b == d.delimiter || b == '\n' || b == '\r' || b == '\t' && d.delimiter == ' ' || d.wide && bytes.HasPrefix(rest, []byte(wideComma))
}

// unquote reads from just after an opening mark to just after its closing one.
func (d dialect) unquote(text []byte, i int) (content []byte, end int, closed bool) {
	content = []byte{}
	for ; i < len(text); i++ {
		escapes := text[i] == '"' || d.backslash && text[i] == '\\'
		if escapes && i+1 < len(text) && (text[i+1] == '"' || text[i+1] == text[i]) {
			i++
		} else if text[i] == '"' {
			return content, i + 1, true
		}
		content = append(content, text[i])
		if text[i] == '\r' && i+1 < len(text) && text[i+1] != '\n' {
			content[len(content)-1] = '\n'
		}
	}
	return nil, i, false
}
