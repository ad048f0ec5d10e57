package work

import (
	"context"
	"fmt"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// onModel is a query that makes one pass over a model, and cannot fail.
func onModel[T any](what string, m analysis.Ranking, compute func() T) Query[T] {
	run := func(context.Context) (T, error) { return compute(), nil }
	return Query[T]{Key: key(what, m), Cost: pass(m), Run: run}
}

// Summary has the AUC and the other numbers of the whole curve.
func Summary(m analysis.Ranking) Query[metrics.Summary] { return onModel("summary", m, m.Summary) }

// Curve has the cuts to draw.
func Curve(m analysis.Ranking) Query[[]metrics.Cut] {
	const cutBytes = 40
	q := onModel("curve", m, m.Curve)
	q.Bytes = func(cuts []metrics.Cut) int64 { return cutBytes * int64(cap(cuts)) }
	return q
}

// Calibration has the Brier score, the log loss and the bins.
func Calibration(m analysis.Ranking) Query[*metrics.Calibration] {
	return onModel("calibration", m, func() *metrics.Calibration { return new(m.Calibration()) })
}

// Fit has the calibration's intercept and slope.
func Fit(m analysis.Ranking) Query[*metrics.CalibrationFit] {
	return onModel("fit", m, m.FitCalibration)
}

// PartialAUC has the area up to a false positive rate.
func PartialAUC(m analysis.Ranking, maxFPR float64) Query[*metrics.Value] {
	return onModel(fmt.Sprint("partial ", maxFPR), m, func() *metrics.Value { return new(m.PartialAUC(maxFPR)) })
}

// Find searches for a goal's threshold.
func Find(m analysis.Ranking, goal metrics.Goal) Query[*analysis.Search] {
	// A change to a number that the aim does not read must not start the search again.
	if goal.Aim != metrics.BestFBeta {
		goal.Beta = 0
	}
	if goal.Aim != metrics.LeastCost {
		goal.CostFP, goal.CostFN = 0, 0
	}
	if goal.Aim != metrics.BestValue {
		goal.CostReview = 0
	}
	return Query[*analysis.Search]{
		Key:  key(fmt.Sprint("find ", goal), m),
		Cost: pass(m),
		Run:  func(context.Context) (*analysis.Search, error) { return analysis.Find(m, goal) },
	}
}

// Compare tests every pair of models.
func Compare(d *dataset.Dataset, models []analysis.Ranking) Query[[]metrics.Comparison] {
	const testBytes = 80
	return Query[[]metrics.Comparison]{
		Key:   key("compare", models...),
		Cost:  Cost{Steps: pass(models...).Steps * (len(models) - 1)},
		Run:   func(context.Context) ([]metrics.Comparison, error) { return analysis.Compare(d, models) },
		Bytes: func(tests []metrics.Comparison) int64 { return testBytes * int64(len(tests)) },
	}
}

// Drift compares a model with its namesake in the baseline, which has this key.
func Drift(now, then analysis.Ranking, baselineKey string) Query[analysis.Drift] {
	return Query[analysis.Drift]{
		Key:  key("drift from "+baselineKey, now, then),
		Cost: pass(now, then),
		Run:  func(context.Context) (analysis.Drift, error) { return analysis.MeasureDrift(now, then), nil },
	}
}

// Bootstrap finds a threshold again on each of many resamples.
func Bootstrap(m analysis.Ranking, rates []analysis.Rate, v *param.View, progress analysis.Progress) Query[*analysis.Bootstrap] {
	return Query[*analysis.Bootstrap]{
		Cost: Cost{Steps: m.Sample.Rows() * v.BootstrapRounds, Long: true},
		Run: func(ctx context.Context) (*analysis.Bootstrap, error) {
			return analysis.Resample(ctx, m, rates, v, progress)
		},
	}
}
