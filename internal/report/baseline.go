package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/metrics"
)

// Baseline is the dataset that this one is compared with.
type Baseline struct {
	Name   string          `json:"name"`
	Rows   int             `json:"rows"`
	Models []BaselineModel `json:"models"`

	Data  *dataset.Dataset `json:"-"`
	Notes []problem.Note   `json:"-"`
}

// BaselineModel is a model as in the baseline. The difference is its AUC now less its AUC then.
type BaselineModel struct {
	Name       string            `json:"name"`
	AUC        metrics.Value     `json:"auc"`
	Difference metrics.Value     `json:"auc_difference"`
	Interval   *metrics.Interval `json:"ci"`
	Z          metrics.Value     `json:"z"`
	P          metrics.Value     `json:"p_value"`
	KS         metrics.Value     `json:"ks"`
	// Point is the baseline at this dataset's threshold.
	Point Point `json:"point"`
	// OldThreshold is the one that the view's goal finds on the baseline.
	OldThreshold *OldThreshold `json:"old_threshold,omitempty"`

	Then *Model `json:"-"`
}

// OldThreshold is one threshold on the baseline, and on this dataset.
type OldThreshold struct {
	Then Point `json:"then"`
	Now  Point `json:"now"`
}

// change is what takes a pass over both datasets.
type change struct {
	metrics.Comparison
	shift metrics.Value
}

func (change) Bytes() int64 { return 0 }

var (
	inBaseline = i18n.Phrase("In the baseline: {{.problem}}")
	noneInBoth = problem.Define(problem.BadParameter,
		"It has {{list .theirs}}, and this dataset {{list .ours}}. Give the models that are to be compared the same name, or leave one in each.")
	otherRoles = i18n.Phrase("The baseline is read in another way, so the two may not be comparable. {{.overview}}")
	notInBoth  = i18n.Phrase("The baseline has no model named {{list .models}}.")
)

// InBaseline says that a problem is with the baseline.
func InBaseline(err error) error { return problem.Within(err, "baseline", inBaseline) }

// Baseline compares some models with their namesakes. It gives nil if the view names no baseline.
func (s *Scene) Baseline(ctx context.Context, models ...*Model) (*Baseline, error) {
	if s.View.Baseline == "" {
		return nil, nil
	}
	a, err := s.supply.Baseline(ctx)
	if err != nil {
		return nil, InBaseline(err)
	}
	d, theirs := a.Data, a.Data.ModelNames()
	if len(theirs) == 1 && len(s.Models) == 1 {
		theirs = s.Data.ModelNames()
	}
	if !slices.ContainsFunc(s.Models, func(m *Model) bool { return slices.Contains(theirs, m.Name) }) {
		return nil, InBaseline(noneInBoth.With("theirs", theirs, "ours", s.Data.ModelNames()))
	}
	b := &Baseline{Name: d.Called(s.Lang), Rows: d.Rows(), Models: []BaselineModel{}, Data: d, Notes: s.notesOf(d, inBaseline)}
	var unmatched []string
	for _, m := range models {
		i := slices.Index(theirs, m.Name)
		if i < 0 {
			unmatched = append(unmatched, m.Name)
			continue
		}
		compared, err := s.against(ctx, m, a.models[i][direction(m.LowerIsPositive())])
		if err != nil {
			return nil, err
		}
		b.Models = append(b.Models, compared)
	}
	if unmatched != nil {
		b.Notes = append(b.Notes, problem.Note{Code: "baseline_differs", Message: notInBoth.With("models", unmatched)})
	}
	if d.Label != s.Data.Label || d.Weight != s.Data.Weight || d.Counts != s.Data.Counts || roles.Canonical(d.Positive) != roles.Canonical(s.Data.Positive) {
		b.Notes = append(b.Notes, problem.Note{Code: "baseline_differs", Message: otherRoles.With("overview", Overview(d))})
	}
	return b, nil
}

func (s *Scene) against(ctx context.Context, m, then *Model) (BaselineModel, error) {
	goal := s.View.Goal
	hasGoal := goal.Aim != "" && (goal.Aim != metrics.BestValue || then.Cases.Amounts != nil)
	key := fmt.Sprintf("against %q %q %v %v", s.View.Baseline, m.Name, m.LowerIsPositive(), goal)
	c, err := keep(ctx, s, key, m.Cases.Entries()+then.Cases.Entries(), 0, func() (change, error) {
		if then.Summary(); hasGoal {
			s.suggest(then, goal)
		}
		return change{metrics.CompareUnpaired(m.Ranking, then.Ranking), metrics.Shift(m.Ranking, then.Ranking)}, nil
	})
	if err != nil {
		return BaselineModel{}, err
	}
	compared := BaselineModel{
		Name: m.Name, AUC: then.Summary().AUC, Difference: c.Difference, Interval: c.IntervalAt(s.View.Confidence), Z: c.Z, P: c.P, KS: c.shift,
		Point: s.pointOf(then.Ranking, s.threshold(m)), Then: then,
	}
	if hasGoal {
		old := s.suggest(then, goal).Point
		compared.OldThreshold = &OldThreshold{old, s.pointOf(m.Ranking, old.Threshold)}
	}
	return compared, nil
}

// Of returns a model's comparison, or nil.
func (b *Baseline) Of(name string) *BaselineModel {
	for i := 0; b != nil && i < len(b.Models); i++ {
		if b.Models[i].Name == name {
			return &b.Models[i]
		}
	}
	return nil
}

var (
	aucRose = i18n.Phrase("Since the baseline, the AUC rose from {{rate .then}} to {{rate .now}}.")
	aucFell = i18n.Phrase("Since the baseline, the AUC fell from {{rate .then}} to {{rate .now}}.")
	aucHeld = i18n.Phrase("The AUC is {{rate .now}}, as in the baseline.")
	oldDoes = i18n.Phrase("On the baseline, the same goal gives the threshold {{exact .threshold}}. There it flagged {{percent .flagged}} and caught {{percent .recall}} of the positives; " +
		"here it flags {{percent .flaggedNow}} and catches {{percent .recallNow}}.")
)

// Finding says how the AUC changed, and whether that is beyond chance.
func (m *BaselineModel) Finding() i18n.Message {
	now, moved := m.AUC+m.Difference, aucFell
	switch {
	case m.Difference == 0:
		return aucHeld.With("now", now)
	case m.Difference > 0:
		moved = aucRose
	}
	parts := []i18n.Message{moved.With("then", m.AUC, "now", now)}
	if m.P <= significance {
		parts = append(parts, leadIsReal.With())
	} else if m.P.Defined() {
		parts = append(parts, leadIsLuck.With())
	}
	return i18n.Sentences(parts...)
}

// Finding says what the old threshold now does.
func (o *OldThreshold) Finding() i18n.Message {
	return oldDoes.With("threshold", o.Then.Threshold, "flagged", o.Then.FlaggedShare(), "recall", o.Then.Recall(), "flaggedNow", o.Now.FlaggedShare(), "recallNow", o.Now.Recall())
}
