// Package controls works out what a form offers: the roles that each column could take, and the values
// to filter by. Its results are plain values, which hold no rows.
package controls

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

// Offer is a dataset's roles as a form shows them: what each is, and what it could be.
type Offer struct {
	Table *table.Header
	// Question is what keeps the roles from giving a dataset, if anything.
	Question *problem.Error
	// Picks has an entry for each single option that is worth a control.
	Picks []Pick
	// Scores lists the columns that could be scores, and Ticked those that are.
	Scores, Ticked []string
	// Levels lists the values of a text score, and Order has them as chosen or
	// suggested, with an empty place for each that has none yet.
	Levels, Order []string
	// Many means that the scores are those of many classes or labels, and not for ticking.
	Many bool
	// OfClasses means that the levels name columns of scores.
	OfClasses bool

	chosen      roles.Roles
	hasUnscored bool
}

// Pick is a choice of one value.
type Pick struct {
	Option string
	// Value is empty while it is to be chosen.
	Value   string
	Choices []string
	// Others are possible too, but unlikely.
	Others []string
	// IsTyped means that it is a number, with no choices.
	IsTyped bool
	// IsInDoubt means that it is worth an answer, though the roles give a dataset without one.
	IsInDoubt bool
	// Clears lists the options that a change here makes meaningless.
	Clears []string
}

// NewOffer describes the roles of a dataset, which may have an open question.
func NewOffer(d *dataset.Description, question *problem.Error) *Offer {
	t, r := &d.Header, d.Chosen
	o := &Offer{Table: t, Question: question, chosen: r, Scores: roles.ScoreChoices(t, r.Label)}
	for _, position := range r.Scores {
		o.hasUnscored = o.hasUnscored || r.Task == "" && t.At(position) != nil && t.At(position).Missing > 0
		o.Ticked = append(o.Ticked, t.Name(position))
	}
	o.Scores = withAll(o.Scores, o.Ticked...)
	if r.Task != "" || d.Saved.Task != "" || len(d.Labels) > 2 || o.Asks("task") || o.Asks("label") {
		o.add("task", string(cmp.Or(r.Task, param.Binary)), []string{string(param.Binary), string(param.MultiClass), string(param.MultiLabel)},
			"label", "positive", "score", "level", "verdict")
	}
	if r.Task != "" || r.Verdict != 0 || r.Suspect != 0 {
		o.offerColumn("verdict", r.Verdict, func(c table.Info) bool {
			return c.Position == r.Suspect || r.IsVerdict(c.Position) || roles.SaysPrediction(c.Name) && !r.Has(c.Position)
		})
		if last := len(o.Picks) - 1; r.Rivals != nil && r.Verdict != 0 {
			o.Picks[last].Value, o.Picks[last].Choices = param.Auto, append(o.Picks[last].Choices, param.Auto)
		}
	}
	o.Many = r.Task != "" && !o.Asks("score")
	switch {
	case o.Many && r.Label != 0:
		o.offerLabel(&dataset.Description{}) // with no positive label to pick
	case !o.Many && r.Lists == nil:
		o.offerLabel(d)
	}
	o.offerMarks(d)
	o.offerRowRoles()
	o.offerDesign(d)
	o.offerPartialTruth(d)
	if !o.Many {
		o.offerModelRoles()
	}
	if r.Dates != "" || slices.ContainsFunc(t.Columns, func(c table.Info) bool { return c.EitherOrder }) {
		o.add("dates", string(r.Dates), []string{string(table.DayFirst), string(table.MonthFirst)})
	}
	o.offerLevels(d)
	return o
}

// offerMarks offers the softmax, and the marks for "not known", where they could matter.
func (o *Offer) offerMarks(d *dataset.Description) {
	r := o.chosen
	if d.HasSoftmax || r.Logits == param.True {
		o.add("logits", param.True, []string{param.True, param.False})
	} else if r.Logits != "" || r.RivalLogits(o.Table) != nil {
		o.add("logits", param.False, []string{param.True, param.False})
	}
	marks := []string{param.Auto, param.None}
	if slices.Contains(d.Labels, "-1") && len(d.Labels) > 2 {
		marks = append(marks, "-1")
	}
	if len(r.Unknowns) == 1 {
		o.add("na", r.Unknowns[0], marks)
	} else if r.Unknowns == nil && (d.HasUnknownMarks || len(marks) > 2) {
		o.add("na", param.Auto, marks)
	}
}

