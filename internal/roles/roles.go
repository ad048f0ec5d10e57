// Package roles says which column of a table is what, and asks when that is not
// plain. It is internal to the application.
package roles

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

// MaxModels limits the scores that are compared at once.
const MaxModels = 50

// Roles is a choice of columns, each by its position in the file, or 0. It is stored.
type Roles struct {
	Label int `json:"label"`
	// Positive is empty if the labels are plain.
	Positive     string   `json:"positive,omitempty"`
	Scores       []int    `json:"scores"`
	Levels       []string `json:"levels,omitempty"`
	Weight       int      `json:"weight,omitempty"`
	Counts       int      `json:"counts,omitempty"`
	Amount       int      `json:"amount,omitempty"`
	Group        int      `json:"group,omitempty"`
	ModelColumn  int      `json:"model_column,omitempty"`
	MissingEach  bool     `json:"missing_each,omitempty"`
	SkipInvalid  bool     `json:"skip_invalid,omitempty"`
	RankCensored bool     `json:"rank_censored,omitempty"`

	// NoTruth means that there is no label column, and that none is to be sought.
	NoTruth bool `json:"no_truth,omitempty"`
	// Unlabelled and Horizon are as in a choice.
	Unlabelled  string  `json:"unlabelled,omitempty"`
	LabelChance int     `json:"label_chance,omitempty"`
	Time        int     `json:"time,omitempty"`
	Horizon     float64 `json:"horizon,omitempty"`

	Dates table.DateOrder `json:"dates,omitempty"`
	// MissingAs is empty if a case with no score is skipped, and otherwise as in a choice.
	MissingAs string `json:"missing_as,omitempty"`

	// Cluster and Fold may be NoColumn. PerCluster is as in a choice.
	Cluster    int    `json:"cluster,omitempty"`
	Fold       int    `json:"fold,omitempty"`
	PerCluster string `json:"per_cluster,omitempty"`

	// Task is empty for two classes. For many, Classes has each one's columns, unless there are only
	// verdicts; Scores then has at most the confidence in those.
	Task    param.Task     `json:"task,omitempty"`
	Classes []ClassColumns `json:"classes,omitempty"`
	// ByPlace means that the scores were matched to the classes by their order.
	ByPlace bool `json:"by_place,omitempty"`
	Verdict int  `json:"verdict,omitempty"`
	// Rivals has each model of many classes, if there are several. Verdict and Classes are then one of theirs.
	Rivals []Rival `json:"rivals,omitempty"`
	// Lists is set if the label only says which of two lists a row came from.
	Lists *Lists `json:"lists,omitempty"`

	// Logits and Unknowns are as in a choice.
	Logits   string   `json:"logits,omitempty"`
	Unknowns []string `json:"unknowns,omitempty"`
	// Softmax has, for each score that is one class's among several, the columns of them all.
	Softmax [][]int `json:"softmax,omitempty"`

	Hints
}

// Hints is what guessing leaves for later. They give no column a role.
type Hints struct {
	// Suspect looks like the verdict that the score is the confidence in.
	Suspect int `json:"suspect,omitempty"`
	// Predictions look like the labels that were predicted from the scores, and so may tell their threshold.
	Predictions []int `json:"predictions,omitempty"`
	// Focus is the score to show first, if not the first.
	Focus int `json:"focus,omitempty"`
	// IDs may tell which rows of stacked models are one case.
	IDs []int `json:"ids,omitempty"`
	// Stack seems to tell stacked models apart, and does so if it holds several.
	Stack int `json:"stack,omitempty"`
	// Units are ids by their values, whatever their names: rows that share one have the same label.
	Units []int `json:"units,omitempty"`
	// Families are sets of columns with a score for each class. The scores that
	// came from them follow the positive label.
	Families [][]Member `json:"families,omitempty"`
	// Remarks are notes on a guess. Each holds until its option is given.
	Remarks []Remark `json:"remarks,omitempty"`
}

// Role is one that a single column takes.
type Role struct {
	Option string
	// Column points to its position among some roles, and Named to its name in a choice.
	Column func(*Roles) *int
	Named  func(*param.Choice) *string
	// IsOfRows means that it says how a row counts, and so holds for every task.
	IsOfRows bool
}

