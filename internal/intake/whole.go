package intake

import (
	"context"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// A file whose lists must be unfolded, that is joined to its truth, or whose top leaves a question, is
// read whole. Its roles are then guessed from the table in memory.

func (f *opened) everything(ctx context.Context, nests []nest) (t *table.Table, err error) {
	f.Lists = slices.DeleteFunc(f.Lists, func(name string) bool {
		return slices.ContainsFunc(nests, func(n nest) bool {
			return slices.ContainsFunc(n.positions, func(position int) bool { return f.top.Name(position) == name })
		})
	})
	isRead := func(c table.Info) bool { return !slices.Contains(f.Lists, c.Name) }
	if f.onlyTop {
		return unnest(f.top.Only(isRead), nests, f.Hold)
	}
	specs := slices.DeleteFunc(slices.Clone(f.specs), func(s table.Spec) bool { return !isRead(s.Info) })
	t, err = f.fetch(ctx, specs, source.Request{SkipInvalid: f.Choice.SkipInvalid})
	if err != nil {
		return nil, err
	}
	return unnest(t, nests, f.Hold)
}

// nestsToUnfold leaves lists alone if the file has its scores without them.
func (f *opened) nestsToUnfold(question error) []nest {
	nests := nestsIn(f.top)
	needed := func(n nest) bool {
		return n.spread || n.parallel || problem.Is(question, problem.NoSuchColumn) ||
			len(f.Choice.Scores) == 0 && !f.guess.HasScores(roles.SaysScore(n.name))
	}
	if f.Truth == nil && !slices.ContainsFunc(nests, needed) {
		return nil
	}
	return nests
}

// inMemory opens a table that has been read, and joins it to any truth.
func (o Options) inMemory(ctx context.Context, from source.File, t *table.Table) (f *opened, err error) {
	f = &opened{File: &from, Options: o, whole: t}
	top := roles.Top{HasHeader: from.HasHeader, OneClass: o.OneList, Lists: from.Lists, Offered: from.Scores}
	if o.Truth != nil {
		j, err := joinTruth(t, o.Truth, o.On)
		if err != nil {
			return nil, err
		}
		f.whole, f.joined, top.TruthFrom, top.HasHeader = j.Table, &j.Joining, j.truthFrom, true
		f.Choice.Scores = slices.Clone(f.Choice.Scores)
		for _, name := range append(pointersTo(f.Choice.Scores), &f.Choice.Verdict) {
			isAskedToo := slices.ContainsFunc(o.Choice.Scores, func(other string) bool { return strings.EqualFold(other, *name+roles.Predicted) })
			if _, err := j.Find("score", *name+roles.Predicted); err == nil && *name != "" && !isAskedToo {
				*name += roles.Predicted
			}
		}
	}
	if f.top, err = f.whole.Top(ctx); err != nil {
		return nil, err
	}
	for _, c := range f.top.Columns {
		f.specs = append(f.specs, table.Spec{Info: c})
	}
	f.Top, f.Notes, f.Complete = nil, nil, f.top.Rows == f.whole.Rows && (from.Complete || !o.onlyTop || o.Truth != nil)
	top.Table, top.Complete = f.top, f.Complete
	f.guess, err = roles.NewGuess(top, f.Choice)
	return f, err
}

func pointersTo(names []string) (pointers []*string) {
	for i := range names {
		pointers = append(pointers, &names[i])
	}
	return pointers
}

// needsMoreThanTop reports whether the rest of the file could answer a question, or change its choices.
func (f *opened) needsMoreThanTop(question error) bool {
	asksForColumn := problem.Is(question, problem.ChooseLabel) || problem.Is(question, problem.ChooseScore)
	if f.MayGrow && question == nil {
		_, _, question = f.asked()
	}
	return !f.Complete && (asksForColumn || f.MayGrow && (question != nil || f.onlyTop))
}

// lookFurther guesses again from all of the file. If that cannot be read, what the top gave stands.
func (f *opened) lookFurther(ctx context.Context, question error) (*opened, error) {
	reading := *f
	reading.onlyTop, reading.guess = false, nil
	t, err := reading.everything(ctx, nil)
	switch {
	case err != nil && (problem.From(err) == nil || problem.Is(err, problem.Busy)):
		return nil, err
	case err != nil || question == nil:
		return f, question
	}
	again, question := reading.inMemory(ctx, *f.File, t)
	if again != nil && f.onlyTop {
		again.Complete = false // it may have been given only the file's start
	}
	return again, question
}
