package hypothesis

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/metrics"
)

// AnyRejects returns the chance that at least one of some independent tests of true null hypotheses rejects.
func AnyRejects(tests int, alpha float64) float64 {
	return -math.Expm1(float64(tests) * math.Log1p(-alpha))
}

// Holm returns each p-value after Holm's (1979) correction, in the order given.
func Holm(pValues []float64) []float64 {
	order, corrected := make([]int, len(pValues)), make([]float64, len(pValues))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(pValues[a], pValues[b]) })
	step := metrics.Holm(len(pValues))
	for _, i := range order {
		corrected[i] = step(pValues[i])
	}
	return corrected
}
