package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

var (
	inClasses = i18n.Phrase("{{.cases}}, {{if .labels}}with {{count .k}} labels{{else}}in {{count .k}} classes{{end}}." +
		"{{if .truth}} The truth is in {{quote .truth}}.{{end}}")
	namedAfter = i18n.Phrase("Scores are from {{quote .first}} and the like.")
	byPlace    = i18n.Phrase(
		"The columns of scores are not named after the classes, so they are taken in order: " +
			"the first is for class {{quote .first}}, and the last for class {{quote .last}}.")
	averaged = i18n.Phrase("A macro average counts each {{if .labels}}label{{else}}class{{end}} alike, " +
		"and a weighted one by its {{if .labels}}positives{{else}}cases{{end}}." +
		"{{if .labels}} A micro average pools every label’s decisions.{{end}} What is undefined is left out.")
	ranksWorst = i18n.Phrase("The macro average of {{.metric}} is {{rate .macro}}. {{quote .name}} has the lowest, {{rate .lowest}}.")
)

func areLabels(d *analysis.Description) bool { return d.Task() == param.MultiLabel }

func overviewOfMany(d *analysis.Description) i18n.Message {
	r, names := d.Chosen, d.ClassNames
	var scores i18n.Message
	switch last := len(r.Classes) - 1; {
	case last >= 0 && r.ByPlace:
		scores = byPlace.With("first", names[0], "last", names[last])
	case last >= 0:
		scores = namedAfter.With("first", d.Header.Name(r.Classes[0].Score))
	case len(r.Scores) > 0:
		scores = scoresFrom.With("column", d.Header.Name(r.Scores[0]))
	}
	size := inClasses.With("cases", howMany(d), "labels", areLabels(d), "k", len(names), "truth", d.Label)
	if d.Unlabelled > 0 {
		size = i18n.Sentences(size, i18n.Phrase("{{count .n}} have a label.").With("n", d.Rows()))
	}
	return i18n.Sentences(size, scores, verdictColumn(d))
}

// HowAveraged explains the averages over many classes or labels.
func HowAveraged(d *analysis.Description) i18n.Message { return averaged.With("labels", areLabels(d)) }

// Weakest names the class that ranks worst, or without scores the one of lowest F1.
func Weakest(c *analysis.Classes) i18n.Message {
	metric := analysis.F1Metric
	if c.HasScores {
		metric = analysis.AUCMetric
	}
	worst := c.Each[c.Sorted(metric.Key)[0]]
	return ranksWorst.With("metric", metric.Name, "macro", c.Macro(metric.Key), "name", worst.Name, "lowest", metric.Of(worst))
}

// ThresholdColumn is the key of the column that has each label's threshold.
const ThresholdColumn = "threshold"

// ClassSection is the table of each class or label, in the order of [analysis.Classes.Sorted], and then their averages.
func ClassSection(l i18n.Reader, r *analysis.Results, order string) Section {
	classes := r.Classes
	var title, name, size i18n.Phrase = "Each class", "Class", "Cases"
	if areLabels(r.Data) {
		title, name, size = "Each label", "Label", "Positives"
	}

	t := Table{Columns: []Column{{Name: name.In(l), Key: "order", IsText: true}}}
	for _, i := range classes.Sorted(order) {
		t.add(text(classes.Each[i].Name)).Index = i
	}
	t.addColumn(Column{Name: size.In(l), Key: "cases"}, func(i int) Cell { return count(classes.Each[i].Positives()) })
	if !r.HasOneThreshold() {
		t.addColumn(Column{Name: i18n.T(l, "Threshold"), Key: ThresholdColumn}, func(i int) Cell {
			return text(number.Exact(classes.Each[i].Threshold))
		})
	}
	leading := len(t.Columns)
	for _, metric := range classes.Metrics() {
		t.addColumn(Column{Name: metric.Name.In(l), Key: metric.Key}, func(i int) Cell { return briefRate(l, metric.Of(classes.Each[i])) })
	}
	for _, average := range classes.Averages {
		cells := make([]Cell, leading)
		cells[0].Text = average.Name.In(l)
		for _, metric := range classes.Metrics() {
			cell := briefRate(l, average.Values[metric.Key])
			cell.Metric = average.Key + "." + metric.Key
			cells = append(cells, cell)
		}
		t.add(cells...).IsTotal = true
	}
	return Section{Title: title.In(l), Says: []i18n.Message{HowAveraged(r.Data)}, Table: t, Plot: classes}
}

