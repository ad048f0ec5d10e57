package engine

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/query"
)

// fillSearch adds the findings that come from columns which the view does not name.
// A reader gets those of the view that was shared, at its threshold, and otherwise none.
func (s *Session) fillSearch(ctx context.Context, r *analysis.Results, needs analysis.Needs) error {
	g := s.data.grant
	if !g.isSealed() {
		return s.search(ctx, r, needs)
	}
	if !g.sealed.WeakSpots || g.sealed.Choice.Query() != s.View.Choice.Query() {
		if needs.Has(analysis.NeedDataChecks) { // a summary says what it lacks
			return nil
		}
		return notShared.With()
	}
	shared, err := open(ctx, s.door, s.origin, nil, query.Read(""), g.sealed)
	if err != nil {
		return err
	}
	shared.Progress = s.Progress
	found, err := shared.judgeModels(ctx, 0)
	if err != nil {
		return err
	}
	if err := shared.search(ctx, found, needs); err != nil {
		return err
	}
	r.DataChecks, r.OverTime = found.DataChecks, found.OverTime
	if found.WeakSpots != nil {
		r.WeakSpots = found.WeakSpots.WithoutPersonal()
	}
	decidesAlike := func(a, b *analysis.Model) bool {
		return a.Name == b.Name && a.Point.Counts == b.Point.Counts && a.Clearing().Counts == b.Clearing().Counts
	}
	if !slices.EqualFunc(found.Judged, r.Judged, decidesAlike) {
		r.SearchedAt = found.Focus
	}
	return nil
}

func (s *Session) search(ctx context.Context, r *analysis.Results, needs analysis.Needs) error {
	b, m := &batch{door: s.door}, s.ranking(r.Focus.Name)
	if needs.Has(analysis.NeedWeakSpots) {
		var rules []analysis.Rule
		for _, judged := range r.Judged {
			rules = append(rules, s.rule(judged))
		}
		add(b, s.data.caches, work.WeakSpots(s.data.Ranked, rules, s.View.Where, s.Progress), &r.WeakSpots)
	}
	if needs.Has(analysis.NeedDataChecks) {
		add(b, s.data.caches, work.DataChecks(s.data.Data, m, s.View.Where), &r.DataChecks)
	}
	var byTime [len(analysis.EarlierShares)]*analysis.Binned
	for i := 0; i < len(byTime) && needs.Has(analysis.NeedOverTime); i++ {
		add(b, s.data.caches, work.ByTime(s.data.Data, m, analysis.EarlierShares[i]), &byTime[i])
	}
	err := b.run(ctx)
	for _, parts := range byTime {
		if parts == nil || r.OverTime != nil && r.OverTime.HasChanged {
			continue
		}
		if found := analysis.NewOverTime(parts, r); r.OverTime == nil || found != nil && found.HasChanged {
			r.OverTime = found
		}
	}
	return err
}

func (s *Session) fillCalibrationTest(ctx context.Context, r *analysis.Results, _ analysis.Needs) (err error) {
	r.CalibrationTest, err = ask(ctx, s.door, s.data.caches, work.CalibrationTest(s.ranking(r.Focus.Name)))
	return err
}
