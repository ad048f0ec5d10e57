package dataset

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

// numbers is a column of scores, weights or amounts, with NaN where a row has none.
type numbers struct {
	*table.Column
	values []float64
	use    use
	// levels has the spellings of each value of a text score, from lowest up.
	levels [][]string
	lowest float64
	// texts is what a text score holds, if it has few values.
	texts    []string
	censored [2]Censored
}

type use int

const (
	asScore use = iota
	asClassScore
	asVerdict
	asWeight
	asCount
	asAmount
	// Only a row with a label needs these two.
	asChance
	asTime
)

// The limits on weights keep their products within a float64.
const minWeight, maxWeight = 1e-100, 1e100

func isWeight(x float64) bool { return x == 0 || x >= minWeight && x <= maxWeight }

const orSkip = " Correct it, or skip such rows."

var (
	whichLevels = problem.Define(problem.ChooseLevels,
		"Column {{quote .column}} holds text: {{list .values}}. In which order do they go, from the least positive to the most?")

	notANumber  = i18n.Phrase("is not a finite number." + orSkip)
	notALevel   = i18n.Phrase("has no place in the order of the scores. Give it one, or skip such rows.")
	notALabel   = i18n.Phrase("is not a label." + orSkip)
	notAVerdict = i18n.Phrase("is neither one of the true labels nor a yes or a no. " +
		"Write the predictions as one of those, or choose another column.")
	lacksPercent   = i18n.Phrase("has no percent sign, though other values in the column have one." + orSkip)
	hasPercent     = i18n.Phrase("has a percent sign, though other values in the column are above 1 without one." + orSkip)
	negativeWeight = i18n.Phrase("is negative, which a weight cannot be." + orSkip)
	negativeAmount = i18n.Phrase("is negative, which an amount cannot be. Correct it, filter out refunds, or skip such rows.")
	notACount      = i18n.Phrase(
		"is not a whole number of cases, from 0 to 400 trillion. Correct it, choose the column as a weight instead, or skip such rows.")
	notAChance    = i18n.Phrase("is not a chance above 0 and at most 1, as that of a row with a label must be." + orSkip)
	notATime      = i18n.Phrase("is not a length of time, from 0 up. Give each case’s days or years of follow-up, or skip such rows.")
	extremeWeight = i18n.Phrase("is outside the range of weights and amounts, 1e-100 to 1e100." + orSkip)
)

func asNumber(v table.Value) float64 {
	if x, ok := v.Float(); ok {
		return x
	}
	return math.NaN()
}

func (r *cellReader) loadNumbers(position int, use use) (*numbers, error) {
	c, err := r.column(r.ctx, position)
	if err != nil {
		return nil, err
	}
	if c.Doubt != nil {
		return nil, c.Doubt.Problem(r.Table.Reading, c.Name)
	}
	n, convert := &numbers{Column: c, use: use}, asNumber
	switch {
	case use == asAmount:
		convert, err = moneyIn(c)
	case use == asVerdict:
		convert = r.label.verdicts(n)
	case use != asScore, c.Type == table.Number:
	case c.EitherOrder:
		err = c.AskOrder()
	case c.Type == table.Date:
		convert = table.Value.Days
	default:
		convert, err = r.textScore(n)
	}
	if err != nil {
		return nil, err
	}
	if use == asVerdict {
		n.values = c.Converted(convert)
	} else {
		n.values = c.Numbers(convert)
	}
	r.numbers = append(r.numbers, n)
	if r.Chosen.RankCensored && n.mayBeCensored() {
		r.rankCensored(n)
	}
	return n, nil
}

// textScore finds how a column of text gives scores: by an order, as verdicts, or
// only where it holds numbers.
func (r *cellReader) textScore(n *numbers) (func(table.Value) float64, error) {
	values, hasNumbers := r.textsIn(n.Column)
	if len(values) <= roles.MaxLevels {
		n.texts = values.Texts()
	}
	places := map[string]int{}
	for i, level := range r.Chosen.Levels {
		places[usertext.Fold(level)] = i
	}
	words := slices.DeleteFunc(slices.Clone(values), func(l roles.Label) bool { return table.SaysMissing(l.Text) })
	switch {
	case slices.ContainsFunc(values, func(l roles.Label) bool { _, placed := places[usertext.Fold(l.Text)]; return placed }):
		n.levels, n.lowest = make([][]string, len(places)), 1
		return n.byLevel(func(text string) (int, bool) { place, ok := places[usertext.Fold(text)]; return place, ok }), nil
	case hasNumbers || len(words) == 0:
	case words.Plain(), !slices.ContainsFunc(words, func(l roles.Label) bool { return !r.label.has(l.Canonical) }):
		n.levels = make([][]string, 2)
		return n.byLevel(func(text string) (int, bool) {
			class, ok := r.label.classOfVerdict(text)
			return class, ok && words.Has(roles.Canonical(text))
		}), nil
	case len(values) <= roles.MaxLevels:
		choices, _ := roles.InUsualOrder(n.texts)
		return nil, whichLevels.With("column", n.Name, "values", choices).At(0, n.Name).Ask("level", choices...)
	}
	return asNumber, nil
}

// textsIn lists a column's first values within the filter. Of the words for no value
// it has only "None", which may be a level.
func (r *cellReader) textsIn(c *table.Column) (values roles.Labels, hasNumbers bool) {
	seen := c.Categories()
	for row, met := 0, 0; row < c.Rows() && len(values) <= roles.MaxLabels; row++ {
		if !r.selection.Has(row) || seen.Of(row) < met {
			continue
		}
		met = len(seen.First)
		v := c.At(row)
		if _, isNumber := v.Float(); !table.SaysMissing(v.String()) || usertext.Fold(v.Text) == "none" {
			values.Add(v.String(), row)
			hasNumbers = hasNumbers || isNumber || v.Type == table.Number
		}
	}
	return values, hasNumbers
}

// byLevel scores each text by its place, and notes how it was spelled.
func (n *numbers) byLevel(placeOf func(text string) (int, bool)) func(table.Value) float64 {
	return func(v table.Value) float64 {
		place, ok := placeOf(v.String())
		if !ok {
			return math.NaN()
		}
		if !slices.Contains(n.levels[place], v.String()) {
			n.levels[place] = append(n.levels[place], v.String())
		}
		return n.lowest + float64(place)
	}
}

func (n *numbers) usable(row int) bool {
	x := n.values[row]
	switch n.use {
	case asCount:
		return isCount(x)
	case asWeight, asAmount:
		return isWeight(x)
	case asChance:
		return x >= minWeight && x <= 1
	case asTime:
		return x >= 0
	}
	return !math.IsNaN(x)
}

// isNeededBy reports whether a row that lacks this number cannot be used.
func (n *numbers) isNeededBy(class uint8) bool { return class <= Positive || n.use < asChance }

// whyNot says what is wrong with a cell that is neither usable nor missing.
func (n *numbers) whyNot(row int) i18n.Phrase {
	switch v := n.At(row); {
	case v.Flaw == table.NoPercent:
		return lacksPercent
	case v.Flaw == table.StrayPercent:
		return hasPercent
	case n.use == asCount:
		return notACount
	case n.use == asChance:
		return notAChance
	case n.use == asTime:
		return notATime
	case n.values[row] < 0 && n.use == asAmount:
		return negativeAmount
	case n.values[row] < 0:
		return negativeWeight
	case n.values[row] > 0:
		return extremeWeight
	case n.use == asVerdict:
		return notAVerdict
	case n.lowest > 0:
		return notALevel
	}
	return notANumber
}
