package report

import (
	"context"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Bootstrap says how the focus model's threshold fares on resampled data.
type Bootstrap struct {
	Model  string `json:"model"`
	Rounds int    `json:"rounds"`
	Seed   uint64 `json:"seed"`
	// Reached counts the rounds in which some cut met the target.
	Reached   int                       `json:"reached"`
	Threshold metrics.Spread            `json:"threshold"`
	InBag     map[string]metrics.Spread `json:"in_bag"`
	OutOfBag  map[string]metrics.Spread `json:"out_of_bag"`

	level string
}

// WhyNoBootstrap explains why weighted data cannot be resampled.
var WhyNoBootstrap = problem.Define(problem.BadParameter,
	"A bootstrap resamples cases, and a weighted row is not one case. Choose no weight to run one.")

var tooManyToResample = problem.Define(problem.TooLarge,
	"A bootstrap draws case by case, and the counts add up to more than its limit of {{count .most}}. With so many, a threshold owes little to luck.")

// Bootstrap runs the rounds that the view asks for, on the rows that the threshold is found on.
func (s *Scene) Bootstrap(ctx context.Context, progress Progress) (*Bootstrap, error) {
	v := s.View
	if s.Data.Weighted() {
		return nil, WhyNoBootstrap.With().Ask("bootstrap")
	}
	var replicates []metrics.Replicate
	m := s.chooser(s.Focus)
	if m.Cases.Counted && m.Cases.Rows() > metrics.MostResampled {
		return nil, tooManyToResample.With("most", metrics.MostResampled).Ask("bootstrap")
	}
	err := s.supply.Gates.Marathons.Compute(ctx, m.Cases.Rows()*v.BootstrapRounds, func() (err error) {
		replicates, err = m.Bootstrap(ctx, v.Goal, v.Ties, v.BootstrapRounds, v.BootstrapSeed, func(round int) { progress.report(float64(round) / float64(v.BootstrapRounds)) })
		return err
	})
	if err != nil {
		return nil, err
	}
	b := &Bootstrap{
		Model: s.Focus.Name, Rounds: v.BootstrapRounds, Seed: v.BootstrapSeed, Reached: len(replicates), level: s.Point.Level(),
		Threshold: v.Confidence.Spread(replicates, func(r metrics.Replicate) metrics.Value { return metrics.Value(r.Threshold) }),
		InBag:     map[string]metrics.Spread{}, OutOfBag: map[string]metrics.Spread{},
	}
	for _, d := range s.BootstrapMetrics() {
		b.InBag[d.Key] = v.Confidence.Spread(replicates, func(r metrics.Replicate) metrics.Value { return d.Of(r.InBag, v.Goal.Beta) })
		b.OutOfBag[d.Key] = v.Confidence.Spread(replicates, func(r metrics.Replicate) metrics.Value { return d.Of(r.OutOfBag, v.Goal.Beta) })
	}
	return b, nil
}

// BootstrapMetrics lists what a bootstrap reports: the goal's own measure, then
// the main rates.
func (s *Scene) BootstrapMetrics() []metrics.Definition {
	goal := s.View.Goal
	var shown []metrics.Definition
	if goal.Aim == metrics.LeastCost {
		shown = append(shown, metrics.Definition{Key: "cost_per_case", Name: i18n.T(s.Lang, "Cost per case"), Of: func(c metrics.Counts, _ float64) metrics.Value {
			return c.CostPerCase(goal.CostFP, goal.CostFN)
		}})
	}
	for _, key := range []string{string(goal.Aim), "recall", "precision", "fpr"} {
		if d, ok := metrics.Lookup(key); ok {
			shown = append(shown, d)
		}
	}
	return shown
}

var (
	neverReached = i18n.Phrase("{{if one .n}}The 1 resample did not reach{{else}}None of the {{count .n}} resamples reached{{end}} the target.")
	allRounds    = i18n.Phrase("{{count .n}} {{if one .n}}resample{{else}}resamples{{end}}")
	roundsThat   = i18n.Phrase("the {{count .reached}} of {{.rounds}} that reached the target")
	spreadOver   = i18n.Phrase("Over {{.rounds}} (seed {{.seed}}), the median threshold was {{exact .median}}, and {{.level}} lay from {{exact .low}} to {{exact .high}}.")
)

// Finding says how far the threshold moved.
func (b *Bootstrap) Finding() i18n.Message {
	rounds, t := allRounds.With("n", b.Rounds), b.Threshold
	if b.Reached == 0 {
		return neverReached.With("n", b.Rounds)
	}
	if b.Reached < b.Rounds {
		rounds = roundsThat.With("reached", b.Reached, "rounds", rounds)
	}
	return spreadOver.With("rounds", rounds, "seed", b.Seed, "level", b.level, "median", t.Median, "low", t.Low, "high", t.High)
}

// SpreadText writes the range that holds most of the rounds.
func SpreadText(r i18n.Reader, s metrics.Spread) string {
	if !s.Low.Defined() {
		return i18n.T(r, number.Undefined)
	}
	return i18n.Range(r, number.Rate(s.Low), number.Rate(s.High))
}
