package analysis

import (
	"fmt"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// manyClasses judges each row's predicted class. Its one model ranks the rows by the confidence in that
// prediction, and counts a right prediction as a positive. A threshold then says when to abstain.
type manyClasses struct {
	data      *dataset.Dataset
	classes   *Classes
	confusion *Confusion
}

func newManyClasses(d *dataset.Dataset) (Task, error) {
	p, sample, k := d.Predictions, &d.Samples[0], len(d.ClassNames)
	matrix := multiclass.CountWeighted(k, p.Truth, p.Predicted, sample.Weights)

	undefined := metrics.Undefined()
	ranked := slices.Repeat([]multiclass.Ranked{{AUC: undefined, AveragePrecision: undefined, AUCEstimate: metrics.Bare(undefined)}}, k)
	logLoss, pairwiseAUC := undefined, undefined
	if p.Scores != nil {
		var err error
		if ranked, pairwiseAUC, err = p.Scores.RankWeighted(p.Truth, sample.Weights); err != nil {
			return nil, err
		}
		logLoss = p.Scores.LogLossWeighted(p.Truth, sample.Weights)
	}

	t := manyClasses{data: d}
	sampled, design := t.predictions(), metrics.NewDesign(sample.AsRows())
	if p.Scores != nil && (sample.Weights != nil || sample.Clusters != nil) {
		if err := sampled.EstimateAUCs(p.Scores, ranked); err != nil {
			return nil, err
		}
	}
	each, cells := make([]Class, k), sampled.Cells(matrix)
	for i, counts := range matrix.AgainstRest() {
		cells[i].Counts = counts
		each[i] = Class{
			Name:             d.ClassNames[i],
			Point:            Point{Cells: cells[i]},
			AUCEstimate:      ranked[i].AUCEstimate,
			AUC:              ranked[i].AUC,
			AveragePrecision: ranked[i].AveragePrecision,
			Curve:            ranked[i].Curve,
		}
	}
	for i, class := range p.Truth {
		if class >= 0 {
			each[class].Cases += sample.Cases(i)
		}
	}

	confusion := NewConfusion(d.ClassNames, matrix, logLoss, pairwiseAUC)
	confusion.BalancedAccuracy = design.Estimate(sampled.Average(cells, metrics.Counts.Recall))
	confusion.MacroF1 = design.Estimate(sampled.Average(cells, metrics.Counts.F1))
	if sample.Amounts != nil {
		amounts := make([]float64, len(sample.Amounts))
		for i, amount := range sample.Amounts {
			amounts[i] = amount * sample.Weight(i)
		}
		confusion.Amounts = multiclass.CountWeighted(k, p.Truth, p.Predicted, amounts)
	}
	confusion.Rivals = compareRivals(d, design)
	t.classes, t.confusion = newClasses(each, p.Scores != nil), confusion
	return t, nil
}

// AnyClass is the true class of a listing that asks for every mistake.
const AnyClass = "*"

var aClass = i18n.Phrase("one of the classes, which are {{list .classes}}")

func (manyClasses) Lacks() Needs { return ofOneRanking }

func (t manyClasses) Fit(v *param.View, q *query.Reader) {
	refuseOneRanking(v, q)
	refuse(q, "zone")
	v.Zone = ""
	if !v.Cell.OfChange() {
		refuse(q, "cell")
		v.Cell = ""
	}
	v.Thresholds = nil
	if t.data.Chosen.Rivals == nil {
		v.Model = ""
	}

	// The only goal is an accuracy among the answers, which is the precision of the one model.
	canReach := v.Goal.Aim == metrics.MinPrecision && t.data.HasConfidence
	if v.Goal.Aim != "" && !canReach {
		refuse(q, "best")
		dropGoal(v)
	}
	if v.Shares == "amount" && t.confusion.Amounts == nil {
		v.Shares = ""
	}
	v.Actual = t.spell(q, "actual", v.Actual)
	v.Predicted = t.spell(q, "predicted", v.Predicted)
	v.Around = t.spell(q, "around", v.Around)
}

// spell returns the class that a parameter names, as the dataset spells it.
func (t manyClasses) spell(q *query.Reader, parameter, class string) string {
	names := t.data.ClassNames
	if at := t.data.FindClass(class); at >= 0 {
		return names[at]
	}
	if class == "" || class == AnyClass {
		return class
	}
	filterRemovedClass := q.Previous().Has(parameter)
	if !filterRemovedClass {
		q.Reject(parameter, aClass.With("classes", names), names...)
	}
	return ""
}

func (manyClasses) Judges(string, string) bool    { return true }
func (manyClasses) CanSearch(Ranking) bool        { return true }
func (manyClasses) DefaultsToYouden(Ranking) bool { return false }

var manyClassRates = []Rate{
	{
		Key:              "accuracy",
		Name:             "Accuracy",
		Noun:             "accuracy",
		Of:               "cases",
		Hits:             metrics.Counts.Positives,
		Trials:           metrics.Counts.Total,
		IgnoresThreshold: true,
	},
	{
		Key: "coverage", Name: "Coverage", Noun: "coverage", Of: "cases",
		Hits: metrics.Counts.Flagged, Trials: metrics.Counts.Total, NeedsNoLabel: true,
	},
	{
		Key:    "answered_accuracy",
		Name:   "Accuracy of answers",
		Noun:   "the accuracy of answers",
		Of:     "answered cases",
		Hits:   truePositives,
		Trials: metrics.Counts.Flagged,
	},
}

func (t manyClasses) Rates() []Rate {
	if !t.data.HasConfidence {
		return manyClassRates[:1]
	}
	return manyClassRates
}

func (t manyClasses) SumUp(r *Results) {
	r.Classes = t.classes
	r.Confusion = t.confusion
	r.Headline = Headline{t.confusion.Figures[0], "accuracy"}
}

func (t manyClasses) Mistakes(judged []Rule) Mistakes {
	sample := judged[0].Sample
	return Mistakes{
		Kinds:  []MistakeKind{{Metric: "error_rate", Listing: t.FirstListing(Rule{}, param.Listing{})}},
		Sample: sample,
		Of:     func(i int) (int, bool) { return 0, sample.Classes[i] == Negative },
	}
}

// Select takes only mistakes, unless the listing names both classes.
func (t manyClasses) Select(_ Rule, l param.Listing) Selection {
	wantedTruth, wantedPrediction := t.data.FindClass(l.Actual), t.data.FindClass(l.Predicted)
	isWanted := func(truth, predicted int) bool {
		if wantedTruth >= 0 && wantedPrediction >= 0 {
			return truth == wantedTruth && predicted == wantedPrediction
		}
		matchesTruth := wantedTruth < 0 || truth == wantedTruth
		matchesPrediction := wantedPrediction < 0 || predicted == wantedPrediction
		return truth != predicted && matchesTruth && matchesPrediction
	}
	p := t.data.Predictions
	s := Selection{
		Key:          fmt.Sprint("classes ", wantedTruth, wantedPrediction),
		Has:          func(i int) bool { return isWanted(int(p.Truth[i]), int(p.Predicted[i])) },
		HighestFirst: true,
		Reaches:      func(float64) bool { return true },
	}
	for truth, row := range t.confusion.Matrix {
		for predicted, weight := range row {
			if weight > 0 && isWanted(truth, predicted) {
				s.Weight += weight
			}
		}
	}
	return s
}

func (t manyClasses) Outcome(focus Rule, i int) Outcome {
	p, names := t.data.Predictions, t.data.ClassNames
	o := Outcome{Score: metrics.Undefined(), Actual: names[p.Truth[i]], Predicted: names[p.Predicted[i]]}
	if t.data.HasConfidence {
		o.Score = metrics.Value(focus.Sample.Scores[i])
	}
	return o
}

func (manyClasses) FirstListing(_ Rule, l param.Listing) param.Listing {
	l.Actual = AnyClass
	return l
}

func (t manyClasses) Bytes() int64 {
	const cutBytes, cellBytes = 48, 40
	k := int64(len(t.classes.Each))
	bytes := k * k * cellBytes
	for _, c := range t.classes.Each {
		bytes += cutBytes * int64(cap(c.Curve))
	}
	return bytes
}
