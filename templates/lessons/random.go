package lessons

import (
	"math/bits"
	"math/rand/v2"

	"github.com/roclab/roclab/internal/i18n"
)

// dice draws from a seed. It uses only the generator's raw output, which Go
// promises to keep, so a seed in a link always gives the same run.
type dice struct {
	source *rand.PCG
	// lang is that of the question which it draws.
	lang    i18n.Language
	edition Edition
}

func newDice(seed uint64) dice { return dice{source: rand.NewPCG(seed, 0), edition: LatestEdition} }

// between returns a whole number from low to high.
func (d dice) between(low, high int) int {
	n, _ := bits.Mul64(d.source.Uint64(), uint64(high-low+1))
	return low + int(n)
}

func (d dice) count(low, high int) float64 { return float64(d.between(low, high)) }

func pick[T any](d dice, options ...T) T { return options[d.between(0, len(options)-1)] }

func shuffle[T any](d dice, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := d.between(0, i)
		items[i], items[j] = items[j], items[i]
	}
}
