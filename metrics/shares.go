package metrics

import (
	"math"
	"sort"
)

// shareUpTo is the share of the cases that score x or less.
func (r *Ranking) shareUpTo(x float64) float64 {
	positives, _ := r.pos.split(r.pos.search(x, true))
	negatives, _ := r.neg.split(r.neg.search(x, true))
	return (positives + negatives) / r.countsAt(0, 0).Total()
}

// quantile is the lowest score that some share of the cases do not exceed, or the highest if there is none.
func (r *Ranking) quantile(share float64) float64 {
	quantile := math.Inf(1)
	for _, c := range r.classes() {
		i := sort.Search(len(c.scores), func(i int) bool { return r.shareUpTo(c.scores[i]) >= min(share, 1) })
		if i < len(c.scores) {
			quantile = min(quantile, c.scores[i])
		}
	}
	return quantile
}

// ThresholdFlagging returns the threshold that comes nearest to flagging a share of the cases. It makes no pass over them.
func (r *Ranking) ThresholdFlagging(share float64, ties Ties) float64 {
	r = r.All()
	lowest, highest := r.Range()
	below := 1 - share
	if r.lower {
		below = share
	}
	// The cases with this score must go to one side or the other.
	score := min(max(r.quantile(below), lowest), highest)
	_, stricter := r.RangeWithin(math.Inf(-1), score)
	if !r.lower {
		stricter, _ = r.RangeWithin(score, math.Inf(1))
	}
	with, without := r.Threshold(Cut{Score: score}, ties), r.Threshold(Cut{Score: stricter}, ties)
	miss := func(threshold float64) float64 {
		return math.Abs(float64(r.Counts(threshold, ties).FlaggedShare()) - share)
	}
	if miss(with) < miss(without) {
		return with
	}
	return without
}
