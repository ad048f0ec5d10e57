package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
)

var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$#!@]")

// EscapeMarkdown keeps a user's text from being read as markup.
func EscapeMarkdown(text string) string { return markdownSyntax.ReplaceAllString(text, `\$0`) }

// Markdown lays a report out for a wiki or a pull request, with a link back unless that is empty.
// Under a verdict on requirements, the table of all numbers is folded away.
func (s *Scene) Markdown(r *Report, link string) string {
	var out strings.Builder
	title, gated := EscapeMarkdown(cmp.Or(r.Name, i18n.T(s.Lang, "Scores"))), len(r.Requirements) > 0
	if gated {
		title = map[bool]string{true: "✅ ", false: "❌ "}[r.Requirements.Unmet() == nil] + title
	}
	fmt.Fprintf(&out, "### %s\n\n%s\n\n%s\n", title, EscapeMarkdown(Describe(s.Lang, s.Data)), EscapeMarkdown(s.Lead()))
	for _, t := range s.Sections(r) {
		_, isAll := t.Of.([]ModelReport)
		if gated && isAll {
			fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n", i18n.T(s.Lang, "All the numbers"))
		}
		if t.Title != "" {
			fmt.Fprintf(&out, "\n#### %s\n", EscapeMarkdown(t.Title))
		}
		for _, sentence := range t.Says {
			fmt.Fprintf(&out, "\n%s\n", EscapeMarkdown(sentence.In(s.Lang)))
		}
		if out.WriteString(t.Pipes()); gated && isAll {
			out.WriteString("\n</details>\n")
		}
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "\n%s\n", i18n.T(s.Lang, "Note: {{.escapeMarkdown}}", "escapeMarkdown", EscapeMarkdown(warning.Message)))
	}
	if link != "" {
		fmt.Fprintf(&out, "\n[%s](%s)\n", i18n.T(s.Lang, "Open in roclab"), link)
	}
	return out.String()
}

// Pipes writes the section's table in Markdown, after a blank line.
func (t Section) Pipes() string {
	var out strings.Builder
	for i, row := range t.Rows {
		if i == 0 {
			out.WriteByte('\n')
		}
		for _, cell := range row {
			out.WriteString("| " + EscapeMarkdown(strings.TrimSpace(cell)) + " ")
		}
		if out.WriteString("|\n"); i == 0 {
			words := max(1, t.Words)
			out.WriteString(strings.Repeat("|---", words) + strings.Repeat("|--:", len(row)-words) + "|\n")
		}
	}
	return out.String()
}