// briefRate is for a narrow column.
func briefRate(l i18n.Reader, value metrics.Value) Cell {
	if !value.Defined() {
		return text(i18n.T(l, "none"))
	}
	return rate(l, value)
}

// classesBeside sets the baseline's figures, averages and each class's F1 beside those of now.
func classesBeside(l i18n.Reader, now *analysis.Results) Table {
	then := now.Baseline.Then
	t := newTable(i18n.T(l, "Metric"), i18n.T(l, "Baseline"), i18n.T(l, "Now"), i18n.T(l, "Change"))
	add := func(name string, before, after metrics.Value) {
		if before.Defined() || after.Defined() {
			t.add(text(name), briefRate(l, before), briefRate(l, after), briefRate(l, after-before))
		}
	}
	t.add(text(i18n.T(l, "Cases")), count(then.Data.Rows()), count(now.Data.Rows()), count(now.Data.Rows()-then.Data.Rows()))
	if now.Confusion != nil {
		for i, figure := range now.Confusion.Figures {
			add(figure.Name.In(l), then.Confusion.Figures[i].Value, figure.Value)
		}
	}
	for _, metric := range analysis.ClassMetrics {
		name := i18n.T(l, "{{.metric}}, macro average", "metric", metric.Name)
		add(name, then.Classes.Macro(metric.Key), now.Classes.Macro(metric.Key))
	}
	for _, class := range now.Classes.Each {
		if at := then.Data.FindClass(class.Name); at >= 0 {
			add(i18n.T(l, "F1 of {{.class}}", "class", class.Name), then.Classes.Each[at].F1(), class.F1())
		}
	}
	return t
}

var (
	leftOut = i18n.Phrase(
		"{{list .names}} {{if one .n}}has{{else}}have{{end}} {{.lack}}, so the averages leave out what that makes undefined.")
	fewOfClass = i18n.Phrase(
		"{{list .names}} {{if one .n}}has{{else}}have{{end}} fewer than {{.few}} cases{{if one .n}}, so its{{else}} each, so their{{end}} " +
			"rates could be far off. A macro average counts {{if one .n}}it{{else}}them{{end}} like any other.")
	classBelowChance = i18n.Phrase("{{list .names}} {{if one .n}}ranks{{else}}rank{{end}} worse than chance. " +
		"Check that {{if one .n}}it{{else}}each{{end}} has the right column of scores, and that higher means likelier.")
)

func classWarnings(r *analysis.Results) (notes []problem.Note) {
	namesOf := func(keep func(analysis.Class) bool) (names []string) {
		for _, c := range r.Classes.Each {
			if keep(c) {
				names = append(names, c.Name)
			}
		}
		return names
	}
	warn := func(code warning.Code, message i18n.Message) {
		notes = append(notes, problem.Note{Code: code, Message: message})
	}
	lacking := func(lack i18n.Phrase, keep func(analysis.Class) bool) {
		if names := namesOf(keep); names != nil {
			warn(warning.UndefinedInAverage, leftOut.With("n", len(names), "names", names, "lack", lack))
		}
	}
	lacking("no cases", func(c analysis.Class) bool { return c.Positives() == 0 })
	lacking("every case", func(c analysis.Class) bool { return c.Negatives() == 0 })
	lacking("no predictions", func(c analysis.Class) bool { return c.Flagged() == 0 && c.Positives() > 0 })
	if names := namesOf(func(c analysis.Class) bool { return c.Cases > 0 && c.Cases < analysis.FewCases }); names != nil {
		warn(warning.SmallClass, fewOfClass.With("n", len(names), "names", names, "few", analysis.FewCases))
	}
	isReversed := func(c analysis.Class) bool {
		return c.Cases >= analysis.FewCases && isBelowChance(analysis.Score(c.AUCEstimate, &r.View))
	}
	if names := namesOf(isReversed); names != nil {
		warn(warning.BelowChance, classBelowChance.With("n", len(names), "names", names))
	}
	for _, m := range r.Judged {
		notes = append(notes, shortfall(r, m)...)
	}
	return notes
}
