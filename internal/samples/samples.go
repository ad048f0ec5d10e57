// Package samples holds the datasets that ship with roclab. Links name them, so
// neither their ids nor their scores may change. It is internal to the application.
package samples

import (
	"context"
	"math"
	"strings"
	"sync"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/examples"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics/hypothesis"
	"github.com/roclab/roclab/metrics/simulate"
	"github.com/roclab/roclab/static"
)

var all = map[string]func() *dataset.Source{
	examples.Tumours:      once(tumours),
	examples.Fraud:        once(fraud),
	examples.EarlierFraud: once(earlierFraud),
	examples.TenCases:     once(tenCases),
	examples.Crossing:     once(crossing),
	examples.Coins:        once(coins),
	examples.Tickets:      once(tickets),
	examples.Clinic:       once(clinic),
	examples.Alerts:       once(alerts),
	examples.Judge:        once(judge),
	examples.Cohort:       once(cohort),
}

// Files has the text of each sample that can be downloaded, by its file's name.
var Files = map[string]func() string{
	examples.TumoursFile: func() string { return static.TumoursCSV },
	examples.FraudFile:   FraudCSV,
	examples.TicketsFile: TicketsCSV,
	examples.ClinicFile:  ClinicCSV,
	examples.AlertsFile:  AlertsCSV,
	examples.JudgeFile:   JudgeCSV,
	examples.CohortFile:  CohortCSV,
}

// Find returns the sample with this id, if there is one.
func Find(id string) (*dataset.Source, bool) {
	sample, ok := all[id]
	if !ok {
		return nil, false
	}
	return sample(), true
}

// once makes a sample on first use. Samples are fixed and tested, so an error can
// only be a fault in the build.
func once[T any](build func() (T, error)) func() T {
	return sync.OnceValue(func() T {
		built, err := build()
		if err != nil {
			panic(err)
		}
		return built
	})
}

func read(csv string, choice param.Choice, file string, name, credit i18n.Phrase) (*dataset.Source, error) {
	var o intake.Options
	o.Choice, o.KeepWhatFits = choice, true
	u, err := intake.Read(context.Background(), strings.NewReader(csv), o)
	if err != nil {
		return nil, err
	}
	u.File, u.Name, u.Title, u.Credit = file, string(name), name, credit
	return u.Source, nil
}

func tumours() (*dataset.Source, error) {
	return read(static.TumoursCSV, param.Choice{}, examples.TumoursFile, "Breast tumours",
		"Diagnoses from the Breast Cancer Wisconsin (Diagnostic) data by Wolberg, Street and Mangasarian "+
			"(UCI Machine Learning Repository, CC BY 4.0). The scores are roclab’s: ten-fold out-of-fold probabilities from a logistic regression "+
			"on texture and smoothness, a depth-2 tree, and a logistic regression on all 30 features. For teaching, not for medical use.")
}

func model(name string, positives, negatives []float64) dataset.Scores {
	return dataset.Scores{Name: name, ByClass: dataset.ByClass[float64]{dataset.Positive: positives, dataset.Negative: negatives}}
}

const fromAUCLesson = "Synthetic data from the lesson on AUC."

func tenCases() (*dataset.Source, error) {
	s := dataset.FromClasses("Ten cases", "positive",
		model("score", []float64{0.95, 0.85, 0.65, 0.55, 0.35}, []float64{0.75, 0.55, 0.45, 0.25, 0.15}))
	s.Credit = fromAUCLesson
	return s, nil
}

// crossing has two models of nearly equal AUC, each better at one end of the curve.
func crossing() (*dataset.Source, error) {
	var models []dataset.Scores
	narrow, wide := 0.07, 0.17
	for i, name := range []string{"Model A", "Model B"} {
		positives, negatives, err := simulate.Scores(simulate.Params{
			Positive: simulate.Class{Mean: 0.59, SD: wide}, Negative: simulate.Class{Mean: 0.41, SD: narrow},
			Shape: simulate.Normal, Cases: 2000, PositiveShare: 0.5, Random: true, Seed: uint64(i + 1),
		})
		if err != nil {
			return nil, err
		}
		models = append(models, model(name, positives, negatives))
		narrow, wide = wide, narrow
	}
	s := dataset.FromClasses("Two curves that cross", "positive", models...)
	s.Credit = fromAUCLesson
	return s, nil
}

// coins makes a hypothesis test a classifier: a coin's score is how far its heads
// fall from half.
func coins() (*dataset.Source, error) {
	const tosses = 100
	run := hypothesis.NewTosser(1).Run(tosses, 500, 500, 0.6)
	distances := func(results []int) []float64 {
		scores := make([]float64, len(results))
		for i, heads := range results {
			scores[i] = math.Abs(float64(heads) - tosses/2)
		}
		return scores
	}
	s := dataset.FromClasses("A thousand coins", "biased", model("distance from 50 heads", distances(run.Biased), distances(run.Fair)))
	s.Credit = "Synthetic data from the lesson on Type I and II errors: 500 fair coins (negative) and 500 that land heads 60% of the time " +
		"(positive), each tossed 100 times."
	return s, nil
}
