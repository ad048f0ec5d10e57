// Package images draws results as SVG, PNG or PDF, for print and for places that run no script. It
// is the application's own, not a library.
package images

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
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
	// draw has an entry for each task that has the image.
	draw byTask
	// topics are those that it is drawn from, beside the curves.
	topics report.Topics
	// blind, unless nil, draws it where there are too few labels for a ROC curve.
	blind func(*pen, Subject)
	// offered, unless nil, says whether some results have it.
	offered func(*analysis.Results) bool
}

type byTask map[param.Task]func(*pen, Subject)

func forTwo(draw func(*pen, Subject)) byTask { return byTask{param.Binary: draw} }

func forAll(twoClasses, many func(*pen, Subject)) byTask {
	return byTask{param.Binary: twoClasses, param.MultiClass: many, param.MultiLabel: many}
}

// Subject is what an image shows, and the language of its words.
type Subject struct {
	*report.Report
	Lang i18n.Language
}

// PaperKind is the figure to submit. Its size is in millimetres, and its height follows from its legend.
const PaperKind = "figure"

// Formats lists those that every kind has.
var Formats = []string{"svg", "png", "pdf"}

var mediaTypes = map[string]string{"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

var kinds = []Kind{
	{
		Key: "summary", Name: "Summary", width: 1200, height: 630,
		draw: byTask{param.Binary: drawSummary, param.MultiClass: drawClassesSummary, param.MultiLabel: drawLabelsSummary}, blind: drawScores,
	},
	{Key: "roc", Name: "ROC curve", width: 600, height: 660, draw: forAll(drawROC, drawClassCurves(charts.ROC, "AUC")), offered: hasScores},
	{
		Key: "pr", Name: "Precision–recall", width: 600, height: 660,
		draw: forAll(drawPR, drawClassCurves(charts.PrecisionRecall, "AP")), offered: hasScores,
	},
	{
		Key: "scores", Name: "Scores", width: 900, height: 520,
		draw: byTask{param.Binary: drawScores, param.MultiClass: drawAbstaining}, blind: drawScores, offered: hasThreshold,
	},
	{
		Key: "matrix", Name: "Matrix", width: 720, height: 600,
		draw: byTask{param.Binary: drawMatrix, param.MultiClass: drawHeatMap, param.MultiLabel: drawLabels},
	},
	{
		Key: PaperKind, Name: "All ROC curves, for a paper", width: 600, height: 600,
		draw: forTwo(drawPaper), topics: report.Topics{report.WithRivals},
	},
	{Key: "rates", Name: "Metrics against the threshold", width: 900, height: 520, draw: forTwo(drawRates)},
	{
		Key: "cost", Name: "Cost against the threshold", width: 900, height: 520,
		draw: forTwo(drawCost), topics: report.Topics{report.WithLeastCost},
	},
	{Key: "log-roc", Name: "ROC for rare events", width: 600, height: 660, draw: forTwo(drawCurve(charts.LogROC, headline))},
	{Key: "det", Name: "DET curve", width: 600, height: 660, draw: forTwo(drawCurve(charts.DET, equalErrorRate))},
	{Key: "gain", Name: "Gain", width: 600, height: 660, draw: forTwo(drawCurve(charts.Gain, headline))},
	{Key: "lift", Name: "Lift", width: 600, height: 660, draw: forTwo(drawCurve(charts.Lift, headline))},
	{
		Key: "calibration", Name: "Calibration", width: 600, height: 660,
		draw: forTwo(drawCalibration), topics: report.Topics{report.WithReliability, report.WithFit}, offered: hasRisks,
	},
	{Key: "decision", Name: "Decision curve", width: 900, height: 560, draw: forTwo(drawDecision), offered: hasRisks},
	{Key: "people", Name: "Out of 1,000", width: 900, height: 600, draw: forTwo(drawPeople)},
	{
		Key: "slices", Name: "The first slice", width: 900, height: 600,
		draw: forAll(drawSlice, drawSlice), topics: report.Topics{report.WithSlices}, blind: drawSlice, offered: hasSlices,
	},
	{
		Key: "history", Name: "Version by version", width: 900, height: 560,
		draw: forAll(drawHistory, drawHistory), topics: report.Topics{report.WithHistory}, blind: drawHistory, offered: isSaved,
	},
	{
		Key: "baseline", Name: "Against the baseline", width: 1200, height: 630,
		draw: forAll(drawBaseline, drawBaselineTable), topics: report.Topics{report.WithBaseline}, blind: drawBaseline,
		offered: hasBaseline,
	},
}

var noSuchImage = problem.Define(problem.NotFound, "This view has no {{.kind}} image. It has {{all .kinds}}.")

func hasScores(r *analysis.Results) bool    { return r.Classes == nil || r.Classes.HasScores }
func hasThreshold(r *analysis.Results) bool { return r.Confusion == nil || r.Data.HasConfidence }
func isSaved(r *analysis.Results) bool      { return r.Version.Series != "" }

func hasSlices(r *analysis.Results) bool { return len(r.View.Slices) > 0 }

// hasBaseline goes by the view alone where the baseline has not been looked at.
func hasBaseline(r *analysis.Results) bool {
	return r.View.Baseline != "" && (r.Baseline == nil || report.HasBaseline(r))
}

func hasRisks(s *analysis.Results) bool { return analysis.AreRisks(s.Focus) }

// View returns what of a view an image of some kind depends on.
func View(kind string, v param.View) param.View {
	kept := v.Figure()
	kept.Panels = nil
	switch kind {
	case PaperKind:
		return v.ForPaper()
	case "slices":
		kept.Slices, kept.Rate = v.Slices[:min(len(v.Slices), 1)], v.Rate
	case "baseline":
		kept.Baseline = v.Baseline
	}
	return kept
}

func (k Kind) drawer(r *analysis.Results) func(*pen, Subject) {
	if k.offered != nil && !k.offered(r) {
		return nil
	}
	if r.Data.IsBlind() {
		return k.blind
	}
	return k.draw[r.Data.Task()]
}

// KindsFor lists the images that some results have.
func KindsFor(s *analysis.Results) []Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k Kind) bool { return k.drawer(s) == nil })
}

