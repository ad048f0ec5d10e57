package report

import (
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/table"
)

var (
	sizes         = i18n.Phrase("{{if one .n}}1 {{if .weighted}}row{{else}}case{{end}}: {{count .positives}} positive, {{count .negatives}} negative.{{else}}{{count .n}} {{if .weighted}}rows{{else}}cases{{end}}: {{count .positives}} positive, {{count .negatives}} negative.{{end}}")
	positiveMeans = i18n.Phrase("Positive means {{quote .positive}} in column {{quote .label}}.")
	scoresFrom    = i18n.Phrase("Scores are from {{quote .column}}.")
	weightedBy    = i18n.Phrase("Weighted by {{quote .column}}.")
	countedBy     = i18n.Phrase("Each row stands for the cases in {{quote .column}}.")
	levelsAre     = i18n.Phrase("Scores count up from 1 through {{list .levels}}.")
	filteredTo    = i18n.Phrase("{{count .kept}} of {{count .all}} {{if .counted}}cases{{else}}rows{{end}}, where {{all .conditions}}.")
)

// Overview says in a line what the dataset holds.
func Overview(d *dataset.Dataset) i18n.Message {
	if d.IsMany() {
		return overviewOfMany(d)
	}
	parts := []i18n.Message{sizes.With("n", d.Rows(), "weighted", d.Weighted(), "positives", d.Size[dataset.Positive], "negatives", d.Size[dataset.Negative])}
	if d.Label != "" {
		parts = append(parts, positiveMeans.With("positive", d.Positive, "label", d.Label))
	}
	if d.Label != "" && len(d.Chosen.Scores) == 1 {
		parts = append(parts, scoresFrom.With("column", d.Models[0].Column))
	}
	if d.Label != "" && d.Chosen.Verdict != 0 {
		parts = append(parts, verdictIn.With("column", d.Table.Name(d.Chosen.Verdict), "scores", len(d.Chosen.Scores) > 0))
	}
	if d.HasLevels() {
		parts = append(parts, levelsAre.With("levels", d.Chosen.Levels))
	}
	if d.Weighted() {
		parts = append(parts, weightedBy.With("column", d.Weight))
	} else if d.Counts != "" {
		parts = append(parts, countedBy.With("column", d.Counts))
	}
	return i18n.Sentences(parts...)
}

var (
	verdictIn  = i18n.Phrase("{{if .scores}}They are the confidence in{{else}}Predictions are from{{end}} {{quote .column}}.")
	inClasses  = i18n.Phrase("{{count .rows}} cases, {{if .labels}}with {{count .k}} labels{{else}}in {{count .k}} classes{{end}}.{{if .truth}} The truth is in {{quote .truth}}.{{end}}")
	namedAfter = i18n.Phrase("Scores are from {{quote .first}} and the like.")
	byPlace    = i18n.Phrase("Scores are matched by place: {{quote .first}} is {{quote .firstClass}}, and so on to {{quote .last}}, which is {{quote .lastClass}}.")
)

func overviewOfMany(d *dataset.Dataset) i18n.Message {
	r, names := d.Chosen, d.ModelNames()
	if d.Many != nil {
		names = d.Many.Names
	}
	parts := []i18n.Message{inClasses.With("rows", d.Rows(), "labels", d.Many == nil, "k", len(names), "truth", d.Label)}
	switch last := len(r.Classes) - 1; {
	case last >= 0 && r.ByPlace:
		parts = append(parts, byPlace.With("first", d.Table.Name(r.Classes[0].Score), "firstClass", names[0], "last", d.Table.Name(r.Classes[last].Score), "lastClass", names[last]))
	case last >= 0:
		parts = append(parts, namedAfter.With("first", d.Table.Name(r.Classes[0].Score)))
	case len(r.Scores) > 0:
		parts = append(parts, scoresFrom.With("column", d.Table.Name(r.Scores[0])))
	}
	if r.Verdict != 0 {
		parts = append(parts, verdictIn.With("column", d.Table.Name(r.Verdict), "scores", len(r.Scores) > 0))
	}
	return i18n.Sentences(parts...)
}

// Rows writes a number of a dataset's rows, which are cases if it has counts.
func Rows(r i18n.Reader, d *dataset.Dataset, n int) string {
	if d.Counts != "" {
		return i18n.T(r, "{{count .n}} {{if one .n}}case{{else}}cases{{end}}", "n", n)
	}
	return i18n.T(r, "{{count .n}} {{if one .n}}row{{else}}rows{{end}}", "n", n)
}

// Filter says which rows the numbers are of. It is zero if they are of all.
func Filter(d *dataset.Dataset) i18n.Message {
	conditions := Conditions(d)
	if len(conditions) == 0 {
		return i18n.Message{}
	}
	return filteredTo.With("kept", d.KeptRows(), "all", d.FileRows(), "counted", d.Counts != "", "conditions", conditions)
}

// Conditions words the filter, with any that was applied before saving.
func Conditions(d *dataset.Dataset) (conditions []i18n.Message) {
	for _, text := range d.Table.Reading.Where {
		conditions = append(conditions, i18n.Verbatim(table.CleanName(text)))
	}
	for _, c := range d.Conditions {
		conditions = append(conditions, c.Words())
	}
	return conditions
}

// Describe is the overview, after the filter if there is one.
func Describe(r i18n.Reader, d *dataset.Dataset) string {
	return i18n.Sentences(Filter(d), Overview(d)).In(r)
}
