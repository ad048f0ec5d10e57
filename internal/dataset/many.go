package dataset

import (
	"bytes"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// Confidence names the model of many classes.
const Confidence = "confidence"

var (
	// OnlyForTwo refuses what makes sense only for one ranking of two classes.
	OnlyForTwo = problem.Define(problem.BadParameter,
		"{{.parameter}} is for two classes. Name one class as positive, or one of many labels as the label, to judge it against the rest.")
	classLacksScores = problem.Define(problem.ChooseScore,
		"{{.place}}: the class {{quote .class}} in column {{quote .column}} has no column of scores. "+
			"There are scores for {{list .classes}}. Add its column, or filter those rows out.")
	notOneHot = problem.Define(problem.BadValue,
		"{{.place}} has {{.n}} true classes, and each row needs exactly one. If a case can have several, the task is multilabel.")
	unknownLabels = i18n.Phrase(
		"{{count .n}} {{if one .n}}label is{{else}}labels are{{end}} not known. Each leaves its row out for that label alone.")
	notYesOrNo = i18n.Phrase("is neither 0 nor 1. Correct it, skip such rows, or give it as na if it means that the label is not known.")
)

// manyReader reads many classes, or many labels.
type manyReader struct {
	*cellReader
	// withoutTruth lists the rows that were skipped for having none.
	withoutTruth []int
}

func (r *manyReader) read() ([]problem.Note, error) {
	if r.Chosen.ModelColumn != 0 {
		return nil, OnlyForTwo.With("parameter", "model_column").Ask("model_column", param.None)
	}
	if r.Chosen.MissingAs != "" {
		return nil, OnlyForTwo.With("parameter", "missing").Ask("missing", "all")
	}
	if r.Chosen.Time != 0 {
		return nil, OnlyForTwo.With("parameter", "time").Ask("time", param.None)
	}
	if len(r.Chosen.Classes)*r.Table.Rows > MaxScores {
		return nil, TooManyScores()
	}
	if err := r.loadRowNumbers(); err != nil {
		return nil, err
	}
	r.classes = make([]uint8, r.Table.Rows)
	r.leaveOutUnselected()
	truths, err := r.loadTruths()
	if err != nil {
		return nil, err
	}
	if r.Task() == param.MultiLabel {
		return r.makeLabelSamples(truths)
	}
	return r.makeClasses(truths)
}

func (r *manyReader) skip(row int, c *table.Column, unreadable bool) {
	r.classes[row] = leftOut
	r.Skipped += r.casesIn(row)
	r.count(reason{column: c, unreadable: unreadable}, row)
}

// codes turns each used row's cell into a number, asking of each value once. It skips the rows that have none, or else gives them −1.
func (r *manyReader) codes(position int, of func(c *table.Column, row int) (int16, error)) ([]int16, error) {
	const missing, unreadable = -1, -2
	c, err := r.column(r.ctx, position)
	if err != nil {
		return nil, err
	}
	values, codes := c.Categories(), make([]int16, len(r.classes))
	var known []int16
	for row, class := range r.classes {
		if class == leftOut {
			continue
		}
		value := values.Of(row)
		if value == len(known) {
			code := int16(missing)
			if text := c.At(row).String(); text != "" && (!table.SaysMissing(text) || r.namesClass(text)) {
				code, err = of(c, row)
				if problem.Is(err, problem.BadValue) && r.Chosen.SkipInvalid {
					code = unreadable
				} else if err != nil {
					return nil, err
				}
			}
			known = append(known, code)
		}
		codes[row] = known[value]
		if codes[row] == unreadable || codes[row] == missing && r.Task() != param.MultiLabel { // one of many labels may be unknown
			r.skip(row, c, codes[row] == unreadable)
			if position == r.Chosen.Label || r.Chosen.IsClassTruth(position) {
				r.withoutTruth = append(r.withoutTruth, row)
			}
		}
	}
	return codes, nil
}

// namesClass keeps a class such as "none" from passing for a gap.
func (r *manyReader) namesClass(text string) bool {
	return slices.ContainsFunc(r.Chosen.Classes, func(c roles.ClassColumns) bool { return c.Truth == 0 && roles.SameClass(c.Name, text) }) ||
		len(r.Chosen.Classes) == 0 && strings.EqualFold(text, "none")
}

// loadTruths reads each class's column of 0 and 1, if they have those.
func (r *manyReader) loadTruths() (truths [][]int16, err error) {
	for _, class := range r.Chosen.Classes {
		if class.Truth == 0 {
			break
		}
		truth, err := r.codes(class.Truth, func(c *table.Column, row int) (int16, error) {
			if text := c.At(row).String(); roles.IsPlain(text) && text != "-1" { // which marks a case that was not labelled
				return int16(roles.ClassOf(roles.Canonical(text), "")), nil
			}
			return 0, r.badCell(c, row, leftOut, notYesOrNo)
		})
		truths = append(truths, truth)
		if err != nil {
			return nil, err
		}
	}
	return truths, nil
}

// loadScores loads the last columns that are needed. It skips each row that lacks a score, a weight or an amount.
func (r *manyReader) loadScores(positions []int) (scores [][]float64, err error) {
	for _, position := range positions {
		n, err := r.loadNumbers(position, asClassScore)
		if err != nil {
			return nil, err
		}
		scores = append(scores, n.values)
	}
	for _, n := range r.numbers {
		if err := r.skipUnusable(n); err != nil {
			return nil, err
		}
	}
	return scores, r.countSkips(slices.Contains(r.classes, Negative))
}

// keepWithoutTruth takes back those of them that have all their numbers. It comes last, since all else goes by leftOut.
func (r *manyReader) keepWithoutTruth() {
	for _, row := range r.withoutTruth {
		if !slices.ContainsFunc(r.numbers, func(n *numbers) bool { return n.isNeededBy(leftOut) && !n.usable(row) }) {
			r.classes[row] = r.keepUnlabelled(row)
		}
	}
}

func (r *manyReader) skipUnusable(n *numbers) error {
	if n.use == asClassScore && n.AllNumbers() {
		return nil
	}
	for row, class := range r.classes {
		if class == leftOut || n.usable(row) {
			continue
		}
		cell := n.At(row)
		maySkip := r.Chosen.SkipInvalid && cell.Flaw != table.EitherMark
		if !cell.IsMissing() && !maySkip {
			return r.badNumber(n, row, leftOut)
		}
		r.skip(row, n.Column, !cell.IsMissing())
	}
	return nil
}

// makeLabelSamples makes each of many labels a model, with its own positives and negatives.
func (r *manyReader) makeLabelSamples(truths [][]int16) (notes []problem.Note, err error) {
	first, err := r.column(r.ctx, r.Chosen.Classes[0].Truth)
	if err != nil {
		return nil, err
	}
	for row, class := range r.classes {
		if class != leftOut && !slices.ContainsFunc(truths, func(truth []int16) bool { return truth[row] >= 0 }) {
			r.skip(row, first, false)
			r.withoutTruth = append(r.withoutTruth, row)
		}
	}
	scores, err := r.loadScores(roles.ScoresOf(r.Chosen.Classes))
	if err != nil {
		return nil, err
	}
	r.keepWithoutTruth()
	unknown := 0
	for i, label := range r.Chosen.Classes {
		model := Model{Name: label.Name, Column: r.Table.Name(label.Score)}
		classes := slices.Clone(r.classes)
		for row, class := range r.classes {
			if class == Negative && truths[i][row] < 0 {
				classes[row] = unlabelled
				model.Unlabelled += r.casesIn(row)
				unknown += r.casesIn(row)
			} else if class == Negative {
				classes[row] = uint8(truths[i][row])
				model.Size[classes[row]]++
			}
		}
		r.Samples = append(r.Samples, r.newSample(model, scores[i], classes))
		r.ClassNames = append(r.ClassNames, label.Name)
	}
	r.Size, r.Paired = [2]int{bytes.Count(r.classes, []byte{Negative})}, false
	if unknown > 0 {
		notes = note(warning.UnknownLabels, unknownLabels.With("n", unknown))
	}
	return notes, nil
}

// OneOfMany returns the choice that judges one class or label against the rest, on the same rows.
func (d *Description) OneOfMany(i int, c param.Choice) param.Choice {
	r := d.Chosen
	c.Task, c.Scores, c.Levels, c.Focus = "", nil, nil, ""
	if r.Task == param.MultiClass && r.Label != 0 {
		c.Positive = d.ClassNames[i]
	} else {
		c.Label = d.Header.Name(r.Classes[i].Truth)
	}
	switch {
	case slices.Equal(r.Classes, d.Saved.Classes) && r.Verdict == d.Saved.Verdict && d.Saved.Task != "": // the saved roles know its score
	case len(r.Classes) > 0:
		c.Scores = []string{d.Header.Name(r.Classes[i].Score)}
		c.Verdict = ""
		if d.HasSoftmax {
			c.Logits = param.True
		}
	default:
		c.Verdict = d.Header.Name(r.Verdict)
	}
	return c
}

// RefuseUnless returns a problem unless the dataset has its labels, and its task is one of some. What names what was asked for.
func (d *Description) RefuseUnless(what string, tasks ...param.Task) error {
	if d.IsBlind() {
		return d.NeedLabels(what)
	}
	if slices.Contains(tasks, d.Task()) {
		return nil
	}
	return OnlyForTwo.With("parameter", what).Ask("positive")
}
