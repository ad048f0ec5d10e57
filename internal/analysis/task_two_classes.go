package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// twoClasses judges one model at a time. The others are its rivals.
type twoClasses struct{}

func (twoClasses) Fit(v *param.View, _ *query.Reader) {
	dropMatrixOptions(v)
	v.Thresholds = nil
	v.Sort, v.From = "", 0
}

// dropMatrixOptions clears what only a matrix of many classes has.
func dropMatrixOptions(v *param.View) { v.Actual, v.Predicted, v.Shares, v.Around = "", "", "", "" }

func (twoClasses) Lacks() Needs { return 0 }

func (twoClasses) Judges(model, focus string) bool { return model == focus }

func (twoClasses) CanSearch(m Ranking) bool {
	positives, negatives := m.Totals()
	return positives > 0 && negatives > 0 || m.Sample.Unknowable > 0 // a budget needs no label
}

func (t twoClasses) DefaultsToYouden(m Ranking) bool { return !m.InUnitRange() && t.CanSearch(m) }

var (
	recallRate = Rate{Key: "recall", Name: "Recall", Noun: "recall", Of: "positives", Hits: truePositives, Trials: metrics.Counts.Positives}
	fprRate    = Rate{Key: "fpr", Name: "FPR", Noun: "FPR", Of: "negatives", Hits: falsePositives, Trials: metrics.Counts.Negatives}
	// FlaggedRate is the share of all cases that are flagged.
	FlaggedRate = Rate{
		Key: "flagged", Name: "Share flagged", Noun: "the share flagged", Of: "cases",
		Hits: metrics.Counts.Flagged, Trials: metrics.Counts.Total, NeedsNoLabel: true,
	}
	twoClassRates = []Rate{
		recallRate, fprRate, FlaggedRate,
		{Key: "precision", Name: "Precision", Noun: "precision", Of: "flagged cases", Hits: truePositives, Trials: metrics.Counts.Flagged},
	}
)

func (twoClasses) Rates() []Rate { return twoClassRates }

func (twoClasses) SumUp(r *Results) {
	r.Headline = Headline{Figure{Key: "auc", Name: "AUC", Value: r.Focus.AUC.Value}, "the AUC"}
	for _, m := range r.Models {
		if m != r.Focus {
			m.SameShare = new(PointAt(m, m.ThresholdFlagging(float64(r.Point.Volume().FlaggedShare()), r.View.Ties), &r.View))
		}
	}
}

func (twoClasses) Mistakes(judged []Rule) Mistakes {
	rule := judged[0]
	return Mistakes{
		Kinds: []MistakeKind{
			Negative: {Metric: "fpr", Listing: param.Listing{Cell: param.FP}},
			Positive: {Metric: "fnr", Listing: param.Listing{Cell: param.FN, Zone: rule.clears()}},
		},
		Sample:  rule.Sample,
		Ranking: &rule.Ranking,
		Of:      func(i int) (int, bool) { return int(rule.Sample.Classes[i]), rule.isWrong(i) },
	}
}

// Select sorts one class, or both for a whole zone. The cases that are asked for then lie together, whatever the thresholds.
func (twoClasses) Select(focus Rule, l param.Listing) Selection {
	classes := []uint8{Negative, Positive}
	switch l.Cell {
	case param.TP, param.FN:
		classes = []uint8{Positive}
	case param.FP, param.TN:
		classes = []uint8{Negative}
	}
	isListed := func(zone param.Zone) bool {
		return (l.Zone == "" || l.Zone == zone) && (l.Cell == "" || l.Cell == cellOf(classes[0], zone))
	}
	// Flags and reviews start with the most positive, and cases that are left with the least.
	isMostPositiveFirst, first := true, param.ToFlag
	if isListed(param.ToClear) {
		isMostPositiveFirst, first = false, param.ToClear
	}
	s := Selection{
		Key:          fmt.Sprintf("classes %d", classes),
		Has:          func(i int) bool { return slices.Contains(classes, focus.Sample.Classes[i]) },
		HighestFirst: isMostPositiveFirst != focus.LowerIsPositive(),
		Skips:        func(score float64) bool { return focus.Action(score) == first && !isListed(first) },
		Reaches:      func(score float64) bool { return focus.Action(score) == first || isListed(focus.Action(score)) },
	}
	cleared, reviewed, flagged := between(focus.Counts(focus.Clearing, focus.Ties), focus.Counts(focus.Threshold, focus.Ties))
	for i, zone := range []param.Zone{param.ToClear, param.ToReview, param.ToFlag} {
		for _, class := range classes {
			if isListed(zone) {
				s.Weight += [...]ByClass{cleared, reviewed, flagged}[i].Of(class)
			}
		}
	}
	return s
}

func (twoClasses) Outcome(focus Rule, i int) Outcome {
	score := focus.Sample.Scores[i]
	o := Outcome{Score: metrics.Value(score), Cell: focus.cell(focus.Sample.Classes[i], score)}
	if focus.HasZones {
		o.Zone = focus.Action(score)
	}
	if math.IsInf(score, 0) {
		o.Score = metrics.Undefined()
	}
	return o
}

func (twoClasses) FirstListing(focus Rule, l param.Listing) param.Listing {
	l.Cell, l.Zone = param.FN, focus.clears()
	return l
}

func (twoClasses) Bytes() int64 { return 0 }
