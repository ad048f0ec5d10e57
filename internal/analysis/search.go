package analysis

import (
	"errors"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// UsualSure is the chance with which a page first offers to meet a target.
const UsualSure = 0.95

// Search is the cut that serves a goal best.
type Search struct {
	Goal metrics.Goal
	Cut  metrics.Cut
	// Reached is false if no cut meets the target as surely as the goal asks. Cut is then the nearest.
	Reached bool
	// NotSure is nil unless Cut meets the target on these rows, and no cut can be promised to on others.
	NotSure *metrics.NotSureError
	// IsUnknown means that the goal depends on cases whose truth nothing tells. Cut then only stands in.
	IsUnknown bool
}

// Find tries every cut.
func Find(m Ranking, goal metrics.Goal) (*Search, error) {
	cut, err := m.Find(goal)
	if err != nil && !errors.Is(err, metrics.ErrUnreachable) {
		return nil, err
	}
	notSure, _ := errors.AsType[*metrics.NotSureError](err)
	return &Search{Goal: goal, Cut: cut, Reached: err == nil, NotSure: notSure, IsUnknown: errors.Is(err, metrics.ErrUnknown)}, nil
}

// AlternativeTo makes a promise of a goal that is only fitted, and the reverse.
func AlternativeTo(goal metrics.Goal) metrics.Goal {
	if goal.Sure > 0 {
		goal.Sure = 0
	} else {
		goal.Sure = UsualSure
	}
	return goal
}

// Found is the outcome of a search for a threshold.
type Found struct {
	*Search
	// Point is on the rows that were searched.
	Point
}

func found(m Ranking, search *Search, v *param.View) *Found {
	if search == nil {
		return nil
	}
	return &Found{search, *pointFound(m, search, v)}
}

func pointFound(m Ranking, search *Search, v *param.View) *Point {
	if search == nil {
		return nil
	}
	return new(PointAt(m, m.Threshold(search.Cut, v.Ties), v))
}

// IsPromised reports whether the target holds on new cases, with the chance that the goal gives.
func (f *Found) IsPromised() bool { return f.Reached && f.Goal.Sure > 0 }

// Expected is the rate that the target is for, and the range to expect on new cases.
func (f *Found) Expected() IntervalEstimate {
	return IntervalEstimate{metrics.Value(f.Goal.RateOf(f.Counts)), f.Goal.RateInterval(f.Cells, f.Confidence)}
}

// Setup is a model, and what decides its thresholds.
type Setup struct {
	Ranking
	// TuneOn is the same model on the rows to tune on, or nil.
	TuneOn *Ranking
	// Given is undefined unless the view fixes the threshold, and Clear unless it fixes a second one.
	Given, Clear metrics.Value
	// SeeksGoal means that the view's goal is to be searched for, and UsesYouden that Youden's cut will be the threshold.
	SeeksGoal, UsesYouden bool
	// SeeksClearing means that the second threshold is to be searched for.
	SeeksClearing bool
}

// NewSetup reads what a view says of one model. The view's own thresholds apply to it only if they are shared.
func NewSetup(task Task, m Ranking, tuneOn *Ranking, v *param.View, sharesThreshold bool) Setup {
	s := Setup{Ranking: m, TuneOn: tuneOn, Given: metrics.Undefined(), Clear: metrics.Undefined()}
	if own, isSet := v.Thresholds[m.Sample.Name]; isSet {
		s.Given = metrics.Value(own)
	} else if sharesThreshold {
		s.Given = v.Threshold
	}
	if given := v.Clearing(); given != nil && sharesThreshold {
		s.Clear = metrics.Value(*given)
		if isReadOtherWay := m.LowerIsPositive() != (v.ReviewAbove != nil); isReadOtherWay && s.Given.Defined() {
			s.Given, s.Clear = s.Clear, s.Given
		}
	}
	if own := m.Sample.Own; own != nil && !s.Given.Defined() && v.Goal.Aim == "" && !m.LowerIsPositive() {
		s.Given = metrics.Value(own.Threshold)
	}
	if m.Sample.IsLogit && !s.Given.Defined() && v.Goal.Aim == "" {
		s.Given = 0
	}
	canSearch := task.CanSearch(s.Searched())
	s.SeeksGoal = v.Goal.Aim != "" && canSearch
	s.SeeksClearing = v.MaxMissed > 0 && v.Clearing() == nil && canSearch
	s.UsesYouden = !s.Given.Defined() && v.Goal.Aim == "" && task.DefaultsToYouden(m)
	return s
}

// OpenOnSomething takes Youden's cut where the usual threshold would flag no case of a whole file.
func (s *Setup) OpenOnSomething(d *Description, v *param.View) {
	_, highest := s.Range()
	isUsual := !s.Given.Defined() && v.Goal.Aim == "" && len(v.Where) == 0 && !d.Generated
	s.UsesYouden = s.UsesYouden || isUsual && d.Task() == param.Binary && highest <= 0.5
}

// Searched returns the ranking on which the view's goals are sought.
func (s Setup) Searched() Ranking {
	if s.TuneOn != nil {
		return *s.TuneOn
	}
	return s.Ranking
}
