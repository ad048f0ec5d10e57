package table

import (
	"bytes"
	"context"
	"math"
	"slices"
)

// Picked returns some cells, or nil if there are none.
func Picked[T any](cells []T, rows []uint32) []T {
	if cells == nil {
		return nil
	}
	some := make([]T, len(rows))
	for i, row := range rows {
		some[i] = cells[row]
	}
	return some
}

// Pick returns a column of some of its rows. It keeps the whole column's type and dictionary.
func (c *Column) Pick(rows []uint32) *Column {
	some := *c
	some.floats, some.narrow, some.wide, some.Missing = Picked(c.floats, rows), Picked(c.narrow, rows), Picked(c.wide, rows), 0
	for row := 0; row < len(rows) && c.Missing > 0; row++ {
		if some.At(row).Type == Blank {
			some.Missing++
		}
	}
	return &some
}

// As returns the column under another name and position.
func (c *Column) As(name string, position int) *Column {
	renamed := *c
	renamed.Name, renamed.Position, renamed.Unnamed = name, position, c.Unnamed && name == c.Name
	return &renamed
}

// Pick returns the lines of some rows.
func (l Lines) Pick(rows []uint32) (some Lines) {
	for i := 0; i < len(rows) && len(l) > 0; i++ {
		some.set(i, l.Of(int(rows[i])))
	}
	return some
}

// FirstRows lists the rows from 0 to n−1.
func FirstRows(n int) []uint32 {
	rows := make([]uint32, n)
	for row := range rows {
		rows[row] = uint32(row)
	}
	return rows
}

// Top copies enough rows into memory to guess from: the first ones, then the first of each value that a column of few has
// only further down, as in a sorted file.
func (t *Table) Top(ctx context.Context) (*Table, error) {
	const usualRows, fewestRows, mostCells = 1000, 20, 100_000
	first := min(t.Rows, usualRows, max(fewestRows, mostCells/len(t.Columns)))
	lines, err := t.Lines(ctx)
	rows, columns := FirstRows(first), make([]*Column, len(t.Columns))
	for i := 0; i < len(columns) && err == nil; i++ {
		if columns[i], err = t.Column(ctx, t.Columns[i].Position); err == nil && len(rows) < 2*first {
			rows = append(rows, columns[i].lateValues(first)...)
		}
	}
	if err != nil {
		return nil, err
	}
	rows = slices.Compact(slices.Sorted(slices.Values(rows)))
	for i, c := range columns {
		columns[i] = c.Pick(rows)
	}
	top := New(len(rows), lines.Pick(rows), columns...)
	top.Reading = t.Reading
	return top, nil
}

// lateValues returns the first row of each of a few values, or of a column's first number, that comes at or after a row.
func (c *Column) lateValues(from int) (rows []uint32) {
	const few = 20
	for code := 1; code < c.values.size() && c.narrow != nil && c.Distinct <= few; code++ {
		if row := bytes.IndexByte(c.narrow, uint8(code)); row >= from {
			rows = append(rows, uint32(row))
		}
	}
	if row := slices.IndexFunc(c.floats, func(x float64) bool { return !math.IsNaN(x) }); row >= from {
		rows = append(rows, uint32(row))
	}
	return rows
}
