package charts

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
)

// History plots each of [report.Trends] by version, in the colours of [Nth].
func History(s *analysis.Results) *Plot {
	const margin = 0.25
	first, last := float64(s.History[0].Number), float64(s.History[len(s.History)-1].Number)
	p := &Plot{X: Linear("Version", first-margin, last+margin), Y: Unit("Rate")}
	p.X.Ticks = slices.DeleteFunc(p.X.Ticks, func(t Tick) bool { return strings.Contains(t.Label, ".") })

	known := slices.DeleteFunc(slices.Clone(s.History), func(past analysis.Past) bool { return past.Problem != nil })
	for _, trend := range report.Trends(s) {
		var band metrics.Band
		for _, past := range known {
			if ends := trend.Of(past).Interval; ends != nil {
				band = append(band, metrics.Bounds{X: float64(past.Number), Low: ends[0], High: ends[1]})
			}
		}
		p.addBand(band)
	}
	const mostDots = 30
	for i, trend := range report.Trends(s) {
		p.Add(Series{Line: Nth(i), Dashed: i == 2, Dots: len(known) <= mostDots}, len(known), func(at int) (x, y float64) {
			return float64(known[at].Number), float64(trend.Of(known[at]).Value)
		})
	}
	return p
}
