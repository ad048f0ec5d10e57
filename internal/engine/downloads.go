package engine

import (
	"context"
	"io"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/engine/work"
)

// WriteCases streams all the cases that the view lists or, if it lists none, every case in file order.
// A view that asks for cases to label gets those.
func (s *Session) WriteCases(ctx context.Context, w io.Writer) error {
	if s.View.ToLabel == 0 && s.Data().IsBlind() {
		return s.Data().NeedLabels("cases.csv")
	}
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
	if s.View.ToLabel > 0 {
		return relay(ctx, s.door, w, func(w io.Writer) work.Query[work.Done] {
			return work.WriteDraw(w, s.data.Data, s.rule(r.Focus), &s.View)
		})
	}
	return relay(ctx, s.door, w, func(w io.Writer) work.Query[work.Done] { return work.WriteCases(w, s.data.Data, r.Focus.Model, list) })
}

// WriteThresholds streams the focus model's numbers at every distinct cut.
func (s *Session) WriteThresholds(ctx context.Context, w io.Writer) error {
	focus := s.ranking(analysis.FocusOf(s.Data(), &s.View))
	return relay(ctx, s.door, w, func(w io.Writer) work.Query[work.Done] { return work.WriteThresholds(w, focus, &s.View) })
}

// WriteScores streams every model's scores, for a paper's scripts.
func (s *Session) WriteScores(ctx context.Context, w io.Writer) error {
	if err := s.checkRows(); err != nil {
		return err
	}
	return relay(ctx, s.door, w, func(w io.Writer) work.Query[work.Done] { return work.WriteScores(w, s.data.Data) })
}

// Draw draws an image when there is a core for it.
func (s *Session) Draw(ctx context.Context, image work.Drawing) ([]byte, error) {
	return run(ctx, s.door, work.Draw(image))
}
