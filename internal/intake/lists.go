package intake

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

var (
	twoLists         = i18n.Stored("format.two_lists", "two lists")
	noScores         = problem.Define(problem.Empty, "there are no scores. Give one number a line.")
	listsNeedNoTruth = problem.Define(problem.BadParameter,
		"A list for each class says the truth already. Leave out the truth file, or give the scores as one table.")
	otherColumns = problem.Define(problem.ChooseScore,
		"The positives have the score columns {{list .positives}}, but the negatives have {{list .negatives}}. Give both the same columns.")
)

// stackLists makes a row of each cell in a file's two lists. An empty cell is only
// the end of the shorter one.
func stackLists(u *Upload) (*Upload, error) {
	lists := &roles.Lists{}
	var pieces [2]table.Piece
	for class, position := range u.Roles.Scores {
		c := u.Table.HeldAt(position)
		if c.Doubt != nil {
			return nil, c.Doubt.Problem(u.Table.Reading, c.Name)
		}
		lists.Headings[class] = c.Name
		pieces[class] = table.Piece{Table: u.Table, Positions: []int{position}, Keep: func(row int) bool { return c.At(row) != table.Value{} }}
	}
	stacked := *u.Source
	stacked.Roles.Scores, stacked.Roles.Lists, stacked.Roles.Stack, stacked.Roles.IDs = []int{1}, lists, 0, nil
	return labelled(&Upload{Source: &stacked, where: u.where}, []table.Info{{Name: "score", Position: 1}}, pieces, u.Table.Reading)
}

// labelled joins the positives' piece and the negatives', and adds a column that says
// which each row came from.
func labelled(u *Upload, columns []table.Info, pieces [2]table.Piece, reading table.Reading) (*Upload, error) {
	joined, ends, err := table.Join(columns, pieces[dataset.Positive], pieces[dataset.Negative])
	if err != nil {
		return nil, err
	}
	name := "label"
	for slices.Contains(joined.Names(), name) {
		name += "_"
	}
	u.Roles.Label, u.Roles.Positive = columns[len(columns)-1].Position+1, "positive"
	cells, lines := joined.Held()
	sizes := [2]int{dataset.Positive: ends[0], dataset.Negative: ends[1] - ends[0]}
	u.Table = table.New(
		joined.Rows,
		lines,
		append(cells, dataset.ClassColumn(name, u.Roles.Label, u.Roles.Positive, dataset.Positive, sizes))...)
	u.Table.Reading = reading
	return u, nil
}

// ReadSide reads a file that holds the scores of one class. [Join] puts it
// together with the other class's.
func ReadSide(ctx context.Context, r io.Reader, class int, o Options) (*Upload, error) {
	if o.Truth != nil {
		return nil, listsNeedNoTruth.With().Ask("truth")
	}
	o.OneList, o.Choice.Label, o.Choice.Positive = true, "", ""
	u, err := Read(ctx, r, o)
	if err == nil {
		for _, position := range u.Roles.Scores {
			if c := u.Table.At(position); c.Doubt != nil {
				err = c.Doubt.Problem(u.Table.Reading, c.Name)
			}
		}
	}
	if problem.Is(err, problem.Empty) {
		err = noScores.With()
	}
	if p := problem.From(err); p != nil {
		return nil, dataset.InSide(class, p)
	}
	return u, err
}

// Join makes one table of the two that [ReadSide] gave, indexed by class. It has the
// positives' columns, matched by name.
func Join(sides [2]*Upload) (*Upload, error) {
	positives, negatives := sides[dataset.Positive], sides[dataset.Negative]
	scoreNames := func(u *Upload) (names []string) {
		for _, position := range u.Roles.Scores {
			names = append(names, u.Table.Name(position))
		}
		return names
	}
	names, others := scoreNames(positives), scoreNames(negatives)
	oneEach := len(names) == 1 && len(others) == 1
	if !oneEach && !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(others))) {
		return nil, otherColumns.With("positives", names, "negatives", others)
	}
	sameRole := map[int]int{
		positives.Roles.Weight:      negatives.Roles.Weight,
		positives.Roles.Counts:      negatives.Roles.Counts,
		positives.Roles.Group:       negatives.Roles.Group,
		positives.Roles.ModelColumn: negatives.Roles.ModelColumn,
	}
	if oneEach {
		sameRole[positives.Roles.Scores[0]] = negatives.Roles.Scores[0]
	}
	columns := slices.Clone(positives.Table.Columns)
	pieces := [2]table.Piece{dataset.Positive: {Table: positives.Table}, dataset.Negative: {Table: negatives.Table}}
	for i, c := range columns {
		namesake := 0
		if at := slices.Index(negatives.Table.Names(), c.Name); at >= 0 {
			namesake = negatives.Table.Columns[at].Position
		}
		pieces[dataset.Positive].Positions = append(pieces[dataset.Positive].Positions, c.Position)
		pieces[dataset.Negative].Positions = append(pieces[dataset.Negative].Positions, cmp.Or(sameRole[c.Position], namesake))
		if oneEach && c.Name == names[0] && (c.Unnamed || names[0] != others[0]) && !slices.Contains(positives.Table.Names(), "score") {
			columns[i].Name = "score"
		}
	}
	reading := table.Reading{Format: twoLists.With(), ByRow: positives.Table.Reading.ByRow}
	for _, class := range []int{dataset.Positive, dataset.Negative} {
		for _, skip := range sides[class].Table.Reading.Dropped {
			reading.Dropped.Add(dataset.AmongSide(class, skip.Reason), skip.Count, skip.Lines...)
		}
		reading.Notes = append(reading.Notes, sides[class].Table.Reading.Notes...)
	}
	joined := *positives.Source
	joined.Roles.Lists = &roles.Lists{}
	return labelled(&Upload{&joined, positives.where, positives.kept}, columns, pieces, reading)
}

// WasTwoLists reports whether a source was joined from two lists, and so has columns that no file had.
func WasTwoLists(s *dataset.Source) bool { return s.Table.Reading.Format.Equal(twoLists.With()) }
