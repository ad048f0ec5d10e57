package report

import (
	"cmp"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// People is what a test does to a thousand people.
type People struct {
	// Whole is rounded, and Exact is not.
	Whole, Exact metrics.Counts
}

// People takes the view's prevalence as the probability before the test, or else the point's own. It
// reports false unless there are both classes.
func (p Point) People() (People, bool) {
	const thousand = 1000
	exact := p.AtPrevalence(cmp.Or(p.prevalence, float64(p.Prevalence())), thousand)
	return People{exact.Rounded(), exact}, p.Positives() > 0 && p.Negatives() > 0
}

var (
	beforeTest   = i18n.Phrase("Before the test, the chance of being positive is {{percent .before}}.")
	afterFlag    = i18n.Phrase("A flag makes it {{percent .after}}.")
	afterNoFlag  = i18n.Phrase("No flag makes it {{percent .after}}.")
	flaggedCrowd = i18n.Phrase("{{count .all}} are flagged: {{count .positives}} positive, {{count .negatives}} negative")
	leftCrowd    = i18n.Phrase("{{count .all}} are not flagged: {{count .positives}} positive, {{count .negatives}} negative")
)

// Finding goes from the probability before the test to those after it.
func (p People) Finding() i18n.Message {
	parts := []i18n.Message{beforeTest.With("before", p.Exact.Prevalence())}
	if after := p.Exact.Precision(); after.Defined() {
		parts = append(parts, afterFlag.With("after", after))
	}
	if after := 1 - p.Exact.NPV(); after.Defined() {
		parts = append(parts, afterNoFlag.With("after", after))
	}
	return i18n.Sentences(parts...)
}

// Captions describes those who are flagged, and those who are not.
func (p People) Captions() [2]i18n.Message {
	c := p.Whole
	return [2]i18n.Message{flaggedCrowd.With("all", c.Flagged(), "positives", c.TP, "negatives", c.FP), leftCrowd.With("all", c.FN+c.TN, "positives", c.FN, "negatives", c.TN)}
}

var (
	benefit   = i18n.Phrase("At a risk of {{percent .risk}}, the model’s net benefit is {{rate .own}}, against {{rate .all}} for treating all and 0 for treating none.")
	noBenefit = i18n.Phrase("Net benefit needs a threshold from 0 to below 1.")
)

// Benefit compares acting on the focus model at its threshold with treating all or none.
func (s *Scene) Benefit() i18n.Message {
	p := s.Point
	own := p.Of(Metric("net_benefit"))
	if !own.Defined() {
		return noBenefit.With()
	}
	return benefit.With("risk", p.Threshold, "own", own, "all", metrics.Counts{TP: p.Positives(), FP: p.Negatives()}.NetBenefit(p.Threshold))
}
