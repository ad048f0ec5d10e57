package analysis

import (
	"fmt"
	"math"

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

func (twoClasses) Judges(model, focus string) bool { return model == focus }

func (twoClasses) CanSearch(m Ranking) bool {
	positives, negatives := m.Totals()
	return positives > 0 && negatives > 0
}

func (t twoClasses) DefaultsToYouden(m Ranking) bool { return !m.InUnitRange() && t.CanSearch(m) }

var twoClassRates = []Rate{
	{Key: "recall", Name: "Recall", Noun: "recall", Of: "positives", Hits: truePositives, Trials: metrics.Counts.Positives},
	{Key: "fpr", Name: "FPR", Noun: "FPR", Of: "negatives", Hits: falsePositives, Trials: metrics.Counts.Negatives},
	{
		Key:    "flagged",
		Name:   "Share flagged",
		Noun:   "the share flagged",
		Of:     "cases",
		Hits:   metrics.Counts.Flagged,
		Trials: metrics.Counts.Total,
	},
	{Key: "precision", Name: "Precision", Noun: "precision", Of: "flagged cases", Hits: truePositives, Trials: metrics.Counts.Flagged},
}

func (twoClasses) Rates() []Rate { return twoClassRates }

func (twoClasses) SumUp(r *Results) {
	r.Headline = Headline{Figure{Key: "auc", Name: "AUC", Value: r.Focus.AUC.Value}, "the AUC"}
	for _, m := range r.Models {
		if m != r.Focus {
			m.SameShare = new(PointAt(m, m.ThresholdFlagging(float64(r.Point.FlaggedShare()), r.View.Ties), &r.View))
		}
	}
}

func (twoClasses) Mistakes(judged []Rule) Mistakes {
	rule := judged[0]
	return Mistakes{
		Kinds: []MistakeKind{
			Negative: {Metric: "fpr", Listing: param.Listing{Cell: param.FP}},
			Positive: {Metric: "fnr", Listing: param.Listing{Cell: param.FN}},
		},
		Sample:  rule.Sample,
		Ranking: &rule.Ranking,
		Of:      func(i int) (int, bool) { return int(rule.Sample.Classes[i]), rule.isWrong(i) },
	}
}

// Select sorts one class. A cell's cases are then at one end of it, whatever the threshold.
func (twoClasses) Select(focus Rule, l param.Listing) Selection {
	class := uint8(Negative)
	if l.Cell == param.TP || l.Cell == param.FN {
		class = Positive
	}
	flagged := l.Cell == param.TP || l.Cell == param.FP
	c := focus.Counts(focus.Threshold, focus.Ties)
	return Selection{
		Key:          fmt.Sprint("class ", class),
		Has:          func(i int) bool { return focus.Sample.Classes[i] == class },
		HighestFirst: flagged != focus.LowerIsPositive(),
		Reaches:      func(score float64) bool { return focus.flags(score) == flagged },
		Weight:       map[param.Cell]float64{param.TP: c.TP, param.FP: c.FP, param.FN: c.FN, param.TN: c.TN}[l.Cell],
	}
}

func (twoClasses) Outcome(focus Rule, i int) Outcome {
	score := focus.Sample.Scores[i]
	o := Outcome{Score: metrics.Value(score), Cell: focus.cell(focus.Sample.Classes[i], score)}
	if math.IsInf(score, 0) {
		o.Score = metrics.Undefined()
	}
	return o
}

func (twoClasses) FirstListing(l param.Listing) param.Listing {
	l.Cell = param.FN
	return l
}

func (twoClasses) Bytes() int64 { return 0 }
