package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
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
		Title: i18n.T(l, "Chosen there, judged here"),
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
