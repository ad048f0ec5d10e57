package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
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

// settleGaps puts the cases that a model has no score for beyond every threshold, or else stops using them.
func settleGaps(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
	for i := 0; d.gaps != nil && i < len(d.Samples); i++ {
		switch m := &d.Samples[i]; {
		case d.Chosen.MissingAs == param.MissingFlag:
			m.fillGaps(math.Inf(1))
		case d.Chosen.MissingAs == param.MissingClear:
			m.fillGaps(math.Inf(-1))
		case d.Chosen.MissingEach:
			m.leaveOutGaps()
		}
	}
	return d, nil, nil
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
		switch {
		case !math.IsNaN(score):
		case m.Uses(row):
			m.Size[m.Classes[row]]--
			m.Classes[row] = unscored
		case m.Classes[row] == unlabelled:
			m.Classes[row] = leftOut
		}
	}
}

// countUnscored tallies those cases for each model.
func countUnscored(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
	for i := 0; d.gaps != nil && i < len(d.Samples); i++ {
		m := &d.Samples[i]
		scored, isCase := m.Size, d.unscoredCases(m)
		for at, score := range m.Scores {
			if m.Classes[at] == leftOut || m.Classes[at] == unlabelled || !math.IsNaN(score) && !math.IsInf(score, 0) {
				continue
			}
			if m.Uses(at) {
				scored[m.Classes[at]]--
			}
			if !isCase(at) {
				continue
			}
			row := m.TableRow(at)
			own := &m.Unscored[d.gaps[row]]
			own.Cases += d.casesIn(row)
			if weight := m.Weight(at); d.counts == nil && isWeight(weight) || d.counts != nil && isCount(weight) {
				own.Weight += weight
			}
			own.AreCounted = own.AreCounted || m.Uses(at)
		}
		for class, name := range ClassNames {
			if scored[class] == 0 && m.Size[class] > 0 {
				return d, nil, modelLacks.With("model", m.Name, "class", name).At(0, m.Column)
			}
		}
	}
	return d, nil, nil
}

// unscoredCases says whether a row with no score stands for a case with none. Where a cluster is one case,
// one of its rows does, and only if none of them has a score.
func (d *Dataset) unscoredCases(m *Sample) func(at int) bool {
	if d.Chosen.PerCluster == "" || m.Clusters == nil {
		return func(int) bool { return true }
	}
	const hasScore = -1
	standIns := map[uint32]int{}
	for at, cluster := range m.Clusters {
		soFar, isMet := standIns[cluster]
		switch score := m.Scores[at]; {
		case m.Classes[at] == leftOut:
		case !math.IsNaN(score) && !math.IsInf(score, 0):
			standIns[cluster] = hasScore
		case m.Classes[at] == unlabelled:
		case !isMet || soFar != hasScore && d.gaps[m.TableRow(at)] == Positive:
			standIns[cluster] = at
		}
	}
	return func(at int) bool { return standIns[m.Clusters[at]] == at }
}
