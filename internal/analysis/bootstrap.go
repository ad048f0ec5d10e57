package analysis

import (
	"context"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Bootstrap says how the focus model's threshold fares on resampled data.
type Bootstrap struct {
	Model  string
	Rounds int
	Seed   uint64
	// Reached counts the rounds in which some cut met the target.
	Reached   int
	Threshold metrics.Spread
	// Measures has the goal's own, then the task's rates.
	Measures []Resampled
}

// Resampled is one measure on the cases that chose each threshold, and on those that were left out.
type Resampled struct {
	Key             string
	Name            i18n.Phrase
	InBag, OutOfBag metrics.Spread
}

// Resample runs the rounds that the view asks for.
func Resample(ctx context.Context, m Ranking, rates []Rate, v *param.View, progress Progress) (*Bootstrap, error) {
	goal := v.Goal
	replicates, err := m.Bootstrap(ctx, goal, v.Ties, v.BootstrapRounds, v.BootstrapSeed, func(round int) {
		progress(float64(round) / float64(v.BootstrapRounds))
	})
	if err != nil {
		return nil, err
	}
	spread := func(of func(metrics.Replicate) metrics.Value) metrics.Spread {
		return v.Confidence.Spread(replicates, of)
	}
	b := &Bootstrap{
		Model:     m.Sample.Name,
		Rounds:    v.BootstrapRounds,
		Seed:      v.BootstrapSeed,
		Reached:   len(replicates),
		Threshold: spread(func(r metrics.Replicate) metrics.Value { return metrics.Value(r.Threshold) }),
	}
	add := func(key string, name i18n.Phrase, of func(metrics.Counts) metrics.Value) {
		b.Measures = append(b.Measures, Resampled{
			Key:      key,
			Name:     name,
			InBag:    spread(func(r metrics.Replicate) metrics.Value { return of(r.InBag) }),
			OutOfBag: spread(func(r metrics.Replicate) metrics.Value { return of(r.OutOfBag) }),
		})
	}
	if goal.Aim == metrics.LeastCost {
		add("cost_per_case", "Cost per case", func(c metrics.Counts) metrics.Value { return goal.InUse(c).CostPerCase(goal.CostFP, goal.CostFN) })
	}
	if d, isMetric := metrics.Lookup(string(goal.Aim)); isMetric {
		add(d.Key, i18n.Phrase(d.Name), func(c metrics.Counts) metrics.Value { return d.Of(goal.InUse(c), goal.Beta) })
	}
	for _, rate := range rates {
		if !rate.IgnoresThreshold {
			add(rate.Key, rate.Name, rate.ofCounts)
		}
	}
	return b, nil
}
