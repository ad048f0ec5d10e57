package report

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// Point is the state of affairs at one threshold.
type Point struct {
	Threshold float64
	metrics.Counts
	Beta float64

	weighted   bool
	prevalence float64
}

// pointOf returns a ranking's point at a threshold, under the scene's view.
func (s *Scene) pointOf(r *metrics.Ranking, threshold float64) Point {
	return Point{threshold, r.Counts(threshold, s.View.Ties), s.View.Goal.Beta, s.Data.Weighted(), s.View.Prevalence}
}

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
	fields := []any{"threshold", p.Threshold, "tp", p.TP, "fp", p.FP, "fn", p.FN, "tn", p.TN}
	for _, d := range metrics.Definitions() {
		fields = append(fields, d.Key, d.Of(p.Counts, p.Beta))
	}
	fields = append(fields, "intervals", p.Intervals(), "at_prevalence", atPrevalence)

	var object bytes.Buffer
	for i := 0; i < len(fields); i += 2 {
		value, err := json.Marshal(fields[i+1])
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&object, ",%q:%s", fields[i], value)
	}
	return fmt.Appendf(nil, "{%s}", object.Bytes()[1:]), nil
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
