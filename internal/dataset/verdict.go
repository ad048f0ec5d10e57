package dataset

import (
	"slices"

	"github.com/roclab/roclab/internal/problem"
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

// applyVerdict turns the confidence in a negative verdict into 1 − s.
func (m *Sample) applyVerdict(verdict *numbers) error {
	m.Scores, m.Verdict = slices.Clone(m.Scores), &Verdict{verdict.Name, verdict.levels[Positive]}
	for row, score := range m.Scores {
		if isScored(m.Classes[row]) && (score < 0 || score > 1) {
			return notAConfidence.With("column", m.Column, "score", score).At(0, m.Column).Ask("verdict")
		}
		if verdict.values[row] == Negative {
			m.Scores[row] = 1 - score
		}
	}
	return nil
}
