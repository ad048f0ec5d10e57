package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

type twoClasses struct{}

var (
	sizes       = i18n.Phrase("{{.cases}}: {{count .positives}} positive, {{count .negatives}} negative.")
	sizesOfSome = i18n.Phrase("{{.cases}}, {{if .known}}{{count .known}} with a known truth: {{count .positives}} positive, " +
		"{{count .negatives}} negative{{else}}none with a label{{end}}.")
	positiveMeans = i18n.Phrase("Positive means {{quote .positive}} in column {{quote .label}}.")
	levelsAre     = i18n.Phrase("The scores are words. They were numbered from 1 in this order, the least positive first: {{list .levels}}.")
)

func (twoClasses) overview(d *analysis.Description) i18n.Message {
	positives, negatives := d.Size[analysis.Positive], d.Size[analysis.Negative]
	parts := []i18n.Message{sizes.With("cases", howMany(d), "positives", positives, "negatives", negatives)}
	if d.Unlabelled > 0 {
		parts[0] = sizesOfSome.With("cases", howMany(d), "known", d.Rows(), "positives", positives, "negatives", negatives)
	}
	if d.Label != "" && d.Positive != "" {
		parts = append(parts, positiveMeans.With("positive", d.Positive, "label", d.Label), horizon(d))
	}
	if d.Label != "" || d.Chosen.NoTruth {
		if len(d.Chosen.Scores) == 1 {
			parts = append(parts, scoresFrom.With("column", d.Models[0].Column))
		}
		parts = append(parts, verdictColumn(d))
	}
	if d.HasLevels() {
		parts = append(parts, levelsAre.With("levels", d.Chosen.Levels))
	}
	return i18n.Sentences(parts...)
}

var flags = i18n.Phrase("Flags {{count .flagged}} of {{count .total}}: catches {{percent .recall}} of positives{{.range}}, " +
	"with {{count .n}} false {{if one .n}}alarm{{else}}alarms{{end}}.")

var flagsAmongAll = i18n.Phrase("Flags {{count .flagged}} of {{count .total}}: catches about {{percent .recall}} of positives, " +
	"at a precision of {{percent .precision}}.")

var inRange = i18n.Phrase("{{if .level}} ({{.level}} interval {{percent .low}} to {{percent .high}}){{end}}")

// ifEstimated gives a rate's interval in brackets, where weights make it an estimate even of the cases at hand.
func ifEstimated(p analysis.Point, key string) i18n.Message {
	if ends := p.Estimate(analysis.Metric(key)).Interval; ends != nil && p.IsWeighted() {
		return inRange.With("level", p.Level(), "low", ends[0], "high", ends[1])
	}
	return inRange.With("level", "", "low", 0, "high", 0)
}

// Flags says what a point of two classes does.
func Flags(p analysis.Point) i18n.Message {
	if all := p.All; all != nil && p.Precision().Defined() {
		return flagsAmongAll.With("flagged", all.Flagged(), "total", all.Total(), "recall", p.Recall(), "precision", p.Precision())
	}
	return flags.With("flagged", p.Volume().Flagged(), "total", p.Volume().Total(), "recall", p.Recall(), "n", p.FP,
		"range", ifEstimated(p, "recall"))
}

func (twoClasses) sentence(r *analysis.Results) i18n.Message {
	if r.Focus.Zones != nil {
		return zonesSentence(r.Focus.Zones)
	}
	return Flags(r.Point)
}

func (w twoClasses) lead(r *analysis.Results) i18n.Message { return w.sentence(r) }

func (twoClasses) goal(r *analysis.Results, sought i18n.Message) i18n.Message {
	return oneThresholdChosen(r, sought)
}

func (twoClasses) warnings(r *analysis.Results) (notes []problem.Note) {
	// Reading a confidence the other way would only hide the real fault.
	isConfidence := slices.ContainsFunc(r.Data.Notes, func(n problem.Note) bool { return n.Code == warning.ConfidenceScores })
	for _, m := range r.Models {
		if !isConfidence || m.Verdict != nil {
			notes = append(notes, belowChance(m)...)
		}
		notes = slices.Concat(notes, hardPredictions(m), shortfall(r, m), beyondLimits(m), foldNotes(m))
		notes = slices.Concat(notes, crossedZones(r, m), outOfRange(r, m))
	}
	return append(notes, smallClasses(r)...)
}

var methodPairs = i18n.Phrase("Models are compared by {{.test}}, two-sided, with Holm’s correction over the pairs." +
	"{{if .folds}} One is called better only if Nadeau and Bengio’s corrected t-test of the folds agrees.{{end}}")

func (twoClasses) method(r *analysis.Results) i18n.Message {
	if len(r.Comparisons) == 0 || !r.Point.HasIntervals() {
		return i18n.Message{}
	}
	return methodPairs.With("test", TestName(r), "folds", HasFoldTests(r))
}

func (twoClasses) sections(l i18n.Reader, r *analysis.Results) []Section {
	return []Section{{Table: allNumbers(l, r), IsDetail: true}}
}

