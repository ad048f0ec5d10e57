package dataset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// Confidence names the model of many classes.
const Confidence = "confidence"

var (
	// OnlyForTwo refuses what makes sense only for one ranking of two classes.
	OnlyForTwo = problem.Define(problem.BadParameter,
		"{{.parameter}} is for two classes. Name one class as positive, or one of many labels as the label, to judge it against the rest.")
	classLacksScores = problem.Define(problem.ChooseScore,
		"{{.place}}: the class {{quote .class}} in column {{quote .column}} has no column of scores. "+
			"There are scores for {{list .classes}}. Add its column, or filter those rows out.")
	notOneHot = problem.Define(problem.BadValue,
		"{{.place}} has {{.n}} true classes, and each row needs exactly one. If a case can have several, the task is multilabel.")
	notYesOrNo = i18n.Phrase("is neither 0 nor 1." + orSkip)
)

// guessAgain finds many classes or labels in a table whose roles were saved otherwise.
func (d *deriving) guessAgain(choice param.Choice) error {
	t := d.Table
	top, err := t.Top(d.ctx)
	if err != nil {
		return err
	}
	choice.Task = cmp.Or(choice.Task, d.Saved.Task)
	if choice.Task != param.MultiLabel && d.Saved.Lists == nil {
		choice.Label = cmp.Or(choice.Label, t.Name(d.Saved.Label))
	}
	// These roles do not depend on the task, and so stay as they were.
	choice.Weight = cmp.Or(choice.Weight, t.Name(d.Chosen.Weight), param.None)
	choice.Counts = cmp.Or(choice.Counts, t.Name(d.Chosen.Counts))
	choice.Amount = cmp.Or(choice.Amount, t.Name(d.Chosen.Amount))
	choice.Group = cmp.Or(choice.Group, t.Name(d.Chosen.Group))

	guess, err := roles.NewGuess(roles.Top{Table: top, Complete: top.Rows == t.Rows, HasHeader: true}, choice)
	if err != nil {
		return err
	}
	if guess.Label != 0 {
		labels, err := d.column(guess.Label)
		if err != nil {
			return err
		}
		guess.NumberClasses(labels)
	}
	guess.Cluster, guess.Fold, guess.PerCluster = d.Chosen.Cluster, d.Chosen.Fold, d.Chosen.PerCluster
	guess.Dates = d.Chosen.Dates
	guess.SkipInvalid = d.Chosen.SkipInvalid
	guess.Remarks = nil
	d.Chosen = guess.Roles
	return nil
}

func (d *deriving) deriveMany() error {
	if d.Chosen.ModelColumn != 0 {
		return OnlyForTwo.With("parameter", "model_column").Ask("model_column", param.None)
	}
	if d.Chosen.MissingAs != "" {
		return OnlyForTwo.With("parameter", "missing").Ask("missing", "all")
	}
	if len(d.Chosen.Classes)*d.Table.Rows > MaxScores {
		return TooManyScores()
	}
	if err := d.loadWeightsAndAmounts(); err != nil {
		return err
	}
	d.classes = make([]uint8, d.Table.Rows)
	d.leaveOutUnselected()
	truths, err := d.loadTruths()
	if err != nil {
		return err
	}
	if d.Task() == param.MultiLabel {
		return d.makeLabelSamples(truths)
	}
	return d.makeClasses(truths)
}

func (d *deriving) skip(row int, c *table.Column, unreadable bool) {
	d.classes[row] = leftOut
	d.Skipped += d.casesIn(row)
	d.count(reason{column: c, unreadable: unreadable}, row)
}

// codes turns each used row's cell into a number, asking of each value once. It skips the rows that have none.
func (d *deriving) codes(position int, of func(c *table.Column, row int) (int16, error)) ([]int16, error) {
	const missing, unreadable = -1, -2
	c, err := d.column(position)
	if err != nil {
		return nil, err
	}
	values, codes := c.Categories(), make([]int16, len(d.classes))
	var known []int16
	for row, class := range d.classes {
		if class == leftOut {
			continue
		}
		value := values.Of(row)
		if value == len(known) {
			code := int16(missing)
			if text := c.At(row).String(); text != "" && (!table.SaysMissing(text) || d.namesClass(text)) {
				code, err = of(c, row)
				if problem.Is(err, problem.BadValue) && d.Chosen.SkipInvalid {
					code = unreadable
				} else if err != nil {
					return nil, err
				}
			}
			known = append(known, code)
		}
		codes[row] = known[value]
		if codes[row] < 0 {
			d.skip(row, c, codes[row] == unreadable)
		}
	}
	return codes, nil
}

