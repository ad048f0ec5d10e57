package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics/weakspots"
)

// RankingMetric is that of a spot in which the ranking itself is worse.
const RankingMetric = "auc"

// newRestating returns a test of whether a column only restates some judged model's score. Every slice of
// such a column would be a weak spot, and none would be news.
func newRestating(judged []Rule) (func(column string, bins *table.Bins) bool, error) {
	const mostModels = 16
	const ifNamedSo, anyway = 0.5, 0.8
	judged = judged[:min(len(judged), mostModels)]
	rows := slices.Collect(judged[0].Sample.InFileOrder())
	var orders []weakspots.Order
	for _, rule := range judged {
		scores := make([]float64, len(rows))
		for at, i := range rows {
			scores[at] = rule.Sample.Scores[i]
			if rule.LowerIsPositive() {
				scores[at] = -scores[at]
			}
		}
		order, err := weakspots.NewOrder(scores, func(at int) bool { return rule.Sample.Classes[rows[at]] == Positive })
		if err != nil {
			return nil, err
		}
		orders = append(orders, order)
	}
	return func(column string, bins *table.Bins) bool {
		binOf := judged[0].Sample.BinsOf(bins)
		return slices.ContainsFunc(orders, func(order weakspots.Order) bool {
			share := order.Restated(len(bins.All), func(at int) int { return int(binOf[rows[at]]) })
			return share > anyway || share > ifNamedSo && roles.SaysVerdict(column)
		})
	}, nil
}

// rank notes the AUC within each bin of the column that was added last.
func (s *spotSearch) rank(bins *table.Bins, m Ranking) error {
	b := &Binned{bins: bins.All}
	if err := rankWithin(b, m, m.Sample.BinsOf(bins)); err != nil {
		return err
	}
	var ranked []weakspots.Ranked
	for bin, own := range b.parts[0] {
		if bins.All[bin].Where != nil {
			slice := weakspots.Slice{Column: len(s.columns) - 1, Group: bin}
			ranked = append(ranked, weakspots.Ranked{Slice: slice, AUC: own.summary.AUCEstimate, Size: own.size})
		}
	}
	s.ranked = append(s.ranked, ranked)
	return nil
}

// addRankings adds the slices that rank worse, unless their mistakes have made them spots already.
func (s *spotSearch) addRankings(found *WeakSpots, known []weakspots.Spot, where []string) {
	spots, tested := weakspots.FindRanking(s.ranked, found.Tested)
	found.RankingsTested = tested
	for _, spot := range spots {
		only := []weakspots.Slice{spot.Slice}
		if slices.ContainsFunc(known, func(k weakspots.Spot) bool { return slices.Equal(k.Slices, only) }) {
			continue
		}
		described := s.describe(weakspots.Spot{Slices: only, PHolm: spot.PHolm}, where)
		described.Value, described.Rest = float64(spot.AUC.Value), float64(spot.Rest)
		described.Metric = RankingMetric
		described.Inside.Cases = spot.Size[Negative] + spot.Size[Positive]
		at := slices.IndexFunc(found.Spots, func(other WeakSpot) bool { return other.PHolm > spot.PHolm })
		if at < 0 {
			at = len(found.Spots)
		}
		found.Spots = slices.Insert(found.Spots, at, described)
		found.Found++
	}
	found.Spots = found.Spots[:min(len(found.Spots), mostSpots)]
}
