package analysis

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/metrics"
)

// Gap is the largest difference in a rate between two groups.
type Gap struct {
	Lowest, Highest Group
	Low, High       metrics.Value
	// P tests it, and allows for its being the largest. It is undefined for pooled labels.
	P metrics.Value
}

// LargestGap is nil unless two groups are large enough to tell their rates.
func LargestGap(groups []Group, rate Rate) *Gap {
	compared := slices.DeleteFunc(slices.Clone(groups), rate.TooSmall)
	if len(compared) < 2 {
		return nil
	}
	slices.SortStableFunc(compared, func(a, b Group) int { return cmp.Compare(rate.Value(a.Point), rate.Value(b.Point)) })
	lowest, highest := compared[0], compared[len(compared)-1]
	gap := &Gap{lowest, highest, rate.Value(lowest.Point), rate.Value(highest.Point), metrics.Undefined()}
	if !lowest.Point.pooled {
		gap.P = metrics.LargestGapP(rate.Proportion(highest.Point), rate.Proportion(lowest.Point), len(compared))
	}
	return gap
}

// compareFlagged sets each group's share flagged over the highest among those that are large enough.
func compareFlagged(groups []Group, level metrics.Confidence) {
	highest := -1
	for i, g := range groups {
		if !FlaggedRate.TooSmall(g) && (highest < 0 || FlaggedRate.Value(g.Point) >= FlaggedRate.Value(groups[highest].Point)) {
			highest = i
		}
	}
	if highest < 0 {
		return
	}
	top := groups[highest].Point
	for i, g := range groups {
		ratio := &groups[i].FlaggedRatio
		ratio.Value = FlaggedRate.Value(g.Point) / FlaggedRate.Value(top)
		if i != highest {
			ratio.Interval = FlaggedRate.Proportion(g.Point).RatioInterval(FlaggedRate.Proportion(top), level)
		}
	}
}

// RatioGap is the largest gap in the share flagged. It is nil unless its groups have ratios.
func (s *Slice) RatioGap() *Gap {
	if gap := LargestGap(s.Groups, FlaggedRate); gap != nil && gap.Lowest.FlaggedRatio.Value.Defined() {
		return gap
	}
	return nil
}
