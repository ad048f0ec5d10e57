package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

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

// section is a titled table; its first row is the header.
type section struct {
	title string
	rows  [][]string
}

func (s *Scene) modelSection(models []ModelReport) section {
	var t section
	add := func(name string, cell func(ModelReport) string) {
		row := []string{name}
		for _, m := range models {
			row = append(row, cell(m))
		}
		t.rows = append(t.rows, row)
	}
	optional := func(name string, value func(ModelReport) metrics.Value) {
		if slices.ContainsFunc(models, func(m ModelReport) bool { return value(m).Defined() }) {
			add(name, func(m ModelReport) string { return number.Rate(value(m)) })
		}
	}
	interval := func(of func(ModelReport) *metrics.Interval) {
		if !s.Data.Weighted() {
			add("  95% interval", func(m ModelReport) string { return IntervalText(of(m)) })
		}
	}
	add("Model", func(m ModelReport) string { return m.Name })
	if slices.ContainsFunc(models, func(m ModelReport) bool { return m.Rows != s.Data.Rows() }) {
		add("Rows", func(m ModelReport) string { return number.Count(m.Rows) })
	}
	optional("AUC", func(m ModelReport) metrics.Value { return m.AUC })
	interval(func(m ModelReport) *metrics.Interval { return m.AUCInterval })
	optional("Standardised partial AUC, FPR ≤ "+number.Exact(s.View.PartialFPR), func(m ModelReport) metrics.Value { return m.PartialAUC })
	optional("Average precision", func(m ModelReport) metrics.Value { return m.AveragePrecision })
	optional("Brier score", func(m ModelReport) metrics.Value { return m.Brier })
	optional("Log loss", func(m ModelReport) metrics.Value { return m.LogLoss })
	add("Flagged if score", func(m ModelReport) string { return m.Rule.Operator + " " + number.Exact(m.Point.Threshold) })
	add("TP", func(m ModelReport) string { return number.Count(m.Point.TP) })
	add("FP (Type I)", func(m ModelReport) string { return number.Count(m.Point.FP) })
	add("FN (Type II)", func(m ModelReport) string { return number.Count(m.Point.FN) })
	add("TN", func(m ModelReport) string { return number.Count(m.Point.TN) })
	if s.hasCosts() {
		add("Cost", func(m ModelReport) string { return number.Count(s.Cost(m.Point.Counts)) })
	}
	for _, d := range metrics.Definitions() {
		add(MetricName(d, s.View.Goal.Beta), func(m ModelReport) string { return number.Rate(d.Of(m.Point.Counts, m.Point.Beta)) })
		if _, has := (Intervals{}).Of(d.Key); has {
			interval(func(m ModelReport) *metrics.Interval { i, _ := m.Point.Intervals().Of(d.Key); return i })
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

func (s *Scene) sections(r *Report) []section {
	sections := []section{s.modelSection(r.Models)}
	if len(r.Comparisons) > 0 {
		t := section{"Models compared (" + s.TestName().String() + ")", [][]string{{"Pair", "AUC difference", "95% interval", "p", "p (Holm)"}}}
		for _, c := range r.Comparisons {
			t.rows = append(t.rows, []string{c.A + " − " + c.B, number.Rate(c.Difference), IntervalText(c.Interval), number.PValue(c.P), number.PValue(c.PHolm)})
		}
		sections = append(sections, t)
	}
	for _, m := range r.Models {
		t := section{m.Name + " by " + r.Group, [][]string{{"Group", "Positives", "Negatives", "AUC", "Precision", "Recall", "FPR", "FNR"}}}
		for _, g := range m.Groups {
			p := g.Point
			t.rows = append(t.rows, []string{
				g.Name, number.Count(p.Positives()), number.Count(p.Negatives()), number.Rate(g.AUC),
				number.Rate(p.Precision()), number.Rate(p.Recall()), number.Rate(p.FPR()), number.Rate(p.FNR()),
			})
		}
		if len(m.Groups) > 0 {
			sections = append(sections, t)
		}
	}
	if b := r.Bootstrap; b != nil {
		t := section{b.Model + ": " + b.Sentence(), [][]string{{"Metric", "In bag", "Out of bag", "95% of rounds"}}}
		for _, d := range s.BootstrapMetrics() {
			out := b.OutOfBag[d.Key]
			t.rows = append(t.rows, []string{MetricName(d, s.View.Goal.Beta), number.Rate(b.InBag[d.Key].Mean), number.Rate(out.Mean), SpreadText(out)})
		}
		sections = append(sections, t)
	}
	return sections
}

// Text lays a report out for a terminal.
func (s *Scene) Text(r *Report) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\nRead as %s.\n", describe(s.Data), r.Format)
	for _, t := range s.sections(r) {
		if out.WriteByte('\n'); t.title != "" {
			fmt.Fprintln(&out, t.title)
		}
		widths := make([]int, len(t.rows[0]))
		for _, row := range t.rows {
			for i, cell := range row {
				widths[i] = max(widths[i], columnsTaken(cell))
			}
		}
		for _, row := range t.rows {
			out.WriteString(row[0] + strings.Repeat(" ", widths[0]-columnsTaken(row[0])))
			for i, cell := range row[1:] {
				out.WriteString(strings.Repeat(" ", 3+widths[i+1]-columnsTaken(cell)) + cell)
			}
			out.WriteByte('\n')
		}
	}
	if s.View.Goal.Aim != "" {
		rule := s.Rule(s.Focus, s.Point.Threshold)
		fmt.Fprintf(&out, "\n%s\nPython: %s\nSQL:    %s\n", s.Goal(), rule.Python, rule.SQL)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "\nNote: %s\n", warning.Message)
	}
	return out.String()
}

func columnsTaken(text string) int {
	n := 0
	for _, r := range text {
		if n++; width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$#!@]")

// EscapeMarkdown keeps a user's text from being read as markup.
func EscapeMarkdown(text string) string { return markdownSyntax.ReplaceAllString(text, `\$0`) }

// Markdown summarises the focus model at its threshold, with a link back.
func (s *Scene) Markdown(link string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s\n\n%s\n\n%s\n", EscapeMarkdown(s.Data.Name), EscapeMarkdown(describe(s.Data)), strings.TrimSpace(s.Point.Sentence()+" "+s.Goal().String()))
	for _, t := range s.sections(&Report{Group: s.Data.Group, Models: []ModelReport{s.ModelReport(s.Focus)}}) {
		if out.WriteByte('\n'); t.title != "" {
			fmt.Fprintf(&out, "%s\n\n", EscapeMarkdown(t.title))
		}
		for i, row := range t.rows {
			for _, cell := range row {
				out.WriteString("| " + EscapeMarkdown(strings.TrimSpace(cell)) + " ")
			}
			if out.WriteString("|\n"); i == 0 {
				out.WriteString("|---" + strings.Repeat("|--:", len(row)-1) + "|\n")
			}
		}
	}
	for _, warning := range s.Warnings(s.Focus) {
		fmt.Fprintf(&out, "\nNote: %s\n", EscapeMarkdown(warning.Message.String()))
	}
	fmt.Fprintf(&out, "\n[Open in roclab](%s)\n", link)
	return out.String()
}
