package handlers

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
)

// answer serves as JSON what a scene gives.
func answer[T any](c echo.Context, open func(echo.Context) (*report.Scene, error), of func(*report.Scene, context.Context, report.Progress) (T, error)) error {
	s, err := open(c)
	if err != nil {
		return err
	}
	value, err := of(s, c.Request().Context(), nil)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, echo.MIMEApplicationJSON, value)
}

// Report serves every number about a dataset.
func (h *Handlers) Report(c echo.Context) error {
	return answer(c, h.strictScene, (*report.Scene).Report)
}

// PageReport serves the numbers that the page shows, as a file.
func (h *Handlers) PageReport(c echo.Context) error {
	return answer(c, h.strictScene, (*report.Scene).PageReport)
}

// Point serves the focus model's numbers at the threshold.
func (h *Handlers) Point(c echo.Context) error {
	return answer(c, h.countingScene, func(s *report.Scene, _ context.Context, _ report.Progress) (report.Point, error) {
		return s.Point, cmp.Or(s.ForTwo("/point"), s.Shortfall())
	})
}

// Cases serves a page of the focus model's cases.
func (h *Handlers) Cases(c echo.Context) error {
	return answer(c, h.countingScene, func(s *report.Scene, ctx context.Context, _ report.Progress) (*report.Cases, error) {
		if err := s.Shortfall(); err != nil {
			return nil, err
		}
		return s.Cases(ctx, s.View.Listing)
	})
}

// WeakSpots serves where the focus model errs more than chance explains.
func (h *Handlers) WeakSpots(c echo.Context) error {
	return answer(c, h.strictScene, func(s *report.Scene, ctx context.Context, _ report.Progress) (*report.WeakSpots, error) {
		if err := cmp.Or(s.ForTwo("/weak-spots"), s.Shortfall()); err != nil {
			return nil, err
		}
		return s.WeakSpots(ctx, nil)
	})
}

// countingScene is strictScene for what needs no curve. A filter may leave it one class, as a
// small group's does, unless the threshold would have to be found there.
func (h *Handlers) countingScene(c echo.Context) (*report.Scene, error) {
	s, refusal := h.strictScene(c)
	if !problem.Is(refusal, problem.OneClass) {
		return s, refusal
	}
	id, q := datasetID(c), parameters(c)
	view := parseView(id, q)
	view.OneClassWillDo = len(view.Where) > 0
	s, err := h.sceneOf(c.Request().Context(), id, q, view)
	if err != nil || s.FoundHere() {
		return nil, refusal
	}
	return s, q.Err()
}

// Evaluate serves the report for a file, and stores nothing.
func (h *Handlers) Evaluate(c echo.Context) error {
	u := &incoming{scopes: param.Evaluating}
	return h.withUpload(c, u, func(file *intake.Upload) error {
		return answer(c, func(c echo.Context) (*report.Scene, error) { return h.fileScene(c.Request().Context(), u, file) }, (*report.Scene).Report)
	})
}

func (h *Handlers) fileScene(ctx context.Context, u *incoming, file *intake.Upload) (*report.Scene, error) {
	// The upload holds its memory already, and must not wait behind itself for more.
	const bytesForEach = 40
	view, q, gates := u.options.View, query.NewReader(u.fields), admit.Gates{Cores: h.Gates.Cores, Marathons: h.Gates.Marathons}
	if view.ReadsMore() {
		if err := u.reserve(int64(file.Table.Rows) * int64(bytesForEach*max(len(file.Roles.Scores), len(file.Roles.Classes))+4*len(file.Table.Columns))); err != nil {
			return nil, err
		}
	}
	supply := report.Supply{Gates: gates, Analyse: report.OfFile(file.Source, gates, nil), Baseline: h.Catalog.Supply("", view).Baseline}
	if u.baseline != nil {
		view.Baseline = baselineField
		supply.Baseline = func(ctx context.Context) (*report.Analysis, error) {
			return report.OfFile(u.baseline.data.Source, gates, nil)(ctx, view.Choice)
		}
	}
	s, err := supply.Open(ctx, q, view)
	if err != nil {
		return nil, err
	}
	return s, q.Err()
}
