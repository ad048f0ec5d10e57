package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// FewCases is the size below which a class is too small to trust: there, one
// case moves a rate by more than three points.
const FewCases = 30

// Rate is a share of some cases, by which groups are compared.
type Rate struct {
	Key string
	// Name heads a column, and Noun stands in a sentence. Of says what it is a share of.
	Name, Noun, Of i18n.Phrase
	// Hits is what the rate counts, and Trials what it divides by.
	Hits, Trials func(metrics.Counts) float64
	// IgnoresThreshold marks a rate that no threshold changes.
	IgnoresThreshold bool
	// NeedsNoLabel marks one that is of all the cases with a score.
	NeedsNoLabel bool
}

func truePositives(c metrics.Counts) float64  { return c.TP }
func falsePositives(c metrics.Counts) float64 { return c.FP }

func (r Rate) ofCounts(c metrics.Counts) metrics.Value { return metrics.Value(r.Hits(c) / r.Trials(c)) }

func (r Rate) cellsOf(p Point) metrics.Cells {
	if r.NeedsNoLabel {
		return p.Volume()
	}
	return p.Cells
}

// Value computes the rate.
func (r Rate) Value(p Point) metrics.Value { return r.ofCounts(r.cellsOf(p).Counts) }

// OutOf counts the cases that it is a share of.
func (r Rate) OutOf(p Point) float64 { return r.Trials(r.cellsOf(p).Counts) }

// Estimate computes the rate with its interval.
func (r Rate) Estimate(p Point) IntervalEstimate {
	e := IntervalEstimate{Value: r.Value(p)}
	if cells := r.cellsOf(p); !p.pooled && cells.HasIntervals() {
		e.Interval = cells.Rate(r.Hits, r.Trials, p.Confidence)
	}
	return e
}

// Proportion gives the plain cases that would tell as much of the rate.
func (r Rate) Proportion(p Point) metrics.Proportion {
	return r.cellsOf(p).Proportion(r.Hits, r.Trials)
}

// TooSmall reports whether a group has too few cases to tell its rate, allowing for their weights and clusters.
func (r Rate) TooSmall(g Group) bool {
	const rounding = 1e-6
	return !(r.Proportion(g.Point).Cases >= FewCases-rounding) || !r.Value(g.Point).Defined()
}

// AllRates lists those of every task.
func AllRates() []Rate { return slices.Concat(twoClassRates, manyClassRates) }
