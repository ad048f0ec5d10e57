package weakspots

import (
	"math"

	"github.com/roclab/roclab/metrics"
)

// Order is the rank of some cases by their scores, with which are positive.
type Order struct {
	ranks    []float64
	positive func(i int) bool
}

// NewOrder takes scores of which the higher mean positive. It gives equal ones their mean rank.
func NewOrder(scores []float64, isPositive func(i int) bool) (Order, error) {
	sorted, err := metrics.Sort(scores)
	ranks, start := make([]float64, len(scores)), 0
	for end := 1; end <= len(sorted.Scores); end++ {
		if end < len(scores) && sorted.Scores[end] == sorted.Scores[start] {
			continue
		}
		for _, row := range sorted.Rows[start:end] {
			ranks[row] = float64(start+end-1) / 2
		}
		start = end
	}
	return Order{ranks, isPositive}, err
}

// Restated says how nearly a column's groups are bands of the score: 1 for the model's own verdict, and about 0 for a
// column that has no bearing on it. A slice whose scores are merely on another scale gives 0 too, since
// it does not hold more positives where it scores higher. That is a fault to find, and no verdict.
func (o Order) Restated(groups int, groupOf func(i int) int) float64 {
	type group struct{ cases, positives, ranks float64 }
	all := make([]group, groups)
	for i, rank := range o.ranks {
		g := &all[groupOf(i)]
		g.cases++
		g.ranks += rank
		if o.positive(i) {
			g.positives++
		}
	}
	n := float64(len(o.ranks))
	between, mostBetween := 0.0, n*(n*n-1)/12
	var halves [2]group // the groups that rank below the middle, and the others
	for _, g := range all {
		if g.cases == 0 {
			continue
		}
		offset := g.ranks/g.cases - (n-1)/2
		between += g.cases * offset * offset
		mostBetween -= g.cases * (g.cases*g.cases - 1) / 12
		half := &halves[0]
		if offset > 0 {
			half = &halves[1]
		}
		half.cases += g.cases
		half.positives += g.positives
	}
	logOdds := func(g group) float64 { return math.Log((g.positives + 0.5) / (g.cases - g.positives + 0.5)) }
	if mostBetween == 0 || logOdds(halves[1])-logOdds(halves[0]) < math.Ln2 {
		return 0
	}
	return between / mostBetween
}
