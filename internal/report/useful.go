package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// PeopleWords describe a thousand people who are tested.
type PeopleWords struct {
	Before, AfterFlag, AfterNoFlag i18n.Phrase
	Flagged, Left                  i18n.Phrase
	Positive, Negative             i18n.Phrase
}

// AnyPeople suits any two classes.
var AnyPeople = PeopleWords{
	Before:      "Before the test, the chance of being positive is {{percent .before}}.",
	AfterFlag:   "A flag makes it {{percent .after}}.",
	AfterNoFlag: "No flag makes it {{percent .after}}.",
	Flagged:     "{{count .all}} are flagged: {{count .positives}} positive, {{count .negatives}} negative",
	Left:        "{{count .all}} are not flagged: {{count .positives}} positive, {{count .negatives}} negative",
	Positive:    "Really positive",
	Negative:    "Really negative",
}

var (
	noBenefit = i18n.Phrase("Net benefit needs a threshold from 0 to below 1.")
	benefit   = i18n.Phrase("At a risk of {{percent .risk}}, the model’s net benefit is {{rate .own}}, " +
		"against {{rate .all}} for flagging all and 0 for flagging none.")
)

// Finding goes from the probability before the test to those after it.
func (w PeopleWords) Finding(p analysis.People) i18n.Message {
	parts := []i18n.Message{w.Before.With("before", p.Exact.Prevalence())}
	if after := p.Exact.Precision(); after.Defined() {
		parts = append(parts, w.AfterFlag.With("after", after))
	}
	if after := 1 - p.Exact.NPV(); after.Defined() {
		parts = append(parts, w.AfterNoFlag.With("after", after))
	}
	return i18n.Sentences(parts...)
}

// Captions describes those who are flagged, and those who are not.
func (w PeopleWords) Captions(p analysis.People) [2]i18n.Message {
	c := p.Whole
	return [2]i18n.Message{
		w.Flagged.With("all", c.Flagged(), "positives", c.TP, "negatives", c.FP),
		w.Left.With("all", c.FN+c.TN, "positives", c.FN, "negatives", c.TN),
	}
}

// Benefit compares acting on a model at its threshold with flagging all or none.
func Benefit(p analysis.Point) i18n.Message {
	own := p.Of(analysis.Metric("net_benefit"))
	if !own.Defined() {
		return noBenefit.With()
	}
	treatAll := metrics.Counts{TP: p.Positives(), FP: p.Negatives()}
	return benefit.With("risk", p.Threshold, "own", own, "all", treatAll.NetBenefit(p.Threshold))
}
