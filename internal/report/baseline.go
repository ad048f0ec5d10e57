package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
)

var (
	rose         = i18n.Phrase("Since the baseline, {{.what}} rose from {{rate .then}} to {{rate .now}}.")
	fell         = i18n.Phrase("Since the baseline, {{.what}} fell from {{rate .then}} to {{rate .now}}.")
	held         = i18n.Phrase("Since the baseline, {{.what}} has stayed at {{rate .now}}.")
	comparedWith = i18n.Phrase("The change is {{rate .difference}} ({{.level}} interval {{.interval}}; p {{.p}}, by DeLong’s unpaired test).")
	shiftedBy    = i18n.Phrase("At any one threshold, the shares flagged differ by at most {{rate .ks}} (Kolmogorov–Smirnov).")
	oldDoes      = i18n.Phrase("On the baseline, the same goal gives the threshold {{exact .threshold}}. " +
		"There it flagged {{percent .flagged}} and caught {{percent .recall}} of the positives; " +
		"here it flags {{percent .flaggedNow}} and catches {{percent .recallNow}}.")
	otherRoles = i18n.Phrase("The baseline is read in another way, so the two may not be comparable. {{.overview}}")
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
	if now == then {
		return held.With("what", what, "now", now)
	}
	moved := fell
	if now > then {
		moved = rose
	}
	finding := moved.With("what", what, "then", then, "now", now)
	if change := HeadlineChange(r); change != nil {
		return i18n.Sentences(finding, beyondChance(change.Test.P))
	}
	return finding
}

// ChangeTest gives the figures behind [BaselineFinding].
func ChangeTest(l i18n.Reader, c *analysis.Change) i18n.Message {
	shift := shiftedBy.With("ks", c.Shift)
	if !c.Test.P.Defined() {
		return shift
	}
	p := i18n.PValue(l, c.Test.P)
	if !strings.HasPrefix(p, "<") {
		p = "= " + p
	}
	difference := c.Test.Difference
	test := comparedWith.With("difference", difference.Value, "level", c.Point.Level(), "interval", IntervalText(l, difference.Interval),
		"p", p)
	return i18n.Sentences(test, shift)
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
		Says:  []i18n.Message{BaselineFinding(r)},
		Table: wordingOf(r.Data).beside(l, r),
	}
	if change := HeadlineChange(r); change != nil {
		s.Plot = change
		s.Says = append(s.Says, ChangeTest(l, change))
		if change.OldThreshold != nil {
			s.Says = append(s.Says, OldThreshold(change.OldThreshold))
		}
	}
	return s
}

// BaselineWarnings lists what to know before trusting the comparison.
func BaselineWarnings(r *analysis.Results) []problem.Note {
	if r.Baseline == nil {
		return nil
	}
	now, then := r.Data, r.Baseline.Then.Data
	notes := newNotes(now, then, analysis.AmongBaseline)
	if unmatched := r.Baseline.Unmatched; unmatched != nil {
		notes = append(notes, problem.Note{Code: "baseline_differs", Message: notInBoth.With("models", unmatched)})
	}
	sameColumns := then.Label == now.Label && then.Weight == now.Weight && then.Counts == now.Counts
	samePositive := roles.Canonical(then.Positive) == roles.Canonical(now.Positive)
	if !sameColumns || !samePositive || len(then.ClassNames) != len(now.ClassNames) {
		notes = append(notes, problem.Note{Code: "baseline_differs", Message: otherRoles.With("overview", Overview(then))})
	}
	return notes
}
