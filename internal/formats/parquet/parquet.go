// Package parquet reads the columns and lists of a Parquet file. It is internal to the
// application.
package parquet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/roclab/roclab/internal/formats/arrow"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

var (
	name        = i18n.Stored("format.parquet", "Parquet")
	parquetFile = i18n.Phrase("Parquet file")
	tooManyRows = problem.Define(problem.TooLarge,
		"The file has more than the limit of {{count .most}} rows. Send one row for each score and label, with a counts column.")
)

// leaf is a column as the file stores it.
type leaf struct {
	index int
	kind  library.Type
	// highest has its highest levels. A cell with a lower level of definition is blank.
	highest [2]byte
	cell    func(library.Value) table.Value
}

type file struct {
	*library.File
	leaves  []leaf
	lists   []list
	options source.Options
	// inUse is the memory of the pages that are open, and mostInUse the most that it has been.
	counting         sync.Mutex
	inUse, mostInUse int64
}

// hold changes the count of the pages' memory.
func (f *file) hold(bytes int64) error {
	f.counting.Lock()
	defer f.counting.Unlock()
	f.inUse += bytes
	more := f.inUse - f.mostInUse
	switch {
	case more <= 0:
		return nil
	case f.inUse > 2*max(f.options.Limit(), source.DefaultMaxBytes/4):
		return source.TooLarge(f.options.Limit())
	}
	f.mostInUse = f.inUse
	return f.options.Hold(more)
}

// Open reads the top of a file, and calls use while the rest can be read.
func Open(_ context.Context, stored *io.SectionReader, o source.Options, use func(*source.File) error) error {
	opened, err := open(stored, o)
	if err != nil {
		return err
	}
	return use(opened)
}

