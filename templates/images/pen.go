package images

import (
	"image/color"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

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

type weight int

const (
	regular weight = iota
	bold
)

// The share of a text's width that lies left of its anchor.
const (
	flushLeft  = 0
	centred    = 0.5
	flushRight = 1
)

var fontFiles = [2][]byte{liberationsansregular.TTF, liberationsansbold.TTF}

var fonts = sync.OnceValue(func() (parsed [2]*opentype.Font) {
	for i, file := range fontFiles {
		var err error
		if parsed[i], err = opentype.Parse(file); err != nil {
			panic(err) // the files are part of the binary
		}
	}
	return parsed
})

func face(size float64, w weight) font.Face {
	return font.Face{
		Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: font.Length(size), Weight: [2]xfont.Weight{xfont.WeightNormal, xfont.WeightBold}[w]},
		Face: fonts()[w],
	}
}

func hasGlyph(r rune) bool {
	glyph, err := fonts()[regular].GlyphIndex(nil, r)
	// The font has Hebrew, but the canvas would draw it left to right.
	return err == nil && glyph != 0 && (r < 0x590 || r > 0x8ff)
}

// measure allows a full square for each letter that the viewer's fonts must supply.
func measure(text string, size float64, w weight) float64 {
	known := strings.Map(func(r rune) rune {
		if hasGlyph(r) {
			return r
		}
		return '—'
	}, text)
	f := face(size, w)
	return float64(f.Width(known))
}

// text writes with its baseline at y.
func (p *pen) text(x, y, anchor, size float64, w weight, paint charts.Paint, text string) {
	p.canvas.SetColor(p.colour(paint, 1))
	x -= anchor * measure(text, size, w)
	if !p.raster {
		p.canvas.FillString(face(size*p.scale, w), p.place(point{x, y}), text)
		return
	}
	// The raster canvas kerns as if at one fixed size, so place each letter here.
	for i, r := range text {
		letter := string(r)
		offset := measure(text[:i]+letter, size, w) - measure(letter, size, w)
		p.canvas.FillString(face(size*p.scale, w), p.place(point{x + offset, y}), letter)
	}
}

// legible returns a user's name, or the fallback if it would show as boxes.
func (p *pen) legible(name, fallback string) string {
	if p.ownFont && strings.ContainsFunc(name, func(r rune) bool { return !hasGlyph(r) }) {
		return fallback
	}
	return name
}

// legibleWords leaves out the words that would show as boxes.
func (p *pen) legibleWords(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = p.legible(word, "…")
	}
	return strings.Join(words, " ")
}

func shorten(text string, size float64, w weight, room float64) string {
	for runes := []rune(text); len(runes) > 1 && measure(text, size, w) > room; {
		runes = runes[:len(runes)-1]
		text = string(runes) + "…"
	}
	return text
}

func (p *pen) wrap(text string, size, room float64) []string {
	var lines []string
	for word := range strings.FieldsSeq(p.legibleWords(text)) {
		if last := len(lines) - 1; last >= 0 && measure(lines[last]+" "+word, size, regular) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
