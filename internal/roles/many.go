package roles

import (
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// ClassColumns is one of many classes or labels. Score is its column of scores, and Truth its column of 0 and 1, if it has them.
type ClassColumns struct {
	Name  string `json:"name"`
	Score int    `json:"score,omitempty"`
	Truth int    `json:"truth,omitempty"`
}

// Predicted ends the name of a column whose namesake is in the truth file.
const Predicted = " (predicted)"

var (
	noPairs = problem.Define(problem.ChooseScore,
		"Many labels need a column of 0 and 1 for each, and a column of scores named after it, such as toxic and toxic_pred. "+
			"There are not two such pairs here. Rename the columns, or give the scores in the order of the labels.")
	noClassScores = problem.Define(problem.ChooseScore,
		"Many classes need a column of scores for each, named after it as in proba_cat, or a column of predicted labels. "+
			"None here is named after {{list .labels}}. Give the scores in the order of the classes, or choose the verdict.")
	whichClasses = problem.Define(problem.ChooseLevels,
		"The {{.n}} columns from {{quote .first}} on are not named after the classes. Which class is each, in order? scikit-learn sorts them.")
	otherCount = problem.Define(problem.ChooseLevels,
		"There are {{.n}} columns of scores, but {{.given}} classes were named for them. Name one for each, in order.")
	tooManyClasses = problem.Define(problem.TooLarge, "{{count .n}} classes are more than the limit of {{count .most}}. Merge the rare ones.")
	whichOfMany    = problem.Define(problem.ChooseLabel, "This dataset has many labels. Which of them is to be judged alone?")
	notManyLabels  = problem.Define(problem.BadParameter,
		"This dataset has one class in each row, and no column for each label. Leave out task=multilabel.")
)

// AsksClasses reports whether a question is about which class each column of scores is.
func AsksClasses(question error) bool { return whichClasses.Is(question) || otherCount.Is(question) }

// TooManyClasses is the refusal of more than [table.MaxClasses].
func TooManyClasses(n int) error { return tooManyClasses.With("n", n, "most", table.MaxClasses) }

// takeMany recognises many classes or labels, where the task allows them. For a single one
// among them, it only picks the score.
func (g *Guess) takeMany(choice param.Choice) (took bool, err error) {
	task, given := choice.Task, len(g.Scores) > 0
	insists := task == param.MultiClass || task == param.MultiLabel
	pairs, byPlace := g.pairLabels()
	if own := slices.IndexFunc(pairs, func(c ClassColumns) bool { return c.Truth == g.Label }); own >= 0 {
		if !given {
			g.Scores = []int{pairs[own].Score}
		}
		return false, nil
	}
	switch {
	case !insists && task != param.AutoTask, g.Positive != "" && (given || g.Verdict != 0):
		return false, nil
	case pairs != nil && g.Label == 0:
		g.Task, g.Classes, g.ByPlace, g.Scores, g.mayBeLabels = param.MultiLabel, pairs, byPlace, nil, !insists
		if task != param.MultiLabel && (insists || g.oneHot(g.top.Table)) {
			g.Task = param.MultiClass
		}
	case task == param.MultiLabel:
		return false, noPairs.With().Ask("score", ScoreChoices(&g.top.Header, 0)...)
	default:
		before := g.Roles
		took, err = g.takeClasses(insists && g.Positive == "", choice.Levels)
		if !took && err == nil {
			g.Roles, g.watches, g.twins = before, nil, nil
		}
		if !took {
			return false, err
		}
	}
	if len(g.Classes) > table.MaxClasses {
		return false, TooManyClasses(len(g.Classes))
	}
	if g.Positive != "" {
		return true, g.narrowToPositive()
	}
	g.takeClassNames()
	return true, nil
}

// narrowToPositive reads only that class's column, unless it needs the others for its softmax.
func (g *Guess) narrowToPositive() error {
	var classes []*table.Column
	for _, position := range ScoresOf(g.Classes) {
		classes = append(classes, g.at(position).cells)
	}
	err := g.narrow(g.top.Table, param.Choice{Positive: g.Positive})
	if g.Softmax != nil && (g.Logits == param.True || g.Logits == "" && AreLogits(classes)) {
		g.Logits = param.True
	} else {
		g.Softmax = nil
	}
	return err
}

// ScoresOf lists the positions of some classes' scores.
func ScoresOf(classes []ClassColumns) (positions []int) {
	for _, class := range classes {
		positions = append(positions, class.Score)
	}
	return positions
}

// takeClassNames calls numbered classes by the names in the label's twin, if the top shows them all.
func (g *Guess) takeClassNames() {
	label, names := g.at(g.Label), g.namesOfLabel()
	if names == nil || !g.numbered || g.Rivals != nil || g.Verdict != 0 || len(label.values) != len(g.Classes) {
		return
	}
	named := slices.Clone(g.Classes)
	for i, class := range named {
		at := slices.IndexFunc(label.values, func(v Label) bool { return v.Canonical == class.Name })
		if at < 0 || names.valueBeside(label.values[at]) == "" {
			return
		}
		named[i].Name = names.valueBeside(label.values[at])
	}
	g.Classes, g.numbered = named, false
	g.takeTwin(names)
}

// oneHot reports whether no row of a table in memory has two labels, or none.
func (g *Guess) oneHot(t *table.Table) bool {
	ones, known := make([]int, t.Rows), slices.Repeat([]bool{true}, t.Rows)
	for _, class := range g.Classes {
		c := t.HeldAt(class.Truth)
		values, isOne := c.Categories(), []bool(nil)
		for row := range ones {
			value := values.Of(row)
			if value == len(isOne) {
				isOne = append(isOne, ClassOf(Canonical(values.First[value].String()), "") == Positive)
			}
			known[row] = known[row] && values.First[value].Type != table.Blank
			if isOne[value] {
				ones[row]++
			}
		}
	}
	for row, n := range ones {
		if n != 1 && known[row] {
			return false
		}
	}
	return true
}

// confirmMany holds what the top suggested to the whole table.
func (g *Guess) confirmMany(t *table.Table) {
	if g.mayBeLabels && g.Task == param.MultiClass && !g.oneHot(t) {
		g.Task = param.MultiLabel
	}
	g.NumberClasses(t.HeldAt(g.Label))
}

// NumberClasses settles, from all the labels, whether classes that were matched by place count from 0 or 1.
func (g *Guess) NumberClasses(labels *table.Column) {
	if g.numbered && g.Task == param.MultiClass {
		g.numberClasses(labels)
	}
}

// narrow turns many classes or labels into the one that a choice names against the rest, if it does.
func (r *Roles) narrow(t *table.Table, c param.Choice) error {
	hasTruths := len(r.Classes) > 0 && r.Classes[0].Truth != 0
	switch {
	case c.Positive != "" || c.Task == param.Binary || hasTruths && r.Label != 0:
	case c.Task == param.MultiLabel && !hasTruths:
		return notManyLabels.With().Ask("task")
	default:
		if c.Task == param.MultiLabel || c.Task == param.MultiClass {
			r.Task = c.Task
		}
		return nil
	}
	classes, isOneOfMany := r.Classes, r.Task == param.MultiClass
	at := slices.IndexFunc(classes, func(class ClassColumns) bool {
		if hasTruths && r.Label != 0 {
			return class.Truth == r.Label
		}
		return SameClass(class.Name, c.Positive)
	})
	r.Task, r.Classes, r.ByPlace, r.Levels, r.Scores, r.Rivals = "", nil, false, nil, nil, nil
	if at < 0 && hasTruths && r.Label == 0 {
		var names []string
		for _, class := range classes {
			names = append(names, t.Name(class.Truth))
		}
		return whichOfMany.With().Ask("label", names...)
	}
	if at < 0 && (c.Positive != "" || hasTruths) && len(classes) > 0 && len(c.Scores) == 0 {
		return notKept.With("positive", c.Positive).Ask("score")
	}
	if len(classes) > 0 {
		// With no class named, the dataset asks for one before it uses the scores.
		class := classes[max(at, 0)]
		if at < 0 && len(classes) == 2 && ClassOf(Canonical(classes[1].Name), "") == Positive {
			class = classes[1]
		}
		r.Scores, r.Verdict = []int{class.Score}, 0
		if isOneOfMany {
			r.Softmax = [][]int{ScoresOf(classes)}
		}
		if hasTruths && r.Label == 0 {
			r.Label, r.Positive = class.Truth, ""
		}
	}
	return nil
}
