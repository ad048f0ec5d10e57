package metrics

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a value from a sample, and how much it would vary between samples.
type Estimate struct {
	Value Value
	// StandardError is undefined where there are too few cases or clusters to tell.
	StandardError Value
	// freedom is the degrees of freedom of Student's distribution. Independent, unweighted cases use the normal one.
	freedom  float64
	isNormal bool
	// step is about the most that one case, or one cluster, could move the value.
	step float64
	// bias is about how much too high the value tends to be.
	bias float64
	// unseen is the effect of a heavy case that the sample may lack. It is part of step, and is the padding
	// that the interval and the test of a difference add to its standard error.
	unseen, padding float64
}

// Bare is an estimate that has no standard error.
func Bare(value Value) Estimate { return Estimate{Value: value, StandardError: Undefined()} }

func (e Estimate) variance() float64 { return float64(e.StandardError * e.StandardError) }

func (e Estimate) padded() float64 { return math.Hypot(float64(e.StandardError), e.padding) }

// Beyond this, Student's distribution is the normal one to more digits than it can be computed to.
const mostFreedom = 1e9

// quantile is how many standard errors an interval reaches each way.
func (e Estimate) quantile(c Confidence) float64 {
	if e.isNormal || e.freedom > mostFreedom {
		return c.Z()
	}
	return distuv.StudentsT{Sigma: 1, Nu: e.freedom}.Quantile(1 - c.tail())
}

// twoSided is the chance of a statistic this far from 0.
func (e Estimate) twoSided(z Value) Value {
	if !z.Defined() || e.isNormal || e.freedom > mostFreedom {
		return twoSided(z)
	}
	return Value(2 * distuv.StudentsT{Sigma: 1, Nu: e.freedom}.CDF(-math.Abs(float64(z))))
}

func twoSided(z Value) Value { return Value(math.Erfc(math.Abs(float64(z)) / math.Sqrt2)) }

// Wald returns the value plus and minus some standard errors, or nil if there is no standard error.
func (e Estimate) Wald(c Confidence) *Interval {
	if !e.StandardError.Defined() {
		return nil
	}
	return around(float64(e.Value), e.quantile(c)*e.padded())
}

// Padded is for a difference of counts, which a small sample may show with no variance at all.
// It allows for one case more that differs, as Agresti and Min (2005) do.
func (e Estimate) Padded() Estimate {
	e.StandardError = Value(math.Hypot(float64(e.StandardError), e.step))
	return e
}

// Score returns an interval for a value between 0 and 1, or nil if there is no standard error. It is Wilson's,
// for the number of cases at which a plain rate would vary as much. So it leans away from the nearer end.
func (e Estimate) Score(c Confidence) *Interval {
	if !e.StandardError.Defined() {
		return nil
	}
	c.Exact = false
	cases := e.effectiveCases() * e.discount(c)
	unbiased := max(0, float64(e.Value)-e.bias)
	low, high := c.Rate(unbiased*cases, cases), c.Rate(float64(e.Value)*cases, cases)
	if low == nil || high == nil {
		return nil // weights so unequal that the sample counts for nothing
	}
	return &Interval{low[0], high[1]}
}

// effectiveCases allows for a mistake that the sample may have missed. A perfect sample has no variance,
// and would otherwise count as infinitely many cases.
func (e Estimate) effectiveCases() float64 {
	value := float64(e.Value)
	return (value*(1-value) + e.step) / (e.variance() + e.step*e.step)
}

// discount makes few degrees of freedom count as fewer cases, as in Korn and Graubard (1998).
func (e Estimate) discount(c Confidence) float64 {
	const seriesFrom = 20
	z, v := c.Z(), e.freedom
	if e.isNormal || v < seriesFrom {
		return math.Pow(z/e.quantile(c), 2)
	}
	// A band needs thousands of quantiles, and this series is a hundred times as quick (Abramowitz and Stegun, 26.7.5).
	s := z * z
	stretch := 1 + ((s+1)/4+((5*s+16)*s+3)/96/v+(((3*s+19)*s+17)*s-15)/384/v/v+((((79*s+776)*s+1482)*s-1920)*s-945)/92160/v/v/v)/v
	return 1 / stretch / stretch
}

// Minus is the difference from an estimate that was made on other cases, with Welch's degrees of freedom.
func (e Estimate) Minus(other Estimate) Estimate {
	a, b := e.variance(), other.variance()
	difference := Estimate{
		Value:         e.Value - other.Value,
		StandardError: Value(math.Sqrt(a + b)),
		freedom:       e.freedom + other.freedom,
		step:          math.Hypot(e.step, other.step),
		padding:       max(e.unseen, other.unseen),
	}
	if a+b > 0 {
		difference.freedom = (a + b) * (a + b) / (a*a/e.freedom + b*b/other.freedom)
	}
	return difference
}

// Test asks whether a difference is 0. PHolm is left to [CorrectByHolm].
func (e Estimate) Test() Comparison {
	z := ratio(float64(e.Value), e.padded())
	return Comparison{Difference: e.Value, Interval: e.Wald(Confidence{}), Z: z, P: e.twoSided(z), PHolm: Undefined(), Estimate: e}
}

// WeightedMean averages some estimates that were made on different cases.
func WeightedMean(all []Estimate, weights []float64) (mean Estimate) {
	total := floats.Sum(weights)
	var variance, spread float64
	for i, e := range all {
		share := weights[i] / total
		part := share * share * e.variance()
		mean.Value += Value(share) * e.Value
		mean.step = math.Hypot(mean.step, share*e.step)
		mean.freedom += e.freedom
		variance += part
		spread += part * part / e.freedom
	}
	if variance > 0 {
		mean.freedom = variance * variance / spread
	}
	mean.StandardError = Value(math.Sqrt(variance))
	return mean
}
