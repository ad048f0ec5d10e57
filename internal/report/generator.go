package report

import (
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/metrics/simulate"
)

// DemoID is the id of the dataset that is generated from the query.
const DemoID = "demo"

// Synthesise makes the demo's scores.
func Synthesise(p simulate.Params) (*dataset.Source, error) {
	positives, negatives, err := simulate.Scores(p)
	if err != nil {
		return nil, err
	}
	return Synthetic(dataset.ByClass[float64]{dataset.Negative: negatives, dataset.Positive: positives}), nil
}

// Synthetic makes a source of generated scores.
func Synthetic(scores dataset.ByClass[float64]) *dataset.Source {
	s := dataset.FromClasses("Synthetic scores", "positive", dataset.Scores{Name: "score", ByClass: scores})
	s.Generated = true
	return s
}

// Generate makes and ranks the demo's scores.
func Generate(p simulate.Params) (*Analysis, error) {
	s, err := Synthesise(p)
	if err != nil {
		return nil, err
	}
	return AnalyseWhole(s)
}
