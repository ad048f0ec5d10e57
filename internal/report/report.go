package report

import (
	"context"
	"sync"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/metrics"
)

// Report is every number about a scene, as the API gives it.
type Report struct {
	Name        string        `json:"name"`
	Rows        int           `json:"rows"`
	Positives   int           `json:"positives"`
	Negatives   int           `json:"negatives"`
	Skipped     int           `json:"skipped"`
	SkippedRows []Skip        `json:"skipped_rows"`
	Filtered    int           `json:"filtered"`
	Label       string        `json:"label"`
	Positive    string        `json:"positive"`
	Weight      string        `json:"weight,omitempty"`
	Group       string        `json:"group,omitempty"`
	Format      string        `json:"format,omitempty"`
	Credit      string        `json:"credit,omitempty"`
	Focus       string        `json:"focus,omitempty"`
	Warnings    []Warning     `json:"warnings"`
	Models      []ModelReport `json:"models"`
	Comparisons []Comparison  `json:"comparisons"`
	Bootstrap   *Bootstrap    `json:"bootstrap,omitempty"`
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

// Report works out every model. If the view asks for a bootstrap, it runs that too.
func (s *Scene) Report(ctx context.Context, progress func(round int)) (*Report, error) {
	if err := s.Shortfall(); err != nil {
		return nil, err
	}
	return s.report(ctx, progress)
}

// PageReport is the report of what a page shows. It names the focus model, leaves the
// others their own thresholds, and gives the nearest one if a target is out of reach.
func (s *Scene) PageReport(ctx context.Context, progress func(round int)) (*Report, error) {
	shown := *s
	shown.ownThresholds = true
	r, err := shown.report(ctx, progress)
	if err == nil {
		r.Focus = s.Focus.Name
	}
	return r, err
}

func (s *Scene) report(ctx context.Context, progress func(round int)) (*Report, error) {
	d := s.Data
	r := &Report{
		Name: d.Name, Rows: d.Rows(), Positives: d.Size[dataset.Positive], Negatives: d.Size[dataset.Negative],
		Skipped: d.Skipped, SkippedRows: []Skip{}, Filtered: d.Filtered, Warnings: []Warning{},
		Label: d.Label, Positive: d.Positive, Weight: d.Weight, Group: d.Group, Format: d.Table.Reading.Format.String(), Credit: d.Credit,
	}
	for _, m := range s.Models {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.Models = append(r.Models, s.ModelReport(m))
	}
	for _, skip := range d.Skips {
		r.SkippedRows = append(r.SkippedRows, Skip{skip.Reason.String(), skip.Count, skip.Lines})
	}
	for _, note := range s.Warnings(s.Models...) {
		r.Warnings = append(r.Warnings, Warning{note.Code, note.Message.String()})
	}
	var err error
	if r.Comparisons, err = s.Comparisons(); err == nil && s.View.BootstrapRounds > 0 {
		r.Bootstrap, err = s.Bootstrap(ctx, progress)
	}
	return r, err
}

// ModelReport works out one model.
func (s *Scene) ModelReport(m *Model) ModelReport {
	var both sync.WaitGroup
	both.Go(func() { m.Calibration() })
	summary := m.Summary()
	both.Wait()
	threshold := s.threshold(m)
	return ModelReport{
		Name: m.Name, Lower: m.LowerIsPositive(), Rows: m.Cases.Rows(), Missing: m.Cases.Missing,
		AUC: summary.AUC, AUCInterval: summary.AUCInterval, AveragePrecision: summary.AveragePrecision,
		PartialAUC: m.PartialAUC(s.View.PartialFPR), Brier: m.Calibration().Brier, LogLoss: m.Calibration().LogLoss,
		Point: s.pointOf(m.Ranking, threshold), Rule: s.Rule(m, threshold), Groups: s.GroupReports(m, threshold),
	}
}

// GroupReports works out a model's groups at a shared threshold.
func (s *Scene) GroupReports(m *Model, threshold float64) []GroupReport {
	groups := []GroupReport{}
	for _, g := range m.Groups {
		groups = append(groups, GroupReport{
			g.Name, g.Size[dataset.Positive], g.Size[dataset.Negative], g.Summary().AUC, g.Summary().AUCInterval, s.pointOf(g.Ranking, threshold),
		})
	}
	return groups
}
