package report

import (
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// Rate is a share of some cases, by which groups are compared.
type Rate struct {
	Key string
	// Name heads a column, and Noun stands in a sentence. Of says what it is a share of.
	Name, Noun, Of i18n.Message
	Value          func(metrics.Counts) metrics.Value
	// Trials is what the rate divides by.
	hits, Trials func(metrics.Counts) float64
}

func rate(key string, name, noun, of i18n.Phrase, value func(metrics.Counts) metrics.Value, hits, trials func(metrics.Counts) float64) Rate {
	return Rate{key, name.With(), noun.With(), of.With(), value, hits, trials}
}

func caught(c metrics.Counts) float64 { return c.TP }

// Rates lists those of two classes.
var Rates = []Rate{
	rate("recall", "Recall", "recall", "positives", metrics.Counts.Recall, caught, metrics.Counts.Positives),
	rate("fpr", "FPR", "FPR", "negatives", metrics.Counts.FPR, func(c metrics.Counts) float64 { return c.FP }, metrics.Counts.Negatives),
	rate("flagged", "Share flagged", "the share flagged", "cases", metrics.Counts.FlaggedShare, metrics.Counts.Flagged, metrics.Counts.Total),
	rate("precision", "Precision", "precision", "flagged cases", metrics.Counts.Precision, caught, metrics.Counts.Flagged),
}

// classRates are those of many classes, whose positives are the right predictions.
var classRates = []Rate{
	rate("accuracy", "Accuracy", "accuracy", "cases", metrics.Counts.Prevalence, metrics.Counts.Positives, metrics.Counts.Total),
	rate("coverage", "Coverage", "coverage", "cases", metrics.Counts.FlaggedShare, metrics.Counts.Flagged, metrics.Counts.Total),
	rate("answered_accuracy", "Accuracy of answers", "the accuracy of answers", "answered cases", metrics.Counts.Precision, caught, metrics.Counts.Flagged),
}

// Rates lists those by which the scene's groups are compared.
func (s *Scene) Rates() []Rate {
	switch {
	case !s.IsMultiClass():
		return Rates
	case s.Data.Many.HasConfidence:
		return classRates
	}
	return classRates[:1]
}

// Rate returns the one that the view plots.
func (s *Scene) Rate() Rate {
	return s.Rates()[max(0, slices.IndexFunc(s.Rates(), func(r Rate) bool { return r.Key == s.View.Rate }))]
}

// Interval is nil where the counts are not of independent cases.
func (r Rate) Interval(p Point) *metrics.Interval {
	if p.weighted || p.pooled {
		return nil
	}
	return p.confidence.Rate(r.hits(p.Counts), r.Trials(p.Counts))
}

// cases returns how many of a group's cases the rate rests on. With weights it counts
// rows, and for precision all of them, since only their weight is known to be flagged.
func (r Rate) cases(g GroupReport) float64 {
	if !g.Point.weighted {
		return r.Trials(g.Point.Counts)
	}
	return r.Trials(metrics.Counts{TP: float64(g.Positives), FP: float64(g.Negatives)})
}

// TooSmall reports whether a group has too few cases to tell its rate.
func (r Rate) TooSmall(g GroupReport) bool {
	return r.cases(g) < FewCases || !r.Value(g.Point.Counts).Defined()
}
