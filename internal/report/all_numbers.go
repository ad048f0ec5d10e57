package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// modelRows builds a table that has a column for each model.
type modelRows struct {
	Table
	l      i18n.Reader
	models []*analysis.Model
}

func (t *modelRows) row(name string, of func(*analysis.Model) string) *Row {
	cells := []Cell{text(name)}
	for _, m := range t.models {
		cells = append(cells, text(of(m)))
	}
	return t.add(cells...)
}

// rateRow is left out if no model has the number.
func (t *modelRows) rateRow(name string, of func(*analysis.Model) metrics.Value) {
	if slices.ContainsFunc(t.models, func(m *analysis.Model) bool { return of(m).Defined() }) {
		t.row(name, func(m *analysis.Model) string { return i18n.Rate(t.l, of(m)) })
	}
}

func (t *modelRows) countRow(name string, of func(*analysis.Model) float64) {
	t.row(name, func(m *analysis.Model) string { return number.Count(of(m)) })
}

// intervalRow is left out if no model has the interval.
func (t *modelRows) intervalRow(d metrics.Definition, of func(*analysis.Model) analysis.IntervalEstimate) {
	if slices.ContainsFunc(t.models, func(m *analysis.Model) bool { return of(m).Interval != nil }) {
		name := i18n.T(t.l, "{{.level}} interval", "level", t.models[0].Point.Level())
		row := t.row(name, func(m *analysis.Model) string { return ShownInterval(t.l, d, of(m).Interval) })
		row.IsUnder, row.isInterval = true, true
	}
}

func (t *modelRows) estimateRows(name string, of func(*analysis.Model) analysis.IntervalEstimate) {
	t.rateRow(name, func(m *analysis.Model) metrics.Value { return of(m).Value })
	t.intervalRow(metrics.Definition{}, of)
}

// allNumbers has every number of every model.
func allNumbers(l i18n.Reader, r *analysis.Results) Table {
	headings := []string{i18n.T(l, "Model")}
	for _, m := range r.Models {
		headings = append(headings, m.Name)
	}
	t := &modelRows{newTable(headings...), l, r.Models}
	if slices.ContainsFunc(r.Models, func(m *analysis.Model) bool { return m.Rows() != r.Data.Rows() }) {
		t.countRow(i18n.T(l, "Rows"), func(m *analysis.Model) float64 { return float64(m.Rows()) })
	}
	t.curveRows(r.View.PartialFPR)
	t.matrixRows(r)
	t.metricRows(r.View.Goal.Beta)
	if r.View.Goal.Prevalence > 0 {
		t.productionRows(r)
	}
	return t.Table
}

func (t *modelRows) curveRows(partialFPR float64) {
	l := t.l
	t.estimateRows("AUC", func(m *analysis.Model) analysis.IntervalEstimate { return m.AUC })
	if slices.ContainsFunc(t.models, func(m *analysis.Model) bool { return m.Folds != nil }) {
		t.row(i18n.T(l, "By fold, mean ± SD"), foldsText).IsUnder = true
	}
	for _, d := range metrics.CurveDefinitions() {
		if slices.ContainsFunc(t.models, func(m *analysis.Model) bool { return d.Of(m.Summary).Defined() }) {
			t.row(Defined(l, d.Name), func(m *analysis.Model) string { return CurveValue(l, d, m.Summary) })
		}
	}
	t.partialRow(partialFPR)
	t.estimateRows(i18n.T(l, "Average precision"), func(m *analysis.Model) analysis.IntervalEstimate { return m.AveragePrecision })
	t.calibrationRows()
}

func (t *modelRows) partialRow(limit float64) {
	name := i18n.T(t.l, "Standardised partial AUC, FPR ≤ {{exact .limit}}", "limit", limit)
	t.rateRow(name, func(m *analysis.Model) metrics.Value { return m.PartialAUC })
}

