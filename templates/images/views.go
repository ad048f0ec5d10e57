package images

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/charts"
)

// key is an entry of a legend of lines.
type key struct {
	paint  charts.Paint
	name   string
	dashed bool
}

// legend writes some keys along the top of a box.
func (p *pen) legend(b box, keys ...key) {
	x := b.left + 68
	for _, k := range keys {
		p.stroke(p.colour(k.paint, 1), 3, dashesIf(k.dashed), p.path([]point{{x, b.top + 10}, {x + 26, b.top + 10}}))
		p.text(x+32, b.top+15, flushLeft, labelSize, regular, muted, k.name)
		x += 52 + measure(k.name, labelSize, regular)
	}
}

func equalErrorRate(s Subject) string { return "EER " + i18n.Rate(s.Lang, s.Focus.Summary.EER) }

func drawCurve(kind charts.CurveKind, headline func(Subject) string) func(*pen, Subject) {
	return func(p *pen, s Subject) {
		p.curve(p.heading(s, headline(s), i18n.T(p.lang, "The dot is at threshold {{exact .threshold}}", "threshold", s.Point.Threshold)), s,
			kind)
	}
}

func drawRates(p *pen, s Subject) {
	b, axis := p.heading(s, headline(s), report.Sentence(s.Results).In(s.Lang)), charts.NewScoreAxis(s.Results)
	p.legend(b, key{charts.Nth(0), i18n.T(p.lang, "Precision"), false}, key{charts.Nth(1), i18n.T(p.lang, "Recall"), false},
		key{charts.Nth(2), report.MetricName(s.Lang, analysis.Metric("f_beta"), s.Point.Beta), true})
	p.atThreshold(b, s, axis, charts.Rates(s.Results, axis, true))
}

func drawCost(p *pen, s Subject) {
	goal, axis := s.View.Goal, charts.NewScoreAxis(s.Results)
	b := p.heading(
		s,
		i18n.T(p.lang, "Cost {{count .cost}}", "cost", s.Cost(s.Point.Counts)),
		i18n.T(p.lang, "A false alarm costs {{exact .costFP}}, and a miss {{exact .costFN}}. The dot marks the least.", "costFP", goal.CostFP,
			"costFN", goal.CostFN),
	)
	b.top -= 24
	p.atThreshold(b, s, axis, charts.Cost(s.Results, axis))
}

func drawCalibration(p *pen, s Subject) {
	subtitle := i18n.T(p.lang, "On the diagonal, scores are honest probabilities")
	if fit := s.Focus.Fit; fit != nil {
		subtitle = i18n.T(p.lang, "Calibration intercept {{rate .intercept}}, slope {{rate .slope}}", "intercept", fit.Intercept,
			"slope", fit.Slope)
	}
	p.plot(plotArea(p.heading(s, i18n.T(p.lang, "Brier {{rate .brier}}", "brier", s.Focus.Calibration.Brier), subtitle), true),
		charts.Calibration(s.Results), 0)
}

func drawDecision(p *pen, s Subject) {
	b := p.heading(s, i18n.T(p.lang, "Decision curve"), report.Benefit(s.Point).In(p.lang))
	p.legend(b, key{charts.Curve, i18n.T(p.lang, "The model"), false}, key{charts.Nth(2), i18n.T(p.lang, "Flag all"), true},
		key{ink, i18n.T(p.lang, "Flag none"), false})
	b.top += 28
	p.plot(plotArea(b, false), charts.Decision(s.Results), 0)
}

func drawPeople(p *pen, s Subject) {
	const caption = 34
	people, _ := s.Point.People()
	b, crowds := p.heading(s, i18n.T(p.lang, "Out of 1,000"), report.AnyPeople.Finding(people).In(p.lang)), charts.Crowds(people.Whole)
	size := min((b.right-b.left)/charts.PeopleInARow, (b.bottom-b.top-3*caption)/float64(crowds[0].Rows()+crowds[1].Rows()))
	for i, crowd := range crowds {
		p.text(b.left, b.top+caption-10, flushLeft, 17, bold, ink, report.AnyPeople.Captions(people)[i].In(p.lang))
		b.top += caption
		for n := range crowd.People[0] + crowd.People[1] {
			p.person(point{b.left + size*(float64(n%charts.PeopleInARow)+0.5), b.top + size*(float64(n/charts.PeopleInARow)+0.5)}, size,
				n < crowd.People[0])
		}
		b.top += size * float64(crowd.Rows())
	}
	for i, name := range []string{i18n.T(p.lang, "Really positive"), i18n.T(p.lang, "Really negative")} {
		x := b.left + 160*float64(i)
		p.person(point{x + 8, b.top + caption - 14}, 16, i == 0)
		p.text(x+22, b.top+caption-9, flushLeft, labelSize, regular, muted, name)
	}
}

