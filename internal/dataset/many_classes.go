package dataset

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics/multiclass"
)

// classNames numbers the classes. If they have no scores to name them, it takes each as it is met.
type classNames struct {
	*manyReader
	names []string
	index map[string]int16
	open  bool
}

func (n *classNames) key(text string) string {
	if n.open {
		return roles.Canonical(text)
	}
	return roles.Loosely(roles.Canonical(text))
}

func (n *classNames) of(c *table.Column, row int) (int16, error) {
	text := c.At(row).String()
	class, known := n.index[n.key(text)]
	switch {
	case roles.IsNoLabel(text) && !known:
		return 0, n.badCell(c, row, leftOut, notALabel)
	case known && c.Type == table.Text && c.Position == n.Chosen.Label:
		n.names[class] = usertext.Clean(text) // as the labels spell it
	case known:
	case !n.open:
		lines, err := n.Table.Lines(n.ctx)
		line := lines.Of(row)
		refusal := classLacksScores.With("place", n.Table.Reading.Place(line), "class", text, "column", c.Name, "classes", n.names)
		return 0, cmp.Or[error](err, refusal.At(line, c.Name))
	case len(n.names) == table.MaxClasses:
		return 0, roles.TooManyClasses(len(n.names) + 1)
	default:
		class = int16(len(n.names))
		n.index[n.key(text)], n.names = class, append(n.names, usertext.Clean(text))
	}
	return class, nil
}

// sort puts classes that were taken as met in order: numbers by size, then words.
func (n *classNames) sort(codes ...[]int16) {
	sorted := slices.SortedFunc(slices.Values(n.names), func(a, b string) int {
		x, y := number.Read(a), number.Read(b)
		switch {
		case x.Valid() && y.Valid():
			return cmp.Compare(x.Value(), y.Value())
		case x.Valid():
			return -1
		case y.Valid():
			return 1
		}
		return cmp.Compare(a, b)
	})
	moved := make([]int16, len(sorted))
	for i, name := range n.names {
		moved[i] = int16(slices.Index(sorted, name))
	}
	for _, column := range codes {
		for row, class := range column {
			if n.classes[row] != leftOut {
				column[row] = moved[class]
			}
		}
	}
	n.names = sorted
}

// makeClasses finds each row's true class and its predicted one. The dataset's one model is then the
// confidence in the prediction, and a right prediction counts as a positive.
func (r *manyReader) makeClasses(truths [][]int16) (notes []problem.Note, err error) {
	chosen, many := r.Chosen, &Predictions{}
	names := &classNames{manyReader: r, index: map[string]int16{}, open: len(chosen.Classes) == 0}
	for i, class := range chosen.Classes {
		names.index[names.key(class.Name)], names.names = int16(i), append(names.names, usertext.Clean(class.Name))
	}
	if truths != nil {
		many.Truth, err = r.fromOneHot(truths)
	} else {
		many.Truth, err = r.codes(chosen.Label, names.of)
	}
	if chosen.Verdict != 0 && err == nil {
		many.Predicted, err = r.codes(chosen.Verdict, names.of)
	}
	if err != nil {
		return nil, err
	}
	if many.Rivals, err = r.readRivals(names, many.Truth); err != nil {
		return nil, err
	}
	scores, err := r.loadScores(append(roles.ScoresOf(chosen.Classes), chosen.Scores...))
	if err != nil {
		return nil, err
	}
	var confidence []float64
	r.HasConfidence = len(scores) > 0
	switch {
	case !names.open:
		var highest []int16
		many.Scores = scores[:len(chosen.Classes)]
		highest, confidence = many.Scores.Predict()
		if chosen.Verdict == 0 {
			many.Predicted = highest
		}
	case r.HasConfidence:
		confidence = scores[0]
	default:
		confidence = slices.Repeat([]float64{1}, len(r.classes))
	}
	if names.open {
		names.sort(many.Truth, many.Predicted)
	}
	for row, class := range r.classes {
		if class == leftOut {
			many.Truth[row] = -1
			continue
		}
		if many.Truth[row] == many.Predicted[row] {
			r.classes[row] = Positive
		}
		r.Size[r.classes[row]]++
	}
	if chosen.ByPlace && r.Rows() >= 2*len(names.names)+10 && fallEverywhere(many.Scores) {
		notes = append(notes, problem.Note{Code: warning.SortedScores, Message: sortedScores.With()})
	}
	name := Confidence
	if at := slices.IndexFunc(chosen.Rivals, chosen.IsInFocus); at >= 0 {
		name = chosen.Rivals[at].Name
	}
	r.keepWithoutTruth()
	r.ClassNames = names.names
	r.Predictions = many
	r.Samples = []Sample{r.newSample(Model{Name: name, Column: Confidence, Size: r.Size}, confidence, r.classes)}
	return notes, nil
}

// readRivals finds which rows each model but the one in focus gets right. A row that any of them lacks is skipped for all.
func (r *manyReader) readRivals(names *classNames, truth []int16) (rivals []Rival, err error) {
	classOf := func(name string) int16 {
		if class, isKnown := names.index[names.key(name)]; isKnown {
			return class
		}
		return math.MaxInt16 // which no row is
	}
	for _, m := range slices.DeleteFunc(slices.Clone(r.Chosen.Rivals), r.Chosen.IsInFocus) {
		var predicted []int16
		if m.Verdict != 0 {
			predicted, err = r.codes(m.Verdict, func(c *table.Column, row int) (int16, error) { return classOf(c.At(row).String()), nil })
		} else {
			predicted, err = r.predictFrom(m.Classes, classOf)
		}
		if err != nil {
			return nil, err
		}
		rival := Rival{m.Name, make([]bool, len(truth))}
		for row, class := range predicted {
			rival.IsRight[row] = class == truth[row]
		}
		rivals = append(rivals, rival)
	}
	return rivals, nil
}

func (r *manyReader) predictFrom(classes []roles.ClassColumns, classOf func(name string) int16) ([]int16, error) {
	scores, codes := make(multiclass.Scores, len(classes)), make([]int16, len(classes))
	for i, class := range classes {
		n, err := r.loadNumbers(class.Score, asClassScore)
		if err != nil {
			return nil, err
		}
		scores[i], codes[i] = n.values, classOf(class.Name)
	}
	predicted, _ := scores.Predict()
	for row, at := range predicted {
		predicted[row] = codes[max(0, at)]
	}
	return predicted, nil
}

func (r *manyReader) fromOneHot(truths [][]int16) ([]int16, error) {
	classes, ones := make([]int16, len(r.classes)), make([]int16, len(r.classes))
	for class, truth := range truths {
		for row, is := range truth {
			if is == 1 {
				classes[row], ones[row] = int16(class), ones[row]+1
			}
		}
	}
	for row, n := range ones {
		if n != 1 && r.classes[row] != leftOut {
			lines, err := r.Table.Lines(r.ctx)
			return nil, cmp.Or[error](err,
				notOneHot.With("place", r.Table.Reading.Place(lines.Of(row)), "n", n).At(lines.Of(row), "").Ask("task", "multilabel"))
		}
	}
	return classes, nil
}

var sortedScores = i18n.Phrase(
	"Every row’s scores fall from the first to the last. If they were sorted, their place no longer tells their class, " +
		"and these numbers mean nothing: save each score with its label, or unsorted.")

func fallEverywhere(scores [][]float64) bool {
	for class := 1; class < len(scores); class++ {
		for row, score := range scores[class] {
			if score > scores[class-1][row] {
				return false
			}
		}
	}
	return true
}
