package dataset

import (
	"sync"

	"github.com/roclab/roclab/metrics"
)

// Cases is some labelled cases, by class.
type Cases struct {
	Scores, Weights, Amounts ByClass[float64]
	Clusters                 ByClass[uint32]
	strata                   ByClass[uint8]
	allStrata                []metrics.Stratum
}

// Rank sorts the scores of the model's labelled cases.
func (m *Sample) Rank() (*metrics.Ranking, error) {
	c := Cases{allStrata: m.Strata.All}
	var clusters sync.WaitGroup
	clusters.Go(func() { c.Clusters = Parted(m, m.Clusters) })
	c.Scores, c.Weights, c.Amounts = m.ByClass(m.Scores), m.ByClass(m.Weights), m.ByClass(m.Amounts)
	c.strata = Parted(m, m.Strata.Of)
	clusters.Wait()
	return c.Rank(m.Counted)
}

// Rank sorts them.
func (c Cases) Rank(areCounts bool) (*metrics.Ranking, error) {
	of := func(class int) metrics.Cases {
		return metrics.Cases{
			Scores:        c.Scores[class],
			Weights:       c.Weights[class],
			Amounts:       c.Amounts[class],
			Clusters:      c.Clusters[class],
			Strata:        metrics.Strata{Of: c.strata[class], All: c.allStrata},
			MayBeInfinite: true,
		}
	}
	if areCounts {
		return metrics.RankCounted(of(Positive), of(Negative))
	}
	return metrics.RankCases(of(Positive), of(Negative))
}
