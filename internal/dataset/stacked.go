package dataset

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

var (
	pooled = i18n.Stored("dataset.pooled",
		"Column {{quote .column}} seems to name {{.n}} models ({{list .models}}), whose rows are pooled here as if they were one’s. "+
			"Filter it down to fewer, or with two classes choose it as the model column.")
	unstacked = i18n.Phrase("Column {{quote .column}} names {{.n}} models, which are judged one by one. " +
		"If it only describes the cases, choose none as the model column.")
	unpaired = i18n.Phrase(
		"No id column matches these models’ rows one to one, so they are compared as if on different cases, by the unpaired test.")
	otherTruths = i18n.Phrase("These models’ rows match by {{quote .column}}, but {{count .n}} of them " +
		"{{if one .n}}has{{else}}have{{end}} another label or weight than the first model’s. " +
		"So they are compared as if on different cases, by the unpaired test. Check that all were judged by one truth.")

	tooManyStacked = problem.Define(problem.TooLarge,
		"Column {{quote .column}} gives more than the limit of {{.most}} models. Filter it down to fewer, or choose another.")
)

// stack parts the rows in the filter by the model that a column names, unless there
// are too many.
func (d *Dataset) stack(c *table.Column, most int, withRows bool) (names []table.Value, rows [][]uint32, ok bool) {
	models := c.Categories()
	rows = make([][]uint32, most)
	for row, class := range d.classes {
		if class == leftOut {
			continue
		}
		if model := models.Of(row); model >= most {
			return nil, nil, false
		} else if withRows {
			rows[model] = append(rows[model], uint32(row))
		}
	}
	names = models.First
	return names, rows[:min(most, len(names))], len(names) <= most
}

func nameOf(v table.Value) string {
	if name := usertext.Clean(v.String()); v.Type != table.Blank && name != "" {
		return name
	}
	return table.BlankName
}

func namesOf(values []table.Value) (names []string) {
	for _, v := range values {
		names = append(names, nameOf(v))
	}
	return names
}

// unstackModels tells models apart by the column that was chosen for that. Unasked, it takes one that is named so,
// unless that has a role, or the models or the classes are too many.
func unstackModels(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
	if d.Chosen.ModelColumn != 0 {
		err := d.unstack(ctx)
		return d, nil, err
	}
	if d.Table.At(d.Chosen.Stack) == nil {
		return d, nil, nil
	}
	c, err := d.column(ctx, d.Chosen.Stack)
	if err != nil {
		return d, nil, err
	}
	names, _, fit := d.stack(c, MaxGroups, false)
	if !fit || len(names) < 2 {
		return d, nil, nil
	}
	if d.Task() != param.Binary || d.Chosen.Has(c.Position) || len(names)*len(d.Samples) > roles.MaxModels {
		return d, note(warning.StackedModels, pooled.With("column", c.Name, "n", len(names), "models", namesOf(names))), nil
	}
	d.Chosen.ModelColumn = c.Position
	err = d.unstack(ctx)
	return d, note(warning.ModelsToldApart, unstacked.With("column", c.Name, "n", len(names))), err
}

// unstack makes a model of each score column for each value of the model column.
func (d *Dataset) unstack(ctx context.Context) error {
	c, err := d.column(ctx, d.Chosen.ModelColumn)
	if err != nil {
		return err
	}
	names, rows, ok := d.stack(c, roles.MaxModels/len(d.Samples), true)
	if !ok {
		return tooManyStacked.With("column", c.Name, "most", roles.MaxModels).At(0, c.Name).Ask("model_column")
	}
	if err := d.pair(ctx, rows); err != nil {
		return err
	}
	columns := d.Samples
	d.Samples = nil
	for i, name := range names {
		for _, whole := range columns {
			m := whole.only(rows[i])
			m.Name, m.Stacked = nameOf(name), cmp.Or(name.String(), nameOf(name))
			if len(columns) > 1 {
				m.Name += ": " + whole.Name
			}
			d.Samples = append(d.Samples, m)
		}
	}
	return nil
}

// pair puts every model's rows in one order, if some id matches them one to one.
func (d *Dataset) pair(ctx context.Context, rows [][]uint32) error {
	candidates := d.Chosen.IDs
	d.Chosen.IDs = nil
	if len(rows) < 2 {
		return nil
	}
	d.whyUnpaired = unpaired.With()
	for _, position := range candidates {
		if d.Table.At(position) == nil || d.Chosen.Has(position) ||
			slices.ContainsFunc(rows, func(r []uint32) bool { return len(r) != len(rows[0]) }) {
			continue
		}
		c, err := d.column(ctx, position)
		if err != nil {
			return err
		}
		switch matched, differing := d.matchBy(c, rows); {
		case matched == nil:
		case differing > 0:
			d.whyUnpaired = otherTruths.With("column", c.Name, "n", differing)
		default:
			copy(rows, matched)
			d.Chosen.IDs = []int{position}
			return nil
		}
	}
	d.Paired = false
	return nil
}

// noteUnpaired warns of stacked models that share neither cases nor clusters.
func noteUnpaired(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
	if d.Chosen.ModelColumn != 0 && !d.Paired && d.Cluster == nil {
		return d, note(warning.UnpairedModels, d.whyUnpaired), nil
	}
	return d, nil, nil
}

// matchBy gives nil if an id is repeated or absent in a model. It counts the rows whose label or weight is not their partner's.
func (d *Dataset) matchBy(id *table.Column, rows [][]uint32) (matched [][]uint32, differing int) {
	const absent = math.MaxUint32
	cases, n, whole := id.Categories(), len(rows[0]), &d.Samples[0]
	classes := slices.Repeat([]uint8{unscored}, n)
	for _, own := range rows {
		inOrder := slices.Repeat([]uint32{absent}, n)
		for _, row := range own {
			i, class := cases.Of(int(row)), d.classes[row]
			if i >= n || inOrder[i] != absent {
				return nil, 0
			}
			hasOtherLabel := classes[i] != unscored && class != classes[i]
			hasOtherWeight := matched != nil && whole.Weight(int(row)) != whole.Weight(int(matched[0][i]))
			if class != unscored && (hasOtherLabel || hasOtherWeight) {
				differing++
			}
			inOrder[i], classes[i] = row, min(class, classes[i])
		}
		matched = append(matched, inOrder)
	}
	return matched, differing
}

// only returns the model on some of its rows.
func (m Sample) only(rows []uint32) Sample {
	m.Scores = table.Picked(m.Scores, rows)
	m.Classes = table.Picked(m.Classes, rows)
	m.Weights = table.Picked(m.Weights, rows)
	m.Amounts = table.Picked(m.Amounts, rows)
	m.Clusters = table.Picked(m.Clusters, rows)
	m.Strata.Of = table.Picked(m.Strata.Of, rows)
	m.given = table.Picked(m.given, rows)
	m.selectedBy = table.Picked(m.selectedBy, rows)
	if m.TableRows != nil {
		rows = table.Picked(m.TableRows, rows)
	}
	m.TableRows = rows
	m.recount()
	return m
}

// IsPooled reports whether several models' rows are judged as one's, though nobody said that they should be.
func (d *Description) IsPooled() bool {
	return slices.ContainsFunc(d.Notes, func(n problem.Note) bool { return n.Code == warning.StackedModels })
}
