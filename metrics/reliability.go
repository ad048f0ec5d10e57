package metrics

import (
	"math"
	"slices"
)

// Reliability sets the scores beside their isotonic recalibration, as in Dimitriadis, Gneiting and Jordan (2021).
type Reliability struct {
	Curve []Knot
	BrierParts
}

// BrierParts make up the Brier score: it is Miscalibration − Discrimination + Uncertainty.
type BrierParts struct {
	// Miscalibration is what recalibrating would take off it.
	Miscalibration float64 `json:"miscalibration"`
	// Discrimination is what recalibrated scores gain over giving every case the share of positives.
	Discrimination float64 `json:"discrimination"`
	// Uncertainty is the Brier score of doing that.
	Uncertainty float64 `json:"uncertainty"`
}

// Reliability is nil unless the scores have a [Calibration].
func (r *Ranking) Reliability() *Reliability {
	brier := r.Calibration().Brier
	if !brier.Defined() {
		return nil
	}
	pools := r.pools()
	var all pool
	var recalibrated float64
	for _, p := range pools {
		all.positives += p.positives
		all.cases += p.cases
		recalibrated += p.positives * (1 - p.rate())
	}
	recalibrated /= all.cases
	uncertainty := all.rate() * (1 - all.rate())
	return &Reliability{knotsOf(pools), BrierParts{max(0, float64(brier)-recalibrated), max(0, uncertainty-recalibrated), uncertainty}}
}

// ReliabilityBand bounds the share of positives at each score, for scores from 0 to 1. It takes that share never to
// fall. The cases just above a score then bound it from above, and those just below from below, as in Yang and Barber (2019).
func (r *Ranking) ReliabilityBand(level Confidence) (band Band) {
	lowest, highest := r.Range()
	if !r.isEnough() || lowest > highest {
		return nil
	}
	const steps = 40
	level.Exact = false
	usual := math.Cbrt(1 / (r.effective(negative) + r.effective(positive)))
	var places []float64
	for step := 0.0; step <= steps; step++ {
		places = append(places, lowest+(highest-lowest)*step/steps, r.quantile(step/steps))
	}
	slices.Sort(places)
	for _, x := range slices.Compact(places) {
		x = min(max(x, lowest), highest)
		bounds, here := Bounds{X: x, High: 1}, r.shareUpTo(x)
		for _, width := range []float64{usual / 4, usual, 3 * usual} {
			if below := r.rateBetween(max(lowest, min(x, r.quantile(here-width))), x, level); below != nil {
				bounds.Low = max(bounds.Low, below[0])
			}
			if above := r.rateBetween(x, min(highest, max(x, r.quantile(here+width))), level); above != nil {
				bounds.High = min(bounds.High, above[1])
			}
		}
		band = append(band, bounds)
	}
	band.keepRising()
	return band
}

// keepRising only ever widens the band. Narrowing it would pick out the luckiest of many windows.
func (b Band) keepRising() {
	for i := 1; i < len(b); i++ {
		b[i].High = max(b[i].High, b[i-1].High)
		back := len(b) - 1 - i
		b[back].Low = min(b[back].Low, b[back+1].Low)
	}
	for i, bounds := range b { // they cross where the true share falls
		b[i].Low, b[i].High = min(bounds.Low, bounds.High), max(bounds.Low, bounds.High)
	}
}

// rateBetween is the interval of the share of positives from one score to another, both included.
func (r *Ranking) rateBetween(low, high float64, level Confidence) *Interval {
	if r.isPlain {
		positives, negatives := r.Between(math.Nextafter(low, math.Inf(-1)), high)
		return level.Rate(positives, positives+negatives)
	}
	rows := Rows{Counted: r.counted}
	for which, c := range r.classes() {
		for i, to := c.search(low, false), c.search(high, true); i < to; i++ {
			rows.Classes = append(rows.Classes, uint8(which))
			rows.Weights = append(rows.Weights, c.weight(i, i+1))
			if c.clusters != nil {
				rows.Clusters = append(rows.Clusters, c.clusters[i])
			}
		}
	}
	return NewDesign(rows).Cells(func(int) bool { return true }).Rate(Counts.Positives, Counts.Total, level)
}
