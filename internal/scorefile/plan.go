package scorefile

import (
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

// plan says which column is what. Once made it is only read, by many goroutines.
type plan struct {
	*layout
	options Options
	table   *table

	label, weight, group *column
	scores               []*column
	// twoLists means that scores holds the negatives' list and the positives'.
	twoLists bool
	// perClass means that the choice of scores followed from the positive label.
	perClass bool
	positive string // canonical; empty unless the user gave it

	// numbers holds the reader of each score column, then of the weights.
	numbers []numberColumn
	// known holds the labels that the sample showed or the options named.
	known   labelSet
	watches []watch
	ragged  bool // some cases in the sample are narrower than the header
	padded  bool // most are wider
	notes   []dataset.Note
}

// watch guards a guess that holds only while a column keeps to the values that
// the sample showed.
type watch struct {
	column *column
	broken func(line int) *problem.Error
}

// newPlan returns what it has settled even with a problem, for the preview.
func newPlan(t *table, l *layout, o Options) (*plan, error) {
	p := &plan{layout: l, options: o, table: t, notes: l.headerNote()}
	if o.Positive != "" {
		p.positive = canonical(cleanCell(o.Positive))
	}
	if err := p.takeNamedColumns(); err != nil {
		return p, err
	}
	if o.side == nil && p.label == nil && !p.takeTwoLists() {
		if err := p.guessLabel(); err != nil {
			_ = p.guessScores() // the preview shows these while it asks for the label
			return p, err
		}
	}
	if err := p.guessScores(); err != nil {
		return p, err
	}
	p.prepare()
	return p, nil
}

func (p *plan) takeNamedColumns() (err error) {
	o := p.options
	if p.label, err = p.find("label", o.Label); err != nil {
		return err
	}
	if p.weight, err = p.find("weight", o.Weight); err != nil {
		return err
	}
	if p.group, err = p.find("group", o.Group); err != nil {
		return err
	}
	for _, name := range o.Scores {
		c, err := p.find("score", name)
		if err != nil {
			return err
		}
		if c != nil && c == p.label {
			return problem.New(problem.ChooseScore, "Column %s is the label, so it cannot be a score too. Which column holds the scores?",
				message.Quote(c.name)).Ask("score", p.scoreChoices()...)
		}
		if c != nil && !slices.Contains(p.scores, c) {
			p.scores = append(p.scores, c)
		}
	}
	if len(p.scores) > dataset.MaxModels {
		return problem.New(problem.TooLarge, "%d score columns are more than the limit of %d models. Choose fewer.",
			len(p.scores), dataset.MaxModels).Ask("score")
	}
	return nil
}

func (p *plan) find(option, wanted string) (*column, error) {
	if wanted == "" {
		return nil, nil
	}
	if i, ok := query.Find(namesOf(p.columns), CleanName(wanted)); ok {
		return p.columns[i], nil
	}
	return nil, problem.New(problem.NoSuchColumn, "The file has no column %s to use as the %s. Its columns are %s.",
		message.Quote(wanted), option, message.List(p.names(nil))).At(0, wanted).Ask(option, p.names(nil)...)
}

// free reports whether a column has no part in the plan yet.
func (p *plan) free(c *column) bool {
	return c != p.label && c != p.weight && c != p.group && !slices.Contains(p.scores, c)
}

func (p *plan) where(keep func(*column) bool) []*column {
	return filter(p.columns, func(c *column) bool { return p.free(c) && keep(c) })
}

func filter(columns []*column, keep func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !keep(c) })
}

// takeTwoLists recognises a table that is only a list of each class's scores.
func (p *plan) takeTwoLists() bool {
	if len(p.scores) > 0 || p.weight != nil || p.group != nil {
		return false
	}
	lists := make([]*column, 2)
	couldBeLabel := false
	for _, c := range p.columns {
		class, isList := c.listClass()
		switch {
		case isList && lists[class] == nil:
			lists[class] = c
		case c.empty() || c.isIndex() || c.saysBookkeeping():
		case c.numeric > 0 || c.truthStrength() > 0 || len(c.values) == 2 && c.texts == len(p.cases):
			return false
		default: // remarks
			couldBeLabel = true
		}
	}
	if slices.Contains(lists, nil) || couldBeLabel && addUpToOne(lists) {
		return false
	}
	p.scores, p.twoLists = lists, true
	return true
}

