package roles

import (
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/table"
)

// column is a column's profile over the top of its file.
type column struct {
	table.Info
	words []string
	cells *table.Column

	numbers []float64 // one for each row; NaN where there is none
	numeric int
	texts   int
	// limits counts the texts such as <5.
	limits    int
	fractions int
	values    Labels
	// spaced counts the spaces in its texts, and letters their length.
	spaced, letters int
}

// profile leaves the marks for "not known" out of the column's values.
func profile(cells *table.Column, isUnknown func(table.Value) bool) *column {
	c := &column{Info: cells.Info, cells: cells}
	if !c.Unnamed {
		c.words = words(c.Name)
	}
	for row := range cells.Rows() {
		v := cells.At(row)
		x, isNumber := v.Float()
		missing := v.Type != table.Number && table.SaysMissing(v.String())
		switch {
		case c.isDate(), missing:
			x = math.NaN()
		case isNumber || v.Type == table.Number:
			c.numeric++
			if x != math.Trunc(x) {
				c.fractions++
			}
		case number.ReadLimit(v.Text).Valid():
			c.limits++
			fallthrough
		default:
			c.texts, x = c.texts+1, math.NaN()
			c.spaced, c.letters = c.spaced+strings.Count(v.Text, " "), c.letters+len(v.Text)
		}
		c.numbers = append(c.numbers, x)
		if !missing && !IsNoLabel(v.Text) && !isUnknown(v) && len(c.values) <= MaxLabels {
			c.values.Add(v.String(), row)
		}
	}
	return c
}

func (c *column) isDate() bool { return c.Type == table.Date || c.EitherOrder }

func (c *column) empty() bool { return len(c.values) == 0 }

func (c *column) fractional() bool { return c.fractions > 0 }

// couldBeLabels allows one stray fraction, such as a row of means leaves.
func (c *column) couldBeLabels() bool {
	return !c.isDate() && (c.fractions == 0 || c.fractions == 1 && c.truthStrength() > 0 && c.numeric > 2)
}

func (c *column) mostlyNumeric() bool { return c.numeric > 0 && c.numeric+c.limits >= c.texts-c.limits }

// beyondScores reports whether every number is as large as a date's: 20260301, or
// seconds since 1970.
func (c *column) beyondScores() bool {
	return !slices.ContainsFunc(c.numbers, func(x float64) bool { return x < 1e4 })
}

// looksLikeTime spots seconds, or finer units, since 1970 that fall from 2001 to 2049.
func (c *column) looksLikeTime() bool {
	return slices.ContainsFunc([]float64{1, 1e3, 1e6, 1e9}, func(unit float64) bool {
		return !slices.ContainsFunc(c.numbers, func(x float64) bool { return x < 1e9*unit || x > 2.5e9*unit })
	})
}

func (c *column) looksLikeProbability() bool {
	return c.fractional() && !slices.ContainsFunc(c.numbers, func(x float64) bool { return x < 0 || x > 1 })
}

// isIndex reports whether a column numbers the rows: counting up by one, or
// nameless and first under a header, as pandas and R write it.
func (c *column) isIndex(hasHeader bool) bool {
	if c.fractional() || c.numeric < len(c.numbers) {
		return false
	}
	const firstRows = 20 // a top may leave rows out after these
	underBlankName := hasHeader && c.Unnamed && c.Position == 1
	for i := 1; i < len(c.numbers); i++ {
		if step := c.numbers[i] - c.numbers[i-1]; step != 1 && (i < firstRows || step < 1) {
			return underBlankName
		}
	}
	return len(c.numbers) > 2 || underBlankName
}

// isFreeText tells remarks, names and addresses from ids and categories.
func (c *column) isFreeText() bool {
	const longestCategory, mostSpaces = 40, 3
	if c.Type != table.Text || c.texts == 0 {
		return false
	}
	isEmail := slices.ContainsFunc(c.values, func(l Label) bool { return strings.Contains(l.Text, "@") })
	isASCII := !slices.ContainsFunc(c.values, func(l Label) bool { return strings.ContainsFunc(l.Text, func(r rune) bool { return r > '~' }) })
	repeats := c.Distinct > 0 && (2*c.Distinct <= c.Rows() || c.Distinct <= 3)
	isID := !c.isProse() && (c.saysID() || c.spaced == 0 && isASCII)
	isCategory := repeats && c.letters <= longestCategory*c.texts && c.spaced <= mostSpaces*c.texts
	return isEmail || !isID && !isCategory
}

// Rows returns how many rows the profile is of.
func (c *column) Rows() int { return len(c.numbers) }

func filter(columns []*column, keep func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !keep(c) })
}

func namesOf(columns []*column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

func positionsOf(columns []*column) (positions []int) {
	for _, c := range columns {
		positions = append(positions, c.Position)
	}
	return positions
}

// isProse reports whether its texts are too long to be ids.
func (c *column) isProse() bool { return c.letters > longestID*c.texts }

const longestID = 64
