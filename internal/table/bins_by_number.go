package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

func (b *binning) byNumber(rows []uint32) {
	var bins []Bin
	if values := b.fewNumbers(rows); b.Edges == nil && values != nil {
		for _, x := range values {
			bins = append(bins, b.valueBin(number.Exact(x), number.Exact(x)))
		}
		b.fill(rows, values, bins)
		return
	}
	if b.Edges == nil {
		b.Edges = b.roundEdges(rows)
	}
	starts := append([]float64{math.Inf(-1)}, b.Edges...)
	for i, low := range starts {
		from, bin := number.Exact(low), Bin{Start: math.NaN()}
		if i == len(b.Edges) {
			bin.Name, bin.Words, bin.Where = "≥ "+from, binFrom.With("column", b.Column, "low", low), []Condition{b.test(AtLeast, from)}
		} else if high, to := b.Edges[i], number.Exact(b.Edges[i]); i == 0 {
			bin.Name, bin.Words, bin.Where = "< "+to, binBelow.With("column", b.Column, "high", high), []Condition{b.test(Below, to)}
		} else {
			bin.Name, bin.Words = from+" to < "+to, binBetween.With("column", b.Column, "low", low, "high", high)
			bin.Label, bin.Where = fromTo.With("low", from, "high", to), []Condition{b.test(AtLeast, from), b.test(Below, to)}
		}
		bins = append(bins, bin)
	}
	b.fill(rows, starts, bins)
}

// fewNumbers lists the different numbers in order, unless they are too many for a bin each.
func (b *binning) fewNumbers(rows []uint32) (values []float64) {
	const few = 12
	for _, row := range rows {
		if x := b.sizes[row]; !slices.Contains(values, x) {
			values = append(values, x)
			if len(values) > few {
				return nil
			}
		}
	}
	slices.Sort(values)
	return values
}

const sampled = 10_000

// sample returns some of the rows' numbers, in order.
func (b *binning) sample(rows []uint32) []float64 {
	const goldenRatio = math.Phi - 1
	if b.counts != nil {
		return b.sampleCounted(rows)
	}
	sample := make([]float64, min(len(rows), sampled))
	for i := range sample {
		at := i
		if len(rows) > sampled { // unlike even steps, these follow no cycle that the rows may have
			_, share := math.Modf(float64(i) * goldenRatio)
			at = int(share * float64(len(rows)))
		}
		sample[i] = b.sizes[rows[at]]
	}
	slices.Sort(sample)
	return sample
}

func (b *binning) sampleCounted(rows []uint32) (sample []float64) {
	total, passed := 0.0, 0.0
	for _, row := range rows {
		total += b.counts[row]
	}
	step := max(1, total/sampled)
	for _, row := range slices.SortedFunc(slices.Values(rows), func(i, j uint32) int { return cmp.Compare(b.sizes[i], b.sizes[j]) }) {
		for passed += b.counts[row]; (float64(len(sample))+0.5)*step < passed; {
			sample = append(sample, b.sizes[row])
		}
	}
	return sample
}

// roundEdges finds short decimals that part the rows into about five bins of equal size.
func (b *binning) roundEdges(rows []uint32) (edges []float64) {
	const bins, slack = 5, 0.04
	sample := b.sample(rows)
	whole := !slices.ContainsFunc(sample, func(x float64) bool { return x != math.Trunc(x) })
	quantile := func(share float64) float64 { return sample[int(share*float64(len(sample)))] }
	for i, last := 1.0, sample[0]; i < bins; i++ {
		low, high := quantile(i/bins-slack), quantile(i/bins+slack)
		if high <= last { // one value fills this bin too, so the edge goes just above it
			above, _ := slices.BinarySearch(sample, math.Nextafter(high, math.Inf(1)))
			if above == len(sample) || high < last {
				continue
			}
			high = sample[above]
		}
		edge, ok := metrics.ShortestBetween(max(low, last), math.Nextafter(high, math.Inf(1)))
		if !ok || whole && edge != math.Trunc(edge) {
			edge = high
		}
		edges, last = append(edges, edge), edge
	}
	if edges == nil {
		return sample[:1]
	}
	return edges
}
