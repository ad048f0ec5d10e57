package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Baseline is the dataset that this one is compared with.
type Baseline struct {
	// IsOfOtherDates means that it has no row in the dates of the filter, and is judged on all of its own.
	IsOfOtherDates bool
	// Then is its own results, under the same view.
	Then *Results
	// Changes has each model that both datasets have, and Unmatched names the others of this one.
	Changes   []*Change
	Unmatched []string
	// Headline tests the change in the results' headline. It is nil if the baseline lacks a judged model.
	Headline *Comparison
}

// Change compares a model with its namesake in the baseline.
type Change struct {
	Now, Then *Model
	// Test has the AUC now less the AUC then.
	Test Comparison
	// Volume has the share flagged now less that then, as if the cases were others.
	Volume Comparison
	Pairing
	// Changed is nil unless the two are paired, and the threshold is at rest.
	Changed *Changed
	// Shift is the most by which the share flagged differs, at any one threshold.
	Shift metrics.Value
	// Stability is the population stability index, over the view's bands or else the baseline's deciles.
	Stability metrics.Value
	// Point is the baseline at the threshold of now.
	Point Point
	// OldThreshold is nil unless the view has a goal.
	OldThreshold *OldThreshold
}

// OldThreshold is the threshold that the view's goal finds on the baseline, there and here.
type OldThreshold struct{ Then, Now Point }

// Drift is the part of a [Change] that takes a pass over both datasets.
type Drift struct {
	test             metrics.Comparison
	shift, stability metrics.Value
	pairing          Pairing
}

var (
	// AmongBaseline places what is said in the baseline.
	AmongBaseline = i18n.Phrase("In the baseline: {{.problem}}")

	noneInBoth = problem.Define(problem.BadParameter,
		"It has {{list .theirs}}, and this dataset {{list .ours}}. Give the models that are to be compared the same name, or leave one in each.")
	otherTask = problem.Define(problem.BadParameter,
		"It was read as task={{.theirs}}, and this dataset as task={{.ours}}. Give the task, so that both are read alike.")
)

// Namesakes gives the baseline's name for each model that it has too. If each dataset has
// one model, those two are compared whatever their names.
func Namesakes(now, then *Description) (map[string]string, error) {
	if now.Task() != then.Task() {
		return nil, otherTask.With("theirs", then.Task(), "ours", now.Task())
	}
	ours, theirs := now.ModelNames(), then.ModelNames()
	if len(ours) == 1 && len(theirs) == 1 {
		return map[string]string{ours[0]: theirs[0]}, nil
	}
	namesakes := map[string]string{}
	for _, name := range ours {
		if slices.Contains(theirs, name) {
			namesakes[name] = name
		}
	}
	if len(namesakes) == 0 {
		return nil, noneInBoth.With("theirs", theirs, "ours", ours)
	}
	return namesakes, nil
}

// BaselineView returns the view under which the baseline is judged.
func BaselineView(now *Results, then *Description, namesakes map[string]string) param.View {
	v := now.View
	v.Model = namesakes[now.Focus.Name]
	v.Tune, v.Cutoffs, v.Lower = nil, nil, nil
	v.Review, v.Use, v.Latest = param.Review{}, param.Use{}, false
	for _, name := range now.View.Lower {
		v.Lower = append(v.Lower, namesakes[name])
	}
	if v.Goal.Aim == metrics.BestValue && then.Amount == "" {
		dropGoal(&v)
	}
	return v
}

// Pairing says whether a baseline scored the same cases.
type Pairing struct {
	Paired bool
	// By is the id that the two have in common, or [param.ByRow], or empty. Shared counts the cases that it joins.
	By     string
	Shared int
	// PairedRows counts the cases that are compared. IsPartial means that a side has a few more.
	PairedRows int
	IsPartial  bool
}

// MeasureDrift compares a model with its namesake. Each side has one rule.
func MeasureDrift(c Contrast, sides [2]Judged, m dataset.Matching, edges []float64) (Drift, error) {
	now, then := sides[0].Rules[0].Ranking, sides[1].Rules[0].Ranking
	drift := Drift{shift: metrics.Shift(now.Ranking, then.Ranking), pairing: Pairing{Paired: c.sameCases, By: m.Column, Shared: m.Shared}}
	if c.pairs != nil {
		drift.pairing.PairedRows, drift.pairing.IsPartial = c.pairs.Cases, !c.pairs.IsWhole
	}
	drift.stability = metrics.Stability(now.Ranking, then.Ranking, EdgesOf(then, edges))
	if now.Sample.Unknowable+then.Sample.Unknowable > 0 {
		drift.test = metrics.Bare(metrics.Undefined()).Test()
		return drift, nil
	}
	if !c.sameCases { // which needs no second sort
		drift.test = metrics.CompareUnpaired(now.Ranking, then.Ranking)
		return drift, nil
	}
	areas, err := c.differences(func(side int, design *metrics.Design) ([]metrics.Influence, error) {
		return areasOf(sides[side].Rules[0].Ranking, design)
	})
	if err == nil {
		drift.test = areas[0].Test()
	}
	return drift, err
}

// NewTest tests a difference.
func NewTest(difference metrics.Estimate, v *param.View) *Comparison {
	return new(newComparison(difference.Test(), v))
}

// NewChange sets a model beside its namesake.
func NewChange(now, then *Model, drift Drift, v *param.View) *Change {
	c := &Change{
		Now:       now,
		Then:      then,
		Test:      newComparison(drift.test, v),
		Pairing:   drift.pairing,
		Shift:     drift.shift,
		Stability: drift.stability,
		Point:     PointAt(then, now.Point.Threshold, v),
	}
	flagged := func(p Point) metrics.Estimate { return p.Volume().Estimate(metrics.Counts.FlaggedShare) }
	c.Volume = *NewTest(flagged(now.Point).Minus(flagged(c.Point)), v)
	if old := then.Found; old != nil && !old.IsUnknown {
		c.OldThreshold = &OldThreshold{Then: old.Point, Now: PointAt(now, old.Threshold, v)}
	}
	return c
}

// IsBlind reports whether the baseline, which may be nil, or the dataset has no ROC curve to compare.
func (b *Baseline) IsBlind(now *Results) bool {
	return b != nil && (now.Data.IsBlind() || b.Then.Data.IsBlind())
}

// Of returns a model's change, or nil. The baseline may be nil too.
func (b *Baseline) Of(m *Model) *Change {
	for i := 0; b != nil && i < len(b.Changes); i++ {
		if b.Changes[i].Now == m {
			return b.Changes[i]
		}
	}
	return nil
}

// OfAll returns the change of each of some models, or nil if any has none or the baseline judges others too.
func (b *Baseline) OfAll(models []*Model) (changes []*Change) {
	for _, m := range models {
		change := b.Of(m)
		if change == nil || len(b.Then.Judged) != len(models) {
			return nil
		}
		changes = append(changes, change)
	}
	return changes
}

// EdgesOf returns the given edges of score bands, or else the deciles of some scores.
func EdgesOf(scores SortedScores, given []float64) []float64 {
	if given != nil {
		return given
	}
	return scores.Deciles()
}
