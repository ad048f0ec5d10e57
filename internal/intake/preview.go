package intake

import (
	"context"
	"io"
	"slices"

	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

// Inspect reads only the top of a file, so r may be just its first megabytes unless
// its format needs the end.
func Inspect(ctx context.Context, r io.Reader, o Options) (v *controls.Preview, err error) {
	o.onlyTop = o.Truth == nil // a join needs every id
	err = o.open(ctx, r, func(f *opened, question error) error {
		v = &controls.Preview{Encoding: f.Encoding, Sheets: f.Sheets, Sheet: f.Sheet, TwoLists: f.guess.TwoLists, Join: f.joined}
		if f.Delimiter != 0 || f.Sheet != "" && f.ByRow && !f.Packed {
			v.Header = param.YesOrNo(f.HasHeader)
		}
		top, question := f.describeTop(ctx, question)
		v.Offer = controls.NewOffer(top, problem.From(question))
		v.Notes = slices.DeleteFunc(top.Notes, func(n problem.Note) bool { return n.Code == warning.FewIDs && !f.Complete })
		v.Notes = append(v.Notes, f.renamedScores()...)
		f.showRows(v)
		return nil
	})
	return v, err
}

var scoresRenamed = i18n.Phrase("The last version’s scores were in {{list .columns}}, which this file lacks. " +
	"Links to the latest version that name {{if one .n}}it{{else}}them{{end}} will stop working. Rename the column to keep them.")

func (f *opened) renamedScores() []problem.Note {
	gone := slices.DeleteFunc(slices.Clone(f.FormerScores), func(name string) bool { return slices.Contains(f.top.Names(), name) })
	if len(gone) == 0 || f.guess.TwoLists {
		return nil
	}
	return []problem.Note{{Code: warning.UnusedScore, Message: scoresRenamed.With("columns", gone, "n", len(gone))}}
}

// describeTop derives a dataset from the top alone. It returns the question that must still be answered, if any.
func (f *opened) describeTop(ctx context.Context, question error) (*dataset.Description, error) {
	top := &dataset.Source{Table: f.top, Roles: f.guess.Roles}
	if question != nil || f.guess.TwoLists {
		return new(top.Describe()), question
	}
	d, err := dataset.Derive(ctx, top, param.Choice{})
	p := problem.From(err)
	if p == nil {
		return &d.Description, err
	}
	asksForPositive := p.Code == problem.ChoosePositive && f.Choice.Positive == ""
	if asksForPositive || p.Code == problem.ChooseDates || p.Parameter == "skip_invalid" || p.Parameter == "level" ||
		p.Parameter == "rank_censored" {
		return &d.Description, err
	}
	// Only the whole file can show that a class or a label is absent.
	return &d.Description, nil
}

func (f *opened) showRows(v *controls.Preview) {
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
			classColumns++
			if classColumns > classesShown {
				v.Hidden++
				continue
			}
		}
		shown := controls.PreviewColumn{
			Info: c.Info,
			Role: v.RoleOf(c.Position),
			Kept: f.guess.Has(c.Position) || slices.Contains(kept, c.Position),
		}
		for row := range v.Lines {
			shown.Cells = append(shown.Cells, usertext.Clean(c.At(row).String()))
		}
		v.Columns = append(v.Columns, shown)
	}
}
