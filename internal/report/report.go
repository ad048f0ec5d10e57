package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Report is every number about a scene, as the API gives it.
type Report struct {
	Name        string         `json:"name"`
	Rows        int            `json:"rows"`
	Positives   int            `json:"positives"`
	Negatives   int            `json:"negatives"`
	Skipped     int            `json:"skipped"`
	SkippedRows []dataset.Skip `json:"skipped_rows"`
	Label       string         `json:"label"`
	Positive    string         `json:"positive"`
	Weight      string         `json:"weight,omitempty"`
	Group       string         `json:"group,omitempty"`
	Format      string         `json:"format,omitempty"`
	Credit      string         `json:"credit,omitempty"`
	Warnings    []dataset.Note `json:"warnings"`
	Models      []ModelReport  `json:"models"`
	Comparisons []Comparison   `json:"comparisons"`
	Bootstrap   *Bootstrap     `json:"bootstrap,omitempty"`
}

// ModelReport is one model's part of a report.
type ModelReport struct {
	Name             string            `json:"name"`
	Lower            bool              `json:"lower"`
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
	d := s.Data
	r := &Report{
		Name: d.Name, Rows: d.Rows(), Positives: d.Size(dataset.Positive), Negatives: d.Size(dataset.Negative),
		Skipped: d.Reading.SkippedRows(), SkippedRows: append([]dataset.Skip{}, d.Reading.Skipped...),
		Label: d.Label, Positive: d.Positive, Weight: d.Weight, Group: d.Group, Format: d.Reading.Format, Credit: d.Credit,
	}
	for _, m := range s.Models {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.Models = append(r.Models, s.ModelReport(m))
	}
	r.Warnings = s.Warnings(s.Models...)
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
		Name: m.Name, Lower: m.LowerIsPositive(),
		AUC: summary.AUC, AUCInterval: summary.AUCInterval, AveragePrecision: summary.AveragePrecision,
		PartialAUC: m.PartialAUC(s.View.PartialFPR), Brier: m.Calibration().Brier, LogLoss: m.Calibration().LogLoss,
		Point: s.pointOf(m.Ranking, threshold), Rule: s.Rule(m, threshold), Groups: s.GroupReports(m, threshold),
	}
}

// GroupReports works out a model's groups at a shared threshold.
func (s *Scene) GroupReports(m *Model, threshold float64) []GroupReport {
	groups := []GroupReport{}
	for i, g := range m.Groups {
		sizes := s.groupSizes[i]
		groups = append(groups, GroupReport{
			g.Name, sizes[dataset.Positive], sizes[dataset.Negative], g.Summary().AUC, g.Summary().AUCInterval, s.pointOf(g.Ranking, threshold),
		})
	}
	return groups
}

// FewCases is the size below which a class is too small to trust: there, one
// case moves a rate by more than three points.
const FewCases = 30

// The codes of warnings that pages treat specially.
const (
	BelowChance = "below_chance"
	Weighted    = "weighted"
	Unreachable = string(problem.UnreachableTarget)
)

// WhyNoIntervals explains the nulls in a weighted report.
const WhyNoIntervals = "With weights there are no intervals or tests: they depend on whether a weight stands for repeated cases or for importance."

// Warnings lists what to know before trusting the dataset and these models.
func (s *Scene) Warnings(models ...*Model) []dataset.Note {
	notes := []dataset.Note{}
	warn := func(code, format string, args ...any) {
		notes = append(notes, dataset.Note{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	if reading := s.Data.Reading; len(reading.Skipped) > 0 {
		warn("skipped_rows", "Skipped %s.", describeSkips(reading.Skipped))
	}
	notes = append(notes, s.Data.Reading.Notes...)
	for _, m := range models {
		name, summary := message.Quote(m.Name), m.Summary()
		if summary.AUC < 0.5-1e-12 {
			end := map[bool]string{false: "lower", true: "higher"}[m.LowerIsPositive()]
			warn(BelowChance, "%s ranks worse than chance (AUC %s). Check the positive label; or, if %s scores mean positive, read it that way.",
				name, number.Rate(summary.AUC), end)
		}
		lowest, highest := m.Range()
		if between, _ := m.RangeWithin(lowest, highest); math.IsInf(between, 1) && (lowest == 0 || lowest == -1) && highest == 1 {
			warn("hard_predictions", "%s holds only yes-or-no predictions, so its curve has one corner and its AUC is just balanced accuracy. "+
				"Use the model's probabilities or scores instead.", name)
		}
		if s.Finding() {
			if short := s.Suggest(m).Shortfall; short != nil {
				warn(Unreachable, "%s", short.Error())
			}
		}
	}
	if s.Data.Weighted() {
		warn(Weighted, "%s", WhyNoIntervals)
		return notes
	}
	for class, name := range []string{"negative", "positive"} {
		if size := s.Data.Size(class); size < FewCases {
			warn("small_class", "With only %s, the rates and the AUC could be far off, and even their intervals are rough.", number.Of(size, name, name+"s"))
		}
	}
	return notes
}

func describeSkips(skips []dataset.Skip) string {
	var reasons []string
	for _, skip := range skips {
		var lines []string
		for _, line := range slices.Compact(slices.Clone(skip.Lines)) {
			lines = append(lines, strconv.Itoa(line))
		}
		where := "lines "
		switch {
		case skip.Count > len(skip.Lines):
			where = "first on lines "
		case len(lines) == 1:
			where = "line "
		}
		reasons = append(reasons, fmt.Sprintf("%s with %s (%s%s)", number.Of(skip.Count, "row", "rows"), skip.Reason, where, message.All(lines)))
	}
	return message.All(reasons)
}
