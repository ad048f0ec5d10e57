package metrics

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestCountsAreDrawnAsTheirCasesWouldBe(t *testing.T) {
	t.Parallel()
	scores := []float64{0.1, 0.3, 0.5, 0.7, 0.9}
	counted, err := RankCounted(
		Cases{Scores: scores, Weights: []float64{3, 900, 1000, 2000, 40}},
		Cases{Scores: scores, Weights: []float64{3000, 2700, 2020, 400, 1}},
	)
	if err != nil {
		t.Fatal(err)
	}
	rankings := [2]*Ranking{counted, {pos: counted.pos.repeated(), neg: counted.neg.repeated()}}
	const rounds = 1000
	var samples [2]map[string][]float64
	for i, r := range rankings {
		replicates, err := r.Bootstrap(t.Context(), Goal{Aim: BestYouden}, TiesNegative, rounds, 7, nil)
		if err != nil || len(replicates) != rounds {
			t.Fatal(len(replicates), err)
		}
		samples[i] = map[string][]float64{}
		for _, r := range replicates {
			for name, x := range map[string]float64{
				"threshold": r.Threshold, "TP in": r.InBag.TP, "FP in": r.InBag.FP, "TP out": r.OutOfBag.TP, "all out": r.OutOfBag.Total(),
			} {
				samples[i][name] = append(samples[i][name], x)
			}
		}
	}
	for name := range samples[0] {
		mean, spread := stat.MeanStdDev(samples[0][name], nil)
		want, wantSpread := stat.MeanStdDev(samples[1][name], nil)
		if math.Abs(mean-want) > 4*wantSpread*math.Sqrt(2.0/rounds)+1e-9 || math.Abs(spread-wantSpread) > 0.15*wantSpread+1e-9 {
			t.Errorf("%s: %.4g ± %.3g by rows, and %.4g ± %.3g by cases", name, mean, spread, want, wantSpread)
		}
	}
}
