package dataset

import (
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// ByClass parts some of a model's values by class.
func (m *Sample) ByClass(values []float64) (parts ByClass[float64]) {
	switch {
	case values == nil:
		return parts
	case m.Classes == nil:
		return ByClass[float64]{values[:m.Size[Negative]], values[m.Size[Negative]:]}
	}
	return Parted(m, values)
}

// Parted is [Sample.ByClass] for any kind of value, of a sample that has its classes.
func Parted[T float64 | uint32 | uint8](m *Sample, values []T) (parts ByClass[T]) {
	if values == nil {
		return parts
	}
	return partInto(m, table.Allocate[T](m.Listed(Negative)+1), values)
}

// partInto needs room for one more than the negatives, or the values themselves.
// It stores every value in both classes, and moves on in one, to spare a branch that
// no processor could predict.
func partInto[T float64 | uint32 | uint8](m *Sample, negatives, values []T) ByClass[T] {
	positives := table.Allocate[T](m.Listed(Positive) + 1)
	var n, p int
	for i, class := range m.Classes {
		negatives[n], positives[p] = values[i], values[i]
		n, p = n+int(1>>class), p+int(2>>class&class&1)
	}
	return ByClass[T]{negatives[:n], positives[:p]}
}

// TakeOver gives up the table, for a dataset that is its only user, so that ranking
// holds each score twice and not three times.
func (d *Dataset) TakeOver() {
	d.Table.Cells, d.classes = nil, nil
	d.UsedOnce = true
	hasOtherColumns := d.Weight+d.Counts+d.Amount+d.Group+d.Fold != "" || d.Cluster != nil || d.Unlabelled > 0 || d.IsWeighted()
	if d.Task() != param.Binary || hasOtherColumns || !d.SameCases() {
		return
	}
	for i := range d.Samples {
		m := &d.Samples[i]
		parts := partInto(m, m.Scores, m.Scores)
		m.Scores, m.Classes = append(parts[Negative], parts[Positive]...), nil
	}
}

// SameCases reports whether every model uses the same cases, in the same order.
func (d *Dataset) SameCases() bool {
	differs := func(m Sample) bool { return !slices.Equal(m.Classes, d.Samples[0].Classes) }
	return d.Paired && !slices.ContainsFunc(d.Samples[1:], differs)
}

// ByGroup is [Sample.ByClass] within each of n groups, given the group of each case.
func ByGroup[T any](m *Sample, values []T, groups []uint16, n int) []ByClass[T] {
	sizes, parts := make([][2]int, n), make([]ByClass[T], n)
	if values == nil {
		return parts
	}
	for i, class := range m.Classes {
		if class <= Positive {
			sizes[groups[i]][class]++
		}
	}
	for group, size := range sizes {
		parts[group] = ByClass[T]{make([]T, 0, size[Negative]), make([]T, 0, size[Positive])}
	}
	for i, class := range m.Classes {
		if class <= Positive {
			part := &parts[groups[i]][class]
			*part = append(*part, values[i])
		}
	}
	return parts
}

// BinsOf returns the bin of each of the model's cases.
func (m *Sample) BinsOf(bins *table.Bins) []uint16 { return ownRowsOf(m, bins.Of) }

// ownRowsOf picks a model's rows from a list that has all of the table's.
func ownRowsOf[T any](m *Sample, all []T) []T {
	if m.TableRows == nil {
		return all
	}
	return table.Picked(all, m.TableRows)
}

// SharedWith is [Sample.AsRows] for the cases that a paired model uses too.
func (m *Sample) SharedWith(other *Sample) metrics.Rows {
	rows := m.AsRows()
	rows.Classes = slices.Clone(rows.Classes)
	for i := range rows.Classes {
		if !other.Uses(i) {
			rows.Classes[i] = leftOut
		}
	}
	return rows
}
