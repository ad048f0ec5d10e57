package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

var (
	heldUp = i18n.Phrase("Where it was chosen, it catches {{percent .recall}} of the positives at a precision of {{rate .precision}}. " +
		"Here it catches {{percent .recallHere}} at {{rate .precisionHere}}.")
	volumeHeldUp  = i18n.Phrase("Where it was chosen, it flags {{percent .there}} of the cases. Here it flags {{percent .here}}.")
	answersHeldUp = i18n.Phrase("Where it was chosen, it answers {{percent .coverage}} of the cases at an accuracy of {{rate .accuracy}}. " +
		"Here it answers {{percent .coverageHere}} at {{rate .accuracyHere}}.")
)

// HeldUp compares a threshold on the rows that chose it with the same threshold on the rows shown.
func HeldUp(r *analysis.Results, there, here analysis.Point) i18n.Message {
	if r.Data.IsBlind() {
		return volumeHeldUp.With("there", there.Volume().FlaggedShare(), "here", here.Volume().FlaggedShare())
	}
	if flagsAreAnswers(r) {
		return answersHeldUp.With(
			"coverage", there.FlaggedShare(), "accuracy", there.Precision(),
			"coverageHere", here.FlaggedShare(), "accuracyHere", here.Precision(),
		)
	}
	return heldUp.With("recall", there.Recall(), "precision", there.Precision(), "recallHere", here.Recall(),
		"precisionHere", here.Precision())
}

// TuningSection is for results that have rows to tune on.
func TuningSection(l i18n.Reader, r *analysis.Results) Section {
	there, here := r.OverallTuned(), r.Overall()
	return Section{
		Title: i18n.T(l, "On the rows that chose it, and on those shown"),
		Says:  []i18n.Message{HeldUp(r, there, here)},
		Table: sideBySide(l, r, "Where chosen", there, "Here", here),
	}
}

// sideBySide sets one threshold's effects on two sets of rows beside each other.
func sideBySide(l i18n.Reader, r *analysis.Results, nameA i18n.Phrase, a analysis.Point, nameB i18n.Phrase, b analysis.Point) Table {
	corner := i18n.T(l, "Over all the labels")
	if r.HasOneThreshold() {
		corner = i18n.T(l, "At {{exact .threshold}}", "threshold", a.Threshold)
	}
	t := newTable(corner, nameA.In(l), nameB.In(l))
	addCount := func(name i18n.Phrase, of func(analysis.Point) float64) {
		t.add(text(name.In(l)), count(of(a)), count(of(b)))
	}
	addCount("Cases", func(p analysis.Point) float64 { return p.Volume().Total() / float64(len(r.Judged)) })
	if !flagsAreAnswers(r) && !r.Data.IsBlind() {
		addCount("Positives", analysis.Point.Positives)
	}
	if !flagsAreAnswers(r) {
		addCount("Flagged", func(p analysis.Point) float64 { return p.Volume().Flagged() })
	}
	for _, one := range r.Rates {
		t.add(text(one.Name.In(l)), rate(l, one.Value(a)), rate(l, one.Value(b)))
	}
	if !flagsAreAnswers(r) {
		addAmountRows(l, r, &t, a, b)
	}
	return t
}

var fallsShort = i18n.Phrase("On the rows shown it has {{.rate}} of {{rate .value}}, where the target was {{exact .target}}. " +
	"{{if .real}}That is more than chance explains, so {{if .promised}}these rows are unlike those that chose it" +
	"{{else}}the target does not hold here{{end}}.{{else}}That shortfall is within chance.{{end}}")

// missedTarget is a threshold that met its target on the rows to tune on, and does not on those shown.
type missedTarget struct {
	says           i18n.Message
	isBeyondChance bool
}

func shortfalls(r *analysis.Results) (all []missedTarget) {
	if r.Tuning == nil || !r.HasOneThreshold() {
		return nil
	}
	for _, found := range goalsInForce(r, r.Focus) {
		g, here := found.Goal, r.PointAt(found.Threshold)
		if g.Aim.Rate() == "" || !found.Reached {
			continue
		}
		value, likely := g.RateOf(here.Counts), g.RateInterval(here.Cells, metrics.Confidence{Level: 1 - 2*significance, Exact: true})
		isShort := value < g.Target
		if g.Aim == metrics.MaxFPR {
			isShort = value > g.Target
		}
		if isShort && likely != nil {
			isReal := !likely.Holds(g.Target)
			says := fallsShort.With("rate", rateNoun(r, g.Aim), "value", value, "target", tidy(g.Target), "real", isReal, "promised",
				found.IsPromised())
			all = append(all, missedTarget{says, isReal})
		}
	}
	return all
}

// withinChance tells of the shortfalls that no warning does. It may be zero.
func withinChance(r *analysis.Results) (says i18n.Message) {
	for _, short := range shortfalls(r) {
		if !short.isBeyondChance {
			says = i18n.Sentences(says, short.says)
		}
	}
	return says
}
