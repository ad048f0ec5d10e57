package roles

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// maxUnnamedScores is how many columns are taken as models for being numeric.
const maxUnnamedScores = 8

var (
	whichScore   = problem.Define(problem.ChooseScore, "Which columns hold the scores? {{.why}}")
	namedNoScore = i18n.Phrase("Column {{quote .column}} is named like them, but holds no numbers.")
	onlyIDs      = i18n.Phrase("No column but the label and ids holds numbers.")
	turnsGraded  = i18n.Phrase("Column {{quote .column}} starts as 0/1 predictions, but holds other values further down.")
	tooManyFit   = i18n.Phrase("Too many columns could be scores to take them all.")
	maybeInLists = i18n.Phrase("They may be in {{list .columns}}, whose lists roclab could not read as scores. " +
		"If so, give each row a list of numbers of one length, or a column for each class.")
	unusedScore = i18n.Stored("roles.unused_score", "These hold no numbers, so they were not taken as models: {{list .columns}}.")
	notModels   = i18n.Stored("roles.not_models",
		"These numbers seem to describe the cases, so they were not taken as models: {{list .columns}}.")
)

// reading is one way to find the scores.
type reading struct {
	columns []*column
	// most is how many may be taken without a question. Doubt, unless zero, is why one must be asked instead.
	most  int
	doubt i18n.Message
}

// readings lists them from the strongest evidence to the weakest. The first that finds anything holds.
func (g *Guess) readings(named, unreadable []*column) []reading {
	graded := func(c *column) bool { return !g.isHard(c) }
	numeric := g.numericColumns()
	features := preferring(filter(numeric, graded), func(c *column) bool { return !c.saysDerived() })
	verdicts := g.verdictColumns(named)
	ordered := g.where(func(c *column) bool {
		return c.Type == table.Text && slices.ContainsFunc(g.Levels, func(level string) bool { return c.values.Has(Canonical(level)) })
	})
	all := []reading{
		{columns: ordered, most: MaxModels},
		{columns: g.where(g.isOffered), most: MaxModels},
		{columns: preferring(filter(named, graded), func(c *column) bool { return !samplingWords.in(c.words) }), most: MaxModels},
	}
	if g.Verdict != 0 && !slices.ContainsFunc(numeric, (*column).looksLikeProbability) {
		return all // the verdicts are all there is
	}
	if len(g.top.Lists) > 0 {
		all = append(all, reading{doubt: maybeInLists.With("columns", g.top.Lists)})
	}
	all = append(all, reading{columns: filter(named, (*column).saysScore), most: MaxModels})
	if len(unreadable) > 0 && len(numeric) > 0 {
		all = append(all, reading{doubt: namedNoScore.With("column", unreadable[0].Name)})
	}
	return append(all,
		reading{columns: behind(verdicts, features), most: MaxModels},
		reading{columns: verdicts, most: MaxModels},
		reading{columns: g.probabilitiesAmong(features), most: MaxModels},
		reading{columns: features, most: maxUnnamedScores},
		reading{columns: g.where(g.predictsInWords), most: MaxModels},
		reading{columns: preferring(numeric, func(c *column) bool { return !c.saysDerived() }), most: maxUnnamedScores},
		reading{columns: unreadable, most: MaxModels}, // the dataset asks for their order, or names the first bad value
		reading{doubt: onlyIDs.With()},
	)
}

func (g *Guess) guessScores() error {
	if len(g.Scores) > 0 {
		return nil
	}
	named := g.where(func(c *column) bool {
		return !g.top.inTruth(c) && (c.saysScore() || c.saysPrediction()) && !c.saysBookkeeping() &&
			(c.numeric > 0 || c.empty() && !g.top.Complete)
	})
	if slices.ContainsFunc(named, (*column).looksLikeProbability) {
		named = filter(named, func(c *column) bool { return !c.isOtherP() })
	}
	unreadable := g.where(func(c *column) bool { return c.saysScore() && c.numeric == 0 && !c.isDate() })
	for _, r := range g.readings(named, unreadable) {
		if !r.doubt.IsZero() {
			return g.askScore(r.doubt)
		}
		if len(r.columns) == 0 {
			continue
		}
		scores, err := g.modelsAmong(r.columns, named, unreadable)
		if err != nil {
			return err
		}
		if len(g.Softmax) > 0 {
			g.Logits = param.True
		}
		if len(scores) > r.most {
			return g.askScore(tooManyFit.With())
		}
		g.Scores = positionsOf(scores)
		// With no name to go by, an amount must not come before a probability.
		if likely := filter(scores, (*column).looksLikeProbability); r.most == maxUnnamedScores && len(likely) > 0 && likely[0] != scores[0] {
			g.Focus = likely[0].Position
		}
		break
	}
	return nil
}

func (g *Guess) isOffered(c *column) bool {
	return slices.Contains(g.top.Offered, c.Name) && !c.saysID()
}

// modelsAmong leaves one column for each model. Those that were offered as scores are no byproducts of each other.
func (g *Guess) modelsAmong(columns, named, unreadable []*column) ([]*column, error) {
	if g.isOffered(columns[0]) {
		return g.keepPositivesScore(columns)
	}
	g.notePassedOver(columns, named, unreadable)
	scores, err := g.keepPositivesScore(withoutByproducts(columns))
	return g.withoutOwnLogits(scores), err
}

// preferring keeps the columns that pass a test, unless none does.
func preferring(columns []*column, keep func(*column) bool) []*column {
	if kept := filter(columns, keep); len(kept) > 0 {
		return kept
	}
	return columns
}

