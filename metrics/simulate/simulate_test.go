package simulate_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/roclab/roclab/metrics/simulate"
)

func params(shape simulate.Shape, cases int) simulate.Params {
	return simulate.Params{
		Positive: simulate.Class{Mean: 0.65, SD: 0.15}, Negative: simulate.Class{Mean: 0.35, SD: 0.1},
		Shape: shape, Cases: cases, PositiveShare: 0.5,
	}
}

func scores(t *testing.T, p simulate.Params) (positives, negatives []float64) {
	t.Helper()
	positives, negatives, err := simulate.Scores(p)
	if err != nil {
		t.Fatal(err)
	}
	return positives, negatives
}

func ExampleScores() {
	positives, negatives, _ := simulate.Scores(simulate.Params{
		Positive: simulate.Class{Mean: 0.7, SD: 0.05}, Negative: simulate.Class{Mean: 0.3, SD: 0.05},
		Shape: simulate.Normal, Cases: 4, PositiveShare: 0.25,
	})
	fmt.Printf("%.3f %.3f\n", positives, negatives)
	// Output: [0.700] [0.252 0.300 0.348]
}

func TestIdealScoresAreSciPysQuantiles(t *testing.T) {
	t.Parallel()
	for shape, want := range map[simulate.Shape][]float64{
		simulate.Normal: {0.4765552, 0.6007476, 0.6953764, 0.8164388}, // truncnorm.ppf
		simulate.Beta:   {0.4669234, 0.6090037, 0.7112343, 0.8239707}, // beta.ppf
	} {
		got, _ := scores(t, params(shape, 8))
		for i := range want {
			if math.Abs(got[i]-want[i]) > 1e-6 {
				t.Errorf("%s: got %v, want %v", shape, got, want)
			}
		}
	}
}

func TestEveryShapeHasTheMeanAndSpreadAskedFor(t *testing.T) {
	t.Parallel()
	for _, shape := range []simulate.Shape{simulate.Normal, simulate.Beta, simulate.Bimodal} {
		p := params(shape, 40_000)
		p.Random = true
		_, negatives := scores(t, p)
		if mean, sd := stat.MeanStdDev(negatives, nil); math.Abs(mean-0.35) > 0.003 || math.Abs(sd-0.1) > 0.003 {
			t.Errorf("%s: mean %v, SD %v", shape, mean, sd)
		}
	}
}

func TestExtremeParametersStayInsideTheUnitRange(t *testing.T) {
	t.Parallel()
	for _, shape := range []simulate.Shape{simulate.Normal, simulate.Beta, simulate.Bimodal} {
		for _, class := range []simulate.Class{{SD: simulate.MinSD}, {Mean: 1, SD: simulate.MinSD}, {SD: 1}, {Mean: 0.5, SD: 1}} {
			p := params(shape, 500)
			p.Negative, p.PositiveShare = class, 0
			positives, negatives := scores(t, p)
			for _, score := range negatives {
				if len(positives) != 1 || !(score > 0 && score < 1) {
					t.Fatalf("%s %v: %d positives, score %v", shape, class, len(positives), score)
				}
			}
		}
	}
}

// Shared links depend on these digests. Never update one: add a shape instead.
func TestGeneratedScoresNeverChange(t *testing.T) {
	t.Parallel()
	for shape, want := range map[simulate.Shape]string{simulate.Normal: "5a3df9533f32a351", simulate.Beta: "b51bd2d4673f0943",
		simulate.Bimodal: "2febf458f8f528ab"} {
		p := params(shape, 1000)
		idealPos, idealNeg := scores(t, p)
		p.Random, p.Seed = true, 42
		pos, neg := scores(t, p)
		if got := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, idealPos, idealNeg, pos, neg)))[:16]; got != want {
			t.Errorf("%s: digest %s, want %s", shape, got, want)
		}
	}
}
