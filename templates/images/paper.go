package images

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/charts"
)

// ColumnWidth is that of a usual journal's column, in millimetres.
const ColumnWidth = 85

// linePatterns tells curves apart without colour.
var linePatterns = [][]float64{nil, {9, 4}, {2, 3}, {11, 3, 2, 3}, {5, 6}, {11, 3, 2, 3, 2, 3}, {18, 4}, {2, 7}}

// markShapes is the sides of each curve's marks, and their radius.
var markShapes = []struct {
	sides  int
	radius float64
}{{32, 5}, {3, 7}, {4, 6.5}, {5, 6}}

const legendLine, keyWidth, legendPad = 20, 48, 8

// paperLayout is in units of which [labelSize] makes the type's size.
type paperLayout struct {
	width, height float64
	area, legend  box
	rows          []report.AccuracyRow // the first of each model
	curves        []charts.Series
	inked         []point
	plot          *charts.Plot
	heading       string
}

// layOutPaper sets type of 8 points in a column, and a little more on a page. The legend goes
// in the corner if it hides no curve, and otherwise below.
func layOutPaper(s Subject, millimetres float64) paperLayout {
	points := 8 + max(0, millimetres-100)/50
	l := paperLayout{width: millimetres / millimetresInAnInch * pointsInAnInch * labelSize / points, plot: charts.ROC.Frame(s.Point.Counts)}
	l.area = box{68, 12, l.width - 14, 0}
	l.area.bottom = l.area.top + l.area.right - l.area.left
	l.height = l.area.bottom + 54
	if s.View.Names != param.RateNames {
		l.plot.X.Name, l.plot.Y.Name = "1 − Specificity", "Sensitivity"
	}
	l.heading = report.TwoLines{First: "AUC", Second: report.IntervalHeading(s.Lang, s.Point)}.String()
	names, values := 0.0, measure(l.heading, labelSize, regular)
	for _, row := range report.NewAccuracy(s.Results).Rows {
		if row.First {
			charts.ROC.Draw(l.plot, charts.Series{}, row.Model.Curve)
			l.rows, names, values = append(l.rows, row), max(names, measure(row.Model.Name, labelSize, regular)), max(values,
				measure(row.AUC().String(), labelSize, regular))
		}
	}
	l.curves, l.plot.Series = l.plot.Series[1:], nil
	l.trace()
	const slack = 1.05 // for an SVG that is shown in a wider font
	width, height := keyWidth+slack*(names+values)+3*legendPad, legendLine*float64(len(l.rows)+1)+legendPad
	l.legend = box{l.area.right - 4 - width, l.area.bottom - 6 - height, l.area.right - 4, l.area.bottom - 6}
	if l.legend.left < l.area.left+legendPad || l.legend.top < l.area.top || l.crossings(l.legend) > 0 {
		left := max(0, min(l.area.left, l.width-width))
		l.legend = box{left, l.height, min(left+width, l.width), l.height + height}
		l.height += height
	}
	return l
}

// trace notes points along the curves, a short step apart.
func (l *paperLayout) trace() {
	const step = 2
	for _, curve := range l.curves {
		for i := 1; i < len(curve.Points); i++ {
			from, to := l.area.at(curve.Points[i-1]), l.area.at(curve.Points[i])
			length := math.Hypot(to.x-from.x, to.y-from.y)
			for along := 0.0; along < length; along += step {
				l.inked = append(l.inked, point{from.x + (to.x-from.x)*along/length, from.y + (to.y-from.y)*along/length})
			}
		}
	}
}

// crossings measures how much of the curves lies in a box.
func (l paperLayout) crossings(b box) (steps int) {
	for _, at := range l.inked {
		if b.holds(at) {
			steps++
		}
	}
	return steps
}

func (b box) meets(other box) bool {
	return b.left <= other.right && other.left <= b.right && b.top <= other.bottom && other.top <= b.bottom
}

// lineStyle is how the i-th model is drawn.
type lineStyle struct {
	i     int
	paint charts.Paint
}

func (p *pen) styledLine(style lineStyle, points ...point) {
	p.stroke(p.colour(style.paint, 1), 2/float64(1+style.i/len(linePatterns)), linePatterns[style.i%len(linePatterns)], p.path(points))
}

