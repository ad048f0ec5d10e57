// Package hypothesis is the exact two-sided test of whether a coin is fair,
// with the chances of its two kinds of error.
package hypothesis

import (
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// MaxTosses is the largest experiment that this package handles.
const MaxTosses = 100_000

// Test rejects "the coin is fair" when the heads in n tosses are at most a
// lower critical value or at least the upper one, n − lower.
type Test struct {
	tosses, lower int
}

// AtLevel returns the test that rejects exactly when the p-value is at most alpha.
func AtLevel(tosses int, alpha float64) (Test, error) {
	if !(alpha > 0 && alpha < 1) {
		return Test{}, fmt.Errorf("hypothesis: alpha %v is not between 0 and 1", alpha)
	}
	t, err := AtCritical(tosses, tosses+1)
	if err != nil {
		return Test{}, err
	}
	// The slack lets a p-value that equals alpha, such as 2/32, count as equal.
	t.lower = sort.Search(tosses/2, func(heads int) bool { return t.PValue(heads) > alpha*(1+1e-12) }) - 1
	return t, nil
}

// AtCritical returns the test that rejects from upper heads on, and as far out
// on the other side. Above tosses it never rejects; at half or less, always.
func AtCritical(tosses, upper int) (Test, error) {
	if tosses < 1 || tosses > MaxTosses {
		return Test{}, fmt.Errorf("hypothesis: %d tosses is outside 1 to %d", tosses, MaxTosses)
	}
	return Test{tosses, min(max(tosses-upper, -1), tosses/2)}, nil
}

// Tosses returns the size of the experiment.
func (t Test) Tosses() int { return t.tosses }

// Critical returns the critical values. If no result rejects, ok is false.
func (t Test) Critical() (lower, upper int, ok bool) {
	return t.lower, t.tosses - t.lower, t.lower >= 0
}

// Rejects reports the verdict on a result.
func (t Test) Rejects(heads int) bool { return heads <= t.lower || heads >= t.tosses-t.lower }

// PValue returns the chance that a fair coin lands at least as far from half
// heads as this. Below about 1e-308 it is 0.
func (t Test) PValue(heads int) float64 {
	return Test{t.tosses, min(heads, t.tosses-heads)}.Type1()
}

// Type1 returns the real chance of rejecting a fair coin. It is usually below
// alpha, because heads come in whole numbers.
func (t Test) Type1() float64 { return t.Power(0.5) }

// Power returns the chance of rejecting a coin whose chance of heads is bias.
func (t Test) Power(bias float64) float64 {
	if t.tosses-t.lower <= t.lower+1 {
		return 1
	}
	return min(1, chanceBetween(t.tosses, 0, t.lower, bias)+chanceBetween(t.tosses, t.tosses-t.lower, t.tosses, bias))
}

// Type2 returns the chance of failing to reject such a coin. It is summed
// directly, since 1 − power would lose a tiny value.
func (t Test) Type2(bias float64) float64 {
	if t.lower < 0 {
		return 1
	}
	return chanceBetween(t.tosses, t.lower+1, t.tosses-t.lower-1, bias)
}

// Chance returns the binomial probability of exactly this many heads.
func Chance(tosses, heads int, bias float64) float64 {
	switch {
	case heads < 0 || heads > tosses:
		return 0
	case heads == 0:
		return math.Pow(1-bias, float64(tosses))
	case heads == tosses:
		return math.Pow(bias, float64(tosses))
	}
	return distuv.Binomial{N: float64(tosses), P: bias}.Prob(float64(heads))
}

// chanceBetween sums the chances of from … to heads. It starts at the largest
// term and works outwards, so far tails neither underflow early nor cancel.
func chanceBetween(tosses, from, to int, bias float64) float64 {
	if from > to {
		return 0
	}
	peak := min(max(int(float64(tosses+1)*bias), from), to)
	odds := bias / (1 - bias)
	height := Chance(tosses, peak, bias)
	if height == 0 {
		return 0
	}
	const negligible = 1e-18
	sum := 1.0
	for k, term := peak, 1.0; k < to && term > negligible; k++ {
		term *= float64(tosses-k) / float64(k+1) * odds
		sum += term
	}
	for k, term := peak, 1.0; k > from && term > negligible; k-- {
		term *= float64(k) / float64(tosses-k+1) / odds
		sum += term
	}
	return min(1, height*sum)
}
