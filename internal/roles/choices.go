package roles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

// MaxLevels is how many values a text may have and be a score.
const MaxLevels = 20

// ScoreChoices lists the columns that could be scores: numbers, then texts with few values.
func ScoreChoices(t *table.Header, label int) []string {
	var numbers, texts []string
	for _, c := range t.Columns {
		switch {
		case c.Position == label || c.EitherOrder || isRowNumber(c):
		case c.Type == table.Number:
			numbers = append(numbers, c.Name)
		case c.Type != table.Date && c.Distinct > 1 && c.Distinct <= MaxLevels:
			texts = append(texts, c.Name)
		}
	}
	return append(numbers, texts...)
}

func isRowNumber(info table.Info) bool {
	c := &column{Info: info, words: words(info.Name)}
	return len(c.words) == 1 && bookkeepingWords.in(c.words) || slices.Contains(rowNames, strings.Join(c.words, " "))
}

// LabelChoices lists the columns that could be the truth, the likeliest first: those
// named like it, then those with two values, a few, or so far only one.
func LabelChoices(t *table.Header) []string {
	const few = 10
	rank := func(info table.Info) int {
		c := &column{Info: info, words: words(info.Name)}
		switch {
		case c.saysPrediction() || c.saysScore() || c.isAboutLabel():
			return 0
		case c.truthStrength() > 0:
			return 4 - c.truthStrength()
		case c.isDate() || c.Distinct == 0 || c.Distinct > few || c.Distinct > 2 && c.Distinct == t.Rows:
			return 0
		case c.Distinct == 2:
			return 4
		case c.Distinct > 2:
			return 5
		}
		return 6
	}
	ranked := slices.DeleteFunc(slices.Clone(t.Columns), func(c table.Info) bool { return rank(c) == 0 })
	if len(ranked) == 0 {
		return t.Names()
	}
	slices.SortStableFunc(ranked, func(a, b table.Info) int { return cmp.Compare(rank(a), rank(b)) })
	return (&table.Header{Columns: ranked}).Names()
}

// scales are usual words in their usual order. They are offered, never assumed.
var scales = []string{
	"none|minimal|very low|lowest|low|lo|mild|medium low|moderate|medium|med|mid|intermediate|medium high|elevated|high|hi|severe|very " +
		"high|highest|critical",
	"definitely not|very unlikely|unlikely|probably not|possible|uncertain|unsure|maybe|probable|likely|probably|very " +
		"likely|definite|definitely|certain",
	"negative|normal|benign|trace|equivocal|indeterminate|weak|suspicious|positive|abnormal|strong|malignant",
	"i|ii|iii|iv|v",
	"-|±|+|++|+++|++++",
	"green|yellow|amber|orange|red",
	"无|很低|低|低危|轻度|中|中危|中度|高|高危|重度|很高",
}

// InUsualOrder sorts the values of a text score, if they all belong to a usual scale.
func InUsualOrder(values []string) (ordered []string, usual bool) {
	for _, scale := range scales {
		place := func(value string) int {
			plain := strings.TrimSuffix(strings.NewReplacer("_", " ").Replace(usertext.Fold(value)), " risk")
			return slices.Index(strings.Split(scale, "|"), plain)
		}
		if !slices.ContainsFunc(values, func(value string) bool { return place(value) < 0 }) {
			return slices.SortedStableFunc(slices.Values(values), func(a, b string) int { return cmp.Compare(place(a), place(b)) }), true
		}
	}
	return values, false
}

// Describing lists the columns that say something about a case: not its truth, a model's
// output or an id. Saved is the roles that the table came with.
func (r Roles) Describing(t *table.Header, saved Roles) []table.Info {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(info table.Info) bool {
		c := &column{Info: info, words: words(info.Name)}
		isOutput := r.IsScore(c.Position) || saved.IsScore(c.Position) || r.IsVerdict(c.Position) || saved.IsClassTruth(c.Position) ||
			r.IsClassTruth(c.Position) ||
			!c.isDate() && (c.saysScore() || c.saysPrediction())
		for _, family := range saved.Families {
			isOutput = isOutput || slices.ContainsFunc(family, func(m Member) bool { return m.Position == c.Position })
		}
		// A shop's id, which few values share among many rows, is a category like any other.
		isID := c.saysID() && !c.isDate() && (c.Distinct == 0 || 2*c.Distinct > t.Rows)
		return c.Position == r.Label || c.Position == saved.Label || c.Position == r.ModelColumn || c.Position == r.Counts || isOutput || isID ||
			c.Position == r.LabelChance || c.Position == r.Time || c.Missing == t.Rows
	})
}

// SaysScore reports whether a column is named as a model's scores.
func SaysScore(name string) bool { return (&column{words: words(name)}).saysScore() }

// SaysID reports whether a column is named as an id.
func SaysID(name string) bool { return idWords.in(words(name)) }

// SaysAmount reports whether a column is named as money.
func SaysAmount(name string) bool { return amountWords.in(words(name)) }
