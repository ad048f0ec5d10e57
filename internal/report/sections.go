package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// IntervalText writes an interval, which may be absent.
func IntervalText(i *metrics.Interval) string {
	if i == nil {
		return number.Undefined
	}
	return number.Range(*i)
}

// CurveValue writes a number of the whole curve.
func CurveValue(d metrics.CurveDefinition, s metrics.Summary) string {
	if strings.HasSuffix(d.Key, "p_value") {
		return number.PValue(d.Of(s))
	}
	return number.Rate(d.Of(s))
}

// Section is a part of a report, for any layout: some sentences, then a table whose first
// row is its header. Each may be empty.
type Section struct {
	Title string
	Says  []message.Message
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
			add(name, func(m ModelReport) string { return number.Rate(value(m)) })
		}
	}
	interval := func(of func(ModelReport) string) {
		if !s.Data.Weighted() {
			add("  "+s.Point.Level()+" interval", of)
		}
	}
	add("Model", func(m ModelReport) string { return m.Name })
	if slices.ContainsFunc(models, func(m ModelReport) bool { return m.Rows != s.Data.Rows() }) {
		add("Rows", func(m ModelReport) string { return number.Count(m.Rows) })
	}
	optional("AUC", func(m ModelReport) metrics.Value { return m.AUC })
	interval(func(m ModelReport) string { return IntervalText(m.AUCInterval) })
	for _, d := range metrics.CurveDefinitions() {
		if slices.ContainsFunc(models, func(m ModelReport) bool { return d.Of(m.summary).Defined() }) {
			add(d.Name, func(m ModelReport) string { return CurveValue(d, m.summary) })
		}
	}
	optional("Standardised partial AUC, FPR ≤ "+number.Exact(s.View.PartialFPR), func(m ModelReport) metrics.Value { return m.PartialAUC })
	optional("Average precision", func(m ModelReport) metrics.Value { return m.AveragePrecision })
	optional("Brier score", func(m ModelReport) metrics.Value { return m.Brier })
	optional("Log loss", func(m ModelReport) metrics.Value { return m.LogLoss })
	fitted := func(m ModelReport) metrics.CalibrationFit {
		return *cmp.Or(m.Calibration, &metrics.CalibrationFit{Intercept: math.NaN(), Slope: math.NaN()})
	}
	optional("Calibration intercept", func(m ModelReport) metrics.Value { return metrics.Value(fitted(m).Intercept) })
	optional("Calibration slope", func(m ModelReport) metrics.Value { return metrics.Value(fitted(m).Slope) })
	add("Flagged if score", func(m ModelReport) string { return m.Rule.Operator + " " + number.Exact(m.Point.Threshold) })
	add("TP", func(m ModelReport) string { return number.Count(m.Point.TP) })
	add("FP (Type I)", func(m ModelReport) string { return number.Count(m.Point.FP) })
	add("FN (Type II)", func(m ModelReport) string { return number.Count(m.Point.FN) })
	add("TN", func(m ModelReport) string { return number.Count(m.Point.TN) })
	if s.hasCosts() {
		add("Cost", func(m ModelReport) string { return number.Count(s.Cost(m.Point.Counts)) })
	}
	if s.Data.Amount != "" {
		for _, sum := range sums(models[0].Point) {
			add(sum.name, func(m ModelReport) string { return number.Amount(sum.of(m.Point)) })
		}
	}
	for _, d := range metrics.Definitions() {
		if d.AtRisk != nil {
			optional(d.Name, func(m ModelReport) metrics.Value { return m.Point.Of(d) })
			continue
		}
		if add(MetricName(d, s.View.Goal.Beta), func(m ModelReport) string { return Shown(d, m.Point.Of(d)) }); d.Interval != nil {
			interval(func(m ModelReport) string { return ShownInterval(d, m.Point.Interval(d)) })
		}
	}
	if s.View.Prevalence > 0 {
		at := " at " + number.Percent(s.View.Prevalence) + " positive"
		expected := func(m ModelReport) metrics.Counts { c, _ := m.Point.InProduction(); return c }
		add("Precision"+at, func(m ModelReport) string { return number.Rate(expected(m).Precision()) })
		add("NPV"+at, func(m ModelReport) string { return number.Rate(expected(m).NPV()) })
		add("  alerts per 10,000", func(m ModelReport) string { return number.Expected(expected(m).Flagged()) })
		add("  misses per 10,000", func(m ModelReport) string { return number.Expected(expected(m).FN) })
	}
	return t
}

// sum is an amount that a table shows.
type sum struct {
	name string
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
	t := Section{Title: "Models compared (" + s.TestName().String() + ")", Rows: [][]string{{"Pair", "AUC difference", s.Point.Level() + " interval", "p", "p (Holm)"}}, Of: pairs}
	for _, c := range pairs {
		t.Rows = append(t.Rows, []string{c.A + " − " + c.B, number.Rate(c.Difference), IntervalText(c.Interval), number.PValue(c.P), number.PValue(c.PHolm)})
	}
	return t
}

func groupSection(m ModelReport, column string) Section {
	t := Section{Title: m.Name + " by " + column, Rows: [][]string{{"Group", "Positives", "Negatives", "AUC", "Precision", "Recall", "FPR", "FNR"}}}
	for _, g := range m.Groups {
		p := g.Point
		t.Rows = append(t.Rows, []string{
			g.Name, number.Count(p.Positives()), number.Count(p.Negatives()), number.Rate(g.AUC),
			number.Rate(p.Precision()), number.Rate(p.Recall()), number.Rate(p.FPR()), number.Rate(p.FNR()),
		})
	}
	return t
}

func (s *Scene) bootstrapSection(b *Bootstrap) Section {
	t := Section{Title: "Bootstrap of " + b.Model, Says: []message.Message{b.Finding()}, Rows: [][]string{{"Metric", "In bag", "Out of bag", b.level + " of rounds"}}}
	for _, d := range s.BootstrapMetrics() {
		out := b.OutOfBag[d.Key]
		t.Rows = append(t.Rows, []string{MetricName(d, s.View.Goal.Beta), number.Rate(b.InBag[d.Key].Mean), number.Rate(out.Mean), SpreadText(out)})
	}
	return t
}

// Sections lays a report out. Beyond its usual numbers, it is of the focus model.
func (s *Scene) Sections(r *Report) (sections []Section) {
	if len(r.Requirements) > 0 {
		sections = append(sections, r.Requirements.Section())
	}
	if s.Many != nil {
		sections = append(sections, s.manySections()...)
	} else {
		sections = append(sections, s.modelSections(r)...)
	}
	for _, slice := range r.Slices {
		sections = append(sections, slice.section(s.Focus.Name))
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
		sections = append(sections, focus.TunedOn.Section(focus.Point))
	}
	if len(r.Comparisons) > 0 {
		sections = append(sections, s.comparisonSection(r.Comparisons))
	}
	if r.WeakSpots != nil {
		sections = append(sections, r.WeakSpots.section())
	}
	for _, m := range r.Models {
		if len(m.Groups) > 0 {
			sections = append(sections, groupSection(m, r.Group))
		}
	}
	return sections
}
