package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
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
	// gaps means that some row with a label lacks a number.
	gaps           bool
	skips          []tally
	oneClassWillDo bool
}

var (
	tooManyScores = problem.Define(problem.TooLarge, "There are more than the limit of {{count .most}} scores (rows times models). "+
		"Choose fewer models, or send counts by score and label with a column of counts.")
	tooManyGroups = problem.Define(problem.TooLarge,
		"Column {{quote .column}} has more than the limit of {{.most}} groups. Choose a coarser column, or merge the small groups.")
	noCases     = problem.Define(problem.OneClass, "There are no {{.class}} cases. A ROC curve needs both positives and negatives: add the other class.")
	modelLacks  = problem.Define(problem.OneClass, "{{quote .model}} has a score for no {{.class}} case. A ROC curve needs both positives and negatives: leave that model out.")
	zeroWeights = problem.Define(problem.OneClass, "Every {{.class}} case has the weight 0, which leaves only one class. Check column {{quote .column}}.")
	ownRows     = i18n.Phrase("{{quote .model}} has no score in {{count .n}} {{if one .n}}row{{else}}rows{{end}}, and is judged on the other {{count .rows}}.")
	// ClassNames words the two classes.
	ClassNames = [2]i18n.Message{i18n.Stored("class.negative", "negative").With(), i18n.Stored("class.positive", "positive").With()}
)

// TooManyScores is the refusal of more than [MaxScores].
func TooManyScores() error { return tooManyScores.With("most", MaxScores) }

// Derive applies a choice to a source, loading only the columns that it needs. With
// a problem, the dataset holds no cases, only the roles and labels found so far.
func Derive(ctx context.Context, source *Source, choice param.Choice) (*Dataset, error) {
	t := source.Table
	d := &deriving{Dataset: &Dataset{Source: source, Paired: true}, ctx: ctx, oneClassWillDo: choice.OneClassWillDo}
	var err error
	d.Chosen, err = source.Roles.With(t, choice)
	asksForMany := choice.Positive == "" && source.Roles.Task == "" && (choice.Task == param.MultiClass || choice.Task == param.MultiLabel)
	if asksForMany || d.IsMany() && len(choice.Scores)+len(choice.Levels) > 0 {
		err = d.reguess(choice)
	}
	if err != nil {
		return d.Dataset, err
	}
	if d.Weight, d.Amount, d.Group = t.Name(d.Chosen.Weight), t.Name(d.Chosen.Amount), t.Name(d.Chosen.Group); d.Chosen.Lists == nil {
		d.Label = t.Name(d.Chosen.Label)
	}
	d.Counts, d.positive = t.Name(d.Chosen.Counts), roles.Canonical(d.Chosen.Positive)
	d.Notes = slices.Clone(t.Reading.Notes)
	for _, remark := range d.Chosen.Remarks {
		d.Notes = append(d.Notes, remark.Note)
	}
	if d.selection, err = t.Select(ctx, choice.Where, d.Chosen.Dates); err != nil {
		return d.Dataset, err
	}
	d.Conditions, d.Filtered, d.Notes = d.selection.Conditions, t.Reading.Filtered+t.Rows-d.selection.Rows, append(d.Notes, d.selection.Notes...)
	steps := []func() error{d.load, d.screen, d.countSkips, d.nameClasses, d.countBlankAmounts, d.findGroups, d.makeModels, d.countCases, d.noteCensored, d.checkModels}
	if d.IsMany() {
		steps = []func() error{d.deriveMany}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			d.Models = nil
			return d.Dataset, err
		}
	}
	return d.Dataset, nil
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
		d.verdict, err = d.loadNumbers(d.Chosen.Verdict, asVerdict)
	}
	if d.Chosen.Weight != 0 && err == nil {
		d.weights, err = d.loadNumbers(d.Chosen.Weight, asWeight)
	}
	if d.Chosen.Counts != 0 && err == nil {
		if d.weights, err = d.loadNumbers(d.Chosen.Counts, asCount); err == nil {
			d.counts = d.weights.values
		}
	}
	if d.Chosen.Amount != 0 && err == nil {
		d.amounts, err = d.loadNumbers(d.Chosen.Amount, asAmount)
	}
	return err
}

func nameOf(v table.Value) string {
	if name := table.CleanName(v.String()); v.Type != table.Blank && name != "" {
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
		if renumbered[group] = uint8(len(d.GroupNames)); used[group] {
			d.GroupNames = append(d.GroupNames, nameOf(first))
		}
	}
	for row := 0; row < len(d.groups) && len(d.GroupNames) < len(groups.First); row++ {
		d.groups[row] = renumbered[d.groups[row]]
	}
	return nil
}

func (d *deriving) makeModels() error {
	scores := d.numbers[:max(len(d.Chosen.Scores), 1)] // with none, the verdict is the score
	for i, n := range scores {
		m := Model{Name: n.Name, Column: n.Name, Levels: n.levels, Lowest: n.lowest, InDays: n.Type == table.Date, Scores: n.values, Classes: d.classes, Groups: d.groups, Size: d.Size}
		if len(scores) == 1 && n.Unnamed {
			m.Name, m.Column = "score", "score"
		}
		if m.Censored = n.censored; d.weights != nil {
			m.Weights = d.weights.values
		}
		if d.amounts != nil {
			m.Amounts = d.amounts.values
		}
		if d.verdict != nil && n != d.verdict {
			if err := m.applyVerdict(d.verdict); err != nil {
				return err
			}
		}
		if d.gaps {
			m.leaveOutGaps()
		}
		if d.Models = append(d.Models, m); n.Position == d.Chosen.Focus {
			d.Focus = i
		}
	}
	if d.Chosen.ModelColumn != 0 {
		return d.unstack()
	}
	return d.warnOfStack()
}

// leaveOutGaps counts the model's own gaps, and stops using any that are still in.
func (m *Model) leaveOutGaps() {
	shared := true
	for row, score := range m.Scores {
		class := m.Classes[row]
		if class == leftOut || !math.IsNaN(score) {
			continue
		}
		if m.Missing++; class == unscored {
			continue
		}
		if shared {
			m.Classes, shared = slices.Clone(m.Classes), false
		}
		m.Classes[row] = unscored
		m.Size[class]--
	}
}

func (d *deriving) checkModels() error {
	for _, m := range d.Models {
		var weighs [2]bool
		for i := 0; i < len(m.Weights) && weighs != [2]bool{true, true}; i++ {
			if class := m.Classes[i]; class <= Positive && m.Weights[i] > 0 {
				weighs[class] = true
			}
		}
		for class, name := range ClassNames {
			switch {
			case d.oneClassWillDo:
			case d.Size[class] == 0:
				return noCases.With("class", name)
			case m.Size[class] == 0:
				return modelLacks.With("model", m.Name, "class", name).At(0, m.Column)
			case d.Weighted() && !weighs[class]:
				return zeroWeights.With("class", name, "column", d.Weight).At(0, d.Weight).Ask("weight")
			}
		}
		if d.Chosen.MissingEach && m.Missing > 0 && len(d.Models) > 1 {
			d.Notes = append(d.Notes, problem.Note{Code: "missing_scores", Message: ownRows.With("model", m.Name, "n", m.Missing, "rows", m.Rows())})
		}
	}
	return nil
}
