package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
)

// rescoring is how a view changes each model's scores, and a key that tells that from any other change.
type rescoring struct {
	changes map[string]dataset.Rescoring
	key     string
}

// rescore puts datasets with changed scores in place of the session's own, so that nothing else need know of it.
func (s *Session) rescore(ctx context.Context) (err error) {
	v := &s.View
	changes, err := s.recalibrations(ctx)
	if err != nil {
		return err
	}
	if changes == nil && s.Data().Chosen.MissingAs != "" && len(v.Lower) > 0 {
		changes = map[string]dataset.Rescoring{}
		for _, name := range v.Lower {
			changes[name] = dataset.Rescoring{LowerIsPositive: true}
		}
	}
	if changes == nil {
		return nil
	}
	s.rescoring = &rescoring{changes, fmt.Sprintf("%s %q of %q on %q", v.Recalibrate, v.Lower, s.data.key, s.searched().key)}
	if s.tuning != nil {
		if s.tuning, err = s.rescoring.apply(ctx, s.door, s.tuning, nil); err != nil {
			return err
		}
	}
	s.data, err = s.rescoring.apply(ctx, s.door, s.data, nil)
	return err
}

// recalibrations gives nil unless the view asks for them, and every model has one.
func (s *Session) recalibrations(ctx context.Context) (map[string]dataset.Rescoring, error) {
	if s.View.Recalibrate == "" {
		return nil, nil
	}
	changes, on := map[string]dataset.Rescoring{}, s.searched()
	for _, name := range s.Data().ModelNames() {
		m := on.Model(name, slices.Contains(s.View.Lower, name))
		onLogOdds := analysis.HasLogOdds(m) && analysis.HasLogOdds(s.ranking(name))
		fit, err := ask(ctx, s.door, on.shelf, work.Recalibration(m, s.View.Recalibrate, onLogOdds))
		if err != nil {
			return nil, err
		}
		if fit == nil {
			s.q.Blame("recalibrate", analysis.NoRecalibration.With("model", name))
			s.View.Recalibrate = ""
			return nil, nil
		}
		changes[name] = dataset.Rescoring{Recalibration: fit}
	}
	return changes, nil
}

// apply changes a dataset, whose models have other names if there are namesakes. A nil rescoring changes nothing.
func (r *rescoring) apply(ctx context.Context, d door, data *ranked, namesakes map[string]string) (*ranked, error) {
	if r == nil {
		return data, nil
	}
	changes := r.changes
	if namesakes != nil {
		changes = map[string]dataset.Rescoring{}
		for ours, theirs := range namesakes {
			changes[theirs] = r.changes[ours]
		}
	}
	own := data.shelf
	own.key += " rescored " + r.key
	return rank(ctx, d, data.grant, own, work.Rescore(data.Ranked, changes))
}
