package report

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/roclab/roclab/internal/i18n"
)

// Text lays a whole report out for a terminal. It fits a screen, but for what the view asks for.
func (r *Report) Text(l i18n.Reader) string {
	var out strings.Builder
	readAs := i18n.Phrase("Read as {{.format}}.").With("format", r.Data.Header.Reading.Format)
	fmt.Fprintf(&out, "%s\n\n", i18n.Sentences(Describe(r.Data), readAs).In(l))
	for _, finding := range r.Leading() {
		fmt.Fprintln(&out, "-", finding.In(l))
	}
	for _, note := range r.NoteLines() {
		fmt.Fprintln(&out, note.In(l))
	}
	for _, s := range r.Brief(l) {
		fmt.Fprintln(&out)
		if s.Title != "" {
			fmt.Fprintln(&out, s.Title)
		}
		for _, sentence := range s.Says {
			fmt.Fprintln(&out, sentence.In(l))
		}
		writeAligned(&out, s.Table)
	}
	for i, code := range r.BriefCode(l) {
		if i == 0 {
			fmt.Fprintln(&out)
		}
		writeCode(&out, code)
	}
	if !r.View.All {
		fmt.Fprintf(&out, "\n%s\n", i18n.T(l, "Add --all for every number."))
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
		fmt.Fprintf(out, "%s:\n%s\n", code.Label, code.Text)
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
