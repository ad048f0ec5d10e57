package charts

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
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
	var shares [][]float64
	for _, m := range []*analysis.Model{then, s.Focus} {
		allPositives, allNegatives := m.Totals()
		positives, negatives := make([]float64, len(edges)-1), make([]float64, len(edges)-1)
		for i := range positives {
			p, n := m.Between(bounds[i], bounds[i+1])
			positives[i], negatives[i] = p/allPositives, n/allNegatives
		}
		shares = append(shares, negatives, positives)
	}
	p := &Plot{X: axis.Axis, Y: PercentUpTo("Share of its class", slices.Max(slices.Concat(shares...)))}
	for i, heights := range shares {
		line := Series{Line: [2]Paint{Negative, Positive}[i%2], Dashed: i < 2, Thin: i < 2}
		for bin, height := range heights {
			line.Points = append(line.Points,
				Point{round((axis.Position(edges[bin]) + axis.Position(edges[bin+1])) / 2), round(p.Y.Position(height))})
		}
		p.Series = append(p.Series, line)
	}
	return p
}
