package intake

import (
	"context"
	"io"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// Preview shows the top of a file, and what would be taken from it.
type Preview struct {
	// Offer has the top as its table, and the question that must still be answered, if any.
	*dataset.Offer
	Encoding string
	Sheets   []string
	Sheet    string
	TwoLists bool
	Columns  []PreviewColumn
	Lines    []int // of the rows shown
	Notes    []problem.Note
	// Join is nil unless the truth is in another file.
	Join *Joining
	// Hidden counts the columns of classes that are not shown.
	Hidden int
}

// PreviewColumn is one column's first cells.
type PreviewColumn struct {
	table.Info
	Cells []string
	// Role is the option that gives it its role, if it has one.
	Role string
	Kept bool
}

// Inspect reads only the top of a file, so r may be just its first megabytes unless
// its format needs the end.
func Inspect(ctx context.Context, r io.Reader, o Options) (v *Preview, err error) {
	o.onlyTop = o.Truth == nil // a join needs every id
	err = o.open(ctx, r, func(f *opened, question error) error {
		v = &Preview{Encoding: f.Encoding, Sheets: f.Sheets, Sheet: f.Sheet, TwoLists: f.guess.TwoLists, Join: f.joined}
		top := &dataset.Dataset{Source: &dataset.Source{Table: f.top, Roles: f.guess.Roles}, Chosen: f.guess.Roles}
		if question == nil && !v.TwoLists {
			top, question = dataset.Derive(ctx, top.Source, param.Choice{})
			// Only the whole file can show that a class or a label is absent, or a row bad.
			if p := problem.From(question); p != nil && p.Parameter != "level" && p.Parameter != "rank_censored" && p.Code != problem.ChooseDates && (p.Code != problem.ChoosePositive || o.Choice.Positive != "") {
				question = nil
			}
		}
		v.Offer, v.Notes = dataset.NewOffer(top, problem.From(question)), top.Notes
		v.show(f)
		return nil
	})
	return v, err
}

func (v *Preview) show(f *opened) {
	const rowsShown, classesShown = 6, 24
	classColumns := 0
	columns, lines := f.top.Held()
	for row := range min(f.top.Rows, rowsShown) {
		v.Lines = append(v.Lines, lines.Of(row))
	}
	var kept []int
	if !v.TwoLists {
		kept, _, _ = f.asked() // saving names any that is wrong
	}
	for _, c := range columns {
		if c.Unnamed && c.Missing == f.top.Rows {
			continue
		}
		if f.guess.Task != "" && (f.guess.IsScore(c.Position) || f.guess.IsClassTruth(c.Position)) {
			if classColumns++; classColumns > classesShown {
				v.Hidden++
				continue
			}
		}
		shown := PreviewColumn{Info: c.Info, Role: v.RoleOf(c.Position), Kept: f.guess.Has(c.Position) || slices.Contains(kept, c.Position)}
		for row := range v.Lines {
			shown.Cells = append(shown.Cells, table.CleanName(c.At(row).String()))
		}
		v.Columns = append(v.Columns, shown)
	}
}
