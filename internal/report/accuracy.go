package report

import (
	"context"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// AccuracyTable has a row for each model and cut-off, as a paper on a test's accuracy gives them.
type AccuracyTable struct {
	Rows []AccuracyRow
	// Measures is the columns that follow the counts.
	Measures []Measure

	lang       i18n.Language
	level      string
	weighted   bool
	prevalence float64
}

// AccuracyRow is one model at one cut-off.
type AccuracyRow struct {
	Model       *Model
	AUCInterval *metrics.Interval
	Operator    string
	Point
	Origin Origin
	// First marks a model's first row.
	First bool
}

// Origin is where a cut-off came from.
type Origin int

// The origins.
const (
	Typed        Origin = iota
	Conventional        // 0.5, for probabilities
	ByYouden            // found on these rows, without being asked for
	ByGoal              // found for the view's goal
)

// Measure is a metric under the name that medicine gives it.
type Measure struct {
	metrics.Definition
	Heading i18n.Phrase
}

var clinicalMeasures = []Measure{
	{Metric("recall"), "Sensitivity"}, {Metric("specificity"), "Specificity"}, {Metric("precision"), "PPV"}, {Metric("npv"), "NPV"},
	{Metric("lr_positive"), "LR+"}, {Metric("lr_negative"), "LR−"}, {Metric("odds_ratio"), "DOR"},
}

// ClinicalName is what a paper's table calls a metric, if it has it.
func ClinicalName(d metrics.Definition) i18n.Phrase {
	if i := slices.IndexFunc(clinicalMeasures, func(m Measure) bool { return m.Key == d.Key }); i >= 0 {
		return clinicalMeasures[i].Heading
	}
	return ""
}

// AccuracyTable takes each model's cut-offs, or if it has none its threshold. It may make a pass over each model.
func (s *Scene) AccuracyTable() *AccuracyTable {
	t := &AccuracyTable{Measures: clinicalMeasures, lang: s.Lang, level: s.Point.Level(), weighted: s.Data.Weighted(), prevalence: s.View.Prevalence}
	for _, m := range s.Models {
		points := s.Cutoffs(m)
		if len(points) == 0 {
			points = []Point{s.pointOf(m.Ranking, s.threshold(m))}
		}
		for i, p := range points {
			t.Rows = append(t.Rows, AccuracyRow{m, s.AUCInterval(m), s.Operator(m), p, s.originOf(m, p.Threshold), i == 0})
		}
	}
	return t
}

// PaperTable is [Scene.AccuracyTable] when there is a core, with the view's threshold kept to the focus model.
func (s *Scene) PaperTable(ctx context.Context) (t *AccuracyTable, err error) {
	err = s.supply.Gates.Cores.Compute(ctx, s.Pass(), func() error {
		for _, m := range s.Models {
			s.Warm(m)
		}
		t = s.AsPage().AccuracyTable()
		return nil
	})
	return t, err
}

// originOf goes by the value, since a link fixes a threshold that was found.
func (s *Scene) originOf(m *Model, threshold float64) Origin {
	switch {
	case s.View.Goal.Aim != "" && threshold == s.Suggest(m).Threshold:
		return ByGoal
	case len(s.View.CutoffsOf(m.Name)) > 0 && s.View.CutoffsFrom == param.InAdvance:
	case threshold == 0.5 && m.InUnitRange() && s.View.CutoffsFrom != param.AfterLooking:
		return Conventional
	case threshold == s.suggest(m, metrics.Goal{Aim: metrics.BestYouden}).Threshold:
		return ByYouden
	}
	return Typed
}

// Estimate is a cell of the table: a text, and an interval in brackets unless that is empty.
type Estimate struct{ Text, Interval string }

func (e Estimate) String() string { return strings.TrimSpace(e.Text + " " + e.Interval) }

// NoValue stands in a paper's table for what is undefined.
const NoValue = "—"

func estimate(value metrics.Value, i *metrics.Interval, write func(float64) string) Estimate {
	switch {
	case !value.Defined():
		return Estimate{Text: NoValue}
	case i == nil:
		return Estimate{Text: write(float64(value))}
	}
	return Estimate{write(float64(value)), "(" + write(i[0]) + "–" + write(i[1]) + ")"}
}

// AUC is the model's, with its interval.
func (r AccuracyRow) AUC() Estimate {
	return estimate(r.Model.Summary().AUC, r.AUCInterval, number.Rate)
}

// Cutoff says which values are positive, as in ≥ 5.
func (r AccuracyRow) Cutoff() string {
	cutoff := number.Short(r.Threshold, 15)
	if r.Model.Cases.InDays {
		cutoff = table.DateAfter(r.Threshold).String()
	}
	return table.Operator(r.Operator).Sign() + " " + cutoff
}

// Cells writes the table, with its headings first.
func (t *AccuracyTable) Cells() [][]Estimate {
	interval := i18n.T(t.lang, "({{.level}} CI)", "level", t.level)
	if t.weighted {
		interval = ""
	}
	headings := []Estimate{{Text: i18n.T(t.lang, "Marker")}, {"n", i18n.T(t.lang, "(positive)")}, {"AUC", interval}, {Text: i18n.T(t.lang, "Cut-off")}, {"TP/FP", "FN/TN"}}
	inPercent := func(heading string) string {
		return i18n.T(t.lang, "{{.heading}}, {{.example}}", "heading", heading, "example", "%")
	}
	for _, m := range t.Measures {
		heading := m.Heading.In(t.lang)
		if m.Method == metrics.ForRates {
			heading = inPercent(heading)
		}
		headings = append(headings, Estimate{heading, interval})
	}
	if at := i18n.T(t.lang, "at {{share .prevalence}}", "prevalence", t.prevalence); t.prevalence > 0 {
		headings = append(headings, Estimate{inPercent("PPV"), at}, Estimate{inPercent("NPV"), at})
	}
	cells := [][]Estimate{headings}
	for _, r := range t.Rows {
		cases := r.Model.Cases
		row := []Estimate{
			{Text: r.Model.Name}, {number.Count(cases.Rows()), "(" + number.Count(cases.Size[dataset.Positive]) + ")"}, r.AUC(), {Text: r.Cutoff()},
			{number.Count(r.TP) + "/" + number.Count(r.FP), number.Count(r.FN) + "/" + number.Count(r.TN)},
		}
		if !r.First {
			clear(row[:3])
		}
		for _, m := range t.Measures {
			write := number.Ratio[float64]
			if m.Method == metrics.ForRates {
				write = number.Tenths
			}
			row = append(row, estimate(r.Of(m.Definition), r.Interval(m.Definition), write))
		}
		if c, asked := r.InProduction(); asked {
			row = append(row, estimate(c.Precision(), nil, number.Tenths), estimate(c.NPV(), nil, number.Tenths))
		}
		cells = append(cells, row)
	}
	return cells
}

var accuracyKey = i18n.Phrase("AUC, area under the ROC curve; {{if .intervals}}CI, confidence interval; {{end}}TP, FP, FN and TN, true and false positives and negatives; " +
	"PPV and NPV, positive and negative predictive value, at the sample’s prevalence{{if .prevalence}} unless another is stated{{end}}; LR, likelihood ratio; DOR, diagnostic odds ratio. " +
	"The cut-off says which values count as positive.{{if .gaps}} A dash or a missing interval means that a count in its formula is 0.{{end}}")

// Key is the note under the table.
func (t *AccuracyTable) Key() i18n.Message {
	gaps := slices.ContainsFunc(t.Rows, func(r AccuracyRow) bool { return min(r.TP, r.FP, r.FN, r.TN) == 0 })
	return accuracyKey.With("intervals", !t.weighted, "prevalence", t.prevalence > 0, "gaps", gaps)
}

// Section is the table for any layout.
func (t *AccuracyTable) Section() Section {
	section := Section{Title: i18n.T(t.lang, "At each cut-off"), Of: t}
	for _, cells := range t.Cells() {
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String()
		}
		section.Rows = append(section.Rows, row)
	}
	return section
}
