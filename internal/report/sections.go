package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// IntervalText writes an interval, which may be absent.
func IntervalText(r i18n.Reader, i *metrics.Interval) string {
	if i == nil {
		return i18n.T(r, number.Undefined)
	}
	return i18n.Range(r, number.Rate(i[0]), number.Rate(i[1]))
}

// CurveValue writes a number of the whole curve.
func CurveValue(r i18n.Reader, d metrics.CurveDefinition, s metrics.Summary) string {
	if strings.HasSuffix(d.Key, "p_value") {
		return i18n.PValue(r, d.Of(s))
	}
	return i18n.Rate(r, d.Of(s))
}

// Section is a part of a report, for any layout: some sentences, then a table whose first
// row is its header. Each may be empty.
type Section struct {
	Title string
	Says  []i18n.Message
	Rows  [][]string
	// Words is how many of the table's columns hold words and not numbers, if more than the first.
	Words int
	// Of is what it describes, for a layout that can draw that too.
	Of any
}

func (s *Scene) modelSection(models []ModelReport) Section {
	t := Section{Of: models}
	add := func(name string, cell func(ModelReport) string) {
		row := []string{name}
		for _, m := range models {
			row = append(row, cell(m))
		}
		t.Rows = append(t.Rows, row)
	}
	optional := func(name string, value func(ModelReport) metrics.Value) {
		if slices.ContainsFunc(models, func(m ModelReport) bool { return value(m).Defined() }) {
			add(name, func(m ModelReport) string { return i18n.Rate(s.Lang, value(m)) })
		}
	}
	interval := func(of func(ModelReport) string) {
		if !s.Data.Weighted() {
			add(i18n.T(s.Lang, "  {{.level}} interval", "level", s.Point.Level()), of)
		}
	}
	add(i18n.T(s.Lang, "Model"), func(m ModelReport) string { return m.Name })
	if slices.ContainsFunc(models, func(m ModelReport) bool { return m.Rows != s.Data.Rows() }) {
		add(i18n.T(s.Lang, "Rows"), func(m ModelReport) string { return number.Count(m.Rows) })
	}
	optional("AUC", func(m ModelReport) metrics.Value { return m.AUC })
	interval(func(m ModelReport) string { return IntervalText(s.Lang, m.AUCInterval) })
	for _, d := range metrics.CurveDefinitions() {
		if slices.ContainsFunc(models, func(m ModelReport) bool { return d.Of(m.summary).Defined() }) {
			add(Defined(s.Lang, d.Name), func(m ModelReport) string { return CurveValue(s.Lang, d, m.summary) })
		}
	}
	optional(i18n.T(s.Lang, "Standardised partial AUC, FPR ≤ {{exact .partialFPR}}", "partialFPR", s.View.PartialFPR), func(m ModelReport) metrics.Value { return m.PartialAUC })
	optional(i18n.T(s.Lang, "Average precision"), func(m ModelReport) metrics.Value { return m.AveragePrecision })
	optional(i18n.T(s.Lang, "Brier score"), func(m ModelReport) metrics.Value { return m.Brier })
	optional(i18n.T(s.Lang, "Log loss"), func(m ModelReport) metrics.Value { return m.LogLoss })
	fitted := func(m ModelReport) metrics.CalibrationFit {
		return *cmp.Or(m.Calibration, &metrics.CalibrationFit{Intercept: math.NaN(), Slope: math.NaN()})
	}
	optional(i18n.T(s.Lang, "Calibration intercept"), func(m ModelReport) metrics.Value { return metrics.Value(fitted(m).Intercept) })
	optional(i18n.T(s.Lang, "Calibration slope"), func(m ModelReport) metrics.Value { return metrics.Value(fitted(m).Slope) })
	add(i18n.T(s.Lang, "Flagged if score"), func(m ModelReport) string { return m.Rule.Operator + " " + number.Exact(m.Point.Threshold) })
	add("TP", func(m ModelReport) string { return number.Count(m.Point.TP) })
	add(i18n.T(s.Lang, "FP (Type I)"), func(m ModelReport) string { return number.Count(m.Point.FP) })
	add(i18n.T(s.Lang, "FN (Type II)"), func(m ModelReport) string { return number.Count(m.Point.FN) })
	add("TN", func(m ModelReport) string { return number.Count(m.Point.TN) })
	if s.hasCosts() {
		add(i18n.T(s.Lang, "Cost"), func(m ModelReport) string { return number.Count(s.Cost(m.Point.Counts)) })
	}
	if s.Data.Amount != "" {
		for _, sum := range sums(models[0].Point) {
			add(sum.name.In(s.Lang), func(m ModelReport) string { return number.Amount(sum.of(m.Point)) })
		}
	}
	for _, d := range metrics.Definitions() {
		if d.AtRisk != nil {
			optional(Defined(s.Lang, d.Name), func(m ModelReport) metrics.Value { return m.Point.Of(d) })
			continue
		}
		if add(MetricName(s.Lang, d, s.View.Goal.Beta), func(m ModelReport) string { return Shown(s.Lang, d, m.Point.Of(d)) }); d.Interval != nil {
			interval(func(m ModelReport) string { return ShownInterval(s.Lang, d, m.Point.Interval(d)) })
		}
	}
	if s.View.Prevalence > 0 {
		at := i18n.T(s.Lang, " at {{percent .prevalence}} positive", "prevalence", s.View.Prevalence)
		expected := func(m ModelReport) metrics.Counts { c, _ := m.Point.InProduction(); return c }
		add(i18n.T(s.Lang, "Precision{{.at}}", "at", at), func(m ModelReport) string { return i18n.Rate(s.Lang, expected(m).Precision()) })
		add("NPV"+at, func(m ModelReport) string { return i18n.Rate(s.Lang, expected(m).NPV()) })
		add(i18n.T(s.Lang, "  alerts per 10,000"), func(m ModelReport) string { return number.Expected(expected(m).Flagged()) })
		add(i18n.T(s.Lang, "  misses per 10,000"), func(m ModelReport) string { return number.Expected(expected(m).FN) })
	}
	return t
}

