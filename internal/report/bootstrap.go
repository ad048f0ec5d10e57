package report

import (
	"context"
	"fmt"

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
}

// WhyNoBootstrap explains why weighted data cannot be resampled.
const WhyNoBootstrap = "A bootstrap resamples cases, and a weighted row is not one case. Read the file without weights to run one."

// Bootstrap runs the rounds that the view asks for.
func (s *Scene) Bootstrap(ctx context.Context, progress func(round int)) (*Bootstrap, error) {
	v := s.View
	if s.Data.Weighted() {
		return nil, problem.New(problem.BadParameter, "%s", WhyNoBootstrap).Ask("bootstrap")
	}
	replicates, err := s.Focus.Bootstrap(ctx, v.Goal, v.Ties, v.BootstrapRounds, v.BootstrapSeed, progress)
	if err != nil {
		return nil, err
	}
	b := &Bootstrap{
		Model: s.Focus.Name, Rounds: v.BootstrapRounds, Seed: v.BootstrapSeed, Reached: len(replicates),
		Threshold: metrics.SpreadOf(replicates, func(r metrics.Replicate) metrics.Value { return metrics.Value(r.Threshold) }),
		InBag:     map[string]metrics.Spread{}, OutOfBag: map[string]metrics.Spread{},
	}
	for _, d := range s.BootstrapMetrics() {
		b.InBag[d.Key] = metrics.SpreadOf(replicates, func(r metrics.Replicate) metrics.Value { return d.Of(r.InBag, v.Goal.Beta) })
		b.OutOfBag[d.Key] = metrics.SpreadOf(replicates, func(r metrics.Replicate) metrics.Value { return d.Of(r.OutOfBag, v.Goal.Beta) })
	}
	return b, nil
}

// BootstrapMetrics lists what a bootstrap reports: the goal's own measure, then
// the main rates.
func (s *Scene) BootstrapMetrics() []metrics.Definition {
	goal := s.View.Goal
	var shown []metrics.Definition
	switch goal.Aim {
	case metrics.BestYouden:
		shown = append(shown, metrics.Definition{Key: "youden", Name: "Youden’s J", Of: func(c metrics.Counts, _ float64) metrics.Value { return c.Youden() }})
	case metrics.LeastCost:
		shown = append(shown, metrics.Definition{Key: "cost_per_case", Name: "Cost per case", Of: func(c metrics.Counts, _ float64) metrics.Value {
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

// Sentence says how far the threshold moved.
func (b *Bootstrap) Sentence() string {
	rounds := number.Of(b.Rounds, "resample", "resamples")
	if b.Reached == 0 {
		return "None of the " + rounds + " reached the target."
	}
	if b.Reached < b.Rounds {
		rounds = fmt.Sprintf("the %s of %s that reached the target", number.Count(b.Reached), rounds)
	}
	t := b.Threshold
	return fmt.Sprintf("Over %s (seed %d), the median threshold was %s, and 95%% lay from %s to %s.",
		rounds, b.Seed, number.Exact(float64(t.Median)), number.Exact(float64(t.Low)), number.Exact(float64(t.High)))
}

// SpreadText writes the range that holds 95% of the rounds.
func SpreadText(s metrics.Spread) string {
	if !s.Low.Defined() {
		return number.Undefined
	}
	return number.Range([2]float64{float64(s.Low), float64(s.High)})
}
