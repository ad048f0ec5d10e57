package dataset

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

var (
	oneLabel = problem.Define(problem.OneClass, "Every row that could be used has the label {{quote .label}} in column {{quote .column}}. "+
		"A ROC curve needs both positives and negatives: {{if .filtered}}loosen the filter{{else}}add the other class{{end}}, "+
		"or choose another label column.")
	whichPositive = problem.Define(problem.ChoosePositive, "{{if .absent}}No row has the label {{quote .absent}}. {{end}}"+
		"Which label is the positive one, the thing that a high score should point to? Column {{quote .column}} holds {{list .labels}}.")
	restNegative   = i18n.Phrase("All the others will count as negative.")
	thirdLabel     = i18n.Phrase("The third label, {{quote .label}}, first appears on line {{.line}}.")
	oneAgainstRest = i18n.Phrase("These labels all count as negative: {{list .labels}}.")
)

// nameClasses checks, now that every label has been seen, that the rows were
// put in the right classes.
func (d *deriving) nameClasses() error {
	used := slices.DeleteFunc(slices.Clone(d.labels), func(kind labelKind) bool { return !kind.used })
	slices.SortFunc(used, func(a, b labelKind) int { return cmp.Compare(a.firstRow, b.firstRow) })
	var all roles.Labels
	var byClass [2]roles.Labels
	for _, kind := range used {
		text := d.label.At(kind.firstRow).String()
		all.Add(text, kind.firstRow)
		byClass[kind.class].Add(text, kind.firstRow)
	}
	d.Labels = all.Texts()
	switch {
	case d.Chosen.Lists != nil && len(all) == 1: // checkSamples names the class that is lacking
		return nil
	case len(all) == 1 && d.oneClassWillDo && (d.positive == "" && all.Plain() || d.positive != "" && d.isLabel(d.positive)):
		return nil
	case len(all) == 1:
		return oneLabel.With("label", d.Labels[0], "column", d.label.Name, "filtered", d.Filtered > 0).At(0, d.label.Name)
	case d.positive == "" && !all.Plain(), d.positive != "" && d.Size[Positive] == 0:
		return d.askPositive(all)
	}
	d.Positive = usertext.Clean(d.Chosen.Positive)
	if len(byClass[Positive]) > 0 {
		d.Positive = byClass[Positive].Texts()[0]
	}
	if rest := byClass[Negative]; len(rest) > 1 && d.positive != "" {
		d.Notes = append(d.Notes, problem.Note{Code: warning.OneAgainstRest, Message: oneAgainstRest.With("labels", rest.Texts())})
	}
	return nil
}

// takeAffirmed needs no question where the labels are a word and its negation.
func (d *deriving) takeAffirmed() {
	var labels roles.Labels
	if d.positive != "" || d.label.Type != table.Text {
		return
	}
	d.label.Holds(func(v table.Value) bool {
		if text := v.String(); !table.SaysMissing(text) && !roles.IsNoLabel(text) {
			labels.Add(text, 0)
		}
		return len(labels) > 2
	})
	d.positive, _ = labels.Affirmed()
}

// isLabel reports whether any row, in the filter or not, has this label.
func (d *deriving) isLabel(canonical string) bool {
	return d.label.Holds(func(v table.Value) bool { return roles.Canonical(v.String()) == canonical })
}

func (d *deriving) askPositive(all roles.Labels) error {
	question := whichPositive.With("absent", d.Chosen.Positive, "column", d.label.Name, "labels", d.Labels)
	question = question.At(0, d.label.Name).Ask("positive", d.Labels...)
	if len(all) == 2 {
		return question
	}
	lines, err := d.Table.Lines(d.ctx)
	if err != nil {
		return err
	}
	question = question.And(restNegative.With())
	if d.positive == "" && len(lines) > 0 {
		question.Line = lines.Of(all[2].Row)
		return question.And(thirdLabel.With("label", d.Labels[2], "line", question.Line))
	}
	return question
}

// Spellings lists the ways in which the rows in use write each class's label, up to a limit.
func (d *Dataset) Spellings(ctx context.Context, most int) (spellings ByClass[string], all bool, err error) {
	labels, err := d.Table.Column(ctx, d.Chosen.Label)
	for row := 0; err == nil && row < len(d.classes); row++ {
		if class := d.classes[row]; class <= Positive {
			if text := labels.At(row).String(); !slices.Contains(spellings[class], text) {
				spellings[class] = append(spellings[class], text)
				if len(spellings[class]) > most {
					return spellings, false, nil
				}
			}
		}
	}
	return spellings, err == nil, err
}
