package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Recalibrate replaces by probabilities the scores of each model that has a fit.
func Recalibrate(fitOf func(model string) *metrics.Recalibration) Stage {
	return func(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
		for i := range d.Samples {
			m := &d.Samples[i]
			fit, raw := fitOf(m.Name), m.Model
			if fit == nil {
				continue
			}
			m.rescore(fit.Probability)
			m.Model = Model{Name: raw.Name, Column: raw.Column, Stacked: raw.Stacked, Size: raw.Size, Truth: raw.Truth, Unscored: raw.Unscored}
			m.Recalibration, m.Raw = fit, &raw
		}
		return d, nil, nil
	}
}

// TurnUnscored moves the cases that have no score to the other end of each model in which lower means positive.
// They then stay flagged, or cleared.
func TurnUnscored(isLower func(model string) bool) Stage {
	turn := func(score float64) float64 {
		if math.IsInf(score, 0) {
			return -score
		}
		return score
	}
	return func(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
		for i := range d.Samples {
			if m := &d.Samples[i]; isLower(m.Name) {
				m.rescore(turn)
			}
		}
		return d, nil, nil
	}
}

func (m *Sample) rescore(change func(float64) float64) {
	m.Scores = slices.Clone(m.Scores)
	for i, score := range m.Scores {
		m.Scores[i] = change(score)
	}
}
