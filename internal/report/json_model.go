package report

import (
	"math"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// ModelJSON is one model's part of a report.
type ModelJSON struct {
	Name              string              `json:"name"`
	Lower             bool                `json:"lower"`
	Rows              int                 `json:"rows" jsonschema_description:"The rows that this model uses."`
	Missing           int                 `json:"missing" jsonschema_description:"The rows with a label but no score of its own."`
	AUC               metrics.Value       `json:"auc"`
	AUCInterval       *metrics.Interval   `json:"auc_ci"`
	AUCError          metrics.Value       `json:"auc_se"`
	AveragePrecision  metrics.Value       `json:"average_precision"`
	PrecisionInterval *metrics.Interval   `json:"average_precision_ci"`
	Folds             *analysis.Folds     `json:"folds" jsonschema:"nullable" jsonschema_description:"Null unless two folds of a cross-validation have both classes."`
	Within            *analysis.Within    `json:"within" jsonschema:"nullable" jsonschema_description:"With summary=true, if ten clusters have both classes."`
	PartialAUC        metrics.Value       `json:"partial_auc"`
	Brier             metrics.Value       `json:"brier"`
	LogLoss           metrics.Value       `json:"log_loss"`
	Point             Point               `json:"point"`
	Population        *Population         `json:"population,omitzero" jsonschema_description:"If some rows have a score and no label."`
	Rule              Rule                `json:"rule"`
	Zones             *analysis.Zones     `json:"zones,omitzero" jsonschema_description:"With two thresholds."`
	SameShare         *Point              `json:"same_share,omitzero" jsonschema_description:"For a rival: where it flags as many cases as the model in focus."`
	Bands             []Band              `json:"bands,omitzero" jsonschema_description:"With bands: from the positive end."`
	Recalibration     *Recalibration      `json:"recalibration,omitzero" jsonschema_description:"With recalibrate. All else is of the new scores."`
	BrierParts        *metrics.BrierParts `json:"brier_parts,omitzero" jsonschema_description:"With calibration=true, for scores in [0, 1]."`
	Groups            []Group             `json:"groups"`
	TunedOn           *TunedOn            `json:"tuned_on,omitzero" jsonschema_description:"With tune: the threshold on the rows that chose it."`
	Slices            []Slice             `json:"slices,omitempty"`
	Cutoffs           []Point             `json:"cutoffs" jsonschema_description:"A point for each of its cutoff values, in the order given."`

	Calibration *Calibration `json:"calibration" jsonschema:"nullable" jsonschema_description:"With calibration=true, if every score is strictly between 0 and 1 and the fit exists."`
	Curve       CurveMetrics `json:",embed"`
}

// Calibration is the regression of the truth on a model's log-odds.
type Calibration struct {
	Intercept         float64           `json:"intercept"`
	Slope             float64           `json:"slope"`
	InterceptInterval *metrics.Interval `json:"intercept_ci"`
	SlopeInterval     *metrics.Interval `json:"slope_ci"`
}

// The keys of these maps come from the definitions in the package metrics.
type (
	// CurveMetrics has the numbers of the whole curve.
	CurveMetrics map[string]metrics.Value
	// Metrics has every metric of a confusion matrix.
	Metrics map[string]metrics.Value
	// Intervals has those metrics that have an interval.
	Intervals map[string]*metrics.Interval
)

func newModel(l i18n.Reader, r *analysis.Results, m *analysis.Model) ModelJSON {
	model := ModelJSON{
		Name:              m.Name,
		Lower:             m.LowerIsPositive(),
		Rows:              m.Rows(),
		Missing:           m.Missing(),
		AUC:               m.AUC.Value,
		AUCInterval:       m.AUC.Interval,
		AveragePrecision:  m.Summary.AveragePrecision,
		PartialAUC:        m.PartialAUC,
		Brier:             m.Calibration.Brier,
		LogLoss:           m.Calibration.LogLoss,
		Point:             NewPoint(m.Point),
		Population:        newPopulation(m.Population),
		Rule:              RuleOf(l, r, m),
		Zones:             m.Zones,
		Bands:             newBands(m),
		Recalibration:     newRecalibration(m.Recalibration),
		Groups:            newGroups(l, m.Groups),
		TunedOn:           newTunedOn(m.Tuned),
		Cutoffs:           each(m.Cutoffs, NewPoint),
		AUCError:          m.Summary.AUCEstimate.StandardError,
		PrecisionInterval: m.AveragePrecision.Interval,
		Folds:             m.Folds,
		Within:            m.Within,
		Curve:             CurveMetrics{},
	}
	for _, d := range metrics.CurveDefinitions() {
		model.Curve[d.Key] = d.Of(m.Summary)
	}
	if m.Fit != nil {
		model.Calibration = &Calibration{m.Fit.Intercept, m.Fit.Slope, m.Intercept.Interval, m.Slope.Interval}
	}
	if m.Reliability.Reliability != nil {
		model.BrierParts = &m.Reliability.BrierParts
	}
	if m.SameShare != nil {
		model.SameShare = new(NewPoint(*m.SameShare))
	}
	own := m.Slices
	if m == r.Focus {
		own = r.Slices
	}
	model.Slices = each(askedSlices(own), func(s *analysis.Slice) Slice { return newSlice(l, s, r.Rates) })
	return model
}

// Point is the numbers at one threshold.
type Point struct {
	Threshold *float64 `json:"threshold,omitzero" jsonschema_description:"Only a 2×2 table has none."`
	Cells
	Intervals    Intervals      `json:"intervals"`
	AtPrevalence *AtPrevalence  `json:"at_prevalence" jsonschema:"nullable" jsonschema_description:"Null unless prevalence is given."`
	Amounts      *Cells         `json:"amounts,omitzero" jsonschema_description:"With amount: its sum in each cell."`
	Value        *metrics.Value `json:"value,omitzero" jsonschema_description:"With best=value or cost_review: the amount caught, less the reviews."`
	Metrics      Metrics        `json:",embed"`
}

// Cells is a confusion matrix. With weights, each is a sum of weights. One is null if it has cases whose truth nothing tells.
type Cells struct {
	TP metrics.Value `json:"tp"`
	FP metrics.Value `json:"fp"`
	FN metrics.Value `json:"fn"`
	TN metrics.Value `json:"tn"`
}

func newCells(c metrics.Counts) Cells {
	return Cells{metrics.Value(c.TP), metrics.Value(c.FP), metrics.Value(c.FN), metrics.Value(c.TN)}
}

// Population is all the rows that have a score, with a label or not.
type Population struct {
	Rows          int               `json:"rows"`
	Labelled      int               `json:"labelled"`
	Flagged       float64           `json:"flagged"`
	PositiveShare metrics.Value     `json:"positive_share" jsonschema_description:"From the scores of all and the labels of some."`
	Interval      *metrics.Interval `json:"positive_share_ci"`
	AgainstFirst  *Difference       `json:"against_first,omitzero" jsonschema_description:"For a slice's later groups: their positive_share less the first's."`
}

func newPopulation(p *analysis.Population) *Population {
	if p == nil {
		return nil
	}
	out := &Population{p.Rows, p.Labelled, p.Flagged, p.PositiveShare.Value, p.PositiveShare.Interval, nil}
	if gap := p.AgainstFirst; gap != nil {
		out.AgainstFirst = &Difference{gap.Value, gap.Interval}
	}
	return out
}

// AtPrevalence is what to expect where another share of the cases is positive.
type AtPrevalence struct {
	Prevalence float64       `json:"prevalence"`
	Precision  metrics.Value `json:"precision"`
	NPV        metrics.Value `json:"npv"`
	Alerts     metrics.Value `json:"alerts_per_10000"`
	Misses     metrics.Value `json:"misses_per_10000"`
	Cost       metrics.Value `json:"cost_per_case"`
	DCF        metrics.Value `json:"dcf" jsonschema_description:"The cost, over that of the cheaper of flagging all and none. With best=cost, minDCF."`
}

// NewPoint computes every metric of a point.
func NewPoint(p analysis.Point) Point {
	point := Point{Cells: newCells(p.Counts), Intervals: Intervals{}, Metrics: Metrics{}}
	if p.Amounts != nil {
		point.Amounts = new(newCells(*p.Amounts))
	}
	if !math.IsNaN(p.Threshold) {
		point.Threshold = &p.Threshold
	}
	if p.Value.Defined() {
		point.Value = &p.Value
	}
	for _, d := range metrics.Definitions() {
		point.add(d, p.Estimate(d))
	}
	if c, asked := p.InProduction(); asked {
		point.AtPrevalence = &AtPrevalence{
			Prevalence: p.ProductionShare,
			Precision:  c.Precision(),
			NPV:        c.NPV(),
			Alerts:     metrics.Value(c.Flagged()),
			Misses:     metrics.Value(c.FN),
			Cost:       c.CostPerCase(p.CostFP, p.CostFN),
			DCF:        c.DetectionCost(p.CostFP, p.CostFN),
		}
	}
	return point
}

func (p Point) add(d metrics.Definition, e analysis.IntervalEstimate) {
	p.Metrics[d.Key] = e.Value
	if d.Method != "" {
		p.Intervals[d.Key] = e.Interval
	}
}

// TunedOn is how a threshold does on the rows that it was found on.
type TunedOn struct {
	Rows  int   `json:"rows"`
	Point Point `json:"point"`
}

func newTunedOn(t *analysis.Tuned) *TunedOn {
	if t == nil {
		return nil
	}
	return &TunedOn{t.Rows, NewPoint(t.Point)}
}

// Comparison is the test of two models.
type Comparison struct {
	A                string            `json:"a"`
	B                string            `json:"b"`
	Difference       metrics.Value     `json:"auc_difference" jsonschema_description:"Null if the two share no cases of a class."`
	Interval         *metrics.Interval `json:"ci"`
	Error            metrics.Value     `json:"se"`
	Z                metrics.Value     `json:"z"`
	P                metrics.Value     `json:"p_value"`
	PHolm            metrics.Value     `json:"p_holm"`
	AveragePrecision Difference        `json:"average_precision"`
	ByFold           *FoldTest         `json:"by_fold,omitzero" jsonschema_description:"With folds: Nadeau and Bengio's corrected t-test of their differences in AUC."`
}

// FoldTest compares two models over the folds of a cross-validation.
type FoldTest struct {
	Difference metrics.Value `json:"difference"`
	Error      metrics.Value `json:"se"`
	P          metrics.Value `json:"p_value"`
	PHolm      metrics.Value `json:"p_holm"`
}

// Difference is one value less another.
type Difference struct {
	Difference metrics.Value     `json:"difference"`
	Interval   *metrics.Interval `json:"ci"`
}

func newComparison(c analysis.Comparison) Comparison {
	precision := Difference{c.AveragePrecision.Value, c.AveragePrecision.Interval}
	out := Comparison{c.A, c.B, c.Difference.Value, c.Difference.Interval, c.StandardError, c.Z, c.P, c.PHolm, precision, nil}
	if test := c.ByFold; test != nil {
		out.ByFold = &FoldTest{test.Difference, test.Estimate.StandardError, test.P, test.PHolm}
	}
	return out
}

// Bootstrap says how the focus model's threshold fares on resampled data.
type Bootstrap struct {
	Model     string                    `json:"model"`
	Rounds    int                       `json:"rounds"`
	Seed      uint64                    `json:"seed"`
	Reached   int                       `json:"reached" jsonschema_description:"The rounds in which some cut met the target."`
	Threshold metrics.Spread            `json:"threshold" jsonschema_description:"low and high hold 95% of the rounds, unless confidence says otherwise."`
	InBag     map[string]metrics.Spread `json:"in_bag"`
	OutOfBag  map[string]metrics.Spread `json:"out_of_bag"`
}

func newBootstrap(b *analysis.Bootstrap) *Bootstrap {
	inBag, outOfBag := map[string]metrics.Spread{}, map[string]metrics.Spread{}
	for _, m := range b.Measures {
		inBag[m.Key], outOfBag[m.Key] = m.InBag, m.OutOfBag
	}
	return &Bootstrap{b.Model, b.Rounds, b.Seed, b.Reached, b.Threshold, inBag, outOfBag}
}
