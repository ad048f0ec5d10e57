package engine

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/problem"
)

func (s *Session) fillBaseline(ctx context.Context, r *analysis.Results, needs analysis.Needs) (err error) {
	if s.View.Baseline == "" {
		return nil
	}
	r.Baseline, err = s.baseline(ctx, r, needs)
	err = analysis.InBaseline(err)
	if p := problem.Mendable(err); p != nil && needs.Has(analysis.ForPage) {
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
	if err != nil {
		return nil, err
	}
	old := &Session{door: s.door, data: data}
	namesakes, err := analysis.Namesakes(now.Data, old.Data())
	if err != nil {
		return nil, err
	}
	old.View = analysis.BaselineView(now, old.Data(), namesakes)
	then, err := old.judgeModels(ctx, needs&(analysis.NeedCurves|analysis.NeedRivals))
	if err != nil {
		return nil, err
	}

	baseline := &analysis.Baseline{Then: then}
	for _, m := range now.Models {
		at := slices.IndexFunc(then.Models, func(other *analysis.Model) bool { return other.Name == namesakes[m.Name] })
		if at < 0 {
			baseline.Unmatched = append(baseline.Unmatched, m.Name)
			continue
		}
		namesake := then.Models[at]
		drift, err := ask(ctx, s.door, s.data.shelf, work.Drift(s.ranking(m.Name), old.ranking(namesake.Name), data.key))
		if err != nil {
			return nil, err
		}
		baseline.Changes = append(baseline.Changes, analysis.NewChange(m, namesake, drift, &s.View))
	}
	return baseline, nil
}