func (p *pen) mark(style lineStyle, at point) {
	shape := markShapes[style.i%len(markShapes)]
	p.polygon(card, at, shape.radius+1.5, shape.sides)
	p.polygon(style.paint, at, shape.radius, shape.sides)
}

func drawPaper(p *pen, s Subject) {
	l := layOutPaper(s, cmp.Or(s.View.Millimetres, ColumnWidth))
	styleOf := func(m *analysis.Model) lineStyle {
		i := slices.Index(s.Models, m)
		if s.View.Grey {
			return lineStyle{i, ink}
		}
		return lineStyle{i, charts.Nth(i)}
	}
	p.line(charts.Faint, 0.7, l.area.at(charts.Point{}), l.area.at(charts.Point{1, 1}))
	p.inkOnly = true
	p.axes(l.area, l.plot)
	for i, curve := range l.curves {
		var points []point
		for _, at := range curve.Points {
			points = append(points, l.area.at(at))
		}
		p.styledLine(styleOf(l.rows[i].Model), points...)
	}
	p.paperLegend(l, styleOf)
	taken := []box{l.legend}
	var marks []point
	rows := report.NewAccuracy(s.Results).Rows
	for _, row := range rows {
		position, _ := charts.ROC.Marker(row.Counts)
		at := l.area.at(position)
		p.mark(styleOf(row.Model), at)
		marks, taken = append(marks, at), append(taken, box{at.x - 6, at.y - 6, at.x + 6, at.y + 6})
	}
	const mostLabels = 48 // more would only hide each other, and the table has them
	for i := 0; i < len(rows) && len(rows) <= mostLabels; i++ {
		taken = append(taken, p.labelMark(l, marks[i], rows[i].Cutoff(), styleOf(rows[i].Model).paint, taken))
	}
}

func (p *pen) paperLegend(l paperLayout, styleOf func(*analysis.Model) lineStyle) {
	b := l.legend
	p.fill(p.colour(card, 1), b.corners()...)
	p.text(b.right-legendPad, b.top+legendLine-3, flushRight, labelSize, regular, ink, l.heading)
	for i, row := range l.rows {
		y, style, auc := b.top+legendLine*float64(i+2)-3, styleOf(row.Model), row.AUC().String()
		p.styledLine(style, point{b.left + 14, y - 5}, point{b.left + keyWidth, y - 5})
		p.mark(style, point{b.left + 8, y - 5})
		room := b.right - b.left - keyWidth - 3*legendPad - measure(auc, labelSize, regular) + 0.01
		p.text(b.left+keyWidth+6, y, flushLeft, labelSize, regular, ink,
			shorten(p.legible(row.Model.Name, i18n.T(p.lang, "Model {{.number}}", "number", i+1)), labelSize, regular, room))
		p.text(b.right-legendPad, y, flushRight, labelSize, regular, ink, auc)
	}
}

// labelMark writes where it covers least, with a leader if that is not beside the mark. It returns the room that it took.
func (p *pen) labelMark(l paperLayout, at point, text string, paint charts.Paint, taken []box) box {
	const size, nearest, forbidden = 13, 7.0, 1000
	width := measure(text, size, regular)
	var best box
	var corner point
	least := math.Inf(1)
	for _, reach := range []float64{nearest, 18, 30, 44, 60, 80} {
		for _, way := range []point{{-1, -1}, {1, 1}, {1, -1}, {-1, 1}} {
			near := point{at.x + way.x*reach, at.y + way.y*reach}
			b := box{
				min(near.x, near.x+way.x*width) - 2,
				min(near.y, near.y+way.y*size) - 1,
				max(near.x, near.x+way.x*width) + 2,
				max(near.y, near.y+way.y*size) + 1,
			}
			cost := 6*float64(l.crossings(b)) + reach/4
			if b.left < l.area.left || b.top < 0 || b.right > p.width || b.bottom > l.area.bottom ||
				slices.ContainsFunc(taken, func(other box) bool { return b.meets(other) && !other.holds(at) }) {
				cost += forbidden
			}
			if cost < least {
				best, corner, least = b, near, cost
			}
		}
	}
	if math.Abs(corner.x-at.x) > nearest+1 {
		p.line(paint, 0.6, at, corner)
	}
	p.text(best.left+2, best.bottom-3, flushLeft, size, regular, paint, text)
	return best
}

func (b box) holds(at point) bool { return b.meets(box{at.x, at.y, at.x, at.y}) }
