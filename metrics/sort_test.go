package metrics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRadixSortEqualsThePlainSort(t *testing.T) {
	t.Parallel()
	for name, draw := range map[string]func(*rand.Rand) float64{
		"probabilities": func(r *rand.Rand) float64 { return 1 / (1 + math.Exp(-r.NormFloat64())) },
		"both signs":    (*rand.Rand).NormFloat64,
		"few values":    func(r *rand.Rand) float64 { return float64(r.IntN(5) - 2) },
		"every scale":   func(r *rand.Rand) float64 { return math.Ldexp(r.NormFloat64(), r.IntN(2000)-1000) },
		"crowded":       func(r *rand.Rand) float64 { return 1 - math.Pow(r.Float64(), 40) },
	} {
		for _, n := range []int{1, 33, 1000, 3 * scoresPerCore} {
			random, scores := rand.New(rand.NewPCG(1, uint64(n))), make([]float64, n)
			for i := range scores {
				scores[i] = draw(random)
			}
			got, err := Sort(scores)
			if err != nil || !slices.Equal(got.Scores, slices.Sorted(slices.Values(scores))) {
				t.Fatalf("%s, %d scores: not sorted (%v)", name, n, err)
			}
			for i, row := range got.Rows {
				if scores[row] != got.Scores[i] {
					t.Fatalf("%s: row %d lost its score", name, row)
				}
				if i > 0 && got.Scores[i-1] == got.Scores[i] && got.Rows[i-1] > row {
					t.Fatalf("%s: row %d passed its equal", name, row)
				}
			}
			if len(slices.Compact(slices.Sorted(slices.Values(got.Rows)))) != n {
				t.Fatalf("%s: a row is repeated", name)
			}
		}
	}
}
