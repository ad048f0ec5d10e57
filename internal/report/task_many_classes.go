package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics/multiclass"
)

type manyClasses struct{}

func (manyClasses) overview(d *analysis.Description) i18n.Message { return overviewOfMany(d) }

var (
	abstains = i18n.Phrase(
		"Answers {{count .answered}} of {{count .total}} ({{percent .coverage}}), and gets {{percent .accuracy}} of those right, " +
			"with {{count .n}} {{if one .n}}mistake{{else}}mistakes{{end}}.{{if .some}} Answering all, it gets {{percent .overall}}.{{end}}")
	answersNone = i18n.Phrase("Answers none of the {{count .total}}: no prediction is that confident.")
	getsRight   = i18n.Phrase("Gets {{count .right}} of {{count .total}} right: an accuracy of {{percent .accuracy}}.")
	takenFor    = i18n.Phrase("{{quote .truth}} is taken for {{quote .predicted}} {{if one .n}}once{{else}}{{count .n}} times{{end}}: " +
		"{{percent .share}} of its cases.")
)

// Accuracy says how many predictions of many classes are right.
func Accuracy(r *analysis.Results) i18n.Message {
	return getsRight.With("right", r.Point.Positives(), "total", r.Point.Total(), "accuracy", r.Point.Prevalence())
}

// Mistake tells of one kind of confusion.
func Mistake(c *analysis.Confusion, m multiclass.Confusion) i18n.Message {
	share := c.Matrix.RowShare(m.Truth, m.Predicted)
	return takenFor.With("truth", c.Names[m.Truth], "predicted", c.Names[m.Predicted], "n", m.Cases, "share", share)
}

func (manyClasses) sentence(r *analysis.Results) i18n.Message {
	p := r.Point
	if !r.Data.HasConfidence {
		return Accuracy(r)
	}
	if p.Flagged() == 0 {
		return answersNone.With("total", p.Total())
	}
	return abstains.With("answered", p.Flagged(), "total", p.Total(), "coverage", p.FlaggedShare(), "accuracy", p.Precision(), "n", p.FP,
		"some", p.Flagged() < p.Total() && p.Prevalence().Defined(), "overall", p.Prevalence())
}

func (manyClasses) lead(r *analysis.Results) i18n.Message { return Accuracy(r) }

func (manyClasses) goal(r *analysis.Results, sought i18n.Message) i18n.Message {
	return oneThresholdChosen(r, sought)
}

func (manyClasses) warnings(r *analysis.Results) []problem.Note { return classWarnings(r) }

var methodClasses = i18n.Phrase(
	"The prediction is {{if .verdict}}in column {{quote .verdict}}{{else}}the class of the highest score, the first among equals{{end}}. " +
		"Each class is judged against all the rest.{{if .scores}} The pairwise AUC is Hand and Till’s (2001).{{end}}")

func (manyClasses) method(r *analysis.Results) i18n.Message {
	verdict := r.Data.Header.Name(r.Data.Chosen.Verdict)
	return i18n.Sentences(methodClasses.With("verdict", verdict, "scores", r.Classes.HasScores), HowAveraged(r.Data))
}

var (
	truthInRows = i18n.Phrase("Rows are the true class, and columns the prediction.")
	aboveThat   = i18n.Phrase("If it answers only where its confidence {{.operator}} {{exact .threshold}}:")
	someOfAll   = i18n.Phrase("The table has {{.n}} of the {{count .all}} classes: " +
		"{{if .around}}{{quote .around}} and those that it is most confused with{{else}}the most confused{{end}}.")
)

// WindowNote says which classes a matrix shows. It is zero if that is all of them.
func WindowNote(c *analysis.Confusion, window []int, around string) i18n.Message {
	if len(window) == len(c.Names) {
		return i18n.Message{}
	}
	return someOfAll.With("all", len(c.Names), "n", len(window), "around", around)
}

func (w manyClasses) sections(l i18n.Reader, r *analysis.Results) []Section {
	const mostMistakes = 5
	c := r.Confusion
	overall := Section{Title: i18n.T(l, "Overall"), Table: newTable(i18n.T(l, "Metric"), withInterval(l, i18n.T(l, "Value"), r.Point))}
	overall.Plot = c.Figures
	intervals := overallIntervals(r)
	for _, f := range c.Figures {
		if f.Value.Defined() {
			overall.Table.add(text(f.Name.In(l)), estimate(l, analysis.IntervalEstimate{Value: f.Value, Interval: intervals[f.Key]}))
		}
	}
	if r.Data.HasConfidence {
		threshold := aboveThat.With("operator", r.Focus.Operator, "threshold", r.Point.Threshold)
		overall.Says = []i18n.Message{i18n.Sentences(threshold, w.sentence(r))}
	}

	window := c.Window(analysis.MostInMatrix, r.View.Around)
	matrix := Section{
		Title: i18n.T(l, "Confusion matrix"),
		Says:  []i18n.Message{i18n.Sentences(truthInRows.With(), WindowNote(c, window, r.View.Around))},
		Table: matrixTable(l, c.Names, c.Matrix, window, number.Count),
		Plot:  c,
	}
	for _, mistake := range c.Commonest(mostMistakes) {
		matrix.Says = append(matrix.Says, Mistake(c, mistake))
	}

	sections := []Section{overall, matrix}
	if c.Amounts != nil {
		title := i18n.T(l, "The sum of {{quote .column}} in each cell", "column", r.Data.Amount)
		sections = append(sections, Section{Title: title, Table: matrixTable(l, c.Names, c.Amounts, window, number.Amount)})
	}
	return append(sections, ClassSection(l, r, r.View.Sort))
}

