package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

var goals = map[metrics.Aim]i18n.Phrase{
	metrics.BestYouden:   "the largest gap between recall and FPR (Youden’s J)",
	metrics.BestFBeta:    "the highest F-beta, with β = {{exact .beta}}",
	metrics.BestAccuracy: "the highest accuracy",
	metrics.BestMCC:      "the highest MCC",
	metrics.EqualErrors:  "the least gap between FPR and FNR",
	metrics.LeastCost:    "the least cost",
	metrics.MinRecall:    "the fewest false alarms at a recall of at least {{exact .target}}",
	metrics.MinPrecision: "the most {{if .answers}}right answers at an accuracy{{else}}positives caught at a precision{{end}} of at least " +
		"{{exact .target}}",
	metrics.MaxFPR: "the most positives caught at an FPR of at most {{exact .target}}",
	metrics.Budget: "the most positives caught with at most {{count .target}} {{if .weight}}of the weight in " +
		"{{quote .weight}}{{else}}cases{{end}} flagged",
	metrics.BudgetShare: "the most positives caught with at most {{share .target}} of {{if .weight}}the weight in " +
		"{{quote .weight}}{{else}}the cases{{end}} flagged",
	metrics.BestValue: "the most {{quote .amount}} caught, less {{exact .review}} for each review",
}

var (
	chosenFor  = i18n.Phrase("The threshold was chosen on this data, for {{.goal}}.")
	tunedFor   = i18n.Phrase("The threshold was chosen on the {{count .rows}} rows where {{all .conditions}}, for {{.goal}}.")
	setByHand  = i18n.Phrase("The threshold was set by hand. For {{.goal}}, it would be {{exact .threshold}}.")
	prices     = i18n.Phrase("A false alarm costs {{exact .fp}}, and a miss {{exact .fn}}.")
	outOfReach = i18n.Phrase("{{if .answers}}An accuracy{{else}}A precision{{end}} of {{exact .target}} is out of reach: " +
		"this is the nearest.")
	unreachable = problem.Define(problem.UnreachableTarget,
		"No threshold gives {{if .answers}}the answers an accuracy{{else}}{{quote .model}} a precision{{end}} of {{exact .target}}. "+
			"The nearest is {{rate .nearest}}, at threshold {{exact .threshold}}. Lower the target, or try another model.")
)

// flagsAreAnswers reports whether the threshold says when to answer, so that precision is the accuracy of the answers.
func flagsAreAnswers(r *analysis.Results) bool { return r.Confusion != nil }

// hasCosts reports whether a goal puts a price on mistakes.
func hasCosts(g metrics.Goal) bool {
	return g.Aim == metrics.LeastCost || g.CostFP != 1 || g.CostFN != 1
}

// Sought words what the view's goal seeks.
func Sought(r *analysis.Results) i18n.Message {
	g, d := r.View.Goal, r.Data
	return goals[g.Aim].With("answers", flagsAreAnswers(r), "beta", g.Beta, "target", g.Target, "weight", d.Weight, "amount", d.Amount,
		"review", g.CostReview)
}

// Goal says how the threshold was chosen, and what mistakes cost. It may be zero.
func Goal(r *analysis.Results) i18n.Message {
	var chosen, costs i18n.Message
	g := r.View.Goal
	if g.Aim != "" {
		chosen = wordingOf(r.Data).goal(r, Sought(r))
	}
	if hasCosts(g) {
		costs = prices.With("fp", g.CostFP, "fn", g.CostFN)
	}
	return i18n.Sentences(chosen, costs)
}

func oneThresholdChosen(r *analysis.Results, sought i18n.Message) i18n.Message {
	m := r.Focus
	if m.Found.Threshold != m.Point.Threshold {
		return setByHand.With("goal", sought, "threshold", m.Found.Threshold)
	}
	if r.Tuning != nil {
		return tunedFor.With("rows", m.Tuned.Rows, "conditions", Conditions(r.Tuning.Data), "goal", sought)
	}
	return chosenFor.With("goal", sought)
}

// Unreached returns a problem if no threshold of a model meets the view's target. Of valid targets, only a precision can be out of reach.
func Unreached(r *analysis.Results, m *analysis.Model) *problem.Error {
	if m.Found == nil || m.Found.Reached {
		return nil
	}
	return unreachable.With(
		"answers", flagsAreAnswers(r), "model", m.Name, "target", r.View.Goal.Target,
		"nearest", m.Found.Precision(), "threshold", m.Found.Threshold,
	).Ask("target")
}

// CheckTarget returns a problem if the threshold in use was to meet a target and could not.
// One label's shortfall among many is only a warning.
func CheckTarget(r *analysis.Results) error {
	if p := Unreached(r, r.Focus); p != nil && r.FollowsGoal() && r.HasOneThreshold() {
		return p
	}
	return nil
}

// Caveats lists what a picture of the results must say, so as not to mislead away from its page.
func Caveats(r *analysis.Results) (caveats []i18n.Message) {
	if filter := Filter(r.Data); !filter.IsZero() {
		caveats = append(caveats, filter)
	}
	if CheckTarget(r) != nil {
		caveats = append(caveats, outOfReach.With("answers", flagsAreAnswers(r), "target", r.View.Goal.Target))
	}
	return caveats
}
