package weakspots

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/metrics"
)

// Ranked is how well the scores rank the cases within one slice.
type Ranked struct {
	Slice
	AUC metrics.Estimate
	// Size counts the cases of each class.
	Size [2]int
}

func (r Ranked) fewest() int { return min(r.Size[0], r.Size[1]) }

// RankingSpot is a slice in which the ranking itself is worse, whatever the threshold.
type RankingSpot struct {
	Ranked
	// Rest is the mean AUC within the column's other slices. The AUC of all the other cases would not do:
	// where a column bears on the score, it is higher than that of every slice.
	Rest  metrics.Value
	PHolm float64
}

// fewestToRank keeps to slices whose AUC has a standard error that can be trusted far into the tail.
const fewestToRank = 10

func (r Ranked) isTooSmall() bool { return r.fewest() < fewestToRank || !r.AUC.StandardError.Defined() }

// FindRanking tests each slice of each column for a lower AUC than the column's others have. Holm's
// correction counts some other tests too, which were made on the same data.
func FindRanking(columns [][]Ranked, otherTests int) (spots []RankingSpot, tested int) {
	for _, column := range columns {
		column = slices.DeleteFunc(slices.Clone(column), Ranked.isTooSmall)
		for i := 0; i < len(column) && len(column) > 1; i++ {
			var others []metrics.Estimate
			var sizes []float64
			for _, other := range slices.Concat(column[:i], column[i+1:]) {
				others = append(others, other.AUC)
				sizes = append(sizes, float64(other.fewest()))
			}
			rest := metrics.WeightedMean(others, sizes)
			tested++
			if test := column[i].AUC.Minus(rest).Test(); test.Z < 0 {
				spots = append(spots, RankingSpot{column[i], rest.Value, float64(test.P) / 2})
			}
		}
	}
	slices.SortStableFunc(spots, func(a, b RankingSpot) int { return cmp.Compare(a.PHolm, b.PHolm) })
	correct := metrics.Holm(tested + otherTests)
	for i := range spots {
		spots[i].PHolm = correct(spots[i].PHolm)
	}
	return slices.DeleteFunc(spots, func(s RankingSpot) bool { return s.PHolm > Level }), tested
}
