// Package charts describes plots once, for ECharts in the browser and for the
// server's images alike. It is the application's own, not a library.
//
// No user's text enters a plot: ECharts reads templates and HTML in its strings.
// Names go in the page's own legends instead.
package charts

import (
	"math"
	"strconv"

	"github.com/roclab/roclab/metrics"
)

// Paint names a colour or a fill of the site's palette.
type Paint string

// The paints. The four cells are fills; the two kinds of mistake are hatched.
const (
	Positive   Paint = "positive"
	Negative   Paint = "negative"
	Ink        Paint = "ink"
	Faint      Paint = "faint"
	Curve      Paint = "series-0"
	Area       Paint = "area"
	Band       Paint = "band"
	Fold       Paint = "fold"
	Unlabelled Paint = "unlabelled"
	Emphasis   Paint = "emphasis"

	TP Paint = "tp"
	FP Paint = "fp"
	FN Paint = "fn"
	TN Paint = "tn"
)

// SeriesPaints is how many colours tell series apart. They avoid red and blue,
// which mean the classes.
const SeriesPaints = 8

// Nth returns the colour of the i-th of several series.
func Nth(i int) Paint { return Paint("series-" + strconv.Itoa(i%SeriesPaints)) }

// CSS returns the paint as the page's styles define it, so that charts follow
// the colour scheme without being drawn again.
func (p Paint) CSS() string {
	switch p {
	case "":
		return "none"
	case TP, FP, FN, TN:
		return "url(#fill-" + string(p) + ")"
	}
	return "var(--" + string(p) + ")"
}

// Point is a place in the unit square.
type Point [2]float64

// Series is a line, an area under it, or both.
type Series struct {
	Points     []Point
	Line, Fill Paint
	Dashed     bool
	Thin       bool
	Dots       bool
	// Split fills the area with one paint left of the threshold, another right of it.
	Split *[2]Paint
}

// Plot is some series on two axes.
type Plot struct {
	X, Y   Axis
	Series []Series
	// Track lists places that a marker can be dragged to, each with its value.
	Track [][3]float64
	// Marker, unless nil, is drawn in images. A page lays its own over the plot.
	Marker *Point
	// Clearing, unless nil, is the position of a second threshold, which images draw.
	Clearing *float64
}

// At places a pair of values.
func (p *Plot) At(x, y float64) Point { return Point{round(p.X.Position(x)), round(p.Y.Position(y))} }

// Add appends a series through the values that at gives for 0 … n−1, leaving
// out undefined ones.
func (p *Plot) Add(s Series, n int, at func(i int) (x, y float64)) {
	for i := range n {
		if x, y := at(i); !math.IsNaN(x) && !math.IsNaN(y) {
			s.extend(p.At(x, y))
		}
	}
	p.Series = append(p.Series, s)
}

// extend adds a point, in place of the last if that lies on the straight way to it.
func (s *Series) extend(next Point) {
	if n := len(s.Points); n >= 2 && !s.Dots {
		a, b := s.Points[n-2], s.Points[n-1]
		for along := range 2 {
			if across := 1 - along; a[across] == b[across] && b[across] == next[across] && (b[along]-a[along])*(next[along]-b[along]) >= 0 {
				s.Points[n-1] = next
				return
			}
		}
	}
	s.Points = append(s.Points, next)
}

// addBars appends the outline of bars that stand side by side between edges.
func (p *Plot) addBars(s Series, edges, heights []float64) {
	for i, height := range heights {
		// The outline starts at the first bar and ends at the last.
		before, after := i > 0 && heights[i-1] > 0, i+1 < len(heights) && heights[i+1] > 0
		if height > 0 {
			if !before {
				s.Points = append(s.Points, p.At(edges[i], 0))
			}
			s.extend(p.At(edges[i], height))
			s.extend(p.At(edges[i+1], height))
			if !after {
				s.Points = append(s.Points, p.At(edges[i+1], 0))
			}
		}
	}
	p.Series = append(p.Series, s)
}

// addBand appends a confidence band, unless it is nil. Its outline ends where it starts, so that only its inside is filled.
func (p *Plot) addBand(band metrics.Band) {
	if n := len(band); n > 0 {
		p.Add(Series{Fill: Band}, 2*n+1, func(i int) (x, y float64) {
			if i %= 2 * n; i < n {
				return band[i].X, band[i].High
			}
			return band[2*n-1-i].X, band[2*n-1-i].Low
		})
	}
}

// AddGuide appends a dashed line that shows y = f(x), such as what chance gives.
func (p *Plot) AddGuide(f func(x float64) float64) {
	p.Add(Series{Line: Faint, Dashed: true, Thin: true}, len(p.X.Knots), func(i int) (x, y float64) {
		return p.X.Knots[i][1], f(p.X.Knots[i][1])
	})
}

// Width returns the width of the series' line, in pixels.
func (s Series) Width() float32 {
	if s.Thin {
		return 1.25
	}
	return 2.25
}
