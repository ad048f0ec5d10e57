package images

import (
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/charts"
)

func (p *pen) className(name string, index int) string {
	return p.legible(name, "#"+strconv.Itoa(index+1))
}

// classCurves draws each class's curve, over a legend of their areas.
func (p *pen) classCurves(b box, s Subject, kind charts.CurveKind) {
	const line, perLine = 22, 2
	classes := s.Many.Curves(charts.SeriesPaints)
	b.bottom -= line*float64((len(classes)+perLine-1)/perLine) + 8
	area := plotArea(b, true)
	p.plot(area, kind.Each(classes), 0)
	left := max(b.left, area.left-60)
	room := (min(b.right, area.right+60) - left) / perLine
	for i, c := range classes {
		x, y := left+room*float64(i%perLine), b.bottom+line*float64(i/perLine+1)
		p.line(charts.Nth(i), 3, point{x, y - 5}, point{x + 18, y - 5})
		value := " " + i18n.Rate(p.lang, kind.Area.Of(c))
		name := p.className(c.Name, slices.IndexFunc(s.Many.Classes, func(other report.Class) bool { return other.Name == c.Name }))
		p.text(x+24, y, flushLeft, labelSize, regular, ink, shorten(name, labelSize, regular, room-32-measure(value, labelSize, regular))+value)
	}
}

func curvesNote(s Subject) string {
	if len(s.Many.Classes) > charts.SeriesPaints {
		return i18n.T(s.Lang, "The {{.shown}} of lowest AUC, of {{count .all}}, each against the rest", "shown", charts.SeriesPaints, "all", len(s.Many.Classes))
	}
	return i18n.T(s.Lang, "Each against the rest")
}

func drawClassCurves(kind charts.CurveKind, short string) func(*pen, Subject) {
	return func(p *pen, s Subject) {
		p.classCurves(p.heading(s, i18n.T(p.lang, "Macro {{.metric}} {{rate .value}}", "metric", short, "value", s.Many.Macro(kind.Area.Key)), curvesNote(s)), s, kind)
	}
}

func (p *pen) heatMap(b box, s Subject) {
	const mostRoom = 130
	w := s.Many.Whole
	classes, heat := w.Window(report.MostInMatrix, s.View.Around), charts.Heat{Matrix: w.Matrix, Shares: s.View.Shares}
	names, room := make([]string, len(classes)), 0.0
	for i, class := range classes {
		names[i] = shorten(p.className(w.Names[class], class), labelSize, regular, mostRoom)
		room = max(room, measure(names[i], labelSize, regular))
	}
	note := i18n.T(p.lang, "Rows are the truth, and columns the prediction. {{.windowNote}}", "windowNote", w.WindowNote(classes, p.legible(s.View.Around, "…")).In(p.lang))
	for _, line := range slices.Backward(p.wrap(note, 13, b.right-b.left)) {
		p.text(b.left, b.bottom-4, flushLeft, 13, regular, muted, line)
		b.bottom -= 17
	}
	n, left := float64(len(classes)), b.left+room+10
	width, top := (b.right-left)/n, b.top+24
	leans := room > width-4
	if leans {
		top = b.top + room + 10
	}
	height := (b.bottom - 8 - top) / n
	for i, row := range heat.Cells(classes) {
		y := top + height*float64(i)
		p.text(left-8, y+height/2+5, flushRight, labelSize, regular, ink, names[i])
		if middle := left + width*(float64(i)+0.5); leans {
			p.upright(point{middle + 5, top - 6}, flushLeft, labelSize, ink, names[i])
		} else {
			p.text(middle, top-8, centred, labelSize, regular, ink, names[i])
		}
		for j, cell := range row {
			x, text := left+width*float64(j), heat.Text(cell.Value)
			p.fill(p.colour(charts.HeatPaint(i == j), 0.04+0.51*cell.Depth), box{x + 1, y + 1, x + width - 1, y + height - 1}.corners()...)
			size := min(20, 0.6*height, (width-6)/measure(text, 1, regular))
			p.text(x+width/2, y+height/2+0.35*size, centred, size, regular, map[bool]charts.Paint{false: ink, true: muted}[cell.Depth == 0], text)
		}
	}
}

func drawHeatMap(p *pen, s Subject) {
	p.heatMap(p.heading(s, headline(s), s.Accuracy().In(p.lang)), s)
}

func drawAbstaining(p *pen, s Subject) {
	b := p.heading(s, headline(s), s.Sentence())
	p.legend(b, key{charts.Nth(0), i18n.T(p.lang, "Accuracy of the answers"), false}, key{charts.Nth(1), i18n.T(p.lang, "Coverage"), false})
	axis := charts.NewScoreAxis(s.Scene)
	p.atThreshold(b, s, axis, charts.AgainstConfidence(s.Scene, axis))
}

// labelTable lists as many labels as fit, then their averages.
func (p *pen) labelTable(b box, s Subject) {
	const line = 30
	t := s.ClassSection()
	t.Rows[0][len(t.Rows[0])-1] = "AP"
	averages := len(s.Many.Averages)
	if fit := int((b.bottom-b.top)/line) - averages; len(t.Rows)-averages > fit {
		fit = max(fit, 2)
		t.Rows = slices.Concat(t.Rows[:fit-1], [][]string{{i18n.T(p.lang, "and {{count .n}} more", "n", len(t.Rows)-averages-fit+1)}}, t.Rows[len(t.Rows)-averages:])
	}
	width := min(84, (b.right-b.left)/float64(len(t.Rows[0])+1))
	for i, row := range t.Rows {
		y, w := b.top+line*float64(i+1)-8, map[bool]weight{true: bold}[i >= len(t.Rows)-averages]
		p.line(charts.Faint, 0.5, point{b.left, y + 9}, point{b.right, y + 9})
		room := b.right - b.left - width*float64(len(t.Rows[0])-1)
		if w == bold {
			room += 2 * width
		}
		p.text(b.left, y, flushLeft, labelSize, w, ink, shorten(p.className(row[0], i-1), labelSize, w, room))
		for j, cell := range row[1:] {
			p.text(b.right-width*float64(len(row)-2-j), y, flushRight, min(labelSize, (width-8)/measure(cell+" ", 1, w)), w, map[bool]charts.Paint{false: ink, true: muted}[i == 0], cell)
		}
	}
}

func drawLabels(p *pen, s Subject) { p.labelTable(p.heading(s, headline(s), s.Sentence()), s) }

func drawManySummary(p *pen, s Subject) {
	table, subtitle := p.labelTable, s.Sentence()
	if s.IsMultiClass() {
		table, subtitle = p.heatMap, s.Accuracy().In(p.lang)
	}
	b := p.heading(s, headline(s), p.legibleWords(subtitle+" "+s.Many.Weakest().In(p.lang)))
	if s.Many.HasScores() {
		divide := b.left + 0.6*(b.right-b.left)
		p.classCurves(box{divide + margin, b.top, b.right, b.bottom}, s, charts.ROC)
		b.right = divide
	}
	table(b, s)
}
