package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/warning"
)

var (
	rose        = i18n.Phrase("Since the baseline, {{.what}} rose from {{rate .then}} to {{rate .now}}.")
	fell        = i18n.Phrase("Since the baseline, {{.what}} fell from {{rate .then}} to {{rate .now}}.")
	held        = i18n.Phrase("Since the baseline, {{.what}} has stayed at {{rate .now}}.")
	movedInBoth = i18n.Phrase("Since the baseline, {{.what}} {{if .rose}}rose{{else}}fell{{end}} by {{rate .by}}, on the " +
		"{{count .n}} cases that both have.")
	comparedWith = i18n.Phrase("The change is {{rate .difference}} ({{.level}} interval {{.interval}}; p {{.p}}, by {{.test}}).")
	shiftedBy    = i18n.Phrase("The scores have drifted so that one threshold can flag up to {{percent .ks}} more or fewer of the cases " +
		"(Kolmogorov–Smirnov).")
	oldDoes = i18n.Phrase("On the baseline, the same goal gives the threshold {{exact .threshold}}. " +
		"There it flagged {{percent .flagged}} and caught {{percent .recall}} of the positives; " +
		"here it flags {{percent .flaggedNow}} and catches {{percent .recallNow}}.")
	otherRoles = i18n.Phrase("The baseline is read in another way, so the two may not be comparable. {{.overview}}")
	ownDates   = i18n.Phrase("The baseline has no rows in the dates that you chose, so all its dates are used.")
	notInBoth  = i18n.Phrase("The baseline has no model named {{list .models}}.")
)

// HasBaseline reports whether the results have a baseline that the judged models can be compared with.
func HasBaseline(r *analysis.Results) bool {
	return slices.ContainsFunc(r.Judged, func(m *analysis.Model) bool { return r.Baseline.Of(m) != nil })
}

// HeadlineChange returns the change of the one model whose AUC is the headline, or nil if there is no such model.
func HeadlineChange(r *analysis.Results) *analysis.Change {
	if r.Classes != nil {
		return nil
	}
	return r.Baseline.Of(r.Focus)
}

// BaselineFinding says how the headline changed, and whether that is beyond chance if it was tested.
func BaselineFinding(r *analysis.Results) i18n.Message {
	what, then, now := r.Headline.Noun, r.Baseline.Then.Headline.Value, r.Headline.Value
	if change := r.Baseline.Of(r.Focus); r.Baseline.IsBlind(r) {
		what, then, now = "the share flagged", change.Point.Volume().FlaggedShare(), r.Point.Volume().FlaggedShare()
	}
	if change, test := r.Baseline.Of(r.Focus), r.Baseline.Headline; change != nil && change.IsPartial && test != nil {
		by := test.Difference.Value
		return i18n.Sentences(movedInBoth.With("n", change.PairedRows, "what", what, "rose", by >= 0, "by", max(by, -by)), beyondChance(test.P))
	}
	if now == then {
		return held.With("what", what, "now", now)
	}
	moved := fell
	if now > then {
		moved = rose
	}
	finding := moved.With("what", what, "then", then, "now", now)
	if test := r.Baseline.Headline; test != nil {
		return i18n.Sentences(finding, beyondChance(test.P))
	}
	return finding
}

// ChangeTest gives the figures behind [BaselineFinding].
func ChangeTest(l i18n.Reader, r *analysis.Results) i18n.Message {
	var test, shift i18n.Message
	change := r.Baseline.Of(r.Focus)
	if t := r.Baseline.Headline; t != nil && t.P.Defined() {
		p := i18n.PValue(l, t.P)
		if !strings.ContainsAny(p, "<>") {
			p = "= " + p
		}
		name := testName(r.Point.IsPlain(), change.Paired)
		if r.Classes != nil && change.Paired {
			name = "a paired test"
		} else if r.Classes != nil || r.Baseline.IsBlind(r) {
			name = "an unpaired test"
		}
		interval := IntervalText(l, t.Difference.Interval)
		test = comparedWith.With("difference", t.Difference.Value, "level", r.Point.Level(), "interval", interval, "p", p, "test", name)
	}
	if HeadlineChange(r) != nil {
		shift = i18n.Sentences(shiftedBy.With("ks", change.Shift), stability(r, change))
	}
	if r.Baseline.IsBlind(r) { // which is never paired
		return i18n.Sentences(test, shift)
	}
	return i18n.Sentences(pairedBy(change), test, shift)
}

