package analysis

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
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
	rows := evenlyAmong(judged[0].Sample)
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

// evenlyAmong picks enough of a model's rows to tell a column's likeness to the score, by steps that follow no cycle.
func evenlyAmong(m *dataset.Sample) (rows []int) {
	const enough = 50_000
	oneIn := uint64(len(m.Classes)/enough + 1)
	for i := range m.Classes {
		if m.Uses(i) && (oneIn == 1 || scramble(uint64(i)) < math.MaxUint64/oneIn) {
			rows = append(rows, i)
		}
	}
	return rows
}

// binRanker gives the AUC within each bin of a column.
type binRanker func(*table.Bins) ([]metrics.GroupAUC, error)

// newBinRanker sorts plain cases once for all the columns. It gives nil if there is no ranking to search.
func newBinRanker(m *Ranking) (binRanker, error) {
	if m == nil {
		return nil, nil
	}
	if m.Sample.Weights != nil || m.Sample.Clusters != nil {
		return func(bins *table.Bins) (all []metrics.GroupAUC, err error) {
			b := &Binned{bins: bins.All}
			err = rankWithin(b, *m, m.Sample.BinsOf(bins))
			for _, own := range b.parts[0] {
				all = append(all, metrics.GroupAUC{Estimate: own.summary.AUCEstimate, Size: own.size})
			}
			return all, err
		}, nil
	}
	var classes [2]metrics.Sorted
	for class := range classes {
		order, err := SortCases(m.Sample, Selection{Has: func(i int) bool { return int(m.Sample.Classes[i]) == class }})
		if err != nil {
			return nil, err
		}
		classes[class] = metrics.Sorted(*order)
	}
	return func(bins *table.Bins) ([]metrics.GroupAUC, error) {
		return metrics.AUCsWithin(classes, m.Sample.BinsOf(bins), len(bins.All), m.LowerIsPositive()), nil
	}, nil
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
