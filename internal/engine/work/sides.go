package work

import (
	"context"
	"fmt"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/metrics"
)

// Sides is two things to compare: rivals, or some models and their namesakes in a baseline.
type Sides struct {
	Judged [2]analysis.Judged
	// Contrast passes over the rows.
	Contrast func() analysis.Contrast
	Matching dataset.Matching
	// Key names the second side's dataset.
	Key string
}

// Rivals sets two models of one dataset side by side.
func Rivals(data *analysis.Ranked, a, b analysis.Rule) Sides {
	return Sides{
		Judged:   [2]analysis.Judged{{Ranked: data, Rules: []analysis.Rule{a}}, {Ranked: data, Rules: []analysis.Rule{b}}},
		Contrast: func() analysis.Contrast { return analysis.BetweenModels(data.Data, a.Sample, b.Sample) },
	}
}

func (s Sides) rankings() (all []analysis.Ranking) {
	for _, side := range s.Judged {
		for _, rule := range side.Rules {
			all = append(all, rule.Ranking)
		}
	}
	return all
}

// Name tells the sides from all others, with their thresholds or without.
func (s Sides) Name(atThreshold bool) string {
	name := s.Key
	for _, side := range s.Judged {
		for i := 0; atThreshold && i < len(side.Rules); i++ {
			name += " " + side.Rules[i].Key()
		}
	}
	return key(name, s.rankings()...)
}

func (s Sides) cost() Cost {
	cost := pass(s.rankings()...)
	cost.Bytes = bytesToCompare * int64(len(s.Judged[0].Rules[0].Sample.Scores)+len(s.Judged[1].Rules[0].Sample.Scores))
	return cost
}

// bytesToCompare is what a score takes while it is sorted again and given its influence.
const bytesToCompare = 44

// Match joins a model's rows to those of its namesake in a baseline, which has this key.
func Match(now, then dataset.Side, on, baselineKey string) Query[dataset.Matching] {
	const bytesPerID = 64
	rows := now.Sample.Entries() + then.Sample.Entries()
	// Models that use the same rows share a matching.
	which := func(s dataset.Side) string {
		if s.Sample.Stacked != "" || s.Sample.Missing() > 0 {
			return s.Sample.Name
		}
		return ""
	}
	return Query[dataset.Matching]{
		Key:   fmt.Sprintf("match %s %q %q", baselineKey, which(now), which(then)),
		Cost:  Cost{Steps: rows, Bytes: int64(rows) * bytesPerID},
		Run:   func(ctx context.Context) (dataset.Matching, error) { return dataset.Match(ctx, now, then, on) },
		Bytes: func(m dataset.Matching) int64 { return 4 * int64(len(m.Partners)) },
		Large: true,
	}
}

// Drift compares a model with its namesake in the baseline.
func Drift(s Sides, edges []float64) Query[analysis.Drift] {
	return Query[analysis.Drift]{
		Key:  key(fmt.Sprint("drift ", edges)) + s.Name(false),
		Cost: s.cost(),
		Run: func(context.Context) (analysis.Drift, error) {
			return analysis.MeasureDrift(s.Contrast(), s.Judged, s.Matching, edges)
		},
	}
}

// Changed counts the cases that got better and worse.
func Changed(s Sides) Query[*analysis.Changed] {
	return Query[*analysis.Changed]{
		Key:  "changed " + s.Name(true),
		Cost: pass(s.rankings()...),
		Run: func(context.Context) (*analysis.Changed, error) {
			return analysis.CountChanged(s.Contrast(), s.Judged), nil
		},
	}
}

// Difference estimates a metric of one side less that of the other.
func Difference(s Sides, metric string, beta float64, atThreshold bool) Query[metrics.Estimate] {
	return Query[metrics.Estimate]{
		Key:  fmt.Sprintf("difference %q %v %s", metric, beta, s.Name(atThreshold)),
		Cost: s.cost(),
		Run: func(context.Context) (metrics.Estimate, error) {
			return analysis.Difference(s.Contrast(), s.Judged, metric, beta)
		},
	}
}
