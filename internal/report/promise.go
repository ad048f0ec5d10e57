package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// rateNoun words the rate that a goal's target is for. It is empty if there is none.
func rateNoun(r *analysis.Results, aim metrics.Aim) i18n.Phrase {
	if aim == metrics.MinPrecision && flagsAreAnswers(r) {
		return "an accuracy"
	}
	return rateNouns[aim]
}

var (
	rateNouns = map[metrics.Aim]i18n.Phrase{metrics.MinRecall: "a recall", metrics.MinPrecision: "a precision", metrics.MaxFPR: "an FPR"}

	promisedRate = i18n.Phrase("{{.rate}} of {{if .most}}at most{{else}}at least{{end}} {{exact .target}} on new cases, {{share .sure}} sure")
	fittedRate   = i18n.Phrase("{{.rate}} of {{exact .target}} on {{if .tuned}}those{{else}}these{{end}} rows")
)

// targetOf says "at least" only of a promise.
func targetOf(r *analysis.Results, g metrics.Goal) i18n.Message {
	if g.Sure > 0 {
		return promisedRate.With("rate", rateNoun(r, g.Aim), "most", g.Aim == metrics.MaxFPR, "target", g.Target, "sure", g.Sure)
	}
	return fittedRate.With("rate", rateNoun(r, g.Aim), "target", g.Target, "tuned", r.Tuning != nil)
}

var (
	expectRange = i18n.Phrase("On new cases, expect {{.rate}} from {{rate .low}} to {{rate .high}} ({{.level}} interval).")
	safetyCosts = i18n.Phrase("The price of being sure is {{count .n}} " +
		"{{if .answers}}fewer answers{{else}}{{if .recall}}more false alarms{{else}}fewer positives caught{{end}}{{end}} " +
		"than at {{exact .threshold}}, which meets the target with no margin.")
)

// Outlook says what a fitted target may come to on new cases, or what a promise costs. It may be zero.
func Outlook(r *analysis.Results) i18n.Message {
	found := r.Focus.Found
	switch {
	case found == nil || found.Goal.Aim.Rate() == "" || !r.HasOneThreshold() || found.Threshold != r.Point.Threshold:
		return i18n.Message{}
	case found.IsPromised():
		return SafetyCost(r)
	}
	return Expectation(r, found)
}

// Expectation gives the range of a target's rate on new cases. It is zero if there is no search or no interval.
func Expectation(r *analysis.Results, f *analysis.Found) i18n.Message {
	if f == nil {
		return i18n.Message{}
	}
	ends := f.Expected().Interval
	if ends == nil {
		return i18n.Message{}
	}
	return expectRange.With("rate", rateNoun(r, f.Goal.Aim), "low", ends[0], "high", ends[1], "level", f.Level())
}

// PromisedAndFitted gives the two thresholds for the focus model's target, or nil unless both were sought.
func PromisedAndFitted(r *analysis.Results) (promised, fitted *analysis.Found) {
	switch m := r.Focus; {
	case m.Alternative == nil:
		return nil, nil
	case m.Found.Goal.Sure > 0:
		return m.Found, m.Alternative
	default:
		return m.Alternative, m.Found
	}
}

// SafetyCost is zero unless there is a promised threshold, and one that only just meets the target.
func SafetyCost(r *analysis.Results) i18n.Message {
	promised, fitted := PromisedAndFitted(r)
	if promised == nil || !promised.Reached {
		return i18n.Message{}
	}
	isRecall, n := promised.Goal.Aim == metrics.MinRecall, fitted.TP-promised.TP
	if isRecall {
		n = promised.FP - fitted.FP
	} else if flagsAreAnswers(r) {
		n = fitted.Flagged() - promised.Flagged()
	}
	if n <= 0 {
		return i18n.Message{}
	}
	return safetyCosts.With("n", n, "answers", flagsAreAnswers(r), "recall", isRecall, "threshold", fitted.Threshold)
}

// PromiseTable sets the promised threshold beside the fitted one, on the rows that chose them. It has no rows unless both exist.
func PromiseTable(l i18n.Reader, r *analysis.Results) Table {
	promised, fitted := PromisedAndFitted(r)
	if promised == nil || !promised.Reached {
		return Table{}
	}
	t := newTable("", i18n.T(l, "{{share .sure}} sure", "sure", promised.Goal.Sure), i18n.T(l, "Without a margin"))
	row := func(name i18n.Phrase, of func(*analysis.Found) Cell) {
		t.add(text(name.In(l)), of(promised), of(fitted))
	}
	row("Threshold", func(f *analysis.Found) Cell { return text(number.Exact(f.Threshold)) })
	row("Expect on new cases", func(f *analysis.Found) Cell { return text(IntervalText(l, f.Expected().Interval)) })
	if flagsAreAnswers(r) {
		row("Answers", func(f *analysis.Found) Cell { return count(f.Flagged()) })
		row("Mistakes", func(f *analysis.Found) Cell { return count(f.FP) })
	} else {
		row("Caught", func(f *analysis.Found) Cell { return count(f.TP) })
		row("False alarms", func(f *analysis.Found) Cell { return count(f.FP) })
	}
	t.Columns[0].Name = i18n.T(l, "For {{.rate}} of {{exact .target}}", "rate", rateNoun(r, promised.Goal.Aim), "target", promised.Goal.Target)
	return t
}

