package report

import (
	"fmt"
	"strings"

	"golang.org/x/text/width"
)

// Text lays a report out for a terminal.
func (s *Scene) Text(r *Report) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\nRead as %s.\n", Describe(s.Data), r.Format)
	for _, t := range s.Sections(r) {
		if out.WriteByte('\n'); t.Title != "" {
			fmt.Fprintln(&out, t.Title)
		}
		for _, sentence := range t.Says {
			fmt.Fprintln(&out, sentence)
		}
		writeColumns(&out, t)
	}
	if s.IsMultiLabel() {
		thresholds, _ := s.Thresholds().MarshalJSON() // they are finite
		fmt.Fprintf(&out, "\n%s\nThresholds: %s\n", s.Lead(), thresholds)
	} else if s.View.Goal.Aim != "" && s.IsMultiClass() {
		fmt.Fprintf(&out, "\n%s\n", s.Goal())
	} else if s.View.Goal.Aim != "" {
		rule := s.Rule(s.Focus, s.Point.Threshold)
		fmt.Fprintf(&out, "\n%s\nPython: %s\nSQL:    %s\n", s.Goal(), rule.Python, rule.SQL)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "\nNote: %s\n", warning.Message)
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
