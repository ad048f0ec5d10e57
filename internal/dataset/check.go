package dataset

import (
	"context"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
)

var (
	noCases = problem.Define(problem.OneClass,
		"There are no {{.class}} cases. A ROC curve needs both positives and negatives: add the other class.")
	modelLacks = problem.Define(problem.OneClass,
		"{{quote .model}} has a score for no {{.class}} case. A ROC curve needs both positives and negatives: leave that model out.")
	zeroWeights = problem.Define(problem.OneClass,
		"Every {{.class}} case has the weight 0, which leaves only one class. Check column {{quote .column}}.")
	noWeight = problem.Define(problem.BadValue, "Every case has the weight 0, which leaves nothing to judge. Check column {{quote .column}}.")
	ownRows  = i18n.Phrase(
		"{{quote .model}} has no score in {{count .n}} {{if one .n}}row{{else}}rows{{end}}, and is judged on the other {{count .rows}}.")
)

// checkClasses refuses rows that cannot be judged.
func checkClasses(oneClassWillDo bool) Stage {
	return func(_ context.Context, d Dataset) (_ Dataset, notes []problem.Note, err error) {
		if d.Task() != param.Binary {
			if d.Samples[0].hasWeight() == [2]bool{} {
				err = noWeight.With("column", d.Weight).At(0, d.Weight).Ask("weight")
			}
			return d, nil, err
		}
		for _, m := range d.Samples {
			if err := d.checkBothClasses(&m); err != nil && !oneClassWillDo && m.Unknowable == 0 {
				return d, notes, err
			}
			if d.Chosen.MissingEach && m.Missing() > 0 && len(d.Samples) > 1 {
				notes = append(notes, note(warning.MissingScores, ownRows.With("model", m.Name, "n", m.Missing(), "rows", m.Rows()))...)
			}
		}
		return d, notes, nil
	}
}

func (d *Dataset) checkBothClasses(m *Sample) error {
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
