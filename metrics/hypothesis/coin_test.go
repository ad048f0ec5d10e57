package hypothesis_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/roclab/roclab/metrics/hypothesis"
)

func Example() {
	test, _ := hypothesis.AtLevel(100, 0.05)
	lower, upper, _ := test.Critical()
	fmt.Printf("rejects at most %d or at least %d heads\n", lower, upper)
	fmt.Printf("p = %.4g for 15 heads\n", test.PValue(15))
	fmt.Printf("Type I %.4f, power %.4f\n", test.Type1(), test.Power(0.6))
	// Output:
	// rejects at most 39 or at least 61 heads
	// p = 4.825e-13 for 15 heads
	// Type I 0.0352, power 0.4621
}

func atLevel(t *testing.T, tosses int, alpha float64) hypothesis.Test {
	t.Helper()
	test, err := hypothesis.AtLevel(tosses, alpha)
	if err != nil {
		t.Fatal(err)
	}
	return test
}

func wantClose(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-8*want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// The expected values are from SciPy's binomtest and binom.
func TestFarTailsAgreeWithSciPy(t *testing.T) {
	t.Parallel()
	wantClose(t, "49,000 of 100,000", atLevel(t, 100_000, 0.05).PValue(49_000), 2.5887160383468943e-10)
	wantClose(t, "55,000 of 100,000", atLevel(t, 100_000, 0.05).PValue(55_000), 8.600341645712794e-220)
	wantClose(t, "10 of 1,000", atLevel(t, 1000, 0.05).PValue(10), 4.9666775829792705e-278)
	wantClose(t, "0 of 1,000", atLevel(t, 1000, 0.05).PValue(0), 1.8665272370064378e-301)
	wantClose(t, "a tiny Type II rate", atLevel(t, 100_000, 0.05).Type2(0.53), 2.6166185080013824e-65)
}

func TestSmallExperimentsEqualExactSums(t *testing.T) {
	t.Parallel()
	for n := 1; n <= 40; n++ {
		ways := func(k int) float64 { return float64(new(big.Int).Binomial(int64(n), int64(k)).Int64()) }
		for _, alpha := range []float64{0.001, 0.05, 0.0625, 0.5} {
			test := atLevel(t, n, alpha)
			for _, bias := range []float64{0, 0.3, 0.5, 1} {
				var power, type2 float64
				for k := 0; k <= n; k++ {
					var p float64
					for j := 0; j <= n; j++ {
						if min(j, n-j) <= min(k, n-k) {
							p += math.Ldexp(ways(j), -n)
						}
					}
					wantClose(t, "p-value", test.PValue(k), p)
					if test.Rejects(k) != (p <= alpha) {
						t.Fatalf("%d of %d at %v: wrong verdict for p = %v", k, n, alpha, p)
					}
					chance := ways(k) * math.Pow(bias, float64(k)) * math.Pow(1-bias, float64(n-k))
					if p <= alpha {
						power += chance
					} else {
						type2 += chance
					}
				}
				wantClose(t, "power", test.Power(bias), power)
				wantClose(t, "Type II rate", test.Type2(bias), type2)
			}
		}
	}
}

func TestExperimentsSettleOnTheExactRates(t *testing.T) {
	t.Parallel()
	test := atLevel(t, 100, 0.05)
	counts := test.Judge(hypothesis.NewTosser(1).Run(100, 10_000, 10_000, 0.6))
	if math.Abs(float64(counts.FPR())-0.0352) > 0.006 || math.Abs(float64(counts.Recall())-0.4621) > 0.016 {
		t.Errorf("got %+v", counts)
	}
}

func TestASeedKeepsItsTosses(t *testing.T) {
	t.Parallel()
	if got := fmt.Sprint(hypothesis.NewTosser(7).Run(100, 3, 2, 0.6)); got != "{[49 56 44] [63 57]}" {
		t.Errorf("links would change: got %s", got)
	}
}
