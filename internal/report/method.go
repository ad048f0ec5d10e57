package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics/weakspots"
)

var (
	methodRows = i18n.Phrase("{{if .format}}The file was read as {{.format}}. {{end}}{{count .used}} rows were used; " +
		"the filter left out {{count .filtered}}, and {{count .skipped}} were skipped.")
	methodAreas = i18n.Phrase(
		"The AUC is the trapezoid area under the ROC curve, in which a tie counts half. Average precision is summed in steps.")
	methodBaseline = i18n.Phrase("The baseline was read with the same options. {{.overview}}")
	methodSpots    = i18n.Phrase(
		"For weak spots, each slice of {{list .columns}}, and each pair of slices, was tested against the other rows " +
			"for a higher rate of mistakes, by Fisher’s exact test{{if not .plain}} at their effective numbers of cases{{end}}. " +
			"{{if .rankings}}Each slice was also tested for a lower AUC than its column’s others. {{end}}" +
			"Holm’s correction holds the chance of any false finding to " +
			"{{percent .level}}. " +
			"A pair is listed only if it is worse than each of its parts.")
)

// Method says how the numbers were made.
func Method(r *analysis.Results) []i18n.Message {
	d := r.Data
	var areas i18n.Message
	if !d.IsBlind() {
		areas = methodAreas.With()
	}
	method := []i18n.Message{
		methodRows.With("format", d.Header.Reading.Format, "used", d.Rows(), "filtered", d.Filtered, "skipped", d.Skipped),
		PartialMethod(r, func() string { return "(Uno and others, 2007)" }),
		areas,
		Goal(r),
		RuleMethod(r),
		IntervalMethod(r),
		wordingOf(d).method(r),
	}
	if r.Baseline != nil {
		method = append(method, methodBaseline.With("overview", Describe(r.Baseline.Then.Data)))
	}
	if r.WeakSpots != nil && r.WeakSpots.Tested > 0 {
		w, isPlain := r.WeakSpots, r.Point.IsPlain()
		ranks := w.RankingsTested > 0
		method = append(method, methodSpots.With("columns", w.Columns, "plain", isPlain, "rankings", ranks, "level", weakspots.Level))
	}
	return slices.DeleteFunc(method, i18n.Message.IsZero)
}
