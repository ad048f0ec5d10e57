package report

import (
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/say"
)

// MostInMatrix is how many classes a matrix can show with its numbers.
const MostInMatrix = 12

var (
	truthInRows = message.Define("classes.matrix", "Rows are the true class, and columns the prediction.").With()
	someOfAll   = message.Define("classes.window", "The table has {{.n}} of the {{count .all}} classes: {{if .around}}{{quote .around}} and those that it is most confused with{{else}}the most confused{{end}}.")
	aboveThat   = message.Define("classes.above", "If it answers only where its confidence {{.operator}} {{exact .threshold}}:")

	// HowAveraged explains the averages.
	HowAveraged = message.Define("many.averages", "A macro average counts each {{if .labels}}label{{else}}class{{end}} alike, and a weighted one by its {{if .labels}}positives{{else}}cases{{end}}."+
		"{{if .labels}} A micro average pools every label’s decisions.{{end}} What is undefined is left out.")
	methodClasses = message.Define("method.classes", "The prediction is {{if .verdict}}in column {{quote .verdict}}{{else}}the class of the highest score, the first among equals{{end}}. "+
		"Each class is judged against all the rest.{{if .scores}} The pairwise AUC is Hand and Till’s (2001).{{end}}")
	ranksWorst = message.Define("many.worst", "The macro average of {{.metric}} is {{rate .macro}}. {{quote .name}} has the lowest, {{rate .lowest}}.")
)

// WindowNote says which classes a matrix shows. It is zero if that is all of them.
func (w *Whole) WindowNote(window []int, around string) message.Message {
	if len(window) == len(w.Names) {
		return message.Message{}
	}
	return someOfAll.With("all", len(w.Names), "n", len(window), "around", around)
}

func (s *Scene) wholeSections() []Section {
	const mostConfusions = 5
	w := s.Many.Whole
	figures := Section{Title: say.T(s.Lang, "Overall"), Rows: [][]string{{say.T(s.Lang, "Metric"), say.T(s.Lang, "Value")}}, Of: w.Figures}
	for _, f := range w.Figures {
		if f.Value.Defined() {
			figures.Rows = append(figures.Rows, []string{f.Name.In(s.Lang), say.Rate(s.Lang, f.Value)})
		}
	}
	if s.Data.Many.HasConfidence {
		figures.Says = []message.Message{message.Sentences(aboveThat.With("operator", s.Operator(s.Focus), "threshold", s.Point.Threshold), s.abstaining())}
	}
	window := w.Window(MostInMatrix, s.View.Around)
	matrix := Section{Title: say.T(s.Lang, "Confusion matrix"), Says: []message.Message{message.Sentences(truthInRows, w.WindowNote(window, s.View.Around))}, Rows: [][]string{{say.T(s.Lang, "Truth")}}, Of: w}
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
	t := Section{Title: say.T(s.Lang, "Each class"), Says: []message.Message{HowAveraged.With("labels", labels)}, Rows: [][]string{{say.T(s.Lang, "Class"), say.T(s.Lang, "Cases")}}, Of: m}
	if labels {
		t.Title, t.Rows[0] = say.T(s.Lang, "Each label"), []string{say.T(s.Lang, "Label"), say.T(s.Lang, "Positives"), say.T(s.Lang, "Threshold")}
	}
	blanks := make([]string, len(t.Rows[0])-1)
	for _, metric := range m.Metrics {
		t.Rows[0] = append(t.Rows[0], metric.Name.In(s.Lang))
	}
	for _, i := range m.Sorted(s.View.Sort) {
		c := m.Classes[i]
		row := []string{c.Name, number.Count(c.Positives()), number.Exact(c.Threshold)}[:1+len(blanks)]
		for _, metric := range m.Metrics {
			row = append(row, say.Rate(s.Lang, metric.Of(c)))
		}
		t.Rows = append(t.Rows, row)
	}
	for _, a := range m.Averages {
		row := append([]string{a.Name.In(s.Lang)}, blanks...)
		for _, metric := range m.Metrics {
			row = append(row, say.Rate(s.Lang, a.Values[metric.Key]))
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
func (m *Many) Weakest() message.Message {
	metric := m.Metrics[min(3, len(m.Metrics)-1)]
	worst := m.Classes[m.Sorted(metric.Key)[0]]
	return ranksWorst.With("metric", metric.Name, "macro", m.Macro(metric.Key), "name", worst.Name, "lowest", metric.Of(worst))
}

func (s *Scene) manyFindings() []message.Message {
	if s.IsMultiLabel() {
		return []message.Message{message.Sentences(s.labelling(), s.Goal()), s.Many.Weakest()}
	}
	findings := []message.Message{s.Accuracy(), s.Many.Weakest()}
	for _, c := range s.Many.Commonest(1) {
		findings = append(findings, s.Many.InWords(c))
	}
	return findings
}

func (s *Scene) manyMethod() message.Message {
	averages := HowAveraged.With("labels", s.IsMultiLabel())
	if s.IsMultiLabel() {
		return averages
	}
	return message.Sentences(methodClasses.With("verdict", s.Data.Table.Name(s.Data.Chosen.Verdict), "scores", s.Many.HasScores()), averages)
}
