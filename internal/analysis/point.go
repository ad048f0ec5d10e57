package analysis

import (
	"cmp"
	"math"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// Point is the confusion matrix at one threshold, with what is needed to compute any metric from it.
type Point struct {
	// Threshold is NaN for a 2×2 table.
	Threshold float64
	metrics.Cells
	// All, unless nil, has the flagged cases among all with a score, whether or not they have a label. See [Point.Volume].
	All  *metrics.Cells
	Beta float64
	// Amounts is nil without an amount column.
	Amounts *metrics.Counts
	// Value is the amount caught less the cost of the reviews. It is undefined unless those have a price.
	Value metrics.Value
	// ProductionShare is the share of positives that is expected in use, or 0.
	ProductionShare float64
	Confidence      metrics.Confidence
	CostFP, CostFN  float64

	// The counts may be weighted, or pooled over many labels.
	weighted, pooled bool
	// ofRisks means that the threshold is a probability.
	ofRisks bool
}

// PointOf returns the point of a 2×2 table.
func PointOf(c metrics.Counts, v *param.View) Point { return pointOf(c.Plain(), v) }

func pointOf(c metrics.Cells, v *param.View) Point {
	return Point{
		Threshold:       math.NaN(),
		Cells:           c,
		Beta:            v.Goal.Beta,
		Value:           metrics.Undefined(),
		ProductionShare: v.Goal.Prevalence,
		Confidence:      v.Confidence,
		CostFP:          v.Goal.CostFP,
		CostFN:          v.Goal.CostFN,
	}
}

// PointAt returns the point of some scores at a threshold.
func PointAt(scores SortedScores, threshold float64, v *param.View) Point {
	p := pointOf(scores.Cells(threshold, v.Ties), v)
	p.Threshold = threshold
	p.All = scores.CellsOfAll(threshold, v.Ties)
	p.weighted = scores.Weighted()
	p.ofRisks = AreRisks(scores)
	amounts, hasAmounts := scores.Amounts(threshold, v.Ties)
	if !hasAmounts {
		return p
	}
	p.Amounts = new(amounts)
	if v.Goal.Aim == metrics.BestValue || v.Goal.CostReview > 0 {
		p.Value = metrics.Value(metrics.NetValue(p.Counts, amounts, v.Goal.CostReview))
	}
	return p
}

// pool adds up the decisions of several labels.
func pool(points []Point) Point {
	sum := points[0]
	for _, p := range points[1:] {
		sum.Threshold, sum.pooled, sum.All = math.NaN(), true, nil
		sum.Cells = sum.Plus(p.Cells)
		sum.Value += p.Value
		if p.Amounts != nil {
			sum.Amounts = new(multiclass.Pool([]metrics.Counts{*sum.Amounts, *p.Amounts}))
		}
	}
	return sum
}

func poolOver(models []*Model, pick func(*Model) Point) Point {
	points := make([]Point, len(models))
	for i, m := range models {
		points[i] = pick(m)
	}
	return pool(points)
}

func ownPoint(m *Model) Point { return m.Point }

// Overall pools the points of the judged models.
func (r *Results) Overall() Point { return poolOver(r.Judged, ownPoint) }

// OverallTuned is [Results.Overall] on the rows to tune on, which the results must have.
func (r *Results) OverallTuned() Point {
	return poolOver(r.Judged, func(m *Model) Point { return m.Tuned.Point })
}

// Volume returns cells of which only the total and the number flagged are meant. They are of all the cases with a score.
func (p Point) Volume() metrics.Cells { return *cmp.Or(p.All, &p.Cells) }

// Of computes a metric.
func (p Point) Of(d metrics.Definition) metrics.Value {
	if !p.ofRisks {
		return d.Of(p.Counts, p.Beta)
	}
	return d.At(p.Counts, p.Beta, p.Threshold)
}

// HasIntervals is false if there are too few clusters, or the counts are pooled over labels.
func (p Point) HasIntervals() bool {
	return !p.pooled && (p.Cells.HasIntervals() || p.Volume().HasIntervals() && math.IsNaN(p.Total()))
}

// Estimate computes a metric with its interval.
func (p Point) Estimate(d metrics.Definition) IntervalEstimate {
	e := IntervalEstimate{Value: p.Of(d)}
	if p.HasIntervals() {
		e.Interval = p.Interval(d, p.Beta, p.Confidence)
	}
	return e
}

// IsWeighted reports whether its counts are estimates, from weights.
func (p Point) IsWeighted() bool { return p.weighted }

// ClassUnits is how many cases or clusters of equal weight would tell as much of each class.
func (p Point) ClassUnits() [2]float64 {
	return [2]float64{Negative: p.Units(metrics.Counts.Negatives), Positive: p.Units(metrics.Counts.Positives)}
}

// Level writes the level of its intervals, as in 95%.
func (p Point) Level() string {
	return number.ExactPercent(cmp.Or(p.Confidence.Level, metrics.UsualLevel))
}

// InProduction returns the counts that are expected among 10,000 cases in use, if the view says how many of those are positive.
func (p Point) InProduction() (counts metrics.Counts, asked bool) {
	return p.AtPrevalence(p.ProductionShare, 10_000), p.ProductionShare > 0
}

// People is what a test does to a thousand people.
type People struct {
	// Whole is rounded, and Exact is not.
	Whole, Exact metrics.Counts
}

// People takes the view's prevalence as the probability before the test, or else the point's own.
// It reports false unless there are both classes.
func (p Point) People() (People, bool) {
	before := cmp.Or(p.ProductionShare, float64(p.Prevalence()))
	exact := p.AtPrevalence(before, 1000)
	return People{exact.Rounded(), exact}, p.Positives() > 0 && p.Negatives() > 0
}

// Metric returns the definition with a key that is known to exist.
func Metric(key string) metrics.Definition {
	d, _ := metrics.Lookup(key)
	return d
}
