package dataset

import (
	"math"
	"slices"

	"github.com/roclab/roclab/metrics"
)

// Rescoring is how a view changes one model's scores.
type Rescoring struct {
	// Recalibration, unless nil, replaces them by probabilities.
	Recalibration *metrics.Recalibration
	// LowerIsPositive otherwise moves the cases that have no score to the other end, so that they stay flagged or cleared.
	LowerIsPositive bool
}

// Rescored returns the same cases with some models' scores changed.
func (d *Dataset) Rescored(changes map[string]Rescoring) *Dataset {
	changed := *d
	changed.Samples, changed.Models = slices.Clone(d.Samples), slices.Clone(d.Models)
	for i := range changed.Samples {
		m := &changed.Samples[i]
		m.rescore(changes[m.Name])
		changed.Models[i] = m.Model
	}
	return &changed
}

func (m *Sample) rescore(change Rescoring) {
	if change == (Rescoring{}) {
		return
	}
	m.Scores = slices.Clone(m.Scores)
	for i, score := range m.Scores {
		if change.Recalibration != nil {
			m.Scores[i] = change.Recalibration.Probability(score)
		} else if math.IsInf(score, 0) {
			m.Scores[i] = -score
		}
	}
	if change.Recalibration != nil {
		raw := m.Model
		m.Model = Model{Name: raw.Name, Column: raw.Column, Stacked: raw.Stacked, Size: raw.Size, Unscored: raw.Unscored}
		m.Recalibration, m.Raw = change.Recalibration, &raw
	}
}
