package npy

import (
	"encoding/binary"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// element is an array's type, as in <f4: a byte order, a kind and a size.
type element struct {
	big  bool
	kind byte
	size int
	// levels, unless nil, has the values that its whole numbers stand for. Any other is a blank.
	levels []table.Value
}

var plainType = regexp.MustCompile(`^([<>|=])(f[248]|[iu][1248]|b1|[US][1-9]\d{0,4})$`)

func elementOf(description string) (e element, known bool) {
	parts := plainType.FindStringSubmatch(description)
	if parts == nil {
		return e, false
	}
	e.big, e.kind = parts[1] == ">", parts[2][0]
	e.size, _ = strconv.Atoi(parts[2][1:])
	if e.kind == 'U' {
		e.size *= 4
	}
	return e, true
}

func (e *element) bits(raw []byte) uint64 {
	switch {
	case !e.big && len(raw) == 4:
		return uint64(binary.LittleEndian.Uint32(raw))
	case !e.big && len(raw) == 8:
		return binary.LittleEndian.Uint64(raw)
	}
	var little [8]byte
	copy(little[:], raw)
	if e.big {
		slices.Reverse(little[:len(raw)])
	}
	return binary.LittleEndian.Uint64(little[:])
}

func (e *element) float(raw []byte) float64 {
	switch bits := e.bits(raw); e.size {
	case 2:
		return source.HalfFloat(uint16(bits))
	case 4:
		return source.Widened(math.Float32frombits(uint32(bits)))
	default:
		return math.Float64frombits(bits)
	}
}

func (e *element) cell(raw []byte) table.Value {
	if e.levels != nil {
		if at := e.bits(raw); at < uint64(len(e.levels)) {
			return e.levels[at]
		}
		return table.Value{}
	}
	switch unused := 64 - 8*e.size; e.kind {
	case 'f':
		return table.NumberOf(e.float(raw))
	case 'b':
		return table.BooleanOf(raw[0] != 0)
	case 'i':
		return table.IntegerOf(int64(e.bits(raw)) << unused >> unused)
	case 'u':
		if n := e.bits(raw); n > math.MaxInt64 {
			return table.TextOf(strconv.FormatUint(n, 10))
		}
		return table.IntegerOf(int64(e.bits(raw)))
	case 'U':
		var letters []rune
		for letter := range slices.Chunk(raw, 4) {
			letters = append(letters, rune(e.bits(letter)))
		}
		raw = []byte(string(letters))
	}
	return table.TextOf(source.Clean(strings.ToValidUTF8(strings.TrimRight(string(raw), "\x00"), "\ufffd")))
}

func (e *element) addColumn(v *table.Vector, b block, column int) {
	if !e.big && e.levels == nil && b.rowStep == b.size && b.rows > 0 { // its values are side by side, as Go has them
		raw := b.bytes[column*b.columnStep:][:b.rows*b.size]
		switch {
		case e.kind == 'f' && e.size == 8:
			v.AddNumbers(arrow.GetData[float64](raw))
			return
		case e.kind == 'i' && e.size == 8:
			table.AddIntegers(v, arrow.GetData[int64](raw))
			return
		}
	}
	for row := range b.rows {
		raw := b.at(row, column)
		if e.kind == 'f' {
			v.AddNumber(e.float(raw))
		} else {
			v.Add(e.cell(raw))
		}
	}
}
