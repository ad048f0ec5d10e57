package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// Class is one of many classes against the rest, or one of many labels.
type Class struct {
	Name string
	// Cases counts those that really have it, whatever their weights.
	Cases int
	// Point is what the predictions give. Only a label's has a threshold.
	Point
	AUC, AveragePrecision metrics.Value
	AUCEstimate           metrics.Estimate
	// Curve is nil unless it has scores, and cases of both kinds.
	Curve []metrics.Cut
}

// ClassEstimates gives the intervals of a class's precision, recall and F1, at a view's level.
func ClassEstimates(c Class, v *param.View) map[string]IntervalEstimate {
	c.Confidence = v.Confidence
	all := map[string]IntervalEstimate{}
	for _, m := range predictionMetrics {
		all[m.Key] = c.Estimate(Metric(m.Key))
	}
	return all
}

// ClassMetric is a number that each class has, and that is averaged over them.
type ClassMetric struct {
	Key  string
	Name i18n.Phrase
	Of   func(Class) metrics.Value
}

// Those that are spoken of by name.
var (
	F1Metric               = ClassMetric{"f1", "F1", Class.F1}
	AUCMetric              = ClassMetric{"auc", "AUC", func(c Class) metrics.Value { return c.AUC }}
	AveragePrecisionMetric = ClassMetric{"average_precision", "Average precision", func(c Class) metrics.Value { return c.AveragePrecision }}
)

var (
	predictionMetrics = []ClassMetric{{"precision", "Precision", Class.Precision}, {"recall", "Recall", Class.Recall}, F1Metric}
	// ClassMetrics lists them all.
	ClassMetrics = slices.Concat(predictionMetrics, []ClassMetric{AUCMetric, AveragePrecisionMetric})
)

// Average is one way to sum the classes up. Its values have the keys of [ClassMetrics].
type Average struct {
	Key    string
	Name   i18n.Phrase
	Values map[string]metrics.Value
}

// Classes is the numbers of each of many classes or labels.
type Classes struct {
	Each []Class
	// Averages starts with the macro average.
	Averages []Average
	// HasScores is false where there are only predictions, and so no curves or areas.
	HasScores bool
}

func newClasses(each []Class, hasScores bool) *Classes {
	c := &Classes{Each: each, HasScores: hasScores}
	c.addAverage("macro", "Macro average", func(m ClassMetric) metrics.Value {
		return multiclass.Macro(each, m.Of)
	})
	c.addAverage("weighted", "Weighted average", func(m ClassMetric) metrics.Value {
		return multiclass.Weighted(each, m.Of, Class.Positives)
	})
	return c
}

func (c *Classes) addAverage(key string, name i18n.Phrase, of func(ClassMetric) metrics.Value) {
	values := map[string]metrics.Value{}
	for _, m := range ClassMetrics {
		values[m.Key] = of(m)
	}
	c.Averages = append(c.Averages, Average{key, name, values})
}

// Metrics lists those that the classes have.
func (c *Classes) Metrics() []ClassMetric {
	if c.HasScores {
		return ClassMetrics
	}
	return predictionMetrics
}

// Macro returns the macro average of one of [ClassMetrics].
func (c *Classes) Macro(key string) metrics.Value { return c.Averages[0].Values[key] }

// Sorted lists the classes' indexes: by a metric, the worst first; by "cases", the most first; or else as they are.
func (c *Classes) Sorted(key string) []int {
	rank := func(Class) float64 { return 0 }
	if key == "cases" {
		rank = func(class Class) float64 { return -class.Positives() }
	}
	for _, metric := range ClassMetrics {
		if metric.Key == key {
			rank = func(class Class) float64 { return undefinedLast(metric.Of(class)) }
		}
	}
	order := make([]int, len(c.Each))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(c.Each[a]), rank(c.Each[b])) })
	return order
}

func undefinedLast(v metrics.Value) float64 {
	if !v.Defined() {
		return math.Inf(1)
	}
	return float64(v)
}

// WithCurves lists the classes that have a curve, in their own order. Of more than most, it keeps those that rank worst.
func (c *Classes) WithCurves(most int) (classes []Class) {
	worst := slices.DeleteFunc(c.Sorted("auc"), func(i int) bool { return c.Each[i].Curve == nil })
	worst = worst[:min(most, len(worst))]
	slices.Sort(worst)
	for _, i := range worst {
		classes = append(classes, c.Each[i])
	}
	return classes
}
