package scorefile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/roclab/roclab/internal/problem"
)

// encoding/csv is not used here: it cannot end lines with a lone CR, split on
// runs of spaces or resume in the middle of a file, and its lazy quotes let a
// stray mark swallow rows without a word.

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
}

func (s split) problem(line int) error {
	switch s.fault {
	case brokenQuote:
		return problem.New(problem.Unreadable, "A quotation mark in the row that starts on line %d is not closed where its cell ends. "+
			"Either the file is cut off, or the mark is a stray one: remove it, or export the file again.", line).At(line, "")
	case tooLong:
		return rowTooLong(line)
	case tooWide:
		return tooManyColumns(line)
	}
	return nil
}

// split divides the first row of text. If final, no more text follows.
func (d dialect) split(text []byte, final bool) split {
	s := d.splitAnyLength(text[:min(len(text), maxRowBytes+3)], final && len(text) <= maxRowBytes+3)
	if s.length > maxRowBytes+2 || s.fault == needsMore && len(text) > maxRowBytes+2 {
		s.fault = tooLong
	}
	return s
}

func (d dialect) splitAnyLength(text []byte, final bool) split {
	s := split{lines: 1}
	i := 0
	if bytes.HasPrefix(text, []byte("\ufeff")) { // left by joining files
		i = 3
	}
	for {
		for i < len(text) && (text[i] == ' ' || text[i] == '\t' && d.delimiter != '\t') {
			i++
		}
		var quoted []byte
		breaks := 0
		if i < len(text) && text[i] == '"' {
			var closed bool
			if quoted, i, closed = d.unquote(text, i+1); !closed {
				if final {
					return split{fault: brokenQuote}
				}
				return split{fault: needsMore}
			}
			breaks = countLineEnds(quoted)
			s.lines += breaks
		}
		start := i
		for i < len(text) && !d.endsCell(text[i]) {
			i++
		}
		if breaks > 0 && len(bytes.TrimSpace(text[start:i])) > 0 {
			return split{fault: brokenQuote}
		}
		if d.delimiter != ' ' || i > start || quoted != nil || len(s.cells) == 0 {
			s.cells = append(s.cells, cleanCell(string(quoted)+string(text[start:i])))
		}
		switch {
		case len(s.cells) > maxColumns:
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
		}
		i++
	}
}

func (d dialect) endsCell(b byte) bool {
	return b == d.delimiter || b == '\n' || b == '\r' || b == '\t' && d.delimiter == ' '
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
	}
	return nil, i, false
}

func countLineEnds(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// delimitedSource streams the rows of a text.
type delimitedSource struct {
	dialect
	r       io.Reader
	pending []byte // read, but not yet split
	line    int    // where pending starts
	ended   bool
	step    int // how much to read at a time
}

func openDelimited(r io.Reader, d dialect, o Options) *table {
	return &table{source: &delimitedSource{dialect: d, r: r, line: 1, step: cmp.Or(o.blockSize, defaultBlockSize)}, format: d.String(), delimiter: d.delimiter}
}

func (s *delimitedSource) next() (row, error) {
	for {
		if s.ended && len(s.pending) == 0 {
			return row{}, io.EOF
		}
		first := s.split(s.pending, s.ended)
		if first.fault == noFault {
			r := row{line: s.line, cells: first.cells, unterminated: first.unterminated}
			s.pending, s.line = s.pending[first.length:], s.line+first.lines
			return r, nil
		}
		if first.fault != needsMore {
			return row{}, first.problem(s.line)
		}
		var err error
		if s.pending, err = s.fill(s.pending, min(s.step, 16<<10)+len(s.pending)); err != nil {
			return row{}, err
		}
	}
}

// fill appends up to n more bytes of the text to buffer.
func (s *delimitedSource) fill(buffer []byte, n int) ([]byte, error) {
	buffer = slices.Grow(buffer, n)
	read, err := io.ReadFull(s.r, buffer[len(buffer):len(buffer)+n])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // the guard reports real breaks otherwise
		s.ended, err = true, nil
	}
	return buffer[:len(buffer)+read], err
}
