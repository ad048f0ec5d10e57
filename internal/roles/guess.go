package roles

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// Top is the first rows of a file.
type Top struct {
	*table.Table
	// Complete means that no more rows follow.
	Complete, HasHeader bool
	// OneClass means that the file has no label, since it lists one class.
	OneClass bool
	// Lists names the columns that could not be read, for holding a list in each row.
	Lists []string
	// Offered names the columns that a program has given as scores, whatever their names.
	Offered []string
	// TruthFrom, unless 0, is the position from which the columns are a truth file's.
	TruthFrom int
}

func (t Top) inTruth(c *column) bool { return t.TruthFrom > 0 && c.Position >= t.TruthFrom }

func (t Top) mayBeTruth(c *column) bool { return t.TruthFrom == 0 || t.inTruth(c) }

// Guess is the roles that a file's top suggests. [Guess.Confirm] holds them to the
// whole file, so one that the rest contradicts ends in a question, never in a wrong number.
type Guess struct {
	Roles
	// TwoLists means that Scores holds the negatives' list and the positives'.
	TwoLists bool

	top        Top
	columns    []*column
	byPosition map[int]*column
	watches    []watch
	// twins are the label's, as far as the top shows. Stacks may name models, if the whole file has the shape for that.
	twins, stacks []*column
	// predictions has the first few columns that are named as those.
	predictions []*column
	// manyAsked means that the task is not left to the guess. The others say what the whole file may yet change:
	// from which number the classes count, and whether a row can have several.
	manyAsked, numbered, mayBeLabels bool
}

// watch guards a guess that holds only while a column keeps to the values that
// the top showed.
type watch struct {
	column *column
	// ask makes the question for when it does not.
	ask func() *problem.Error
}

var (
	noNumbers = problem.Define(problem.Unreadable, "This does not look like a table of scores: it has no columns of numbers. "+
		"It needs a label and a score in each row, separated by commas, semicolons, tabs, pipes or spaces.")
	whichLabel    = problem.Define(problem.ChooseLabel, "Which column holds the true label of each case? {{.why}}")
	severalNamed  = i18n.Phrase("More than one column is named like it.")
	bothCouldBe   = i18n.Phrase("Both {{quote .first}} and {{quote .second}} could be it.")
	severalBinary = i18n.Phrase("More than one column has just two values.")
	noneLikely    = i18n.Phrase("No column is named like it or has just two values, and a prediction is never taken for it.")
	unusedWeight  = i18n.Stored("roles.unused_weight",
		"Every row counts once. If column {{quote .column}} says how many cases a row stands for, choose it as the counts; "+
			"if it is a sampling weight, as the weight.")
	passedOver = i18n.Stored("roles.passed_over", "These hold a list in each row, so they were not read: {{list .columns}}.")
)

// NewGuess takes what the choice names, and guesses the rest. It returns what it has
// settled even with a problem, for a preview.
func NewGuess(top Top, choice param.Choice) (g *Guess, err error) {
	g = &Guess{top: top}
	cells, _ := top.Held()
	g.columns = make([]*column, len(cells))
	marks := Roles{Unknowns: choice.Unknowns, Positive: choice.Positive}
	table.EachColumn(len(cells), func(i int) {
		isUnknown := marks.UnknownsIn(&top.Header, cells[i].Position, true) // any column may yet be the label
		if isUnknown == nil {
			isUnknown = table.Value.IsMissing
		}
		g.columns[i] = profile(cells[i], isUnknown)
	})
	g.byPosition = make(map[int]*column, len(cells))
	for _, c := range g.columns {
		g.byPosition[c.Position] = c
	}
	g.predictions = filter(g.columns, func(c *column) bool { return !c.fractional() && c.saysPrediction() })
	g.predictions = g.predictions[:min(len(g.predictions), mostTries)]
	g.Roles, err = g.With(top.Table, choice)
	g.takeSamplingColumns(choice)
	g.manyAsked = choice.Task == param.MultiClass || choice.Task == param.MultiLabel
	hasTruth := !top.OneClass && !g.NoTruth
	if hasTruth && (err == nil || tooManyModels.Is(err) || idleLevels.Is(err)) {
		if took, question := g.takeMany(choice); took || question != nil {
			g.noteTheRest(choice)
			return g, question
		}
	}
	if err != nil {
		return g, err
	}
	if hasTruth && g.Label == 0 && (top.TruthFrom > 0 || !g.takeTwoLists()) {
		err = g.guessLabel()
	}
	if err == nil && choice.Label == "" {
		g.preferNames()
	}
	// A preview shows the scores even while it asks for the label.
	if err = cmp.Or(err, g.guessScores()); err == nil {
		g.takePositiveFromScores()
		err = g.takeLevels(top.Table, g.Levels)
	}
	if err == nil && choice.Verdict == "" && len(choice.Scores) == 0 {
		err = g.takeConfidence(choice.Label == "")
	}
	g.noteTheRest(choice)
	return g, err
}

