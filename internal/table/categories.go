package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/usertext"
)

// Categories numbers a column's different values from 0, in the order that they
// are asked about. Spellings that share a [Column.Key] are one category.
type Categories struct {
	// First holds each category as it was first met.
	First []Value

	column *Column
	byCode []int32 // one more than the category; 0 until met
	byKey  map[string]int
	floats map[float64]int
}

// Categories starts with none.
func (c *Column) Categories() *Categories {
	k := &Categories{column: c, byCode: make([]int32, c.values.size()), byKey: map[string]int{}, floats: map[float64]int{}}
	for code := 1; c.Exact && code < len(k.byCode); code++ {
		k.meet(c.values.value(uint32(code)))
	}
	return k
}

// Of returns a row's category.
func (k *Categories) Of(row int) int {
	code, coded := k.column.code(row)
	if !coded {
		x := k.column.floats[row]
		category, met := k.floats[x]
		if !met {
			category = k.meet(k.column.At(row))
			k.floats[x] = category
		}
		return category
	}
	if k.byCode[code] == 0 {
		k.byCode[code] = int32(k.meet(k.column.values.value(code))) + 1
	}
	return int(k.byCode[code] - 1)
}

func (k *Categories) meet(v Value) int {
	key := k.column.Key(v)
	category, met := k.byKey[key]
	if !met {
		category = len(k.First)
		k.byKey[key], k.First = category, append(k.First, v)
	}
	return category
}

// Count is how many rows have a value.
type Count struct {
	Value
	Rows int
}

// Tally returns each value, blanks too, in file order, with how often it occurs among some
// rows (nil for all). It stops if there are more than most values.
func (c *Column) Tally(most int, among *Selection) (counts []Count, all bool) {
	k := c.Categories()
	for row := range c.Rows() {
		category := k.Of(row)
		if category >= most {
			return counts, false
		}
		for category >= len(counts) {
			counts = append(counts, Count{Value: k.First[len(counts)]})
		}
		if among.Has(row) {
			counts[category].Rows++
		}
	}
	return counts, true
}

// Commonest returns the values that the most rows have, blanks left out.
func Commonest(counts []Count, most int) []string {
	counts = slices.DeleteFunc(slices.Clone(counts), func(c Count) bool { return c.Type == Blank })
	slices.SortStableFunc(counts, func(a, b Count) int { return cmp.Compare(b.Rows, a.Rows) })
	names := make([]string, min(len(counts), most))
	for i := range names {
		names[i] = usertext.Clean(counts[i].String())
	}
	return names
}

// Ends returns a column's least and greatest number or date. They are blank if it
// has none.
func (c *Column) Ends() (least, greatest Value) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range c.floats {
		if !math.IsNaN(x) && c.floatType == c.Type {
			low, high = min(low, x), max(high, x)
		}
	}
	for code := 1; code < c.values.size(); code++ {
		if v := c.values.value(uint32(code)); v.Type == c.Type && hasNumber(v.Type) && v.Flaw == NoFlaw {
			low, high = min(low, v.Number), max(high, v.Number)
		}
	}
	if low > high {
		return least, greatest
	}
	return Value{Type: c.Type, Number: low}, Value{Type: c.Type, Number: high}
}