// sum is an amount that a table shows.
type sum struct {
	name i18n.Phrase
	of   func(Point) float64
}

// sums lists those that a point has.
func sums(p Point) (all []sum) {
	if p.Amounts != nil {
		all = []sum{
			{"Amount caught", func(p Point) float64 { return p.Amounts.TP }}, {"Amount missed", func(p Point) float64 { return p.Amounts.FN }},
			{"Amount wrongly held", func(p Point) float64 { return p.Amounts.FP }},
		}
	}
	if p.Value.Defined() {
		all = append(all, sum{"Caught, less reviews", func(p Point) float64 { return float64(p.Value) }})
	}
	return all
}

func (s *Scene) comparisonSection(pairs []Comparison) Section {
	t := Section{Title: i18n.T(s.Lang, "Models compared ({{.testName}})", "testName", s.TestName().In(s.Lang)), Rows: [][]string{{i18n.T(s.Lang, "Pair"), i18n.T(s.Lang, "AUC difference"), i18n.T(s.Lang, "{{.level}} interval", "level", s.Point.Level()), "p", i18n.T(s.Lang, "p (Holm)")}}, Of: pairs}
	for _, c := range pairs {
		t.Rows = append(t.Rows, []string{c.A + " − " + c.B, i18n.Rate(s.Lang, c.Difference), IntervalText(s.Lang, c.Interval), i18n.PValue(s.Lang, c.P), i18n.PValue(s.Lang, c.PHolm)})
	}
	return t
}

func (s *Scene) groupSection(m ModelReport, column string) Section {
	t := Section{Title: i18n.T(s.Lang, "{{.model}} by {{.column}}", "model", m.Name, "column", column), Rows: [][]string{{i18n.T(s.Lang, "Group"), i18n.T(s.Lang, "Positives"), i18n.T(s.Lang, "Negatives"), "AUC", i18n.T(s.Lang, "Precision"), i18n.T(s.Lang, "Recall"), "FPR", "FNR"}}}
	for _, g := range m.Groups {
		p := g.Point
		t.Rows = append(t.Rows, []string{
			g.Name, number.Count(p.Positives()), number.Count(p.Negatives()), i18n.Rate(s.Lang, g.AUC),
			i18n.Rate(s.Lang, p.Precision()), i18n.Rate(s.Lang, p.Recall()), i18n.Rate(s.Lang, p.FPR()), i18n.Rate(s.Lang, p.FNR()),
		})
	}
	return t
}

func (s *Scene) bootstrapSection(b *Bootstrap) Section {
	t := Section{Title: i18n.T(s.Lang, "Bootstrap of {{.model}}", "model", b.Model), Says: []i18n.Message{b.Finding()}, Rows: [][]string{{i18n.T(s.Lang, "Metric"), i18n.T(s.Lang, "In bag"), i18n.T(s.Lang, "Out of bag"), i18n.T(s.Lang, "{{.level}} of rounds", "level", b.level)}}}
	for _, d := range s.BootstrapMetrics() {
		out := b.OutOfBag[d.Key]
		t.Rows = append(t.Rows, []string{MetricName(s.Lang, d, s.View.Goal.Beta), i18n.Rate(s.Lang, b.InBag[d.Key].Mean), i18n.Rate(s.Lang, out.Mean), SpreadText(s.Lang, out)})
	}
	return t
}

// Sections lays a report out. Beyond its usual numbers, it is of the focus model.
func (s *Scene) Sections(r *Report) (sections []Section) {
	if len(r.Requirements) > 0 {
		sections = append(sections, r.Requirements.Section(s.Lang))
	}
	if s.Many != nil {
		sections = append(sections, s.manySections()...)
	} else {
		sections = append(sections, s.modelSections(r)...)
	}
	for _, slice := range r.Slices {
		sections = append(sections, slice.section(s.Lang, s.Focus.Name))
	}
	if r.Bootstrap != nil {
		sections = append(sections, s.bootstrapSection(r.Bootstrap))
	}
	if r.Cases != nil {
		sections = append(sections, s.CasesSection(r.Cases))
	}
	return sections
}

func (s *Scene) modelSections(r *Report) (sections []Section) {
	focus := r.Of(s.Focus)
	if then := r.Baseline.Of(focus.Name); then != nil {
		sections = append(sections, s.BaselineSection(r.Baseline, then))
	}
	sections = append(sections, s.modelSection(r.Models))
	if len(s.View.Cutoffs) > 0 {
		sections = append(sections, s.AccuracyTable().Section())
	}
	if focus.TunedOn != nil {
		sections = append(sections, focus.TunedOn.Section(s.Lang, focus.Point))
	}
	if len(r.Comparisons) > 0 {
		sections = append(sections, s.comparisonSection(r.Comparisons))
	}
	if r.WeakSpots != nil {
		sections = append(sections, r.WeakSpots.section(s.Lang))
	}
	for _, m := range r.Models {
		if len(m.Groups) > 0 {
			sections = append(sections, s.groupSection(m, r.Group))
		}
	}
	return sections
}
