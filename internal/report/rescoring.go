package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

var (
	skippedOf = i18n.Phrase("The skipped rows that have a label are " +
		"{{percent .positives}} of the positives and {{percent .negatives}} of the negatives.")
	uneven = i18n.Phrase("{{quote .model}} has no score for {{percent .positives}} of the positives but {{percent .negatives}} of the " +
		"negatives, " +
		"and the numbers leave those out. If they are cleared in use, recall is {{rate .recall}} and not {{rate .shown}}; " +
		"if they are flagged, FPR is {{rate .fpr}} and not {{rate .shownFPR}}.")
	countedAs = i18n.Phrase("A case with no score counts as {{if .flagged}}flagged{{else}}cleared{{end}}.")
)

func skipsByClass(d *analysis.Description) i18n.Message {
	if d.SkippedOf == [2]int{} || d.Chosen.PerCluster != "" { // rows are skipped, and clusters are counted
		return i18n.Message{}
	}
	share := func(class int) float64 {
		return float64(d.SkippedOf[class]) / float64(d.SkippedOf[class]+d.Size[class])
	}
	return skippedOf.With("positives", share(analysis.Positive), "negatives", share(analysis.Negative))
}

func unevenSkips(m *analysis.Model) []problem.Note {
	positives, negatives := m.Unscored[analysis.Positive], m.Unscored[analysis.Negative]
	lacking := metrics.Counts{
		TP: float64(positives.Cases), FN: float64(m.Size[analysis.Positive]),
		FP: float64(negatives.Cases), TN: float64(m.Size[analysis.Negative]),
	}
	a, b := metrics.Wilson(lacking.TP, lacking.Positives()), metrics.Wilson(lacking.FP, lacking.Negatives())
	if m.CountsUnscored() || a == nil || b == nil || a[0] <= b[1] && b[0] <= a[1] {
		return nil
	}
	cleared, flagged := m.Point.Counts, m.Point.Counts
	cleared.FN += positives.Weight
	flagged.FP += negatives.Weight
	return note(warning.UnevenSkips, uneven.With("model", m.Name, "positives", lacking.Recall(), "negatives", lacking.FPR(),
		"recall", cleared.Recall(), "shown", m.Point.Recall(), "fpr", flagged.FPR(), "shownFPR", m.Point.FPR()))
}

func countedUnscored(d *analysis.Description) i18n.Message {
	if d.Chosen.MissingAs == "" {
		return i18n.Message{}
	}
	return countedAs.With("flagged", d.Chosen.MissingAs == param.MissingFlag)
}

func recalibrated(d *analysis.Description) i18n.Message {
	if len(d.Models) == 0 || d.Models[0].Raw == nil {
		return i18n.Message{}
	}
	return i18n.Phrase("The scores are recalibrated.").With()
}

func rescoringCaveat(r *analysis.Results) i18n.Message {
	return i18n.Sentences(countedUnscored(r.Data), recalibrated(r.Data))
}

var fittedBy = i18n.Phrase("The scores were replaced by probabilities, from {{if .isotonic}}isotonic{{else}}logistic{{end}} regression " +
	"on {{if .conditions}}the {{count .rows}} rows where {{all .conditions}}{{else}}these rows{{end}}.")

// Recalibrated says how the probabilities were fitted. It is zero if the scores are the file's own.
func Recalibrated(r *analysis.Results) i18n.Message {
	if r.Focus.Raw == nil {
		return i18n.Message{}
	}
	rows, conditions := r.Data.Rows(), []i18n.Message(nil)
	if r.Tuning != nil {
		rows, conditions = r.Tuning.Data.Rows(), Conditions(r.Tuning.Data)
	}
	return fittedBy.With("isotonic", r.View.Recalibrate == param.Isotonic, "rows", rows, "conditions", conditions)
}

// BrierPart is one of the three that make up a Brier score.
type BrierPart struct {
	Key  string
	Name i18n.Phrase
	of   func(metrics.BrierParts) float64
}

// BrierParts lists them.
var BrierParts = []BrierPart{
	{"miscalibration", "Miscalibration", func(p metrics.BrierParts) float64 { return p.Miscalibration }},
	{"discrimination", "Discrimination", func(p metrics.BrierParts) float64 { return p.Discrimination }},
	{"uncertainty", "Uncertainty", func(p metrics.BrierParts) float64 { return p.Uncertainty }},
}

// Of is undefined for scores that are not probabilities.
func (p BrierPart) Of(m *analysis.Model) metrics.Value {
	if m.Reliability.Reliability == nil {
		return metrics.Undefined()
	}
	return metrics.Value(p.of(m.Reliability.BrierParts))
}
