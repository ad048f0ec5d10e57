package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics/planning"
)

// Plan is the size of a study: one that is to show an AUC, or else to estimate a rate.
type Plan struct {
	param.StudyPlan
	Test     *planning.AUC
	Estimate *planning.Rate
	// Positives and Negatives are 0 for an estimate.
	Positives, Negatives, Cases float64
}

var (
	oneQuestion = problem.Define(problem.BadParameter, "Give one of auc, recall and specificity: what the study expects to find.")
	forEstimate = i18n.Phrase("given with recall or specificity")
)

// NewPlan answers what q asks. It gives nil, and a problem in q, if that is not a whole question.
func NewPlan(q *query.Reader, o param.Options) *Plan {
	p := &Plan{StudyPlan: o.Plan}
	asked := slices.DeleteFunc([]float64{p.AUC, p.Recall, p.Specificity}, func(x float64) bool { return x == 0 })
	switch {
	case len(asked) != 1:
		if q.Err() == nil {
			q.Blame("auc", oneQuestion.With())
		}
		return nil
	case p.AUC > 0:
		p.Test = &planning.AUC{AUC: p.AUC, Alpha: p.Alpha, Ratio: p.Ratio}
		p.Positives, p.Negatives = p.Test.Cases(p.Power)
		p.Cases = p.Positives + p.Negatives
		return p
	case p.Margin == 0:
		q.Reject("margin", forEstimate.With())
		return nil
	case p.Prevalence == 0:
		q.Reject("prevalence", forEstimate.With())
		return nil
	}
	p.Estimate = &planning.Rate{Expected: p.Recall, Share: p.Prevalence, Confidence: o.Confidence}
	if p.Specificity > 0 {
		p.Estimate.Expected = p.Specificity
		p.Estimate.Share = 1 - p.Prevalence
	}
	p.Cases = p.Estimate.Cases(p.Margin)
	return p
}
