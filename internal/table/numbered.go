package table

import (
	"math"
	"math/bits"
	"slices"
)

// Numbering gives equal cells the same number, from 0. A blank shares its number with no other cell.
type Numbering struct {
	// Of has each row's number.
	Of []uint32
	// Count is how many numbers there are, and Values how many of them are not blanks'.
	Count, Values int
}

// NeverRepeats reports quickly whether a column's cells all differ, as most ids do. It may miss that they do.
func (c *Column) NeverRepeats() bool {
	for row := 1; row < len(c.floats); row++ {
		if !(c.floats[row] > c.floats[row-1]) {
			return false
		}
	}
	return c.floats != nil || c.values.size() > c.Rows()
}

// Numbered numbers a column of ids. Unlike categories, ids that differ in case are different.
func (c *Column) Numbered() Numbering {
	n := Numbering{Of: Allocate[uint32](c.Rows())}
	n.Values = c.numberFloats(n.Of)
	const blank = math.MaxUint32
	byCode := make([]uint32, c.values.size())
	for code := range byCode {
		byCode[code] = blank
		if !c.values.value(uint32(code)).IsMissing() {
			byCode[code] = uint32(n.Values)
			n.Values++
		}
	}
	n.Count = n.Values
	for row := 0; row < len(n.Of) && !c.AllNumbers(); row++ {
		if code, coded := c.code(row); coded {
			n.Of[row] = byCode[code]
		}
	}
	for row, number := range n.Of {
		if number == blank {
			n.Of[row] = uint32(n.Count)
			n.Count++
		}
	}
	return n
}

// numberFloats numbers the rows that hold floats, and returns how many values those have.
func (c *Column) numberFloats(numbers []uint32) (values int) {
	low, high, areWhole := math.Inf(1), math.Inf(-1), true
	for _, x := range c.floats {
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
		areWhole = areWhole && (x == math.Trunc(x) || math.IsNaN(x))
	}
	if areWhole && low <= high && high-low < 64*float64(len(c.floats)) {
		return numberWhole(c.floats, low, int(high-low), numbers)
	}
	met := map[float64]uint32{}
	for row, x := range c.floats {
		number, isMet := met[x]
		if !isMet && !math.IsNaN(x) {
			number = uint32(len(met))
			met[x] = number
		}
		numbers[row] = number
	}
	return len(met)
}

// numberWhole is for whole numbers that lie close together, as ids mostly do. A bit for each possible one stays
// in the processor's cache, which makes this ten times as quick as a map.
func numberWhole(floats []float64, low float64, span int, numbers []uint32) (values int) {
	present := make([]uint64, span/64+1)
	for _, x := range floats {
		if !math.IsNaN(x) {
			offset := uint(int(x - low))
			present[offset/64] |= 1 << (offset % 64)
		}
	}
	before := make([]uint32, len(present))
	for i, word := range present {
		before[i] = uint32(values)
		values += bits.OnesCount64(word)
	}
	for row, x := range floats {
		if !math.IsNaN(x) {
			offset := uint(int(x - low))
			numbers[row] = before[offset/64] + uint32(bits.OnesCount64(present[offset/64]&(1<<(offset%64)-1)))
		}
	}
	return values
}

// Anonymous returns a column that tells only which of its cells are equal. It numbers them as they
// first appear, since their order would tell much of the ids themselves.
func (c *Column) Anonymous() *Column {
	n := c.Numbered()
	numbers, renumbered, met := make([]float64, c.Rows()), make([]uint32, n.Count), uint32(0)
	for row, number := range n.Of {
		if renumbered[number] == 0 {
			met++
			renumbered[number] = met
		}
		numbers[row] = float64(renumbered[number])
	}
	return Floats(Info{Name: c.Name, Position: c.Position, Unnamed: c.Unnamed}, numbers)
}

// Unlisting returns a table in memory in which some columns are anonymous, and are not among its columns.
func (t *Table) Unlisting(unlists func(Info) bool) *Table {
	columns, lines := t.Held()
	cells, hidden := &inMemory{slices.Clone(columns), lines}, &Table{Header: Header{Rows: t.Rows, Reading: t.Reading}}
	for i, c := range columns {
		if unlists(c.Info) {
			cells.columns[i] = c.Anonymous()
			hidden.Unlisted = append(hidden.Unlisted, cells.columns[i].Info)
		} else {
			hidden.Columns = append(hidden.Columns, c.Info)
		}
	}
	hidden.Cells = cells
	return hidden
}

// WithUnlisted describes the unlisted columns too.
func (t *Header) WithUnlisted() *Header {
	return &Header{Rows: t.Rows, Columns: slices.Concat(t.Columns, t.Unlisted), Reading: t.Reading}
}