// Single lists them all. A new one is a field of [Roles], and an entry here.
var Single = []Role{
	{"label", func(r *Roles) *int { return &r.Label }, func(c *param.Choice) *string { return &c.Label }, false},
	{"verdict", func(r *Roles) *int { return &r.Verdict }, func(c *param.Choice) *string { return &c.Verdict }, false},
	{"model_column", func(r *Roles) *int { return &r.ModelColumn }, func(c *param.Choice) *string { return &c.ModelColumn }, false},
	{"weight", func(r *Roles) *int { return &r.Weight }, func(c *param.Choice) *string { return &c.Weight }, true},
	{"counts", func(r *Roles) *int { return &r.Counts }, func(c *param.Choice) *string { return &c.Counts }, true},
	{"amount", func(r *Roles) *int { return &r.Amount }, func(c *param.Choice) *string { return &c.Amount }, true},
	{"group", func(r *Roles) *int { return &r.Group }, func(c *param.Choice) *string { return &c.Group }, true},
	{"label_chance", func(r *Roles) *int { return &r.LabelChance }, func(c *param.Choice) *string { return &c.LabelChance }, true},
	{"time", func(r *Roles) *int { return &r.Time }, func(c *param.Choice) *string { return &c.Time }, true},
}

// Member is a column of a family. It may not have been kept.
type Member struct {
	Position int    `json:"position"`
	Name     string `json:"name"`
}

// Lists says where each class's scores were.
type Lists struct {
	// Headings has the negatives' column and the positives', if one file held both.
	Headings [2]string `json:"headings"`
}

// Remark is a note about an option.
type Remark struct {
	problem.Note
	Option string `json:"option"`
}

// Has reports whether a column has a role.
func (r Roles) Has(position int) bool { return r.OptionOf(position) != "" }

// OptionOf returns the option that gives a column its role, if it has one.
func (r Roles) OptionOf(position int) string {
	for _, role := range Single {
		if *role.Column(&r) == position {
			return role.Option
		}
	}
	switch {
	case r.IsClassTruth(position):
		return "label"
	case r.IsVerdict(position):
		return "verdict"
	case r.IsScore(position):
		return "score"
	}
	return ""
}

// IsVerdict reports whether a column is some model's predicted labels.
func (r Roles) IsVerdict(position int) bool {
	return position == r.Verdict || slices.ContainsFunc(r.Rivals, func(m Rival) bool { return m.Verdict == position })
}

// IsScore reports whether a column is a model's scores, or a class's.
func (r Roles) IsScore(position int) bool {
	isIt := func(c ClassColumns) bool { return c.Score == position }
	return slices.Contains(r.Scores, position) || slices.ContainsFunc(r.Classes, isIt) ||
		slices.ContainsFunc(r.Rivals, func(m Rival) bool { return slices.ContainsFunc(m.Classes, isIt) }) ||
		slices.ContainsFunc(r.Softmax, func(family []int) bool { return slices.Contains(family, position) })
}

// IsClassTruth reports whether a column is the truth of one class or label among many.
func (r Roles) IsClassTruth(position int) bool {
	isIt := func(c ClassColumns) bool { return c.Truth == position }
	return len(r.Classes) > 0 && r.Classes[0].Truth != 0 && slices.ContainsFunc(r.Classes, isIt)
}

var (
	labelAsScore = problem.Define(problem.ChooseScore,
		"Column {{quote .column}} is the label, so it cannot be a score too. Which column holds the scores?")
	tooManyModels = problem.Define(problem.TooLarge, "{{count .n}} models are more than the limit of {{.most}}. Choose fewer.")
	notKept       = problem.Define(problem.ChooseScore,
		"The file has a probability for each class, and that of {{quote .positive}} was not kept or is not named for it. "+
			"Which column should be the score?")
	weightAndCounts = problem.Define(problem.BadParameter,
		"A row can have a weight or stand for a number of cases, but not both. Choose one of them.")
	idleLevels = problem.Define(problem.BadParameter,
		"{{.parameter}} orders a score that is text, but every chosen score holds numbers. Leave it out.")
	manyNeedTruth = problem.Define(problem.BadParameter,
		"Many classes or labels need some true labels. Without any, read the file as two classes, and choose one class’s score.")
	levelTwice = problem.Define(problem.BadParameter, "{{.parameter}} has {{quote .level}} twice. Give each value once.")
)

// TooManyModels is the refusal of more than [MaxModels].
func TooManyModels(models int, option string) error {
	return tooManyModels.With("n", models, "most", MaxModels).Ask(option)
}

