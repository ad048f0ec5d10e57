package paper

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/metrics"
)

var (
	differences = i18n.Phrase(
		"Differences in AUC{{if .tested}} ({{.level}} CI; p by {{.test}}{{if .holm}}, adjusted by Holm’s method{{end}}){{end}}: {{.pairs}}.")
	fitted = i18n.Phrase("Calibration of {{.model}}: intercept {{rate .intercept}}, slope {{rate .slope}}.")
)

// notes is what stands under the table.
func (p *Paper) notes() string {
	notes, pairs := []i18n.Message{p.table.Key()}, []string(nil)
	for _, c := range p.Comparisons {
		pair := i18n.Commas(p.Lang, c.A+" − "+c.B, number.Thousandths(c.Difference.Value))
		if c.PHolm.Defined() {
			pair += i18n.T(p.Lang, " ({{.low}} to {{.high}}; {{.p}})", "low", number.Thousandths(c.Difference.Interval[0]),
				"high", number.Thousandths(c.Difference.Interval[1]), "p", pValue(c.PHolm))
		}
		pairs = append(pairs, pair)
	}
	if pairs != nil {
		notes = append(
			notes,
			differences.With("tested", p.Point.HasIntervals(), "level", p.Point.Level(), "test", report.TestName(p.Results), "holm", len(pairs) > 1,
				"pairs", i18n.Semicolons(p.Lang, pairs...)),
		)
	}
	for _, m := range p.Models {
		if fit := m.Fit; fit != nil {
			notes = append(notes, fitted.With("model", m.Name, "intercept", fit.Intercept, "slope", fit.Slope))
		}
	}
	return i18n.Sentences(notes...).In(p.Lang)
}

// pValue is as journals ask.
func pValue(p metrics.Value) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return "p = " + number.Thousandths(p)
}

func (p *Paper) markdown() string {
	return p.table.Table(p.Lang).Markdown() + "\n" + usertext.ForMarkdown(p.notes()) + "\n"
}

// tabbed is for a program that takes no HTML from the clipboard.
func (p *Paper) tabbed() string {
	var out strings.Builder
	for _, row := range p.table.Table(p.Lang).Lines() {
		row[0] = usertext.NoFormula(strings.ReplaceAll(row[0], `"`, "”")) // a spreadsheet would take off a straight one
		out.WriteString(strings.Join(row, "\t") + "\n")
	}
	return out.String()
}

// csv has a column for each number, at full precision.
func (p *Paper) csv() string {
	lines := []string{"marker,n,positives,auc,auc_low,auc_high,operator,cutoff,tp,fp,fn,tn"}
	for _, m := range report.ClinicalMeasures {
		lines[0] += "," + m.Key + "," + m.Key + "_low," + m.Key + "_high"
	}
	for _, r := range p.table.Rows {
		cells := []string{usertext.ForCSV(r.Model.Name)}
		add := func(values ...float64) {
			for _, x := range values {
				cells = append(cells, strings.TrimSuffix(number.Exact(x), "NaN"))
			}
		}
		addEstimate := func(e analysis.IntervalEstimate) {
			ends := cmp.Or(e.Interval, &metrics.Interval{math.NaN(), math.NaN()})
			add(float64(e.Value), ends[0], ends[1])
		}
		add(float64(r.Model.Rows()), float64(r.Model.Size[analysis.Positive]))
		addEstimate(r.Model.AUC)
		cells = append(cells, r.Model.Operator)
		add(r.Threshold, r.TP, r.FP, r.FN, r.TN)
		for _, m := range report.ClinicalMeasures {
			addEstimate(r.Estimate(m.Definition))
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	text := strings.Join(lines, "\n") + "\n"
	if utf8.RuneCountInString(text) < len(text) { // or Excel reads it in the local code page
		return "\ufeff" + text
	}
	return text
}

// inLaTeX keeps a text from being read as commands, and writes the signs that pdfLaTeX lacks.
var inLaTeX = strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`, "^",
	`\textasciicircum{}`, "~", `\textasciitilde{}`, "[", "{[}", "]", "{]}", "*", "{*}", "|", `\textbar{}`, `"`, `\texttt{"}`, "`",
	`\textasciigrave{}`, "--", "-{}-", "<", "$<$", ">", "$>$", "≤", `$\leq$`, "≥", `$\geq$`, "−", "$-$", "–", "--", "—", "---", "’", "'", "α",
	`$\alpha$`, "β", `$\beta$`, "γ", `$\gamma$`, "δ", `$\delta$`, "Δ", `$\Delta$`, "κ", `$\kappa$`, "λ", `$\lambda$`, "μ", `$\mu$`, "τ",
	`$\tau$`).Replace

// latex gives each row two lines, the second for the intervals.
func (p *Paper) latex() string {
	var out strings.Builder
	rows := p.table.Cells(p.Lang)
	fmt.Fprintf(&out, "%% Needs \\usepackage{booktabs,graphicx}\n\\begin{table}\n\\caption{Diagnostic "+
		"accuracy}\n\\resizebox{\\linewidth}{!}{%%\n\\begin{tabular}{l*{%d}{c}}\n\\toprule\n", len(rows[0])-1)
	for i, row := range rows {
		var texts, intervals []string
		for _, cell := range row {
			texts, intervals = append(texts, "{"+inLaTeX(cell.First)+"}"), append(intervals, inLaTeX(cell.Second))
		}
		rule := `\addlinespace`
		if i == 0 {
			rule = `\midrule`
		} else if i == len(rows)-1 {
			rule = `\bottomrule`
		}
		fmt.Fprintf(&out, "%s \\\\\n%s \\\\\n%s\n", strings.Join(texts, " & "), strings.Join(intervals, " & "), rule)
	}
	fmt.Fprintf(&out, "\\end{tabular}}\n\n\\smallskip{\\footnotesize %s\\par}\n\\end{table}\n", inLaTeX(p.notes()))
	return out.String()
}
