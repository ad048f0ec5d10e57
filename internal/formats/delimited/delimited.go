// Package delimited reads text whose cells are separated by commas, semicolons,
// tabs, pipes or spaces. It is internal to the application.
package delimited

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/message"
)

// Open reads the top of a UTF-8 text that starts with head. If complete, head is all of it.
func Open(r io.Reader, head []byte, complete bool, o source.Options) (*source.File, error) {
	s := &stream{dialect: sniff(head, complete, o.OneList), r: r, line: 1, step: cmp.Or(o.BlockSize, defaultBlockSize)}
	layout, err := grid.ReadLayout(s.next, s.delimiter, o)
	if err != nil {
		return nil, err
	}
	f := layout.File
	if f.Format, f.Read = []message.Message{s.name()}, layout.ReadAll(s.next); o.PlainOnly {
		return f, nil
	}
	f.Read = func(ctx context.Context, request source.Request) error {
		rows := layout.Reader(request)
		if err := rows.ReadTop(ctx); err != nil {
			return err
		}
		return readBlocks(ctx, s, rows, o.Size)
	}
	return f, nil
}

// stream yields the rows of a text.
type stream struct {
	dialect
	r       io.Reader
	pending []byte // read, but not yet split
	line    int    // where pending starts
	ended   bool
	step    int // how much to read at a time
}

func (s *stream) next() (grid.Row, error) {
	for {
		if s.ended && len(s.pending) == 0 {
			return grid.Row{}, io.EOF
		}
		first := s.split(s.pending, s.ended)
		if first.fault == noFault {
			r := first.row(s.line)
			s.pending, s.line = s.pending[first.length:], s.line+first.lines
			return r, nil
		}
		if first.fault != needsMore {
			return grid.Row{}, first.problem(s.line)
		}
		var err error
		if s.pending, err = s.fill(s.pending, min(s.step, 16<<10)+len(s.pending)); err != nil {
			return grid.Row{}, err
		}
	}
}

func (s split) row(line int) grid.Row {
	return grid.Row{Line: line, Cells: s.cells, Unterminated: s.unterminated}
}

// fill appends up to n more bytes of the text to buffer.
func (s *stream) fill(buffer []byte, n int) ([]byte, error) {
	buffer = slices.Grow(buffer, n)
	read, err := io.ReadFull(s.r, buffer[len(buffer):len(buffer)+n])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // the guard reports real breaks otherwise
		s.ended, err = true, nil
	}
	return buffer[:len(buffer)+read], err
}
