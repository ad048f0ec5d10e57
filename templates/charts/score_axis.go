package charts

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// ScoreAxis is the axis of a model's scores. Both its ends lie beyond every
// score, so a threshold dragged to them flags all or none, however ties go.
type ScoreAxis struct {
	Axis
	Kind param.Axis
	// binWidth is round on a linear axis, so that round thresholds fall between bars.
	binWidth float64
}

// AxesFor lists the kinds of axis that suit a model's scores.
func AxesFor(m *analysis.Model) []param.Axis {
	kinds := []param.Axis{param.LinearAxis}
	if lowest, highest := m.Range(); lowest >= 0 && highest > 1e-250 && highest < 1e300 {
		kinds = append(kinds, param.LogAxis)
	}
	if m.InUnitRange() {
		kinds = append(kinds, param.LogitAxis)
	}
	if m.Unknowable > 0 { // it has no curve to take the ranks from
		return kinds
	}
	return append(kinds, param.RankAxis)
}

// usualAxis spreads out scores that a linear axis would draw as one bar and a flat line.
func usualAxis(s *analysis.Results) param.Axis {
	const edge, crowded = 0.04, 0.7
	m := s.Focus
	lowest, highest := m.Range()
	cases := func(low, high float64) float64 {
		positives, negatives := m.Uncorrected.Between(low, high)
		return positives + negatives + m.WithoutLabel(low, high)
	}
	// Equal scores stay one bar on any axis, so those at the very ends do not count.
	reach, inner := edge*highest-edge*lowest, math.Nextafter(highest, math.Inf(-1))
	atEnds := cases(lowest, lowest+reach) + cases(highest-reach, inner)
	switch {
	case s.Data.Generated || !(atEnds > crowded*s.Point.Volume().Total()):
		return param.LinearAxis
	case m.InUnitRange():
		return param.LogitAxis
	case lowest >= 0:
		return param.LogAxis
	}
	return param.RankAxis
}

// NewScoreAxis returns the axis that the view asks for, or a linear one where
// that does not suit the scores.
func NewScoreAxis(s *analysis.Results) ScoreAxis {
	a := linearScoreAxis(s)
	low, high := a.Ends()
	m := s.Focus
	if wanted := cmp.Or(s.View.Axis, usualAxis(s)); slices.Contains(AxesFor(m), wanted) {
		a.Kind = wanted
	}
	switch a.Kind {
	case param.LogAxis:
		lowest, highest := m.Range()
		smallest, _ := m.RangeWithin(0, math.Inf(1))
		if lowest > 0 && lowest > highest*1e-22 {
			low = lowest
		}
		a.Axis = Log("Score (log scale)", low, smallest, high)
	case param.LogitAxis:
		a.Axis = logitAxis(m)
	case param.RankAxis:
		a.Axis = rankAxis(m, low, high)
	}
	return a
}

func linearScoreAxis(s *analysis.Results) ScoreAxis {
	lowest, highest := s.Focus.Range()
	bins := 50.0
	if s.Data.Rows()+s.Data.Unlabelled < 300 {
		bins = 25
	}
	from, to := lowest, highest
	wholeUnit := s.Focus.InUnitRange() && (s.Data.Generated || highest-lowest > 0.3 || highest == lowest)
	if wholeUnit {
		from, to = 0, 1
	}
	size := max(math.Abs(from), math.Abs(to))
	width := max(to/bins-from/bins, size*1e-12, 1e-300)
	if from == to {
		width = size / bins
	}
	width = niceStep(width)
	low, high := tidy(math.Floor(from/width)*width), tidy(math.Ceil(to/width)*width)
	if low >= lowest {
		low = tidy(low - width)
	}
	if high <= highest {
		high = tidy(high + width)
	}
	name := i18n.Phrase("Score")
	if s.Data.HasConfidence {
		name = "Confidence"
	}
	return ScoreAxis{Linear(name, low, high), param.LinearAxis, width}
}

func logitAxis(m *analysis.Model) Axis {
	const mostDecades = 12
	low, high := 0.0, 1.0
	if lowest, highest := m.Range(); lowest == 0 || highest == 1 {
		low, high = -0.01, 1.01
	}
	smallest, largest := m.RangeWithin(0, 1)
	decades := func(gap float64) float64 { return min(max(math.Ceil(-math.Log10(min(gap, 1))), 1), mostDecades) }
	below, above := decades(smallest), decades(1-largest)
	a := curved("Score (log-odds scale)", low, high, -below, above, func(logOdds float64) float64 { return 1 / (1 + math.Pow(10, -logOdds)) })
	stride := math.Ceil((below + above) / 7)
	for decade := -math.Floor(below/stride) * stride; decade <= above; decade += stride {
		gap := math.Pow10(-int(math.Abs(decade)))
		switch {
		case decade < 0:
			a.tick(gap, tickLabel(gap))
		case decade == 0:
			a.tick(0.5, "0.5")
		case decade <= 4:
			a.tick(1-gap, tickLabel(tidy(1-gap)))
		default:
			a.tick(1-gap, "1−"+tickLabel(gap))
		}
	}
	return a
}

// rankAxis gives equal room to equal numbers of cases.
func rankAxis(m *analysis.Model, low, high float64) Axis {
	const margin, knotGap = 0.02, 0.005
	a := Axis{Name: "Score (spaced by rank)", Knots: []Knot{{0, low}}}
	curve := m.Curve
	for i := 1; i < len(curve); i++ {
		at := i
		if !m.LowerIsPositive() {
			at = len(curve) - i
		}
		share := float64(curve[at].FlaggedShare()+curve[at-1].FlaggedShare()) / 2
		if !m.LowerIsPositive() {
			share = 1 - share
		}
		if position := margin + (1-2*margin)*share; position-a.Knots[len(a.Knots)-1][0] > knotGap || i == len(curve)-1 {
			a.addKnot(position, curve[at].Score)
		}
	}
	a.addKnot(1, high)
	for position := 0.1; position < 1; position += 0.2 {
		if value, ok := metrics.ShortestBetween(a.Value(position-0.03), a.Value(position+0.03)); ok {
			a.tick(value, tickLabel(value))
		}
	}
	return a
}

// edges returns the bounds of the histogram's bins.
func (a ScoreAxis) edges() []float64 {
	low, high := a.Ends()
	edges := []float64{low}
	if a.Kind == param.LinearAxis {
		first := math.Round(low / a.binWidth)
		for i := 1.0; i < math.Round(high/a.binWidth)-first; i++ {
			edges = append(edges, tidy((first+i)*a.binWidth))
		}
		return append(edges, high)
	}
	const bins = 50
	for i := 1.0; i <= bins; i++ {
		edges = append(edges, max(a.Value(i/bins), edges[len(edges)-1])) // rounding can step back
	}
	return edges
}
