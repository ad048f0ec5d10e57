package analysis

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Working is the focus model's AUC as it is worked out by hand.
type Working struct {
	// Cases and each class's Scores have the most positive first.
	Cases  []RankedCase
	Scores [2][]float64
	Cuts   []WorkedCut
	// Pairs has a row for each positive, and Won is their sum.
	Pairs [][]float64
	Won   float64
}

// RankedCase is a case at the threshold.
type RankedCase struct {
	Score float64
	// Truth names its class.
	Truth i18n.Message
	Cell  param.Cell

	class int
}

// WorkedCut is a point of the ROC curve, with the trapezoid that ends there.
type WorkedCut struct {
	Point
	Area, AreaSoFar metrics.Value
}

// CanShowWorking reports whether a model has few enough rows to follow by hand, each of which counts once.
func CanShowWorking(d *Description, m *dataset.Model) bool {
	const mostRows = 50
	return d.Task() == param.Binary && m.Rows() <= mostRows && d.Counts == "" && !d.IsWeighted() && !m.CountsUnscored()
}

// ShowWorking takes a step for each pair of a positive and a negative.
func ShowWorking(rule Rule, v *param.View) *Working {
	w, sign := &Working{}, 1.0
	if rule.LowerIsPositive() {
		sign = -1
	}
	for class, scores := range rule.Sample.ByClass(rule.Sample.Scores) {
		for _, score := range scores {
			w.Cases = append(w.Cases, RankedCase{score, dataset.ClassNames[class], rule.cell(uint8(class), score), class})
		}
	}
	slices.SortStableFunc(w.Cases, func(a, b RankedCase) int { return cmp.Compare(sign*b.Score, sign*a.Score) })
	for _, c := range w.Cases {
		w.Scores[c.class] = append(w.Scores[c.class], c.Score)
	}

	m := rule.Ranking
	for cut := range m.Cuts() {
		worked := WorkedCut{Point: PointAt(m, m.Threshold(cut, v.Ties), v)}
		if len(w.Cuts) > 0 {
			last := w.Cuts[len(w.Cuts)-1]
			worked.Area = metrics.Trapezoid(last.Counts, cut.Counts)
			worked.AreaSoFar = last.AreaSoFar + worked.Area
		}
		w.Cuts = append(w.Cuts, worked)
	}

	for _, positive := range w.Scores[Positive] {
		var row []float64
		for _, negative := range w.Scores[Negative] {
			won := metrics.Outranks(sign*positive, sign*negative)
			row = append(row, won)
			w.Won += won
		}
		w.Pairs = append(w.Pairs, row)
	}
	return w
}