// With lays a choice over the roles. It returns what it has settled even with a problem.
func (r Roles) With(t *table.Table, c param.Choice) (Roles, error) {
	before := r
	for _, role := range Single {
		wanted := *role.Named(&c)
		if wanted == "" || wanted == param.Auto && role.Option == "verdict" {
			continue
		}
		position, err := t.Find(role.Option, wanted)
		if err != nil && wanted != param.None {
			return r, err
		}
		*role.Column(&r) = position
		r.forget(role.Option)
	}
	if c.Label != "" {
		r.NoTruth = r.Label == 0
	}
	if c.Time != "" && r.Time != before.Time {
		r.Horizon = 0
	}
	r.Horizon, r.Unlabelled = cmp.Or(c.Horizon, r.Horizon), cmp.Or(c.Unlabelled, r.Unlabelled)
	if r.Verdict != before.Verdict {
		r.Rivals = nil
	}
	r.focusOn(c.Focus)
	r.Logits = cmp.Or(c.Logits, r.Logits)
	if len(c.Unknowns) > 0 {
		r.Unknowns = c.Unknowns
	}
	if c.ModelColumn != "" && r.ModelColumn == 0 {
		r.Stack = 0
	}
	if err := r.takeDesign(&t.Header, c); err != nil {
		return r, err
	}
	if r.Label != before.Label {
		r.Positive, r.Families, r.Lists = "", nil, nil
	}
	r.Positive = cmp.Or(c.Positive, r.Positive)
	r.Dates = cmp.Or(table.DateOrder(c.Dates), r.Dates)
	r.SkipInvalid = c.SkipInvalid || r.SkipInvalid
	if c.Weight == "" && r.Counts != before.Counts && r.Counts != 0 { // a new one of these two takes the other's place
		r.Weight = 0
	} else if c.Counts == "" && r.Weight != before.Weight && r.Weight != 0 {
		r.Counts = 0
	}
	r.RankCensored = c.RankCensored || r.RankCensored
	if r.Counts != 0 {
		r.forget("weight")
		if r.Weight != 0 {
			return r, weightAndCounts.With().Ask("weight", param.None)
		}
	}
	if c.Missing != "" {
		r.MissingEach, r.MissingAs = c.Missing == param.MissingEach, ""
	}
	if c.Missing == param.MissingFlag || c.Missing == param.MissingClear {
		r.MissingAs = c.Missing
	}
	if r.NoTruth && (r.Task != "" || c.Task == param.MultiClass || c.Task == param.MultiLabel) {
		return r, manyNeedTruth.With().Ask("task", string(param.Binary))
	}
	if r.Task != "" {
		if err := r.narrow(t, c); err != nil || r.Task != "" {
			return r, err
		}
	}
	err := r.takeScores(t, c, before)
	if err == nil {
		err = r.takeLevels(t, c.Levels)
	}
	return r, err
}

func (r *Roles) forget(option string) {
	r.Remarks = slices.DeleteFunc(slices.Clone(r.Remarks), func(remark Remark) bool { return remark.Option == option })
}

func (r *Roles) takeScores(t *table.Table, c param.Choice, before Roles) error {
	r.Scores = slices.Clone(r.Scores)
	if len(c.Scores) > 0 {
		r.Scores, r.Families, r.Softmax = nil, nil, nil
	} else if len(r.Scores) > 1 {
		r.Scores = slices.DeleteFunc(r.Scores, func(position int) bool { return position == r.Label })
	}
	for _, name := range c.Scores {
		position, err := t.Find("score", name)
		if err != nil {
			return err
		}
		if !slices.Contains(r.Scores, position) {
			r.Scores = append(r.Scores, position)
		}
	}
	if len(c.Scores) > 0 && !slices.Equal(r.Scores, before.Scores) {
		r.Focus = 0
		r.forget("score")
		r.forget("verdict")
	}
	for _, family := range r.Families {
		at := slices.IndexFunc(r.Scores, func(position int) bool {
			return slices.ContainsFunc(family, func(m Member) bool { return m.Position == position })
		})
		if r.Positive == before.Positive || at < 0 {
			continue
		}
		r.Scores[at] = positivesColumn(family, Canonical(r.Positive))
		if t.At(r.Scores[at]) == nil {
			r.Scores = nil
			return notKept.With("positive", r.Positive).Ask("score", ScoreChoices(&t.Header, r.Label)...)
		}
	}
	if c.Logits == param.True && r.Softmax == nil {
		r.joinLogits(&t.Header)
	}
	switch {
	case slices.Contains(r.Scores, r.Label):
		r.Scores = slices.DeleteFunc(r.Scores, func(position int) bool { return position == r.Label })
		return labelAsScore.With("column", t.Name(r.Label)).Ask("score", ScoreChoices(&t.Header, r.Label)...)
	case len(r.Scores) > MaxModels:
		return TooManyModels(len(r.Scores), "score")
	}
	return nil
}

func (r *Roles) takeLevels(t *table.Table, levels []string) error {
	if len(levels) == 0 {
		return nil
	}
	r.Levels = levels
	for i, level := range levels {
		if slices.ContainsFunc(levels[:i], func(earlier string) bool { return usertext.Fold(earlier) == usertext.Fold(level) }) {
			return levelTwice.With("parameter", "level", "level", level).Ask("level")
		}
	}
	if len(r.Scores) > 0 && !slices.ContainsFunc(r.Scores, func(position int) bool { return t.At(position).Type == table.Text }) {
		return idleLevels.With("parameter", "level").Ask("level")
	}
	return nil
}

func remark(option string, code warning.Code, text i18n.Message) Remark {
	return Remark{problem.Note{Code: code, Message: text}, option}
}
