package report

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Working is the focus model's AUC as it is worked out by hand. It costs a step for each pair.
type Working struct {
	// Cases and each class's Scores have the most positive first.
	Cases  []RankedCase
	Scores dataset.ByClass[float64]
	Cuts   []WorkedCut
	// Pairs has a row for each positive, and Won is their sum.
	Pairs [][]float64
	Won   float64
}

// RankedCase is a case at the scene's threshold.
type RankedCase struct {
	Score float64
	Class uint8
	Cell  param.Cell
}

// WorkedCut is a point of the ROC curve, with the trapezoid that ends there.
type WorkedCut struct {
	Point
	Area, AreaSoFar metrics.Value
}

// Working is for a few cases that have no weights.
func (s *Scene) Working() (w Working) {
	m, sign := s.Focus, float64(1-2*direction(s.Focus.LowerIsPositive()))
	for class, scores := range m.Cases.ByClass(m.Cases.Scores) {
		cells := [2]map[bool]param.Cell{dataset.Negative: negativeCells, dataset.Positive: positiveCells}[class]
		for _, score := range scores {
			w.Cases = append(w.Cases, RankedCase{score, uint8(class), cells[m.Flags(score, s.Point.Threshold, s.View.Ties)]})
		}
	}
	slices.SortStableFunc(w.Cases, func(a, b RankedCase) int { return cmp.Compare(sign*b.Score, sign*a.Score) })
	for _, c := range w.Cases {
		w.Scores[c.Class] = append(w.Scores[c.Class], c.Score)
	}
	for cut := range m.Cuts() {
		worked := WorkedCut{Point: s.PointAt(m.Threshold(cut, s.View.Ties))}
		if last := len(w.Cuts) - 1; last >= 0 {
			worked.Area = metrics.Trapezoid(w.Cuts[last].Counts, cut.Counts)
			worked.AreaSoFar = w.Cuts[last].AreaSoFar + worked.Area
		}
		w.Cuts = append(w.Cuts, worked)
	}
	for _, positive := range w.Scores[dataset.Positive] {
		var row []float64
		for _, negative := range w.Scores[dataset.Negative] {
			won := metrics.Outranks(sign*positive, sign*negative)
			row, w.Won = append(row, won), w.Won+won
		}
		w.Pairs = append(w.Pairs, row)
	}
	return w
}
