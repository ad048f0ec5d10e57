package report

import (
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/metrics"
)

var (
	goals = map[metrics.Aim]message.Definition{
		metrics.BestYouden:   message.Define("goal.youden", "the largest gap between recall and FPR (Youden’s J)"),
		metrics.BestFBeta:    message.Define("goal.f_beta", "the highest F-beta, with β = {{exact .beta}}"),
		metrics.BestAccuracy: message.Define("goal.accuracy", "the highest accuracy"),
		metrics.BestMCC:      message.Define("goal.mcc", "the highest MCC"),
		metrics.LeastCost:    message.Define("goal.cost", "the least cost"),
		metrics.MinRecall:    message.Define("goal.min_recall", "the fewest false alarms at a recall of at least {{exact .target}}"),
		metrics.MinPrecision: message.Define("goal.min_precision", "the most positives caught at a precision of at least {{exact .target}}"),
		metrics.MaxFPR:       message.Define("goal.max_fpr", "the most positives caught at an FPR of at most {{exact .target}}"),
		metrics.Budget:       message.Define("goal.budget", "the most positives caught with at most {{count .target}} cases flagged"),
	}
	chosenFor = message.Define("goal.chosen", "The threshold was chosen on this data, for {{.goal}}.")
	setByHand = message.Define("goal.by_hand", "The threshold was set by hand. For {{.goal}}, it would be {{exact .threshold}}.")
	prices    = message.Define("goal.costs", "A false alarm costs {{exact .fp}}, and a miss {{exact .fn}}.")
)

// hasCosts reports whether the view puts a price on mistakes.
func (s *Scene) hasCosts() bool {
	g := s.View.Goal
	return g.Aim == metrics.LeastCost || g.CostFP != 1 || g.CostFN != 1
}

// Goal says how the threshold was chosen, and what mistakes cost. It may be empty.
func (s *Scene) Goal() message.Message {
	var parts []message.Message
	g := s.View.Goal
	if g.Aim != "" {
		goal := goals[g.Aim].With("beta", g.Beta, "target", g.Target)
		if found := s.Suggest(s.Focus).Threshold; found == s.Point.Threshold {
			parts = append(parts, chosenFor.With("goal", goal))
		} else {
			parts = append(parts, setByHand.With("goal", goal, "threshold", found))
		}
	}
	if s.hasCosts() {
		parts = append(parts, prices.With("fp", g.CostFP, "fn", g.CostFN))
	}
	return message.Sentences(parts...)
}
