package dataset

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// Verdict says that a model's scores are made from its confidence in a predicted label.
type Verdict struct {
	Column string
	// Positive has each spelling of the positive verdict.
	Positive []string
}

var notAConfidence = problem.Define(problem.BadValue,
	"With a verdict, {{quote .column}} must be the confidence in it, from 0 to 1, but it holds {{exact .score}}. "+
		"Leave out the verdict if the score is the positive class’s already.")

// verdicts scores a predicted label 1 if it is the positive one, and 0 if it is another label.
func (d *deriving) verdicts(n *numbers) func(table.Value) float64 {
	n.levels = make([][]string, 2)
	return n.byLevel(d.classOfVerdict)
}

// classOfVerdict takes a label, or a yes or a no as the answer to "is it positive?". Beside words, 0 and 1 could count either way.
func (d *deriving) classOfVerdict(text string) (class int, ok bool) {
	label := roles.Canonical(text)
	if number, unnamed := strings.CutPrefix(label, "label_"); unnamed && !d.isLabel(label) { // as Hugging Face writes 0 and 1
		label = number
	}
	switch {
	case table.SaysMissing(text):
		return 0, false
	case d.isLabel(label):
		return roles.ClassOf(label, d.positive), true
	case d.positive != "" && !roles.IsPlain(d.positive):
		return roles.ClassOf(label, ""), roles.IsPlain(label) && !table.IsDigits(label)
	case d.positive == "" || roles.ClassOf(d.positive, "") == Positive:
		return roles.ClassOf(label, ""), roles.IsPlain(label)
	}
	return 1 - roles.ClassOf(label, ""), roles.IsPlain(label) // the positive label is a no
}

// applyVerdict turns the confidence in a negative verdict into 1 − s.
func (m *Sample) applyVerdict(verdict *numbers) error {
	m.Scores, m.Verdict = slices.Clone(m.Scores), &Verdict{verdict.Name, verdict.levels[Positive]}
	for row, score := range m.Scores {
		if m.Classes[row] <= Positive && (score < 0 || score > 1) {
			return notAConfidence.With("column", m.Column, "score", score).At(0, m.Column).Ask("verdict")
		}
		if verdict.values[row] == Negative {
			m.Scores[row] = 1 - score
		}
	}
	return nil
}
