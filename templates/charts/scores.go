package charts

import (
	"slices"

	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
)

// Scores plots the two classes' distributions.
func Scores(s *report.Scene, axis ScoreAxis) *Plot {
	edges := axis.edges()
	positives, negatives := make([]float64, len(edges)-1), make([]float64, len(edges)-1)
	for i := range positives {
		positives[i], negatives[i] = s.Focus.Between(edges[i], edges[i+1])
		if s.PerClass() {
			positives[i] /= s.Point.Positives()
			negatives[i] /= s.Point.Negatives()
		}
	}
	tallest := max(slices.Max(positives), slices.Max(negatives))
	p := &Plot{X: axis.Axis}
	switch {
	case s.PerClass():
		p.Y = percentUpTo("Share of its class", tallest)
	case s.Data.Weighted():
		p.Y = UpTo("Weight", tallest)
	default:
		p.Y = UpTo("Cases", max(tallest, 4))
	}
	negativeFills, positiveFills := [2]Paint{TN, FP}, [2]Paint{FN, TP}
	if s.Focus.LowerIsPositive() {
		negativeFills, positiveFills = [2]Paint{FP, TN}, [2]Paint{TP, FN}
	}
	p.addBars(Series{Line: Negative, Thin: true, Split: &negativeFills}, edges, negatives)
	p.addBars(Series{Line: Positive, Thin: true, Split: &positiveFills}, edges, positives)
	return p
}

// AgainstThreshold plots measures of the confusion matrix along the score axis,
// in the colours of [Nth].
func AgainstThreshold(s *report.Scene, axis ScoreAxis, y Axis, measures ...func(metrics.Counts) metrics.Value) *Plot {
	const steps = 300
	p := &Plot{X: axis.Axis, Y: y}
	for i, measure := range measures {
		p.Add(Series{Line: Nth(i), Dashed: i == 2}, steps+1, func(step int) (x, y float64) {
			threshold := axis.Value(float64(step) / steps)
			return threshold, float64(measure(s.Focus.Counts(threshold, s.View.Ties)))
		})
	}
	return p
}

// Cost plots the cost of the mistakes against the threshold.
func Cost(s *report.Scene, axis ScoreAxis) *Plot {
	cost := func(c metrics.Counts) metrics.Value {
		return metrics.Value(c.Cost(s.View.Goal.CostFP, s.View.Goal.CostFN))
	}
	var highest metrics.Value
	for _, cut := range s.Focus.Curve() {
		highest = max(highest, cost(cut.Counts))
	}
	return AgainstThreshold(s, axis, UpTo("Cost", float64(highest)), cost)
}

// Calibration plots what the scores promised against what happened.
func Calibration(s *report.Scene) *Plot {
	p := &Plot{X: Unit("Mean score"), Y: Unit("Share that is positive")}
	p.AddGuide(diagonal)
	bins := s.Focus.Calibration().Bins
	p.Add(Series{Line: Curve, Dots: true}, len(bins), func(i int) (x, y float64) { return bins[i].MeanScore, bins[i].PositiveShare })
	return p
}
