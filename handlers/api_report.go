package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
)

// Report serves every number about a dataset.
func (h *Handlers) Report(c echo.Context) error {
	s, err := h.strictScene(c)
	if err != nil {
		return err
	}
	return h.sendReport(c, s, s.Report)
}

// PageReport serves the numbers that the page shows, as a file.
func (h *Handlers) PageReport(c echo.Context) error {
	s, err := h.strictScene(c)
	if err != nil {
		return err
	}
	return h.sendReport(c, s, s.PageReport)
}

// Point serves the focus model's numbers at the threshold.
func (h *Handlers) Point(c echo.Context) error {
	s, err := h.strictScene(c)
	if err == nil {
		err = s.Shortfall()
	}
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, echo.MIMEApplicationJSON, s.Point)
}

// Evaluate serves the report for a file, and stores nothing.
func (h *Handlers) Evaluate(c echo.Context) error {
	q := parameters(c)
	view := param.Parse(q, param.Viewing).View
	if q.Err() != nil { // before a long upload, not after
		return q.Err()
	}
	u := &incoming{scopes: param.Evaluating}
	return h.withUpload(c, u, func(file *intake.Upload) error {
		var a *report.Analysis
		ctx := c.Request().Context()
		err := h.Gates.Cores.Compute(ctx, file.Table.Rows*len(file.Roles.Scores), func() error {
			data, err := file.Dataset(ctx)
			if err == nil {
				a, err = report.Analyse(data)
			}
			return err
		})
		if err != nil {
			return err
		}
		view.Repeated = u.options.Repeated // its fields may repeat an option too
		view.NameModels(q, a.Data.ModelNames())
		if err := q.Err(); err != nil {
			return err
		}
		s := a.Scene(view)
		return h.sendReport(c, s, s.Report)
	})
}

func (h *Handlers) sendReport(c echo.Context, s *report.Scene, makeReport func(context.Context, func(int)) (*report.Report, error)) error {
	ctx, gate, cost := c.Request().Context(), h.Gates.Cores, s.Scores()
	if rounds := s.View.BootstrapRounds; rounds > 0 {
		gate, cost = h.Gates.Marathons, cost*rounds
	}
	var r *report.Report
	err := gate.Compute(ctx, cost, func() (err error) {
		r, err = makeReport(ctx, nil)
		return err
	})
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, echo.MIMEApplicationJSON, r)
}
