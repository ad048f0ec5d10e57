package report

import (
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// Point is the state of affairs at one threshold.
type Point struct {
	Threshold float64
	metrics.Counts
	Beta float64
	// Amounts is nil without an amount column.
	Amounts *metrics.Counts
	// Value is the amount caught less the reviews. It is undefined unless those have a price.
	Value metrics.Value

	weighted   bool
	pooled     bool // over many labels
	prevalence float64
}

// pointOf returns a ranking's point at a threshold, under the scene's view.
func (s *Scene) pointOf(r *metrics.Ranking, threshold float64) Point {
	v := &s.View
	p := Point{Threshold: threshold, Counts: r.Counts(threshold, v.Ties), Beta: v.Goal.Beta, Value: metrics.Undefined(), weighted: r.Weighted(), prevalence: v.Prevalence}
	if amounts, ok := r.Amounts(threshold, v.Ties); ok {
		if p.Amounts = new(amounts); v.Goal.Aim == metrics.BestValue || v.Goal.CostReview > 0 {
			p.Value = metrics.Value(metrics.NetValue(p.Counts, amounts, v.Goal.CostReview))
		}
	}
	return p
}

// PointAt returns the focus model's point at another threshold.
func (s *Scene) PointAt(threshold float64) Point { return s.pointOf(s.Focus.Ranking, threshold) }

// Intervals holds Wilson's intervals. Each is nil with weights, or if its rate is
// undefined.
type Intervals struct {
	Precision   *metrics.Interval `json:"precision"`
	Recall      *metrics.Interval `json:"recall"`
	Specificity *metrics.Interval `json:"specificity"`
}

// Of returns the interval for a metric's key, and whether that metric has one.
func (i Intervals) Of(key string) (interval *metrics.Interval, has bool) {
	interval, has = map[string]*metrics.Interval{"precision": i.Precision, "recall": i.Recall, "specificity": i.Specificity}[key]
	return interval, has
}

// Intervals says how sure the main rates are.
func (p Point) Intervals() Intervals {
	if p.weighted {
		return Intervals{}
	}
	return Intervals{metrics.Wilson(p.TP, p.Flagged()), metrics.Wilson(p.TP, p.Positives()), metrics.Wilson(p.TN, p.Negatives())}
}

// productionCases is the number of cases that [Point.InProduction] imagines.
const productionCases = 10_000

// InProduction returns the counts expected at the view's prevalence, if it has one.
func (p Point) InProduction() (counts metrics.Counts, asked bool) {
	return p.AtPrevalence(p.prevalence, productionCases), p.prevalence > 0
}

// MarshalJSON writes the counts, then every defined metric under its key.
func (p Point) MarshalJSON() ([]byte, error) {
	var atPrevalence any
	if c, asked := p.InProduction(); asked {
		atPrevalence = map[string]metrics.Value{
			"prevalence": metrics.Value(p.prevalence), "precision": c.Precision(), "npv": c.NPV(),
			"alerts_per_10000": metrics.Value(c.Flagged()), "misses_per_10000": metrics.Value(c.FN),
		}
	}
	fields := object{"threshold", p.Threshold, "tp", p.TP, "fp", p.FP, "fn", p.FN, "tn", p.TN}
	for _, d := range metrics.Definitions() {
		fields = append(fields, d.Key, d.Of(p.Counts, p.Beta))
	}
	fields = append(fields, "intervals", p.Intervals(), "at_prevalence", atPrevalence)

	if a := p.Amounts; a != nil {
		fields = append(fields, "amounts", object{"tp", a.TP, "fp", a.FP, "fn", a.FN, "tn", a.TN})
	}
	if p.Value.Defined() {
		fields = append(fields, "value", p.Value)
	}
	return fields.MarshalJSON()
}

var (
	money    = message.Define("point.money", "In {{quote .column}}, it catches {{amount .caught}} ({{percent .share}} of what is at stake), misses {{amount .missed}}, and wrongly holds {{amount .held}}.")
	netValue = message.Define("point.value", "After {{amount .reviews}} for reviews, that leaves {{amount .value}}.")
)

// Money says what a point does to the amounts. It is zero if there are none.
func (s *Scene) Money(p Point) message.Message {
	a := p.Amounts
	if a == nil {
		return message.Message{}
	}
	sums := money.With("column", s.Data.Amount, "caught", a.TP, "share", a.Recall(), "missed", a.FN, "held", a.FP)
	if !p.Value.Defined() {
		return sums
	}
	return message.Sentences(sums, netValue.With("reviews", a.TP-float64(p.Value), "value", p.Value))
}

var flags = message.DefineCounted("point.sentence",
	"Flags {{count .flagged}} of {{count .total}}: catches {{percent .recall}} of positives, with 1 false alarm.",
	"Flags {{count .flagged}} of {{count .total}}: catches {{percent .recall}} of positives, with {{count .n}} false alarms.")

// Sentence says what the threshold does.
func (p Point) Sentence() string {
	return flags.With("flagged", p.Flagged(), "total", p.Total(), "recall", p.Recall(), "n", p.FP).String()
}

// MetricName is a metric's name, with the β that F-beta was given.
func MetricName(d metrics.Definition, beta float64) string {
	if d.Key == "f_beta" {
		return "F-beta (β=" + number.Short(beta, 4) + ")"
	}
	return d.Name
}
