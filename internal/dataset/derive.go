package dataset

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

// deriving is a dataset in the making.
type deriving struct {
	*Dataset
	ctx       context.Context
	selection *table.Selection
	label     *table.Column
	positive  string // canonical; empty if the labels are to be plain
	labels    []labelKind
	// numbers holds each score column, then any verdict, weights and amounts.
	numbers                   []*numbers
	weights, amounts, verdict *numbers // the weights may be counts
	groups                    []uint8
	// gaps has the class of each row that has a label but lacks a number. It is nil if there is none.
	gaps           []uint8
	skips          []tally
	oneClassWillDo bool
	// toldApart says that models were unstacked unasked, if they were.
	toldApart i18n.Message
}

var (
	tooManyScores = problem.Define(problem.TooLarge, "There are more than the limit of {{count .most}} scores (rows times models). "+
		"Choose fewer models, or send counts by score and label with a column of counts.")
	tooManyGroups = problem.Define(problem.TooLarge,
		"Column {{quote .column}} has more than the limit of {{.most}} groups. Choose a coarser column, or merge the small groups.")
	noCases = problem.Define(problem.OneClass,
		"There are no {{.class}} cases. A ROC curve needs both positives and negatives: add the other class.")
	modelLacks = problem.Define(problem.OneClass,
		"{{quote .model}} has a score for no {{.class}} case. A ROC curve needs both positives and negatives: leave that model out.")
	zeroWeights = problem.Define(problem.OneClass,
		"Every {{.class}} case has the weight 0, which leaves only one class. Check column {{quote .column}}.")
	noWeight = problem.Define(problem.BadValue, "Every case has the weight 0, which leaves nothing to judge. Check column {{quote .column}}.")
	ownRows  = i18n.Phrase(
		"{{quote .model}} has no score in {{count .n}} {{if one .n}}row{{else}}rows{{end}}, and is judged on the other {{count .rows}}.")
	// ClassNames words the two classes.
	ClassNames = [2]i18n.Message{i18n.Stored("class.negative", "negative").With(), i18n.Stored("class.positive", "positive").With()}
)

// TooManyScores is the refusal of more than [MaxScores].
func TooManyScores() error { return tooManyScores.With("most", MaxScores) }

// Derive applies a choice to a source, loading only the columns that it needs. With
// a problem, the dataset holds no cases, only the roles and labels found so far.
func Derive(ctx context.Context, source *Source, choice param.Choice) (*Dataset, error) {
	d := &deriving{
		Dataset:        &Dataset{Description: source.Describe(), Table: source.Table},
		ctx:            ctx,
		oneClassWillDo: choice.OneClassWillDo,
	}
	if err := d.chooseRoles(choice); err != nil {
		return d.Dataset, err
	}
	if err := d.filter(choice.Where); err != nil {
		return d.Dataset, err
	}
	steps := []func() error{d.load, d.screen, d.countSkips, d.nameClasses, d.findGroups, d.makeSamples, d.findOwnThresholds, d.countUnscored}
	if d.Task() != param.Binary {
		steps = []func() error{d.deriveMany, d.unstackUnasked}
	}
	steps = append(steps, d.countBlankAmounts, d.findClusters, d.noteUnpaired, d.mergeClusters, d.findFolds)
	steps = append(steps, d.countCases, d.noteCensored, d.checkSamples)
	for _, step := range steps {
		if err := cmp.Or(step(), ctx.Err()); err != nil {
			if p := problem.From(err); p != nil && !d.toldApart.IsZero() {
				err = p.And(d.toldApart)
			}
			d.Samples = nil
			return d.Dataset, err
		}
	}
	for _, sample := range d.Samples {
		d.Models = append(d.Models, sample.Model)
	}
	return d.Dataset, nil
}

func (d *deriving) chooseRoles(choice param.Choice) (err error) {
	t := d.Table
	d.Chosen, err = d.Saved.With(t, choice)
	asksForMany := choice.Task == param.MultiClass || choice.Task == param.MultiLabel
	becomesMany := asksForMany && choice.Positive == "" && d.Saved.Task == ""
	namesOtherScores := d.Chosen.Task != "" && len(choice.Scores)+len(choice.Levels) > 0
	if becomesMany || namesOtherScores {
		err = d.guessAgain(choice)
	}
	if err != nil {
		return err
	}

	r := d.Chosen
	if r.Lists == nil {
		d.Label = t.Name(r.Label)
	}
	d.Weight = t.Name(r.Weight)
	d.Counts = t.Name(r.Counts)
	d.Amount = t.Name(r.Amount)
	d.Group = t.Name(r.Group)
	d.positive = roles.Canonical(r.Positive)
	d.Notes = slices.Clone(t.Reading.Notes)
	for _, remark := range r.Remarks {
		d.Notes = append(d.Notes, remark.Note)
	}
	return nil
}

func (d *deriving) filter(where []string) (err error) {
	t := d.Table
	d.selection, err = t.Select(d.ctx, where, d.Chosen.Dates)
	if err != nil {
		return err
	}
	d.Conditions = d.selection.Conditions
	d.Filtered = t.Reading.Filtered + t.Rows - d.selection.Rows
	d.Notes = append(d.Notes, d.selection.Notes...)
	return nil
}

func (d *deriving) column(position int) (*table.Column, error) {
	return d.Table.ColumnInOrder(d.ctx, position, d.Chosen.Dates)
}

