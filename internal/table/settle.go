package table

import (
	"math"
	"slices"
	"strings"
)

// FewValues is the most different values that [Info.Distinct] counts.
const FewValues = 255

// settle types a column, now that all its values have been seen. The doubt has
// rows in place of lines.
func (c *Column) settle(n Notation, blanks int, doubt Doubt, lines Lines) {
	if n.Order == "" {
		n.Order, c.EitherOrder = c.dateOrder()
	}
	c.values = c.values.mapped(func(code uint32, v Value) Value {
		if v.Type != Text {
			return v
		}
		v, use := n.read(v.Text)
		if use == restsOnMark && doubt.Assumed.Cell == "" || use == usesOther && doubt.Contrary.Cell == "" {
			doubt.note(use, Sighting{c.firstRow(code), strings.Clone(v.Text)})
		}
		return v
	})
	if doubt.raised() && !n.Stated {
		doubt.Assumed.Line, doubt.Contrary.Line = lines.Of(doubt.Assumed.Line), lines.Of(doubt.Contrary.Line)
		c.Doubt = &doubt
	}
	cells := c.countTypes(blanks)
	c.Type, c.Missing = c.typeOf(cells), cells[Blank]
	if c.Type == Text && !c.EitherOrder && cells[Blank] > blanks {
		// NA is Namibia here.
		c.values = c.values.mapped(func(_ uint32, v Value) Value {
			if v.Type == Blank {
				v.Type = Text
			}
			return v
		})
		c.Missing = blanks
	}
	switch {
	case c.floats != nil:
	case c.wide == nil:
		c.Distinct = c.countDistinct()
	case c.Type == Number || c.Type == Date:
		c.spreadOut()
	}
}

// dateOrder finds the one order under which the column's texts are dates.
func (c *Column) dateOrder() (order DateOrder, open bool) {
	var onlyDayFirst, onlyMonthFirst, differ bool
	dates, others := 0, 0
	for code := 1; code < c.values.size(); code++ {
		v := c.values.value(uint32(code))
		if v.Type != Text || SaysMissing(v.Text) {
			continue
		}
		dayFirst, _, isDayFirst := parseDate(v.Text, DayFirst)
		monthFirst, _, isMonthFirst := parseDate(v.Text, MonthFirst)
		if !isDayFirst && !isMonthFirst {
			others++
			if others > dates+FewValues {
				break
			}
			continue
		}
		dates++
		onlyDayFirst, onlyMonthFirst = onlyDayFirst || !isMonthFirst, onlyMonthFirst || !isDayFirst
		differ = differ || dayFirst != monthFirst
	}
	switch {
	case others > dates:
		return "", false
	case onlyDayFirst && !onlyMonthFirst, !differ:
		return DayFirst, false
	case onlyMonthFirst && !onlyDayFirst:
		return MonthFirst, false
	}
	return "", true
}

func (c *Column) firstRow(code uint32) int {
	for row := range c.Rows() {
		if found, coded := c.code(row); coded && found == code {
			return row
		}
	}
	return 0
}

// countTypes passes over the rows only if the values are of several types.
func (c *Column) countTypes(blanks int) (cells [Boolean + 1]int) {
	types := make([]Type, c.values.size())
	only, mixed := c.floatType, false
	for code := 1; code < len(types); code++ {
		types[code] = c.values.value(uint32(code)).Type
		if only == Blank && code == 1 {
			only = types[code]
		}
		mixed = mixed || types[code] != only
	}
	if !mixed {
		cells[Blank] = blanks
		cells[only] += c.Rows() - blanks
		return cells
	}
	for row := range c.Rows() {
		if code, coded := c.code(row); coded {
			cells[types[code]]++
		} else {
			cells[c.floatType]++
		}
	}
	return cells
}

// typeOf lets one cell in ten be of another type, as "<0.01" is among numbers.
func (c *Column) typeOf(cells [Boolean + 1]int) Type {
	filled := c.Rows() - cells[Blank]
	commonest := Type(1 + slices.Index(cells[1:], slices.Max(cells[1:])))
	if filled == 0 || c.EitherOrder || 10*cells[commonest] < 9*filled ||
		commonest == Number && c.Holds(func(v Value) bool { return v.Type == Text && isCode(v.Text) }) {
		return Text
	}
	return commonest
}

func (c *Column) countDistinct() int {
	keys := map[string]bool{"": true}
	for code := range c.values.size() {
		keys[c.Key(c.values.value(uint32(code)))] = true
	}
	return len(keys) - 1
}

// spreadOut turns codes into floats, for numbers or dates that only seemed to repeat.
func (c *Column) spreadOut() {
	var others dictionary
	byCode := make([]float64, c.values.size())
	for code := range byCode {
		v := c.values.value(uint32(code))
		byCode[code] = v.Number
		if v.Type != c.Type || v.Flaw != NoFlaw || math.IsNaN(v.Number) {
			byCode[code] = carrying(others.codeOf(v))
		}
	}
	c.floats, c.floatType = Allocate[float64](len(c.wide)), c.Type
	for row, code := range c.wide {
		c.floats[row] = byCode[code]
	}
	c.wide, c.values = nil, dictionary{data: others.data, ends: others.ends}
}