// verdictColumns lists those that are named as predictions and hold only classes. Of a code and its name, it has the code.
func (g *Guess) verdictColumns(named []*column) []*column {
	verdicts := filter(named, g.isHard)
	for _, c := range g.where(func(c *column) bool { return c.saysPrediction() && c.numeric == 0 && g.isHard(c) }) {
		if !slices.ContainsFunc(filter(named, g.isHard), c.isTwinOf) {
			verdicts = append(verdicts, c)
		}
	}
	return verdicts
}

// predictsInWords reports whether a column holds the labels' own words, whatever its name.
func (g *Guess) predictsInWords(c *column) bool {
	label := g.at(g.Label)
	if label == nil || c.texts == 0 || !c.holdsLabels(label) || slices.Contains(g.twins, c) || g.top.inTruth(c) {
		return false
	}
	return !c.values.Plain() || c.agreesWith(label) // any feature may be a yes or a no
}

// behind lists the numbers that some verdicts seem to have been made from, with any other probabilities. Other numbers are features.
func behind(verdicts, numbers []*column) []*column {
	const oneCut, closely = 0.999, 0.6
	explains := func(c *column) bool {
		return slices.ContainsFunc(verdicts, func(verdict *column) bool {
			apart := separation(c.numbers, verdict)
			return apart > oneCut || apart > closely && c.looksLikeProbability() || len(verdict.values) == 1
		})
	}
	for i := 1; i < min(len(numbers), mostTries); i++ { // two logits, of which the verdict is the greater
		gaps := slices.Clone(numbers[i].numbers)
		floats.Sub(gaps, numbers[i-1].numbers)
		isGreater := func(verdict *column) bool { return separation(gaps, verdict) > oneCut }
		if pair := numbers[i-1 : i+1]; !slices.ContainsFunc(pair, explains) && slices.ContainsFunc(verdicts, isGreater) {
			return pair
		}
	}
	if !slices.ContainsFunc(numbers, explains) {
		return nil
	}
	return filter(numbers, func(c *column) bool { return c.looksLikeProbability() || explains(c) })
}

var moneyWords = vocab("amount price")

// probabilitiesAmong gives nil if another number tells the label beyond chance, since the file is then a study of measurements.
func (g *Guess) probabilitiesAmong(numbers []*column) []*column {
	probabilities := preferring(filter(numbers, (*column).looksLikeProbability), func(c *column) bool { return !samplingWords.in(c.words) })
	isMeasurement := func(c *column) bool {
		isWeightOrMoney := c.saysWeight() || slices.Equal(c.words, []string{"w"}) || moneyWords.in(c.words)
		return !c.looksLikeProbability() && !isWeightOrMoney && c.mayTell(g.at(g.Label))
	}
	if len(probabilities) == 0 || slices.ContainsFunc(numbers, isMeasurement) {
		return nil
	}
	return probabilities
}

// isOtherP spots a column that only the letter p names as a score, and whose numbers are no probabilities, as phosphorus's are.
func (c *column) isOtherP() bool {
	rest := column{words: slices.DeleteFunc(slices.Clone(c.words), func(word string) bool { return word == "p" })}
	return !rest.saysScore() && !rest.saysPrediction() && slices.ContainsFunc(c.numbers, func(x float64) bool { return x < 0 || x > 1 })
}

// numericColumns lists those that could be scores for no better reason than their numbers.
func (g *Guess) numericColumns() []*column {
	numeric := g.where(func(c *column) bool {
		return !g.top.inTruth(c) && c.mostlyNumeric() && !c.saysBookkeeping() && !c.looksLikeTime() && (c.Type == table.Number || c.texts > 0) &&
			(!c.saysWeight() || len(c.words) == 1) && (c.truthStrength() == 0 && !c.saysStack() || c.fractional())
	})
	if label := g.at(g.Label); label != nil {
		numeric = preferring(numeric, func(c *column) bool { return !SaysFollowUp(c.Name, label.Name) })
	}
	unindexed := filter(numeric, func(c *column) bool { return !c.isIndex(g.top.HasHeader) })
	if len(unindexed) > 0 || g.top.HasHeader && len(g.columns) > 2 {
		return unindexed
	}
	return numeric
}

func (g *Guess) notePassedOver(scores, named, unreadable []*column) {
	unused := func(c *column) bool { return !slices.Contains(scores, c) }
	unreadable = filter(unreadable, unused)
	if len(unreadable) > 0 {
		g.Remarks = append(g.Remarks, remark("score", warning.UnusedScore, unusedScore.With("columns", namesOf(unreadable))))
	}
	if features := filter(g.numericColumns(), func(c *column) bool { return unused(c) && !g.isHard(c) }); len(features) > 0 &&
		!scores[0].saysScore() && (g.isHard(scores[0]) || !scores[0].saysPrediction()) && len(g.Levels) == 0 {
		g.Remarks = append(g.Remarks, remark("score", warning.UnusedScore, notModels.With("columns", namesOf(features))))
	}
	verdicts := filter(named, func(c *column) bool { return unused(c) && g.isHard(c) })
	for _, c := range verdicts {
		g.watches = append(g.watches, watch{c, func() *problem.Error { return g.askScore(turnsGraded.With("column", c.Name)) }})
	}
}

func (g *Guess) askScore(why i18n.Message) *problem.Error {
	return whichScore.With("why", why).Ask("score", ScoreChoices(&g.top.Header, g.Label)...)
}

// isHard reports whether a column holds only verdicts: 0/1, or the labels.
func (g *Guess) isHard(c *column) bool {
	if c.empty() {
		return false
	}
	label := g.at(g.Label)
	amongLabels := label != nil && c.saysPrediction() &&
		!slices.ContainsFunc(c.values, func(v Label) bool { return !label.values.Has(v.Canonical) })
	return c.values.Plain() || amongLabels
}
