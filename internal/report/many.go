package report

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// Class is one of many classes against the rest, or one of many labels.
type Class struct {
	Name string
	// Point is what the predictions give. Only a label's has a threshold.
	Point
	AUC, AveragePrecision metrics.Value
	// Curve is nil unless it has scores, and cases of both kinds.
	Curve func() []metrics.Cut
}

// ClassMetric is a number that each class has, and that is averaged over them.
type ClassMetric struct {
	Key  string
	Name i18n.Message
	Of   func(Class) metrics.Value
}

func classMetric(key string, name i18n.Phrase, of func(Class) metrics.Value) ClassMetric {
	return ClassMetric{key, name.With(), of}
}

// ClassMetrics lists them. The last two need scores.
var ClassMetrics = []ClassMetric{
	classMetric("precision", "Precision", Class.Precision),
	classMetric("recall", "Recall", Class.Recall),
	classMetric("f1", "F1", Class.F1),
	AUCMetric, AveragePrecisionMetric,
}

// The areas under a class's two curves.
var (
	AUCMetric              = classMetric("auc", "AUC", func(c Class) metrics.Value { return c.AUC })
	AveragePrecisionMetric = classMetric("average_precision", "Average precision", func(c Class) metrics.Value { return c.AveragePrecision })
)

func (c Class) numbers() (fields object) {
	for _, m := range ClassMetrics {
		fields = append(fields, m.Key, m.Of(c))
	}
	return fields
}

// Average is one way to sum the classes up. Its values have the keys of [ClassMetrics].
type Average struct {
	Key    string
	Name   i18n.Message
	Values map[string]metrics.Value
}

var averageNames = map[string]i18n.Phrase{
	"macro": i18n.Phrase("Macro average"), "weighted": i18n.Phrase("Weighted average"), "micro": i18n.Phrase("Micro average"),
}

func average(key string, of func(ClassMetric) metrics.Value) Average {
	a := Average{key, averageNames[key].With(), map[string]metrics.Value{}}
	for _, m := range ClassMetrics {
		a.Values[m.Key] = of(m)
	}
	return a
}

// Many is the numbers of many classes, or of many labels.
type Many struct {
	Classes []Class
	// Averages starts with the macro average.
	Averages []Average
	// Metrics is those of [ClassMetrics] that the classes have.
	Metrics []ClassMetric
	// Whole is nil for many labels.
	*Whole
}

func newMany(classes []Class) *Many {
	return &Many{Classes: classes, Metrics: ClassMetrics, Averages: []Average{
		average("macro", func(m ClassMetric) metrics.Value { return multiclass.Macro(classes, m.Of) }),
		average("weighted", func(m ClassMetric) metrics.Value { return multiclass.Weighted(classes, m.Of, Class.Positives) }),
	}}
}

// Macro returns the macro average of one of [ClassMetrics].
func (m *Many) Macro(key string) metrics.Value { return m.Averages[0].Values[key] }

// HasScores reports whether the classes have curves.
func (m *Many) HasScores() bool { return len(m.Metrics) == len(ClassMetrics) }

// Sorted lists the classes' indexes: by a metric, the worst first; by cases, the most first; or else as they are.
func (m *Many) Sorted(key string) []int {
	order := make([]int, len(m.Classes))
	for i := range order {
		order[i] = i
	}
	rank := func(Class) float64 { return 0 }
	if at := slices.IndexFunc(ClassMetrics, func(c ClassMetric) bool { return c.Key == key }); at >= 0 {
		const last = 2
		rank = func(c Class) float64 {
			if value := ClassMetrics[at].Of(c); value.Defined() {
				return float64(value)
			}
			return last
		}
	} else if key == "cases" {
		rank = func(c Class) float64 { return -c.Positives() }
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(m.Classes[a]), rank(m.Classes[b])) })
	return order
}

// Curves lists the classes that have one, in their own order. Of more than most, it keeps those that rank worst.
func (m *Many) Curves(most int) (classes []Class) {
	worst := slices.DeleteFunc(m.Sorted("auc"), func(i int) bool { return m.Classes[i].Curve == nil })
	for _, i := range slices.Sorted(slices.Values(worst[:min(most, len(worst))])) {
		classes = append(classes, m.Classes[i])
	}
	return classes
}

// IsMultiClass reports whether each case has one class of many.
func (s *Scene) IsMultiClass() bool { return s.Data.Many != nil }

// IsMultiLabel reports whether each case may have any of many labels.
func (s *Scene) IsMultiLabel() bool { return s.Data.IsMany() && s.Data.Many == nil }

// ForTwo refuses something that many classes or labels do not have.
func (s *Scene) ForTwo(what string) error {
	if s.Data.IsMany() {
		return dataset.OnlyForTwo.With("parameter", what).Ask("positive")
	}
	return nil
}

