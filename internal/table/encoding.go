package table

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
)

// A stored column is, in little-endian order:
//
//	uint32   the bytes of a cell: 8 for floats, or 1 or 4 for codes
//	uint32   the floats' type
//	uint32   the number of dictionary entries
//	uint32   their length in bytes
//	cells    one for each row
//	uint32   the end of each entry
//	entries  as the dictionary has them
const layoutFields = 4

// ErrMalformed means that stored bytes are not what was written.
var ErrMalformed = errors.New("table: the encoding is malformed")

func (c *Column) layout() []uint32 {
	width := (8*len(c.floats) + len(c.narrow) + 4*len(c.wide)) / max(1, c.Rows())
	return []uint32{uint32(width), uint32(c.floatType), uint32(len(c.values.ends)), uint32(len(c.values.data))}
}

func sizeOf(layout []uint32, rows int) int64 {
	return 4*layoutFields + int64(layout[0])*int64(rows) + 4*int64(layout[2]) + int64(layout[3])
}

// Size returns how many bytes [Column.Encode] writes.
func (c *Column) Size() int64 { return sizeOf(c.layout(), c.Rows()) }

// Encode writes the cells, but not the [Info].
func (c *Column) Encode(w io.Writer) error {
	return errors.Join(write(w, c.layout()), write(w, c.floats), write(w, c.narrow), write(w, c.wide), write(w, c.values.ends),
		write(w, c.values.data))
}

// DecodeColumn reads size bytes. They may be damaged, so it checks each length before
// it allocates; the caller checks a checksum before any cell is used.
func DecodeColumn(r io.Reader, size int64, info Info, rows int) (c *Column, err error) {
	layout, err := Read[uint32](r, layoutFields)
	if err != nil || sizeOf(layout, rows) != size {
		return nil, errors.Join(ErrMalformed, err)
	}
	c = &Column{Info: info, floatType: Type(layout[1])}
	switch layout[0] {
	case 8:
		c.floats, err = Read[float64](r, rows)
	case 1:
		c.narrow, err = Read[uint8](r, rows)
	case 4:
		c.wide, err = Read[uint32](r, rows)
	}
	if err == nil {
		c.values.ends, err = Read[uint32](r, int(layout[2]))
	}
	if err == nil {
		c.values.data, err = Read[uint8](r, int(layout[3]))
	}
	return c, err
}

// Bytes returns the memory that the lines hold.
func (l Lines) Bytes() int64 { return l.Size() }

// Size returns how many bytes [Lines.Encode] writes.
func (l Lines) Size() int64 { return 4 * int64(len(l)) }

// Encode writes the lines.
func (l Lines) Encode(w io.Writer) error { return write(w, []uint32(l)) }

const valuesAtOnce = 8192

func write[T Element](w io.Writer, values []T) error {
	var buffer []byte
	for some := range slices.Chunk(values, valuesAtOnce) {
		buffer, _ = binary.Append(buffer[:0], binary.LittleEndian, some) // it fails only for other types
		if _, err := w.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}

// Read reads n little-endian numbers.
func Read[T Element](r io.Reader, n int) ([]T, error) {
	if n < 0 || n > math.MaxInt32 {
		return nil, ErrMalformed
	}
	values := Allocate[T](n)
	buffer := make([]byte, binary.Size(values[:min(n, valuesAtOnce)]))
	for some := range slices.Chunk(values, valuesAtOnce) {
		if _, err := io.ReadFull(r, buffer[:binary.Size(some)]); err != nil {
			return nil, err
		}
		if _, err := binary.Decode(buffer, binary.LittleEndian, some); err != nil {
			return nil, err
		}
	}
	return values, nil
}
