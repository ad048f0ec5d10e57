package metrics

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is the lower and the upper end of an interval: of 95%, unless a [Confidence] made it.
type Interval [2]float64

// Confidence says how intervals are made. Its zero value gives 95%, and Wilson's for rates.
type Confidence struct {
	// Level lies strictly between 0 and 1.
	Level float64
	// Exact takes Clopper and Pearson's (1934) interval for rates.
	Exact bool
}

// UsualLevel is that of a zero [Confidence].
const UsualLevel = 0.95

// tail is the chance that is left beyond each end.
func (c Confidence) tail() float64 { return (1 - cmp.Or(c.Level, UsualLevel)) / 2 }

// Z is how many standard errors an interval reaches each way.
func (c Confidence) Z() float64 {
	const z95 = 1.959963984540054
	if c.Level == 0 || c.Level == UsualLevel {
		return z95
	}
	return -distuv.UnitNormal.Quantile(c.tail())
}

func around(centre, reach float64) *Interval { return &Interval{centre - reach, centre + reach} }

// Within clips an interval, which may be nil.
func (i *Interval) Within(low, high float64) *Interval {
	if i == nil {
		return nil
	}
	return &Interval{max(low, i[0]), min(high, i[1])}
}

// Wilson returns the 95% score interval (Wilson, 1927) for a rate of successes in
// trials, or nil if there are no trials. It assumes counts, not weights.
func Wilson(successes, trials float64) *Interval { return Confidence{}.Rate(successes, trials) }

// Rate returns the interval for a rate of successes in trials, or nil if there are no trials.
func (c Confidence) Rate(successes, trials float64) *Interval {
	if !(trials > 0) {
		return nil
	}
	z, failures := c.Z(), trials-successes
	interval := around((successes+z*z/2)/(trials+z*z), z*math.Sqrt(successes*failures/trials+z*z/4)/(trials+z*z))
	if c.Exact {
		interval = &Interval{betaQuantile(successes, failures+1, c.tail()), betaQuantile(successes+1, failures, 1-c.tail())}
	}
	// At these ends the formula is exact, but rounding is not.
	if successes == 0 {
		interval[0] = 0
	}
	if failures == 0 {
		interval[1] = 1
	}
	return interval
}

// betaQuantile turns to limits of the distribution for counts at which the library loses its digits.
func betaQuantile(a, b, p float64) float64 {
	const large, huge = 1e4, 1e7
	switch {
	case a == 0 || b == 0:
		return math.NaN()
	case min(a, b) > large: // Abramowitz and Stegun, 26.5.22
		y, perA, perB := -distuv.UnitNormal.Quantile(p), 1/(2*a-1), 1/(2*b-1)
		h, lambda := 2/(perA+perB), (y*y-3)/6
		return a / (a + b*math.Exp(2*(y*math.Sqrt(h+lambda)/h-(perB-perA)*(lambda+5.0/6-2/(3*h)))))
	case b > huge:
		return -math.Expm1(-mathext.GammaIncRegInv(a, p) / (b + (a-1)/2))
	case a > huge:
		return 1 - betaQuantile(b, a, 1-p)
	}
	return mathext.InvRegIncBeta(a, b, p)
}

// ofRatio is the interval that is symmetric about a ratio's logarithm. It is nil where a count of 0 leaves that no value.
func (c Confidence) ofRatio(ratio Value, logVariance float64) *Interval {
	if !(ratio > 0) || math.IsInf(logVariance, 0) || math.IsNaN(logVariance) {
		return nil
	}
	factor := math.Exp(c.Z() * math.Sqrt(max(0, logVariance)))
	return &Interval{float64(ratio) / factor, float64(ratio) * factor}
}
