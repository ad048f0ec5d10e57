package dataset

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/param"
)

// Unscored is the cases of one class that a model has no score for.
type Unscored struct {
	Cases  int
	Weight float64
	// AreCounted means that they are flagged or cleared, and not skipped.
	AreCounted bool
}

// Missing counts the rows with a label but no score of the model's own.
func (m *Model) Missing() int { return m.Unscored[Negative].Cases + m.Unscored[Positive].Cases }

// CountsUnscored reports whether some of the cases that the model is judged on have no score.
func (m *Model) CountsUnscored() bool {
	return m.Unscored[Negative].AreCounted || m.Unscored[Positive].AreCounted
}

func (d *deriving) noteGap(row int, class uint8) {
	if d.gaps == nil {
		d.gaps = make([]uint8, d.Table.Rows)
	}
	d.gaps[row] = class
}

// settleGaps puts the cases that a model has no score for beyond every threshold, or else stops using them.
func (d *deriving) settleGaps(m *Sample) {
	switch {
	case d.gaps == nil:
	case d.Chosen.MissingAs == param.MissingFlag:
		m.fillGaps(math.Inf(1))
	case d.Chosen.MissingAs == param.MissingClear:
		m.fillGaps(math.Inf(-1))
	case d.Chosen.MissingEach:
		m.leaveOutGaps()
	}
}

func (m *Sample) fillGaps(standIn float64) {
	m.Scores = slices.Clone(m.Scores)
	for row, score := range m.Scores {
		if math.IsNaN(score) {
			m.Scores[row] = standIn
		}
	}
}

func (m *Sample) leaveOutGaps() {
	m.Classes = slices.Clone(m.Classes)
	for row, score := range m.Scores {
		if math.IsNaN(score) && m.Uses(row) {
			m.Size[m.Classes[row]]--
			m.Classes[row] = unscored
		}
	}
}

func (d *deriving) countUnscored() error {
	for i := 0; d.gaps != nil && i < len(d.Samples); i++ {
		m := &d.Samples[i]
		scored := m.Size
		for at, score := range m.Scores {
			if m.Classes[at] == leftOut || !math.IsNaN(score) && !math.IsInf(score, 0) {
				continue
			}
			row := m.TableRow(at)
			own := &m.Unscored[d.gaps[row]]
			own.Cases += d.casesIn(row)
			if d.weights == nil || d.weights.usable(row) {
				own.Weight += m.Weight(at)
			}
			if m.Uses(at) {
				own.AreCounted = true
				scored[m.Classes[at]]--
			}
		}
		for class, name := range ClassNames {
			if scored[class] == 0 && m.Size[class] > 0 {
				return modelLacks.With("model", m.Name, "class", name).At(0, m.Column)
			}
		}
	}
	return nil
}
