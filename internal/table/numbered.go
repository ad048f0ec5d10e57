package table

import (
	"math"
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
	const blank = math.MaxUint32
	n := Numbering{Of: Allocate[uint32](c.Rows())}
	byCode := make([]uint32, c.values.size()) // one more than the number; 0 until met
	for code := range byCode {
		if v := c.values.value(uint32(code)); v.Type == Blank || v.Type == Text && SaysMissing(v.Text) {
			byCode[code] = blank
		}
	}
	slotOf := c.floatSlots()
	for row := range n.Of {
		var slot *uint32
		if code, coded := c.code(row); coded {
			slot = &byCode[code]
		} else {
			slot = slotOf(c.floats[row])
		}
		switch *slot {
		case blank:
			n.Of[row] = uint32(n.Count)
			n.Count++
			continue
		case 0:
			n.Count++
			n.Values++
			*slot = uint32(n.Count)
		}
		n.Of[row] = *slot - 1
	}
	return n
}

// floatSlots returns a place for each of the column's floats. Ids are mostly whole numbers that lie close
// together, and an array of those is ten times as quick as a map.
func (c *Column) floatSlots() func(x float64) *uint32 {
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
	if areWhole && low <= high && high-low < 2*float64(len(c.floats)) {
		slots := make([]uint32, int(high-low)+1)
		return func(x float64) *uint32 { return &slots[int(x-low)] }
	}
	slots := map[float64]*uint32{}
	return func(x float64) *uint32 {
		slot := slots[x]
		if slot == nil {
			slot = new(uint32)
			slots[x] = slot
		}
		return slot
	}
}

// Anonymous returns a column that tells only which of its cells are equal.
func (c *Column) Anonymous() *Column {
	numbers := make([]float64, c.Rows())
	for row, number := range c.Numbered().Of {
		numbers[row] = float64(number)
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
