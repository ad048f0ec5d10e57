package dataset

import (
	"context"
	"math"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

var tooManyCases = problem.Define(problem.TooLarge, "The counts in column {{quote .column}} add up to more than the limit of {{count .most}} cases. Choose it as a weight instead.")

// casesIn returns how many cases a row of the table stands for. One whose count cannot be used is one.
func (d *Dataset) casesIn(row int) int {
	if d.counts == nil || !(d.counts[row] >= 0 && d.counts[row] <= param.MostCases) || d.counts[row] != math.Trunc(d.counts[row]) {
		return 1
	}
	return int(d.counts[row])
}

// Listed returns how many entries of a class the model uses, whatever their counts.
func (m *Model) Listed(class int) int {
	if m.Counted {
		return m.listed[class]
	}
	return m.Size[class]
}

// Entries is [Model.Listed] for both classes: the measure of a pass.
func (m *Model) Entries() int { return m.Listed(Negative) + m.Listed(Positive) }

// countCases turns the tallies of rows into tallies of cases.
func (d *deriving) countCases() error {
	if d.counts == nil {
		return nil
	}
	d.Size, d.Filtered = [2]int{}, d.Table.Reading.Filtered
	for row, class := range d.classes {
		cases := d.casesIn(row)
		if d.repeats += cases - 1; d.repeats > param.MostCases {
			return tooManyCases.With("column", d.Counts, "most", param.MostCases).At(0, d.Counts).Ask("counts")
		}
		if class <= Positive {
			d.Size[class] += cases
		} else if !d.selection.Has(row) {
			d.Filtered += cases
		}
	}
	for i := range d.Models {
		m := &d.Models[i]
		m.Counted, m.listed, m.Size, m.Missing = true, m.Size, [2]int{}, 0
		for at, class := range m.Classes {
			if class <= Positive {
				m.Size[class] += int(m.Weights[at])
			} else if class == unscored && math.IsNaN(m.Scores[at]) {
				m.Missing += d.casesIn(m.TableRow(at))
			}
		}
	}
	return nil
}

// Bin divides some of its rows by a column.
func (d *Dataset) Bin(ctx context.Context, s table.Slicing, rows []uint32) (*table.Bins, error) {
	return d.Table.BinCounted(ctx, s, rows, d.Chosen.Dates, d.counts)
}
