package charts

import (
	"math"

	"github.com/roclab/roclab/metrics/hypothesis"
)

// Coins plots the chance of each number of heads.
type Coins struct {
	Plot
	test     hypothesis.Test
	from, to int
}

// NewCoins makes room for a fair coin and coins of the given biases, and for
// results up to reach standard deviations from each.
func NewCoins(test hypothesis.Test, reach float64, biases ...float64) *Coins {
	tosses := test.Tosses()
	n, spread := float64(tosses), reach*math.Sqrt(float64(tosses))/2
	low, high, tallest := n/2, n/2, hypothesis.Chance(tosses, tosses/2, 0.5)
	for _, bias := range biases {
		low, high = min(low, n*bias), max(high, n*bias)
		tallest = max(tallest, hypothesis.Chance(tosses, min(int((n+1)*bias), tosses), bias))
	}
	c := &Coins{test: test, from: max(0, int(low-spread)), to: min(tosses, int(math.Ceil(high+spread)))}
	c.X, c.Y = Linear("Heads", float64(c.from)-0.5, float64(c.to)+0.5), PercentUpTo("Chance", tallest)
	if c.to-c.from < 4 {
		c.X.Ticks = nil
		for heads := c.from; heads <= c.to; heads++ {
			c.X.tick(float64(heads), tickLabel(float64(heads)))
		}
	}
	return c
}

// AddCoin draws a coin's distribution, filled by the test's verdict on each result.
func (c *Coins) AddCoin(bias float64, line, kept, rejected Paint) {
	lower, upper, _ := c.test.Critical()
	c.AddRange(Series{Line: line, Thin: true, Fill: rejected}, bias, 0, lower)
	c.AddRange(Series{Line: line, Thin: true, Fill: kept}, bias, lower+1, upper-1)
	c.AddRange(Series{Line: line, Thin: true, Fill: rejected}, bias, max(upper, lower+1), c.test.Tosses())
}

// AddCriticalLines marks where the rejection region begins on either side.
func (c *Coins) AddCriticalLines() {
	lower, upper, ok := c.test.Critical()
	for _, heads := range []float64{float64(lower) + 0.5, float64(upper) - 0.5} {
		if x := round(c.X.Position(heads)); ok {
			c.Series = append(c.Series, Series{Points: []Point{{x, 0}, {x, 1}}, Line: Faint, Dashed: true, Thin: true})
		}
	}
}

// AddRange draws the bars for from … to heads. Where they would be too many to
// see, one bar stands for several.
func (c *Coins) AddRange(s Series, bias float64, from, to int) {
	const mostBars = 150
	n := float64(c.test.Tosses())
	visible := 5*math.Sqrt(n*bias*(1-bias)) + 2
	from, to = max(from, c.from, int(n*bias-visible)), min(to, c.to, int(n*bias+visible))
	stride := 1 + int(2*visible)/mostBars
	edges, heights := []float64{float64(from) - 0.5}, []float64(nil)
	for heads := from; heads <= to; heads += stride {
		last := min(heads+stride-1, to)
		edges, heights = append(edges, float64(last)+0.5), append(heights, hypothesis.Chance(c.test.Tosses(), (heads+last)/2, bias))
	}
	c.addBars(s, edges, heights)
}
