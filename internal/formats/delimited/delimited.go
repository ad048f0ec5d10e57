// Package delimited reads text whose cells are separated by commas, semicolons,
// tabs, pipes or spaces. It is internal to the application.
package delimited

import (
	"bytes"
	"context"
	"io"

	"github.com/roclab/roclab/internal/formats/blocks"
	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
)

// Open reads the top of a UTF-8 text that starts with head. If complete, head is all of it.
func Open(r io.Reader, head []byte, complete bool, o source.Options) (*source.File, error) {
	s := &stream{sniff(head, complete, o.OneList), blocks.NewText(r, o)}
	layout, err := grid.ReadLayout(s.next, s.delimiter, o)
	if err != nil {
		return nil, err
	}
	f := layout.File
	f.Format, f.Read = []i18n.Message{s.name()}, layout.ReadAll(s.next)
	if o.PlainOnly {
		return f, nil
	}
	f.Read = layout.ReadWith(func(ctx context.Context, rows *grid.Reader) error {
		plan := newFastPlan(rows, s.dialect)
		return s.Read(ctx, rows.Into, blocks.Format{Cut: s.lastRowEnd, NewParser: func() blocks.Parser { return newParser(plan).parse }})
	})
	return f, nil
}

// stream yields the rows of a text.
type stream struct {
	dialect
	*blocks.Text
}

func (s *stream) next() (grid.Row, error) {
	for {
		s.Advance(s.blankLines(s.Pending))
		if s.Ended && len(s.Pending) == 0 {
			return grid.Row{}, io.EOF
		}
		first := s.split(s.Pending, s.Ended)
		if first.fault == noFault {
			r := first.row(s.Pending, s.Line)
			s.Advance(first.length, first.lines)
			return r, nil
		}
		if first.fault != needsMore {
			return grid.Row{}, first.problem(s.Line)
		}
		if err := s.More(); err != nil {
			return grid.Row{}, err
		}
	}
}

func (s split) row(text []byte, line int) grid.Row {
	r := grid.Row{Line: line, Cells: s.cells, Unterminated: s.unterminated, Untrimmed: s.untrimmed}
	if s.lines > 1 {
		r.Lines = bytes.ReplaceAll(bytes.ReplaceAll(text[:s.length], []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return r
}

// parse leaves to grid.Reader each row that the fast path does not take.
func (p *parser) parse(k *blocks.Block) error {
	// The fast path needs a line feed after the last row that it sees.
	whole := k.Text[:bytes.LastIndexByte(k.Text, '\n')+1]
	if line, ok := p.addBlock(k.Batch, whole, k.Line); ok {
		k.Used, k.Line = len(whole), line
	}
	p.hasReturns = k.Used < len(whole) && (p.trailing < manyCells || bytes.IndexByte(whole, '\r') >= 0)
	for k.Used < len(k.Text) {
		if !p.wide {
			k.Used, k.Line = p.addRows(k.Batch, whole, k.Used, k.Line)
		}
		used, lines := p.blankLines(k.Text[k.Used:])
		if used == 0 && k.Used < len(k.Text) {
			s := p.split(k.Text[k.Used:], k.Final)
			if s.fault != noFault {
				return s.problem(k.Line)
			}
			if err := p.rows.Add(k.Batch, s.row(k.Text[k.Used:], k.Line)); err != nil {
				return err
			}
			used, lines = s.length, s.lines
		}
		k.Used, k.Line = k.Used+used, k.Line+lines
	}
	return nil
}

// lastRowEnd guesses that a line ends a row if the quotation marks before it pair up. If lines
// end in a carriage return alone, it makes those line feeds, for the fast path.
func (d dialect) lastRowEnd(text []byte) int {
	if bytes.IndexByte(text, '\n') < 0 {
		// Those at either end stay, lest one pair up with a line end in the next block or the last.
		inner := bytes.TrimLeft(text, "\r")
		for i, b := range inner[:max(len(inner)-1, 0)] {
			if b == '\r' {
				inner[i] = '\n'
			}
		}
	}
	last := bytes.LastIndexByte(text, '\n') + 1
	for end, marks := last, d.countQuotes(text[:last]); end > 0; {
		if marks%2 == 0 {
			return end
		}
		start := bytes.LastIndexByte(text[:end-1], '\n') + 1
		end, marks = start, marks-d.countQuotes(text[start:end])
	}
	return last
}

func (d dialect) countQuotes(text []byte) int {
	if d.backslash {
		return bytes.Count(text, []byte(`"`)) - bytes.Count(text, []byte(`\"`))
	}
	return bytes.Count(text, []byte(`"`))
}

// blankLines measures the lines at the start of a text that hold only spaces and delimiters.
func (d dialect) blankLines(text []byte) (length, lines int) {
	for at, b := range text {
		switch {
		case b == '\n', b == '\r' && at+1 < len(text) && text[at+1] != '\n':
			length, lines = at+1, lines+1
		case b != d.delimiter && b != ' ' && b != '\t' && b != '\r', at-length >= source.MaxColumns-1:
			return length, lines
		}
	}
	return length, lines
}
