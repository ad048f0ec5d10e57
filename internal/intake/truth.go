package intake

import (
	"cmp"
	"context"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/formats"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

var (
	inTruth  = i18n.Stored("truth.problem", "In the truth file: {{.problem}}")
	joinedTo = i18n.Stored("format.joined",
		"{{.scores}}, joined {{if .on}}on {{quote .on}}{{else}}by position{{end}} to the truth in {{.truth}}")

	whichID = problem.Define(problem.BadParameter,
		"Which column tells which rows of the two files belong together? {{if .n}}More than one could.{{else}}They share no id.{{end}} If "+
			"their rows are in the same order, join on {{quote .row}}.")
	otherLength = problem.Define(problem.BadValue,
		"The scores have {{count .scores}} rows and the truth has {{count .truth}}, so they cannot be joined by position. "+
			"Check that they are of the same cases, and say for each file whether it has a header.")
	repeatedID = problem.Define(problem.DuplicateID,
		"{{.place}} repeats the {{quote .column}} {{quote .id}}, so there is no telling which row is meant. "+
			"In all, {{count .n}} of its rows repeat an id. Keep one row for each, or join on another column.")
	noneMatch = problem.Define(problem.Empty,
		"No {{quote .column}} is in both files: the scores start with {{quote .ours}}, and the truth with {{quote .theirs}}. "+
			"Write the ids alike.")
	matched = i18n.Stored("truth.matched",
		"{{count .n}} rows matched{{if .on}} on {{quote .on}}{{else}} by position{{end}}{{if .on}}, and none is repeated{{end}}.")
	unmatched = i18n.Stored("truth.in_one_file", "Some rows are in only one of the two files: "+
		"{{count .scores}} of the scores’ rows{{if .example}} (first {{quote .example}}){{end}}, which get no label from the truth, "+
		"and {{count .truth}} of the truth’s, which were left out.")
	// Saved datasets hold these two.
	_ = i18n.Stored("truth.unmatched",
		"Rows that are in only one of the two files were left out: "+
			"{{count .scores}} of the scores’ rows{{if .example}} (first {{quote .example}}){{end}}, "+
			"and {{count .truth}} of the truth’s.")
	_ = i18n.Stored("skip.no_partner", "no partner in the truth file")
)

// InTruth says that a problem is with the truth file.
func InTruth(err error) error { return problem.Within(err, "truth", inTruth) }

// ReadTruth reads all of a file that holds the labels for another's scores.
func ReadTruth(ctx context.Context, r io.Reader, o Options) (*table.Table, error) {
	return o.readTruth(ctx, func(o source.Options, use func(*source.File) error) error { return formats.Open(ctx, r, o, use) })
}

// readTruth reads every column, and unfolds any lists.
func (o Options) readTruth(ctx context.Context, open func(source.Options, func(*source.File) error) error) (t *table.Table, err error) {
	o.Sheet, o.Size, o.Header = "", 0, o.TruthHeader
	o.Hints = source.Hints{
		IsName:  roles.IsName,
		IsValue: roles.IsPlain,
		IsTotal: roles.IsTotal,
		Rank:    func(f *source.File) int { return min(len(f.Top), 1) },
	}
	err = open(o.Options, func(file *source.File) (err error) {
		f := &opened{File: file, Options: o}
		if f.specs, f.top, err = file.Columns(o.Options); err == nil {
			t, err = f.everything(ctx, nestsIn(f.top))
		}
		return err
	})
	return t, InTruth(err)
}

var (
	namedAsTruth  = regexp.MustCompile(`(?i)tru(e|th)|label|solution|gold|answer|target|^y[._]`)
	namedAsScores = regexp.MustCompile(`(?i)pred|prob|score|sub|output`)
)

// truthAmong finds the one of two tables that is named as the truth. Training labels are no truth for other scores.
func truthAmong(names []string) int {
	isTruth := func(name string) bool {
		return namedAsTruth.MatchString(path.Base(name)) && !namedAsScores.MatchString(path.Base(name))
	}
	isOfTraining := func(name string) bool { return strings.Contains(strings.ToLower(name), "train") }
	if len(names) != 2 || isTruth(names[0]) == isTruth(names[1]) || isOfTraining(names[0]) != isOfTraining(names[1]) {
		return -1
	}
	return slices.IndexFunc(names, isTruth)
}

// joint is two files as one table, whose truth's columns start at a position.
type joint struct {
	*table.Table
	truthFrom int
	controls.Joining
}

// noPartner marks a row of the scores that the truth lacks.
const noPartner = math.MaxUint32

// joinTruth keeps every row of the scores. One that the truth lacks has no label, unless its own file gives one.
func joinTruth(scores, truth *table.Table, on string) (*joint, error) {
	ours, theirs, err := findIDs(scores, truth, on)
	if err != nil {
		return nil, err
	}
	partners, matches, reading, id := table.FirstRows(scores.Rows), scores.Rows, scores.Reading, ""
	if ours == nil && scores.Rows != truth.Rows {
		return nil, otherLength.With("scores", scores.Rows, "truth", truth.Rows).Ask("truth")
	} else if ours != nil {
		if partners, matches, err = match(scores, truth, ours, theirs, &reading); err != nil {
			return nil, err
		}
		id = ours.Name
	}
	own, lines := scores.Held()
	others, _ := truth.Held()
	others = slices.DeleteFunc(slices.Clone(others), func(c *table.Column) bool { return c == theirs })
	own, copies := nameApart(own, others, partners, id)
	if others, err = alongside(scores, truth, others, copies, partners); err != nil {
		return nil, err
	}
	reading.Format = joinedTo.With("scores", reading.Format, "on", id, "truth", truth.Reading.Format)
	reading.Dropped = slices.Clone(reading.Dropped)
	for _, skip := range truth.Reading.Dropped {
		reading.Dropped.Add(inTruth.With("problem", skip.Reason), skip.Count, skip.Lines...)
	}
	joining := controls.Joining{
		Summary: matched.With("n", matches, "on", id),
		On:      cmp.Or(id, param.ByRow),
		Choices: append(sharedColumns(scores, truth), param.ByRow),
	}
	return &joint{renumbered(scores.Rows, lines, reading, append(own, others...)), len(own) + 1, joining}, nil
}

// alongside puts some of the truth's columns in the order of the scores. A row with no partner is blank,
// or has its cell from the position in the scores that copies gives.
func alongside(scores, truth *table.Table, columns []*table.Column, copies []int, partners []uint32) ([]*table.Column, error) {
	if slices.Contains(partners, noPartner) {
		if err := checkCells(scores.Rows, len(columns)); err != nil {
			return nil, err
		}
		var infos []table.Info
		var positions []int
		for _, c := range columns {
			infos, positions = append(infos, c.Info), append(positions, c.Position)
		}
		both, _, err := table.Join(infos, table.Piece{Table: truth, Positions: positions}, table.Piece{Table: scores, Positions: copies})
		if err != nil {
			return nil, err
		}
		columns, _ = both.Held()
		for row, partner := range partners {
			if partner == noPartner {
				partners[row] = uint32(truth.Rows + row)
			}
		}
	}
	picked := make([]*table.Column, len(columns))
	for i, c := range columns {
		picked[i] = c.Pick(partners)
	}
	return picked, nil
}

func sharedColumns(scores, truth *table.Table) (shared []string) {
	for _, c := range scores.Columns {
		if _, err := truth.Find("on", c.Name); err == nil && !c.Unnamed && !table.IsDigits(c.Name) {
			shared = append(shared, c.Name)
		}
	}
	return shared
}

// findIDs gives nil columns for a join by position.
func findIDs(scores, truth *table.Table, on string) (ours, theirs *table.Column, err error) {
	shared := sharedColumns(scores, truth)
	named := slices.DeleteFunc(slices.Clone(shared), func(name string) bool { return !roles.SaysID(name) })
	if len(named) == 0 {
		named = slices.DeleteFunc(slices.Clone(shared), func(name string) bool {
			position, _ := truth.Find("on", name)
			return !truth.HeldAt(position).SeldomRepeats()
		})
	}
	line := slices.Index(truth.Names(), roles.LineColumn)
	switch {
	case strings.EqualFold(on, param.ByRow):
		return nil, nil, nil
	case line >= 0 && !slices.Contains(shared, roles.LineColumn) && (on == "" && len(named) == 0 || on == roles.LineColumn):
		return lineNumbers(scores), truth.HeldAt(truth.Columns[line].Position), nil
	case on == "" && len(named) != 1:
		return nil, nil, whichID.With("n", len(named), "row", param.ByRow).Ask("on", append(shared, param.ByRow)...)
	case on == "":
		on = named[0]
	}
	here, err := scores.Find("on", on)
	if err != nil {
		return nil, nil, problem.From(err).Ask("on", append(shared, param.ByRow)...)
	}
	there, err := truth.Find("on", on)
	if err != nil {
		return nil, nil, problem.From(InTruth(err)).Ask("on", append(shared, param.ByRow)...)
	}
	return scores.HeldAt(here), truth.HeldAt(there), nil
}

// lineNumbers stands in for the id that a file lacks.
func lineNumbers(t *table.Table) *table.Column {
	_, lines := t.Held()
	numbers := make([]float64, t.Rows)
	for row := range numbers {
		numbers[row] = float64(lines.Of(row))
	}
	return table.Floats(table.Info{Name: roles.LineColumn}, numbers)
}

// idOf keeps case, in which two ids may differ, but not how a number was written.
func idOf(v table.Value) string {
	if v.Type == table.Number && v.Flaw == table.NoFlaw {
		v.Text = ""
	} else if v.Type == table.Blank {
		return ""
	}
	return v.String()
}

func rowsByID(t *table.Table, id *table.Column) (map[string]uint32, error) {
	rows, repeats, first := make(map[string]uint32, t.Rows), 0, 0
	for row := range t.Rows {
		key := idOf(id.At(row))
		if _, met := rows[key]; met {
			repeats, first = repeats+1, cmp.Or(first, row)
		} else if key != "" {
			rows[key] = uint32(row)
		}
	}
	if _, lines := t.Held(); repeats > 0 {
		line := lines.Of(first)
		refusal := repeatedID.With("place", t.Reading.Place(line), "column", id.Name, "id", id.At(first).String(), "n", repeats)
		return nil, refusal.At(line, id.Name)
	}
	return rows, nil
}

// match finds the truth's row for each of the scores'.
func match(scores, truth *table.Table, ours, theirs *table.Column, reading *table.Reading) (partners []uint32, matches int, err error) {
	if _, err := rowsByID(scores, ours); err != nil {
		return nil, 0, err
	}
	byID, err := rowsByID(truth, theirs)
	if err != nil {
		return nil, 0, InTruth(err)
	}
	var example string
	for row := range scores.Rows {
		partner, found := byID[idOf(ours.At(row))]
		if found {
			matches++
		} else {
			partner, example = noPartner, cmp.Or(example, ours.At(row).String())
		}
		partners = append(partners, partner)
	}
	if matches == 0 {
		return nil, 0, noneMatch.With("column", ours.Name, "ours", ours.At(0).String(), "theirs", theirs.At(0).String()).Ask("on")
	}
	isDraw := slices.Contains(truth.Names(), roles.ChanceColumn) // which is meant to be of only some rows
	if matches < truth.Rows || matches < scores.Rows && !isDraw {
		message := unmatched.With("scores", scores.Rows-matches, "truth", truth.Rows-matches, "example", example)
		reading.Notes = append(slices.Clone(reading.Notes), problem.Note{Code: warning.UnmatchedRows, Message: message})
	}
	return partners, matches, nil
}

// nameApart names the truth's unnamed columns, and returns the scores' with none that the truth has too:
// a copy is dropped, and any other is the prediction of its namesake. It also gives, for each of the truth's, the copy that may fill it.
func nameApart(own, truth []*table.Column, partners []uint32, id string) (apart []*table.Column, copies []int) {
	for i, c := range truth {
		if c.Unnamed && len(truth) == 1 {
			truth[i] = c.As("label", c.Position)
		} else if c.Unnamed {
			truth[i] = c.As("label "+strconv.Itoa(i+1), c.Position)
		}
	}
	copies = make([]int, len(truth))
	onlyOne := len(own) == 1 || len(own) == 2 && id != "" && id != roles.LineColumn
	for _, c := range own {
		at := slices.IndexFunc(truth, func(other *table.Column) bool { return strings.EqualFold(other.Name, c.Name) })
		switch {
		case at < 0:
			apart = append(apart, c)
		case onlyOne || !isCopy(c, truth[at], partners):
			apart = append(apart, c.As(c.Name+roles.Predicted, 0))
		case c.Missing > 0 || len(truth) > 1 && !roles.SaysTruth(c.Name): // or it may be predictions that are right where they were checked
			copies[at] = c.Position
		}
	}
	return apart, copies
}

// isCopy reports whether a column of the scores agrees with one of the truth wherever both have a row, and it has a value.
func isCopy(ours, theirs *table.Column, partners []uint32) bool {
	for row, partner := range partners {
		if v := ours.At(row); partner != noPartner && !v.IsMissing() && idOf(v) != idOf(theirs.At(int(partner))) {
			return false
		}
	}
	return true
}
