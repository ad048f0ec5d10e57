package engine

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

func (s *Session) fillBaseline(ctx context.Context, r *analysis.Results, needs analysis.Needs) (err error) {
	if s.View.Baseline == "" {
		return nil
	}
	r.Baseline, err = s.baseline(ctx, r, needs)
	err = InBaseline(err)
	if p := problem.Mendable(err); p != nil && s.View.IsPage {
		r.BaselineProblem = p
		return nil
	}
	return err
}

// baseline judges the other dataset under the same view, and sets each model beside its namesake.
func (s *Session) baseline(ctx context.Context, now *analysis.Results, needs analysis.Needs) (*analysis.Baseline, error) {
	choice := s.View.Choice
	choice.OneClassWillDo = false
	data, err := s.baselineOrigin(ctx, s.door, choice)
	undated := s.Data().WithoutDates(choice.Where)
	mayDropDates := !s.data.grant.isSealed() || s.data.grant.sealed.Baseline == s.View.Baseline
	isOfOtherDates := problem.Is(err, problem.Empty) && len(undated) < len(choice.Where) && mayDropDates
	if isOfOtherDates {
		choice.Where = undated
		data, err = s.baselineOrigin(ctx, s.door, choice)
	}
	if err != nil {
		return nil, err
	}
	s.old = &Session{door: s.door, data: data}
	namesakes, err := analysis.Namesakes(now.Data, s.old.Data())
	if err != nil {
		return nil, err
	}
	if s.old.data, err = s.stageBaseline(ctx, data, namesakes); err != nil {
		return nil, err
	}
	s.old.View = analysis.BaselineView(now, s.old.Data(), namesakes)
	s.old.View.Sealer = data.grant.sealsFor
	const ofBoth = analysis.NeedCurves | analysis.NeedCurveBands | analysis.NeedRivals | analysis.NeedCalibration
	then, err := s.old.judgeModels(ctx, needs&ofBoth)
	if err != nil {
		return nil, err
	}
	baseline := &analysis.Baseline{Then: then, IsOfOtherDates: isOfOtherDates}
	for _, m := range now.Models {
		at := slices.IndexFunc(then.Models, func(other *analysis.Model) bool { return other.Name == namesakes[m.Name] })
		if at < 0 {
			baseline.Unmatched = append(baseline.Unmatched, m.Name)
			continue
		}
		change, err := s.change(ctx, m, then.Models[at])
		if err != nil {
			return nil, err
		}
		baseline.Changes = append(baseline.Changes, change)
	}
	if judged := baseline.OfAll(now.Judged); judged != nil && now.Classes != nil {
		headline, err := s.differenceSince(ctx, judged, now.Headline.Key, false)
		baseline.Headline = analysis.NewTest(headline, &s.View)
		return baseline, err
	}
	if change := baseline.Of(now.Focus); change != nil {
		baseline.Headline = &change.Test
		if baseline.IsBlind(now) {
			baseline.Headline = &change.Volume
		}
	}
	return baseline, nil
}

func (s *Session) change(ctx context.Context, now, then *analysis.Model) (*analysis.Change, error) {
	since, err := s.since(ctx, &analysis.Change{Now: now, Then: then})
	if err != nil {
		return nil, err
	}
	drift, err := ask(ctx, s.door, s.data.caches, work.Drift(since, s.View.BandEdges))
	if err != nil {
		return nil, err
	}
	change := analysis.NewChange(now, then, drift, &s.View)
	if change.Paired && !s.View.IsDragging {
		change.Changed, err = ask(ctx, s.door, s.data.caches, work.Changed(since))
	}
	return change, err
}