func (p *plan) guessLabel() error {
	if !slices.ContainsFunc(p.columns, func(c *column) bool { return c.numeric > 0 || c.isFamiliar() }) {
		return problem.New(problem.Unreadable, "This does not look like a table of scores: it has no columns of numbers. "+
			"It needs a label and a score in each row, separated by commas, semicolons, tabs, pipes or spaces.")
	}
	possible := p.where(func(c *column) bool {
		return c.couldBeLabels() && !c.saysPrediction() && !c.saysScore() && !c.saysBookkeeping()
	})
	twoValued := filter(possible, func(c *column) bool { return len(c.values) == 2 })
	constant := filter(possible, func(c *column) bool { return len(c.values) == 1 })

	for strength := len(truthWords); strength > 0; strength-- {
		named := filter(possible, func(c *column) bool { return c.truthStrength() == strength })
		binary := filter(named, func(c *column) bool { return len(c.values) <= 2 || c.values.plain() })
		switch {
		case len(binary) == 1:
			p.label = binary[0]
			return nil
		case len(named) == 1 && (len(twoValued) == 0 || strength > 1 && len(named[0].values) <= 10):
			p.label = named[0]
			return nil
		case len(binary) > 1, strength > 1 && slices.ContainsFunc(named, func(c *column) bool { return len(c.values) <= 10 }):
			return p.askLabel("More than one column is named like it.")
		}
	}
	switch {
	case len(twoValued) == 1:
		p.label = twoValued[0]
		for _, c := range constant { // in a sorted file, the truth may be constant at the top
			p.watches = append(p.watches, watch{c, func(line int) *problem.Error {
				return p.askLabel("Both "+message.Quote(p.label.name)+" and "+message.Quote(c.name)+" could be it.").At(line, c.name)
			}})
		}
	case len(twoValued) == 0 && len(constant) == 1 && (!p.complete || constant[0].values.plain()):
		p.label = constant[0]
	case len(twoValued) > 1:
		return p.askLabel("More than one column has just two values.")
	default:
		return p.askLabel("No column is named like it or has just two values, and a prediction is never taken for it.")
	}
	return nil
}

func (p *plan) askLabel(why string) *problem.Error {
	choices := p.names(func(c *column) bool { return c.couldBeLabels() && len(c.values) <= maxLabels })
	if len(choices) == 0 {
		choices = p.names(nil)
	}
	return problem.New(problem.ChooseLabel, "Which column holds the true label of each case? %s", why).Ask("label", choices...)
}

// classOf returns the class of a canonical label. Whether the file's labels were
// plain enough for that is checked once all have been seen.
func (p *plan) classOf(label string) int {
	if p.positive == "" {
		class, _ := plainClass(label)
		return class
	}
	if sameLabel(label, p.positive) {
		return dataset.Positive
	}
	return dataset.Negative
}

func (p *plan) prepare() {
	for _, c := range p.scores {
		p.numbers = append(p.numbers, p.newNumberColumn(c))
	}
	if p.weight != nil {
		p.numbers = append(p.numbers, p.newNumberColumn(p.weight))
	}
	if p.label != nil {
		for _, text := range []string{"0", "1", cleanCell(p.options.Positive)} {
			if text != "" {
				p.known.add(seenLabel{canonical: canonical(text), text: text})
			}
		}
		for _, label := range p.label.values {
			p.known.add(label)
		}
	}
	p.ragged = slices.ContainsFunc(p.cases, func(r row) bool { return len(r.cells) < len(p.columns) && !r.unterminated })
	p.padded = 2*countFunc(p.cases, func(r row) bool { return len(r.cells) > len(p.columns) }) > len(p.cases)
	unused := p.where(func(c *column) bool { return c.mostlyNumeric() && c.saysWeight() })
	if p.weight == nil && len(unused) > 0 {
		p.notes = append(p.notes, dataset.Note{
			Code: "unused_weight",
			Message: "Every row counts once. If column " + message.Quote(unused[0].name) +
				" says how much a row should count, read the file again with it as the weight.",
		})
	}
}

func (p *plan) models() int {
	if p.twoLists {
		return 1
	}
	return len(p.scores)
}

// lineWord is what the user's editor calls a line of this table.
func (p *plan) lineWord() string {
	if _, isJSON := p.table.source.(*jsonSource); isJSON || p.table.delimiter != 0 {
		return "Line"
	}
	return "Row"
}
