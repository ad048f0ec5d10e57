package report

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/metrics"
)

var noteLine = i18n.Phrase("Note: {{.warning}}")

// NoteLines has the warnings, each marked as one.
func (r *Report) NoteLines() []i18n.Message {
	return each(r.Warnings(), func(n problem.Note) i18n.Message { return noteLine.With("warning", n.Message) })
}

// Brief has the sections that follow the findings in a terminal or a notebook, without the findings' sentences.
func (r *Report) Brief(l i18n.Reader) []Section {
	sections := r.briefSections(l)
	if r.View.All {
		sections = slices.Insert(r.Sections(l), 0, Section{Says: []i18n.Message{Lead(r.Results)}})
	}
	isSaid := func(sentence i18n.Message) bool { return slices.ContainsFunc(r.Leading(), sentence.Equal) }
	for i, s := range sections {
		sections[i].Says = slices.DeleteFunc(slices.Clone(s.Says), isSaid)
	}
	return sections
}

// BriefCode has the rule's code, if it is more than a threshold that the reader knows.
func (r *Report) BriefCode(l i18n.Reader) (codes []Code) {
	isNews := r.View.Chooses() || r.Focus.Zones != nil || r.Focus.Raw != nil || r.View.All && !r.HasOneThreshold()
	if !isNews {
		return nil
	}
	for _, code := range RuleCode(l, r.Results) {
		if !r.View.All { // the report has just said what the comments say
			code.Text = cmp.Or(code.Bare, code.Text)
		}
		if !code.IsDetail {
			codes = append(codes, code)
		}
	}
	return codes
}

// briefSections has the matrix, the leading metrics, and what the view asks for. It repeats no number of the findings.
func (r *Report) briefSections(l i18n.Reader) (sections []Section) {
	for _, t := range wholeTopics {
		switch {
		case t == withNumbers:
			sections = append(sections, wordingOf(r.Data).brief(l, r.Results)...)
		case t != withComparisons && t != withZones && t.isAsked(&r.View):
			sections = append(sections, t.sections(l, r)...)
		}
	}
	return sections
}

func (twoClasses) brief(l i18n.Reader, r *analysis.Results) []Section {
	outcomes := outcomesSection(l, r)
	if r.Focus.Zones != nil {
		outcomes = ZonesSection(l, r)
	}
	if goal := Goal(r); !goal.IsZero() {
		outcomes.Says = append(outcomes.Says, goal)
	}
	return []Section{outcomes, {Table: leadingNumbers(l, r)}}
}

func outcomesSection(l i18n.Reader, r *analysis.Results) Section {
	p, cut := r.Point, " "+number.Exact(r.Point.Threshold)
	t := newTable(usertext.Clean(r.Focus.Name), i18n.T(l, "Flagged")+" ("+r.Focus.Operator+cut+")", i18n.T(l, "Left"))
	cell := func(name string, cases float64) Cell { return text(number.Count(cases) + " " + name) }
	t.add(text(i18n.T(l, "Positives")), cell("TP", p.TP), cell("FN", p.FN))
	t.add(text(i18n.T(l, "Negatives")), cell("FP", p.FP), cell("TN", p.TN))
	return Section{Table: t}
}

// leadingNumbers has the focus model's chief estimates, and any that an option asks for.
func leadingNumbers(l i18n.Reader, r *analysis.Results) Table {
	const usualBeta = 2
	m, v := r.Focus, &r.View
	t := &modelRows{newTable(i18n.T(l, "Metric"), i18n.T(l, "Value")), l, []*analysis.Model{m}}
	t.estimateRows(i18n.T(l, "Average precision"), func(m *analysis.Model) analysis.IntervalEstimate { return m.AveragePrecision })
	keys := []string{"precision", "recall", "specificity", "f1"}
	if v.Goal.Beta != usualBeta || v.Goal.Aim == metrics.BestFBeta {
		keys = append(keys, "f_beta")
	}
	if v.Goal.Aim == metrics.BestMCC {
		keys = append(keys, "mcc")
	}
	for _, key := range keys {
		d := analysis.Metric(key)
		t.estimateRows(MetricName(l, d, v.Goal.Beta), func(m *analysis.Model) analysis.IntervalEstimate { return m.Point.Estimate(d) })
	}
	t.partialRow(v.PartialFPR)
	if v.Calibration || v.Recalibrate != "" {
		t.calibrationRows()
	}
	t.costRows(r)
	if v.Goal.Prevalence > 0 {
		t.productionRows(r)
	}
	return withIntervalsBeside(l, t.Table, r.Point)
}

// withIntervalsBeside moves each row of an interval into a column, beside its value.
func withIntervalsBeside(l i18n.Reader, t Table, p analysis.Point) Table {
	beside := newIntervalTable(l, p)
	for _, row := range t.Rows {
		if row.isInterval {
			beside.Rows[len(beside.Rows)-1].Cells[2] = row.Cells[1]
		} else {
			beside.add(row.Cells[0], row.Cells[1], Cell{}).IsUnder = row.IsUnder
		}
	}
	return beside
}

// brief leaves out what the findings say: the accuracy, and the commonest mistakes. A matrix of many columns would not fit.
func (w manyClasses) brief(l i18n.Reader, r *analysis.Results) []Section {
	const mostInMatrix = 12
	c, intervals := r.Confusion, overallIntervals(r)
	overall := Section{Table: newIntervalTable(l, r.Point)}
	for _, f := range c.Figures {
		if interval, isLeading := intervals[f.Key]; isLeading && f.Key != "accuracy" {
			overall.Table.addInterval(l, f.Name.In(l), analysis.IntervalEstimate{Value: f.Value, Interval: interval})
		}
	}
	if r.View.Threshold.Defined() || r.View.Chooses() {
		threshold := aboveThat.With("operator", r.Focus.Operator, "threshold", r.Point.Threshold)
		overall.Says = []i18n.Message{i18n.Sentences(threshold, w.sentence(r), Goal(r))}
	}
	window := c.Window(mostInMatrix, r.View.Around)
	matrix := Section{
		Says:  []i18n.Message{i18n.Sentences(truthInRows.With(), WindowNote(c, window, r.View.Around), Money(r))},
		Table: matrixTable(l, c.Names, c.Matrix, window, number.Count),
	}
	if r.View.Sort != "" {
		return []Section{matrix, overall, ClassSection(l, r, r.View.Sort)}
	}
	return []Section{matrix, overall}
}

var firstLabels = i18n.Phrase("These are {{.n}} of the {{count .all}} labels.")

func (manyLabels) brief(l i18n.Reader, r *analysis.Results) []Section {
	const most = 12
	s := ClassSection(l, r, r.View.Sort)
	s.Title, s.Says = "", []i18n.Message{Lead(r)}
	if labels := len(r.Judged); labels > most {
		s.Says = append(s.Says, firstLabels.With("n", most, "all", labels))
		totals := slices.DeleteFunc(slices.Clone(s.Table.Rows), func(row Row) bool { return !row.IsTotal })
		s.Table.Rows = append(s.Table.Rows[:most], totals...)
	}
	return []Section{s}
}