func (g *Guess) at(position int) *column {
	return g.byPosition[position]
}

// where lists the columns that have no role yet and pass a test.
func (g *Guess) where(keep func(*column) bool) []*column {
	return filter(g.columns, func(c *column) bool {
		isTaken := g.Has(c.Position) || c.Position == g.Cluster || c.Position == g.Fold
		return keep(c) && !isTaken && !slices.Contains(g.top.Lists, c.Name)
	})
}

// takeTwoLists recognises a table that is only a list of each class's scores.
func (g *Guess) takeTwoLists() bool {
	if len(g.Scores) > 0 || g.Weight != 0 || g.Counts != 0 || g.Amount != 0 || g.Group != 0 || g.ModelColumn != 0 {
		return false
	}
	lists := make([]*column, 2)
	couldBeLabel := false
	for _, c := range g.columns {
		class, isList := c.listClass()
		if !isList {
			class, isList = c.headsFieldList(g.columns)
		}
		switch {
		case isList && lists[class] == nil:
			lists[class] = c
		case c.empty() || c.isDate() || c.isIndex(g.top.HasHeader) || c.saysBookkeeping():
		case c.numeric > 0 || c.truthStrength() > 0 || len(c.values) == 2 && c.texts == g.top.Rows:
			return false
		default: // remarks
			couldBeLabel = true
		}
	}
	if slices.Contains(lists, nil) || couldBeLabel && addUpToOne(lists) {
		return false
	}
	g.Scores, g.TwoLists = positionsOf(lists), true
	return true
}

// noteTheRest looks among the columns without a role for those that may need one.
func (g *Guess) noteTheRest(choice param.Choice) {
	const mostIDs, usualModels = 3, 16
	if unused := g.where(func(c *column) bool { return c.mostlyNumeric() && c.saysWeight() }); choice.Weight+choice.Counts == "" &&
		len(unused) > 0 {
		g.Remarks = append(g.Remarks, remark("weight", warning.UnusedWeight, unusedWeight.With("column", unused[0].Name)))
	}
	if len(g.top.Lists) > 0 {
		g.Remarks = append(g.Remarks, remark("", warning.PassedOver, passedOver.With("columns", g.top.Lists)))
	}
	for _, c := range g.columns {
		if g.Stack == 0 && choice.ModelColumn == "" && c.saysStack() && !c.fractional() && c.Position != g.Label &&
			!slices.Contains(g.Scores, c.Position) && len(c.values) <= MaxModels {
			g.Stack = c.Position
		}
	}
	if g.Task == "" && g.Verdict == 0 && !g.TwoLists {
		predictions := g.where(func(c *column) bool { return c.saysPrediction() && g.isHard(c) && !g.top.inTruth(c) })
		g.Predictions = positionsOf(predictions[:min(len(predictions), MaxModels)])
	}
	ids := g.where(func(c *column) bool {
		return !c.fractional() && !c.saysStack() && !c.empty() &&
			(c.saysID() || c.Distinct == 0 || c.Distinct > 2 && usualModels*c.Distinct >= c.Rows())
	})
	ids = append(filter(ids, (*column).saysID), filter(ids, func(c *column) bool { return !c.saysID() })...)
	g.IDs = positionsOf(ids[:min(len(ids), mostIDs)])
	if label := g.at(g.Label); label != nil && !label.empty() {
		g.noteShape(label, choice)
	}
}

