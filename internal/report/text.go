package report

import (
	"fmt"
	"strings"

	"golang.org/x/text/width"

	"github.com/roclab/roclab/internal/i18n"
)

// Text lays a report out for a terminal.
func (s *Scene) Text(r *Report) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n%s\n", Describe(s.Lang, s.Data), i18n.T(s.Lang, "Read as {{.format}}.", "format", r.Format))
	for _, t := range s.Sections(r) {
		if out.WriteByte('\n'); t.Title != "" {
			fmt.Fprintln(&out, t.Title)
		}
		for _, sentence := range t.Says {
			fmt.Fprintln(&out, sentence.In(s.Lang))
		}
		writeColumns(&out, t)
	}
	if s.IsMultiLabel() {
		thresholds, _ := s.Thresholds().MarshalJSON() // they are finite
		fmt.Fprintf(&out, "\n%s\n%s\n", s.Lead(), i18n.T(s.Lang, "Thresholds: {{.string}}", "string", string(thresholds)))
	} else if s.View.Goal.Aim != "" && s.IsMultiClass() {
		fmt.Fprintf(&out, "\n%s\n", s.Goal().In(s.Lang))
	} else if s.View.Goal.Aim != "" {
		rule := s.Rule(s.Focus, s.Point.Threshold)
		fmt.Fprintf(&out, "\n%s\nPython: %s\nSQL:    %s\n", s.Goal().In(s.Lang), rule.Python, rule.SQL)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "\n%s\n", i18n.T(s.Lang, "Note: {{.escapeMarkdown}}", "escapeMarkdown", warning.Message))
	}
	return out.String()
}

func writeColumns(out *strings.Builder, t Section) {
	widths := map[int]int{}
	for _, row := range t.Rows {
		for i, cell := range row {
			widths[i] = max(widths[i], columnsTaken(cell))
		}
	}
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if padding := strings.Repeat(" ", widths[i]-columnsTaken(cell)); i < max(1, t.Words) {
				cells[i] = cell + padding
			} else {
				cells[i] = padding + cell
			}
		}
		fmt.Fprintln(out, strings.TrimRight(strings.Join(cells, "   "), " "))
	}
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
