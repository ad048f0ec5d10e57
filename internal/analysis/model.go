package analysis

import (
	"cmp"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// SortedScores is the part of [metrics.Ranking] that answers in logarithmic time.
type SortedScores interface {
	Counts(threshold float64, ties metrics.Ties) metrics.Counts
	Cells(threshold float64, ties metrics.Ties) metrics.Cells
	CellsOfAll(threshold float64, ties metrics.Ties) *metrics.Cells
	Unknown() *metrics.Span
	WithoutLabel(low, high float64) float64
	Amounts(threshold float64, ties metrics.Ties) (metrics.Counts, bool)
	Flags(score, threshold float64, ties metrics.Ties) bool
	Threshold(cut metrics.Cut, ties metrics.Ties) float64
	ThresholdFlagging(share float64, ties metrics.Ties) float64
	Deciles() []float64
	Totals() (positives, negatives float64)
	Between(low, high float64) (positives, negatives float64)
	At(score float64) (positives, negatives float64)
	Range() (lowest, highest float64)
	RangeWithin(low, high float64) (lowest, highest float64)
	InUnitRange() bool
	LowerIsPositive() bool
	Weighted() bool
}

// Model is one model's results. A field is nil unless it was among the [Needs], or the view asks for it.
type Model struct {
	*dataset.Model
	SortedScores
	// Uncorrected is the labelled cases as they come. Population is nil if every case has a label.
	Uncorrected SortedScores
	Population  *Population

	Summary               metrics.Summary
	AUC, AveragePrecision IntervalEstimate
	Curves
	// Folds is nil without cross-validation.
	Folds       *Folds
	Within      *Within
	Calibration *metrics.Calibration
	Reliability Reliability
	// Fit is also nil where none exists.
	Fit *metrics.CalibrationFit
	// Intercept and Slope are those of Fit, or undefined.
	Intercept, Slope IntervalEstimate
	PartialAUC       metrics.Value

	// Point is at its threshold, and Cutoffs at each of the view's other thresholds for it.
	Point   Point
	Cutoffs []Point
	// UsesYouden means that nothing said where the threshold should be, and it was tuned on the rows shown.
	UsesYouden bool
	// Operator is the comparison with the threshold that flags a case, such as >=.
	Operator string
	// Found is where the view's goal puts the threshold, which the user may have moved since.
	Found *Found
	// Alternative is for the same target: promised if Found was only fitted, and fitted if it was promised.
	Alternative *Found
	// Zones is nil unless there is a second threshold.
	Zones *Zones
	// SameShare is a rival's point where it flags as many cases as the focus model does, or as near as it can.
	SameShare *Point
	// Bands lists the score bands from the positive end.
	Bands []metrics.ScoreBand
	// Tuned is how its threshold does on the rows to tune on.
	Tuned *Tuned
	// Cheapest and Youden are the best points for those two goals, on the rows shown.
	Cheapest, Youden *Point

	// Groups is its part of the slice by the dataset's own groups.
	Groups []Group
	// Slices is filled only for a rival. The judged models' are in [Results].
	Slices []*Slice
}

// Tuned is a threshold on the rows that it was found on.
type Tuned struct {
	Rows  int
	Point Point
}

// Passes is what passes over one model's rows have found. Those that were not made are zero.
type Passes struct {
	Summary     metrics.Summary
	Curves      Curves
	Folds       *Folds
	Within      *Within
	Calibration *metrics.Calibration
	Fit         *metrics.CalibrationFit
	PartialAUC  *metrics.Value
	// The first three were made on the rows to tune on, if there are any.
	ForGoal, ForAlternative, ForClearing *Search
	ForYouden, ForLeastCost              *Search
	Reliability                          Reliability
}

// NewModel puts a model at its threshold. It makes no pass of its own.
func NewModel(s Setup, passes Passes, v *param.View) *Model {
	m := &Model{
		Model:            &s.Sample.Model,
		SortedScores:     s.Ranking.Ranking,
		Uncorrected:      s.Uncorrected(),
		Summary:          passes.Summary,
		AUC:              AUCOf(passes.Summary.AUCEstimate, v),
		AveragePrecision: Score(passes.Summary.PrecisionEstimate, v),
		Folds:            passes.Folds,
		Within:           passes.Within,
		Curves:           passes.Curves,
		Calibration:      cmp.Or(passes.Calibration, &metrics.Calibration{Brier: metrics.Undefined(), LogLoss: metrics.Undefined()}),
		Fit:              passes.Fit,
		PartialAUC:       metrics.Undefined(),
		UsesYouden:       s.UsesYouden,
		Operator:         operator(s.LowerIsPositive(), v.Ties),
		Cheapest:         pointFound(s.Ranking, passes.ForLeastCost, v),
		Youden:           pointFound(s.Ranking, passes.ForYouden, v),
	}
	m.Intercept.Value, m.Slope.Value = metrics.Undefined(), metrics.Undefined()
	if fit := passes.Fit; fit != nil {
		m.Intercept, m.Slope = wald(fit.InterceptEstimate, v), wald(fit.SlopeEstimate, v)
	}
	if passes.PartialAUC != nil {
		m.PartialAUC = *passes.PartialAUC
	}
	m.Reliability = passes.Reliability
	m.Found, m.Alternative = found(s.Searched(), passes.ForGoal, v), found(s.Searched(), passes.ForAlternative, v)

	threshold := 0.5
	switch {
	case s.Given.Defined():
		threshold = float64(s.Given)
	case s.SeeksGoal:
		threshold = m.Found.Threshold
	case s.UsesYouden:
		threshold = m.Youden.Threshold
	}
	m.Point = PointAt(m, threshold, v)
	m.Population = s.population.at(m.Point, m.Rows(), m.Unlabelled, v)
	m.Zones = newZones(m, s.Clear, found(s.Searched(), passes.ForClearing, v), v)
	for _, cutoff := range v.CutoffsOf(m.Name) {
		m.Cutoffs = append(m.Cutoffs, PointAt(m, cutoff, v))
	}
	if s.TuneOn != nil {
		m.Tuned = &Tuned{s.TuneOn.Sample.Rows(), PointAt(s.TuneOn, threshold, v)}
	}
	return m
}

// Curves is the cuts to draw, and the confidence bands about them. The bands may be nil.
type Curves struct {
	Curve                  []metrics.Cut
	ROCBand, PrecisionBand metrics.Band
}

// Trace gives a model's curves, with bands unless the level is nil.
func Trace(m Ranking, level *metrics.Confidence) Curves {
	c := Curves{Curve: m.Curve()}
	if level != nil {
		c.ROCBand, c.PrecisionBand = m.ROCBand(c.Curve, *level), m.PrecisionBand(c.Curve, *level)
	}
	return c
}

// AUCOf gives an AUC the interval that a view asks for.
func AUCOf(e metrics.Estimate, v *param.View) IntervalEstimate {
	if v.AUCInterval == param.WaldInterval {
		return IntervalEstimate{e.Value, e.Wald(v.Confidence).Within(0, 1)}
	}
	return Score(e, v)
}

// Score gives a value between 0 and 1 its interval.
func Score(e metrics.Estimate, v *param.View) IntervalEstimate {
	return IntervalEstimate{e.Value, e.Score(v.Confidence)}
}

func operator(lowerIsPositive bool, ties metrics.Ties) string {
	sign := ">"
	if lowerIsPositive {
		sign = "<"
	}
	if ties == metrics.TiesPositive {
		sign += "="
	}
	return sign
}

// AreRisks reports whether some scores can be probabilities of being positive.
func AreRisks(scores SortedScores) bool { return scores.InUnitRange() && !scores.LowerIsPositive() }

// NewResults sums up some models, which are in the dataset's order.
func NewResults(data *Ranked, v param.View, models []*Model) *Results {
	r := &Results{View: v, Data: &data.Data.Description, Models: models, Rates: data.Task.Rates()}
	focus := FocusOf(r.Data, &v)
	for _, m := range models {
		if m.Name == focus {
			r.Focus, r.Point = m, m.Point
		}
		if data.Task.Judges(m.Name, focus) {
			r.Judged = append(r.Judged, m)
		}
	}
	data.Task.SumUp(r)
	return r
}

// FocusOf names the model that a view is about.
func FocusOf(d *Description, v *param.View) string { return cmp.Or(v.Model, d.Models[d.Focus].Name) }