// Needed lists the columns that must be read, to derive a dataset or to confirm the guess.
func (g *Guess) Needed() map[int]bool {
	needed := g.Watched()
	positions := slices.Concat([]int{g.Suspect}, g.Predictions, g.designColumns())
	if cmp.Or(g.ModelColumn, g.Stack) != 0 || g.stacks != nil {
		positions = append(positions, g.IDs...)
	}
	for _, position := range positions {
		needed[position] = true
	}
	for _, c := range g.columns {
		needed[c.Position] = needed[c.Position] || g.Has(c.Position)
	}
	return needed
}

// Watched lists the columns that are read only to see which values they have.
func (g *Guess) Watched() map[int]bool {
	watched := map[int]bool{g.Stack: true}
	for _, c := range slices.Concat(g.doubtfulTwins(), g.stacks) {
		watched[c.Position] = true
	}
	for _, w := range g.watches {
		watched[w.column.Position] = true
	}
	return watched
}

// HoldsNumbers reports whether a column is, as far as the top shows, numbers or nothing.
func (g *Guess) HoldsNumbers(position int) bool {
	c := g.at(position)
	return c.mostlyNumeric() || c.empty()
}

// HasScores reports whether the guess found graded scores, and if it is to be strict, by their names.
func (g *Guess) HasScores(strict bool) bool {
	return len(g.Classes) > 0 || slices.ContainsFunc(g.Scores, func(position int) bool {
		c := g.at(position)
		return c.mostlyNumeric() && !g.isHard(c) && (!strict || c.saysScore())
	})
}

// Usual reports whether a column is kept unless the user says not: ids, categories,
// dates and numbers are, and free text and personal details are not.
func (g *Guess) Usual(position int) bool {
	c := g.at(position)
	return !c.isFreeText() && !c.isPersonal() && !slices.Contains(g.top.Lists, c.Name) &&
		(!c.empty() || !g.top.Complete && !c.Unnamed)
}

// KnownLabels lists the labels that the top showed or that are to be expected.
func (g *Guess) KnownLabels() (known Labels) {
	for _, text := range []string{"0", "1", g.Positive} {
		if text != "" {
			known.Add(text, 0)
		}
	}
	for _, label := range g.at(g.Label).values {
		known.Add(label.Text, label.Row)
	}
	return known
}

// Merit says, from 1 to 3, how much a sheet looks like a table of scores, given what
// [NewGuess] returned.
func (g *Guess) Merit(err error) int {
	const manyRows = 10
	label := g.at(g.Label)
	switch {
	case err == nil && (label == nil || label.truthStrength() > 0 || label.values.Plain()),
		g.top.Rows >= manyRows && len(g.Scores) > 0 && !problem.Is(err, problem.NoSuchColumn):
		return 3
	case err == nil:
		return 2
	}
	return 1
}

// Confirm holds the guess to the whole table, which is in memory.
func (g *Guess) Confirm(t *table.Table) error {
	g.confirmMany(t)
	g.confirmStack(t)
	g.confirmConfidence(t)
	for _, twin := range g.doubtfulTwins() {
		if !AreTwins(t.HeldAt(g.Label), t.HeldAt(twin.Position)) {
			return g.askLabel(bothCouldBe.With("first", g.at(g.Label).Name, "second", twin.Name))
		}
	}
	_, lines := t.Held()
	isCase := func(row int) bool { // and not a footer
		return !slices.ContainsFunc(append([]int{g.Label}, g.Scores...), func(position int) bool {
			return position != 0 && t.HeldAt(position).At(row).Type == table.Blank
		})
	}
	for _, w := range g.watches {
		cells := t.HeldAt(w.column.Position)
		isNew := func(v table.Value) bool {
			return !table.SaysMissing(v.String()) && !w.column.values.Has(Canonical(v.String()))
		}
		if cells.Distinct > 0 && !cells.Holds(isNew) {
			continue
		}
		values, news := cells.Categories(), []bool(nil)
		for row := range t.Rows {
			value := values.Of(row)
			if value == len(news) {
				news = append(news, isNew(values.First[value]))
			}
			if news[value] && isCase(row) {
				return w.ask().At(lines.Of(row), cells.Name)
			}
		}
	}
	return nil
}