// Keys is [KindsFor] as links name them.
func Keys(s *analysis.Results) (keys []string) {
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

// Topics are those that the image is drawn from.
func (s Spec) Topics() report.Topics {
	k, _ := kindOf(s.Kind)
	return append(report.Topics{report.WithCurves}, k.topics...)
}

// Image is ready to be drawn.
type Image struct {
	spec    Spec
	kind    Kind
	subject Subject
}

// New returns the image of a report on the spec's topics, if it has one of that kind.
func New(l i18n.Reader, spec Spec, r *report.Report) (*Image, error) {
	k, _ := kindOf(spec.Kind)
	if k.drawer(r.Results) == nil {
		return nil, noSuchImage.With("kind", spec.Kind, "kinds", Keys(r.Results))
	}
	subject := Subject{r, i18n.Of(l)}
	if k.Key == PaperKind {
		layout := layOutPaper(subject, spec.Millimetres)
		k.width, k.height = layout.width, layout.height
		spec.Width, spec.Height = int(math.Round(layout.width)), int(math.Round(layout.height))
	}
	return &Image{spec, k, subject}, nil
}

// Pixels is 0 unless it is a bitmap.
func (i *Image) Pixels() int {
	if i.spec.Format != "png" {
		return 0
	}
	width, height := i.spec.canvasSize()
	return int(width * height)
}

// Draw returns the image's file.
func (i *Image) Draw() ([]byte, error) {
	s, draw := i.subject, i.kind.drawer(i.subject.Results)
	title := s.Data.Called(s.Lang) + ". " + report.Sentence(s.Results).In(s.Lang)
	return render(s.Lang, i.spec, i.kind.width, i.kind.height, title, func(p *pen) { draw(p, s) })
}

// Figure returns the image of a plot alone. Unless cut is NaN, a line stands at that position.
func Figure(r i18n.Reader, spec Spec, title string, plot *charts.Plot, cut float64) ([]byte, error) {
	const finer = 1.15 // its text is sized for a whole image
	return render(r, spec, finer*float64(spec.Width), finer*float64(spec.Height), title, func(p *pen) {
		area := plotArea(box{0, 4, p.width, p.height}, spec.Width == spec.Height)
		p.plot(area, plot, cut)
		if !math.IsNaN(cut) {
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
