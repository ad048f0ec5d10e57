package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/usertext"
)

var (
	scoresFrom   = i18n.Phrase("Scores are from {{quote .column}}.")
	verdictIn    = i18n.Phrase("{{if .scores}}The scores are the confidence in{{else}}Predictions are from{{end}} {{quote .column}}.")
	casesCounted = i18n.Phrase("{{count .n}} {{if one .n}}case{{else}}cases{{end}}")
	filteredTo   = i18n.Phrase("{{count .kept}} of {{count .all}} {{if .counted}}cases{{else}}rows{{end}}, where {{all .conditions}}.")
)

// Overview says in a line what the dataset holds.
func Overview(d *analysis.Description) i18n.Message {
	return i18n.Sentences(wordingOf(d).overview(d), Softmax(d), design(d), countedUnscored(d), recalibrated(d))
}

var softmaxOf = i18n.Phrase("The scores of the classes are logits, and were turned into probabilities by a softmax.")

// Softmax is zero unless the scores were made from logits.
func Softmax(d *analysis.Description) i18n.Message {
	if !d.HasSoftmax {
		return i18n.Message{}
	}
	return softmaxOf.With()
}

func verdictColumn(d *analysis.Description) i18n.Message {
	if d.Chosen.Verdict == 0 {
		return i18n.Message{}
	}
	return verdictIn.With("column", d.Header.Name(d.Chosen.Verdict), "scores", len(d.Chosen.Scores) > 0)
}

// Rows writes a number of a dataset's rows, which are cases if it has counts.
func Rows(d *analysis.Description, n int) i18n.Message {
	if d.Counts != "" {
		return casesCounted.With("n", n)
	}
	return i18n.Phrase("{{count .n}} {{if one .n}}row{{else}}rows{{end}}").With("n", n)
}

// Filter says which rows the numbers are of. It is zero if they are of all.
func Filter(d *analysis.Description) i18n.Message {
	conditions := Conditions(d)
	if len(conditions) == 0 {
		return i18n.Message{}
	}
	return filteredTo.With("kept", d.KeptRows(), "all", d.FileRows(), "counted", d.Counts != "", "conditions", conditions)
}

// Conditions words the filter, with any that was applied before saving.
func Conditions(d *analysis.Description) (conditions []i18n.Message) {
	for _, condition := range d.Header.Reading.Where {
		conditions = append(conditions, i18n.Verbatim(usertext.Clean(condition)))
	}
	for _, condition := range d.Conditions {
		conditions = append(conditions, condition.Words())
	}
	return conditions
}

// Describe is the overview, after the filter if there is one.
func Describe(d *analysis.Description) i18n.Message { return i18n.Sentences(Filter(d), Overview(d)) }

// ColumnTable describes the columns that were kept.
func ColumnTable(l i18n.Reader, d *analysis.Description) Table {
	t := newTable(i18n.T(l, "Column"), i18n.T(l, "Type"), i18n.T(l, "Blank"))
	for _, c := range d.Header.Columns {
		t.add(text(c.Name), text(c.Type.In(l)), count(c.Missing))
	}
	return t
}
