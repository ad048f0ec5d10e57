package table

import (
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
)

var (
	badCell    = problem.Define(problem.BadValue, "{{.place}}{{if .column}}, column {{quote .column}}{{end}}: {{quote .cell}} {{.why}}")
	eitherMark = i18n.Phrase("could be {{exact .point}} or {{exact .comma}}. Say whether the decimal mark is a point or a comma.")
	contrary   = i18n.Phrase("{{.place}} has {{quote .cell}}.")
)

// BadCell is the problem of a cell. Why follows the cell in a sentence.
func BadCell(place i18n.Message, column string, at Sighting, why i18n.Message) *problem.Error {
	return badCell.With("place", place, "column", column, "cell", at.Cell, "why", why).At(at.Line, column)
}

// AskMark is the problem of a cell that either decimal mark could explain.
func AskMark(place i18n.Message, column string, at Sighting) *problem.Error {
	r := number.Read(at.Cell)
	return BadCell(place, column, at, eitherMark.With("point", r.Point, "comma", r.Comma)).Ask("decimal", "point", "comma")
}

// Problem says why the column's numbers cannot be used.
func (d Doubt) Problem(r Reading, column string) *problem.Error {
	return AskMark(r.Place(d.Assumed.Line), column, d.Assumed).And(contrary.With("place", r.Place(d.Contrary.Line), "cell", d.Contrary.Cell))
}

// AskOrder is the problem of dates that could have the day or the month first.
func (c *Column) AskOrder() error {
	return whichOrder.With("column", c.Name).At(0, c.Name).Ask("dates", string(DayFirst), string(MonthFirst))
}
