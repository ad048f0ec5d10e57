package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
)

// wording is what a report says differently for two classes, many classes and many labels.
type wording interface {
	// overview says how many cases there are, and which columns they are from.
	overview(d *analysis.Description) i18n.Message
	// sentence says what the threshold does, and lead is the first thing to say of the results.
	sentence(r *analysis.Results) i18n.Message
	lead(r *analysis.Results) i18n.Message
	// quality is the finding that says how good the model is.
	quality(r *analysis.Results) Finding
	// goal says how the threshold was chosen, for a view that has a goal.
	goal(r *analysis.Results, sought i18n.Message) i18n.Message
	warnings(r *analysis.Results) []problem.Note
	method(r *analysis.Results) i18n.Message
	// sections holds the task's own numbers, and brief those that fit a screen.
	brief(l i18n.Reader, r *analysis.Results) []Section
	sections(l i18n.Reader, r *analysis.Results) []Section
	// beside compares the baseline's numbers with those of now.
	beside(l i18n.Reader, r *analysis.Results) Table
	// certainty says how far the focus model's chief rate could be off, and intervals gives its estimates.
	certainty(r *analysis.Results) i18n.Message
	intervals(l i18n.Reader, r *analysis.Results) Table
	// groupColumns adds those that describe a group, before its rates.
	groupColumns(l i18n.Reader, t *Table, groups []analysis.Group)
	// listing says what a list of cases holds, and outcomeColumns adds those that say how each fared.
	listing(r *analysis.Results, cases float64) (title i18n.Phrase, holds i18n.Message)
	outcomeColumns(l i18n.Reader, t *Table, r *analysis.Results)
	// code gives the threshold in a form to copy.
	code(l i18n.Reader, r *analysis.Results) []Code
	// fill adds the task's part of the JSON. It returns the part that requirements speak of.
	fill(l i18n.Reader, out *JSON, r *analysis.Results) (judged any)
}

func wordingOf(d *analysis.Description) wording {
	switch d.Task() {
	case param.MultiClass:
		return manyClasses{}
	case param.MultiLabel:
		return manyLabels{}
	}
	if d.IsBlind() {
		return blind{}
	}
	return twoClasses{}
}

// Sentence says what the threshold does.
func Sentence(r *analysis.Results) i18n.Message { return wordingOf(r.Data).sentence(r) }

// Lead says what the model does, and how its threshold was chosen.
func Lead(r *analysis.Results) i18n.Message {
	return i18n.Sentences(wordingOf(r.Data).lead(r), Money(r), Goal(r))
}

// Certainty says how far the focus model's chief rate could be off.
func Certainty(r *analysis.Results) i18n.Message {
	if !r.Point.HasIntervals() {
		return WhyNoIntervals(r.Data)
	}
	return wordingOf(r.Data).certainty(r)
}

// IntervalTable gives the focus model's chief estimates.
func IntervalTable(l i18n.Reader, r *analysis.Results) Table {
	return wordingOf(r.Data).intervals(l, r)
}

// Code is a text to copy into a program.
type Code struct {
	ID, Label, Text string
	// Bare, unless empty, is the text without its comments.
	Bare string
	// IsDetail marks one that a report may leave out.
	IsDetail bool
}

// RuleCode gives the threshold in each form that can be copied.
func RuleCode(l i18n.Reader, r *analysis.Results) []Code { return wordingOf(r.Data).code(l, r) }
