package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

var (
	neverReached = i18n.Phrase(
		"{{if one .n}}The 1 resample did not reach{{else}}None of the {{count .n}} resamples reached{{end}} the target.")
	allRounds  = i18n.Phrase("{{count .n}} {{if one .n}}resample{{else}}resamples{{end}}")
	roundsThat = i18n.Phrase("the {{count .reached}} of {{.rounds}} that reached the target")
	spreadOver = i18n.Phrase("Over {{.rounds}} (seed {{.seed}}), the median threshold was {{exact .median}}, " +
		"and {{.level}} lay from {{exact .low}} to {{exact .high}}.")
)

// BootstrapSection says how far the threshold moved, and how it did on the cases that were left out.
func BootstrapSection(l i18n.Reader, r *analysis.Results) Section {
	b, level := r.Bootstrap, r.Point.Level()
	s := Section{Title: i18n.T(l, "Bootstrap of {{.model}}", "model", b.Model)}
	if b.Reached == 0 {
		s.Says = []i18n.Message{neverReached.With("n", b.Rounds)}
		return s
	}

	rounds := allRounds.With("n", b.Rounds)
	if b.Reached < b.Rounds {
		rounds = roundsThat.With("reached", b.Reached, "rounds", rounds)
	}
	t := b.Threshold
	s.Says = []i18n.Message{
		spreadOver.With("rounds", rounds, "seed", b.Seed, "level", level, "median", t.Median, "low", t.Low, "high", t.High),
	}

	s.Table = newTable(i18n.T(l, "Mean"), i18n.T(l, "Where chosen"), i18n.T(l, "On the cases left out ({{.level}} of rounds)", "level", level))
	for _, m := range b.Measures {
		leftOut := analysis.IntervalEstimate{Value: m.OutOfBag.Mean}
		if leftOut.Value.Defined() {
			leftOut.Interval = &metrics.Interval{float64(m.OutOfBag.Low), float64(m.OutOfBag.High)}
		}
		s.Table.add(text(m.Name.In(l)), rate(l, m.InBag.Mean), estimate(l, leftOut))
	}
	return s
}
