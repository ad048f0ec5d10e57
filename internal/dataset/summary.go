package dataset

import (
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// These notes quote a cell of the file, or a value that its owner filtered by.
var quotingNotes = []string{"not_compared", "unknown_value", "unmatched_rows", "repeated_option"}

// Summary returns the source as it is for someone who has no key to its rows. It gives the same numbers,
// but has no ids, free text or line numbers, and refuses to part off a few rows.
func (s *Source) Summary(cells table.Cells) *Source {
	summary := *s
	summary.Table = s.Table.Withholding(func(c table.Info) bool { return s.Roles.SinglesOut(&s.Table.Header, c) }, cells)
	if summary.Table.At(s.Roles.Group) == nil {
		summary.Roles.Group = 0
	}

	reading := &summary.Table.Reading
	reading.Notes = slices.DeleteFunc(slices.Clone(reading.Notes), func(n problem.Note) bool { return slices.Contains(quotingNotes, n.Code) })
	reading.Where = slices.Clone(reading.Where)
	for i, condition := range reading.Where {
		if _, err := summary.Table.ParseCondition(condition); err != nil && isPrivate(s, condition) {
			reading.Where[i], reading.Origin = table.WithheldText, nil
		}
	}
	return &summary
}

// isPrivate is for a condition on a column that a summary lacks: because it is withheld, or was not kept.
func isPrivate(s *Source, condition string) bool {
	_, err := s.Table.ParseCondition(condition)
	return err == nil || roles.NamesPerson(condition)
}

var tooFewToShow = problem.Define(problem.Forbidden,
	"That leaves fewer than {{.fewest}} rows, which are shown only with the key to this dataset’s rows. Choose more rows.")

// checkShown refuses to part off fewer rows than a summary shows.
func (d *deriving) checkShown(rows int, parameter string) error {
	if rows < min(d.Table.Fewest, d.Table.Rows) {
		return tooFewToShow.With("fewest", d.Table.Fewest).Ask(parameter)
	}
	return nil
}

// NeedsRows reports whether a summary would refuse some of a view: it names a column that is withheld, or its filter leaves few rows.
func (d *Description) NeedsRows(v param.View) bool {
	var named []int
	for _, text := range slices.Concat(v.Where, v.Tune) {
		condition, _ := d.Header.ParseCondition(text)
		named = append(named, condition.Position)
	}
	for _, text := range v.Slices {
		slicing, _ := d.Header.ParseSlicing(text)
		named = append(named, slicing.Position)
	}
	isWithheld := func(c table.Info) bool {
		return (slices.Contains(named, c.Position) || d.Chosen.Has(c.Position)) && d.Saved.SinglesOut(&d.Header, c)
	}
	return slices.ContainsFunc(d.Header.Columns, isWithheld) || len(v.Where) > 0 && d.KeptRows() < table.FewestShown
}
