// Package images draws a scene as SVG, PNG or PDF, for print and for places that run no script. It
// is the application's own, not a library.
package images

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/i18n"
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
	Key           string
	Name          i18n.Phrase
	width, height float64
	// These draw it for two classes, many classes and many labels. Each is nil if there is no such image.
	two, classes, labels func(*pen, Subject)
	// offered, unless nil, says whether a scene has it.
	offered func(*report.Scene) bool
}

// Subject is a scene, with what its image needs beyond that.
type Subject struct {
	*report.Scene
	slice *report.Slice
	then  *report.BaselineModel
	table *report.AccuracyTable
}

// PaperKind is the figure to submit. Its size is in millimetres, and its height follows from its legend.
const PaperKind = "figure"

// Formats lists those that every kind has.
var Formats = []string{"svg", "png", "pdf"}

var mediaTypes = map[string]string{"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

var (
	eachROC, eachPR = drawClassCurves(charts.ROC, "AUC"), drawClassCurves(charts.PrecisionRecall, "AP")

	kinds = []Kind{
		{"summary", "Summary", 1200, 630, drawSummary, drawManySummary, drawManySummary, nil},
		{"roc", "ROC curve", 600, 660, drawROC, eachROC, eachROC, hasScores},
		{"pr", "Precision–recall", 600, 660, drawPR, eachPR, eachPR, hasScores},
		{"scores", "Scores", 900, 520, drawScores, drawAbstaining, nil, func(s *report.Scene) bool { return !s.IsMultiClass() || s.Data.Many.HasConfidence }},
		{"matrix", "Matrix", 720, 600, drawMatrix, drawHeatMap, drawLabels, nil},
		{PaperKind, "All ROC curves, for a paper", 600, 600, drawPaper, nil, nil, nil},
		{"rates", "Metrics against the threshold", 900, 520, drawRates, nil, nil, nil},
		{"cost", "Cost against the threshold", 900, 520, drawCost, nil, nil, nil},
		{"log-roc", "ROC for rare events", 600, 660, drawCurve(charts.LogROC, headline), nil, nil, nil},
		{"det", "DET curve", 600, 660, drawCurve(charts.DET, equalErrorRate), nil, nil, nil},
		{"gain", "Gain", 600, 660, drawCurve(charts.Gain, headline), nil, nil, nil},
		{"lift", "Lift", 600, 660, drawCurve(charts.Lift, headline), nil, nil, nil},
		{"calibration", "Calibration", 600, 660, drawCalibration, nil, nil, hasRisks},
		{"decision", "Decision curve", 900, 560, drawDecision, nil, nil, hasRisks},
		{"people", "Out of 1,000", 900, 600, drawPeople, nil, nil, nil},
		{"slices", "The first slice", 900, 600, drawSlice, drawSlice, drawSlice, func(s *report.Scene) bool { return len(s.View.Slices) > 0 }},
		{"baseline", "Against the baseline", 1200, 630, drawBaseline, nil, nil, func(s *report.Scene) bool { return s.View.Baseline != "" }},
	}

	noSuchImage = problem.Define(problem.NotFound, "This view has no {{.kind}} image. It has {{all .kinds}}.")
)

func hasScores(s *report.Scene) bool { return !s.IsMultiClass() || s.Many.HasScores() }

func hasRisks(s *report.Scene) bool { return report.AreRisks(s.Focus.Ranking) }

// View returns what of a view an image of some kind depends on.
func View(kind string, v param.View) param.View {
	kept := v.Figure()
	switch kept.Panels = nil; kind {
	case PaperKind:
		return v.ForPaper()
	case "slices":
		kept.Slices, kept.Rate = v.Slices[:min(len(v.Slices), 1)], v.Rate
	case "baseline":
		kept.Baseline = v.Baseline
	}
	return kept
}

func (k Kind) drawer(s *report.Scene) func(*pen, Subject) {
	switch {
	case k.offered != nil && !k.offered(s):
		return nil
	case s.Many == nil:
		return k.two
	case s.IsMultiLabel():
		return k.labels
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
	// Millimetres, unless 0, is the printed width. The sides then only give the shape.
	Millimetres float64
	DPI         int
}

// ParseSpec reads an image's size and theme. It reports false for a kind or a
// format that does not exist.
func ParseSpec(kind, format string, q *query.Reader) (Spec, bool) {
	l, ok := kindOf(kind)
	if !ok || !slices.Contains(Formats, format) {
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
	o := param.Parse(q, param.Theme|param.Print)
	if kind == PaperKind {
		o.Millimetres = cmp.Or(o.Millimetres, ColumnWidth)
	} else if o.Millimetres > 0 {
		height = min(height, 2*width)
	}
	return Spec{kind, format, width, height, o.Theme == "dark", o.Millimetres, o.DPI}, true
}

// ContentType returns the image's media type.
func (s Spec) ContentType() string { return mediaTypes[s.Format] }

// Load makes the passes over the rows that an image needs. It must not be called from within a gate.
func Load(ctx context.Context, spec Spec, s *report.Scene) (subject Subject, err error) {
	subject.Scene = s
	switch k, _ := kindOf(spec.Kind); {
	case k.drawer(s) == nil:
		err = noSuchImage.With("kind", spec.Kind, "kinds", Keys(s))
	case k.Key == PaperKind:
		subject.table, err = s.PaperTable(ctx)
	case k.Key == "slices":
		subject.slice, err = s.Slice(ctx, s.Focus, s.Point.Threshold, s.View.Slices[0])
	case k.Key == "baseline":
		var baseline *report.Baseline
		if baseline, err = s.Baseline(ctx, s.Focus); err == nil {
			if subject.then = baseline.Of(s.Focus.Name); subject.then == nil {
				err = noSuchImage.With("kind", spec.Kind, "kinds", slices.DeleteFunc(Keys(s), func(key string) bool { return key == k.Key }))
			}
		}
	}
	return subject, err
}

// Draw returns the image of what was loaded for it, when there is room.
func Draw(ctx context.Context, gates admit.Gates, spec Spec, s Subject) (image []byte, err error) {
	k, _ := kindOf(spec.Kind)
	if k.Key == PaperKind {
		layout := layOutPaper(s, spec.Millimetres)
		k.width, k.height = layout.width, layout.height
		spec.Width, spec.Height = int(math.Round(layout.width)), int(math.Round(layout.height))
	}
	pixels := 0
	if width, height := spec.canvasSize(); spec.Format == "png" {
		pixels = int(width * height)
	}
	const bytesInAPixel = 8 // with the rasteriser's own
	err = gates.Memory.Hold(ctx, pixels, bytesInAPixel, func() error {
		return gates.Cores.Do(ctx, 1, func() error {
			image, err = render(s.Lang, spec, k.width, k.height, s.Data.Called(s.Lang)+". "+s.Sentence(), func(p *pen) { k.drawer(s.Scene)(p, s) })
			return err
		})
	})
	return image, err
}

// Figure returns the image of a plot alone. Unless cut is NaN, a line stands at that position.
func Figure(r i18n.Reader, spec Spec, title string, plot *charts.Plot, cut float64) ([]byte, error) {
	const finer = 1.15 // its text is sized for a whole image
	return render(r, spec, finer*float64(spec.Width), finer*float64(spec.Height), title, func(p *pen) {
		area := plotArea(box{0, 4, p.width, p.height}, spec.Width == spec.Height)
		if p.plot(area, plot, cut); !math.IsNaN(cut) {
			p.line(ink, 2.5, area.at(charts.Point{cut}), area.at(charts.Point{cut, 1}))
		}
	})
}

// Message returns an image that says why there is no chart.
func Message(r i18n.Reader, spec Spec, title, detail string) ([]byte, error) {
	return render(r, spec, 600, 315, title, func(p *pen) {
		p.text(p.width/2, p.height/2-24, centred, 28, bold, ink, title)
		for i, line := range p.wrap(detail, 15, 520) {
			p.text(p.width/2, p.height/2+8+22*float64(i), centred, 15, regular, muted, line)
		}
	})
}
