package hypothesis

import (
	"math/rand/v2"

	"github.com/roclab/roclab/metrics"
)

// Tosser tosses coins. The same seed gives the same tosses in every release.
type Tosser struct{ random *rand.PCG }

// NewTosser starts a run of tosses.
func NewTosser(seed uint64) Tosser { return Tosser{rand.NewPCG(seed, 0)} }

// Heads tosses a coin whose chance of heads is bias, and counts the heads.
func (t Tosser) Heads(tosses int, bias float64) int {
	heads := 0
	for range tosses {
		if float64(t.random.Uint64()>>11)/(1<<53) < bias {
			heads++
		}
	}
	return heads
}

// Experiments holds the heads that each of many coins showed.
type Experiments struct{ Fair, Biased []int }

// Run tosses each of some fair and some biased coins the given number of times.
func (t Tosser) Run(tosses, fairCoins, biasedCoins int, bias float64) Experiments {
	var e Experiments
	for range fairCoins {
		e.Fair = append(e.Fair, t.Heads(tosses, 0.5))
	}
	for range biasedCoins {
		e.Biased = append(e.Biased, t.Heads(tosses, bias))
	}
	return e
}

// Judge treats the test as a classifier: a biased coin is a positive, and to
// reject is to flag. FP counts the Type I errors and FN the Type II.
func (t Test) Judge(e Experiments) metrics.Counts {
	var c metrics.Counts
	for _, heads := range e.Biased {
		c.Add(true, t.Rejects(heads))
	}
	for _, heads := range e.Fair {
		c.Add(false, t.Rejects(heads))
	}
	return c
}