// offerRowRoles offers the columns that could say how a row counts.
func (o *Offer) offerRowRoles() {
	r, columns := o.chosen, o.Table.Columns
	isNumeric := func(c table.Info) bool { return c.Type == table.Number }
	isLast := func(c table.Info) bool { return c.Position == columns[len(columns)-1].Position }
	offer := func(option string, position int, suits func(table.Info) bool) {
		o.offerColumn(option, position, func(c table.Info) bool {
			return suits(c) && !r.IsScore(c.Position) && !r.IsClassTruth(c.Position)
		})
	}
	offer("group", r.Group, func(c table.Info) bool { return c.Distinct >= 2 && c.Distinct <= dataset.MaxGroups })
	offer("amount", r.Amount, func(c table.Info) bool { return isNumeric(c) || c.Type == table.Text && roles.SaysAmount(c.Name) })
	offer("weight", r.Weight, isNumeric)
	isInDoubt := slices.ContainsFunc(r.Remarks, func(remark roles.Remark) bool { return remark.Code == warning.UnusedWeight })
	if last := len(o.Picks) - 1; isInDoubt && last >= 0 && o.Picks[last].Option == "weight" {
		o.Picks[last].Value, o.Picks[last].IsInDoubt = "", true
	}
	offer("counts", r.Counts, func(c table.Info) bool { return isNumeric(c) && (roles.SaysCount(c.Name) || isLast(c)) })
}

// offerPartialTruth offers what matters where some cases' truth is not known.
func (o *Offer) offerPartialTruth(d *dataset.Description) {
	r := o.chosen
	if d.Unlabelled > d.Lost && d.Rows() > 0 || r.Unlabelled != "" {
		o.add("unlabelled", cmp.Or(r.Unlabelled, param.KeepUnlabelled), []string{param.KeepUnlabelled, param.SkipUnlabelled})
	}
	isFree := func(c table.Info) bool { return c.Type == table.Number && !r.Has(c.Position) }
	o.offerColumn("label_chance", r.LabelChance, func(c table.Info) bool { return isFree(c) && d.Unlabelled > d.Lost && d.Rows() > 0 })
	o.offerColumn("time", r.Time, func(c table.Info) bool { return isFree(c) && !o.Many && roles.SaysFollowUp(c.Name, d.Label) })
	if r.Time != 0 || r.Horizon > 0 {
		o.Picks = append(o.Picks, Pick{Option: "horizon", IsTyped: true})
		if r.Horizon > 0 {
			o.Picks[len(o.Picks)-1].Value = number.Exact(r.Horizon)
		}
	}
}

// offerModelRoles offers what matters where a file may have several models.
func (o *Offer) offerModelRoles() {
	r := o.chosen
	o.offerColumn("model_column", r.ModelColumn, func(c table.Info) bool {
		hasFewNames := c.Type == table.Text && c.Distinct >= 2 && c.Distinct <= roles.MaxModels
		return c.Position == r.Stack || hasFewNames && !r.IsScore(c.Position)
	})
	o.offerMissing()
}

func (o *Offer) offerMissing() {
	r := o.chosen
	missing, choices := cmp.Or(r.MissingAs, "all"), []string{"all"}
	if r.MissingEach {
		missing = param.MissingEach
	}
	if len(r.Scores) > 1 || r.MissingEach {
		choices = append(choices, param.MissingEach)
	}
	if r.MissingAs != "" || o.hasUnscored {
		choices = append(choices, param.MissingFlag, param.MissingClear)
	}
	if len(choices) > 1 {
		o.add("missing", missing, choices)
	}
}

// Asks reports whether the question is about an option.
func (o *Offer) Asks(option string) bool { return o.Question != nil && o.Question.Parameter == option }

// Pick returns an option's choices, if it has any.
func (o *Offer) Pick(option string) (pick Pick, offered bool) {
	i := slices.IndexFunc(o.Picks, func(p Pick) bool { return p.Option == option })
	if i < 0 {
		return pick, false
	}
	return o.Picks[i], true
}

// Ask replaces the question, as when the whole file raises one that its top did not.
func (o *Offer) Ask(question *problem.Error) {
	o.Question = question
	for i, pick := range o.Picks {
		if o.Asks(pick.Option) && len(question.Choices) > 0 {
			o.Picks[i].Value, o.Picks[i].Choices = "", withAll(question.Choices, pick.Choices...)
		}
	}
	if o.Asks("level") {
		o.offerLevels(&dataset.Description{})
	}
}

func (o *Offer) add(option, value string, choices []string, clears ...string) {
	if o.Asks(option) && o.Question.Code != problem.TooLarge && o.Question.Code != problem.OneClass {
		value = ""
	}
	o.Picks = append(o.Picks, Pick{Option: option, Value: value, Choices: withAll(choices, value), Clears: clears})
}