func (t *modelRows) calibrationRows() {
	l := t.l
	t.rateRow(i18n.T(l, "Brier score"), func(m *analysis.Model) metrics.Value { return m.Calibration.Brier })
	t.brierRows()
	t.rateRow(i18n.T(l, "Log loss"), func(m *analysis.Model) metrics.Value { return m.Calibration.LogLoss })

	t.estimateRows(i18n.T(l, "Calibration intercept"), func(m *analysis.Model) analysis.IntervalEstimate { return m.Intercept })
	t.estimateRows(i18n.T(l, "Calibration slope"), func(m *analysis.Model) analysis.IntervalEstimate { return m.Slope })
}

func (t *modelRows) brierRows() {
	if !slices.ContainsFunc(t.models, func(m *analysis.Model) bool { return m.Reliability.Reliability != nil }) {
		return
	}
	for _, part := range BrierParts {
		t.row(part.Name.In(t.l), func(m *analysis.Model) string { return i18n.Rate(t.l, part.Of(m)) }).IsUnder = true
	}
}

func (t *modelRows) matrixRows(r *analysis.Results) {
	l := t.l
	t.row(i18n.T(l, "Flagged if score"), func(m *analysis.Model) string { return m.Operator + " " + number.Exact(m.Point.Threshold) })
	t.countRow("TP", func(m *analysis.Model) float64 { return m.Point.TP })
	t.countRow(i18n.T(l, "FP (Type I)"), func(m *analysis.Model) float64 { return m.Point.FP })
	t.countRow(OfMisses(r, "FN (Type II)", "FN (cleared or in review)").In(l), func(m *analysis.Model) float64 { return m.Point.FN })
	t.countRow("TN", func(m *analysis.Model) float64 { return m.Point.TN })
	t.costRows(r)
}

func (t *modelRows) costRows(r *analysis.Results) {
	l := t.l
	if hasCosts(r.View.Goal) {
		t.countRow(i18n.T(l, "Cost"), func(m *analysis.Model) float64 { return r.Cost(m.Point.Counts) })
	}
	addAmountRows(l, r, &t.Table, each(t.models, func(m *analysis.Model) analysis.Point { return m.Point })...)
}

func (t *modelRows) metricRows(beta float64) {
	for _, d := range metrics.Definitions() {
		name := MetricName(t.l, d, beta)
		if d.AtRisk != nil { // only probabilities have it
			t.rateRow(name, func(m *analysis.Model) metrics.Value { return m.Point.Of(d) })
			continue
		}
		t.row(name, func(m *analysis.Model) string { return Shown(t.l, d, m.Point.Of(d)) })
		t.intervalRow(d, func(m *analysis.Model) analysis.IntervalEstimate { return m.Point.Estimate(d) })
	}
}

func (t *modelRows) productionRows(r *analysis.Results) {
	g := r.View.Goal
	l, prevalence := t.l, g.Prevalence
	expected := func(m *analysis.Model) metrics.Counts {
		c, _ := m.Point.InProduction()
		return c
	}
	atPrevalence := func(metric string) string {
		return i18n.T(l, "{{.metric}} at {{percent .prevalence}} positive", "metric", metric, "prevalence", prevalence)
	}
	t.row(atPrevalence(i18n.T(l, "Precision")), func(m *analysis.Model) string { return i18n.Rate(l, expected(m).Precision()) })
	t.row(atPrevalence("NPV"), func(m *analysis.Model) string { return i18n.Rate(l, expected(m).NPV()) })
	t.row(i18n.T(l, "Alerts per 10,000"), func(m *analysis.Model) string { return number.Expected(expected(m).Flagged()) }).IsUnder = true
	t.row(UnflaggedPer10000(r).In(l), func(m *analysis.Model) string { return number.Expected(expected(m).FN) }).IsUnder = true
	if hasCosts(g) {
		t.rateRow(atPrevalence("DCF"), func(m *analysis.Model) metrics.Value { return expected(m).DetectionCost(g.CostFP, g.CostFN) })
	}
}
