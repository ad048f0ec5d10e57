package report

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// AccuracyTable has a row for each model and cut-off, as a paper on a test's accuracy gives them.
type AccuracyTable struct {
	Rows []AccuracyRow

	// truth, unless zero, says how that was got.
	truth i18n.Message
}

// AccuracyRow is one model at one cut-off.
type AccuracyRow struct {
	Model *analysis.Model
	analysis.Point
	// Origin is known only if the results meet [analysis.NeedYouden].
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

// ClinicalMeasures is the columns that follow the counts.
var ClinicalMeasures = []Measure{
	{analysis.Metric("recall"), "Sensitivity"},
	{analysis.Metric("specificity"), "Specificity"},
	{analysis.Metric("precision"), "Precision (PPV)"},
	{analysis.Metric("npv"), "NPV"},
	{analysis.Metric("lr_positive"), "LR+"},
	{analysis.Metric("lr_negative"), "LR−"},
	{analysis.Metric("odds_ratio"), "DOR"},
}

// ClinicalName is what a paper's table calls a metric, if it has it.
func ClinicalName(d metrics.Definition) i18n.Phrase {
	for _, m := range ClinicalMeasures {
		if m.Key == d.Key {
			return m.Heading
		}
	}
	return ""
}

// NewAccuracy takes each model's cut-offs, or if it has none its threshold.
func NewAccuracy(r *analysis.Results) *AccuracyTable {
	t := &AccuracyTable{truth: partialCaveat(r)}
	if r.Focus.IsReweighted {
		t.truth = i18n.Sentences(t.truth, i18n.Phrase("n counts the cases whose truth is known; TP, FP, FN and TN are sums of "+
			"their weights.").With())
	}
	for _, m := range r.Models {
		points := m.Cutoffs
		if len(points) == 0 {
			points = []analysis.Point{m.Point}
		}
		for i, p := range points {
			t.Rows = append(t.Rows, AccuracyRow{Model: m, Point: p, Origin: originOf(m, p.Threshold, r.View.CutoffsFrom), First: i == 0})
		}
	}
	return t
}

// originOf goes by the value, since a link fixes a threshold that was found.
func originOf(m *analysis.Model, threshold float64, cutoffsFrom string) Origin {
	switch {
	case m.Found != nil && threshold == m.Found.Threshold:
		return ByGoal
	case len(m.Cutoffs) > 0 && cutoffsFrom == param.InAdvance:
		return Typed
	case threshold == 0.5 && m.InUnitRange() && cutoffsFrom != param.AfterLooking:
		return Conventional
	case m.Youden != nil && threshold == m.Youden.Threshold:
		return ByYouden
	}
	return Typed
}

// TwoLines is a cell of a paper's table. Its second line, which may be empty, is usually an interval in brackets.
type TwoLines struct{ First, Second string }

func (c TwoLines) String() string { return strings.TrimSpace(c.First + " " + c.Second) }

func paperEstimate(e analysis.IntervalEstimate, write func(float64) string) TwoLines {
	if !e.Value.Defined() {
		return TwoLines{First: "—"}
	}
	cell := TwoLines{First: write(float64(e.Value))}
	if e.Interval != nil {
		cell.Second = "(" + write(e.Interval[0]) + "–" + write(e.Interval[1]) + ")"
	}
	return cell
}

// AUC is the model's, with its interval.
func (r AccuracyRow) AUC() TwoLines { return paperEstimate(r.Model.AUC, number.Rate) }

// Cutoff says which values are positive, as in ≥ 5.
func (r AccuracyRow) Cutoff() string {
	cutoff := number.Short(r.Threshold, 15)
	if r.Model.InDays {
		cutoff = table.DateAfter(r.Threshold).String()
	}
	return table.Operator(r.Model.Operator).Sign() + " " + cutoff
}

// Cells writes the table, with its headings first.
func (t *AccuracyTable) Cells(l i18n.Reader) [][]TwoLines {
	cells := [][]TwoLines{accuracyHeadings(l, t.Rows[0].Point)}
	for _, row := range t.Rows {
		cells = append(cells, row.cells())
	}
	return cells
}

// IntervalHeading says what follows an estimate in a paper. It is empty if nothing does.
func IntervalHeading(l i18n.Reader, p analysis.Point) string {
	if !p.HasIntervals() {
		return ""
	}
	return i18n.T(l, "({{.level}} CI)", "level", p.Level())
}

func accuracyHeadings(l i18n.Reader, p analysis.Point) []TwoLines {
	interval := IntervalHeading(l, p)
	headings := []TwoLines{
		{First: i18n.T(l, "Predictor")},
		{"n", i18n.T(l, "(positive)")},
		{"AUC", interval},
		{First: i18n.T(l, "Cut-off")},
		{"TP/FP", "FN/TN"},
	}
	for _, m := range ClinicalMeasures {
		heading := m.Heading.In(l)
		if m.Method == metrics.ForRates {
			heading = i18n.Commas(l, heading, "%")
		}
		headings = append(headings, TwoLines{heading, interval})
	}
	if p.ProductionShare > 0 {
		at := i18n.T(l, "at {{share .prevalence}}", "prevalence", p.ProductionShare)
		headings = append(headings, TwoLines{i18n.Commas(l, i18n.T(l, "Precision (PPV)"), "%"), at}, TwoLines{i18n.Commas(l, "NPV", "%"), at})
	}
	return headings
}

func (r AccuracyRow) cells() []TwoLines {
	cells := make([]TwoLines, 3)
	if r.First {
		size := TwoLines{number.Count(r.Model.Rows()), "(" + number.Count(r.Model.Size[analysis.Positive]) + ")"}
		cells = []TwoLines{{First: r.Model.Name}, size, r.AUC()}
	}
	counts := TwoLines{number.Count(r.TP) + "/" + number.Count(r.FP), number.Count(r.FN) + "/" + number.Count(r.TN)}
	cells = append(cells, TwoLines{First: r.Cutoff()}, counts)
	for _, m := range ClinicalMeasures {
		write := number.Ratio[float64]
		if m.Method == metrics.ForRates {
			write = number.Tenths
		}
		cells = append(cells, paperEstimate(r.Estimate(m.Definition), write))
	}
	if c, asked := r.InProduction(); asked {
		for _, value := range []metrics.Value{c.Precision(), c.NPV()} {
			cells = append(cells, paperEstimate(analysis.IntervalEstimate{Value: value}, number.Tenths))
		}
	}
	return cells
}

var accuracyKey = i18n.Phrase("AUC, area under the ROC curve; {{if .intervals}}CI, confidence interval; {{end}}" +
	"TP, FP, FN and TN, true and false positives and negatives; " +
	"PPV and NPV, positive and negative predictive value, at the sample’s prevalence{{if .prevalence}} unless another is stated{{end}}; " +
	"LR, likelihood ratio; DOR, diagnostic odds ratio. The cut-off says which values count as positive." +
	"{{if .gaps}} A dash or a missing interval means that a count in its formula is 0.{{end}}")

// Key is the note under the table.
func (t *AccuracyTable) Key() i18n.Message {
	first := t.Rows[0]
	gaps := slices.ContainsFunc(t.Rows, func(r AccuracyRow) bool { return min(r.TP, r.FP, r.FN, r.TN) == 0 })
	return i18n.Sentences(accuracyKey.With("intervals", first.HasIntervals(), "prevalence", first.ProductionShare > 0, "gaps", gaps), t.truth)
}

// Table puts each cell on one line.
func (t *AccuracyTable) Table(l i18n.Reader) Table {
	cells := t.Cells(l)
	plain := newTable(each(cells[0], TwoLines.String)...)
	for _, row := range cells[1:] {
		plain.add(each(row, func(c TwoLines) Cell { return text(c.String()) })...)
	}
	return plain
}
