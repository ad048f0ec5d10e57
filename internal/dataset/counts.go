package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

var tooManyCases = problem.Define(problem.TooLarge,
	"The counts in column {{quote .column}} add up to more than the limit of {{count .most}} cases. Choose it as a weight instead.")

// casesIn returns how many cases a row of the table stands for. A row whose count cannot be used stands for one.
func (d *Dataset) casesIn(row int) int {
	if d.counts == nil || !isCount(d.counts[row]) {
		return 1
	}
	return int(d.counts[row])
}

func isCount(x float64) bool { return x >= 0 && x <= param.MostCases && x == math.Trunc(x) }

// Listed returns how many rows of a class the sample uses, however many cases each stands for.
func (m *Sample) Listed(class int) int {
	if m.Counted {
		return m.listed[class]
	}
	return m.Size[class]
}

// Entries is [Sample.Listed] for both classes. The time of a pass over the sample grows with it.
func (m *Sample) Entries() int { return m.Listed(Negative) + m.Listed(Positive) }

// countCases turns the tallies of rows into tallies of cases.
func countCases(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
	if d.counts == nil {
		return d, nil, nil
	}
	d.Size, d.Filtered = [2]int{}, d.Table.Reading.Filtered
	for row, class := range d.classes {
		cases := d.casesIn(row)
		d.repeats += cases - 1
		if d.repeats > param.MostCases {
			return d, nil, tooManyCases.With("column", d.Counts, "most", param.MostCases).At(0, d.Counts).Ask("counts")
		}
		if class <= Positive {
			d.Size[class] += cases
		} else if !d.selection.Has(row) {
			d.Filtered += cases
		}
	}
	for i := range d.Samples {
		d.Samples[i].Counted = true
		d.Samples[i].recount()
	}
	return d, nil, nil
}

// recount sets the tallies from the classes.
func (m *Sample) recount() {
	var rows, cases [unknowable + 1]int
	for i, class := range m.Classes {
		rows[class]++
		if isScored(class) {
			cases[class] += m.Cases(i)
		}
	}
	m.listed, m.Size = [2]int(rows[:]), [2]int(cases[:])
	m.Unlabelled, m.Unknowable = cases[unlabelled]+cases[unknowable], cases[unknowable]
}

// MostWrittenOut limits the cases of a file of counts, where each must have a row of its own.
const MostWrittenOut = 5_000_000

var tooManyToWeigh = problem.Define(problem.TooLarge, "The counts add up to more than {{count .most}} cases, which are too many to "+
	"correct for their unknown labels. Give a sample of the cases, or choose the counts as a weight.")

// rowOfEachCase repeats each row for as many cases as it stands for.
func (m *Sample) rowOfEachCase() (rows []uint32, err error) {
	if m.Rows()+m.Unlabelled > MostWrittenOut {
		return nil, tooManyToWeigh.With("most", MostWrittenOut).Ask("counts")
	}
	for i, class := range m.Classes {
		times := 1
		if isScored(class) {
			times = m.Cases(i)
		}
		rows = append(rows, slices.Repeat([]uint32{uint32(i)}, times)...)
	}
	return rows, nil
}

// Bin divides some of its rows by a column.
func (d *Dataset) Bin(ctx context.Context, s table.Slicing, rows []uint32) (*table.Bins, error) {
	return d.Table.BinCounted(ctx, s, rows, d.Chosen.Dates, d.counts)
}
