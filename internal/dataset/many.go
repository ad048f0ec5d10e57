package dataset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics/multiclass"
)

// Many is a dataset's many classes. Its one model is then the confidence in each prediction,
// whose positives are the predictions that are right.
//
// Many labels need none of this: each is a model, with classes of its own.
type Many struct {
	Names []string
	// Scores is nil if there are only verdicts.
	Scores multiclass.Scores
	// Truth is −1 for a row that is not used.
	Truth, Predicted []int16
	HasConfidence    bool
}

// Find returns a class's index, or −1.
func (m *Many) Find(name string) int {
	if at := slices.Index(m.Names, name); at >= 0 || name == "" {
		return at
	}
	return slices.IndexFunc(m.Names, func(class string) bool { return roles.SameClass(class, name) })
}

// Confidence names the model of many classes.
const Confidence = "confidence"

var (
	// OnlyForTwo refuses what many classes or labels do not have.
	OnlyForTwo = problem.Define(problem.BadParameter,
		"{{.parameter}} is for two classes. Name one class as positive, or one of many labels as the label, to judge it against the rest.")
	classLacksScores = problem.Define(problem.ChooseScore, "{{.place}}: the class {{quote .class}} in column {{quote .column}} has no column of scores. "+
		"There are scores for {{list .classes}}. Add its column, or filter those rows out.")
	notOneHot  = problem.Define(problem.BadValue, "{{.place}} has {{.n}} true classes, and each row needs exactly one. If a case can have several, the task is multilabel.")
	notYesOrNo = i18n.Phrase("is neither 0 nor 1." + orSkip)
)

// reguess finds many classes in a table whose roles were saved otherwise.
func (d *deriving) reguess(choice param.Choice) error {
	top, err := d.Table.Top(d.ctx)
	if err != nil {
		return err
	}
	if choice.Task = cmp.Or(choice.Task, d.Roles.Task); choice.Task != param.MultiLabel && d.Roles.Lists == nil {
		choice.Label = cmp.Or(choice.Label, d.Table.Name(d.Roles.Label))
	}
	g, err := roles.NewGuess(roles.Top{Table: top, Complete: top.Rows == d.Table.Rows, HasHeader: true}, choice)
	if err != nil {
		return err
	}
	if g.Label != 0 {
		labels, err := d.column(g.Label)
		if err != nil {
			return err
		}
		g.NumberClasses(labels)
	}
	g.Dates, g.SkipInvalid, g.Remarks = d.Chosen.Dates, d.Chosen.SkipInvalid, nil
	d.Chosen = g.Roles
	return nil
}

func (d *deriving) deriveMany() error {
	r := d.Chosen
	for option, position := range map[string]int{"weight": r.Weight, "counts": r.Counts, "amount": r.Amount, "group": r.Group, "model_column": r.ModelColumn} {
		if position != 0 {
			return OnlyForTwo.With("parameter", option).Ask(option, param.None)
		}
	}
	if len(r.Classes)*d.Table.Rows > MaxScores {
		return TooManyScores()
	}
	d.classes = make([]uint8, d.Table.Rows)
	for row, kept := range d.selection.Kept {
		if !kept {
			d.classes[row] = leftOut
		}
	}
	truths, err := d.loadTruths()
	if err != nil {
		return err
	}
	if r.Task == param.MultiLabel {
		return d.makeLabelModels(truths)
	}
	return d.makeClasses(truths)
}

func (d *deriving) skip(row int, c *table.Column, unreadable bool) {
	d.classes[row] = leftOut
	d.Skipped++
	d.count(reason{column: c, unreadable: unreadable}, row)
}

