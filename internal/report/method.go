package report

import (
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics/weakspots"
)

var (
	methodRows      = i18n.Phrase("{{if .format}}The file was read as {{.format}}. {{end}}{{count .used}} rows were used; the filter left out {{count .filtered}}, and {{count .skipped}} were skipped.")
	methodAreas     = i18n.Phrase("The AUC is the trapezoid area under the ROC curve, in which a tie counts half. Average precision is summed in steps.").With()
	methodIntervals = i18n.Phrase("Intervals are {{.level}}: DeLong’s for the AUC, {{.rates}} for rates, and by the log method for ratios. They take the cases to be independent.")
	methodPairs     = i18n.Phrase("Models are compared by {{.test}}, two-sided, with Holm’s correction over the pairs.")
	methodBaseline  = i18n.Phrase("The baseline was read with the same options, and its cases are taken to be other cases. {{.overview}}")
	methodSpots     = i18n.Phrase("For weak spots, each slice of {{list .columns}}, and each pair of slices, was tested against the other rows for a higher miss rate or false-alarm rate, " +
		"by Fisher’s exact test. Holm’s correction holds the chance of any false finding to {{percent .level}}. A pair is listed only if it is worse than each of its parts.")
)

// Method says how a report's numbers were made.
func (s *Scene) Method(r *Report) []i18n.Message {
	method := []i18n.Message{methodRows.With("format", r.Format, "used", r.Rows, "filtered", r.Filtered, "skipped", r.Skipped), methodAreas}
	if goal := s.Goal(); goal.String() != "" {
		method = append(method, goal)
	}
	if s.Many != nil {
		method = append(method, s.manyMethod())
	} else if !s.Data.Weighted() {
		if method = append(method, methodIntervals.With("level", s.Point.Level(), "rates", s.Point.RateMethod())); len(r.Comparisons) > 0 {
			method = append(method, methodPairs.With("test", s.TestName()))
		}
	}
	if r.Baseline != nil {
		method = append(method, methodBaseline.With("overview", Describe(s.Lang, r.Baseline.Data)))
	}
	if r.WeakSpots != nil && r.WeakSpots.Tested > 0 {
		method = append(method, methodSpots.With("columns", r.WeakSpots.Columns, "level", weakspots.Level))
	}
	return method
}
