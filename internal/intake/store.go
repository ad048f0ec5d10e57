package intake

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/table"
)

// ToStore returns what may be stored: the rows that meet the filter, and the columns
// that have a role or were asked for. Of clusters and folds that were not, it keeps only which rows share one.
// It refuses a file that gives no dataset.
func (u *Upload) ToStore(ctx context.Context) (*dataset.Source, error) {
	d, err := u.Dataset(ctx)
	if err != nil {
		return nil, err
	}
	s := *u.Source
	s.Roles.ModelColumn = d.Chosen.ModelColumn
	keeps := func(position int) bool {
		return s.Roles.Has(position) || position == s.Roles.Suspect || slices.Contains(u.kept, position) ||
			position == s.Roles.Stack && d.IsPooled() || d.TellsThreshold(position) ||
			s.Roles.ModelColumn != 0 && slices.Contains(d.Chosen.IDs, position)
	}
	design := d.Chosen.Folds(&d.Header)
	if d.Cluster != nil {
		design = append(design, d.Cluster.Position)
	}
	s.Table = u.Table.Only(func(c table.Info) bool { return keeps(c.Position) || slices.Contains(design, c.Position) })
	if len(u.where) > 0 {
		if err := u.leaveOutFiltered(ctx, &s, d); err != nil {
			return nil, err
		}
	}
	s.Table = s.Table.Unlisting(func(c table.Info) bool { return !keeps(c.Position) })
	return &s, nil
}

// leaveOutFiltered keeps only the rows of a source that are in its dataset's filter.
func (u *Upload) leaveOutFiltered(ctx context.Context, s *dataset.Source, d *dataset.Dataset) error {
	selection, err := u.Table.Select(ctx, u.where, s.Roles.Dates)
	if err != nil {
		return err
	}
	if d.Cluster != nil { // too few of its values may be left for it to be found again
		s.Roles.Cluster = d.Cluster.Position
	}
	reading, piece := s.Table.Reading, table.Piece{Table: s.Table, Keep: selection.Has}
	for _, c := range s.Table.Columns {
		piece.Positions = append(piece.Positions, c.Position)
	}
	if s.Table, _, err = table.Join(s.Table.Columns, piece); err != nil {
		return err
	}
	reading.Where, reading.Filtered, reading.Notes = u.where, d.Filtered, slices.Concat(reading.Notes, selection.Notes)
	if reading.Origin != nil {
		reading.Origin = new(*reading.Origin)
		reading.Origin.Where = u.Table.Typed(selection.Conditions)
	}
	s.Table.Reading = reading
	return nil
}
