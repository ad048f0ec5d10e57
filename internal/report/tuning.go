package report

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

// tuning is the rows on which thresholds are found, where those are not the rows shown.
type tuning struct {
	*Analysis
	shared rowCount
}

type rowCount int

func (rowCount) Bytes() int64 { return 0 }

// TunedOn is how a model's threshold does on the rows that it was found on.
type TunedOn struct {
	Rows  int   `json:"rows"`
	Point Point `json:"point"`
}

var (
	tuningLacks = problem.Define(problem.BadParameter, "They hold no score of {{quote .model}}. Choose rows that every model has.")
	sameRows    = i18n.Phrase("{{count .n}} of these rows also helped to choose the threshold, which flatters it. Filter {{if one .n}}it{{else}}them{{end}} out for a fair test.")
	heldUp      = i18n.Phrase("Where it was chosen, it catches {{percent .recall}} of the positives at a precision of {{rate .precision}}. " +
		"Here it catches {{percent .recallHere}} at {{rate .precisionHere}}.")
)

func (s *Scene) openTuning(ctx context.Context, q *query.Reader) error {
	if len(s.View.Tune) == 0 {
		return nil
	}
	choice := s.View.Choice
	choice.Where, choice.OneClassWillDo = s.View.Tune, false
	a, err := s.supply.Analyse(ctx, choice)
	for _, name := range s.Data.ModelNames() {
		if err == nil && !slices.Contains(a.Data.ModelNames(), name) {
			err = tuningLacks.With("model", name)
		}
	}
	if p := problem.Mendable(dataset.InTuning(err)); p != nil {
		q.Blame("tune", p, p.Choices...)
		return nil
	} else if err != nil {
		return err
	}
	shared, err := keep(ctx, s, "tune "+choice.Query(), s.Data.Table.Rows, 0, func() (rowCount, error) { return rowCount(s.Data.RowsSharedWith(a.Data)), nil })
	s.tuning = &tuning{a, shared}
	return err
}

// chooser returns the ranking on which a model's threshold is found.
func (s *Scene) chooser(m *Model) *Model {
	if s.tuning == nil {
		return m
	}
	return s.tuning.model(m.Name, m.LowerIsPositive())
}

// TuningRows returns the rows to choose on, or nil, and how many of them are shown too.
func (s *Scene) TuningRows() (rows *dataset.Dataset, shared int) {
	if s.tuning == nil {
		return nil, 0
	}
	return s.tuning.Data, int(s.tuning.shared)
}

// TunedOn gives nil unless the view has rows to choose on.
func (s *Scene) TunedOn(m *Model, threshold float64) *TunedOn {
	if s.tuning == nil {
		return nil
	}
	return &TunedOn{s.chooser(m).Cases.Rows(), s.pointOf(s.chooser(m).Ranking, threshold)}
}

// HeldUp compares a threshold where it was chosen with a point that it is judged at.
func (t *TunedOn) HeldUp(here Point) i18n.Message {
	return heldUp.With("recall", t.Point.Recall(), "precision", t.Point.Precision(), "recallHere", here.Recall(), "precisionHere", here.Precision())
}

// tuningNotes passes on what reading those rows found, unless it is known already.
func (s *Scene) tuningNotes() (notes []problem.Note) {
	if s.tuning == nil {
		return nil
	}
	if s.tuning.shared > 0 {
		notes = append(notes, problem.Note{Code: "tuned_on_same_rows", Message: sameRows.With("n", int(s.tuning.shared))})
	}
	return append(notes, s.notesOf(s.tuning.Data, dataset.AmongTuning)...)
}
