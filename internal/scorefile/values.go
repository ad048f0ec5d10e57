package scorefile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
)

// numberColumn reads one column of scores or weights. Most numbers can mean only
// one thing; the fields settle those that could mean two, such as 1,234.
type numberColumn struct {
	*column
	mark    byte // the decimal mark: '.', ',' or 0 if the sample does not show it
	stated  bool // the user named the mark
	wary    bool // with no mark known, even 1.234 may be thousands
	percent bool // the sample has percentages
	large   bool // the sample has numbers above 1 without a percent sign
	inWords bool // the column holds labels, not numbers
}

// evidence is what some cells show about their decimal mark.
type evidence struct{ point, comma, integers bool }

func (p *plan) evidenceIn(columns ...*column) (e evidence) {
	for _, c := range columns {
		for _, r := range p.cases {
			n := number.Read(r.cell(c.index))
			e.point = e.point || n.HasPoint && !n.HasComma
			e.comma = e.comma || n.HasComma && !n.HasPoint
			e.integers = e.integers || n.HasPoint && n.HasComma && !n.Ambiguous() && math.Abs(n.Point) >= 10
		}
	}
	return e
}

func (p *plan) newNumberColumn(c *column) numberColumn {
	n := numberColumn{column: c, inWords: c != p.weight && c.numeric == 0 && p.isHard(c)}
	for _, r := range p.cases {
		cell := number.Read(r.cell(c.index))
		n.percent = n.percent || cell.Valid() && cell.Percent
		n.large = n.large || cell.Valid() && !cell.Percent && math.Abs(cell.Value()) > 1
	}
	own := p.evidenceIn(c)
	e := own
	if !e.point && !e.comma {
		e = p.evidenceIn(filter(p.columns, (*column).mostlyNumeric)...)
	}
	delimiter := p.table.delimiter
	switch {
	case p.options.Decimal == "point":
		n.mark, n.stated = '.', true
	case p.options.Decimal == "comma":
		n.mark, n.stated = ',', true
	case e.comma && !e.point && (delimiter != 0 || own.comma):
		n.mark = ','
	case e.point, delimiter == 0:
		n.mark = '.'
	case delimiter == ';' && !own.integers && slices.ContainsFunc(c.values, func(v seenLabel) bool { return strings.Contains(v.text, ",") }):
		n.mark = ','
	}
	n.wary = own.integers && delimiter != ','
	return n
}

// sighting is a cell and where it was.
type sighting struct {
	line int
	cell string
}

// marks remembers, for one column, the first value that rested on its decimal
// mark and the first that used the other mark. Together they are a problem.
type marks struct{ assumed, contrary sighting }

func (m *marks) merge(later marks, lineOffset int) {
	for _, pair := range [][2]*sighting{{&m.assumed, &later.assumed}, {&m.contrary, &later.contrary}} {
		if pair[0].cell == "" && pair[1].cell != "" {
			*pair[0] = sighting{pair[1].line + lineOffset, pair[1].cell}
		}
	}
}

// The limits on weights keep their products within a float64.
const minWeight, maxWeight = 1e-100, 1e100

// read returns a cell's number, or a problem without its place.
func (n *numberColumn) read(p *plan, at sighting, m *marks) (float64, *problem.Error) {
	if n.inWords {
		label := canonical(at.cell)
		if _, plain := plainClass(label); plain || p.known.has(label) {
			return float64(p.classOf(label)), nil
		}
	}
	r := number.Read(strings.TrimPrefix(at.cell, "'"))
	value := r.Value()
	switch {
	case !r.Valid():
		return 0, invalid("is not a finite number")
	case r.Ambiguous() && n.mark == 0 && (n.wary || strings.Contains(at.cell, ",")):
		return 0, ambiguous(r)
	case r.Ambiguous():
		if n.mark == ',' {
			value = r.Comma
		}
		m.merge(marks{assumed: at}, 0)
	case r.HasComma != r.HasPoint && r.HasComma != (n.mark == ','):
		m.merge(marks{contrary: at}, 0)
	}
	switch {
	case n.percent && !r.Percent && math.Abs(value) > 1:
		return 0, invalid("has no percent sign, though other values in the column have one")
	case !n.percent && n.large && r.Percent:
		return 0, invalid("has a percent sign, though other values in the column are above 1 without one")
	case n.column == p.weight && value < 0:
		return 0, invalid("is negative, which a weight cannot be")
	case n.column == p.weight && value != 0 && (value < minWeight || value > maxWeight):
		return 0, invalid("is outside the range of weights, 1e-100 to 1e100")
	}
	return value, nil
}

func invalid(why string) *problem.Error {
	return problem.New(problem.BadValue, "%s. Correct it, or skip such rows.", why).Ask("skip_invalid", "true")
}

func ambiguous(r number.Reading) *problem.Error {
	return problem.New(problem.BadValue, "could be %s or %s. Say whether the decimal mark is a point or a comma.",
		number.Exact(r.Point), number.Exact(r.Comma)).Ask("decimal", "point", "comma")
}

// placed puts the line, the column and the value before a problem's words.
func (p *plan) placed(e *problem.Error, c *column, at sighting) *problem.Error {
	place := fmt.Sprint(p.lineWord(), " ", at.line)
	switch {
	case c.named:
		place += ", column " + message.Quote(c.name)
	case len(p.columns) > 1:
		place += ", " + c.name
	}
	placed := problem.New(e.Code, "%s: %s %s", place, message.Quote(at.cell), e.Error())
	return placed.At(at.line, c.name).Ask(e.Parameter, e.Choices...)
}
