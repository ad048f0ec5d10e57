package charts

import (
	"math"

	"github.com/roclab/roclab/internal/report"
)

// RateAxis reaches past every group's rate, and the intervals of those that are large enough.
func RateAxis(s *report.Slice, rate report.Rate) Axis {
	top := float64(rate.Value(s.Overall.Counts))
	for _, g := range s.Groups {
		if i := rate.Interval(g.Point); i != nil && !rate.TooSmall(g.GroupReport) {
			top = max(top, i[1])
		} else if value := rate.Value(g.Point.Counts); value.Defined() {
			top = max(top, float64(value))
		}
	}
	if top > 0.5 || math.IsNaN(top) {
		top = 1
	}
	return PercentUpTo("", top)
}
