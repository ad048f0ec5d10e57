package report

import (
	"math"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

var (
	topBand = i18n.Phrase("The first band holds {{percent .cases}} of the cases and {{percent .positives}} of the positives.")
	stable  = i18n.Phrase("The population stability index is {{rate .psi}}, over {{if .edges}}the given bands{{else}}the baseline’s " +
		"deciles{{end}}. " +
		"By custom, under 0.1 is steady and over 0.25 is a large shift.")
)

func stability(r *analysis.Results, c *analysis.Change) i18n.Message {
	return stable.With("psi", c.Stability, "edges", r.View.BandEdges != nil)
}

// BandsSection is for results that meet [analysis.NeedBands].
func BandsSection(l i18n.Reader, r *analysis.Results) Section {
	bands, total := r.Focus.Bands, r.Point.Total()
	s := Section{
		Title: i18n.T(l, "Score bands"),
		Says:  []i18n.Message{topBand.With("cases", bands[0].Cases()/total, "positives", bands[0].Capture)},
		Table: newTable(i18n.T(l, "From score"), i18n.T(l, "Cases"), i18n.T(l, "Positive rate")),
	}
	for _, b := range bands {
		s.Table.add(text(bandName(l, b)), count(b.Cases()), rate(l, b.PositiveRate()))
	}
	column := func(name i18n.Phrase, of func(metrics.ScoreBand) Cell) {
		s.Table.addColumn(Column{Name: name.In(l)}, func(i int) Cell { return of(bands[i]) })
	}
	if analysis.AreRisks(r.Focus) {
		column("Predicted rate", func(b metrics.ScoreBand) Cell { return rate(l, b.MeanScore) })
	}
	column("Captured so far", func(b metrics.ScoreBand) Cell { return text(i18n.Percent(l, b.Capture)) })
	column("Lift", func(b metrics.ScoreBand) Cell { return rate(l, b.Lift) })
	if change := HeadlineChange(r); change != nil && !r.Baseline.IsBlind(r) {
		column("Share now", func(b metrics.ScoreBand) Cell { return text(i18n.Percent(l, b.Cases()/total)) })
		column("In the baseline", func(b metrics.ScoreBand) Cell {
			return text(i18n.Percent(l, casesIn(change.Then, b)/change.Point.Total()))
		})
		s.Says = append(s.Says, stability(r, change))
	}
	return s
}

// casesIn counts a model's cases in another's band.
func casesIn(m *analysis.Model, band metrics.ScoreBand) float64 {
	for _, own := range m.Bands {
		if own.From == band.From && own.To == band.To {
			return own.Cases()
		}
	}
	return 0
}

func bandName(l i18n.Reader, b metrics.ScoreBand) string {
	switch {
	case b.From == b.To:
		return i18n.T(l, "No score")
	case math.IsInf(b.From, 0):
		return i18n.T(l, "Lowest")
	}
	return number.Exact(b.From)
}
