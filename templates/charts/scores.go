package charts

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// labelledTotals counts the cases that the distributions show in each class.
func labelledTotals(s *analysis.Results) (positives, negatives float64) {
	return s.Focus.Uncorrected.Totals()
}

// PerClass reports whether each class's distribution is scaled to its own size. Unless the view says, it is when one class is rare,
// or labels are.
func PerClass(s *analysis.Results) bool {
	const rare = 0.08
	if s.View.Scale != "" {
		return s.View.Scale == param.ByClass
	}
	positives, negatives := labelledTotals(s)
	labelled := positives + negatives
	return min(positives, negatives) < rare*labelled || labelled > 0 && labelled < 2*rare*s.Point.Volume().Total()
}

// Scores plots the two classes' distributions, as they were labelled, over that of any cases without a label.
func Scores(s *analysis.Results, axis ScoreAxis) *Plot {
	edges, m := axis.edges(), s.Focus
	positives, negatives, unlabelled := make([]float64, len(edges)-1), make([]float64, len(edges)-1), make([]float64, len(edges)-1)
	for i := range positives {
		positives[i], negatives[i] = m.Uncorrected.Between(edges[i], edges[i+1])
		unlabelled[i] = m.WithoutLabel(edges[i], edges[i+1])
	}
	if PerClass(s) {
		allPositives, allNegatives := labelledTotals(s)
		divide(positives, allPositives)
		divide(negatives, allNegatives)
		// A few stray blanks must not tower over the classes.
		divide(unlabelled, max(floats.Sum(unlabelled), allPositives+allNegatives))
	}
	tallest := slices.Max(slices.Concat(positives, negatives, unlabelled))
	p := &Plot{X: axis.Axis}
	switch {
	case PerClass(s):
		p.Y = PercentUpTo("Share of its class", tallest)
	case m.Uncorrected.Weighted():
		p.Y = UpTo("Weight", tallest)
	default:
		p.Y = UpTo("Cases", max(tallest, 4))
	}
	if m.Unlabelled > 0 {
		p.addBars(Series{Line: Faint, Fill: Unlabelled, Thin: true}, edges, unlabelled)
	}
	if zones := s.Focus.Zones; zones != nil {
		p.Clearing = new(axis.Position(zones.Clearing.Threshold))
	}
	negativeFills, positiveFills := [2]Paint{TN, FP}, [2]Paint{FN, TP}
	if s.Focus.LowerIsPositive() {
		negativeFills, positiveFills = [2]Paint{FP, TN}, [2]Paint{TP, FN}
	}
	p.addBars(Series{Line: Negative, Thin: true, Split: &negativeFills}, edges, negatives)
	p.addBars(Series{Line: Positive, Thin: true, Split: &positiveFills}, edges, positives)
	return p
}

// divide leaves the heights of an empty class at 0.
func divide(heights []float64, total float64) {
	for i := 0; i < len(heights) && total > 0; i++ {
		heights[i] /= total
	}
}

// againstThreshold plots measures of the confusion matrix along the score axis,
// in the colours of [Nth].
func againstThreshold(s *analysis.Results, axis ScoreAxis, y Axis, measures ...func(metrics.Counts) metrics.Value) *Plot {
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

// Rates plots precision, recall and, if asked, F-beta against the threshold.
func Rates(s *analysis.Results, axis ScoreAxis, withFBeta bool) *Plot {
	measures := []func(metrics.Counts) metrics.Value{metrics.Counts.Precision, metrics.Counts.Recall}
	if withFBeta {
		measures = append(measures, func(c metrics.Counts) metrics.Value { return c.FBeta(s.Point.Beta) })
	}
	return againstThreshold(s, axis, Unit("Rate"), measures...)
}

// Cost plots the cost of the mistakes against the threshold, with a dot at the least.
// It leaves out costs far above that, which would flatten the part that matters.
func Cost(s *analysis.Results, axis ScoreAxis) *Plot {
	cheapest, all := *s.Focus.Cheapest, s.Point.Counts
	least := s.Cost(cheapest.Counts)
	flagNone, flagAll := s.Cost(metrics.Counts{FN: all.Positives()}), s.Cost(metrics.Counts{FP: all.Negatives()})
	y := UpTo("Cost", min(flagNone+flagAll, max(2.5*least, min(flagNone, flagAll, 10*least), min(flagNone, flagAll)/10)))
	_, top := y.Ends()
	p := againstThreshold(s, axis, y, func(c metrics.Counts) metrics.Value {
		if cost := s.Cost(c); cost <= top {
			return metrics.Value(cost)
		}
		return metrics.Undefined()
	})
	p.Add(Series{Line: Ink, Dots: true}, 1, func(int) (x, y float64) { return cheapest.Threshold, least })
	return p
}

// Calibration plots what the scores promised against what happened, over bars that show where the scores lie.
func Calibration(s *analysis.Results) *Plot {
	const bins, tallest = 40, 0.2
	p := &Plot{X: Unit("Score"), Y: Unit("Share that is positive")}
	if s.Confusion != nil {
		p.X, p.Y = Unit("Confidence"), Unit("Share that is right")
	}
	edges, heights := make([]float64, bins+1), make([]float64, bins)
	for i := range heights {
		edges[i+1] = float64(i+1) / bins
		positives, negatives := s.Focus.Between(cmp.Or(edges[i], -1), edges[i+1])
		heights[i] = positives + negatives
	}
	floats.Scale(tallest/slices.Max(heights), heights)
	p.addBars(Series{Fill: Area, Line: Faint, Thin: true}, edges, heights)

	reliability := s.Focus.Reliability
	p.addBand(reliability.Band)
	p.AddGuide(diagonal)
	curve := reliability.Curve
	p.Add(Series{Line: Curve, Thin: true, Dots: len(curve) == 1}, len(curve), func(i int) (x, y float64) { return curve[i][0], curve[i][1] })

	// The curve is bold only where enough cases stand behind it.
	low, high := knownRange(reliability.Band)
	fit := metrics.Recalibration{Knots: curve}
	p.Add(Series{Line: Curve}, len(curve), func(i int) (x, y float64) {
		x = min(max(curve[i][0], low), high)
		return x, fit.Probability(x)
	})
	return p
}

// knownRange is where a band, which may be nil, is narrow enough to say something. It is NaN if that is nowhere.
func knownRange(band metrics.Band) (low, high float64) {
	const widest = 0.5
	if band == nil {
		return 0, 1
	}
	narrow := slices.DeleteFunc(slices.Clone(band), func(b metrics.Bounds) bool { return b.High-b.Low > widest })
	if len(narrow) == 0 {
		return math.NaN(), math.NaN()
	}
	return narrow[0].X, narrow[len(narrow)-1].X
}
