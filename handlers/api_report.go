package handlers

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/munnerz/goautoneg"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
)

// results opens the request's dataset for a program, and works out what is needed.
// A target that is out of reach is an error.
func (h *Handlers) results(c echo.Context, needs analysis.Needs, modes ...openMode) (*analysis.Results, error) {
	s, err := h.openStrictly(c, modes...)
	if err != nil {
		return nil, err
	}
	return ResultsOnTarget(c.Request().Context(), s, needs)
}

// ResultsOnTarget is [engine.Session.Results] for a program, which must not take the nearest threshold for
// one that meets its target. It finds that out before any long job.
func ResultsOnTarget(ctx context.Context, s *engine.Session, needs analysis.Needs) (*analysis.Results, error) {
	if s.View.Chooses() {
		r, err := s.Results(ctx, 0)
		if err != nil {
			return nil, err
		}
		if err := report.CheckTarget(r); err != nil {
			return nil, err
		}
	}
	return s.Results(ctx, needs)
}

// Report serves every number about a dataset.
func (h *Handlers) Report(c echo.Context) error {
	s, err := h.openStrictly(c)
	if err != nil {
		return err
	}
	return sendReport(c, s)
}

const markdown = "text/markdown"

// preferredType picks a report's form by an Accept header. Where that has no preference, it is JSON.
func preferredType(accept string) string {
	return goautoneg.Negotiate(strings.ToLower(accept), []string{echo.MIMEApplicationJSON, echo.MIMETextPlain, markdown})
}

func sendReport(c echo.Context, s *engine.Session) error {
	ctx := c.Request().Context()
	needs, accepted := report.Needs(s.Data(), s.View), preferredType(c.Request().Header.Get(echo.HeaderAccept))
	if accepted == echo.MIMETextPlain || accepted == markdown {
		needs |= report.SummaryNeeds(s.Data())
	}
	r, err := ResultsOnTarget(ctx, s, needs)
	if err != nil {
		return err
	}
	verdicts, err := report.Verdicts(r)
	if err != nil {
		return err
	}
	c.Response().Header().Add(echo.HeaderVary, echo.HeaderAccept)
	switch accepted {
	case echo.MIMETextPlain:
		return send(c, http.StatusOK, echo.MIMETextPlainCharsetUTF8, []byte(report.Text(ctx, r, verdicts)))
	case markdown:
		return send(c, http.StatusOK, markdown+"; charset=utf-8", []byte(report.Markdown(ctx, r, verdicts, "")))
	}
	return sendOK(c, report.New(ctx, r, verdicts))
}

// PageReport serves the numbers that the page shows, as a file. It names the focus model, leaves the
// others their own thresholds, and gives the nearest one if a target is out of reach.
func (h *Handlers) PageReport(c echo.Context) error {
	ctx := c.Request().Context()
	s, err := h.openStrictly(c)
	if err != nil {
		return err
	}
	r, err := s.Results(ctx, report.Needs(s.Data(), s.View)|analysis.OwnThresholds)
	if err != nil {
		return err
	}
	verdicts, err := report.Verdicts(r)
	if err != nil {
		return err
	}
	reply := report.New(ctx, r, verdicts)
	if reply.Models != nil {
		reply.Focus = r.Focus.Name
	}
	return sendOK(c, reply)
}

// Point serves the focus model's numbers at the threshold.
func (h *Handlers) Point(c echo.Context) error {
	r, err := h.results(c, 0, oneClassWillDo)
	if err != nil {
		return err
	}
	if err := r.Data.RefuseUnless("/point", param.Binary, param.MultiLabel); err != nil {
		return err
	}
	return sendOK(c, report.NewPoint(r.Point))
}

// Cases serves a page of the focus model's cases.
func (h *Handlers) Cases(c echo.Context) error {
	r, err := h.results(c, analysis.NeedCases, oneClassWillDo)
	if err != nil {
		return err
	}
	return sendOK(c, report.NewCases(r.Cases))
}

// WeakSpots serves where the model errs more than chance explains.
func (h *Handlers) WeakSpots(c echo.Context) error {
	r, err := h.results(c, analysis.NeedWeakSpots)
	if err != nil {
		return err
	}
	return sendOK(c, report.NewWeakSpots(c.Request().Context(), r.WeakSpots))
}

// Columns lists a dataset's kept columns.
func (h *Handlers) Columns(c echo.Context) error {
	id, q := datasetID(c), parameters(c)
	header, err := h.Engine.Header(c.Request().Context(), id, parseView(id, q))
	if err := cmp.Or(err, q.Err()); err != nil {
		return err
	}
	return sendOK(c, report.NewColumns(header))
}

// Evaluate serves the report for a file, and stores nothing.
func (h *Handlers) Evaluate(c echo.Context) error {
	u := &incoming{scopes: param.Evaluating}
	return h.withUpload(c, u, func(file *intake.Upload) error {
		var baseline *dataset.Source
		if u.baseline != nil {
			baseline = u.baseline.data.Source
		}
		q := query.NewReader(u.fields)
		s, err := h.Engine.OpenUpload(c.Request().Context(), file.Source, baseline, q, u.options.View)
		if err := cmp.Or(err, q.Err()); err != nil {
			return err
		}
		return sendReport(c, s)
	})
}
