package hypothesis

import (
	"math"
	"testing"
)

func TestManyTests(t *testing.T) {
	t.Parallel()
	if got := AnyRejects(20, 0.05); math.Abs(got-0.6415140775914581) > 1e-12 {
		t.Errorf("twenty tests reject with chance %v", got)
	}
	// By hand: sorted, they are multiplied by 4, 3, 2 and 1, and never fall.
	for i, got := range Holm([]float64{0.01, 0.04, 0.03, 0.005}) {
		if want := []float64{0.03, 0.06, 0.06, 0.02}[i]; math.Abs(got-want) > 1e-12 {
			t.Errorf("p-value %d is %v, want %v", i, got, want)
		}
	}
}