// namesClass keeps a class such as "none" from passing for a gap.
func (d *deriving) namesClass(text string) bool {
	return slices.ContainsFunc(d.Chosen.Classes, func(c roles.Class) bool { return c.Truth == 0 && roles.SameClass(c.Name, text) }) ||
		len(d.Chosen.Classes) == 0 && strings.EqualFold(text, "none")
}

// loadTruths reads each class's column of 0 and 1, if they have those.
func (d *deriving) loadTruths() (truths [][]int16, err error) {
	for _, class := range d.Chosen.Classes {
		if class.Truth == 0 {
			break
		}
		truth, err := d.codes(class.Truth, func(c *table.Column, row int) (int16, error) {
			if text := c.At(row).String(); roles.IsPlain(text) && text != "-1" { // which marks a case that was not labelled
				return int16(roles.ClassOf(roles.Canonical(text), "")), nil
			}
			return 0, d.badCell(c, row, leftOut, notYesOrNo)
		})
		truths = append(truths, truth)
		if err != nil {
			return nil, err
		}
	}
	return truths, nil
}

// loadScores loads the last columns that are needed. It skips each row that lacks a score, a weight or an amount.
func (d *deriving) loadScores(positions []int) (scores [][]float64, err error) {
	for _, position := range positions {
		n, err := d.loadNumbers(position, asClassScore)
		if err != nil {
			return nil, err
		}
		scores = append(scores, n.values)
	}
	for _, n := range d.numbers {
		if err := d.skipUnusable(n); err != nil {
			return nil, err
		}
	}
	d.labels = []labelKind{{used: slices.Contains(d.classes, Negative)}}
	if err := d.countSkips(); err != nil {
		return nil, err
	}
	return scores, d.findGroups()
}

func (d *deriving) skipUnusable(n *numbers) error {
	if n.use == asClassScore && n.AllNumbers() {
		return nil
	}
	for row, class := range d.classes {
		if class == leftOut || n.usable(row) {
			continue
		}
		cell := n.At(row)
		maySkip := d.Chosen.SkipInvalid && cell.Flaw != table.EitherMark
		if !cell.IsMissing() && !maySkip {
			return d.badNumber(n, row, leftOut)
		}
		d.skip(row, n.Column, !cell.IsMissing())
	}
	return nil
}

func (d *deriving) classScores() (positions []int) {
	for _, class := range d.Chosen.Classes {
		positions = append(positions, class.Score)
	}
	return positions
}

// makeLabelSamples makes each of many labels a model, with its own positives and negatives.
func (d *deriving) makeLabelSamples(truths [][]int16) error {
	scores, err := d.loadScores(d.classScores())
	if err != nil {
		return err
	}
	for i, label := range d.Chosen.Classes {
		model := Model{Name: label.Name, Column: d.Table.Name(label.Score)}
		classes := slices.Clone(d.classes)
		for row, class := range d.classes {
			if class != leftOut {
				classes[row] = uint8(truths[i][row])
				model.Size[classes[row]]++
			}
		}
		d.Samples = append(d.Samples, d.newSample(model, scores[i], classes))
		d.ClassNames = append(d.ClassNames, label.Name)
	}
	d.Size = [2]int{d.Samples[0].Rows()}
	d.Paired = false
	return nil
}

// OneOfMany returns the choice that judges one class or label against the rest, on the same rows.
func (d *Description) OneOfMany(i int, c param.Choice) param.Choice {
	r := d.Chosen
	c.Task, c.Scores, c.Levels = "", nil, nil
	if r.Task == param.MultiClass && r.Label != 0 {
		c.Positive = d.ClassNames[i]
	} else {
		c.Label = d.Header.Name(r.Classes[i].Truth)
	}
	switch {
	case slices.Equal(r.Classes, d.Saved.Classes) && d.Saved.Task != "": // the saved roles know its score
	case len(r.Classes) > 0:
		c.Scores = []string{d.Header.Name(r.Classes[i].Score)}
		c.Verdict = ""
	default:
		c.Verdict = d.Header.Name(r.Verdict)
	}
	return c
}

// RefuseUnless returns a problem unless the dataset's task is one of some. What names what was asked for.
func (d *Description) RefuseUnless(what string, tasks ...param.Task) error {
	if slices.Contains(tasks, d.Task()) {
		return nil
	}
	return OnlyForTwo.With("parameter", what).Ask("positive")
}
