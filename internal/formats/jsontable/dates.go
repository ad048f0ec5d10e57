package jsontable

import (
	"math"
	"regexp"
	"slices"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// JSON has no dates, and pandas writes them as milliseconds since 1970.

var timeName = regexp.MustCompile(
	`(?i:date|time|(?:^|[^a-z])(?:day|month|week|ts|dt|created|modified|updated)(?:$|[^a-z])|_at$|_on$)|[a-z]At$`)

// findDates returns the microseconds in each column's unit, or 0 if it does not hold
// dates, and makes those in the top dates. A column holds dates if its name says so
// and its values fall between 1973 and 2286, or if each is a midnight.
func findDates(f *source.File) []float64 {
	const millisecondsInDay = 24 * 60 * 60 * 1000
	epochs := make([]float64, len(f.Names))
	for column, name := range f.Names {
		all := func(holds func(x float64) bool) bool {
			isDate := func(r source.Row) bool { x, ok := r.Cell(column).Float(); return ok && holds(x) }
			return slices.ContainsFunc(f.Top, isDate) &&
				!slices.ContainsFunc(f.Top, func(r source.Row) bool { return r.Cell(column).Type != table.Blank && !isDate(r) })
		}
		if all(func(x float64) bool { return x != 0 && math.Abs(x) < 1e13 && math.Mod(x, millisecondsInDay) == 0 }) {
			epochs[column] = 1e3
		}
		for _, unit := range []float64{1e6, 1e3, 1, 1e-3} {
			if epochs[column] == 0 && timeName.MatchString(name) && all(func(x float64) bool { return x*unit >= 1e14 && x*unit < 1e16 }) {
				epochs[column] = unit
			}
		}
		for _, r := range f.Top {
			if column < len(r.Cells) {
				r.Cells[column] = dated(r.Cells[column], epochs[column])
			}
		}
	}
	return epochs
}

func dated(cell table.Value, unit float64) table.Value {
	if unit == 0 {
		return cell
	}
	if x, ok := cell.Float(); ok && math.Abs(x*unit) < 1e17 {
		return table.Value{Type: table.Date, Number: math.Round(x * unit)}
	}
	return cell
}
