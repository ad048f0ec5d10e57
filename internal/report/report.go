package report

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Report is every number about a scene, as the API gives it.
type Report struct {
	Name        string        `json:"name"`
	Task        param.Task    `json:"task"`
	Rows        int           `json:"rows"`
	Positives   *int          `json:"positives,omitempty"`
	Negatives   *int          `json:"negatives,omitempty"`
	Skipped     int           `json:"skipped"`
	SkippedRows []Skip        `json:"skipped_rows"`
	Filtered    int           `json:"filtered"`
	Label       string        `json:"label"`
	Positive    *string       `json:"positive,omitempty"`
	Weight      string        `json:"weight,omitempty"`
	Counts      string        `json:"counts,omitempty"`
	Amount      string        `json:"amount,omitempty"`
	Group       string        `json:"group,omitempty"`
	Format      string        `json:"format,omitempty"`
	Credit      string        `json:"credit,omitempty"`
	Focus       string        `json:"focus,omitempty"`
	Warnings    []Warning     `json:"warnings"`
	Models      []ModelReport `json:"models,omitzero"`
	Comparisons []Comparison  `json:"comparisons,omitzero"`
	Bootstrap   *Bootstrap    `json:"bootstrap,omitempty"`

	MultiClass json.Marshaler `json:"multiclass,omitempty"`
	MultiLabel json.Marshaler `json:"multilabel,omitempty"`

	Baseline     *Baseline    `json:"baseline,omitempty"`
	Requirements Requirements `json:"requirements,omitempty"`
	WeakSpots    *WeakSpots   `json:"weak_spots,omitempty"`
	Cases        *Cases       `json:"cases,omitempty"`

	// Slices is those of the focus model, or of many classes or labels.
	Slices []*Slice `json:"-"`
}

// Progress is told what share of a long job is done. It may be nil.
type Progress func(done float64)

func (p Progress) report(done float64) {
	if p != nil {
		p(done)
	}
}

// Skip counts the rows that were left out for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	Lines  []int  `json:"first_lines"`
}

// Warning is a note in words.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// ModelReport is one model's part of a report.
type ModelReport struct {
	Name             string            `json:"name"`
	Lower            bool              `json:"lower"`
	Rows             int               `json:"rows"`
	Missing          int               `json:"missing"`
	AUC              metrics.Value     `json:"auc"`
	AUCInterval      *metrics.Interval `json:"auc_ci"`
	AveragePrecision metrics.Value     `json:"average_precision"`
	PartialAUC       metrics.Value     `json:"partial_auc"`
	Brier            metrics.Value     `json:"brier"`
	LogLoss          metrics.Value     `json:"log_loss"`
	Point            Point             `json:"point"`
	Rule             Rule              `json:"rule"`
	Groups           []GroupReport     `json:"groups"`
	TunedOn          *TunedOn          `json:"tuned_on,omitempty"`
	Slices           []*Slice          `json:"slices,omitempty"`
	Cutoffs          []Point           `json:"cutoffs"`
	// Calibration is nil unless it was asked for.
	Calibration *metrics.CalibrationFit `json:"calibration"`

	summary metrics.Summary
}

// MarshalJSON adds each number of the whole curve under its key.
func (m ModelReport) MarshalJSON() ([]byte, error) {
	type fields ModelReport
	var curve object
	for _, d := range metrics.CurveDefinitions() {
		curve = append(curve, d.Key, d.Of(m.summary))
	}
	return curve.after(fields(m))
}

// GroupReport is one group at its model's threshold.
type GroupReport struct {
	Name        string            `json:"name"`
	Positives   int               `json:"positives"`
	Negatives   int               `json:"negatives"`
	AUC         metrics.Value     `json:"auc"`
	AUCInterval *metrics.Interval `json:"auc_ci"`
	Point       Point             `json:"point"`
}

// Report works out every model. It runs the long jobs that the view asks for too.
func (s *Scene) Report(ctx context.Context, progress Progress) (*Report, error) {
	if err := s.Shortfall(); err != nil {
		return nil, err
	}
	return s.report(ctx, progress)
}

// PageReport is the report of what a page shows. It names the focus model, leaves the
// others their own thresholds, and gives the nearest one if a target is out of reach.
func (s *Scene) PageReport(ctx context.Context, progress Progress) (*Report, error) {
	r, err := s.AsPage().report(ctx, progress)
	if err == nil && s.Many == nil {
		r.Focus = s.Focus.Name
	}
	return r, err
}

// AsPage returns the scene with the view's threshold kept to the focus model.
func (s *Scene) AsPage() *Scene {
	shown := *s
	shown.ownThresholds = s.Many == nil
	return &shown
}

func (s *Scene) report(ctx context.Context, progress Progress) (*Report, error) {
	r, err := s.reportOn(ctx, s.Models)
	if err == nil && s.Many == nil {
		err = s.supply.Gates.Cores.Compute(ctx, s.Scores()*(len(s.Models)-1), func() (err error) {
			r.Comparisons, err = s.Comparisons()
			return err
		})
	}
	if err == nil && s.View.Lists() {
		r.Cases, err = s.Cases(ctx, s.View.Listing)
	}
	if err == nil && s.View.WeakSpots {
		r.WeakSpots, err = s.WeakSpots(ctx, progress)
	}
	if err == nil && s.View.BootstrapRounds > 0 {
		r.Bootstrap, err = s.Bootstrap(ctx, progress)
	}
	return r, err
}

// FocusReport is of the focus model alone, without the long jobs. It is quick at another threshold.
func (s *Scene) FocusReport(ctx context.Context) (*Report, error) {
	return s.reportOn(ctx, []*Model{s.Focus})
}

