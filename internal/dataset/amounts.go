package dataset

import (
	"context"
	"math"
	"regexp"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

var (
	currency = regexp.MustCompile(`^(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3})|(?:\p{Sc}|[A-Z]{3}|元|円)$`)

	mixedCurrencies = problem.Define(problem.BadValue,
		"Column {{quote .column}} has both {{quote .first}} and {{quote .second}}, which cannot be added up. "+
			"Convert the amounts to one currency.")
	unclearMark = problem.Define(problem.BadValue,
		"In column {{quote .column}}, {{quote .cell}} could be {{exact .point}} or {{exact .comma}}, and the other amounts do not settle it. "+
			"Save the column as plain numbers.")
	blankAmounts = i18n.Phrase(
		"{{count .n}} {{if one .n}}case has{{else}}cases have{{end}} no amount in {{quote .column}}, which counts as 0.")
)

// moneyIn finds how a column gives amounts. A spreadsheet saves them as they show, with their currency.
func moneyIn(c *table.Column) (func(table.Value) float64, error) {
	read := func(text string) number.Reading { return number.Read(currency.ReplaceAllString(text, "")) }
	var unit, other, unclear string
	var point, comma bool
	c.Holds(func(v table.Value) bool {
		if v.Type != table.Text {
			return false
		}
		if r := read(v.Text); r.Valid() {
			point, comma = point || !r.HasComma, comma || !r.HasPoint
			if r.Ambiguous() {
				unclear = v.Text
			}
			if sign := currency.FindString(v.Text); unit == "" {
				unit = sign
			} else if sign != unit {
				other = sign
			}
		}
		return other != ""
	})
	if other != "" {
		return nil, mixedCurrencies.With("column", c.Name, "first", unit, "second", other).At(0, c.Name).Ask("amount")
	}
	if r := read(unclear); unclear != "" && point == comma {
		return nil, unclearMark.With("column", c.Name, "cell", unclear, "point", r.Point, "comma", r.Comma).At(0, c.Name).Ask("amount")
	}
	return func(v table.Value) float64 {
		if v.Type != table.Text && v.Type != table.Blank {
			return asNumber(v)
		}
		switch r := read(v.Text); {
		case v.IsMissing():
			return 0
		case !r.Valid():
			return math.NaN()
		case r.Ambiguous() && comma:
			return r.Comma
		default:
			return r.Value()
		}
	}, nil
}

func noteBlankAmounts(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
	if d.Chosen.Amount == 0 {
		return d, nil, nil
	}
	c, err := d.column(ctx, d.Chosen.Amount)
	if err != nil {
		return d, nil, err
	}
	blanks := 0
	for row, amount := range d.Samples[0].Amounts {
		if amount == 0 && d.classes[row] <= Positive && c.At(row).IsMissing() {
			blanks++
		}
	}
	if blanks == 0 {
		return d, nil, nil
	}
	return d, note(warning.BlankAmounts, blankAmounts.With("n", blanks, "column", d.Amount)), nil
}
