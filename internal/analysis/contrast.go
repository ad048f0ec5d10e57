package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Contrast is the rows of two sides, and what they have in common. It estimates any difference between them.
type Contrast struct {
	rows [2]metrics.Rows
	// sameCases means that the two list the same cases: in one order, unless pairs says how they match.
	sameCases bool
	pairs     *dataset.Pairs
	// sameClusters means that they list other rows, under the same numbers for their clusters.
	sameClusters bool
}

// BetweenModels contrasts two models of one dataset, on the cases that both have if they are paired.
func BetweenModels(d *dataset.Dataset, a, b *dataset.Sample) Contrast {
	if !d.Paired {
		return Contrast{rows: [2]metrics.Rows{a.AsRows(), b.AsRows()}, sameClusters: a.Clusters != nil}
	}
	shared := a.AsRows()
	if !slices.Equal(a.Classes, b.Classes) {
		shared = a.SharedWith(b)
	}
	return Contrast{rows: [2]metrics.Rows{shared, shared}, sameCases: true}
}

// BetweenDatasets contrasts a model with its namesake in a baseline.
func BetweenDatasets(now, then dataset.Side, m dataset.Matching) Contrast {
	pairs := m.Pair(now, then)
	if pairs == nil {
		return unpaired(now.Sample, then.Sample)
	}
	c := Contrast{rows: pairs.Rows, sameCases: true, pairs: pairs}
	if c.rows[0].Clusters == nil && c.rows[1].Clusters != nil { // only the baseline says which belong together
		c.rows[0].Clusters = table.Picked(c.rows[1].Clusters, pairs.Partners)
	}
	return c
}

func unpaired(a, b *dataset.Sample) Contrast {
	return Contrast{rows: [2]metrics.Rows{a.AsRows(), b.AsRows()}}
}

// statistics computes some values on one side, 0 or 1, given its design.
type statistics func(side int, design *metrics.Design) ([]metrics.Influence, error)

// differences estimates each of the first side's values less the second's.
func (c Contrast) differences(compute statistics) (all []metrics.Estimate, err error) {
	var designs [2]*metrics.Design
	var values [2][]metrics.Influence
	for side, rows := range c.rows {
		designs[side] = metrics.NewDesign(rows)
		if values[side], err = compute(side, designs[side]); err != nil {
			return nil, err
		}
	}
	for i, a := range values[0] {
		all = append(all, c.subtract(designs, a, values[1][i]))
	}
	return all, nil
}

func (c Contrast) subtract(designs [2]*metrics.Design, a, b metrics.Influence) metrics.Estimate {
	switch {
	case a.Rows == nil || b.Rows == nil:
		return metrics.Bare(a.Value - b.Value)
	case c.pairs != nil:
		b.Rows = table.Picked(b.Rows, c.pairs.Partners)
		return designs[0].Difference(a, b)
	case c.sameCases:
		return designs[0].Difference(a, b)
	case c.sameClusters:
		noneOfA, noneOfB := make([]float64, len(a.Rows)), make([]float64, len(b.Rows))
		a.Rows, b.Rows = slices.Concat(a.Rows, noneOfB), slices.Concat(noneOfA, b.Rows)
		return metrics.NewDesign(c.rows[0].Beside(c.rows[1])).Difference(a, b)
	}
	return designs[0].Estimate(a).Minus(designs[1].Estimate(b))
}
