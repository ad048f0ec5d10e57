package npy

import (
	"io"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

var (
	fromPython = i18n.Stored("format.python", "data from Python")
	noCases    = problem.Define(problem.Empty, "The data have no cases. They need a label and a score for each.")
)

// Column is an array as it lies in another program's memory.
type Column struct {
	Name string
	// Type is NumPy's, such as <f8. Width is the number of values in each row.
	Type  string
	Width int
	// Levels, unless nil, has the texts, numbers, booleans and nulls that the array's values are places in.
	Levels  []any
	IsScore bool
	Bytes   *io.SectionReader `json:"-"`
}

// Columns is a table of them.
type Columns []Column

// OpenTable calls use with the table, as [Open] does with a file's.
func (columns Columns) OpenTable(o source.Options, use func(*source.File) error) error {
	const worthAsking = 1 << 16
	var all arrays
	var size int64
	f := &source.File{Format: []i18n.Message{fromPython.With()}, HasHeader: true}
	for _, c := range columns {
		e, isKnown := elementOf(c.Type)
		if !isKnown {
			return otherType.With()
		}
		if c.Bytes.Size() == 0 {
			return noCases.With()
		}
		if size += c.Bytes.Size(); size > o.Limit() {
			return source.TooLarge(o.Limit())
		}
		for _, level := range c.Levels {
			e.levels = append(e.levels, valueOf(level))
		}
		a := &array{name: c.Name, element: e, data: c.Bytes, columns: c.Width, rows: int(c.Bytes.Size()) / (c.Width * e.size)}
		a.leastStep = worthAsking / c.Width
		all, f.Names = append(all, a), append(f.Names, a.columnNames()...)
		if c.IsScore {
			f.Scores = append(f.Scores, a.columnNames()...)
		}
	}
	switch {
	case len(all) == 0:
		return noCases.With()
	case len(f.Names) > source.MaxColumns:
		return source.TooManyColumns(0)
	}
	return all.show(f, o, use)
}

func valueOf(level any) table.Value {
	switch level := level.(type) {
	case string:
		return table.TextOf(source.Clean(level))
	case float64:
		return table.NumberOf(level)
	case bool:
		return table.BooleanOf(level)
	}
	return table.Value{}
}
