package images

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/templates/charts"
)

const margin = 24

// heading writes the title and a line under it, and returns the room left.
func (p *pen) heading(s Subject, headline, subtitle string) box {
	title := p.legible(s.Data.Called(s.Lang), i18n.T(p.lang, "Scores"))
	if s.HasRivals() || s.Data.Chosen.Rivals != nil {
		title += " · " + p.legible(s.Focus.Name, i18n.T(p.lang, "Model {{.number}}", "number", slices.Index(s.Data.ModelNames(), s.Focus.Name)+1))
	}
	room := p.width - 2*margin
	p.text(margin, margin+20, flushLeft, 24, bold, ink, shorten(title, 24, bold, room-measure(headline, 24, bold)-margin))
	p.text(p.width-margin, margin+20, flushRight, 24, bold, charts.Curve, headline)
	size := min(17, max(14, math.Floor(room/measure(subtitle, 1, regular))))
	p.text(margin, margin+48, flushLeft, size, regular, muted, shorten(subtitle, size, regular, room))
	top := float64(margin + 48)
	for _, caveat := range report.Caveats(s.Results) {
		top += 22
		p.text(margin, top, flushLeft, 15, bold, ink, shorten(p.legibleWords(caveat.In(p.lang)), 15, bold, room))
	}
	return box{margin, top + 18, p.width - margin, p.height - margin/2}
}

func headline(s Subject) string {
	return s.Headline.Name.In(s.Lang) + " " + i18n.Rate(s.Lang, s.Headline.Value)
}

func atThreshold(s Subject) string {
	return i18n.T(s.Lang, "At threshold {{exact .threshold}}", "threshold", s.Point.Threshold)
}

func atThresholds(s Subject) string {
	if s.Focus.Zones == nil {
		return atThreshold(s)
	}
	clears, flags := s.Focus.Clearing().Threshold, s.Point.Threshold
	return i18n.T(s.Lang, "Review from {{exact .low}} to {{exact .high}}", "low", min(clears, flags), "high", max(clears, flags))
}

func (p *pen) curve(b box, s Subject, kind charts.CurveKind) {
	p.plot(plotArea(b, true), kind.Marked(s.Results), 0)
}

func bandNote(s Subject) string {
	if s.Focus.ROCBand == nil {
		return ""
	}
	return i18n.T(s.Lang, "; {{.level}} band", "level", s.Point.Level())
}

func drawROC(p *pen, s Subject) {
	subtitle := atThreshold(s) + ": TPR " + i18n.Rate(p.lang, s.Point.Recall()) + ", FPR " + i18n.Rate(p.lang, s.Point.FPR())
	p.curve(p.heading(s, headline(s), subtitle+bandNote(s)), s, charts.ROC)
}

func drawPR(p *pen, s Subject) {
	subtitle := i18n.T(p.lang, "{{.atThreshold}}: precision {{rate .precision}}, recall {{rate .recall}}", "atThreshold", atThreshold(s),
		"precision", s.Point.Precision(), "recall", s.Point.Recall())
	p.curve(p.heading(s, "AP "+i18n.Rate(p.lang, s.Focus.Summary.AveragePrecision), subtitle+bandNote(s)), s, charts.PrecisionRecall)
}

func drawScores(p *pen, s Subject) {
	p.scores(p.heading(s, headline(s), report.Sentence(s.Results).In(s.Lang)), s)
}

func (p *pen) scores(b box, s Subject) {
	var keys []key
	if s.Data.Rows() > 0 {
		keys = []key{
			{paint: charts.TN, name: i18n.T(p.lang, "Negatives")}, {paint: charts.TP, name: i18n.T(p.lang, "Positives")},
			{paint: charts.FP, name: i18n.T(p.lang, "False alarms")}, {paint: charts.FN, name: i18n.T(p.lang, "Misses")},
		}
	}
	if s.Focus.Unlabelled > 0 {
		keys = append(keys, key{paint: charts.Unlabelled, name: i18n.T(p.lang, "Not known")})
	}
	x := b.left + 68
	for _, key := range keys {
		p.cells(key.paint, 1, box{x, b.top + 2, x + 16, b.top + 18})
		p.text(x+22, b.top+15, flushLeft, labelSize, regular, muted, key.name)
		x += 42 + measure(key.name, labelSize, regular)
	}
	axis := charts.NewScoreAxis(s.Results)
	p.atThreshold(b, s, axis, charts.Scores(s.Results, axis))
}

