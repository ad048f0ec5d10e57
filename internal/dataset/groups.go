package dataset

import (
	"context"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

var tooManyGroups = problem.Define(problem.TooLarge,
	"Column {{quote .column}} has more than the limit of {{.most}} groups. Choose a coarser column, or merge the small groups.")

func nameOf(v table.Value) string {
	if name := usertext.Clean(v.String()); v.Type != table.Blank && name != "" {
		return name
	}
	return table.BlankName
}

// findGroups numbers the groups of the rows in use.
func findGroups(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
	if d.Chosen.Group == 0 {
		return d, nil, nil
	}
	c, err := d.column(ctx, d.Chosen.Group)
	if err != nil {
		return d, nil, err
	}
	groups := c.Categories()
	var used [MaxGroups]bool
	of := make([]uint8, len(d.classes))
	for row, class := range d.classes {
		if !isScored(class) {
			continue
		}
		group := groups.Of(row)
		if group >= MaxGroups {
			return d, nil, tooManyGroups.With("column", c.Name, "most", MaxGroups).At(0, c.Name).Ask("group")
		}
		of[row], used[group] = uint8(group), true
	}
	// The first release's groups are known beforehand, and a filter may empty some.
	var renumbered [MaxGroups]uint8
	for group, first := range groups.First {
		renumbered[group] = uint8(len(d.GroupNames))
		if used[group] {
			d.GroupNames = append(d.GroupNames, nameOf(first))
		}
	}
	for row := 0; row < len(of) && len(d.GroupNames) < len(groups.First); row++ {
		of[row] = renumbered[of[row]]
	}
	for i := range d.Samples {
		d.Samples[i].Groups = of
	}
	return d, nil, nil
}
