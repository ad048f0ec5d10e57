package npy

import (
	"bytes"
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

// Column is an array that a program has sent as it lay in memory.
type Column struct {
	Name string
	// Type is NumPy's, such as <f8. Width is the number of values in each row.
	Type  string
	Width int
	// Levels, unless nil, has the texts, numbers, booleans and nulls that the array's values are places in.
	Levels  []any
	IsScore bool
	Bytes   []byte `json:"-"`
}

// Columns is a table of them.
type Columns []Column

// OpenTable calls use with the table, as [Open] does with a file's.
func (columns Columns) OpenTable(o source.Options, use func(*source.File) error) error {
	var all arrays
	f := &source.File{Format: []i18n.Message{fromPython.With()}, HasHeader: true}
	for _, c := range columns {
		e, isKnown := elementOf(c.Type)
		if !isKnown {
			return otherType.With()
		}
		if len(c.Bytes) == 0 {
			return noCases.With()
		}
		for _, level := range c.Levels {
			e.levels = append(e.levels, valueOf(level))
		}
		data := io.NewSectionReader(bytes.NewReader(c.Bytes), 0, int64(len(c.Bytes)))
		a := &array{name: c.Name, element: e, data: data, columns: c.Width, rows: len(c.Bytes) / (c.Width * e.size)}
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
