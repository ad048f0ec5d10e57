package table

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/usertext"
)

// Info describes a column without its cells.
type Info struct {
	Name string `json:"name"`
	// Position is its place in the file, from 1.
	Position int `json:"position"`
	// Unnamed means that the file gave it no name.
	Unnamed bool `json:"unnamed,omitempty"`
	// Written is its name as the file has it, if that had to be tidied.
	Written string `json:"written,omitempty"`
	// Type is that of nearly all its cells. The others are kept as they were.
	Type    Type `json:"type"`
	Missing int  `json:"missing"`
	// Distinct counts its different values, or is 0 if they are many.
	Distinct int `json:"distinct,omitempty"`
	// EitherOrder marks a text that would be dates if the order of day and month were known.
	EitherOrder bool   `json:"either_order,omitempty"`
	Doubt       *Doubt `json:"doubt,omitempty"`
	// Exact marks the first release's groups, which keep their spellings apart and
	// come in the dictionary's order.
	Exact bool `json:"-"`
}

// Column holds its cells in one of three ways: as floats, for numbers or dates that
// seldom repeat; or as narrow or wide codes into the dictionary. Among floats, any
// other cell is a NaN that carries its code.
type Column struct {
	Info
	floats []float64
	// floatType is what the floats are: numbers or dates.
	floatType Type
	narrow    []uint8
	wide      []uint32
	values    dictionary
}

const quietNaN = 0x7ff8 << 48

func carrying(code uint32) float64 { return math.Float64frombits(quietNaN | uint64(code)) }

func carried(nan float64) uint32 { return uint32(math.Float64bits(nan)) }

// Rows returns the number of cells.
func (c *Column) Rows() int { return len(c.floats) + len(c.narrow) + len(c.wide) }

// Bytes returns the memory that the column holds.
func (c *Column) Bytes() int64 {
	return int64(8*len(c.floats)+len(c.narrow)+4*len(c.wide)) + c.values.bytes()
}

// code returns a row's code, unless it holds a float.
func (c *Column) code(row int) (code uint32, coded bool) {
	switch {
	case c.narrow != nil:
		return uint32(c.narrow[row]), true
	case c.wide != nil:
		return c.wide[row], true
	}
	return carried(c.floats[row]), math.IsNaN(c.floats[row])
}

// FewCodes returns a byte for each row, which equal cells share, or nil if the column
// has too many values for that. It must not be changed.
func (c *Column) FewCodes() []uint8 { return c.narrow }

// AllNumbers reports, without looking at them, whether every cell is a number.
func (c *Column) AllNumbers() bool {
	return c.floatType == Number && c.Missing == 0 && c.values.size() == 1
}

// SeldomRepeats reports whether it is a text in which most cells differ.
func (c *Column) SeldomRepeats() bool {
	return c.Type == Text && !c.EitherOrder && 2*c.values.size() > c.Rows()-c.Missing+2
}

// At returns a cell.
func (c *Column) At(row int) Value {
	if code, coded := c.code(row); coded {
		return c.values.value(code)
	}
	return Value{Type: c.floatType, Number: c.floats[row]}
}

// Key returns what a value shares with those that count as the same in this column.
func (c *Column) Key(v Value) string {
	switch {
	case v.Type == Blank:
		return ""
	case c.Exact:
		return v.Text
	case c.Type == Text:
		return usertext.Fold(v.String())
	}
	return v.plain()
}

// Spelling returns the text that selects a value in a condition. That knows nothing of the
// file's notation, in which 1.234 may be thousands.
func (c *Column) Spelling(v Value) string {
	if c.Type == Text && v.Type != Blank {
		return v.String()
	}
	return c.Key(v)
}

// Numbers returns a number for each row, or NaN. A column of floats gives its own,
// which must not be changed; other cells are converted once for each value.
func (c *Column) Numbers(convert func(Value) float64) []float64 {
	byCode, own := make([]float64, c.values.size()), c.floatType == Number
	for code := range byCode {
		byCode[code] = convert(c.values.value(uint32(code)))
		own = own && math.IsNaN(byCode[code])
	}
	if own {
		return c.floats
	}
	numbers := Allocate[float64](c.Rows())
	for row := range numbers {
		if code, coded := c.code(row); coded {
			numbers[row] = byCode[code]
		} else if c.floatType == Number {
			numbers[row] = c.floats[row]
		} else {
			numbers[row] = convert(c.At(row))
		}
	}
	return numbers
}

// Converted is [Column.Numbers] that converts numbers too.
func (c *Column) Converted(convert func(Value) float64) []float64 {
	if c.floats == nil {
		return c.Numbers(convert)
	}
	values, numbers := c.Categories(), make([]float64, c.Rows())
	var converted []float64
	for row := range numbers {
		value := values.Of(row)
		if value == len(converted) {
			converted = append(converted, convert(c.At(row)))
		}
		numbers[row] = converted[value]
	}
	return numbers
}

// Holds reports whether any cell passes a test. It tries each value once, and of
// the floats only the first.
func (c *Column) Holds(test func(Value) bool) bool {
	for code := 1; code < c.values.size(); code++ {
		if test(c.values.value(uint32(code))) {
			return true
		}
	}
	for row, x := range c.floats {
		if !math.IsNaN(x) {
			return test(c.At(row))
		}
	}
	return false
}

// InOrder returns the column with its dates read in this order, if it was waiting
// for one.
func (c *Column) InOrder(order DateOrder) *Column {
	if !c.EitherOrder || order == "" {
		return c
	}
	settled := *c
	settled.Type, settled.EitherOrder = Date, false
	settled.values = c.values.mapped(func(_ uint32, v Value) Value {
		if v.Type == Text {
			v, _ = Notation{Order: order}.read(v.Text)
		}
		return v
	})
	return &settled
}

// Floats makes a column of numbers.
func Floats(info Info, numbers []float64) *Column {
	info.Type = Number
	return &Column{Info: info, floats: numbers, floatType: Number}
}

// FloatsWithGaps is [Floats] where NaN or an infinity is a blank. It takes over the numbers.
func FloatsWithGaps(info Info, numbers []float64) *Column {
	for row, x := range numbers {
		if !(math.Abs(x) <= math.MaxFloat64) {
			numbers[row], info.Missing = carrying(0), info.Missing+1
		}
	}
	return Floats(info, numbers)
}

// Words makes a column of texts, from each row's index among up to 255 of them.
func Words(info Info, words []string, indexes []uint8) *Column {
	info.Type, info.Distinct = Text, len(words)
	c := &Column{Info: info, narrow: make([]uint8, len(indexes))}
	for _, word := range words {
		c.values.push(TextOf(word))
	}
	for row, i := range indexes {
		c.narrow[row] = i + 1
	}
	return c
}

// Blanks makes a column with no value in it.
func Blanks(rows int) *Column {
	return &Column{Info: Info{Type: Text, Missing: rows}, narrow: make([]uint8, rows)}
}

// Blanking returns the column with some of its values as blanks. Numbers that seldom repeat are tested row by row.
func (c *Column) Blanking(isUnknown func(Value) bool) *Column {
	blanked := *c
	blanked.floats = slices.Clone(c.floats)
	blanked.values = c.values.mapped(func(_ uint32, v Value) Value {
		if isUnknown(v) {
			return Value{}
		}
		return v
	})
	blanked.Missing = 0
	for row := range c.Rows() {
		if _, coded := c.code(row); !coded && isUnknown(c.At(row)) {
			blanked.floats[row] = carrying(0)
		}
		if blanked.At(row).IsMissing() {
			blanked.Missing++
		}
	}
	return &blanked
}
