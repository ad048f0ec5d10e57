package table

import (
	"context"
	"strings"
)

// Excerpt is a copy of some rows, which keeps no column in memory.
type Excerpt struct {
	Lines []int
	Rows  [][]Value
	bytes int64
}

// Bytes returns the memory that it holds.
func (e *Excerpt) Bytes() int64 { return e.bytes }

// Excerpt copies some rows, loading one column at a time.
func (t *Table) Excerpt(ctx context.Context, rows []int, order DateOrder) (*Excerpt, error) {
	const valueBytes = 32
	lines, err := t.Lines(ctx)
	if err != nil {
		return nil, err
	}
	e := &Excerpt{}
	for _, row := range rows {
		e.Lines, e.Rows = append(e.Lines, lines.Of(row)), append(e.Rows, make([]Value, len(t.Columns)))
	}
	for at := 0; at < len(t.Columns) && len(rows) > 0; at++ {
		c, err := t.ColumnInOrder(ctx, t.Columns[at].Position, order)
		if err != nil {
			return nil, err
		}
		for i, row := range rows {
			v := c.At(row)
			v.Text = strings.Clone(v.Text)
			e.Rows[i][at], e.bytes = v, e.bytes+valueBytes+int64(len(v.Text))
		}
	}
	return e, nil
}