var (
	unreachable = problem.Define(problem.UnreachableTarget,
		"No threshold gives {{if .answers}}the answers{{else}}{{quote .model}}{{end}} {{.rate}} of {{exact .target}}. "+
			"The nearest is {{rate .nearest}}, at threshold {{exact .threshold}}. "+
			"{{if .unscored}}No threshold moves the cases that have no score. {{end}}Loosen the target, or try another model.")
	beyondLabels = problem.Define(problem.UnreachableTarget,
		"That goal depends on cases of {{quote .model}} whose truth nothing tells. Label some of those, or choose a review budget.")
	overBudget = problem.Define(problem.UnreachableTarget,
		"The cases that {{quote .model}} has no score for are over the budget by themselves. Raise it, or count them as cleared.")
	notSure = problem.Define(problem.UnreachableTarget,
		"There are too few cases to be {{share .sure}} sure that {{if .answers}}the answers have{{else}}{{quote .model}} has{{end}} "+
			"{{.rate}} of {{exact .target}} on new ones. {{.needed}} Threshold {{exact .threshold}} meets it only on the rows that chose it. "+
			"Loosen the target, be less sure, or add cases.")
	casesNeeded = i18n.Phrase("You would need {{if .exact}}{{else}}about {{end}}{{count .n}} " +
		"{{if .answers}}right predictions{{else}}{{if .negatives}}negatives{{else}}positives{{end}}{{end}}.")
	noneWouldDo = i18n.Phrase("More cases like these would not help.")
)

// Unreached returns a problem if a search, which may be nil, did not meet its target.
func Unreached(r *analysis.Results, m *analysis.Model, f *analysis.Found) *problem.Error {
	if f == nil || f.Reached {
		return nil
	}
	g, parameter := f.Goal, "target"
	if m.Zones != nil && f == m.Zones.Found {
		parameter = "max_missed"
	}
	about := []any{"answers", flagsAreAnswers(r), "model", m.Name, "rate", rateNoun(r, g.Aim), "target", tidy(g.Target), "threshold",
		f.Threshold}
	switch {
	case f.IsUnknown:
		return beyondLabels.With("model", m.Name).Ask(parameter)
	case g.Aim.Rate() == "":
		return overBudget.With("model", m.Name).Ask(parameter)
	case f.NotSure == nil:
		return unreachable.With(append(about, "nearest", f.Expected().Value, "unscored", m.CountsUnscored())...).Ask(parameter)
	}
	p := notSure.With(append(about, "sure", g.Sure, "needed", whatWouldDo(r, f))...).Ask(parameter)
	p.CasesNeeded = f.NotSure.CasesNeeded
	return p
}

// tidy takes away what subtracting from 1 has added.
func tidy(share float64) float64 {
	tidied, _ := number.Typed(number.Short(share, 14))
	return tidied
}

func whatWouldDo(r *analysis.Results, f *analysis.Found) i18n.Message {
	switch {
	case !f.HasIntervals():
		return WhyNoIntervals(r.Data)
	case f.NotSure.CasesNeeded == 0:
		return noneWouldDo.With()
	}
	isExact := f.IsPlain() && f.Goal.Aim != metrics.MinPrecision
	return casesNeeded.With("n", f.NotSure.CasesNeeded, "exact", isExact, "answers", flagsAreAnswers(r), "negatives",
		f.Goal.Aim == metrics.MaxFPR)
}

// goalsInForce lists the searches that set a model's thresholds, and were not overridden by hand.
func goalsInForce(r *analysis.Results, m *analysis.Model) (searches []*analysis.Found) {
	if _, isSetByHand := r.View.Thresholds[m.Name]; m.Found != nil && r.FollowsGoal() && !isSetByHand {
		searches = append(searches, m.Found)
	}
	if m.Zones != nil && m.Zones.Found != nil {
		searches = append(searches, m.Zones.Found)
	}
	return searches
}

// checkTarget returns a problem if a threshold in use was to meet a target and could not.
// One label's shortfall among many is only a warning.
func checkTarget(r *analysis.Results) error {
	for _, found := range goalsInForce(r, r.Focus) {
		if p := Unreached(r, r.Focus, found); p != nil && r.HasOneThreshold() {
			return p
		}
	}
	return nil
}

var outOfReach = i18n.Phrase("Out of reach: {{.rate}} of {{exact .target}}. This is the nearest.")

func targetCaveat(r *analysis.Results) i18n.Message {
	for _, found := range goalsInForce(r, r.Focus) {
		switch {
		case found.Reached || !r.HasOneThreshold():
		case found.IsUnknown:
			return i18n.Phrase("The goal needs more labels, so this threshold does not serve it.").With()
		case found.NotSure != nil:
			return i18n.Phrase("Too few cases to promise the target on new ones.").With()
		case found.Goal.Aim.Rate() == "":
			return i18n.Phrase("The cases with no score are over the budget.").With()
		default:
			return outOfReach.With("rate", rateNoun(r, found.Goal.Aim), "target", tidy(found.Goal.Target))
		}
	}
	return i18n.Message{}
}

var (
	byBound = i18n.Phrase("A promised recall or FPR is one whose one-sided Clopper–Pearson bound meets the target" +
		"{{if not .plain}}, at the effective number of cases{{end}}.")
	byLearnThenTest = i18n.Phrase("A promised {{if .answers}}accuracy{{else}}precision{{end}} allows for the search among thresholds, " +
		"by Learn then Test (Angelopoulos and others, 2021).")
)

// RuleMethod says how promises were made, and how the scores were changed. It may be zero.
func RuleMethod(r *analysis.Results) i18n.Message {
	var bounded, learned i18n.Message
	for _, found := range goalsInForce(r, r.Focus) {
		if found.IsPromised() && found.Goal.Aim == metrics.MinPrecision {
			learned = byLearnThenTest.With("answers", flagsAreAnswers(r))
		} else if found.IsPromised() {
			bounded = byBound.With("plain", found.IsPlain())
		}
	}
	return i18n.Sentences(bounded, learned, countedUnscored(r.Data), Recalibrated(r))
}