// since sets some models beside their namesakes in the baseline, which is cut at the thresholds of now.
func (s *Session) since(ctx context.Context, changes ...*analysis.Change) (work.Sides, error) {
	sides := [2]analysis.Judged{{Ranked: s.data.Ranked}, {Ranked: s.old.data.Ranked}}
	for _, c := range changes {
		then := analysis.RuleOf(c.Now, s.old.ranking(c.Then.Name), s.View.Ties)
		sides[0].Rules = append(sides[0].Rules, s.rule(c.Now))
		sides[1].Rules = append(sides[1].Rules, then)
	}
	now := dataset.Side{Data: s.data.Data, Sample: sides[0].Rows()}
	then := dataset.Side{Data: s.old.data.Data, Sample: sides[1].Rows()}
	key := "since " + s.old.data.key + " on " + s.View.On
	var matching dataset.Matching
	var err error
	if mayPair(s.Version(), s.old.Version()) && !s.Data().IsBlind() && !s.old.Data().IsBlind() {
		key += " paired" // what is cached for an owner must not reach a reader, nor the reverse
		matching, err = ask(ctx, s.door, s.data.caches, work.Match(now, then, s.View.On, key))
		err = s.old.data.grant.tell(s.data.grant.tell(err))
	}
	contrast := func() analysis.Contrast { return analysis.BetweenDatasets(now, then, matching) }
	return work.Sides{Judged: sides, Contrast: contrast, Matching: matching, Key: key}, err
}

func (s *Session) differenceSince(ctx context.Context, of []*analysis.Change, metric string, atThreshold bool) (metrics.Estimate, error) {
	since, err := s.since(ctx, of...)
	if err != nil {
		return metrics.Estimate{}, err
	}
	return ask(ctx, s.door, s.data.caches, work.Difference(since, metric, s.View.Goal.Beta, atThreshold))
}

// fillDifferences gives each difference that a requirement names its interval.
func (s *Session) fillDifferences(ctx context.Context, r *analysis.Results, _ analysis.Needs) error {
	for _, asked := range analysis.AskedDifferences(r.Data, &s.View) {
		difference, err := s.difference(ctx, r, asked)
		p := problem.Mendable(err)
		if err != nil && p == nil {
			return err
		}
		r.Differences = append(r.Differences, analysis.NewDifference(asked, difference, p, &s.View))
	}
	return nil
}

// difference gives nil where there is nothing to compare with, or while the threshold is being dragged.
func (s *Session) difference(ctx context.Context, r *analysis.Results, of analysis.Asked) (*metrics.Estimate, error) {
	rival := slices.IndexFunc(r.Models, func(m *analysis.Model) bool { return m.Name == of.Rival })
	judged := r.Baseline.OfAll(r.Judged)
	var difference metrics.Estimate
	var err error
	switch {
	case s.View.IsDragging:
		return nil, nil
	case rival >= 0:
		sides := work.Rivals(s.data.Ranked, s.rule(r.Focus), s.rule(r.Models[rival]))
		difference, err = ask(ctx, s.door, s.data.caches, work.Difference(sides, of.Metric, s.View.Goal.Beta, true))
	case judged != nil:
		difference, err = s.differenceSince(ctx, judged, of.Metric, true)
	default:
		return nil, nil
	}
	return &difference, err
}

// selection says which of the focus model's cases a listing asks for. Those that changed are known only from the baseline.
func (s *Session) selection(ctx context.Context, r *analysis.Results, listing param.Listing) (analysis.Selection, error) {
	if !listing.Cell.OfChange() {
		return s.data.Task.Select(s.rule(r.Focus), listing), nil
	}
	change := r.Baseline.Of(r.Focus)
	if change == nil || change.Changed == nil {
		return analysis.Selection{}, analysis.NotPaired.With().Ask("cell")
	}
	since, err := s.since(ctx, change)
	return analysis.SelectChanged(since.Contrast, since.Judged, since.Matching, change.Changed, listing.Cell, since.Name(true)), err
}

// InBaseline says that a problem is with the baseline.
func InBaseline(err error) error { return problem.Within(err, "baseline", analysis.AmongBaseline) }
