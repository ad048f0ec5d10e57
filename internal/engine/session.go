package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

// Session is one request's view of one dataset. It belongs to one goroutine.
type Session struct {
	// View is what was asked for, held to what the dataset has.
	View param.View
	// Progress is told how far a long job has come.
	Progress analysis.Progress

	door door
	q    *query.Reader
	data *ranked
	// tuning is nil unless thresholds are found on other rows.
	tuning                 *ranked
	origin, baselineOrigin origin
	// history is nil for a file.
	history func(context.Context, param.View) ([]analysis.Past, error)
	// stages are those that the view has added to the dataset's own.
	stages []*viewStage
	// old is the baseline's session, once that has been opened.
	old *Session
}

// Unsettled is the error of a view that gives no dataset. It has what a page needs to let the user choose again.
type Unsettled struct {
	Data     *analysis.Description
	Question *problem.Error
	// Facet is nil unless the view has its filter editor open.
	Facet   *controls.Facet
	Version analysis.Version
	// View is the one that was asked for, ready for its links.
	View param.View
}

func (u *Unsettled) Error() string { return u.Question.Error() }
func (u *Unsettled) Unwrap() error { return u.Question }

func open(ctx context.Context, d door, table, baseline origin, q *query.Reader, v param.View) (*Session, error) {
	d.isWatched = v.IsPage || v.IsDragging
	s := &Session{View: v, Progress: func(float64) {}, door: d, q: q, origin: table, baselineOrigin: baseline}
	var err error
	s.data, err = rankOrAllowOneClass(ctx, d, table, v)
	if unsettled, ok := errors.AsType[*work.Unsettled](err); ok {
		facet, err := s.facet(ctx, unsettled.Data)
		return nil, cmp.Or[error](err, &Unsettled{Data: &unsettled.Data.Description, Question: unsettled.Question, Facet: facet, View: v})
	}
	if err != nil {
		return nil, err
	}
	if err := s.focusOnRival(ctx); err != nil {
		return nil, err
	}
	analysis.Fit(s.data.Ranked, &s.View, q)
	if err := s.openTuning(ctx, table); err != nil {
		return s, err
	}
	return s, s.fitStages(ctx)
}

// focusOnRival takes the view's model among rivals of many classes, each of which is a dataset of its own.
func (s *Session) focusOnRival(ctx context.Context) (err error) {
	names := s.data.Data.Chosen.RivalNames()
	if names == nil {
		return nil
	}
	if s.View.NameModels(s.q, names); s.View.Model != "" && s.View.Model != s.data.Data.Models[0].Name {
		s.View.Focus = s.View.Model
		s.data, err = s.origin(ctx, s.door, s.View.Choice)
	}
	return err
}

// rankOrAllowOneClass lets a filter leave one class, if the view allows that and no threshold has to be found there.
func rankOrAllowOneClass(ctx context.Context, d door, table origin, v param.View) (*ranked, error) {
	strict := v.Choice
	strict.OneClassWillDo = false
	data, refusal := table(ctx, d, strict)
	if !problem.Is(refusal, problem.OneClass) || !v.OneClassWillDo || len(v.Where) == 0 {
		return data, refusal
	}
	data, err := table(ctx, d, v.Choice)
	if err != nil {
		return nil, refusal
	}
	if v.Threshold.Defined() || len(v.Tune) > 0 {
		return data, nil
	}
	v.NameModels(query.Read(""), data.Data.ModelNames())
	focus := data.Model(analysis.FocusOf(&data.Data.Description, &v), false)
	if v.Goal.Aim != "" || !focus.InUnitRange() {
		return nil, refusal
	}
	return data, nil
}

var tuningLacks = problem.Define(problem.BadParameter, "They hold no score of {{quote .model}}. Choose rows that every model has.")

func (s *Session) openTuning(ctx context.Context, table origin) error {
	if len(s.View.Tune) == 0 {
		return nil
	}
	choice := s.View.Choice
	choice.Where = s.View.Tune
	choice.OneClassWillDo = false
	tuning, err := table(ctx, s.door, choice)
	if err == nil {
		err = checkHasModels(tuning.Data, s.data.Data.ModelNames())
	}
	if p := problem.Mendable(dataset.InTuning(err)); p != nil {
		s.q.Blame("tune", p, p.Choices...)
		return nil
	}
	s.tuning = tuning
	return err
}

func checkHasModels(d *dataset.Dataset, wanted []string) error {
	names := d.ModelNames()
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return tuningLacks.With("model", name)
		}
	}
	return nil
}

// Data describes the dataset, as far as the request may know it.
func (s *Session) Data() *analysis.Description { return s.data.description() }

// Asked returns the view.
func (s *Session) Asked() *param.View { return &s.View }

// Under returns the session with a view that differs only in what it asks of the same rows.
func (s *Session) Under(v param.View) *Session {
	other := *s
	other.View = v
	return &other
}

// Version says which dataset it is, and how much of it the request may see.
func (s *Session) Version() analysis.Version { return s.data.grant.Version }

// ranking returns a model in the direction that the view gives it.
func (s *Session) ranking(name string) analysis.Ranking {
	return s.data.Model(name, slices.Contains(s.View.Lower, name))
}

func (s *Session) rankings(models []*analysis.Model) []analysis.Ranking {
	rankings := make([]analysis.Ranking, len(models))
	for i, m := range models {
		rankings[i] = s.ranking(m.Name)
	}
	return rankings
}

func (s *Session) rule(m *analysis.Model) analysis.Rule {
	return analysis.RuleOf(m, s.ranking(m.Name), s.View.Ties)
}
