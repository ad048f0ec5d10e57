package analysis

import (
	"fmt"
	"math"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Rule gives each case an action. Whatever speaks of single cases asks it, and never compares a score with a threshold.
type Rule struct {
	Ranking
	// Cases beyond Threshold are flagged, and those short of Clearing are cleared. With no review, the two are equal.
	Threshold, Clearing float64
	Ties                metrics.Ties
	// HasZones means that the view has two thresholds, even if they have met.
	HasZones bool
}

// RuleOf applies a model's thresholds to some scores, which may be another dataset's.
func RuleOf(m *Model, scores Ranking, ties metrics.Ties) Rule {
	return Rule{Ranking: scores, Threshold: m.Point.Threshold, Clearing: m.Clearing().Threshold, Ties: ties, HasZones: m.Zones != nil}
}

// Key tells it from the other rules for the same scores.
func (r Rule) Key() string { return fmt.Sprint(r.Threshold, r.Clearing, r.Ties, r.HasZones) }

// Action says what is done with a case that has this score.
func (r Rule) Action(score float64) param.Zone {
	switch {
	case r.flags(score):
		return param.ToFlag
	case r.Flags(score, r.Clearing, r.Ties):
		return param.ToReview
	}
	return param.ToClear
}

func (r Rule) flags(score float64) bool { return r.Flags(score, r.Threshold, r.Ties) }

// isWrong reports whether a row is a positive that is cleared, or a negative that is flagged. A review is no mistake.
func (r Rule) isWrong(i int) bool {
	if r.Sample.Classes[i] == Positive {
		return !r.Flags(r.Sample.Scores[i], r.Clearing, r.Ties)
	}
	return r.flags(r.Sample.Scores[i])
}

// clears is the zone that a listing must name to list only misses. With one threshold it need name none.
func (r Rule) clears() param.Zone {
	if r.HasZones {
		return param.ToClear
	}
	return ""
}

// risk is the threshold if that is a probability.
func (r Rule) risk() float64 {
	if AreRisks(r.Ranking) {
		return r.Threshold
	}
	return math.NaN()
}

// cell returns the cell of the confusion matrix that a case falls in.
func (r Rule) cell(class uint8, score float64) param.Cell { return cellOf(class, r.Action(score)) }

// cellOf counts a case in review as not flagged.
func cellOf(class uint8, zone param.Zone) param.Cell {
	switch isFlagged := zone == param.ToFlag; {
	case class == Positive && isFlagged:
		return param.TP
	case class == Positive:
		return param.FN
	case isFlagged:
		return param.FP
	}
	return param.TN
}

// Rows returns a sample that has every row which the rules judge.
func (j Judged) Rows() *dataset.Sample {
	if len(j.Rules) == 1 {
		return j.Rules[0].Sample
	}
	return j.Task.Mistakes(j.Rules).Sample
}
