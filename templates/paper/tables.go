package paper

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
)

var (
	differences = i18n.Phrase("Differences in AUC{{if .tested}} ({{.level}} CI; p by {{.test}}{{if .holm}}, adjusted by Holm’s method{{end}}){{end}}: {{.pairs}}.")
	fitted      = i18n.Phrase("Calibration of {{.model}}: intercept {{rate .intercept}}, slope {{rate .slope}}.")
)

// notes is what stands under the table.
func (p *Paper) notes() string {
	notes, pairs := []i18n.Message{p.table.Key()}, []string(nil)
	for _, c := range p.numbers.Comparisons {
		pair := i18n.T(p.Lang, "{{.heading}}, {{.example}}", "heading", c.A+" − "+c.B, "example", number.Thousandths(c.Difference))
		if c.PHolm.Defined() {
			pair += i18n.T(p.Lang, " ({{.low}} to {{.high}}; {{.p}})", "low", number.Thousandths(c.Interval[0]), "high", number.Thousandths(c.Interval[1]), "p", pValue(c.PHolm))
		}
		pairs = append(pairs, pair)
	}
	if pairs != nil {
		notes = append(notes, differences.With("tested", !p.Data.Weighted(), "level", p.Point.Level(), "test", p.TestName(), "holm", len(pairs) > 1, "pairs", i18n.Semicolons(p.Lang, pairs...)))
	}
	for _, m := range p.numbers.Models {
		if fit := m.Calibration; fit != nil {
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
	return strings.TrimPrefix(p.table.Section().Pipes(), "\n") + "\n" + report.EscapeMarkdown(p.notes()) + "\n"
}

// tabbed is for a program that takes no HTML from the clipboard.
func (p *Paper) tabbed() string {
	var out strings.Builder
	for _, row := range p.table.Section().Rows {
		row[0] = report.NoFormula(strings.ReplaceAll(row[0], `"`, "”")) // a spreadsheet would take off a straight one
		out.WriteString(strings.Join(row, "\t") + "\n")
	}
	return out.String()
}

// csv has a column for each number, at full precision.
func (p *Paper) csv() string {
	lines := []string{"marker,n,positives,auc,auc_low,auc_high,operator,cutoff,tp,fp,fn,tn"}
	for _, m := range p.table.Measures {
		lines[0] += "," + m.Key + "," + m.Key + "_low," + m.Key + "_high"
	}
	for _, r := range p.table.Rows {
		cells := []string{report.SpreadsheetText(r.Model.Name)}
		add := func(values ...float64) {
			for _, x := range values {
				cells = append(cells, strings.TrimSuffix(number.Exact(x), "NaN"))
			}
		}
		addEstimate := func(value metrics.Value, i *metrics.Interval) {
			i = cmp.Or(i, &metrics.Interval{math.NaN(), math.NaN()})
			add(float64(value), i[0], i[1])
		}
		add(float64(r.Model.Cases.Rows()), float64(r.Model.Cases.Size[dataset.Positive]))
		addEstimate(r.Model.Summary().AUC, r.AUCInterval)
		cells = append(cells, r.Operator)
		add(r.Threshold, r.TP, r.FP, r.FN, r.TN)
		for _, m := range p.table.Measures {
			addEstimate(r.Of(m.Definition), r.Interval(m.Definition))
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
var inLaTeX = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`, "^", `\textasciicircum{}`, "~", `\textasciitilde{}`,
	"[", "{[}", "]", "{]}", "*", "{*}", "|", `\textbar{}`, `"`, `\texttt{"}`, "`", `\textasciigrave{}`, "--", "-{}-",
	"<", "$<$", ">", "$>$", "≤", `$\leq$`, "≥", `$\geq$`, "−", "$-$", "–", "--", "—", "---", "’", "'",
	"α", `$\alpha$`, "β", `$\beta$`, "γ", `$\gamma$`, "δ", `$\delta$`, "Δ", `$\Delta$`, "κ", `$\kappa$`, "λ", `$\lambda$`, "μ", `$\mu$`, "τ", `$\tau$`,
).Replace

// latex gives each row two lines, the second for the intervals.
func (p *Paper) latex() string {
	var out strings.Builder
	rows := p.table.Cells()
	fmt.Fprintf(&out, "%% Needs \\usepackage{booktabs,graphicx}\n\\begin{table}\n\\caption{Diagnostic accuracy}\n\\resizebox{\\linewidth}{!}{%%\n\\begin{tabular}{l*{%d}{c}}\n\\toprule\n", len(rows[0])-1)
	for i, row := range rows {
		var texts, intervals []string
		for _, cell := range row {
			texts, intervals = append(texts, "{"+inLaTeX(cell.Text)+"}"), append(intervals, inLaTeX(cell.Interval))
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
