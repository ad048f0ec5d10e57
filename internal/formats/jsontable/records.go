package jsontable

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

var lateKeys = message.Define("json.late_keys", "Not read, for first appearing after the first {{count .rows}} rows: {{list .keys}}. "+
	"To use such a key, give it in the first row too, if only as null.")

// records streams an object for each row.
type records struct {
	*scanner
	root path
	row  source.Row
	rows int
	// setIn has, for each column, the last row that gave it a value.
	setIn []int
	// wanted is nil while every column is.
	wanted []bool
}

func (r *records) next() (more bool, err error) {
	if more, err = r.nextObject(); !more {
		return false, err
	}
	r.rows++
	r.row.Line = r.line
	clear(r.row.Cells)
	return true, r.explain(r.flatten(&r.root, r.set))
}

func (r *records) set(column int, raw []byte) error {
	if column == len(r.setIn) {
		r.setIn, r.row.Cells = append(r.setIn, 0), append(r.row.Cells, table.Value{})
	}
	if r.setIn[column] == r.rows {
		return keyTwice.With("line", r.line, "key", r.names[column]).At(r.line, "")
	}
	if r.setIn[column] = r.rows; r.wanted == nil || column < len(r.wanted) && r.wanted[column] {
		r.row.Cells[column] = cellOf(raw)
	}
	return nil
}

func openRecords(s *scanner, o source.Options) (*source.File, error) {
	r, f := &records{scanner: s}, &source.File{}
	for !f.Complete && !o.TopIsFull(len(f.Top), max(int(s.InputOffset()), len(f.Top)*len(s.names))) {
		more, err := r.next()
		if err != nil {
			return nil, err
		}
		if f.Complete = !more; more {
			f.Top = append(f.Top, source.Row{Line: r.row.Line, Cells: slices.Clone(r.row.Cells)})
		}
	}
	f.Names = slices.Clone(s.names)
	epochs := findDates(f)
	f.Read = func(ctx context.Context, request source.Request) error {
		r.wanted = make([]bool, len(f.Names))
		for _, spec := range request.Into.Specs() {
			r.wanted[spec.Position-1] = true
		}
		top := f.Top
		err := request.Feed(ctx, func(batch *table.Batch) (more bool, err error) {
			if len(top) > 0 {
				row := top[0]
				top = top[1:]
				return true, addRow(batch, row, epochs)
			}
			if more, err = r.next(); !more || err != nil {
				return false, err
			}
			return true, addRow(batch, r.row, epochs)
		})
		if late := s.names[len(f.Names):]; len(late) > 0 && !slices.Contains(r.wanted, false) {
			f.Notes = append(f.Notes, problem.Note{Code: "passed_over", Message: lateKeys.With("rows", len(f.Top), "keys", late)})
		}
		return err
	}
	return f, nil
}
