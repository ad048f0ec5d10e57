package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/usertext"
)

// Markdown lays a report out for a wiki or a pull request, with a link back unless that is empty.
// Under a verdict on requirements, the details are folded away.
func (r *Report) Markdown(l i18n.Reader, link string) string {
	verdicts := r.Verdicts
	var out strings.Builder
	paragraph := func(m i18n.Message) { fmt.Fprintf(&out, "\n%s\n", usertext.ForMarkdown(m.In(l))) }

	title := usertext.ForMarkdown(cmp.Or(r.Data.Called(l), i18n.T(l, "Scores")))
	if verdicts.Unmet() != nil {
		title = "❌ " + title
	} else if len(verdicts) > 0 {
		title = "✅ " + title
	}
	fmt.Fprintf(&out, "### %s\n", title)
	paragraph(Describe(r.Data))
	out.WriteString("\n")
	for _, finding := range r.Leading() {
		fmt.Fprintf(&out, "- %s\n", usertext.ForMarkdown(finding.In(l)))
	}
	for _, warning := range r.Warnings() {
		paragraph(noteLine.With("warning", warning.Message))
	}
	paragraph(Lead(r.Results))

	for _, s := range r.Sections(l) {
		isFolded := s.IsDetail && len(verdicts) > 0
		if isFolded {
			fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n", i18n.T(l, "All the numbers"))
		}
		if s.Title != "" {
			fmt.Fprintf(&out, "\n#### %s\n", usertext.ForMarkdown(s.Title))
		}
		for _, sentence := range s.Says {
			paragraph(sentence)
		}
		if len(s.Table.Rows) > 0 {
			out.WriteString("\n" + s.Table.Markdown())
		}
		if isFolded {
			out.WriteString("\n</details>\n")
		}
	}
	if link != "" {
		fmt.Fprintf(&out, "\n[%s](%s)\n", i18n.T(l, "Open in roclab"), link)
	}
	return out.String()
}

// Markdown writes the table with pipes.
func (t Table) Markdown() string {
	var out strings.Builder
	for i, line := range t.Lines() {
		for _, cell := range line {
			out.WriteString("| " + usertext.ForMarkdown(strings.TrimSpace(cell)) + " ")
		}
		out.WriteString("|\n")
		if i > 0 {
			continue
		}
		for _, column := range t.Columns {
			if column.IsText {
				out.WriteString("|---")
			} else {
				out.WriteString("|--:")
			}
		}
		out.WriteString("|\n")
	}
	return out.String()
}
