package work

import (
	"cmp"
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

// Curves has the cuts to draw, with bands unless the level is nil.
func Curves(m analysis.Ranking, level *metrics.Confidence) Query[analysis.Curves] {
	q := onModel(fmt.Sprint("curves ", level), m, func() analysis.Curves { return analysis.Trace(m, level) })
	q.Bytes = func(c analysis.Curves) int64 {
		return cutBytes * int64(cap(c.Curve)+cap(c.ROCBand)+cap(c.PrecisionBand))
	}
	return q
}

const cutBytes = 40

// Folds ranks a model within each fold of a cross-validation.
func Folds(d *dataset.Dataset, m analysis.Ranking) Query[*analysis.Folds] {
	const mostCuts = 2500
	return Query[*analysis.Folds]{
		Key:   key("folds", m),
		Cost:  Cost{Steps: m.Sample.Entries(), Bytes: 2 * m.Bytes()},
		Run:   func(context.Context) (*analysis.Folds, error) { return analysis.RankFolds(d, m) },
		Bytes: func(*analysis.Folds) int64 { return mostCuts * cutBytes },
	}
}

// Calibration has the Brier score, the log loss and the bins.
func Calibration(m analysis.Ranking) Query[*metrics.Calibration] {
	return onModel("calibration", m, func() *metrics.Calibration { return new(m.Calibration()) })
}

// Fit has the calibration's intercept and slope.
func Fit(m analysis.Ranking) Query[*metrics.CalibrationFit] {
	return onModel("fit", m, m.FitCalibration)
}

// Reliability has the isotonic curve and the Brier score's parts, with a band unless the level is nil.
func Reliability(m analysis.Ranking, level *metrics.Confidence) Query[analysis.Reliability] {
	q := onModel(fmt.Sprint("reliability ", level), m, func() analysis.Reliability { return analysis.MeasureReliability(m, level) })
	q.Bytes = analysis.Reliability.Bytes
	return q
}

// Recalibration fits a model's probabilities. It gives nil if there is no fit.
func Recalibration(m analysis.Ranking, method string, onLogOdds bool) Query[*metrics.Recalibration] {
	q := onModel(fmt.Sprint("recalibration ", method, onLogOdds), m, func() *metrics.Recalibration {
		return analysis.Recalibrate(m, method, onLogOdds)
	})
	q.Bytes = func(c *metrics.Recalibration) int64 {
		return analysis.KnotBytes * int64(len(cmp.Or(c, &metrics.Recalibration{}).Knots))
	}
	return q
}

// Bands parts a model's cases at some edges.
func Bands(m analysis.Ranking, edges []float64) Query[[]metrics.ScoreBand] {
	const bandBytes = 56
	q := onModel(fmt.Sprint("bands ", edges), m, func() []metrics.ScoreBand { return m.ScoreBands(edges) })
	q.Bytes = func(bands []metrics.ScoreBand) int64 { return bandBytes * int64(cap(bands)) }
	return q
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
	if goal.Aim.Rate() == "" {
		goal.Sure = 0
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
func Compare(d *dataset.Dataset, models []analysis.Ranking) Query[[]analysis.PairTest] {
	const testBytes = 160
	scores := pass(models...).Steps
	return Query[[]analysis.PairTest]{
		Key:   key("compare", models...),
		Cost:  Cost{Steps: scores * (len(models) - 1), Bytes: int64(scores) * bytesToCompare},
		Run:   func(context.Context) ([]analysis.PairTest, error) { return analysis.Compare(d, models) },
		Bytes: func(tests []analysis.PairTest) int64 { return testBytes * int64(len(tests)) },
	}
}

// Bootstrap finds a threshold again on each of many resamples.
func Bootstrap(m analysis.Ranking, rates []analysis.Rate, v *param.View, progress analysis.Progress) Query[*analysis.Bootstrap] {
	stepsToDraw := 1
	if m.Sample.Counted {
		stepsToDraw = 20
	}
	return Query[*analysis.Bootstrap]{
		Cost: Cost{Steps: m.Sample.Entries() * v.BootstrapRounds * stepsToDraw, Long: true},
		Run: func(ctx context.Context) (*analysis.Bootstrap, error) {
			return analysis.Resample(ctx, m, rates, v, progress)
		},
	}
}

// CalibrationTest tests whether a model's scores can be believed as probabilities.
func CalibrationTest(m analysis.Ranking) Query[*metrics.CalibrationCheck] {
	return onModel("calibration test", m, func() *metrics.CalibrationCheck { return analysis.TestCalibration(m) })
}

// Within ranks a model within each cluster.
func Within(m analysis.Ranking) Query[*analysis.Within] {
	return onModel("within", m, func() *analysis.Within { return analysis.RankWithin(m) })
}
