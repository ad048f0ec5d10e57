package multiclass_test

import (
	"math"
	"testing"

	"github.com/roclab/roclab/metrics/multiclass"
)

func TestSoftmaxAgreesWithNumPyAndDoesNotOverflow(t *testing.T) {
	got := multiclass.Scores{{1, 1000, -9999}, {2, 1000, 0}, {3, -1000, math.NaN()}}.Softmax()
	for class, want := range [][2]float64{{0.09003057317038046, 0.5}, {0.24472847105479764, 0.5}, {0.6652409557748218, 0}} {
		if math.Abs(got[class][0]-want[0]) > 1e-15 || got[class][1] != want[1] || !math.IsNaN(got[class][2]) {
			t.Errorf("class %d: got %v, want %v and NaN", class, got[class], want)
		}
	}
}