func (s *Scene) reportOn(ctx context.Context, models []*Model) (r *Report, err error) {
	d := s.Data
	r = &Report{
		Name: d.Called(s.Lang), Task: cmp.Or(d.Chosen.Task, param.Binary), Rows: d.Rows(),
		Skipped: d.Skipped, SkippedRows: []Skip{}, Filtered: d.Filtered, Warnings: []Warning{},
		Label: d.Label, Weight: d.Weight, Counts: d.Counts, Amount: d.Amount, Group: d.Group, Format: d.Table.Reading.Format.In(s.Lang), Credit: d.Credit.In(s.Lang),
	}
	for _, skip := range d.Skips {
		r.SkippedRows = append(r.SkippedRows, Skip{skip.Reason.In(s.Lang), skip.Count, skip.Lines})
	}
	var judged any
	if s.Many != nil {
		judged, err = s.reportMany(ctx, r)
	} else {
		judged, err = s.reportModels(ctx, r, models)
	}
	if err != nil {
		return nil, err
	}
	notes := s.Warnings(models...)
	if r.Baseline, err = s.Baseline(ctx, models...); err != nil {
		return nil, err
	} else if r.Baseline != nil {
		notes = append(notes, r.Baseline.Notes...)
	}
	for _, note := range notes {
		r.Warnings = append(r.Warnings, Warning{note.Code, note.Message.In(s.Lang)})
	}
	for _, rule := range s.View.Require {
		requirement, err := require(rule, judged, r.Baseline.Of(s.Focus.Name), r.Baseline != nil)
		if err != nil {
			return nil, err
		}
		r.Requirements = append(r.Requirements, requirement)
	}
	return r, nil
}

// reportModels fills in the models, and returns the part that rules speak of. So does reportMany.
func (s *Scene) reportModels(ctx context.Context, r *Report, models []*Model) (judged any, err error) {
	d := s.Data
	r.Positives, r.Negatives, r.Positive = new(d.Size[dataset.Positive]), new(d.Size[dataset.Negative]), new(d.Positive)
	for _, m := range models {
		one, err := s.Measure(ctx, m)
		if err == nil {
			one.Slices, err = s.Slices(ctx, m, one.Point.Threshold)
		}
		if err != nil {
			return nil, err
		}
		r.Models = append(r.Models, one)
	}
	r.Slices = r.Of(s.Focus).Slices
	return r.Of(s.Focus), nil
}

func (s *Scene) reportMany(ctx context.Context, r *Report) (judged any, err error) {
	if r.Slices, err = s.Slices(ctx, s.Focus, s.Point.Threshold); s.IsMultiClass() {
		r.MultiClass = s.manyReport(r.Slices)
	} else {
		r.MultiLabel = s.manyReport(r.Slices)
	}
	return s.manyReport(nil), err
}

// Of returns the part of a model that the report is on.
func (r *Report) Of(m *Model) ModelReport {
	return r.Models[slices.IndexFunc(r.Models, func(one ModelReport) bool { return one.Name == m.Name })]
}

// Measure is [Scene.ModelReport], when there is a core for any passes that it has yet to make.
func (s *Scene) Measure(ctx context.Context, m *Model) (one ModelReport, err error) {
	pass := s.Pass()
	if m.reported.Load() && m == s.Focus && !s.View.Calibration {
		pass = 0
	}
	err = s.supply.Gates.Cores.Compute(ctx, pass, func() error {
		one = s.ModelReport(m)
		m.reported.Store(true)
		return ctx.Err()
	})
	return one, err
}

// ModelReport works out one model, but for its slices.
func (s *Scene) ModelReport(m *Model) ModelReport {
	var both sync.WaitGroup
	both.Go(func() { m.Calibration() })
	summary := m.Summary()
	both.Wait()
	threshold := s.threshold(m)
	var fit *metrics.CalibrationFit
	if s.View.Calibration {
		fit = m.Fit()
	}
	return ModelReport{
		summary: summary, Calibration: fit, Cutoffs: s.Cutoffs(m),
		Name: m.Name, Lower: m.LowerIsPositive(), Rows: m.Cases.Rows(), Missing: m.Cases.Missing,
		AUC: summary.AUC, AUCInterval: s.AUCInterval(m), AveragePrecision: summary.AveragePrecision,
		PartialAUC: m.PartialAUC(s.View.PartialFPR), Brier: m.Calibration().Brier, LogLoss: m.Calibration().LogLoss,
		Point: s.pointOf(m.Ranking, threshold), Rule: s.Rule(m, threshold), Groups: s.GroupReports(m, threshold), TunedOn: s.TunedOn(m, threshold),
	}
}

// AUCInterval is at the view's level.
func (s *Scene) AUCInterval(m *Model) *metrics.Interval {
	return m.Summary().AUCIntervalAt(s.View.Confidence)
}

// Cutoffs gives a model's point at each of its cut-offs.
func (s *Scene) Cutoffs(m *Model) []Point {
	points := []Point{}
	for _, cutoff := range s.View.CutoffsOf(m.Name) {
		points = append(points, s.pointOf(m.Ranking, cutoff))
	}
	return points
}

// GroupReports works out a model's groups at a shared threshold.
func (s *Scene) GroupReports(m *Model, threshold float64) []GroupReport {
	groups := []GroupReport{}
	for _, g := range m.Groups {
		groups = append(groups, s.groupReport(g, threshold))
	}
	return groups
}

func (s *Scene) groupReport(g Group, threshold float64) GroupReport {
	if g.Name == table.BlankName {
		g.Name = table.ValueName("").In(s.Lang)
	}
	return GroupReport{g.Name, g.Size[dataset.Positive], g.Size[dataset.Negative], g.Summary().AUC, g.Summary().AUCIntervalAt(s.View.Confidence), s.pointOf(g.Ranking, threshold)}
}
