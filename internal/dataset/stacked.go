package dataset

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

var (
	pooled = i18n.Stored("dataset.pooled",
		"Column {{quote .column}} seems to name {{.n}} models ({{list .models}}), whose rows are pooled here as if they were one’s. "+
			"Filter it down to fewer, or with two classes choose it as the model column.")
	toldApart = i18n.Phrase("Column {{quote .column}} names {{.n}} models, which are judged one by one. " +
		"If it only describes the cases, choose none as the model column.")
	unpaired = i18n.Phrase(
		"No id column matches these models’ rows one to one, so they are compared as if on different cases, by the unpaired test.")

	tooManyStacked = problem.Define(problem.TooLarge,
		"Column {{quote .column}} gives more than the limit of {{.most}} models. Filter it down to fewer, or choose another.")
)

// stack parts the rows in the filter by the model that a column names, unless there
// are too many.
func (d *deriving) stack(c *table.Column, most int, withRows bool) (names []table.Value, rows [][]uint32, ok bool) {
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

func namesOf(values []table.Value) (names []string) {
	for _, v := range values {
		names = append(names, nameOf(v))
	}
	return names
}

// unstackUnasked tells models apart by a column that is named so, unless it has a role, or they or the classes are too many.
func (d *deriving) unstackUnasked() error {
	if d.Table.At(d.Chosen.Stack) == nil {
		return nil
	}
	c, err := d.column(d.Chosen.Stack)
	if err != nil {
		return err
	}
	names, _, fit := d.stack(c, MaxGroups, false)
	if !fit || len(names) < 2 {
		return nil
	}
	if d.Task() != param.Binary || d.Chosen.Has(c.Position) || len(names)*len(d.Samples) > roles.MaxModels {
		d.Notes = append(d.Notes, problem.Note{Code: warning.StackedModels, Message: pooled.With("column", c.Name, "n", len(names), "models", namesOf(names))})
		return nil
	}
	d.Chosen.ModelColumn, d.toldApart = c.Position, toldApart.With("column", c.Name, "n", len(names))
	d.Notes = append(d.Notes, problem.Note{Code: warning.ModelsToldApart, Message: d.toldApart})
	return d.unstack()
}

// unstack makes a model of each score column for each value of the model column.
func (d *deriving) unstack() error {
	c, err := d.column(d.Chosen.ModelColumn)
	if err != nil {
		return err
	}
	names, rows, ok := d.stack(c, roles.MaxModels/len(d.Samples), true)
	if !ok {
		return tooManyStacked.With("column", c.Name, "most", roles.MaxModels).At(0, c.Name).Ask("model_column")
	}
	if err := d.pair(rows); err != nil {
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
func (d *deriving) pair(rows [][]uint32) error {
	candidates := d.Chosen.IDs
	d.Chosen.IDs = nil
	if len(rows) < 2 {
		return nil
	}
	for _, position := range candidates {
		if d.Table.At(position) == nil || d.Chosen.Has(position) ||
			slices.ContainsFunc(rows, func(r []uint32) bool { return len(r) != len(rows[0]) }) {
			continue
		}
		c, err := d.column(position)
		if err != nil {
			return err
		}
		if matched, ok := d.matchBy(c, rows); ok {
			copy(rows, matched)
			d.Chosen.IDs = []int{position}
			return nil
		}
	}
	d.Paired = false
	return nil
}

// noteUnpaired warns of stacked models that share neither cases nor clusters.
func (d *deriving) noteUnpaired() error {
	if d.Chosen.ModelColumn != 0 && !d.Paired && d.Cluster == nil {
		d.Notes = append(d.Notes, problem.Note{Code: warning.UnpairedModels, Message: unpaired.With()})
	}
	return nil
}

// matchBy fails if an id is repeated or absent in a model, or has two labels or weights.
func (d *deriving) matchBy(id *table.Column, rows [][]uint32) (matched [][]uint32, ok bool) {
	const absent = math.MaxUint32
	cases, n := id.Categories(), len(rows[0])
	classes := slices.Repeat([]uint8{unscored}, n)
	for _, own := range rows {
		inOrder := slices.Repeat([]uint32{absent}, n)
		for _, row := range own {
			i, class := cases.Of(int(row)), d.classes[row]
			if i >= n || inOrder[i] != absent || class != unscored && classes[i] != unscored && class != classes[i] ||
				matched != nil && d.weights != nil && class != unscored && d.weights.values[row] != d.weights.values[matched[0][i]] {
				return nil, false
			}
			inOrder[i], classes[i] = row, min(class, classes[i])
		}
		matched = append(matched, inOrder)
	}
	return matched, true
}

// only returns the model on some of its rows.
func (m Sample) only(rows []uint32) Sample {
	m.Scores = table.Picked(m.Scores, rows)
	m.Classes = table.Picked(m.Classes, rows)
	m.Weights = table.Picked(m.Weights, rows)
	m.Amounts = table.Picked(m.Amounts, rows)
	m.Groups = table.Picked(m.Groups, rows)
	m.TableRows = rows
	m.Size = [2]int{}
	for _, class := range m.Classes {
		if class <= Positive {
			m.Size[class]++
		}
	}
	return m
}

// IsPooled reports whether several models' rows are judged as one's, though nobody said that they should be.
func (d *Description) IsPooled() bool {
	return slices.ContainsFunc(d.Notes, func(n problem.Note) bool { return n.Code == warning.StackedModels })
}
