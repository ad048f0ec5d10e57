package engine

import (
	"context"
	"io"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/engine/work"
)

// WriteCases streams all the cases that the view lists or, if it lists none, every case in file order.
func (s *Session) WriteCases(ctx context.Context, w io.Writer) error {
	var needs analysis.Needs
	if s.View.Cell.OfChange() {
		needs = analysis.NeedBaseline
	}
	r, err := s.Results(ctx, needs)
	if err != nil {
		return err
	}
	list, err := s.list(ctx, r, s.View.Listing)
	if err != nil {
		return err
	}
	_, err = run(ctx, s.door, work.WriteCases(w, s.data.Data, r.Focus.Model, list))
	return err
}

// WriteThresholds streams the focus model's numbers at every distinct cut.
func (s *Session) WriteThresholds(ctx context.Context, w io.Writer) error {
	focus := s.ranking(analysis.FocusOf(s.Data(), &s.View))
	_, err := run(ctx, s.door, work.WriteThresholds(w, focus, &s.View))
	return err
}

// WriteScores streams every model's scores, for a paper's scripts.
func (s *Session) WriteScores(ctx context.Context, w io.Writer) error {
	if err := s.checkRows(); err != nil {
		return err
	}
	_, err := run(ctx, s.door, work.WriteScores(w, s.data.Data))
	return err
}

// Draw draws an image when there is a core for it.
func (s *Session) Draw(ctx context.Context, image work.Drawing) ([]byte, error) {
	return run(ctx, s.door, work.Draw(image))
}
