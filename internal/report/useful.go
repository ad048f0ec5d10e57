package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

var (
	beforeTest   = i18n.Phrase("Before the test, the chance of being positive is {{percent .before}}.")
	afterFlag    = i18n.Phrase("A flag makes it {{percent .after}}.")
	afterNoFlag  = i18n.Phrase("No flag makes it {{percent .after}}.")
	flaggedCrowd = i18n.Phrase("{{count .all}} are flagged: {{count .positives}} positive, {{count .negatives}} negative")
	leftCrowd    = i18n.Phrase("{{count .all}} are not flagged: {{count .positives}} positive, {{count .negatives}} negative")
	noBenefit    = i18n.Phrase("Net benefit needs a threshold from 0 to below 1.")
	benefit      = i18n.Phrase("At a risk of {{percent .risk}}, the model’s net benefit is {{rate .own}}, " +
		"against {{rate .all}} for treating all and 0 for treating none.")
)

// PeopleFinding goes from the probability before the test to those after it.
func PeopleFinding(p analysis.People) i18n.Message {
	parts := []i18n.Message{beforeTest.With("before", p.Exact.Prevalence())}
	if after := p.Exact.Precision(); after.Defined() {
		parts = append(parts, afterFlag.With("after", after))
	}
	if after := 1 - p.Exact.NPV(); after.Defined() {
		parts = append(parts, afterNoFlag.With("after", after))
	}
	return i18n.Sentences(parts...)
}

// PeopleCaptions describes those who are flagged, and those who are not.
func PeopleCaptions(p analysis.People) [2]i18n.Message {
	c := p.Whole
	return [2]i18n.Message{
		flaggedCrowd.With("all", c.Flagged(), "positives", c.TP, "negatives", c.FP),
		leftCrowd.With("all", c.FN+c.TN, "positives", c.FN, "negatives", c.TN),
	}
}

// Benefit compares acting on a model at its threshold with treating all or none.
func Benefit(p analysis.Point) i18n.Message {
	own := p.Of(analysis.Metric("net_benefit"))
	if !own.Defined() {
		return noBenefit.With()
	}
	treatAll := metrics.Counts{TP: p.Positives(), FP: p.Negatives()}
	return benefit.With("risk", p.Threshold, "own", own, "all", treatAll.NetBenefit(p.Threshold))
}