func (d *deriving) load() (err error) {
	scores := 0
	for _, position := range d.Chosen.Scores {
		scores += d.Table.Rows - d.Table.At(position).Missing
	}
	if scores > MaxScores {
		return TooManyScores()
	}
	if d.label, err = d.column(d.Chosen.Label); err != nil {
		return err
	}
	d.takeAffirmed()
	for _, position := range d.Chosen.Scores {
		if _, err := d.loadNumbers(position, asScore); err != nil {
			return err
		}
	}
	if d.Chosen.Verdict != 0 {
		if d.verdict, err = d.loadNumbers(d.Chosen.Verdict, asVerdict); err != nil {
			return err
		}
	}
	return d.loadWeightsAndAmounts()
}

func (d *deriving) loadWeightsAndAmounts() (err error) {
	switch r := d.Chosen; {
	case r.Weight != 0:
		d.weights, err = d.loadNumbers(r.Weight, asWeight)
	case r.Counts != 0:
		if d.weights, err = d.loadNumbers(r.Counts, asCount); err == nil {
			d.counts = d.weights.values
		}
	}
	if err == nil && d.Chosen.Amount != 0 {
		d.amounts, err = d.loadNumbers(d.Chosen.Amount, asAmount)
	}
	return err
}

// leaveOutUnselected marks the rows outside the filter, and those that stand for no case.
func (d *deriving) leaveOutUnselected() {
	for row, kept := range d.selection.Kept {
		if !kept {
			d.classes[row] = leftOut
		}
	}
	for row, cases := range d.counts {
		if cases == 0 {
			d.classes[row] = leftOut
		}
	}
}

// newSample gives a model's scores the columns that all models share.
func (d *deriving) newSample(model Model, scores []float64, classes []uint8) Sample {
	sample := Sample{Model: model, Scores: scores, Classes: classes, Groups: d.groups}
	if d.weights != nil {
		sample.Weights = d.weights.values
	}
	if d.amounts != nil {
		sample.Amounts = d.amounts.values
	}
	return sample
}

func nameOf(v table.Value) string {
	if name := usertext.Clean(v.String()); v.Type != table.Blank && name != "" {
		return name
	}
	return table.BlankName
}

func (d *deriving) findGroups() error {
	if d.Chosen.Group == 0 {
		return nil
	}
	c, err := d.column(d.Chosen.Group)
	if err != nil {
		return err
	}
	groups := c.Categories()
	var used [MaxGroups]bool
	d.groups = make([]uint8, len(d.classes))
	for row, class := range d.classes {
		if class > Positive {
			continue
		}
		group := groups.Of(row)
		if group >= MaxGroups {
			return tooManyGroups.With("column", c.Name, "most", MaxGroups).At(0, c.Name).Ask("group")
		}
		d.groups[row], used[group] = uint8(group), true
	}
	// The first release's groups are known beforehand, and a filter may empty some.
	var renumbered [MaxGroups]uint8
	for group, first := range groups.First {
		renumbered[group] = uint8(len(d.GroupNames))
		if used[group] {
			d.GroupNames = append(d.GroupNames, nameOf(first))
		}
	}
	for row := 0; row < len(d.groups) && len(d.GroupNames) < len(groups.First); row++ {
		d.groups[row] = renumbered[d.groups[row]]
	}
	return nil
}

func (d *deriving) makeSamples() error {
	scores := d.numbers[:max(len(d.Chosen.Scores), 1)] // with none, the verdict is the score
	for i, n := range scores {
		model := Model{
			Name:     n.Name,
			Column:   n.Name,
			Levels:   n.levels,
			Lowest:   n.lowest,
			InDays:   n.Type == table.Date,
			Size:     d.Size,
			Censored: n.censored,
		}
		if len(scores) == 1 && n.Unnamed {
			model.Name, model.Column = "score", "score"
		}
		m := d.newSample(model, n.values, d.classes)
		if d.verdict != nil && n != d.verdict {
			if err := m.applyVerdict(d.verdict); err != nil {
				return err
			}
		}
		d.settleGaps(&m)
		d.Samples = append(d.Samples, m)
		if n.Position == d.Chosen.Focus {
			d.Focus = i
		}
	}
	if d.Chosen.ModelColumn != 0 {
		return d.unstack()
	}
	return d.unstackUnasked()
}

func (d *deriving) checkSamples() error {
	if d.Task() != param.Binary {
		if d.Samples[0].hasWeight() == [2]bool{} {
			return noWeight.With("column", d.Weight).At(0, d.Weight).Ask("weight")
		}
		return nil
	}
	for _, m := range d.Samples {
		if err := d.checkBothClasses(&m); err != nil && !d.oneClassWillDo {
			return err
		}
		if d.Chosen.MissingEach && m.Missing() > 0 && len(d.Samples) > 1 {
			message := ownRows.With("model", m.Name, "n", m.Missing(), "rows", m.Rows())
			d.Notes = append(d.Notes, problem.Note{Code: warning.MissingScores, Message: message})
		}
	}
	return nil
}

func (d *deriving) checkBothClasses(m *Sample) error {
	hasWeight := m.hasWeight()
	for class, name := range ClassNames {
		switch {
		case d.Size[class] == 0:
			return noCases.With("class", name)
		case m.Size[class] == 0:
			return modelLacks.With("model", m.Name, "class", name).At(0, m.Column)
		case !hasWeight[class]:
			return zeroWeights.With("class", name, "column", d.Weight).At(0, d.Weight).Ask("weight")
		}
	}
	return nil
}

// hasWeight reports, for each class, whether any of its cases weighs more than 0.
func (m *Sample) hasWeight() (found [2]bool) {
	for i := 0; i < len(m.Classes) && found != [2]bool{true, true}; i++ {
		if m.Uses(i) && m.Weight(i) > 0 {
			found[m.Classes[i]] = true
		}
	}
	return found
}