func matrixTable(l i18n.Reader, names []string, m multiclass.Matrix, window []int, write func(float64) string) Table {
	t := newTable(i18n.T(l, "Truth"))
	for _, truth := range window {
		t.add(text(names[truth])).Index = truth
	}
	for _, predicted := range window {
		t.addColumn(Column{Name: names[predicted]}, func(truth int) Cell { return text(write(m[truth][predicted])) })
	}
	return t
}

func (manyClasses) beside(l i18n.Reader, r *analysis.Results) Table { return classesBeside(l, r) }

var accuracyRange = i18n.Phrase("Answering every case, it gets {{percent .accuracy}} right here. " +
	"Over all cases like these, the true share is likely {{percent .low}} to {{percent .high}}.")

func (manyClasses) certainty(r *analysis.Results) i18n.Message {
	accuracy := r.Rates[0].Estimate(r.Point)
	if accuracy.Interval == nil {
		return i18n.Message{}
	}
	return accuracyRange.With("accuracy", accuracy.Value, "low", accuracy.Interval[0], "high", accuracy.Interval[1])
}

func (manyClasses) intervals(l i18n.Reader, r *analysis.Results) Table {
	t := newIntervalTable(l, r.Point)
	for _, one := range r.Rates {
		t.addInterval(l, one.Name.In(l), one.Estimate(r.Point))
	}
	t.addInterval(l, i18n.T(l, "Balanced accuracy"), analysis.Score(r.Confusion.BalancedAccuracy, &r.View))
	t.addInterval(l, i18n.T(l, "{{.metric}}, macro average", "metric", "F1"), analysis.Score(r.Confusion.MacroF1, &r.View))
	for _, class := range r.Classes.Each[:min(len(r.Classes.Each), analysis.MostInMatrix)] {
		t.addInterval(l, i18n.T(l, "Recall of {{.class}}", "class", class.Name), analysis.ClassEstimates(class, &r.View)["recall"])
	}
	return t
}

func (manyClasses) groupColumns(l i18n.Reader, t *Table, groups []analysis.Group) {
	addCasesColumn(l, t, groups)
}

var classCases = i18n.Phrase("{{count .n}} {{if one .n}}case{{else}}cases{{end}}{{if .actual}} of {{quote .actual}}{{end}} " +
	"{{if one .n}}was{{else}}were{{end}} taken for {{if .predicted}}{{quote .predicted}}{{if not .actual}} by " +
	"mistake{{end}}{{else}}another class{{end}}." +
	"{{if one .n}}{{else}}{{if .sorted}} The most confident come first.{{end}}{{end}}")

func (manyClasses) listing(r *analysis.Results, cases float64) (i18n.Phrase, i18n.Message) {
	named := func(class string) string {
		if r.Data.FindClass(class) < 0 {
			return ""
		}
		return class
	}
	actual, predicted := named(r.Cases.Listing.Actual), named(r.Cases.Listing.Predicted)
	return "Cases", classCases.With("n", cases, "actual", actual, "predicted", predicted, "sorted", r.Data.HasConfidence)
}

func (manyClasses) outcomeColumns(l i18n.Reader, t *Table, r *analysis.Results) {
	page, chosen := r.Cases.Page, r.Data.Chosen
	t.addColumn(Column{Name: i18n.T(l, "Truth"), IsText: true}, func(i int) Cell { return text(page[i].Actual) })
	t.addColumn(Column{Name: i18n.T(l, "Predicted"), IsText: true}, func(i int) Cell { return text(page[i].Predicted) })
	if page[0].Before != nil {
		t.addColumn(Column{Name: i18n.T(l, "Predicted before"), IsText: true}, func(i int) Cell { return text(page[i].Before.Predicted) })
	}
	if r.Data.HasConfidence {
		addScoreColumn(t, i18n.T(l, "Confidence"), r.Cases)
	}
	addValueColumns(t, r.Cases, func(c table.Info) bool {
		at := c.Position
		return at == chosen.Label || at == chosen.Verdict || chosen.IsScore(at) || chosen.IsClassTruth(at)
	})
}

func (manyClasses) code(i18n.Reader, *analysis.Results) []Code { return nil }

func (manyClasses) fill(l i18n.Reader, out *JSON, r *analysis.Results) any {
	out.MultiClass = newMultiClass(l, r)
	if out.Baseline != nil {
		out.Baseline.MultiClass = newMultiClass(l, r.Baseline.Then)
		change := r.Baseline.Of(r.Focus)
		out.Baseline.Paired, out.Baseline.PairedRows, out.Baseline.Changed = &change.Paired, change.PairedRows, change.Changed
	}
	return out.MultiClass
}
