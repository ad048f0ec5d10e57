package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/table"
)

// Parting is how one column can part the rows that choose a threshold from those that judge it.
type Parting struct {
	Column string
	// Tune and Judge offer its values, if they are few.
	Tune, Judge *Facet
	// Boundaries offers moments instead, if it holds dates.
	Boundaries []Boundary
}

// Boundary chooses on the rows before a period, and judges on those from it on.
type Boundary struct {
	Name        string
	Tune, Where []string
}

// PartingColumns lists the columns that could part the rows.
func (d *Dataset) PartingColumns() (names []string) {
	const few = 12
	for _, c := range d.Describing() {
		if c.Type == table.Date || c.Distinct >= 2 && c.Distinct <= few {
			names = append(names, c.Name)
		}
	}
	return names
}

// NewParting looks through one of [Dataset.PartingColumns], under the conditions in force.
func (d *Dataset) NewParting(ctx context.Context, column string, tune, where []string) (p *Parting, err error) {
	t, order := d.Table, d.Chosen.Dates
	position, err := t.Find("tune", column)
	if err != nil {
		return nil, err
	}
	isOwn := func(text string) bool {
		c, err := t.ParseCondition(text)
		return err == nil && c.Position == position
	}
	// A choice here replaces one by another column.
	tune = slices.DeleteFunc(slices.Clone(tune), func(text string) bool { return !isOwn(text) })
	if p = (&Parting{Column: column}); t.At(position).Type != table.Date {
		if p.Tune, err = NewFacet(ctx, t, column, tune, order); err == nil {
			p.Judge, err = NewFacet(ctx, t, column, where, order)
		}
		return p, err
	}
	bins, err := t.Bin(ctx, table.Slicing{Column: column, Position: position}, table.FirstRows(t.Rows), order)
	if err != nil {
		return nil, err
	}
	replacing := func(conditions []string, o table.Operator, start float64) []string {
		others := slices.DeleteFunc(slices.Clone(conditions), isOwn)
		return append(others, table.Condition{Column: column, Operator: o, Values: []string{table.Value{Type: table.Date, Number: start}.String()}}.String())
	}
	for _, bin := range bins.All[1:] {
		if !math.IsNaN(bin.Start) {
			p.Boundaries = append(p.Boundaries, Boundary{bin.Name, replacing(tune, table.Below, bin.Start), replacing(where, table.AtLeast, bin.Start)})
		}
	}
	return p, nil
}
