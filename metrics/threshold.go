package metrics

import (
	"cmp"
	"math"
	"strconv"
)

// Threshold returns a threshold that makes the given cut of r: the shortest
// decimal strictly between the two neighbouring scores, so that > and >= agree.
// Between adjacent floats it is the score that gives the cut under ties. To
// flag all or none, it is the next round number beyond the scores.
func (r *Ranking) Threshold(cut Cut, ties Ties) float64 {
	lowest, highest := r.Range()
	if lowest > highest {
		return 0
	}
	if cut.Score == r.beyondAll() { // no threshold flags more than all the scores
		cut.Score = min(max(cut.Score, lowest), highest)
	}
	low, high := cut.Score, cut.Score
	if r.lower {
		high, _ = r.RangeWithin(low, math.Inf(1))
	} else {
		_, low = r.RangeWithin(math.Inf(-1), high)
	}
	// One step of the largest power of ten below the scores' size holds one round number.
	reach := math.Pow10(int(math.Ceil(math.Log10(cmp.Or(max(math.Abs(lowest), math.Abs(highest)), 1))))-1) * (1 + 1e-9)
	if math.IsInf(low, -1) {
		low = max(min(high-reach, math.Nextafter(high, low)), -math.MaxFloat64)
	}
	if math.IsInf(high, 1) {
		high = min(max(low+reach, math.Nextafter(low, high)), math.MaxFloat64)
	}
	if between, ok := ShortestBetween(low, high); ok {
		return between
	}
	if (ties == TiesPositive) == r.lower {
		return low
	}
	return high
}

// ShortestBetween returns the decimal of fewest digits strictly between low and
// high; of several, the nearest to their middle. It reports false if there is none.
func ShortestBetween(low, high float64) (float64, bool) {
	inside := func(x float64) bool { return low < x && x < high }
	if inside(0) {
		return 0, true
	}
	middle := low/2 + high/2
	if math.Abs(middle) < 1 {
		// 0.1 is shorter than 0.08, though each has one significant digit.
		power := math.Copysign(math.Pow10(int(math.Ceil(math.Log10(math.Abs(middle))))), middle)
		if inside(power) {
			return power, true
		}
	}
	for decimals := range 17 {
		rounded, err := strconv.ParseFloat(strconv.FormatFloat(middle, 'e', decimals, 64), 64)
		if err == nil && inside(rounded) {
			return rounded, true
		}
	}
	next := math.Nextafter(low, high)
	return next, inside(next)
}
