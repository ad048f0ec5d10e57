package charts

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// Abstaining is a model of many classes' accuracy against the share of cases that it answers.
var Abstaining = CurveKind{
	Key: "abstaining", x: metrics.Counts.FlaggedShare, y: metrics.Counts.Precision,
	axes: func(c metrics.Counts) (Axis, Axis) {
		floor := max(0, math.Floor(10*float64(c.Prevalence()))-1) / 10
		return Unit("Coverage"), Linear("Accuracy", floor, 1)
	},
	chance: func(c metrics.Counts, _ float64) float64 { return float64(c.Prevalence()) },
}

// AgainstConfidence plots the accuracy of the answers, then their coverage, in the colours of [Nth].
func AgainstConfidence(s *analysis.Results, axis ScoreAxis) *Plot {
	return againstThreshold(s, axis, Unit("Share of cases"), metrics.Counts.Precision, metrics.Counts.FlaggedShare)
}

// Each draws the classes' curves, in the colours of [Nth].
func (k CurveKind) Each(classes []analysis.Class) *Plot {
	p := &Plot{}
	p.X, p.Y = k.axes(metrics.Counts{})
	if !k.stepped { // whose chance differs for each
		p.AddGuide(diagonal)
	}
	for i, c := range classes {
		k.Draw(p, Series{Line: Nth(i)}, c.Curve)
	}
	return p
}

// Sketch is a small ROC curve, as the points of an SVG polyline in a square of side 100.
func Sketch(cuts []metrics.Cut) string {
	const finest = 2
	var points []byte
	last := Point{-finest, -finest}
	for i, cut := range cuts {
		if at := (Point{100 * float64(cut.FPR()), 100 - 100*float64(cut.Recall())}); math.Hypot(at[0]-last[0], at[1]-last[1]) >= finest ||
			i == len(cuts)-1 {
			points, last = fmt.Appendf(points, "%.0f,%.0f ", at[0], at[1]), at
		}
	}
	return string(points)
}

// Heat is a confusion matrix as it is shown.
type Heat struct {
	multiclass.Matrix
	// Shares is "row", "column", or empty for the cells as they are.
	Shares string
}

// NewHeat shows a matrix as a view's option "shares" asks.
func NewHeat(c *analysis.Confusion, shares string) Heat {
	if shares == "amount" {
		return Heat{Matrix: c.Amounts}
	}
	return Heat{c.Matrix, shares}
}

// Value is what a cell shows.
func (h Heat) Value(truth, predicted int) metrics.Value {
	switch h.Shares {
	case "row":
		return h.RowShare(truth, predicted)
	case "column":
		return h.ColumnShare(truth, predicted)
	}
	return metrics.Value(h.Matrix[truth][predicted])
}

// Cell is one square of a heat map. Its depth runs from 0 to 1.
type Cell struct {
	Value metrics.Value
	Depth float64
}

// Cells shades the squares among some classes. Depth follows the square root, so that a few mistakes
// still show beside many right answers.
func (h Heat) Cells(classes []int) [][]Cell {
	cells, most := make([][]Cell, len(classes)), 0.0
	for i, truth := range classes {
		for _, predicted := range classes {
			value := h.Value(truth, predicted)
			cells[i] = append(cells[i], Cell{Value: value})
			if value > 0 {
				most = max(most, float64(value))
			}
		}
	}
	for _, row := range cells {
		for i, c := range row {
			if c.Value > 0 {
				row[i].Depth = math.Sqrt(float64(c.Value) / most)
			}
		}
	}
	return cells
}

// Blocks is the whole matrix in at most so many squares a side. Off the diagonal each is the
// depth of its commonest mistake; on it, of its right answers.
func (h Heat) Blocks(most int) [][]float64 {
	step := (len(h.Matrix) + most - 1) / most
	blocks := multiclass.NewMatrix((len(h.Matrix) + step - 1) / step)
	var deepest [2]float64
	for truth, row := range h.Matrix {
		for predicted, n := range row {
			i, j := truth/step, predicted/step
			if right := truth == predicted; right || i != j {
				blocks[i][j] = max(blocks[i][j], n)
				deepest[side(right)] = max(deepest[side(right)], n)
			}
		}
	}
	for i, row := range blocks {
		for j, n := range row {
			if n > 0 {
				row[j] = n / deepest[side(i == j)]
			}
		}
	}
	return blocks
}

func side(right bool) int {
	if right {
		return 1
	}
	return 0
}

// HeatPaint tells right answers from mistakes.
func HeatPaint(right bool) Paint { return [2]Paint{Nth(2), Nth(1)}[side(right)] }

// Text writes a cell's value briefly.
func (h Heat) Text(value metrics.Value) string {
	switch {
	case !value.Defined():
		return "–"
	case h.Shares == "" && value < 10_000:
		return number.Count(value)
	case h.Shares == "":
		return strings.ReplaceAll(humanize.SIWithDigits(float64(value), side(value < 100_000 || value >= 1e6), ""), " ", "")
	case value > 0 && value < 0.005:
		return "<1%"
	case value > 0.995 && value < 1:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*value)
}
