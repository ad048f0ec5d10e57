// Package lessondata gives the lessons their small sets of synthetic scores. None of it can reach a user's data.
package lessondata

import (
	"context"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/metrics/simulate"
)

// Data is some scores to look at. It is safe for concurrent use.
type Data struct{ source *dataset.Source }

// Generated draws scores from parameters that are known to be valid.
func Generated(p simulate.Params) Data { return Data{must(dataset.Generate(p))} }

// Given takes scores that the lesson made itself.
func Given(positives, negatives []float64) Data { return Data{dataset.Synthetic(positives, negatives)} }

// Sample returns the shipped dataset with this id.
func Sample(id string) Data {
	source, _ := samples.Find(id)
	return Data{source}
}

// Audited is a log of alerts that all have a label, as has this share of the other cases.
func Audited(share float64) Data { return Data{must(samples.Audited(share))} }

// Scores returns each class's, for the first model.
func (d Data) Scores() (positives, negatives []float64) {
	sample := must(dataset.Derive(context.Background(), d.source, param.Choice{})).Samples[0]
	scores := sample.ByClass(sample.Scores)
	return scores[dataset.Positive], scores[dataset.Negative]
}

// At gives the results under a view, with every model's curve.
func (d Data) At(v param.View) *analysis.Results { return d.Report(v).Results }

// Report is the same, for a figure whose threshold can be dragged.
func (d Data) Report(v param.View) *report.Report {
	ctx := context.Background()
	session := must(engine.OpenFile(ctx, engine.InMemory(d.source), nil, query.Read(""), v))
	return must(report.Build(ctx, session, report.WithCurves, report.WithRivals))
}

// must is for what can fail only through a fault in a lesson. The tests render them all.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