func (o *Offer) offerLabel(d *dataset.Description) {
	label := o.Table.Name(o.chosen.Label)
	choices := roles.LabelChoices(o.Table)
	if !o.Many {
		choices = append(choices, param.None)
	}
	if o.chosen.NoTruth {
		label = param.None
	}
	o.add("label", label, choices, "positive")
	pick := &o.Picks[len(o.Picks)-1]
	likely := pick.Choices
	pick.Others = withAll(likely, o.Table.Names()...)[len(likely):]
	positive := d.Positive
	if positive == "" {
		positive = usertext.Clean(o.chosen.Positive)
	}
	if labels := d.Labels; o.chosen.Label != 0 && (len(labels) > 1 || positive != "") {
		o.add("positive", positive, labels)
		if len(o.chosen.Families) > 0 {
			o.Picks[len(o.Picks)-1].Clears = []string{"score"}
		}
	}
}

func (o *Offer) offerColumn(option string, position int, suits func(table.Info) bool) {
	choices := []string{param.None}
	for _, c := range o.Table.Columns {
		if c.Position == position || c.Position != o.chosen.Label && suits(c) {
			choices = append(choices, c.Name)
		}
	}
	value := param.None
	if position != 0 {
		value = o.Table.Name(position)
	}
	if len(choices) > 1 || o.Asks(option) {
		o.add(option, value, choices, map[string][]string{"weight": {"counts"}, "counts": {"weight"}, "time": {"horizon"}}[option]...)
	}
}

func (o *Offer) offerLevels(d *dataset.Description) {
	switch {
	case o.Asks("level") && len(o.Question.Choices) > 0:
		o.Levels, o.Order = o.Question.Choices, slices.Clone(o.chosen.Levels)
		if ordered, usual := roles.InUsualOrder(o.Levels); usual && len(o.Order) == 0 {
			o.Order = ordered
		}
		o.OfClasses = roles.AsksClasses(o.Question)
		if o.OfClasses && len(o.chosen.Levels) == 0 {
			o.Order, o.Many = o.Levels, true
		}
		o.Levels = withAll(o.Levels, o.Order...)
		o.Order = append(o.Order, make([]string, max(0, len(o.Levels)-len(o.Order)))...)
	case o.chosen.ByPlace && o.chosen.Task == param.MultiClass && o.chosen.Label != 0 && len(d.ClassNames) <= dataset.MaxGroups:
		o.Levels, o.Order, o.OfClasses = d.ClassNames, d.ClassNames, true
	case o.Asks("level"), d.HasLevels():
		o.Levels, o.Order = withAll(nil, o.chosen.Levels...), o.chosen.Levels
	}
}

// withAll adds to a list the values that it lacks.
func withAll(list []string, values ...string) []string {
	list, has := slices.Clone(list), map[string]bool{"": true}
	for _, value := range list {
		has[value] = true
	}
	for _, value := range values {
		if !has[value] {
			list, has[value] = append(list, value), true
		}
	}
	return list
}

// RoleOf returns the option that gives a column its role, if it has one.
func (o *Offer) RoleOf(position int) string { return o.chosen.OptionOf(position) }

// offerDesign offers the columns that could say which rows belong together.
func (o *Offer) offerDesign(d *dataset.Description) {
	r, all := o.chosen, o.Table.WithUnlisted()
	choices := func(suits func(table.Info) bool) []string {
		names := []string{param.None}
		for _, c := range all.Columns {
			if !r.IsScore(c.Position) && c.Position != r.Label && !r.IsClassTruth(c.Position) && suits(c) {
				names = append(names, c.Name)
			}
		}
		return names
	}
	likely := append(r.NamedIDs(all), r.Units...)
	clusters := choices(func(c table.Info) bool {
		return slices.Contains(likely, c.Position) || c.Type == table.Text && c.Distinct != 1 || c.Distinct >= metrics.FewestClusters
	})
	cluster := cmp.Or(all.Name(r.Cluster), param.None)
	if d.Cluster != nil {
		cluster = d.Cluster.Column
	} else if r.Cluster == 0 && len(likely) > 0 { // a preview has only the first rows, and an id may repeat later
		cluster = param.Auto
	}
	if len(clusters) > 1 || cluster != param.None {
		o.add("cluster", cluster, clusters, "per_cluster")
	}
	if d.Cluster != nil || r.PerCluster != "" {
		o.add("per_cluster", cmp.Or(r.PerCluster, param.None), []string{param.None, param.ByMean, param.ByHighest, param.ByLowest})
	}
	if folds := (roles.Roles{}).Folds(o.Table); folds != nil || r.Fold > 0 {
		fold := param.None
		if chosen := r.Folds(o.Table); chosen != nil {
			fold = all.Name(chosen[0])
		}
		o.add("fold", fold, choices(func(c table.Info) bool { return slices.Contains(folds, c.Position) }))
	}
}

// RowPick is one of the picks that say how a row counts, such as amount. It is quicker than a whole offer.
func RowPick(d *dataset.Description, option string) (pick Pick, offered bool) {
	o := &Offer{Table: &d.Header, chosen: d.Chosen}
	o.offerRowRoles()
	return o.Pick(option)
}
