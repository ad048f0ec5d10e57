package intake

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/roclab/roclab/internal/formats"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// A file whose lists must be unfolded, that is joined to its truth, or that comes in parts, is
// read whole. Its roles are then guessed from the table in memory.

// readWhole reads every column of a file, and unfolds any lists of scores.
func (o Options) readWhole(ctx context.Context, r io.Reader) (t *table.Table, err error) {
	o.Hints = source.Hints{
		IsName:  roles.IsName,
		IsValue: roles.IsPlain,
		IsTotal: roles.IsTotal,
		Rank:    func(f *source.File) int { return min(len(f.Top), 1) },
	}
	err = formats.Open(ctx, r, o.Options, func(file *source.File) (err error) {
		f := &opened{File: file, Options: o}
		if f.specs, f.top, err = file.Columns(o.Options); err == nil {
			t, err = f.everything(ctx, nestsIn(f.top))
		}
		return err
	})
	return t, err
}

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
	top := roles.Top{HasHeader: from.HasHeader, OneClass: o.OneList, Lists: from.Lists}
	if o.Truth != nil {
		j, err := joinTruth(t, o.Truth, o.On)
		if err != nil {
			return nil, err
		}
		f.whole, f.joined, top.TruthFrom, top.HasHeader = j.Table, &j.Joining, j.truthFrom, true
		f.Choice.Scores = slices.Clone(f.Choice.Scores)
		for _, name := range append(pointersTo(f.Choice.Scores), &f.Choice.Verdict) {
			if _, err := j.Find("score", *name+roles.Predicted); err == nil && *name != "" {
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

var (
	inParts     = i18n.Stored("format.in_parts", "{{.format}}, in {{count .n}} parts")
	inPart      = i18n.Phrase("In {{.name}}: {{.problem}}")
	partsDiffer = problem.Define(problem.Unreadable,
		"It has the columns {{list .theirs}}, but the first part has {{list .ours}}. Every part needs the same ones. "+
			"For CSV, write each with its header.")
	allPartsBare = problem.Define(problem.Empty, "No part of the folder has any rows.")
)

// Part is one file of a table that was written in several, as Spark does.
type Part struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// ReadParts is [Read] for the parts of one table. A row's line is within its own part.
func ReadParts(ctx context.Context, parts []Part, o Options) (*Upload, error) {
	var pieces []table.Piece
	var reading table.Reading
	rows := 0
	for _, part := range parts {
		t, err := o.readPart(ctx, part)
		if problem.Is(err, problem.Empty) {
			continue
		}
		piece := table.Piece{Table: t}
		if err == nil {
			first := t
			rows += t.Rows
			if len(pieces) > 0 {
				first = pieces[0].Table
			}
			piece.Positions, err = samePositions(first, t)
			err = cmp.Or(err, checkCells(rows, len(t.Columns)))
		}
		if err != nil {
			if p := problem.From(err); p != nil {
				p.Message = inPart.With("name", part.Name, "problem", p.Message)
			}
			return nil, err
		}
		pieces = append(pieces, piece)
		if len(pieces) == 1 {
			reading = table.Reading{
				Format: inParts.With("format", t.Reading.Format, "n", len(parts)),
				ByRow:  t.Reading.ByRow,
				Notes:  t.Reading.Notes,
			}
		}
		for _, skip := range t.Reading.Dropped {
			reading.Dropped.Add(skip.Reason, skip.Count, skip.Lines...)
		}
	}
	if pieces == nil {
		return nil, allPartsBare.With()
	}
	t, _, err := table.Join(pieces[0].Table.Columns, pieces...)
	if err != nil {
		return nil, err
	}
	t.Reading = reading
	f, err := o.inMemory(ctx, source.File{HasHeader: !t.Columns[0].Unnamed}, t)
	if err != nil {
		return nil, err
	}
	return f.upload(ctx)
}

func (o Options) readPart(ctx context.Context, part Part) (*table.Table, error) {
	file, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return o.readWhole(ctx, file)
}

// samePositions finds each of the first part's columns in another.
func samePositions(first, t *table.Table) (positions []int, err error) {
	for _, name := range first.Names() {
		at := slices.Index(t.Names(), name)
		if at < 0 || len(t.Columns) != len(first.Columns) {
			return nil, partsDiffer.With("theirs", t.Names(), "ours", first.Names())
		}
		positions = append(positions, t.Columns[at].Position)
	}
	return positions, nil
}
