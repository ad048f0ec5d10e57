package charts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
)

// Against draws the focus model's curve over its baseline's, which is dashed.
func (k CurveKind) Against(s *analysis.Results, then *analysis.Model) *Plot {
	p := k.Frame(s.Point.Counts)
	k.Draw(p, Series{Line: Curve, Dashed: true}, then.Curve)
	k.Draw(p, Series{Line: Curve}, s.Focus.Curve)
	k.AddTrack(p, s)
	return p
}

// ScoresAgainst outlines each class's distribution, and its baseline's dashed. Scores beyond
// the axis, which only the baseline can have, join the bins at its ends.
func ScoresAgainst(s *analysis.Results, axis ScoreAxis, then *analysis.Model) *Plot {
	const merged = 2 // four outlines are easier to tell apart in wider bins
	var edges []float64
	for i, all := 0, axis.edges(); i < len(all); i++ {
		if i%merged == 0 || i == len(all)-1 {
			edges = append(edges, all[i])
		}
	}
	bounds := slices.Concat([]float64{math.Inf(-1)}, edges[1:len(edges)-1], []float64{math.Inf(1)})
	paints, name := []Paint{Negative, Positive}, i18n.Phrase("Share of its class")
	if s.Baseline.IsBlind(s) {
		paints, name = []Paint{Faint}, "Share of cases"
	}
	var shares [][]float64
	for _, m := range []*analysis.Model{then, s.Focus} {
		for _, paint := range paints {
			heights := make([]float64, len(edges)-1)
			for i := range heights {
				heights[i] = casesBetween(m, paint, bounds[i], bounds[i+1])
			}
			divide(heights, floats.Sum(heights))
			shares = append(shares, heights)
		}
	}
	p := &Plot{X: axis.Axis, Y: PercentUpTo(name, slices.Max(slices.Concat(shares...)))}
	for i, heights := range shares {
		line := Series{Line: paints[i%len(paints)], Dashed: i < len(paints), Thin: i < len(paints)}
		for bin, height := range heights {
			line.Points = append(line.Points,
				Point{round((axis.Position(edges[bin]) + axis.Position(edges[bin+1])) / 2), round(p.Y.Position(height))})
		}
		p.Series = append(p.Series, line)
	}
	return p
}

// casesBetween counts those of the class that a paint stands for, or else all.
func casesBetween(m *analysis.Model, class Paint, low, high float64) float64 {
	positives, negatives := m.Between(low, high)
	switch class {
	case Positive:
		return positives
	case Negative:
		return negatives
	}
	positives, negatives = m.Uncorrected.Between(low, high)
	return positives + negatives + m.WithoutLabel(low, high)
}
