package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/metrics"
)

// viewStage is a stage that depends on the view, and may be fitted on ranked rows. The same one is then applied
// to the rows shown, those to tune on and the baseline, and nothing after it knows of it.
type viewStage struct {
	// key tells it from any other.
	key string
	// stage is given the name that each of a dataset's models has in the session's own.
	stage func(ownName func(model string) string) dataset.Stage
}

// viewStages has the function that fits each. It gives nil if the view has no use for its stage.
var viewStages = []func(*Session, context.Context) (*viewStage, error){(*Session).recalibration, (*Session).turningUnscored}

func (s *Session) fitStages(ctx context.Context) error {
	ownName := func(model string) string { return model }
	for _, fit := range viewStages {
		stage, err := fit(s, ctx)
		if err != nil {
			return err
		}
		if stage == nil {
			continue
		}
		s.stages = append(s.stages, stage)
		if s.tuning != nil {
			if s.tuning, err = stage.apply(ctx, s.door, s.tuning, ownName); err != nil {
				return err
			}
		}
		if s.data, err = stage.apply(ctx, s.door, s.data, ownName); err != nil {
			return err
		}
	}
	return nil
}

// stageBaseline takes a baseline through the session's stages. Namesakes has its name for each of the session's models.
func (s *Session) stageBaseline(ctx context.Context, data *ranked, namesakes map[string]string) (_ *ranked, err error) {
	ownNames := map[string]string{}
	for own, theirs := range namesakes {
		ownNames[theirs] = own
	}
	for _, stage := range s.stages {
		if data, err = stage.apply(ctx, s.door, data, func(model string) string { return ownNames[model] }); err != nil {
			return nil, err
		}
	}
	return data, nil
}

func (v *viewStage) apply(ctx context.Context, d door, data *ranked, ownName func(string) string) (*ranked, error) {
	own := data.caches
	own.key += " then " + v.key
	return rank(ctx, d, data.grant, own, work.RankAfter(data.Ranked, v.stage(ownName)))
}

// recalibration gives nil unless the view asks for it, and every model has a fit.
func (s *Session) recalibration(ctx context.Context) (*viewStage, error) {
	v, on := &s.View, s.searched()
	if v.Recalibrate == "" {
		return nil, nil
	}
	fits := map[string]*metrics.Recalibration{}
	for _, name := range s.Data().ModelNames() {
		m := on.Model(name, slices.Contains(v.Lower, name))
		onLogOdds := analysis.HasLogOdds(m) && analysis.HasLogOdds(s.ranking(name))
		fit, err := ask(ctx, s.door, on.caches, work.Recalibration(m, v.Recalibrate, onLogOdds))
		if err != nil {
			return nil, err
		}
		if fit == nil {
			s.q.Blame("recalibrate", analysis.NoRecalibration.With("model", name))
			v.Recalibrate = ""
			return nil, nil
		}
		fits[name] = fit
	}
	stage := func(ownName func(string) string) dataset.Stage {
		return dataset.Recalibrate(func(model string) *metrics.Recalibration { return fits[ownName(model)] })
	}
	return &viewStage{fmt.Sprintf("%s %q of %q on %q", v.Recalibrate, v.Lower, s.data.key, on.key), stage}, nil
}

func (s *Session) turningUnscored(context.Context) (*viewStage, error) {
	lower := s.View.Lower
	if s.View.Recalibrate != "" || s.Data().Chosen.MissingAs == "" || len(lower) == 0 {
		return nil, nil
	}
	stage := func(ownName func(string) string) dataset.Stage {
		return dataset.TurnUnscored(func(model string) bool { return slices.Contains(lower, ownName(model)) })
	}
	return &viewStage{fmt.Sprintf("turned %q of %q", lower, s.data.key), stage}, nil
}
