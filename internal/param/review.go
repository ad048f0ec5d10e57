package param

import (
	"cmp"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// Review is a second threshold, which clears cases. Those between it and the one that flags go to a person.
type Review struct {
	// Once a view is settled, at most one of these is set: the one that clears. The other has become its threshold.
	ReviewBelow, ReviewAbove *float64
	// MaxMissed, unless 0, is the share of positives that may be cleared. A given threshold wins over it.
	MaxMissed float64
}

var (
	notAbove = i18n.Phrase("no higher than the upper threshold, {{exact .other}}")
	notBelow = i18n.Phrase("no lower than the lower threshold, {{exact .other}}")
	bothEnds = i18n.Phrase("given too, to say which cases are cleared")
)

// ClearingName is the parameter of the threshold that clears.
func ClearingName(lowerIsPositive bool) string {
	if lowerIsPositive {
		return "review_above"
	}
	return "review_below"
}

// ClearingAt fixes the threshold that clears.
func ClearingAt(threshold float64, lowerIsPositive bool) Review {
	if lowerIsPositive {
		return Review{ReviewAbove: &threshold}
	}
	return Review{ReviewBelow: &threshold}
}

// Clearing is nil unless a settled view fixes the threshold that clears.
func (r Review) Clearing() *float64 { return cmp.Or(r.ReviewBelow, r.ReviewAbove) }

// ClearingGoal is the goal that MaxMissed comes to.
func (v View) ClearingGoal() metrics.Goal {
	return metrics.Goal{Aim: metrics.MinRecall, Target: 1 - v.MaxMissed, Sure: v.Goal.Sure}
}

// Chooses reports whether any threshold is to be found.
func (v View) Chooses() bool { return v.Goal.Aim != "" || v.MaxMissed > 0 }

// checkReview lets a goal that a form has just changed take the place of a threshold.
func (v *View) checkReview(q *query.Reader) {
	if v.MaxMissed > 0 && q.Submitted() && q.Previous().Get("max_missed") != q.Text("max_missed") {
		v.ReviewBelow, v.ReviewAbove = nil, nil
	}
}

// SettleReview makes the view's threshold of the one that flags, given the focus model's direction.
// In a form one handle may push the other, but a link's thresholds must not cross.
func (v *View) SettleReview(q *query.Reader, lowerIsPositive bool) {
	clears, flags := &v.ReviewBelow, &v.ReviewAbove
	if lowerIsPositive {
		clears, flags = flags, clears
	}
	name := ClearingName(lowerIsPositive)
	if *flags != nil {
		if *clears == nil && v.MaxMissed == 0 && !q.Submitted() {
			q.Reject(name, bothEnds.With())
		}
		if !v.Threshold.Defined() {
			v.Threshold = metrics.Value(**flags)
		}
		*flags = nil
	}
	switch {
	case *clears == nil || q.Submitted():
	case lowerIsPositive && **clears < float64(v.Threshold):
		q.Reject(name, notBelow.With("other", v.Threshold))
	case !lowerIsPositive && **clears > float64(v.Threshold):
		q.Reject(name, notAbove.With("other", v.Threshold))
	}
}