// fitTask takes from a view what the dataset's task has no use for. It refuses what would
// otherwise go unanswered, unless a form has only carried it over from another task.
func (s *Scene) fitTask(q *query.Reader) {
	v := &s.View
	if !s.IsMultiClass() {
		v.Actual, v.Predicted, v.Shares, v.Around = "", "", "", ""
	}
	if !s.IsMultiLabel() {
		v.Thresholds = nil
	}
	if !s.Data.IsMany() {
		v.Sort, v.From = "", 0
		return
	}
	refuse := func(name string, given bool) bool {
		if given && !q.Previous().Has(name) {
			q.Blame(name, dataset.OnlyForTwo.With("parameter", name))
		}
		return given
	}
	for _, name := range []string{"lower", "prevalence", "partial_fpr", "bootstrap", "weak_spots", "baseline", "cutoff", "calibration"} {
		refuse(name, q.Has(name))
	}
	v.Lower, v.Prevalence, v.PartialFPR, v.BootstrapRounds, v.WeakSpots, v.Baseline = nil, 0, 0, 0, false, ""
	v.Cutoffs, v.Calibration = nil, false
	if s.IsMultiLabel() {
		v.NameThresholds(q, s.Data.ModelNames())
		return
	}
	if refuse("best", v.Goal.Aim != "" && (v.Goal.Aim != metrics.MinPrecision || !s.Data.Many.HasConfidence)) {
		v.Goal.Aim, v.Tune = "", nil
	}
	refuse("cell", v.Cell != "")
	v.Cell, v.Model = "", ""
	s.nameClasses(q)
}

var (
	leftOut      = i18n.Phrase("{{list .names}} {{if one .n}}has{{else}}have{{end}} {{.lack}}, so the averages leave out what that makes undefined.")
	noCases      = i18n.Phrase("no cases")
	onlyCases    = i18n.Phrase("every case")
	noPrediction = i18n.Phrase("no predictions")
	fewOfClass   = i18n.Phrase("{{list .names}} {{if one .n}}has{{else}}have{{end}} fewer than {{.few}} cases{{if one .n}}, so its{{else}} each, so their{{end}} rates could be far off. A macro average counts {{if one .n}}it{{else}}them{{end}} like any other.")
)

func (m *Many) named(keep func(Class) bool) (names []string) {
	for _, c := range m.Classes {
		if keep(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (m *Many) notes() (notes []problem.Note) {
	lacking := func(lack i18n.Phrase, keep func(Class) bool) {
		if names := m.named(keep); names != nil {
			notes = append(notes, problem.Note{Code: "undefined_in_average", Message: leftOut.With("n", len(names), "names", names, "lack", lack.With())})
		}
	}
	lacking(noCases, func(c Class) bool { return c.Positives() == 0 })
	lacking(onlyCases, func(c Class) bool { return c.Negatives() == 0 })
	lacking(noPrediction, func(c Class) bool { return c.Flagged() == 0 && c.Positives() > 0 })
	if names := m.named(func(c Class) bool { return c.Positives() > 0 && c.Positives() < FewCases }); names != nil {
		notes = append(notes, problem.Note{Code: "small_class", Message: fewOfClass.With("n", len(names), "names", names, "few", FewCases)})
	}
	if names := m.named(func(c Class) bool { return c.AUC < 0.5 && c.Positives() >= FewCases }); names != nil {
		notes = append(notes, problem.Note{Code: BelowChance, Message: classBelowChance.With("n", len(names), "names", names)})
	}
	return notes
}

var classBelowChance = i18n.Phrase("{{list .names}} {{if one .n}}ranks{{else}}rank{{end}} worse than chance. Check that {{if one .n}}it{{else}}each{{end}} has the right column of scores, and that higher means likelier.")

// manyReport is a report's "multiclass" or its "multilabel".
func (s *Scene) manyReport(slices []*Slice) (fields object) {
	var each []object
	for _, c := range s.Many.Classes {
		if s.IsMultiClass() {
			each = append(each, append(object{"name", c.Name, "cases", c.Positives()}, c.numbers()...))
		} else {
			each = append(each, object{"name", c.Name, "positives", c.Positives(), "auc", c.AUC, "average_precision", c.AveragePrecision, "point", c.Point})
		}
	}
	if w := s.Many.Whole; w != nil {
		fields = object{"classes", each, "matrix", w.Matrix}
		for _, f := range w.Figures {
			fields = append(fields, f.Key, f.Value)
		}
		fields = append(fields, "abstain", s.abstention())
	} else {
		fields = object{"labels", each, "thresholds", s.Thresholds()}
	}
	for _, a := range s.Many.Averages {
		fields = append(fields, a.Key, a.Values)
	}
	if slices != nil {
		fields = append(fields, "slices", slices)
	}
	return fields
}
