package report

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Scene is an analysis seen through a view. At a fixed threshold, making one
// costs two binary searches.
type Scene struct {
	*Analysis
	View param.View
	// Lang is that of all that it says.
	Lang i18n.Language
	// Models holds every model, in the direction that the view gives it.
	Models []*Model
	Focus  *Model
	Point  Point
	// Many is nil for two classes.
	Many *Many
	// ownThresholds keeps the view's threshold to the focus model, as a page does.
	ownThresholds bool
	supply        Supply
	tuning        *tuning
}

// Scene applies a view that was parsed for this analysis's models, and needs no other rows.
func (a *Analysis) Scene(v param.View) *Scene { return (&Scene{Analysis: a, View: v}).apply() }

func (s *Scene) apply() *Scene {
	s.Models = make([]*Model, len(s.models))
	for i, directions := range s.models {
		m := directions[direction(slices.Contains(s.View.Lower, directions[0].Name))]
		if s.Models[i] = m; i == s.Data.Focus && s.View.Model == "" || m.Name == s.View.Model {
			s.Focus = m
		}
	}
	s.Point = s.pointOf(s.Focus.Ranking, s.threshold(s.Focus))
	if s.Many = s.classes; s.IsMultiLabel() {
		s.Many = s.labels()
	}
	return s
}

// Pass returns how many scores a pass over the scene's rows takes in.
func (s *Scene) Pass() int {
	if s.tuning != nil {
		return s.Scores() + s.tuning.Scores()
	}
	return s.Scores()
}

func (s *Scene) threshold(m *Model) float64 {
	switch own, isSet := s.View.Thresholds[m.Name]; {
	case isSet:
		return own
	case s.View.Threshold.Defined() && (m == s.Focus || !s.ownThresholds):
		return float64(s.View.Threshold)
	case s.View.Goal.Aim != "" && s.canChoose(m):
		return s.Suggest(m).Threshold
	case m.InUnitRange() || s.IsMultiClass() || !s.canChoose(m):
		return 0.5
	}
	cut, _ := m.Find(metrics.Goal{Aim: metrics.BestYouden}) // it has no target to miss
	return m.Threshold(cut, s.View.Ties)
}

// canChoose is false for one of many labels that lacks a class, where no threshold is better than another.
func (s *Scene) canChoose(m *Model) bool {
	return !s.IsMultiLabel() || !slices.Contains(s.chooser(m).Cases.Size[:], 0)
}

// Sentence says what the threshold does.
func (s *Scene) Sentence() string {
	switch {
	case s.IsMultiClass():
		return s.abstaining().In(s.Lang)
	case s.IsMultiLabel():
		return s.labelling().In(s.Lang)
	}
	return s.Point.Sentence().In(s.Lang)
}

// Finding reports whether the finder, not the user, set the threshold.
func (s *Scene) Finding() bool { return s.View.Goal.Aim != "" && !s.View.Threshold.Defined() }

// FoundHere reports whether the threshold was searched for among the rows shown.
func (s *Scene) FoundHere() bool {
	return !s.View.Threshold.Defined() && s.tuning == nil && (s.View.Goal.Aim != "" || !s.Focus.InUnitRange())
}

// PerClass reports whether each class's distribution is scaled to its own size.
func (s *Scene) PerClass() bool {
	const rare = 0.08
	share := s.Point.Prevalence()
	return s.View.Scale == param.ByClass || s.View.Scale == "" && (share < rare || share > 1-rare)
}

// Link returns the view to share: it fixes the threshold, unless it says how to
// find it.
func (s *Scene) Link() param.View {
	v := s.View
	if !s.Finding() && !s.IsMultiLabel() {
		v.Threshold = metrics.Value(s.Point.Threshold)
	}
	return v
}

// Suggestion is the finder's answer for one model.
type Suggestion struct {
	Point
	// Shortfall is set if no cut meets the target. Point is then the nearest.
	Shortfall *problem.Error
}

var unreachable = problem.Define(problem.UnreachableTarget, "No threshold gives {{if .answers}}the answers an accuracy{{else}}{{quote .model}} a precision{{end}} of {{exact .target}}. "+
	"The nearest is {{rate .nearest}}, at threshold {{exact .threshold}}. Lower the target, or try another model.")

// Suggest finds the threshold for the view's goal, which must have an aim. Its point is on
// the rows that it was found on.
func (s *Scene) Suggest(m *Model) Suggestion { return s.suggest(s.chooser(m), s.View.Goal) }

// Cheapest finds the focus model's threshold of least cost on the rows shown, whatever the goal.
func (s *Scene) Cheapest() Point {
	goal := s.View.Goal
	goal.Aim, goal.Target = metrics.LeastCost, 0
	return s.suggest(s.Focus, goal).Point
}

// Cost returns what a point's mistakes cost, at the view's prices.
func (s *Scene) Cost(c metrics.Counts) float64 { return c.Cost(s.View.Goal.CostFP, s.View.Goal.CostFN) }

func (s *Scene) suggest(m *Model, goal metrics.Goal) Suggestion {
	cut, err := m.Find(goal)
	found := Suggestion{Point: s.pointOf(m.Ranking, m.Threshold(cut, s.View.Ties))}
	if errors.Is(err, metrics.ErrUnreachable) { // of valid targets, only a precision can be out of reach
		found.Shortfall = unreachable.With("answers", s.IsMultiClass(), "model", m.Name, "target", goal.Target, "nearest", cut.Precision(), "threshold", found.Threshold).Ask("target")
	}
	return found
}

// Shortfall returns a problem if the threshold in use was to meet a target and
// could not.
func (s *Scene) Shortfall() error {
	if s.Finding() && !s.IsMultiLabel() { // one label's shortfall is only a warning
		if short := s.Suggest(s.Focus).Shortfall; short != nil {
			return short
		}
	}
	return nil
}

// Warm makes the passes over a model's rows that any picture of it needs. The results
// are kept, so it costs nothing the second time.
func (s *Scene) Warm(m *Model) {
	var others sync.WaitGroup
	others.Go(func() { m.Curve() })
	if m.Summary(); s.View.Goal.Aim != "" && s.canChoose(m) {
		s.Suggest(m)
	}
	others.Wait()
}

// WarmStage is [Scene.Warm] for the focus model, or for each of many labels.
func (s *Scene) WarmStage() {
	for _, m := range s.Models {
		if m == s.Focus || s.IsMultiLabel() {
			s.Warm(m)
		}
	}
}

// WarmAll is [Scene.Warm] for every model, and for the focus model's baseline if any, when there is a core.
func (s *Scene) WarmAll(ctx context.Context, baseline *Baseline) error {
	return s.supply.Gates.Cores.Compute(ctx, s.Pass(), func() error {
		for _, m := range s.Models {
			s.Warm(m)
		}
		if then := baseline.Of(s.Focus.Name); then != nil {
			then.Then.Curve()
		}
		return nil
	})
}
