package dataset

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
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
	minusOne       = i18n.Phrase("If −1 means that the label is not known, set na to -1 instead.")
	thirdLabel     = i18n.Phrase("The third label, {{quote .label}}, first appears on line {{.line}}.")
	oneAgainstRest = i18n.Phrase("These labels all count as negative: {{list .labels}}.")
)

// nameClasses checks, now that every label has been seen, that the rows were
// put in the right classes.
func (r *twoClassReader) nameClasses() ([]problem.Note, error) {
	used := slices.DeleteFunc(slices.Clone(r.kinds), func(kind labelKind) bool { return !kind.used })
	slices.SortFunc(used, func(a, b labelKind) int { return cmp.Compare(a.firstRow, b.firstRow) })
	var all roles.Labels
	var byClass [2]roles.Labels
	for _, kind := range used {
		text := r.label.At(kind.firstRow).String()
		all.Add(text, kind.firstRow)
		byClass[kind.class].Add(text, kind.firstRow)
	}
	r.Labels = all.Texts()
	switch {
	case r.Chosen.Time != 0 && len(all) > 2:
		return nil, competingEvents.With("column", r.label.Name, "labels", r.Labels).At(0, r.label.Name).Ask("time", param.None)
	case len(all) == 1 && r.Unlabelled > 0 && r.label.tellsClass(all): // which may be all that is known of them yet
		r.Positive = usertext.Clean(r.Chosen.Positive)
		return nil, nil
	case r.Chosen.Lists != nil && len(all) == 1: // checkClasses names the class that is lacking
		return nil, nil
	case len(all) == 1 && r.oneClassWillDo && r.label.tellsClass(all):
		return nil, nil
	case len(all) == 1:
		return nil, oneLabel.With("label", r.Labels[0], "column", r.label.Name, "filtered", r.Filtered > 0).At(0, r.label.Name)
	case r.label.positive == "" && !all.Plain(), r.label.positive != "" && r.Size[Positive] == 0:
		return nil, r.askPositive(all)
	}
	r.Positive = usertext.Clean(r.Chosen.Positive)
	if len(byClass[Positive]) > 0 {
		r.Positive = byClass[Positive].Texts()[0]
	}
	if rest := byClass[Negative]; len(rest) > 1 && r.label.positive != "" {
		return note(warning.OneAgainstRest, oneAgainstRest.With("labels", rest.Texts())), nil
	}
	return nil, nil
}

func (r *twoClassReader) askPositive(all roles.Labels) error {
	question := whichPositive.With("absent", r.Chosen.Positive, "column", r.label.Name, "labels", r.Labels)
	question = question.At(0, r.label.Name).Ask("positive", r.Labels...)
	if len(all) == 2 {
		return question
	}
	lines, err := r.Table.Lines(r.ctx)
	if err != nil {
		return err
	}
	question = question.And(restNegative.With())
	if all.Has("-1") && all.Has("0") {
		question = question.And(minusOne.With())
	}
	if r.label.positive == "" && len(lines) > 0 {
		question.Line = lines.Of(all[2].Row)
		return question.And(thirdLabel.With("label", r.Labels[2], "line", question.Line))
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
