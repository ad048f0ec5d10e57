package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// manyLabels treats each label as a model of two classes, and judges them all together.
type manyLabels struct {
	twoClasses
	names []string
	// rows has every row that any label is known for.
	rows *dataset.Sample
	// pooled ranks all the labels' scores as one list, for the micro average.
	pooled metrics.Summary
}

func newManyLabels(d *dataset.Dataset) (Task, error) {
	var scores, weights dataset.ByClass[float64]
	for i := range d.Samples {
		m := &d.Samples[i]
		ownScores, ownWeights := m.ByClass(m.Scores), m.ByClass(m.Weights)
		for class := range scores {
			scores[class] = append(scores[class], ownScores[class]...)
			weights[class] = append(weights[class], ownWeights[class]...)
		}
	}
	pooled, err := dataset.Cases{Scores: scores, Weights: weights}.Rank(d.Samples[0].Counted)
	if err != nil {
		return nil, err
	}
	return manyLabels{names: d.ClassNames, rows: d.AnyLabel(), pooled: pooled.Summary()}, nil
}

func (t manyLabels) Fit(v *param.View, q *query.Reader) {
	dropMatrixOptions(v)
	refuseOneRanking(v, q)
	v.NameThresholds(q, t.names)
}

func (manyLabels) Lacks() Needs { return ofOneRanking | NeedOverTime | NeedCalibrationTest }

func (manyLabels) Judges(string, string) bool { return true }

func (t manyLabels) SumUp(r *Results) {
	each := make([]Class, len(r.Judged))
	for i, m := range r.Judged {
		each[i] = Class{
			Name:             m.Name,
			Cases:            m.Size[Positive],
			Point:            m.Point,
			AUC:              m.Summary.AUC,
			AveragePrecision: m.Summary.AveragePrecision,
		}
		each[i].AUCEstimate = m.Summary.AUCEstimate
		if m.Summary.AUC.Defined() {
			each[i].Curve = m.Curve
		}
	}
	r.Classes = newClasses(each, true)
	pooled := Class{Point: r.Overall(), AUC: t.pooled.AUC, AveragePrecision: t.pooled.AveragePrecision}
	r.Classes.addAverage("micro", "Micro average", func(m ClassMetric) metrics.Value { return m.Of(pooled) })
	r.Headline = Headline{Figure{Key: "macro.auc", Name: "Macro AUC", Value: r.Classes.Macro("auc")}, "the macro AUC"}
}

// Mistakes counts a row as wrong if any of its labels is.
func (t manyLabels) Mistakes(judged []Rule) Mistakes {
	return Mistakes{
		Kinds:  []MistakeKind{{Metric: "error_rate"}},
		Sample: t.rows,
		Of: func(i int) (int, bool) {
			return 0, slices.ContainsFunc(judged, func(label Rule) bool { return label.Sample.Uses(i) && label.isWrong(i) })
		},
	}
}
