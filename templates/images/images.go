// Package images draws a scene as SVG or PNG, for places that run no script. It
// is the application's own, not a library.
package images

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/png"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/charts"
)

// The limits on an image's sides, in pixels.
const (
	minSide = 200
	maxSide = 3000
)

// Kind is a kind of image, designed at a size. A larger image scales it up; one
// of another shape gives the charts the room left over.
type Kind struct {
	Key, Name     string
	width, height float64
	// These draw it for two classes, many classes and many labels. Each is nil if there is no such image.
	two, classes, labels func(*pen, *report.Scene)
}

var (
	eachROC, eachPR = drawClassCurves(charts.ROC, "AUC"), drawClassCurves(charts.PrecisionRecall, "AP")

	kinds = []Kind{
		{"summary", "Summary", 1200, 630, drawSummary, drawManySummary, drawManySummary},
		{"roc", "ROC curve", 600, 660, drawROC, eachROC, eachROC},
		{"pr", "Precision–recall", 600, 660, drawPR, eachPR, eachPR},
		{"scores", "Scores", 900, 520, drawScores, drawAbstaining, nil},
		{"matrix", "Matrix", 720, 600, drawMatrix, drawHeatMap, drawLabels},
	}

	noSuchImage = problem.Define(problem.NotFound, "image.none", "This dataset has no {{.kind}} image. It has {{all .kinds}}.")
)

func (k Kind) drawer(s *report.Scene) func(*pen, *report.Scene) {
	switch {
	case s.Many == nil:
		return k.two
	case s.IsMultiLabel():
		return k.labels
	case k.Key == "scores" && !s.Data.Many.HasConfidence, (k.Key == "roc" || k.Key == "pr") && !s.Many.HasScores():
		return nil
	}
	return k.classes
}

// KindsFor lists the images that a scene has.
func KindsFor(s *report.Scene) []Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k Kind) bool { return k.drawer(s) == nil })
}

// Keys is [KindsFor] as links name them.
func Keys(s *report.Scene) (keys []string) {
	for _, k := range KindsFor(s) {
		keys = append(keys, k.Key)
	}
	return keys
}

func kindOf(key string) (Kind, bool) {
	at := slices.IndexFunc(kinds, func(k Kind) bool { return k.Key == key })
	return kinds[max(at, 0)], at >= 0
}

// Spec is which image to draw.
type Spec struct {
	Kind, Format  string
	Width, Height int
	Dark          bool
}

// ParseSpec reads an image's size and theme. It reports false for a kind or a
// format that does not exist.
func ParseSpec(kind, format string, q *query.Reader) (Spec, bool) {
	l, ok := kindOf(kind)
	if !ok || format != "svg" && format != "png" {
		return Spec{}, false
	}
	width, height := q.Int("width", 0, minSide, maxSide), q.Int("height", 0, minSide, maxSide)
	inProportion := func(side int, ratio float64) int {
		return min(max(int(math.Round(float64(side)*ratio)), minSide), maxSide)
	}
	switch {
	case width == 0 && height == 0:
		width, height = int(l.width), int(l.height)
	case height == 0:
		height = inProportion(width, l.height/l.width)
	case width == 0:
		width = inProportion(height, l.width/l.height)
	}
	return Spec{kind, format, width, height, param.ParseTheme(q) == "dark"}, true
}

// ContentType returns the image's media type.
func (s Spec) ContentType() string {
	if s.Format == "png" {
		return "image/png"
	}
	return "image/svg+xml"
}

// Draw returns the image of a scene.
func Draw(spec Spec, s *report.Scene) ([]byte, error) {
	k, _ := kindOf(spec.Kind)
	draw := k.drawer(s)
	if draw == nil {
		return nil, noSuchImage.With("kind", spec.Kind, "kinds", Keys(s))
	}
	return render(spec, k.width, k.height, s.Data.Name+". "+s.Sentence(), func(p *pen) { draw(p, s) })
}

// Figure returns the image of a plot alone. Unless cut is NaN, a line stands at that position.
func Figure(spec Spec, title string, plot *charts.Plot, cut float64) ([]byte, error) {
	const finer = 1.15 // its text is sized for a whole image
	return render(spec, finer*float64(spec.Width), finer*float64(spec.Height), title, func(p *pen) {
		area := plotArea(box{0, 4, p.width, p.height}, spec.Width == spec.Height)
		if p.plot(area, plot, cut); !math.IsNaN(cut) {
			p.line(ink, 2.5, area.at(charts.Point{cut}), area.at(charts.Point{cut, 1}))
		}
	})
}

// Message returns an image that says why there is no chart.
func Message(spec Spec, title, detail string) ([]byte, error) {
	return render(spec, 600, 315, title, func(p *pen) {
		p.text(p.width/2, p.height/2-24, centred, 28, bold, ink, title)
		for i, line := range p.wrap(detail, 15, 520) {
			p.text(p.width/2, p.height/2+8+22*float64(i), centred, 15, regular, muted, line)
		}
	})
}

var (
	svgSize = regexp.MustCompile(`<svg width="(\d+)pt" height="(\d+)pt"([^>]*)>`)
	svgFont = regexp.MustCompile(`style="font-family:[^;]*;`)
)

func render(spec Spec, designWidth, designHeight float64, title string, draw func(*pen)) ([]byte, error) {
	width, height := float64(spec.Width), float64(spec.Height)
	scale := min(width/designWidth, height/designHeight)
	paint := func(canvas vg.Canvas) {
		p := &pen{canvas: canvas, scale: scale, width: width / scale, height: height / scale, dark: spec.Dark, raster: spec.Format == "png"}
		p.fill(p.colour(card, 1), box{0, 0, p.width, p.height}.corners()...)
		draw(p)
	}
	var out bytes.Buffer
	if spec.Format == "png" {
		const pixelPerPoint = 72
		canvas := vgimg.NewWith(vgimg.UseImage(image.NewRGBA(image.Rect(0, 0, spec.Width, spec.Height))), vgimg.UseDPI(pixelPerPoint))
		paint(canvas)
		err := png.Encode(&out, canvas.Image())
		return out.Bytes(), err
	}
	canvas := vgsvg.New(vg.Length(width), vg.Length(height))
	paint(canvas)
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	// vgsvg sizes in points, gives no title, and names a font that few have.
	svg := svgSize.ReplaceAllFunc(out.Bytes(), func(tag []byte) []byte {
		return fmt.Appendf(svgSize.ReplaceAll(tag, []byte(`<svg width="$1" height="$2" role="img"$3>`)), "<title>%s</title>", html.EscapeString(title))
	})
	return svgFont.ReplaceAll(svg, []byte(`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`)), nil
}
