package report

import (
	"cmp"
	"math"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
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
	confidence metrics.Confidence
	ofRisks    bool
}

// PointOf returns the point of a 2×2 table, which has no threshold.
func PointOf(c metrics.Counts, v param.View) Point {
	return Point{Threshold: math.NaN(), Counts: c, Beta: v.Goal.Beta, Value: metrics.Undefined(), prevalence: v.Prevalence, confidence: v.Confidence}
}

// AreRisks reports whether a ranking's scores can be probabilities of being positive.
func AreRisks(r *metrics.Ranking) bool { return r.InUnitRange() && !r.LowerIsPositive() }

// pointOf returns a ranking's point at a threshold, under the scene's view.
func (s *Scene) pointOf(r *metrics.Ranking, threshold float64) Point {
	v := &s.View
	p := PointOf(r.Counts(threshold, v.Ties), *v)
	p.Threshold, p.weighted, p.ofRisks = threshold, r.Weighted(), AreRisks(r)
	if amounts, ok := r.Amounts(threshold, v.Ties); ok {
		if p.Amounts = new(amounts); v.Goal.Aim == metrics.BestValue || v.Goal.CostReview > 0 {
			p.Value = metrics.Value(metrics.NetValue(p.Counts, amounts, v.Goal.CostReview))
		}
	}
	return p
}

// PointAt returns the focus model's point at another threshold.
func (s *Scene) PointAt(threshold float64) Point { return s.pointOf(s.Focus.Ranking, threshold) }

// Of computes a metric.
func (p Point) Of(d metrics.Definition) metrics.Value {
	if !p.ofRisks {
		return d.Of(p.Counts, p.Beta)
	}
	return d.At(p.Counts, p.Beta, p.Threshold)
}

// Interval says how sure a metric is. It is nil with weights, or if the metric has none here.
func (p Point) Interval(d metrics.Definition) *metrics.Interval {
	if p.weighted || p.pooled || d.Interval == nil {
		return nil
	}
	return d.Interval(p.Counts, p.confidence)
}

// Level writes the level of its intervals, as in 95%.
func (p Point) Level() string {
	return number.ExactPercent(cmp.Or(p.confidence.Level, metrics.UsualLevel))
}

var rateMethods = map[bool]i18n.Message{false: i18n.Phrase("Wilson’s").With(), true: i18n.Phrase("Clopper and Pearson’s").With()}

// RateMethod says whose intervals its rates have.
func (p Point) RateMethod() i18n.Message { return rateMethods[p.confidence.Exact] }

// Metric returns the definition with a key that is known to exist.
func Metric(key string) metrics.Definition {
	d, _ := metrics.Lookup(key)
	return d
}

// Shown writes a metric: a ratio that may be large, or else a rate.
func Shown[T ~float64](r i18n.Reader, d metrics.Definition, value T) string {
	if (d.Method == metrics.Simel || d.Method == metrics.Woolf) && value >= 1 {
		return number.Short(value, 4)
	}
	return i18n.Rate(r, value)
}

// ShownInterval writes a metric's interval, which may be absent.
func ShownInterval(r i18n.Reader, d metrics.Definition, i *metrics.Interval) string {
	if i == nil {
		return i18n.T(r, number.Undefined)
	}
	return i18n.Range(r, Shown(r, d, i[0]), Shown(r, d, i[1]))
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
	fields := object{"tp", p.TP, "fp", p.FP, "fn", p.FN, "tn", p.TN}
	if !math.IsNaN(p.Threshold) {
		fields = append(object{"threshold", p.Threshold}, fields...)
	}
	var intervals object
	for _, d := range metrics.Definitions() {
		if fields = append(fields, d.Key, p.Of(d)); d.Interval != nil {
			intervals = append(intervals, d.Key, p.Interval(d))
		}
	}
	fields = append(fields, "intervals", intervals, "at_prevalence", atPrevalence)

	if a := p.Amounts; a != nil {
		fields = append(fields, "amounts", object{"tp", a.TP, "fp", a.FP, "fn", a.FN, "tn", a.TN})
	}
	if p.Value.Defined() {
		fields = append(fields, "value", p.Value)
	}
	return fields.MarshalJSON()
}

var (
	money    = i18n.Phrase("In {{quote .column}}, it catches {{amount .caught}} ({{percent .share}} of what is at stake), misses {{amount .missed}}, and wrongly holds {{amount .held}}.")
	netValue = i18n.Phrase("After {{amount .reviews}} for reviews, that leaves {{amount .value}}.")
)

// Money says what a point does to the amounts. It is zero if there are none.
func (s *Scene) Money(p Point) i18n.Message {
	a := p.Amounts
	if a == nil {
		return i18n.Message{}
	}
	sums := money.With("column", s.Data.Amount, "caught", a.TP, "share", a.Recall(), "missed", a.FN, "held", a.FP)
	if !p.Value.Defined() {
		return sums
	}
	return i18n.Sentences(sums, netValue.With("reviews", a.TP-float64(p.Value), "value", p.Value))
}

var flags = i18n.Phrase("Flags {{count .flagged}} of {{count .total}}: catches {{percent .recall}} of positives, with {{count .n}} false {{if one .n}}alarm{{else}}alarms{{end}}.")

// Sentence says what the threshold does.
func (p Point) Sentence() i18n.Message {
	return flags.With("flagged", p.Flagged(), "total", p.Total(), "recall", p.Recall(), "n", p.FP)
}

// MetricName is a metric's name, with the β that F-beta was given.
func MetricName(r i18n.Reader, d metrics.Definition, beta float64) string {
	if d.Key == "f_beta" {
		return i18n.T(r, "F-beta (β={{.beta}})", "beta", number.Short(beta, 4))
	}
	return Defined(r, d.Name)
}

// Defined words a text from the definitions in the package metrics, which as a library has only English.
func Defined(r i18n.Reader, text string) string { return i18n.Phrase(text).In(r) }
