package metrics

import "math"

// Apart reports whether two independent estimates differ, given an interval of each at the level wanted.
// It joins the intervals as Newcombe (1998) does.
func Apart(a Value, aroundA Interval, b Value, aroundB Interval) bool {
	if a < b {
		return Apart(b, aroundB, a, aroundA)
	}
	return float64(a-b) > math.Hypot(float64(a)-aroundA[0], aroundB[1]-float64(b))
}

// Miscalibrated returns the band of probabilities that misjudges the most cases, or nil. A band counts only
// if its mean score lies outside the interval of its positive rate, and its odds are off by a factor of 1.5.
func (r *Ranking) Miscalibrated(level Confidence) (worst *ScoreBand) {
	const factor = 1.5
	misjudged := func(b *ScoreBand) float64 { return math.Abs(float64(b.MeanScore-b.PositiveRate())) * b.Cases() }
	odds := func(p Value) float64 { return float64(p / (1 - p)) }
	for _, b := range r.ScoreBands([]float64{0.05, 0.2, 0.5, 0.8, 0.95}) {
		if !b.MeanScore.Defined() {
			continue
		}
		rate := r.rateBetween(max(b.From, 0), min(math.Nextafter(b.To, 0), 1), level)
		isBeyondChance := rate != nil && (float64(b.MeanScore) < rate[0] || float64(b.MeanScore) > rate[1])
		isLarge := math.Abs(math.Log(odds(b.MeanScore)/odds(b.PositiveRate()))) > math.Log(factor)
		if isBeyondChance && isLarge && (worst == nil || misjudged(&b) > misjudged(worst)) {
			worst = &b
		}
	}
	return worst
}