func open(stored *io.SectionReader, o source.Options) (_ *source.File, err error) {
	defer source.RecoverAsDamaged(&err, parquetFile)
	if err := checkFooter(stored); err != nil {
		return nil, asProblem(err)
	}
	f := &file{options: o}
	if f.File, err = library.OpenFile(stored, stored.Size(), library.SkipPageIndex(true), library.SkipBloomFilters(true)); err != nil {
		return nil, source.Damaged(parquetFile)
	}
	opened := &source.File{Format: []i18n.Message{name.With()}, ByRow: true, HasHeader: true, Rows: int(f.NumRows()), Read: f.read}
	// The library's schema drops annotations that it cannot write, such as float16.
	elements := slices.DeleteFunc(slices.Clone(f.Metadata().Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	if err := f.check(elements); err != nil {
		return nil, err
	}
	zones := sync.OnceValue(func() map[string]*time.Location {
		schema, _ := f.Lookup("ARROW:schema")
		return arrow.Zones(schema, o)
	})
	for _, path := range f.Schema().Columns() {
		column, _ := f.Schema().Lookup(path...)
		zone := func() *time.Location { return cmp.Or(zones()[strings.Join(path, ".")], time.UTC) }
		cell := cellOf(column.Node.Type(), elements[column.ColumnIndex].LogicalType.Value, zone)
		l := leaf{column.ColumnIndex, column.Node.Type(), [2]byte{byte(column.MaxRepetitionLevel), byte(column.MaxDefinitionLevel)}, cell}
		if at := f.listAt(path); at > 0 {
			f.addToList(path, at, l, column.MaxRepetitionLevel)
		} else {
			opened.Names, f.leaves = append(opened.Names, strings.Join(path, ".")), append(f.leaves, l)
		}
	}
	for _, l := range f.lists {
		opened.Names, opened.Lists = append(opened.Names, l.name), append(opened.Lists, usertext.Clean(l.name))
	}
	if o.NeedsNoTop {
		return opened, nil
	}
	return opened, f.readTop(opened)
}

// checkFooter decodes the footer within bounds, before the library does so without any.
func checkFooter(stored *io.SectionReader) error {
	var end [8]byte
	if _, err := stored.ReadAt(end[:], stored.Size()-8); err != nil {
		return err
	}
	size := int64(binary.LittleEndian.Uint32(end[:]))
	if size > stored.Size()-8 || string(end[4:]) != "PAR1" {
		return errDamaged
	}
	var footer format.FileMetaData
	if _, err := decodeThrift(io.NewSectionReader(stored, stored.Size()-8-size, size), &footer); err != nil {
		return err
	}
	var childrenLeft []int32 // at each level of the schema
	leaves := 0
	for _, element := range footer.Schema {
		if last := len(childrenLeft) - 1; last >= 0 {
			childrenLeft[last]--
		}
		if childrenLeft = append(childrenLeft, element.NumChildren.V); len(childrenLeft) > deepest {
			return errDamaged
		}
		for len(childrenLeft) > 0 && childrenLeft[len(childrenLeft)-1] <= 0 {
			childrenLeft = childrenLeft[:len(childrenLeft)-1]
		}
		if element.Type.Valid {
			leaves++
		}
	}
	switch {
	case leaves > source.MaxColumns:
		return source.TooManyColumns(0)
	case len(childrenLeft) > 0, slices.ContainsFunc(footer.RowGroups, func(g format.RowGroup) bool { return len(g.Columns) != leaves }):
		return errDamaged
	}
	return nil
}

// listAt returns how much of a leaf's path names the list that it is in, or 0.
func (f *file) listAt(path []string) int {
	column := f.Root()
	for at, part := range path {
		column = column.Column(part)
		if column.Repeated() {
			return max(at, 1)
		} else if at < len(path)-1 && f.isSparkVector(path[:at+1]) {
			return at + 1
		}
	}
	return 0
}

// isSparkVector spots the struct around a Spark vector's values, whose other fields
// only describe them.
func (f *file) isSparkVector(path []string) bool {
	_, hasSize := f.Schema().Lookup(slices.Concat(path, []string{"size"})...)
	return len(path) > 0 && hasSize && slices.ContainsFunc(f.Schema().Columns(), func(other []string) bool {
		return len(other) > len(path) && slices.Equal(other[:len(path)], path) && other[len(path)] == "indices"
	})
}

func (f *file) check(elements []format.SchemaElement) error {
	left, rows := f.options.Limit(), int64(0)
	for _, group := range f.Metadata().RowGroups {
		rows += group.NumRows
		for i, column := range group.Columns {
			// No checksum covers the footer, but it says these things twice.
			if column.MetaData.Type != elements[i].Type.V || column.MetaData.NumValues < group.NumRows || group.NumRows < 0 {
				return source.Damaged(parquetFile)
			}
			left -= max(0, column.MetaData.TotalUncompressedSize)
			if left < 0 {
				return source.TooLarge(f.options.Limit())
			}
		}
	}
	switch {
	case rows != f.NumRows() || rows < 0:
		return source.Damaged(parquetFile)
	case rows > table.MaxCells:
		return tooManyRows.With("most", table.MaxCells)
	case rows == 0:
		return source.Empty(true)
	}
	return nil
}

func (f *file) readTop(opened *source.File) error {
	opened.FillTop(opened.Rows, f.options, func(int, int) table.Value { return table.Value{} })
	for i, l := range f.leaves {
		if f.isBulky(l) {
			for _, row := range opened.Top {
				row.Cells[i] = table.TextOf(strings.Repeat("…", source.LongestShown)) // which nobody keeps by default
			}
			continue
		}
		c := f.cursor(l, 0)
		for _, row := range opened.Top {
			if err := c.takeRow(func(v library.Value) { row.Cells[i] = l.convert(shortened(v)) }); err != nil {
				return err
			}
		}
		c.close()
	}
	for i, l := range f.lists {
		c := f.listCursor(l, 0)
		defer c.close()
		for _, row := range opened.Top {
			var err error
			if row.Cells[len(f.leaves)+i], err = c.next(); err != nil {
				return err
			}
		}
	}
	return nil
}

// isBulky spots a column of pictures or documents, whose first page alone would take much memory.
func (f *file) isBulky(l leaf) bool {
	const largePage = 16 << 20
	var header format.PageHeader
	_, _ = decodeThrift(f.pages(l, 0).unread, &header) // reading the column tells of any damage
	size := int64(header.UncompressedPageSize)
	return size > largePage && size > source.LongestShown*cellsIn(&header)
}

func shortened(v library.Value) library.Value {
	if v.Kind() == library.ByteArray && len(v.ByteArray()) > source.LongestShown {
		return library.ByteArrayValue(bytes.ToValidUTF8(v.ByteArray()[:source.LongestShown], nil))
	}
	return v
}

func (l leaf) convert(v library.Value) table.Value {
	if v.IsNull() {
		return table.Value{}
	} else if l.cell == nil {
		return physical(v)
	}
	return l.cell(v)
}