// atThreshold draws a plot over the scores, below a legend, with the threshold's line.
func (p *pen) atThreshold(b box, s Subject, axis charts.ScoreAxis, plot *charts.Plot) {
	b.top += 48
	area, cut := plotArea(b, false), axis.Position(s.Point.Threshold)
	if zones := s.Focus.Zones; zones != nil {
		plot.Clearing = new(axis.Position(zones.Clearing.Threshold))
	}
	p.plot(area, plot, cut)

	foot, label := area.at(charts.Point{cut}), i18n.T(p.lang, "Threshold {{exact .threshold}}", "threshold", s.Point.Threshold)
	p.line(ink, 2.5, foot, point{foot.x, area.top - 4})
	if plot.Clearing != nil {
		label, foot.x = atThresholds(s), (foot.x+area.at(charts.Point{*plot.Clearing}).x)/2
	}
	half := measure(label, labelSize, bold) / 2
	p.text(min(max(foot.x, b.left+half), b.right-half), area.top-10, centred, labelSize, bold, ink, label)
}

func drawSummary(p *pen, s Subject) {
	const footHeight = 140
	b := p.heading(s, headline(s), report.Sentence(s.Results).In(s.Lang))
	foot := box{b.left, b.bottom - footHeight, b.right, b.bottom - margin/2}
	divide := b.right - min(foot.top-b.top+20, (b.right-b.left)*0.36)
	p.scores(box{b.left, b.top, divide - margin, foot.top - 8}, s)
	p.curve(box{divide, b.top, b.right, foot.top - 8}, s, charts.ROC)

	const matrixWidth = 420
	p.matrix(box{foot.left, foot.top, foot.left + matrixWidth, foot.bottom}, s.Focus)
	left := foot.left + matrixWidth + margin
	shown := metrics.Definitions()[:6]
	for i, d := range shown {
		x := left + (foot.right-left)*(float64(i)+0.5)/float64(len(shown))
		p.text(x, foot.top+56, centred, labelSize, regular, muted, report.MetricName(s.Lang, d, s.Point.Beta))
		value, room := i18n.Rate(p.lang, d.Of(s.Point.Counts, s.Point.Beta)), 0.8*(foot.right-left)/float64(len(shown))
		p.text(x, foot.top+90, centred, min(28, room/measure(value, 1, bold)), bold, ink, value)
	}
}

func drawMatrix(p *pen, s Subject) {
	b := p.heading(s, atThresholds(s), report.Sentence(s.Results).In(s.Lang))
	b.bottom -= margin / 2
	p.matrix(b, s.Focus)
}

func (p *pen) matrix(b box, m *analysis.Model) {
	const gap = 4
	for row, outcomes := range report.Outcomes(m) {
		columns := float64(len(outcomes))
		width, height := (b.right-b.left+gap)/columns-gap, (b.bottom-b.top-gap)/2
		for column, o := range outcomes {
			left, top := b.left+float64(column)*(width+gap), b.top+float64(row)*(height+gap)
			p.cells(paintOf(o), 0.25, box{left, top, left + width, top + height})
			size, middle := min(2, height/62, width*columns/360), top+height/2
			count, name := number.Count(o.Cases), o.Words.In(p.lang)
			if o.Zone == param.ToReview {
				name = [...]i18n.Phrase{"positives to review", "negatives to review"}[row].In(p.lang)
			}
			if o.Amount != nil {
				name = i18n.T(p.lang, "{{.cell}}, worth {{amount .amount}}", "cell", name, "amount", *o.Amount)
			}
			p.text(left+width/2, middle-size, centred, min(24*size, 0.9*width/measure(count, 1, bold)), bold, ink, count)
			p.text(left+width/2, middle+19*size, centred, min(14*size, 0.9*width/measure(name, 1, regular)), regular, ink, name)
		}
	}
}

// paintOf hatches only mistakes, and a review is none.
func paintOf(o report.Outcome) charts.Paint {
	if o.Zone == param.ToReview && o.Cell == param.FN {
		return charts.TP
	}
	return map[param.Cell]charts.Paint{param.TP: charts.TP, param.FN: charts.FN, param.FP: charts.FP, param.TN: charts.TN}[o.Cell]
}
