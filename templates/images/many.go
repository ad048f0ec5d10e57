package images

import (
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/analysis"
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
	classes := s.Classes.WithCurves(charts.SeriesPaints)
	b.bottom -= line*float64((len(classes)+perLine-1)/perLine) + 8
	area := plotArea(b, true)
	p.plot(area, kind.Each(classes), 0)
	left := max(b.left, area.left-60)
	room := (min(b.right, area.right+60) - left) / perLine
	for i, c := range classes {
		x, y := left+room*float64(i%perLine), b.bottom+line*float64(i/perLine+1)
		p.line(charts.Nth(i), 3, point{x, y - 5}, point{x + 18, y - 5})
		value := " " + i18n.Rate(p.lang, kind.Area.Of(c))
		name := p.className(c.Name, slices.IndexFunc(s.Classes.Each, func(other analysis.Class) bool { return other.Name == c.Name }))
		p.text(x+24, y, flushLeft, labelSize, regular, ink, shorten(name, labelSize, regular, room-32-measure(value, labelSize, regular))+value)
	}
}

func curvesNote(s Subject) string {
	if len(s.Classes.Each) > charts.SeriesPaints {
		return i18n.T(s.Lang, "The {{.shown}} of lowest AUC, of {{count .all}}, each against the rest", "shown", charts.SeriesPaints,
			"all", len(s.Classes.Each))
	}
	return i18n.T(s.Lang, "Each against the rest")
}

func drawClassCurves(kind charts.CurveKind, short string) func(*pen, Subject) {
	return func(p *pen, s Subject) {
		p.classCurves(
			p.heading(s, i18n.T(p.lang, "Macro {{.metric}} {{rate .value}}", "metric", short, "value", s.Classes.Macro(kind.Area.Key)),
				curvesNote(s)),
			s,
			kind,
		)
	}
}

func (p *pen) heatMap(b box, s Subject) {
	const mostRoom = 130
	w := s.Confusion
	classes, heat := w.Window(analysis.MostInMatrix, s.View.Around), charts.NewHeat(w, s.View.Shares)
	names, room := make([]string, len(classes)), 0.0
	for i, class := range classes {
		names[i] = shorten(p.className(w.Names[class], class), labelSize, regular, mostRoom)
		room = max(room, measure(names[i], labelSize, regular))
	}
	note := i18n.T(p.lang, "Rows are the truth, and columns the prediction. {{.note}}",
		"note", report.WindowNote(w, classes, p.legible(s.View.Around, "…")))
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
			paint := ink
			if cell.Depth == 0 {
				paint = muted
			}
			p.text(x+width/2, y+height/2+0.35*size, centred, size, regular, paint, text)
		}
	}
}

func drawHeatMap(p *pen, s Subject) {
	p.heatMap(p.heading(s, headline(s), report.Accuracy(s.Results).In(p.lang)), s)
}

func drawAbstaining(p *pen, s Subject) {
	b := p.heading(s, headline(s), report.Sentence(s.Results).In(s.Lang))
	p.legend(b, key{charts.Nth(0), i18n.T(p.lang, "Accuracy of the answers"), false}, key{charts.Nth(1), i18n.T(p.lang, "Coverage"), false})
	axis := charts.NewScoreAxis(s.Results)
	p.atThreshold(b, s, axis, charts.AgainstConfidence(s.Results, axis))
}

// table writes as many rows as fit, and then all its totals.
func (p *pen) table(b box, t report.Table) {
	const line, widestColumn = 30, 84
	firstTotal := len(t.Rows)
	for firstTotal > 0 && t.Rows[firstTotal-1].IsTotal {
		firstTotal--
	}
	rows, totals := t.Rows[:firstTotal], t.Rows[firstTotal:]
	if fit := max(1, int((b.bottom-b.top)/line)-len(totals)-1); len(rows) > fit {
		more := report.Cell{Text: i18n.T(p.lang, "and {{count .n}} more", "n", len(rows)-fit+1)}
		rows = append(slices.Clone(rows[:fit-1]), report.Row{Cells: []report.Cell{more}})
	}
	var headings report.Row
	for _, column := range t.Columns {
		headings.Cells = append(headings.Cells, report.Cell{Text: column.Name})
	}

	numbers := len(t.Columns) - 1
	width := min(widestColumn, (b.right-b.left)/float64(numbers+2))
	for i, row := range slices.Concat([]report.Row{headings}, rows, totals) {
		y := b.top + line*float64(i+1) - 8
		room := b.right - b.left - width*float64(numbers)
		face, paint := regular, ink
		if row.IsTotal {
			face = bold
			room += 2 * width // its first cells are blank
		}
		if i == 0 {
			paint = muted
		}
		p.line(charts.Faint, 0.5, point{b.left, y + 9}, point{b.right, y + 9})
		p.text(b.left, y, flushLeft, labelSize, face, ink, shorten(p.className(row.Cells[0].Text, row.Index), labelSize, face, room))
		for j, cell := range row.Cells[1:] {
			size := min(labelSize, (width-8)/measure(cell.Text+" ", 1, face))
			p.text(b.right-width*float64(numbers-1-j), y, flushRight, size, face, paint, cell.Text)
		}
	}
}

func (p *pen) labelTable(b box, s Subject) {
	t := report.ClassSection(p.lang, s.Results, s.View.Sort).Table
	t.Columns[len(t.Columns)-1].Name = "AP"
	p.table(b, t)
}

func drawBaselineTable(p *pen, s Subject) {
	b := p.heading(s, headline(s), report.BaselineFinding(s.Results).In(p.lang))
	p.table(b, report.BaselineSection(p.lang, s.Results).Table)
}

func drawLabels(p *pen, s Subject) {
	p.labelTable(p.heading(s, headline(s), report.Sentence(s.Results).In(s.Lang)), s)
}

func drawClassesSummary(p *pen, s Subject) {
	p.heatMap(p.besideCurves(s, report.Accuracy(s.Results)), s)
}

func drawLabelsSummary(p *pen, s Subject) {
	p.labelTable(p.besideCurves(s, report.Sentence(s.Results)), s)
}

// besideCurves draws a summary's heading, and the classes' curves if they have any. It returns the room that is left.
func (p *pen) besideCurves(s Subject, lead i18n.Message) box {
	subtitle := i18n.Sentences(lead, report.Weakest(s.Classes))
	b := p.heading(s, headline(s), p.legibleWords(subtitle.In(p.lang)))
	if s.Classes.HasScores {
		divide := b.left + 0.6*(b.right-b.left)
		p.classCurves(box{divide + margin, b.top, b.right, b.bottom}, s, charts.ROC)
		b.right = divide
	}
	return b
}
