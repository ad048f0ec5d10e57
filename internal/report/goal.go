package report

import (
	"maps"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

var (
	goals = map[metrics.Aim]i18n.Phrase{
		metrics.BestYouden:   i18n.Phrase("the largest gap between recall and FPR (Youden’s J)"),
		metrics.BestFBeta:    i18n.Phrase("the highest F-beta, with β = {{exact .beta}}"),
		metrics.BestAccuracy: i18n.Phrase("the highest accuracy"),
		metrics.BestMCC:      i18n.Phrase("the highest MCC"),
		metrics.EqualErrors:  i18n.Phrase("the least gap between FPR and FNR"),
		metrics.LeastCost:    i18n.Phrase("the least cost"),
		metrics.MinRecall:    i18n.Phrase("the fewest false alarms at a recall of at least {{exact .target}}"),
		metrics.MinPrecision: i18n.Phrase("the most {{if .answers}}right answers at an accuracy{{else}}positives caught at a precision{{end}} of at least {{exact .target}}"),
		metrics.MaxFPR:       i18n.Phrase("the most positives caught at an FPR of at most {{exact .target}}"),
		metrics.Budget:       i18n.Phrase("the most positives caught with at most {{count .target}} {{if .weight}}of the weight in {{quote .weight}}{{else}}cases{{end}} flagged"),
		metrics.BudgetShare:  i18n.Phrase("the most positives caught with at most {{share .target}} of {{if .weight}}the weight in {{quote .weight}}{{else}}the cases{{end}} flagged"),
		metrics.BestValue:    i18n.Phrase("the most {{quote .amount}} caught, less {{exact .review}} for each review"),
	}
	chosenFor = i18n.Phrase("The threshold was chosen on this data, for {{.goal}}.")
	tunedFor  = i18n.Phrase("The threshold was chosen on the {{count .rows}} rows where {{all .conditions}}, for {{.goal}}.")
	setByHand = i18n.Phrase("The threshold was set by hand. For {{.goal}}, it would be {{exact .threshold}}.")
	prices    = i18n.Phrase("A false alarm costs {{exact .fp}}, and a miss {{exact .fn}}.")
)

// hasCosts reports whether the view puts a price on mistakes.
func (s *Scene) hasCosts() bool {
	g := s.View.Goal
	return g.Aim == metrics.LeastCost || g.CostFP != 1 || g.CostFN != 1
}

// GoalOf words what a goal seeks.
func (s *Scene) GoalOf(g metrics.Goal) i18n.Message {
	return goals[g.Aim].With("answers", s.IsMultiClass(), "beta", g.Beta, "target", g.Target, "weight", s.Data.Weight, "amount", s.Data.Amount, "review", g.CostReview)
}

// Goal says how the threshold was chosen, and what mistakes cost. It may be empty.
func (s *Scene) Goal() i18n.Message {
	var parts []i18n.Message
	g := s.View.Goal
	if g.Aim != "" {
		goal := s.GoalOf(g)
		if s.IsMultiLabel() {
			parts = append(parts, s.labelsGoal(goal))
		} else if found := s.Suggest(s.Focus).Threshold; found != s.Point.Threshold {
			parts = append(parts, setByHand.With("goal", goal, "threshold", found))
		} else if s.tuning != nil {
			parts = append(parts, tunedFor.With("rows", s.chooser(s.Focus).Cases.Rows(), "conditions", Conditions(s.tuning.Data), "goal", goal))
		} else {
			parts = append(parts, chosenFor.With("goal", goal))
		}
	}
	if s.hasCosts() {
		parts = append(parts, prices.With("fp", g.CostFP, "fn", g.CostFN))
	}
	return i18n.Sentences(parts...)
}

var eachChosen = i18n.Phrase("Each label’s threshold was chosen on {{if .conditions}}the rows where {{all .conditions}}{{else}}this data{{end}}, for {{.goal}}" +
	"{{if .own}}; but it was set by hand for {{list .own}}{{end}}.")

func (s *Scene) labelsGoal(goal i18n.Message) i18n.Message {
	if !s.Finding() {
		return i18n.Message{}
	}
	var conditions []i18n.Message
	if s.tuning != nil {
		conditions = Conditions(s.tuning.Data)
	}
	return eachChosen.With("conditions", conditions, "goal", goal, "own", slices.Sorted(maps.Keys(s.View.Thresholds)))
}

var (
	budgetOfWeight = i18n.Phrase("The budget counts the weight in {{quote .column}}, not rows. If that is money and the budget is of cases, choose it as the amount instead of the weight.")
	budgetUnderOne = i18n.Phrase("A budget of {{exact .target}} cases flags nothing. For a share of the cases, write {{share .target}}.")
)

// budgetNotes says what a budget counts, where that may not be what was meant.
func (s *Scene) budgetNotes() []problem.Note {
	switch g := s.View.Goal; {
	case g.Aim != metrics.Budget && g.Aim != metrics.BudgetShare:
	case s.Data.Weighted():
		return []problem.Note{{Code: "budget_of_weight", Message: budgetOfWeight.With("column", s.Data.Weight)}}
	case g.Aim == metrics.Budget && g.Target > 0 && g.Target < 1:
		return []problem.Note{{Code: "budget_under_one", Message: budgetUnderOne.With("target", g.Target)}}
	}
	return nil
}