var (
	sameCases = i18n.Phrase("Both score {{if .partial}}nearly {{end}}the same cases, matched by {{if .row}}their " +
		"order{{else}}{{quote .column}}{{end}}." +
		"{{if .partial}} The change, its test and the cases that changed are of those with the same label in both.{{end}}")
	otherCases = i18n.Phrase("The two are compared as different cases, since no id pairs their rows.")
	nearlySame = i18n.Phrase("The baseline is compared as if on other cases, which hides small changes: " +
		"{{if .row}}its rows{{else}}{{count .shared}} values of {{quote .column}} are in both, but the rows{{end}} " +
		"do not match closely enough, with the same labels. If they are the same cases, filter both to those that they share.")
	changedCases = i18n.Phrase("At this threshold, {{count .better}} {{if one .better}}case{{else}}cases{{end}} got better " +
		"and {{count .worse}} got worse (p {{pvalue .p}}).")
	changedClasses = i18n.Phrase("{{count .better}} {{if one .better}}prediction{{else}}predictions{{end}} got better " +
		"and {{count .worse}} got worse (p {{pvalue .p}}).")
)

func pairedBy(c *analysis.Change) i18n.Message {
	switch {
	case c == nil:
		return i18n.Message{}
	case c.Paired:
		return sameCases.With("row", c.By == param.ByRow, "column", c.By, "partial", c.IsPartial)
	}
	return otherCases.With()
}

// ChangedCases counts those that got better and worse. It is zero unless the results have one such count.
func ChangedCases(r *analysis.Results) i18n.Message {
	change := r.Baseline.Of(r.Focus)
	if change == nil || change.Changed == nil || !r.HasOneThreshold() {
		return i18n.Message{}
	}
	phrase := changedCases
	if flagsAreAnswers(r) {
		phrase = changedClasses
	}
	return phrase.With("better", change.Changed.Better, "worse", change.Changed.Worse, "p", change.Changed.P)
}

// OldThreshold says what the baseline's threshold now does.
func OldThreshold(o *analysis.OldThreshold) i18n.Message {
	return oldDoes.With(
		"threshold", o.Then.Threshold,
		"flagged", o.Then.FlaggedShare(), "recall", o.Then.Recall(),
		"flaggedNow", o.Now.FlaggedShare(), "recallNow", o.Now.Recall(),
	)
}

// BaselineSection is for results that [HasBaseline].
func BaselineSection(l i18n.Reader, r *analysis.Results) Section {
	name := cmp.Or(r.Baseline.Then.Data.Called(l), i18n.T(l, "the baseline"))
	s := Section{
		Title: i18n.T(l, "Against {{.name}}", "name", name),
		Says:  []i18n.Message{i18n.Sentences(BaselineFinding(r), ChangedCases(r)), ChangeTest(l, r)},
		Table: wordingOf(r.Data).beside(l, r),
	}
	if change := HeadlineChange(r); change != nil {
		s.Plot = change
		if change.OldThreshold != nil && !r.Data.IsBlind() {
			s.Says = append(s.Says, OldThreshold(change.OldThreshold))
		}
	}
	return s
}

// baselineNotes lists what to know before trusting the comparison.
func baselineNotes(r *analysis.Results) []problem.Note {
	if r.Baseline == nil {
		return nil
	}
	now, then := r.Data, r.Baseline.Then.Data
	notes := newNotes(now, then, analysis.AmongBaseline)
	if r.Baseline.IsOfOtherDates {
		notes = append(notes, note(warning.BaselineDates, ownDates.With())...)
	}
	if unmatched := r.Baseline.Unmatched; unmatched != nil {
		notes = append(notes, problem.Note{Code: warning.BaselineDiffers, Message: notInBoth.With("models", unmatched)})
	}
	if c := r.Baseline.Of(r.Focus); c != nil && !c.Paired && c.By != "" && (c.By == param.ByRow || 2*c.Shared > now.Rows()) {
		message := nearlySame.With("row", c.By == param.ByRow, "shared", c.Shared, "column", c.By)
		notes = append(notes, problem.Note{Code: warning.UnpairedBaseline, Message: message})
	}
	notes = append(notes, baselineOutOfRange(r)...)
	sameColumns := then.Label == now.Label && then.Weight == now.Weight && then.Counts == now.Counts
	samePositive := roles.Canonical(then.Positive) == roles.Canonical(now.Positive)
	isOtherwise := !sameColumns || !samePositive || len(then.ClassNames) != len(now.ClassNames) || then.Chosen.Horizon != now.Chosen.Horizon
	if isOtherwise && min(now.Rows(), then.Rows()) > 0 {
		notes = append(notes, problem.Note{Code: warning.BaselineDiffers, Message: otherRoles.With("overview", Overview(then))})
	}
	return notes
}
