package hypothesis

import "testing"

func TestFewestTossesAgreesWithTryingEverySize(t *testing.T) {
	t.Parallel()
	if test, _ := FewestTosses(0.6, 0.05, 0.8); test.Tosses() != 199 { // by SciPy's binomial distribution
		t.Errorf("got %d tosses", test.Tosses())
	}
	for _, bias := range []float64{0, 0.05, 0.2, 0.35, 0.46, 0.55, 0.57, 0.65, 0.7, 0.8, 0.9, 1} {
		for _, aim := range [][2]float64{{0.05, 0.8}, {0.01, 0.9}, {0.2, 0.6}} {
			var want Test
			for tosses := 1; tosses == 1 || want.Power(bias) < aim[1]; tosses++ {
				want, _ = AtLevel(tosses, aim[0])
			}
			if got, ok := FewestTosses(bias, aim[0], aim[1]); !ok || got != want {
				t.Errorf("bias %v, %v: got %d tosses, want %d", bias, aim, got.Tosses(), want.Tosses())
			}
		}
	}
	for _, bias := range []float64{0.5, 0.5001} {
		if test, ok := FewestTosses(bias, 0.05, 0.8); ok {
			t.Errorf("bias %v: got %d tosses", bias, test.Tosses())
		}
	}
}
