package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// OverTime compares the earlier rows with the later.
type OverTime struct {
	Column string
	// From is the first period of the later rows.
	From string
	// What names the number that changed, or else the chief one. RateKey is empty if that is the AUC.
	What          i18n.Phrase
	RateKey       string
	HasChanged    bool
	Before, After metrics.Value
	// Gap is the interval of After less Before, at the usual level.
	Gap metrics.Interval
	// OnlyVolume means that a part has too few labels, so that only the share flagged was compared.
	OnlyVolume bool
}

// EarlierShares is where the rows are parted: in the middle, and near the end, since a recent change is the one that matters most.
var EarlierShares = [2]float64{0.5, 0.85}

// RankByTime parts the rows at the period that leaves about this share before it. It gives nil if no column has dates.
func RankByTime(ctx context.Context, d *dataset.Dataset, m Ranking, share float64) (*Binned, error) {
	columns := d.Describing()
	at := slices.IndexFunc(columns, func(c table.Info) bool {
		return c.Type == table.Date && 10*c.Missing < d.Header.Rows && !d.Chosen.SinglesOut(&d.Header, c)
	})
	if at < 0 {
		return nil, nil
	}
	used := d.Scored()
	bins, err := d.Bin(ctx, table.Slicing{Column: columns[at].Name, Position: columns[at].Position}, used)
	if problem.Mendable(err) != nil {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	periods := slices.DeleteFunc(slices.Clone(bins.All), func(b table.Bin) bool { return math.IsNaN(b.Start) })
	if len(periods) < 2 {
		return nil, nil
	}
	sizes := make([]int, len(bins.All))
	for _, row := range used {
		sizes[bins.Of[row]]++
	}
	first := 1
	for before := sizes[0]; first < len(periods)-1 && float64(before+sizes[first]/2) < share*float64(len(used)); first++ {
		before += sizes[first]
	}
	const earlier, later, undated = 0, 1, 2
	for row, bin := range bins.Of {
		switch {
		case int(bin) < first:
			bins.Of[row] = earlier
		case int(bin) < len(periods):
			bins.Of[row] = later
		default:
			bins.Of[row] = undated
		}
	}
	parts := binnedOf(d, bins.Slicing, []table.Bin{earlier: periods[0], later: periods[first], undated: {}})
	return parts, rankWithin(parts, m, m.Sample.BinsOf(bins))
}

// measure is a number that is compared over time. A change matters if it is by least, or by a factor.
type measure struct {
	noun          i18n.Phrase
	rateKey       string
	least, factor float64
	of            func(Group) IntervalEstimate
}

// NewOverTime reports the first of the AUC and the chief rates whose change is both beyond chance and large enough to matter.
// It gives nil if a part has too few cases for any rate.
func NewOverTime(parts *Binned, r *Results) (chief *OverTime) {
	at := func(level metrics.Confidence) []Group {
		v := r.View
		v.Confidence, v.AUCInterval = level, param.ScoreInterval
		return parts.groupsAt(r.Judged, &v)[:2]
	}
	// A strict level allows for there being several measures, and two places to part the rows.
	usual, strict := at(metrics.Confidence{}), at(metrics.Confidence{Level: 0.998, Exact: true})
	measures, onlyVolume := measuresOverTime(usual, parts.hasUnlabelled, r)
	for _, m := range measures {
		gap, strictGap := gapBetween(m.of(usual[1]), m.of(usual[0])), gapBetween(m.of(strict[1]), m.of(strict[0]))
		if gap == nil || strictGap == nil {
			continue
		}
		found := &OverTime{
			Column: parts.slicing.Column, From: parts.bins[1].Name, What: m.noun, RateKey: m.rateKey,
			Before: m.of(usual[0]).Value, After: m.of(usual[1]).Value, Gap: *gap, OnlyVolume: onlyVolume,
		}
		low, high := float64(min(found.Before, found.After)), float64(max(found.Before, found.After))
		if found.HasChanged = (high-low >= m.least || high >= m.factor*low) && !strictGap.Holds(0); found.HasChanged {
			return found
		}
		chief = cmp.Or(chief, found)
	}
	return chief
}

func measuresOverTime(parts []Group, hasUnlabelled bool, r *Results) (all []measure, onlyVolume bool) {
	const leastOfAUC, leastOfRate, leastFactor, leastFactorOfVolume = 0.02, 0.05, 1.5, 1.2
	canTell := func(rate Rate) bool { return !slices.ContainsFunc(parts, rate.TooSmall) }
	onlyVolume = r.Rates[0].NeedsNoLabel || !canTell(r.Rates[0])
	if r.Confusion == nil && !onlyVolume {
		all = append(all, measure{r.Headline.Noun, "", leastOfAUC, leastFactor, func(g Group) IntervalEstimate { return g.AUC }})
	}
	for i, rate := range r.Rates {
		m := measure{rate.Noun, rate.Key, leastOfRate, leastFactor, func(g Group) IntervalEstimate { return rate.Estimate(g.Point) }}
		if rate.NeedsNoLabel && hasUnlabelled && canTell(rate) {
			m.factor = leastFactorOfVolume
			all = append(all, m)
		} else if i < 2 && !onlyVolume {
			all = append(all, m)
		}
	}
	return all, onlyVolume
}

// gapBetween is nil unless both have intervals.
func gapBetween(a, b IntervalEstimate) *metrics.Interval {
	if a.Interval == nil || b.Interval == nil {
		return nil
	}
	return new(metrics.Gap(a.Value, *a.Interval, b.Value, *b.Interval))
}
