package metrics

import (
	"fmt"
	"math"
)

// ErrUnknown means that a goal depends on cases whose truth nothing tells.
var ErrUnknown = fmt.Errorf("%w, since some scores have no label near them", ErrUnreachable)

// Span is the lowest and the highest of some scores.
type Span struct{ Lowest, Highest float64 }

// Among returns the ranking as the labelled part of all the cases that have a score. In all, those with a
// label are the positives. Unknown, unless nil, spans the cases that no labelled one stands for: whatever
// depends on their truth is undefined.
func (r *Ranking) Among(all *Ranking, unknown *Span) *Ranking {
	part, whole := *r, *all
	whole.lower = r.lower
	part.all, part.unknown = &whole, unknown
	return &part
}

// All returns the ranking of every case that has a score, with a label or not. Its two classes mean nothing.
func (r *Ranking) All() *Ranking {
	if r.all == nil {
		return r
	}
	return r.all
}

// CellsOfAll counts the flagged cases with a label as TP, and those without as FP. It is nil if every case has one.
func (r *Ranking) CellsOfAll(threshold float64, ties Ties) *Cells {
	if r.all == nil {
		return nil
	}
	return new(r.all.Cells(threshold, ties))
}

// WithoutLabel returns how many cases without a label score above low and at most high.
func (r *Ranking) WithoutLabel(low, high float64) float64 {
	if r.all == nil {
		return 0
	}
	_, unlabelled := r.all.Between(low, high)
	return unlabelled
}

// withUnknown takes the cells away from each side of a threshold that has a case of unknown truth.
func (r *Ranking) withUnknown(c Counts, threshold float64, ties Ties) Counts {
	if r.unknown == nil {
		return c
	}
	flagsLowest, flagsHighest := r.Flags(r.unknown.Lowest, threshold, ties), r.Flags(r.unknown.Highest, threshold, ties)
	if flagsLowest || flagsHighest {
		c.TP, c.FP = math.NaN(), math.NaN()
	}
	if !flagsLowest || !flagsHighest {
		c.FN, c.TN = math.NaN(), math.NaN()
	}
	return c
}

// orZero has 0 in the cells that are not known, for a metric that does not depend on them.
func (c Counts) orZero() Counts {
	cells := c.vector()
	for cell, count := range cells {
		if math.IsNaN(count) {
			cells[cell] = 0
		}
	}
	return cells.counts()
}

// flagsUnknown reports whether a cut flags a case of unknown truth.
func (r *Ranking) flagsUnknown(score float64) bool {
	return math.IsNaN(r.withUnknown(Counts{}, score, TiesPositive).TP)
}

// knowsTop reports whether the truth is known of the cases that are flagged first.
func (r *Ranking) knowsTop() bool {
	lowest, highest := r.Range()
	if r.lower {
		return !r.flagsUnknown(lowest)
	}
	return !r.flagsUnknown(highest)
}

func (g Goal) isBudget() bool { return g.Aim == Budget || g.Aim == BudgetShare }

// asShare makes a budget of cases a share of all, which the labelled ones can stand in for.
func (r *Ranking) asShare(g Goal) Goal {
	if r.all != nil && g.Aim == Budget {
		g.Aim, g.Target = BudgetShare, g.Target/r.all.countsAt(0, 0).Total()
	}
	return g
}

// findAmongAll spends a budget on all the cases, whether or not they have a label.
func (r *Ranking) findAmongAll(g Goal) (Cut, error) {
	share, err := Value(r.asShare(g).Target), ErrUnreachable
	var loosest Cut
	for cut := range r.all.Cuts() {
		if !r.all.IsPossible(cut) {
			continue
		}
		isWithin := cut.FlaggedShare() <= share+rounding
		if isWithin || err != nil {
			loosest = cut
		}
		if !isWithin {
			break
		}
		err = nil
	}
	return r.cutFlagging(loosest.Score), err
}

// cutFlagging is the cut that flags a score and all beyond it.
func (r *Ranking) cutFlagging(score float64) Cut { return Cut{score, r.Counts(score, TiesPositive)} }

// cutOfLabelled stands in where a goal cannot be sought. It flags as many cases as have a label, or else a tenth.
func (r *Ranking) cutOfLabelled() Cut {
	share := float64(r.all.countsAt(0, 0).Prevalence())
	if share == 0 {
		share = 0.1
	}
	threshold := r.all.ThresholdFlagging(share, TiesPositive)
	if r.lower {
		_, last := r.RangeWithin(math.Inf(-1), math.Nextafter(threshold, math.Inf(1)))
		return r.cutFlagging(last)
	}
	last, _ := r.RangeWithin(math.Nextafter(threshold, math.Inf(-1)), math.Inf(1))
	return r.cutFlagging(last)
}

// Unknown returns the span of the cases that no labelled one stands for, or nil.
func (r *Ranking) Unknown() *Span { return r.unknown }
