package report

import (
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/metrics/simulate"
)

// DemoID is the id of the dataset that is generated from the query.
const DemoID = "demo"

// Generate makes and ranks a synthetic dataset.
func Generate(p simulate.Params) (*Analysis, error) {
	positives, negatives, err := simulate.Scores(p)
	if err != nil {
		return nil, err
	}
	a, err := Analyse(&dataset.Dataset{
		Name: "Synthetic scores", Positive: "positive",
		Models: []dataset.Model{{Name: "score", Scores: dataset.ByClass[float64]{dataset.Negative: negatives, dataset.Positive: positives}}},
	})
	if err != nil {
		return nil, err
	}
	a.Synthetic = true
	return a, nil
}
