// Package npy reads NumPy arrays of one or two dimensions. It never unpickles. It is
// internal to the application.
package npy

import (
	"encoding/binary"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

var (
	npyFile = i18n.Phrase("NumPy file")

	ofObjects = problem.Define(problem.Unreadable,
		"This array holds Python objects, which are never unpickled here. Convert it with astype(float) or astype(str), and save it again.")
	otherType = problem.Define(problem.Unreadable,
		"This array holds something other than plain numbers, booleans or text. Save it as one of those, or as CSV.")
	otherShape = problem.Define(problem.Unreadable,
		"This array has {{.n}} dimensions. It needs one or two: a row for each case, and a column for each class. Reshape it, and save it again.")

	// The header is a Python dictionary, with its keys in any order.
	typeEntry  = regexp.MustCompile(`['"]descr['"]\s*:\s*(['"][^'"]*['"]|\[.*\])`)
	orderEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d, L]*)\)`)
)

type array struct {
	data          *io.SectionReader
	element       element
	rows, columns int
	byColumn      bool
	name          string
	loaded        block
	// leastStep, unless 0, is the fewest rows that are worth a read.
	leastStep int
}

func open(bytes *io.SectionReader) (*array, error) {
	const longestHeader = 1 << 16
	head := make([]byte, longestHeader)
	n, _ := bytes.ReadAt(head, 0) // a short file ends early
	start, length := 10, int(binary.LittleEndian.Uint16(head[8:]))
	if head[6] > 1 {
		start, length = 12, int(binary.LittleEndian.Uint32(head[8:]))
	}
	header := string(head[start:max(start, min(n, start+length))])
	kind, order, sizes := typeEntry.FindStringSubmatch(header), orderEntry.FindStringSubmatch(header), shapeEntry.FindStringSubmatch(header)
	if kind == nil || order == nil || sizes == nil || start+length > n {
		return nil, source.Damaged(npyFile)
	}
	shape := strings.FieldsFunc(sizes[1], func(r rune) bool { return r < '0' || r > '9' })
	e, known := elementOf(strings.Trim(kind[1], `'"`))
	switch {
	case strings.Contains(kind[1], "|O"):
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
		byColumn: order[1] == "True",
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
	bytes                           []byte
	rows, size, rowStep, columnStep int
}

func (b block) at(row, column int) []byte {
	return b.bytes[row*b.rowStep+column*b.columnStep:][:b.size]
}

// load reads some rows, or as many of them as there are.
func (a *array) load(from, rows int) (err error) {
	size, b := a.element.size, &a.loaded
	rows = max(0, min(rows, a.rows-from))
	length := rows * a.columns * size
	*b = block{slices.Grow(b.bytes[:0], length)[:length], rows, size, a.columns * size, size}
	if rows == 0 {
		return nil
	}
	if !a.byColumn {
		_, err = a.data.ReadAt(b.bytes, int64(from)*int64(b.rowStep))
		return err
	}
	b.rowStep, b.columnStep = size, rows*size
	for column := 0; column < a.columns && err == nil; column++ {
		_, err = a.data.ReadAt(b.bytes[column*b.columnStep:][:b.columnStep], (int64(column)*int64(a.rows)+int64(from))*int64(size))
	}
	return err
}
