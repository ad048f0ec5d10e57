package charts

import (
	"math"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// CurveKind is a plot of one measure against another as the threshold sweeps.
type CurveKind struct {
	Key string
	// Area is what the area under it is, if it has a name.
	Area analysis.ClassMetric
	x, y func(metrics.Counts) metrics.Value
	// axes depends only on the class sizes, so placing a marker is cheap.
	axes   func(c metrics.Counts) (x, y Axis)
	chance func(c metrics.Counts, x float64) float64
	shaded bool
	// stepped holds each y back to the x before it, as average precision does.
	stepped bool
	// band, unless nil, picks its confidence band.
	band func(analysis.Curves) metrics.Band
}

func diagonal(x float64) float64 { return x }

func onDiagonal(_ metrics.Counts, x float64) float64 { return x }

func unitAxes(x, y i18n.Phrase) func(metrics.Counts) (Axis, Axis) {
	return func(metrics.Counts) (Axis, Axis) { return Unit(x), Unit(y) }
}

// The kinds of curve.
var (
	ROC = CurveKind{
		Key: "roc", Area: analysis.AUCMetric, x: metrics.Counts.FPR, y: metrics.Counts.Recall, chance: onDiagonal, shaded: true,
		band: func(c analysis.Curves) metrics.Band { return c.ROCBand },
		axes: unitAxes("False positive rate (FPR)", "True positive rate (TPR)"),
	}
	LogROC = CurveKind{
		Key: "log-roc", x: metrics.Counts.FPR, y: metrics.Counts.Recall, chance: onDiagonal,
		axes: func(c metrics.Counts) (Axis, Axis) {
			smallest := min(max(1/c.Negatives(), 1e-8), 0.05)
			return Log("FPR (log scale)", 0, smallest, 1), Unit("True positive rate (TPR)")
		},
	}
	DET = CurveKind{
		Key: "det", x: metrics.Counts.FPR, y: metrics.Counts.FNR,
		axes: func(c metrics.Counts) (Axis, Axis) {
			smallest := 1 / min(c.Negatives(), c.Positives()*100)
			return Probit("False positive rate (FPR)", smallest), Probit("False negative rate (FNR)", smallest)
		},
		chance: onDiagonal, // here it is the line of equal errors
	}
	PrecisionRecall = CurveKind{
		Key: "pr", Area: analysis.AveragePrecisionMetric, x: metrics.Counts.Recall, y: metrics.Counts.Precision, shaded: true, stepped: true,
		axes:   unitAxes("Recall", "Precision"),
		band:   func(c analysis.Curves) metrics.Band { return c.PrecisionBand },
		chance: func(c metrics.Counts, _ float64) float64 { return float64(c.Prevalence()) },
	}
	Gain = CurveKind{
		Key: "gain", x: metrics.Counts.FlaggedShare, y: metrics.Counts.Recall, chance: onDiagonal,
		axes: unitAxes("Share of cases flagged", "Share of positives caught"),
	}
	Lift = CurveKind{
		Key: "lift", x: metrics.Counts.FlaggedShare, y: metrics.Counts.Lift,
		axes: func(c metrics.Counts) (Axis, Axis) {
			return Unit("Share of cases flagged"), UpTo("Lift", float64(metrics.Counts{TP: c.Positives(), TN: c.Negatives()}.Lift()))
		},
		chance: func(metrics.Counts, float64) float64 { return 1 },
	}
)

// Frame returns the axes and the line of chance, for classes of these sizes.
func (k CurveKind) Frame(c metrics.Counts) *Plot {
	p := &Plot{}
	p.X, p.Y = k.axes(c)
	p.AddGuide(func(x float64) float64 { return k.chance(c, x) })
	return p
}

// Marker places a confusion matrix on the curve, unless it is undefined there.
func (k CurveKind) Marker(c metrics.Counts) (at Point, defined bool) {
	var p Plot
	p.X, p.Y = k.axes(c)
	return p.At(float64(k.x(c)), float64(k.y(c))), k.x(c).Defined() && k.y(c).Defined()
}

// Draw adds a curve through some cuts.
func (k CurveKind) Draw(p *Plot, s Series, cuts []metrics.Cut) {
	if !k.stepped {
		p.Add(s, len(cuts), func(i int) (x, y float64) { return float64(k.x(cuts[i].Counts)), float64(k.y(cuts[i].Counts)) })
		return
	}
	p.Add(s, 2*len(cuts)-2, func(i int) (x, y float64) {
		return float64(k.x(cuts[(i+1)/2].Counts)), float64(k.y(cuts[i/2+1].Counts))
	})
}

// Plot draws the focus model's curve, with a track for dragging along it.
func (k CurveKind) Plot(s *analysis.Results) *Plot {
	p := k.Frame(s.Point.Counts)
	line := Series{Line: Curve}
	if k.shaded {
		line.Fill = Area
	}
	k.drawUncertainty(p, s.Focus)
	k.Draw(p, line, s.Focus.Curve)
	k.AddTrack(p, s)
	return p
}

// drawUncertainty adds what goes behind a model's curve: its band, and the curve of each fold.
func (k CurveKind) drawUncertainty(p *Plot, m *analysis.Model) {
	if k.band == nil {
		return
	}
	p.addBand(k.band(m.Curves))
	for i := 0; m.Folds != nil && i < len(m.Folds.Curves); i++ {
		k.Draw(p, Series{Line: Fold, Thin: true}, m.Folds.Curves[i])
	}
}

// Marked is [CurveKind.Plot] with the threshold's marker.
func (k CurveKind) Marked(s *analysis.Results) *Plot {
	p := k.Plot(s)
	if at, defined := k.Marker(s.Point.Counts); defined {
		p.Marker = &at
	}
	return p
}

// Overlay draws every model's curve, in the colours of [Nth].
func (k CurveKind) Overlay(s *analysis.Results) *Plot {
	p := k.Frame(s.Point.Counts)
	for i, m := range s.Models {
		k.Draw(p, Series{Line: Nth(i), Dashed: i >= SeriesPaints, Thin: m != s.Focus && len(s.Models) > 2}, m.Curve)
	}
	k.AddTrack(p, s)
	return p
}

// AddTrack lets a marker be dragged to the focus model's cuts: to both ends, and
// to as many between as a pointer can tell apart.
func (k CurveKind) AddTrack(p *Plot, s *analysis.Results) {
	const twoPixels = 0.006
	curve, last := s.Focus.Curve, Point{-1, -1}
	for i, cut := range curve {
		x, y := k.x(cut.Counts), k.y(cut.Counts)
		at := p.At(float64(x), float64(y))
		if x.Defined() && y.Defined() && (math.Hypot(at[0]-last[0], at[1]-last[1]) >= twoPixels || i == len(curve)-1) {
			p.Track, last = append(p.Track, [3]float64{at[0], at[1], s.Focus.Threshold(cut, s.View.Ties)}), at
		}
	}
}
