package images

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/roclab/roclab/templates/charts"
)

const labelSize = 15

// plotArea returns the part of a box that is left between the axes.
func plotArea(b box, square bool) box {
	area := box{b.left + 68, b.top + 8, b.right - 12, b.bottom - 52}
	if width, height := area.right-area.left, area.bottom-area.top; square {
		side := min(width, height)
		area.left, area.top = area.left+(width-side)/2, area.top+(height-side)/2
		area.right, area.bottom = area.left+side, area.top+side
	}
	return area
}

// plot draws what ECharts would. Series with two fills are divided at cut.
func (p *pen) plot(area box, plot *charts.Plot, cut float64) {
	flags, clears := area.at(charts.Point{cut}).x, area.at(charts.Point{*cmp.Or(plot.Clearing, &cut)}).x
	for _, s := range plot.Series {
		var points []point
		for _, at := range s.Points {
			points = append(points, area.at(at))
		}
		switch {
		case len(points) == 0:
			continue
		case s.Split != nil:
			p.bars(points, area.bottom, min(flags, clears), max(flags, clears), *s.Split)
		case s.Fill == charts.Band:
			p.fill(p.colour(charts.Curve, 0.18), points...)
			continue
		case s.Line == charts.Fold:
			p.stroke(p.colour(charts.Faint, 0.45), 1, nil, p.path(points))
			continue
		case s.Fill != "":
			p.fill(p.colour(s.Line, 0.14), append(points, point{points[len(points)-1].x, area.bottom}, point{points[0].x, area.bottom})...)
		}
		p.stroke(p.colour(s.Line, 1), 1.15*float64(s.Width()), dashesIf(s.Dashed), p.path(points))
		for i := 0; s.Dots && i < len(points); i++ {
			p.disc(s.Line, points[i], 4.5)
		}
	}
	p.axes(area, plot)
	if plot.Clearing != nil {
		p.stroke(p.colour(ink, 1), 2, dashesIf(true), p.path([]point{{clears, area.bottom}, {clears, area.top - 4}}))
	}
	if plot.Marker != nil {
		p.disc(card, area.at(*plot.Marker), 9.5)
		p.disc(ink, area.at(*plot.Marker), 7)
	}
}

func (p *pen) axes(area box, plot *charts.Plot) {
	p.line(charts.Faint, 1, point{area.left, area.top}, point{area.left, area.bottom}, point{area.right, area.bottom})
	free := math.Inf(-1)
	for _, tick := range plot.X.Ticks {
		at, half := area.at(charts.Point{tick.At, 0}), measure(tick.Label, labelSize, regular)/2
		p.line(charts.Faint, 1, at, point{at.x, at.y + 5})
		if at.x-half > free {
			p.text(at.x, at.y+21, centred, labelSize, regular, muted, tick.Label)
			free = at.x + half + 6
		}
	}
	for _, tick := range plot.Y.Ticks {
		at := area.at(charts.Point{0, tick.At})
		p.line(charts.Faint, 1, at, point{at.x - 5, at.y})
		p.text(at.x-9, at.y+5, flushRight, labelSize, regular, muted, tick.Label)
	}
	p.text((area.left+area.right)/2, area.bottom+45, centred, labelSize+1, regular, muted, plot.X.Name.In(p.lang))
	p.upright(point{area.left - 52, (area.top + area.bottom) / 2}, centred, labelSize+1, muted, plot.Y.Name.In(p.lang))
}

// upright writes from the bottom up.
func (p *pen) upright(at point, anchor, size float64, paint charts.Paint, text string) {
	p.canvas.Push()
	p.canvas.Translate(p.place(at))
	p.canvas.Rotate(math.Pi / 2)
	p.text(0, p.height, anchor, size, regular, paint, text)
	p.canvas.Pop()
}

// bars fills under each flat stretch of an outline, by its side of the cuts. What lies between them is no mistake.
func (p *pen) bars(outline []point, floor, leftCut, rightCut float64, fills [2]charts.Paint) {
	inReview := charts.TN
	if slices.Contains(fills[:], charts.TP) {
		inReview = charts.TP
	}
	edges := []float64{math.Inf(-1), leftCut, rightCut, math.Inf(1)}
	for zone, fill := range []charts.Paint{fills[0], inReview, fills[1]} {
		var boxes []box
		for i := 1; i < len(outline); i++ {
			if left, right := max(outline[i-1].x, edges[zone]), min(outline[i].x, edges[zone+1]); left < right {
				boxes = append(boxes, box{left, outline[i].y, right, floor})
			}
		}
		p.cells(fill, 1, boxes...)
	}
}

// cells fills boxes as a cell of the matrix: in its class's colour, and hatched
// if it is a mistake. One path for all leaves no seams between neighbours.
func (p *pen) cells(cell charts.Paint, strength float64, boxes ...box) {
	class, opacity := charts.Negative, 0.34
	switch cell {
	case charts.TP, charts.FN:
		class = charts.Positive
	case charts.Unlabelled:
		class = charts.Faint
	}
	mistake := cell == charts.FP || cell == charts.FN
	if mistake {
		opacity = 0.1
	}
	var ground, hatching vg.Path
	for _, b := range boxes {
		ground = append(ground, p.path(b.corners())...)
		ground.Close()
		if mistake {
			hatching = append(hatching, p.hatch(b, cell == charts.FP)...)
		}
	}
	if len(ground) > 0 {
		p.canvas.SetColor(p.colour(class, opacity*math.Sqrt(strength)))
		p.canvas.Fill(ground)
	}
	if len(hatching) > 0 {
		p.stroke(p.colour(class, strength), 1.2, nil, hatching)
	}
}

// hatch returns the parts within b of the lines y = ±x + c.
func (p *pen) hatch(b box, rising bool) (path vg.Path) {
	const gap = 8
	slope := 1.0
	if rising {
		slope = -1
	}
	lowest := b.top - max(slope*b.left, slope*b.right)
	for c := math.Ceil(lowest/gap) * gap; c < b.bottom-min(slope*b.left, slope*b.right); c += gap {
		atTop, atBottom := (b.top-c)*slope, (b.bottom-c)*slope
		if from, to := max(b.left, min(atTop, atBottom)), min(b.right, max(atTop, atBottom)); from < to {
			path = append(path, p.path([]point{{from, slope*from + c}, {to, slope*to + c}})...)
		}
	}
	return path
}

func (p *pen) disc(paint charts.Paint, centre point, radius float64) {
	p.polygon(paint, centre, radius, 32)
}

// polygon is regular, with a corner at the top.
func (p *pen) polygon(paint charts.Paint, centre point, radius float64, sides int) {
	rim := make([]point, sides)
	for i := range rim {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		rim[i] = point{centre.x + radius*sin, centre.y - radius*cos}
	}
	p.fill(p.colour(paint, 1), rim...)
}
