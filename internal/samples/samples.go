// Package samples holds the datasets that ship with roclab. Links name them, so
// neither their ids nor their scores may change. It is internal to the application.
package samples

import (
	"context"
	"math"
	"strings"
	"sync"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/scorefile"
	"github.com/roclab/roclab/metrics/hypothesis"
	"github.com/roclab/roclab/metrics/simulate"
	"github.com/roclab/roclab/static"
)

// The samples' ids.
const (
	Tumours  = "sample-tumours"
	TenCases = "sample-ten-cases"
	Crossing = "sample-crossing"
	Coins    = "sample-coins"
)

var all = map[string]func() *report.Analysis{Tumours: ranked(tumours), TenCases: ranked(tenCases), Crossing: ranked(crossing), Coins: ranked(coins)}

// Find returns the sample with this id, if there is one.
func Find(id string) (*report.Analysis, bool) {
	sample, ok := all[id]
	if !ok {
		return nil, false
	}
	return sample(), true
}

// Get returns the sample for one of this package's ids.
func Get(id string) *report.Analysis { return all[id]() }

// ranked makes a sample on first use. Samples are fixed and tested, so an error
// can only be a fault in the build.
func ranked(build func() (*dataset.Dataset, error)) func() *report.Analysis {
	return sync.OnceValue(func() *report.Analysis {
		data, err := build()
		if err != nil {
			panic(err)
		}
		a, err := report.Analyse(data)
		if err != nil {
			panic(err)
		}
		return a
	})
}

func tumours() (*dataset.Dataset, error) {
	d, err := scorefile.Read(context.Background(), strings.NewReader(static.TumoursCSV), scorefile.Options{Name: "Breast tumours"})
	if err != nil {
		return nil, err
	}
	d.Credit = "Diagnoses from the Breast Cancer Wisconsin (Diagnostic) data by Wolberg, Street and Mangasarian " +
		"(UCI Machine Learning Repository, CC BY 4.0). The scores are roclab’s: ten-fold out-of-fold probabilities from a logistic regression " +
		"on texture and smoothness, a depth-2 tree, and a logistic regression on all 30 features. For teaching, not for medical use."
	return d, nil
}

func model(name string, positives, negatives []float64) dataset.Model {
	return dataset.Model{Name: name, Scores: dataset.ByClass[float64]{dataset.Positive: positives, dataset.Negative: negatives}}
}

func tenCases() (*dataset.Dataset, error) {
	return &dataset.Dataset{
		Name: "Ten cases", Positive: "positive", Credit: "Synthetic data from the lesson on AUC.",
		Models: []dataset.Model{model("score", []float64{0.95, 0.85, 0.65, 0.55, 0.35}, []float64{0.75, 0.55, 0.45, 0.25, 0.15})},
	}, nil
}

// crossing has two models of nearly equal AUC, each better at one end of the curve.
func crossing() (*dataset.Dataset, error) {
	d := &dataset.Dataset{Name: "Two curves that cross", Positive: "positive", Credit: "Synthetic data from the lesson on AUC."}
	narrow, wide := 0.07, 0.17
	for i, name := range []string{"Model A", "Model B"} {
		positives, negatives, err := simulate.Scores(simulate.Params{
			Positive: simulate.Class{Mean: 0.59, SD: wide}, Negative: simulate.Class{Mean: 0.41, SD: narrow},
			Shape: simulate.Normal, Cases: 2000, PositiveShare: 0.5, Random: true, Seed: uint64(i + 1),
		})
		if err != nil {
			return nil, err
		}
		d.Models = append(d.Models, model(name, positives, negatives))
		narrow, wide = wide, narrow
	}
	return d, nil
}

// coins makes a hypothesis test a classifier: a coin's score is how far its heads
// fall from half.
func coins() (*dataset.Dataset, error) {
	const tosses = 100
	run := hypothesis.NewTosser(1).Run(tosses, 500, 500, 0.6)
	distances := func(results []int) []float64 {
		scores := make([]float64, len(results))
		for i, heads := range results {
			scores[i] = math.Abs(float64(heads) - tosses/2)
		}
		return scores
	}
	return &dataset.Dataset{
		Name: "A thousand coins", Positive: "biased",
		Credit: "Synthetic data from the lesson on Type I and II errors: 500 fair coins (negative) and 500 that land heads 60% of the time (positive), each tossed 100 times.",
		Models: []dataset.Model{model("distance from 50 heads", distances(run.Biased), distances(run.Fair))},
	}, nil
}
