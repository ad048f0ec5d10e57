package metrics

import "math"

// Interval is the lower and the upper end of a 95% interval.
type Interval [2]float64

// z95 is the standard normal distribution's 97.5th percentile.
const z95 = 1.959963984540054

func normalInterval(centre, standardError float64) *Interval {
	return &Interval{centre - z95*standardError, centre + z95*standardError}
}

func (i *Interval) clip(low, high float64) *Interval {
	return &Interval{max(low, i[0]), min(high, i[1])}
}

// Wilson returns the score interval (Wilson, 1927) for a rate of successes in
// trials, or nil if there are no trials. It assumes counts, not weights.
func Wilson(successes, trials float64) *Interval {
	if trials <= 0 {
		return nil
	}
	const z2 = z95 * z95
	centre := (successes + z2/2) / (trials + z2)
	spread := math.Sqrt(successes*(trials-successes)/trials+z2/4) / (trials + z2)
	interval := normalInterval(centre, spread)
	// At these ends the formula is exact, but rounding is not.
	if successes == 0 {
		interval[0] = 0
	}
	if successes == trials {
		interval[1] = 1
	}
	return interval
}
