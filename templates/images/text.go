package images

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"

	"github.com/roclab/roclab/templates/charts"
)

type weight int

const (
	regular weight = iota
	bold
	// eastAsian is the font for the letters that the other two lack. It has one weight.
	eastAsian
)

// The share of a text's width that lies left of its anchor.
const (
	flushLeft  = 0
	centred    = 0.5
	flushRight = 1
)

//go:embed third_party/droid/DroidSansFallbackFull.ttf
var droid []byte

var fontFiles = [3][]byte{liberationsansregular.TTF, liberationsansbold.TTF, droid}

var fonts = sync.OnceValue(func() (parsed [3]*opentype.Font) {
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
		Font: font.Font{
			Typeface: [3]font.Typeface{"Liberation", "Liberation", "Droid"}[w],
			Variant:  "Sans",
			Size:     font.Length(size),
			Weight:   [3]xfont.Weight{xfont.WeightNormal, xfont.WeightBold}[w],
		},
		Face: fonts()[w],
	}
}

func hasGlyph(r rune) bool {
	glyph, err := fonts()[regular].GlyphIndex(nil, r)
	// The font has Hebrew, but the canvas would draw it left to right.
	return err == nil && glyph != 0 && (r < 0x590 || r > 0x8ff)
}

// isEastAsian leaves out the scripts whose letters join, which the canvas cannot do.
func isEastAsian(r rune) bool {
	if r < 0x2000 || r > 0xffff || hasGlyph(r) {
		return false
	}
	glyph, err := fonts()[eastAsian].GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// measure allows a full square for each letter that another font must supply.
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
	if !p.ownFont || !p.raster && !strings.ContainsFunc(text, isEastAsian) {
		p.canvas.FillString(face(size*p.scale, w), p.place(point{x, y}), text)
		return
	}
	// The raster canvas kerns as if at one fixed size, and none changes font, so place each letter here.
	for i, r := range text {
		letter, own := string(r), w
		if isEastAsian(r) {
			own = eastAsian
		}
		offset := measure(text[:i]+letter, size, w) - measure(letter, size, w)
		p.canvas.FillString(face(size*p.scale, own), p.place(point{x + offset, y}), letter)
	}
}

// legible returns a user's name, or the fallback if it would show as boxes.
func (p *pen) legible(name, fallback string) string {
	if p.ownFont && strings.ContainsFunc(name, func(r rune) bool { return !hasGlyph(r) && !isEastAsian(r) }) {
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

// unbroken matches a word with the space after it, or one Chinese character with any mark that must not start a line.
var unbroken = regexp.MustCompile(`(?:\p{Han}|[^\p{Han} ]+)[，。：；、）”]* ?`)

func (p *pen) wrap(text string, size, room float64) []string {
	var lines []string
	for _, word := range unbroken.FindAllString(p.legibleWords(text), -1) {
		if last := len(lines) - 1; last >= 0 && measure(lines[last]+strings.TrimSpace(word), size, regular) <= room {
			lines[last] += word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