// person is large if positive, so that the two differ without colour too.
func (p *pen) person(at point, size float64, positive bool) {
	if positive {
		p.polygon(charts.Positive, at, 0.42*size, 12)
	} else {
		p.polygon(charts.Negative, at, 0.22*size, 8)
	}
}

func drawBaseline(p *pen, s Subject) {
	b := p.heading(s, headline(s), report.BaselineFinding(s.Results).In(p.lang))
	if s.Baseline.IsBlind(s.Results) {
		p.legend(b, key{charts.Faint, i18n.T(p.lang, "Now"), false}, key{charts.Faint, i18n.T(p.lang, "Baseline"), true})
		b.top += 28
		p.plot(plotArea(b, false), charts.ScoresAgainst(s.Results, charts.NewScoreAxis(s.Results), s.Baseline.Of(s.Focus).Then), 0)
		return
	}
	p.legend(b, key{charts.Negative, i18n.T(p.lang, "Negatives"), false}, key{charts.Positive, i18n.T(p.lang, "Positives"), false},
		key{charts.Faint, i18n.T(p.lang, "Now"), false}, key{charts.Faint, i18n.T(p.lang, "Baseline"), true})
	b.top += 28
	divide := b.right - min(b.bottom-b.top+20, (b.right-b.left)*0.42)
	p.plot(plotArea(box{b.left, b.top, divide - margin, b.bottom}, false),
		charts.ScoresAgainst(s.Results, charts.NewScoreAxis(s.Results), s.Baseline.Of(s.Focus).Then), 0)
	p.plot(plotArea(box{divide, b.top, b.right, b.bottom}, true), charts.ROC.Against(s.Results, s.Baseline.Of(s.Focus).Then), 0)
}

// drawSlice gives a row to each group that fits.
func drawSlice(p *pen, s Subject) {
	const leastLine, mostLine, nameRoom, valueRoom = 17.0, 40.0, 190, 80
	rate, groups := s.Rate(), s.Slices[0].Groups
	b := p.heading(s, rate.Name.In(p.lang), p.legibleWords(report.SliceFinding(s.Slices[0], rate).In(p.lang)))
	area := box{b.left + nameRoom, b.top, b.right - valueRoom, b.bottom - 52}
	axis := charts.RateAxis(s.Slices[0], rate)
	note := i18n.T(p.lang, "Bars are {{.level}} intervals, and the dashed line is the overall rate. † Too few cases to say.",
		"level", s.Point.Level())
	if fit := max(1, int((area.bottom-area.top)/leastLine)); len(groups) > fit {
		note, groups = i18n.T(p.lang, "The first {{count .shown}} of {{count .all}} groups. {{.note}}", "shown", fit, "all", len(groups),
			"note", note), groups[:fit]
	}
	line := min(mostLine, (area.bottom-area.top)/float64(len(groups)))
	area.bottom = area.top + line*float64(len(groups))
	x := func(value float64) float64 { return area.at(charts.Point{axis.Position(value)}).x }
	p.axes(area, &charts.Plot{X: axis})
	p.text((b.left+b.right)/2, area.bottom+45, centred, labelSize, regular, muted, note)
	if overall := rate.Value(s.Slices[0].Overall); overall.Defined() {
		p.stroke(p.colour(charts.Faint, 1), 1.5, dashesIf(true),
			p.path([]point{{x(float64(overall)), area.top}, {x(float64(overall)), area.bottom}}))
	}
	for i, g := range groups {
		y, value, paint, mark := area.top+line*(float64(i)+0.5), rate.Value(g.Point), charts.Curve, ""
		if rate.TooSmall(g) {
			paint, mark = charts.Faint, report.TooSmallMark
		}
		p.text(area.left-10, y+5, flushRight, labelSize, regular, ink,
			shorten(p.className(g.Name.In(p.lang), i), labelSize, regular, nameRoom-10))
		p.text(b.right, y+5, flushRight, labelSize, regular, ink, mark+i18n.Percent(p.lang, value))
		if !value.Defined() {
			continue
		}
		if ends := rate.Estimate(g.Point).Interval; ends != nil {
			p.line(paint, 2, point{x(ends[0]), y}, point{x(ends[1]), y})
		}
		p.disc(paint, point{x(float64(value)), y}, 5)
	}
}

func drawHistory(p *pen, s Subject) {
	b := p.heading(s, headline(s), report.HistoryCaption(s.Results).In(p.lang))
	var keys []key
	for i, trend := range report.Trends(s.Results) {
		keys = append(keys, key{charts.Nth(i), trend.Name.In(p.lang), i == 2})
	}
	p.legend(b, keys...)
	b.top += 28
	p.plot(plotArea(b, false), charts.History(s.Results), 0)
}
