package images

import (
	"image/color"

	"gonum.org/v1/plot/vg"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/templates/charts"
)

const (
	card  charts.Paint = "card"
	muted charts.Paint = "muted"
	ink                = charts.Ink
)

// palette holds the light and the dark form of each of the site's colours.
var palette = map[charts.Paint][2]uint32{
	card: {0xffffff, 0x1b1f28}, muted: {0x565d69, 0xa9b1be}, ink: {0x14181f, 0xeef0f4}, charts.Faint: {0x8b909a, 0x77808f},
	charts.Positive: {0xc4372b, 0xff8574}, charts.Negative: {0x1f66c1, 0x74aeff}, charts.Curve: {0x6440b8, 0xb9a0ff},
	"series-1": {0x0d7f5f, 0x4fd1a5}, "series-2": {0xa86400, 0xf2b544}, "series-3": {0xb8368f, 0xf58fd3}, "series-4": {0x0b7f91, 0x5fd3e3},
	"series-5": {0x6f7a10, 0xc3d14e}, "series-6": {0x7a5238, 0xd2a787}, "series-7": {0x4a5260, 0xc5ccd8},
}

// pen draws in the layout's units, from the top left.
type pen struct {
	canvas        vg.Canvas
	lang          i18n.Language
	scale         float64
	width, height float64
	dark          bool
	inkOnly       bool // axes and their text are not greyed
	raster        bool // text becomes pixels
	ownFont       bool // only our font's letters can show
}

type point struct{ x, y float64 }

type box struct{ left, top, right, bottom float64 }

func (b box) corners() []point {
	return []point{{b.left, b.top}, {b.right, b.top}, {b.right, b.bottom}, {b.left, b.bottom}}
}

// at places a point of the unit square, whose y runs upwards.
func (b box) at(p charts.Point) point {
	return point{b.left + p[0]*(b.right-b.left), b.bottom - p[1]*(b.bottom-b.top)}
}

func (p *pen) colour(paint charts.Paint, opacity float64) color.Color {
	if p.inkOnly && (paint == muted || paint == charts.Faint) {
		paint = ink
	}
	rgb := palette[paint][0]
	if p.dark {
		rgb = palette[paint][1]
	}
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: uint8(255 * opacity)}
}

func (p *pen) place(at point) vg.Point {
	return vg.Point{X: vg.Length(at.x * p.scale), Y: vg.Length((p.height - at.y) * p.scale)}
}

func (p *pen) path(points []point) (path vg.Path) {
	for i, at := range points {
		if i == 0 {
			path.Move(p.place(at))
		} else {
			path.Line(p.place(at))
		}
	}
	return path
}

func (p *pen) fill(c color.Color, points ...point) {
	path := p.path(points)
	path.Close()
	p.canvas.SetColor(c)
	p.canvas.Fill(path)
}

func (p *pen) stroke(c color.Color, width float64, pattern []float64, path vg.Path) {
	var dashes []vg.Length
	for _, dash := range pattern {
		dashes = append(dashes, vg.Length(dash*p.scale))
	}
	p.canvas.SetColor(c)
	p.canvas.SetLineWidth(vg.Length(width * p.scale))
	p.canvas.SetLineDash(dashes, 0)
	p.canvas.Stroke(path)
}

func dashesIf(dashed bool) []float64 {
	if dashed {
		return []float64{6, 4}
	}
	return nil
}

func (p *pen) line(paint charts.Paint, width float64, points ...point) {
	p.stroke(p.colour(paint, 1), width, nil, p.path(points))
}
