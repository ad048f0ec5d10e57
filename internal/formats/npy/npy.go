// Package npy reads a NumPy array of one or two dimensions. It never unpickles. It is
// internal to the application.
package npy

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

var (
	name    = i18n.Stored("format.npy", "a NumPy array")
	npyFile = i18n.Phrase("NumPy file")

	ofObjects = problem.Define(problem.Unreadable,
		"This array holds Python objects, which are never unpickled here. Convert it with astype(float) or astype(str), and save it again.")
	otherType = problem.Define(problem.Unreadable,
		"This array holds something other than plain numbers, booleans or text. Save it as one of those, or as CSV.")
	otherShape = problem.Define(problem.Unreadable,
		"This array has {{.n}} dimensions. It needs one or two: a row for each case, and a column for each class. Reshape it, and save it again.")

	// NumPy's writer sorts the keys of its header.
	header = regexp.MustCompile(`^\{\s*'descr':\s*(.*?),\s*'fortran_order':\s*(True|False),\s*'shape':\s*\(([\d, L]*)\)`)
)

type array struct {
	data          *io.SectionReader
	element       element
	rows, columns int
	byColumn      bool
}

// Open reads the top of a file, and calls use while the rest can be read.
func Open(_ context.Context, bytes *io.SectionReader, o source.Options, use func(*source.File) error) error {
	a, err := open(bytes)
	if err != nil {
		return err
	}
	f := &source.File{Format: []i18n.Message{name.With()}, ByRow: true, Names: make([]string, a.columns), Rows: a.rows, Read: a.read}
	rows := 0
	for rows < a.rows && !o.TopIsFull(rows, 8*rows*a.columns) {
		rows++
	}
	b, err := a.block(nil, 0, rows)
	for row := 0; row < rows && err == nil; row++ {
		cells := make([]table.Value, a.columns)
		for column := range cells {
			cells[column] = a.element.cell(b.at(row, column))
		}
		f.Top = append(f.Top, source.Row{Line: row + 1, Cells: cells})
	}
	f.Complete = rows == a.rows
	if err != nil {
		return err
	}
	return use(f)
}

func open(bytes *io.SectionReader) (*array, error) {
	const longestHeader = 1 << 16
	head := make([]byte, longestHeader)
	n, _ := bytes.ReadAt(head, 0) // a short file ends early
	start, length := 10, int(binary.LittleEndian.Uint16(head[8:]))
	if head[6] > 1 {
		start, length = 12, int(binary.LittleEndian.Uint32(head[8:]))
	}
	parts := header.FindStringSubmatch(string(head[start:max(start, min(n, start+length))]))
	if parts == nil || start+length > n {
		return nil, source.Damaged(npyFile)
	}
	shape := strings.FieldsFunc(parts[3], func(r rune) bool { return r < '0' || r > '9' })
	e, known := elementOf(strings.Trim(parts[1], "'"))
	switch {
	case strings.Contains(parts[1], "|O"):
		return nil, ofObjects.With()
	case len(shape) < 1 || len(shape) > 2:
		return nil, otherShape.With("n", len(shape))
	case !known:
		return nil, otherType.With()
	}
	a := &array{
		data:     io.NewSectionReader(bytes, int64(start+length), bytes.Size()-int64(start+length)),
		element:  e,
		columns:  1,
		byColumn: parts[2] == "True",
	}
	a.rows, _ = strconv.Atoi(shape[0])
	if len(shape) == 2 { // too large a number gives the largest
		a.columns, _ = strconv.Atoi(shape[1])
	}
	switch {
	case a.rows == 0 || a.columns == 0:
		return nil, source.Empty(false)
	case a.columns > source.MaxColumns:
		return nil, source.TooManyColumns(0)
	case a.columns*e.size > source.MaxRowBytes:
		return nil, source.RowTooLong(1)
	case float64(a.rows)*float64(a.columns*e.size) != float64(a.data.Size()):
		return nil, source.Damaged(npyFile)
	}
	return a, nil
}

// block is the bytes of some rows.
type block struct {
	bytes                     []byte
	size, rowStep, columnStep int
}

func (b block) at(row, column int) []byte {
	return b.bytes[row*b.rowStep+column*b.columnStep:][:b.size]
}

func (a *array) block(buffer []byte, from, rows int) (b block, err error) {
	size := a.element.size
	b = (block{buffer, size, a.columns * size, size})
	if len(buffer) < rows*b.rowStep {
		b.bytes = make([]byte, rows*b.rowStep)
	}
	if !a.byColumn {
		_, err = a.data.ReadAt(b.bytes[:rows*b.rowStep], int64(from)*int64(b.rowStep))
		return b, err
	}
	b.rowStep, b.columnStep = size, rows*size
	for column := 0; column < a.columns && err == nil; column++ {
		_, err = a.data.ReadAt(b.bytes[column*b.columnStep:][:b.columnStep], (int64(column)*int64(a.rows)+int64(from))*int64(size))
	}
	return b, err
}

func (a *array) read(ctx context.Context, request source.Request) (err error) {
	const cachedBytes = 1 << 20
	var b block
	batch, step := request.Into.NewBatch(), min(max(cachedBytes/(a.columns*a.element.size), 1), 1<<14)
	for from := 0; from < a.rows && err == nil; from += step {
		rows := min(step, a.rows-from)
		if b, err = a.block(b.bytes, from, rows); err != nil {
			return err
		}
		for i := range batch.Vectors {
			a.element.addColumn(&batch.Vectors[i], b, rows)
		}
		batch.EndRows(from+1, rows)
		err = errors.Join(request.Into.Take(batch, 0), ctx.Err())
		if from == 0 {
			request.Into.Expect(a.rows)
		}
	}
	return err
}
