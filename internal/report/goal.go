package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

var goals = map[metrics.Aim]i18n.Phrase{
	metrics.BestYouden:   "the largest gap between recall and FPR (Youden’s J)",
	metrics.BestFBeta:    "the highest F-beta, with β = {{exact .beta}}",
	metrics.BestAccuracy: "the highest accuracy",
	metrics.BestMCC:      "the highest MCC",
	metrics.EqualErrors:  "the least gap between FPR and FNR",
	metrics.LeastCost:    "the least cost",
	metrics.MinRecall:    "the fewest false alarms at {{.rate}}",
	metrics.MinPrecision: "the most {{if .answers}}right answers{{else}}positives caught{{end}} at {{.rate}}",
	metrics.MaxFPR:       "the most positives caught at {{.rate}}",
	metrics.Budget: "the most positives caught with at most {{count .target}} {{if .weight}}of the weight in " +
		"{{quote .weight}}{{else}}cases{{end}} flagged",
	metrics.BudgetShare: "the most positives caught with at most {{share .target}} of {{if .weight}}the weight in " +
		"{{quote .weight}}{{else}}the cases{{end}} flagged",
	metrics.BestValue: "the most {{quote .amount}} caught, less {{exact .review}} for each review",
}

var (
	chosenFor  = i18n.Phrase("The threshold was chosen on this data, for {{.goal}}.")
	tunedFor   = i18n.Phrase("The threshold was chosen on the {{count .rows}} rows where {{all .conditions}}, for {{.goal}}.")
	heldFixed  = i18n.Phrase("The threshold is held fixed. Chosen afresh for {{.goal}}, it would be {{exact .threshold}}.")
	prices     = i18n.Phrase("A false alarm costs {{exact .fp}}, and a miss {{exact .fn}}.")
	whereShare = i18n.Phrase("{{.goal}}, where {{share .prevalence}} of cases are positive")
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
	if slices.ContainsFunc(r.Judged, func(m *analysis.Model) bool { return m.Found != nil && !m.Found.IsPromised() }) {
		g.Sure = 0
	}
	sought := goals[g.Aim].With("answers", flagsAreAnswers(r), "beta", g.Beta, "target", g.Target, "weight", d.Weight, "amount", d.Amount,
		"review", g.CostReview, "rate", targetOf(r, g))
	ignoresPrevalence := slices.Contains([]metrics.Aim{metrics.BestYouden, metrics.EqualErrors, metrics.MinRecall, metrics.MaxFPR}, g.Aim)
	if g.Prevalence == 0 || ignoresPrevalence {
		return sought
	}
	return whereShare.With("goal", sought, "prevalence", g.Prevalence)
}

// Chosen says how the threshold was chosen. It is zero without a goal.
func Chosen(r *analysis.Results) i18n.Message {
	if r.View.Goal.Aim == "" {
		return i18n.Message{}
	}
	return wordingOf(r.Data).goal(r, Sought(r))
}

// Goal is [Chosen], with what to expect of the thresholds and what mistakes cost. It may be zero.
func Goal(r *analysis.Results) i18n.Message {
	var costs i18n.Message
	if g := r.View.Goal; hasCosts(g) {
		costs = prices.With("fp", g.CostFP, "fn", g.CostFN)
	}
	return i18n.Sentences(Chosen(r), Outlook(r), ClearingGoal(r), withinChance(r), costs)
}

func oneThresholdChosen(r *analysis.Results, sought i18n.Message) i18n.Message {
	m := r.Focus
	if m.Found.Threshold != m.Point.Threshold {
		return heldFixed.With("goal", sought, "threshold", m.Found.Threshold)
	}
	if r.Tuning != nil {
		return tunedFor.With("rows", m.Tuned.Rows, "conditions", Conditions(r.Tuning.Data), "goal", sought)
	}
	return chosenFor.With("goal", sought)
}

// Caveats lists what a picture of the results must say, so as not to mislead away from its page.
func Caveats(r *analysis.Results) []i18n.Message {
	caveats := []i18n.Message{Filter(r.Data), partialCaveat(r), rescoringCaveat(r), targetCaveat(r)}
	if r.View.Latest {
		caveats = append(caveats, WhichVersion(r))
	}
	return slices.DeleteFunc(caveats, i18n.Message.IsZero)
}
