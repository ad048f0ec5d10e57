package report

import (
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
)

// MostInMatrix is how many classes a matrix can show with its numbers.
const MostInMatrix = 12

var (
	truthInRows = i18n.Phrase("Rows are the true class, and columns the prediction.").With()
	someOfAll   = i18n.Phrase("The table has {{.n}} of the {{count .all}} classes: {{if .around}}{{quote .around}} and those that it is most confused with{{else}}the most confused{{end}}.")
	aboveThat   = i18n.Phrase("If it answers only where its confidence {{.operator}} {{exact .threshold}}:")

	// HowAveraged explains the averages.
	HowAveraged = i18n.Phrase("A macro average counts each {{if .labels}}label{{else}}class{{end}} alike, and a weighted one by its {{if .labels}}positives{{else}}cases{{end}}." +
		"{{if .labels}} A micro average pools every label’s decisions.{{end}} What is undefined is left out.")
	methodClasses = i18n.Phrase("The prediction is {{if .verdict}}in column {{quote .verdict}}{{else}}the class of the highest score, the first among equals{{end}}. " +
		"Each class is judged against all the rest.{{if .scores}} The pairwise AUC is Hand and Till’s (2001).{{end}}")
	ranksWorst = i18n.Phrase("The macro average of {{.metric}} is {{rate .macro}}. {{quote .name}} has the lowest, {{rate .lowest}}.")
)

// WindowNote says which classes a matrix shows. It is zero if that is all of them.
func (w *Whole) WindowNote(window []int, around string) i18n.Message {
	if len(window) == len(w.Names) {
		return i18n.Message{}
	}
	return someOfAll.With("all", len(w.Names), "n", len(window), "around", around)
}

func (s *Scene) wholeSections() []Section {
	const mostConfusions = 5
	w := s.Many.Whole
	figures := Section{Title: i18n.T(s.Lang, "Overall"), Rows: [][]string{{i18n.T(s.Lang, "Metric"), i18n.T(s.Lang, "Value")}}, Of: w.Figures}
	for _, f := range w.Figures {
		if f.Value.Defined() {
			figures.Rows = append(figures.Rows, []string{f.Name.In(s.Lang), i18n.Rate(s.Lang, f.Value)})
		}
	}
	if s.Data.Many.HasConfidence {
		figures.Says = []i18n.Message{i18n.Sentences(aboveThat.With("operator", s.Operator(s.Focus), "threshold", s.Point.Threshold), s.abstaining())}
	}
	window := w.Window(MostInMatrix, s.View.Around)
	matrix := Section{Title: i18n.T(s.Lang, "Confusion matrix"), Says: []i18n.Message{i18n.Sentences(truthInRows, w.WindowNote(window, s.View.Around))}, Rows: [][]string{{i18n.T(s.Lang, "Truth")}}, Of: w}
	for _, truth := range window {
		row := []string{w.Names[truth]}
		for _, predicted := range window {
			row = append(row, number.Count(w.Matrix[truth][predicted]))
		}
		matrix.Rows = append(matrix.Rows, row)
		matrix.Rows[0] = append(matrix.Rows[0], w.Names[truth])
	}
	for _, c := range w.Commonest(mostConfusions) {
		matrix.Says = append(matrix.Says, w.InWords(c))
	}
	return []Section{figures, matrix}
}

// ClassSection is the table of each class or label, then their averages.
func (s *Scene) ClassSection() Section {
	m, labels := s.Many, s.IsMultiLabel()
	t := Section{Title: i18n.T(s.Lang, "Each class"), Says: []i18n.Message{HowAveraged.With("labels", labels)}, Rows: [][]string{{i18n.T(s.Lang, "Class"), i18n.T(s.Lang, "Cases")}}, Of: m}
	if labels {
		t.Title, t.Rows[0] = i18n.T(s.Lang, "Each label"), []string{i18n.T(s.Lang, "Label"), i18n.T(s.Lang, "Positives"), i18n.T(s.Lang, "Threshold")}
	}
	blanks := make([]string, len(t.Rows[0])-1)
	for _, metric := range m.Metrics {
		t.Rows[0] = append(t.Rows[0], metric.Name.In(s.Lang))
	}
	for _, i := range m.Sorted(s.View.Sort) {
		c := m.Classes[i]
		row := []string{c.Name, number.Count(c.Positives()), number.Exact(c.Threshold)}[:1+len(blanks)]
		for _, metric := range m.Metrics {
			row = append(row, i18n.Rate(s.Lang, metric.Of(c)))
		}
		t.Rows = append(t.Rows, row)
	}
	for _, a := range m.Averages {
		row := append([]string{a.Name.In(s.Lang)}, blanks...)
		for _, metric := range m.Metrics {
			row = append(row, i18n.Rate(s.Lang, a.Values[metric.Key]))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (s *Scene) manySections() (sections []Section) {
	if s.IsMultiClass() {
		sections = s.wholeSections()
	}
	return append(sections, s.ClassSection())
}

// Weakest names the class that ranks worst, or without scores the one of lowest F1.
func (m *Many) Weakest() i18n.Message {
	metric := m.Metrics[min(3, len(m.Metrics)-1)]
	worst := m.Classes[m.Sorted(metric.Key)[0]]
	return ranksWorst.With("metric", metric.Name, "macro", m.Macro(metric.Key), "name", worst.Name, "lowest", metric.Of(worst))
}

func (s *Scene) manyFindings() []i18n.Message {
	if s.IsMultiLabel() {
		return []i18n.Message{i18n.Sentences(s.labelling(), s.Goal()), s.Many.Weakest()}
	}
	findings := []i18n.Message{s.Accuracy(), s.Many.Weakest()}
	for _, c := range s.Many.Commonest(1) {
		findings = append(findings, s.Many.InWords(c))
	}
	return findings
}

func (s *Scene) manyMethod() i18n.Message {
	averages := HowAveraged.With("labels", s.IsMultiLabel())
	if s.IsMultiLabel() {
		return averages
	}
	return i18n.Sentences(methodClasses.With("verdict", s.Data.Table.Name(s.Data.Chosen.Verdict), "scores", s.Many.HasScores()), averages)
}
