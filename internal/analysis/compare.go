package analysis

import (
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Comparison is the test of two models' AUCs.
type Comparison struct {
	A, B string
	// Difference is A's AUC less B's.
	Difference  Estimate
	Z, P, PHolm metrics.Value
}

// NewComparisons names the tests that [Compare] made, and gives them the view's level.
func NewComparisons(tests []metrics.Comparison, models []*Model, v *param.View) (all []Comparison) {
	for _, t := range tests {
		all = append(all, newComparison(t, models[t.A].Name, models[t.B].Name, v))
	}
	return all
}

func newComparison(t metrics.Comparison, a, b string, v *param.View) Comparison {
	difference := Estimate{t.Difference, t.IntervalAt(v.Confidence)}
	return Comparison{A: a, B: b, Difference: difference, Z: t.Z, P: t.P, PHolm: t.PHolm}
}

// Compare tests every pair of models. With weights it gives only the differences.
func Compare(d *dataset.Dataset, models []Ranking) (tests []metrics.Comparison, err error) {
	sameCases := d.SameCases()
	if sameCases && !models[0].Weighted() {
		// Each model is then sorted once, and not once for each pair.
		all := make([]metrics.Model, len(models))
		for i, m := range models {
			all[i] = toCompare(m, m.Sample.ByClass(m.Sample.Scores), m.Sample.ByClass(m.Sample.Weights))
		}
		return metrics.Compare(all)
	}
	for a := range models {
		for b := a + 1; b < len(models); b++ {
			var test metrics.Comparison
			if d.Paired && !sameCases {
				test, err = compareOnShared(models[a], models[b])
			} else {
				test = metrics.CompareUnpaired(models[a].Ranking, models[b].Ranking)
			}
			if err != nil {
				return nil, err
			}
			test.A, test.B = a, b
			tests = append(tests, test)
		}
	}
	metrics.CorrectByHolm(tests)
	return tests, nil
}

func toCompare(m Ranking, scores, counts dataset.ByClass[float64]) metrics.Model {
	return metrics.Model{
		Positives:       scores[Positive],
		Negatives:       scores[Negative],
		PositiveCounts:  counts[Positive],
		NegativeCounts:  counts[Negative],
		LowerIsPositive: m.LowerIsPositive(),
	}
}

// compareOnShared tests two models on the cases that both have a score for.
func compareOnShared(a, b Ranking) (metrics.Comparison, error) {
	var paired []metrics.Model
	var weighted []*metrics.Ranking
	for _, pair := range [][2]Ranking{{a, b}, {b, a}} {
		m, other := pair[0], pair[1].Sample
		scores := m.Sample.SharedWith(other, m.Sample.Scores)
		weights := m.Sample.SharedWith(other, m.Sample.Weights)
		paired = append(paired, toCompare(m, scores, weights))
		if m.Weighted() {
			shared, err := rankPart(m.Sample, scores, weights, dataset.ByClass[float64]{})
			if err != nil {
				return metrics.Comparison{}, err
			}
			weighted = append(weighted, inDirection(shared, m.LowerIsPositive()))
		}
	}
	if weighted != nil {
		return metrics.CompareUnpaired(weighted[0], weighted[1]), nil
	}
	tests, err := metrics.Compare(paired)
	if err != nil {
		return metrics.Comparison{}, err
	}
	return tests[0], nil
}