func cutoffsSection(l i18n.Reader, r *analysis.Results) Section {
	return Section{Title: i18n.T(l, "At each cut-off"), Table: NewAccuracy(r).Table(l)}
}

func comparisonSections(l i18n.Reader, r *Report) []Section {
	if len(classRivals(r.Results)) > 0 {
		return []Section{ClassRivalsSection(l, r.Results)}
	}
	if len(r.Comparisons) == 0 {
		return nil
	}
	title := i18n.T(l, "Models compared ({{.test}})", "test", TestName(r.Results))
	return []Section{{Title: title, Table: ComparisonTable(l, r.Results), Plot: r.Comparisons}, FairSection(l, r.Results)}
}

func (twoClasses) beside(l i18n.Reader, r *analysis.Results) Table {
	change := r.Baseline.Of(r.Focus)
	return sideBySide(l, r, "Baseline", change.Point, "Now", r.Point)
}

var recallRange = i18n.Phrase("It catches {{percent .recall}} of the positives here. " +
	"Over all cases like these, the true share is likely {{percent .low}} to {{percent .high}}.")

func (twoClasses) certainty(r *analysis.Results) i18n.Message {
	recall := r.Point.Estimate(analysis.Metric("recall"))
	if recall.Interval == nil { // a label that no case has
		return i18n.Message{}
	}
	return recallRange.With("recall", recall.Value, "low", recall.Interval[0], "high", recall.Interval[1])
}

func (twoClasses) intervals(l i18n.Reader, r *analysis.Results) Table {
	t := newIntervalTable(l, r.Point)
	t.addInterval(l, "AUC", r.Focus.AUC)
	if within := r.Focus.Within; within != nil {
		t.addInterval(l, i18n.T(l, "AUC within one {{.column}}", "column", r.Data.Cluster.Column), within.Estimate(&r.View))
	}
	t.addInterval(l, i18n.T(l, "Average precision"), r.Focus.AveragePrecision)
	for _, key := range []string{"precision", "recall", "specificity", "f1"} {
		d := analysis.Metric(key)
		t.addInterval(l, Defined(l, d.Name), r.Point.Estimate(d))
	}
	return t
}

func (twoClasses) groupColumns(l i18n.Reader, t *Table, groups []analysis.Group) {
	t.addColumn(Column{Name: i18n.T(l, "Positives")}, func(i int) Cell { return count(groups[i].Point.Positives()) })
	t.addColumn(Column{Name: i18n.T(l, "Negatives")}, func(i int) Cell { return count(groups[i].Point.Negatives()) })
	t.addColumn(Column{Name: "AUC"}, func(i int) Cell { return rate(l, groups[i].AUC.Value) })
}

func (twoClasses) listing(r *analysis.Results, cases float64) (i18n.Phrase, i18n.Message) {
	name := NameOfList(r.Focus, r.Cases.Listing)
	return name.Name, name.holds.With("n", cases)
}

// outcomeColumns leaves out the label, since the cell tells it.
func (twoClasses) outcomeColumns(l i18n.Reader, t *Table, r *analysis.Results) {
	addScoreColumn(t, i18n.T(l, "Score"), r.Cases)
	if page := r.Cases.Page; page[0].Before != nil {
		t.addColumn(Column{Name: i18n.T(l, "Score before"), IsText: true},
			func(i int) Cell { return text(number.Short(page[i].Before.Score, 6)) })
	}
	d := r.Data
	cell := r.Cases.Listing.Cell
	isToldByCell := len(d.Labels) <= 2 && cell != "" && !cell.OfChange()
	if r.Focus.Zones != nil && r.Cases.Listing.Zone == "" && cell != param.TP && cell != param.FP {
		t.addColumn(Column{Name: i18n.T(l, "Zone"), IsText: true}, func(i int) Cell { return text(zoneNames[r.Cases.Page[i].Zone].In(l)) })
	}
	addValueColumns(t, r.Cases, func(c table.Info) bool {
		focus := *r.Focus.Model
		if len(d.Chosen.Scores) == 1 {
			focus.Column = d.Header.Name(d.Chosen.Scores[0]) // one without a heading is called "score"
		}
		return focus.IsColumn(c) || isToldByCell && c.Position == d.Chosen.Label
	})
}

func (twoClasses) code(l i18n.Reader, r *analysis.Results) []Code { return ruleCode(l, r) }

func (twoClasses) fill(l i18n.Reader, out *JSON, r *analysis.Results) (judged any) {
	d := r.Data
	out.Positives = new(d.Size[analysis.Positive])
	out.Negatives = new(d.Size[analysis.Negative])
	skipped := d.SkippedOf
	out.SkippedByClass = &analysis.ByClass{Positives: float64(skipped[analysis.Positive]), Negatives: float64(skipped[analysis.Negative])}
	out.Positive = new(d.Positive)
	out.Comparisons = each(r.Comparisons, newComparison)
	for _, m := range r.Models {
		model := newModel(l, r, m)
		if m == r.Focus {
			judged = model
		}
		out.Models = append(out.Models, model)
	}
	return judged
}
