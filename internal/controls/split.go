package controls

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
)

// Split is how one column can separate the rows that choose a threshold from the rows that test it.
type Split struct {
	// Tune and Test offer the column's values, if they are few.
	Tune, Test *Facet
	// Boundaries offers moments instead, if it holds dates.
	Boundaries []Boundary
}

// Boundary chooses on the rows before a period, and tests on the rows from it on.
type Boundary struct {
	Name        string
	Tune, Where []string
}

// SplitColumns lists the columns that could separate the rows.
func SplitColumns(d *dataset.Description) (names []string) {
	const few = 12
	for _, c := range d.Describing() {
		hasFewValues := c.Distinct >= 2 && c.Distinct <= few
		if c.Type == table.Date || hasFewValues {
			names = append(names, c.Name)
		}
	}
	return names
}

// SplitColumn returns the column that the user picked, or else the one that the view's rows to tune on name.
func SplitColumn(d *dataset.Description, v param.View) string {
	column := v.Split
	if column == "" && len(v.Tune) > 0 {
		column = Chips(&d.Header, v.Tune)[0].Column
	}
	if !slices.Contains(SplitColumns(d), column) {
		return ""
	}
	return column
}

// NewSplit looks through one of [SplitColumns], under the conditions in force.
func NewSplit(ctx context.Context, d *dataset.Dataset, column string, tune, where []string) (*Split, error) {
	t, order := d.Table, d.Chosen.Dates
	position, err := t.Find("tune", column)
	if err != nil {
		return nil, err
	}
	isOfColumn := func(text string) bool {
		c, err := t.ParseCondition(text)
		return err == nil && c.Position == position
	}
	if t.At(position).Type != table.Date {
		// A choice here replaces one by another column.
		tune = slices.DeleteFunc(slices.Clone(tune), func(text string) bool { return !isOfColumn(text) })
		toTune, tuneErr := NewFacet(ctx, t, column, tune, order)
		toTest, testErr := NewFacet(ctx, t, column, where, order)
		return &Split{Tune: toTune, Test: toTest}, cmp.Or(tuneErr, testErr)
	}

	bins, err := t.Bin(ctx, table.Slicing{Column: column, Position: position}, table.FirstRows(t.Rows), order)
	if err != nil {
		return nil, err
	}
	split := &Split{}
	otherFilters := slices.DeleteFunc(slices.Clone(where), isOfColumn)
	onBothSides := slices.DeleteFunc(slices.Clone(otherFilters), func(text string) bool {
		c, _ := t.ParseCondition(text) // it has filtered the rows
		return dataset.NamesSide(c)
	})
	for _, bin := range bins.All[1:] {
		if math.IsNaN(bin.Start) {
			continue
		}
		start := table.Value{Type: table.Date, Number: bin.Start}.String()
		split.Boundaries = append(split.Boundaries, Boundary{
			Name:  bin.Name,
			Tune:  append([]string{Condition(column, string(table.Below), start)}, onBothSides...),
			Where: append(slices.Clone(otherFilters), Condition(column, string(table.AtLeast), start)),
		})
	}
	return split, nil
}