// codes turns each used row's cell into a number, asking of each value once. It skips the rows that have none.
func (d *deriving) codes(position int, of func(c *table.Column, row int) (int16, error)) ([]int16, error) {
	const missing, unreadable = -1, -2
	c, err := d.column(position)
	if err != nil {
		return nil, err
	}
	values, codes := c.Categories(), make([]int16, len(d.classes))
	var known []int16
	for row, class := range d.classes {
		if class == leftOut {
			continue
		}
		value := values.Of(row)
		if value == len(known) {
			code := int16(missing)
			if text := c.At(row).String(); text != "" && (!table.SaysMissing(text) || d.namesClass(text)) {
				if code, err = of(c, row); problem.Is(err, problem.BadValue) && d.Chosen.SkipInvalid {
					code = unreadable
				} else if err != nil {
					return nil, err
				}
			}
			known = append(known, code)
		}
		if codes[row] = known[value]; codes[row] < 0 {
			d.skip(row, c, codes[row] == unreadable)
		}
	}
	return codes, nil
}

// namesClass keeps a class such as "none" from passing for a gap.
func (d *deriving) namesClass(text string) bool {
	return slices.ContainsFunc(d.Chosen.Classes, func(c roles.Class) bool { return c.Truth == 0 && roles.SameClass(c.Name, text) }) ||
		len(d.Chosen.Classes) == 0 && strings.EqualFold(text, "none")
}

// loadTruths reads each class's column of 0 and 1, if they have those.
func (d *deriving) loadTruths() (truths [][]int16, err error) {
	for _, class := range d.Chosen.Classes {
		if class.Truth == 0 {
			break
		}
		truth, err := d.codes(class.Truth, func(c *table.Column, row int) (int16, error) {
			if text := c.At(row).String(); roles.IsPlain(text) && text != "-1" { // which marks a case that was not labelled
				return int16(roles.ClassOf(roles.Canonical(text), "")), nil
			}
			return 0, d.badCell(c, row, leftOut, notYesOrNo)
		})
		if truths = append(truths, truth); err != nil {
			return nil, err
		}
	}
	return truths, nil
}

// loadScores skips each row that lacks one, and then counts what is left.
func (d *deriving) loadScores(positions []int) (scores [][]float64, err error) {
	for _, position := range positions {
		n, err := d.loadNumbers(position, asClassScore)
		if err != nil {
			return nil, err
		}
		for row := 0; row < len(d.classes) && !n.AllNumbers(); row++ {
			if d.classes[row] == leftOut || n.usable(row) {
				continue
			}
			if v := n.At(row); !isMissing(v) && (!d.Chosen.SkipInvalid || v.Flaw == table.EitherMark) {
				return nil, d.badNumber(n, row, leftOut)
			}
			d.skip(row, n.Column, !isMissing(n.At(row)))
		}
		scores = append(scores, n.values)
	}
	d.labels = []labelKind{{used: slices.Contains(d.classes, Negative)}}
	return scores, d.countSkips()
}

func (d *deriving) classScores() (positions []int) {
	for _, class := range d.Chosen.Classes {
		positions = append(positions, class.Score)
	}
	return positions
}

func (d *deriving) makeLabelModels(truths [][]int16) error {
	scores, err := d.loadScores(d.classScores())
	for i := 0; i < len(scores) && err == nil; i++ {
		class := d.Chosen.Classes[i]
		m := Model{Name: class.Name, Column: d.Table.Name(class.Score), Scores: scores[i], Classes: slices.Clone(d.classes)}
		for row, used := range d.classes {
			if used != leftOut {
				m.Classes[row] = uint8(truths[i][row])
				m.Size[m.Classes[row]]++
			}
		}
		d.Models, d.Size, d.Paired = append(d.Models, m), [2]int{m.Rows()}, false
	}
	return err
}

// OneOfMany returns the choice that judges one class or label against the rest, on the same rows.
func (d *Dataset) OneOfMany(i int, c param.Choice) param.Choice {
	r := d.Chosen
	c.Task, c.Scores, c.Levels = "", nil, nil
	if d.Many != nil && r.Label != 0 {
		c.Positive = d.Many.Names[i]
	} else {
		c.Label = d.Table.Name(r.Classes[i].Truth)
	}
	switch {
	case slices.Equal(r.Classes, d.Roles.Classes) && d.Roles.Task != "": // the saved roles know its score
	case len(r.Classes) > 0:
		c.Scores, c.Verdict = []string{d.Table.Name(r.Classes[i].Score)}, ""
	default:
		c.Verdict = d.Table.Name(r.Verdict)
	}
	return c
}
