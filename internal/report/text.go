package report

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
)

var noteLine = i18n.Phrase("Note: {{.warning}}")

// Text lays a report out for a terminal.
func Text(l i18n.Reader, r *analysis.Results, verdicts Requirements) string {
	var out strings.Builder
	fmt.Fprintln(&out, Describe(r.Data).In(l))
	fmt.Fprintf(&out, "%s\n\n", i18n.T(l, "Read as {{.format}}.", "format", r.Data.Header.Reading.Format))
	for _, finding := range Findings(r, verdicts) {
		fmt.Fprintln(&out, "-", finding.In(l))
	}
	for _, warning := range AllWarnings(r) {
		fmt.Fprintf(&out, "\n%s\n", noteLine.With("warning", warning.Message).In(l))
	}
	fmt.Fprintf(&out, "\n%s\n", Lead(r).In(l))
	if r.View.Chooses() || r.Focus.Zones != nil || r.Focus.Raw != nil || !r.HasOneThreshold() {
		for _, code := range RuleCode(l, r) {
			if !code.IsDetail {
				writeCode(&out, code)
			}
		}
	}
	for _, s := range Sections(l, r, verdicts) {
		fmt.Fprintln(&out)
		if s.Title != "" {
			fmt.Fprintln(&out, s.Title)
		}
		for _, sentence := range s.Says {
			fmt.Fprintln(&out, sentence.In(l))
		}
		writeAligned(&out, s.Table)
	}
	return out.String()
}

func writeCode(out *strings.Builder, code Code) {
	code.Text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' { // a column's name must not command the terminal
			return unicode.ReplacementChar
		}
		return r
	}, code.Text)
	if strings.Contains(code.Text, "\n") {
		fmt.Fprintf(out, "\n%s:\n%s\n", code.Label, code.Text)
	} else {
		fmt.Fprintf(out, "%-7s %s\n", code.Label+":", code.Text)
	}
}

func writeAligned(out *strings.Builder, t Table) {
	lines := t.Lines()
	widths := make([]int, len(t.Columns))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], terminalWidth(cell))
		}
	}
	for _, line := range lines {
		for i, cell := range line {
			padding := strings.Repeat(" ", widths[i]-terminalWidth(cell))
			if t.Columns[i].IsText {
				line[i] = cell + padding
			} else {
				line[i] = padding + cell
			}
		}
		fmt.Fprintln(out, strings.TrimRight(strings.Join(line, "   "), " "))
	}
}

func terminalWidth(s string) (columns int) {
	for _, r := range s {
		switch width.LookupRune(r).Kind() {
		case width.EastAsianWide, width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
