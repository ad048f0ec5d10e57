package charts

import (
	"math"

	"github.com/roclab/roclab/internal/analysis"
)

// RateAxis reaches past every group's rate, and the intervals of those that are large enough.
func RateAxis(s *analysis.Slice, rate analysis.Rate) Axis {
	top := float64(rate.Value(s.Overall))
	for _, g := range s.Groups {
		if i := rate.Estimate(g.Point).Interval; i != nil && !rate.TooSmall(g) {
			top = max(top, i[1])
		} else if value := rate.Value(g.Point); value.Defined() {
			top = max(top, float64(value))
		}
	}
	if top > 0.5 || math.IsNaN(top) {
		top = 1
	}
	return PercentUpTo("", top)
}
