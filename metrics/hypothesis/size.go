package hypothesis

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// FewestTosses returns the smallest test at this level that catches a coin of this bias with at least this power.
// Power does not rise smoothly, so a slightly larger test may have less. It fails if that takes over [MaxTosses].
func FewestTosses(bias, alpha, power float64) (Test, bool) {
	// The exact test is cautious, so it never needs much less than the normal approximation says.
	spread := distuv.UnitNormal.Quantile(1-alpha/2)/2 + distuv.UnitNormal.Quantile(power)*math.Sqrt(bias*(1-bias))
	root := spread / (bias - 0.5)
	least := 0.98*root*root - 10
	for tosses := max(1, math.Floor(least)); tosses <= MaxTosses; tosses++ {
		if t, err := AtLevel(int(tosses), alpha); err != nil || t.Power(bias) >= power {
			return t, err == nil
		}
	}
	return Test{}, false
}
