// Package simulate makes synthetic classifier scores from a few parameters.
//
// The same parameters give the same scores in every release, because links
// depend on them. Scores have six decimals, which hides the last-bit
// differences between processors, and lie strictly between 0 and 1.
package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// Shape is the form of a class's distribution.
type Shape string

const (
	// Normal is a bell curve cut off at 0 and 1. Mean and SD are those of the
	// curve before it is cut.
	Normal Shape = "normal"
	// Beta leans away from the nearer end. Its mean is held within 0.01 to 0.99,
	// and its SD to 90% of the most that the mean allows.
	Beta Shape = "beta"
	// Bimodal is two equal bells 0.9 SD either side of the mean, cut off at 0 and 1.
	Bimodal Shape = "bimodal"
)

// The ranges that [Scores] accepts. A mean and the positive share lie in [0, 1].
const (
	MinSD    = 0.005
	MaxSD    = 1
	MinCases = 2
	MaxCases = 1_000_000
)

// Class places one class's scores.
type Class struct{ Mean, SD float64 }

// Params describes a synthetic dataset.
type Params struct {
	Positive, Negative Class
	Shape              Shape
	Cases              int
	// PositiveShare is rounded to whole cases, leaving each class at least one.
	PositiveShare float64
	// Random draws a sample from Seed. Otherwise the scores are evenly spaced
	// quantiles: smooth, ideal data.
	Random bool
	Seed   uint64
}

// Scores generates the two classes.
func Scores(p Params) (positives, negatives []float64, err error) {
	if err := p.validate(); err != nil {
		return nil, nil, err
	}
	size := min(max(int(math.Round(float64(p.Cases)*p.PositiveShare)), 1), p.Cases-1)
	return p.draw(p.Positive, size, 1), p.draw(p.Negative, p.Cases-size, 2), nil
}

func (p Params) validate() error {
	if p.Cases < MinCases || p.Cases > MaxCases {
		return fmt.Errorf("simulate: %d cases is outside %d to %d", p.Cases, MinCases, MaxCases)
	}
	if !(p.PositiveShare >= 0 && p.PositiveShare <= 1) {
		return fmt.Errorf("simulate: positive share %v is outside 0 to 1", p.PositiveShare)
	}
	if p.Shape != Normal && p.Shape != Beta && p.Shape != Bimodal {
		return fmt.Errorf("simulate: unknown shape %q", p.Shape)
	}
	for _, c := range []Class{p.Positive, p.Negative} {
		if !(c.Mean >= 0 && c.Mean <= 1 && c.SD >= MinSD && c.SD <= MaxSD) {
			return fmt.Errorf("simulate: mean %v or SD %v is out of range", c.Mean, c.SD)
		}
	}
	return nil
}

// draw gives each class a random stream of its own, so that changing one class
// leaves the other as it was.
func (p Params) draw(c Class, size int, stream uint64) []float64 {
	table := tabulate(p.Shape.cdf(c))
	random := rand.NewPCG(p.Seed, stream)
	scores := make([]float64, size)
	for i := range scores {
		u := (float64(i) + 0.5) / float64(size)
		if p.Random {
			u = (float64(random.Uint64()>>12) + 0.5) / (1 << 52)
		}
		scores[i] = min(max(math.Round(table.quantile(u)*1e6), 1), 1e6-1) / 1e6
	}
	return scores
}

func (s Shape) cdf(c Class) func(float64) float64 {
	switch s {
	case Beta:
		mean := min(max(c.Mean, 0.01), 0.99)
		widest := mean * (1 - mean)
		strength := widest/min(c.SD*c.SD, 0.81*widest) - 1
		return distuv.Beta{Alpha: mean * strength, Beta: (1 - mean) * strength}.CDF
	case Bimodal:
		sd := c.SD * math.Sqrt(1-0.81)
		left, right := distuv.Normal{Mu: c.Mean - 0.9*c.SD, Sigma: sd}, distuv.Normal{Mu: c.Mean + 0.9*c.SD, Sigma: sd}
		return func(x float64) float64 { return left.CDF(x) + right.CDF(x) }
	default:
		return distuv.Normal{Mu: c.Mean, Sigma: c.SD}.CDF
	}
}

const tableCells = 4000

// cdfTable is a distribution function on a grid over [0, 1], rising from 0 to 1.
// Inverting it serves every shape, at the same small cost.
type cdfTable []float64

func tabulate(cdf func(float64) float64) cdfTable {
	table := make(cdfTable, tableCells+1)
	bottom, top := cdf(0), cdf(1)
	for i := 1; i <= tableCells; i++ {
		table[i] = max(table[i-1], (cdf(float64(i)/tableCells)-bottom)/(top-bottom))
	}
	return table
}

func (t cdfTable) quantile(u float64) float64 {
	i := sort.SearchFloat64s(t, u)
	return (float64(i-1) + (u-t[i-1])/(t[i]-t[i-1])) / tableCells
}
