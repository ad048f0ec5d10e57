package handlers

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/munnerz/goautoneg"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
)

// Report serves every number about a dataset.
func (h *Handlers) Report(c echo.Context) error {
	if q := parameters(c); q.Text("summary")+q.Text("weak_spots") != "" {
		ctx, leave := h.Engine.Queue(c.Request().Context(), func() {})
		defer leave()
		c.SetRequest(c.Request().WithContext(ctx))
	}
	s, err := h.openStrictly(c, forProgram)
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
	ctx, accepted := c.Request().Context(), preferredType(c.Request().Header.Get(echo.HeaderAccept))
	topics := report.Topics{report.Whole}
	if accepted == echo.MIMETextPlain || accepted == markdown {
		topics = append(topics, report.WithSummary)
	}
	r, err := report.Build(ctx, s, topics...)
	if err != nil {
		return err
	}
	c.Response().Header().Add(echo.HeaderVary, echo.HeaderAccept)
	switch accepted {
	case echo.MIMETextPlain:
		return send(c, http.StatusOK, echo.MIMETextPlainCharsetUTF8, []byte(r.Text(ctx)))
	case markdown:
		return send(c, http.StatusOK, markdown+"; charset=utf-8", []byte(r.Markdown(ctx, "")))
	}
	return sendOK(c, r.JSON(ctx))
}

// PageReport serves the numbers that the page shows, as a file. It names the focus model, leaves the
// others their own thresholds, and gives the nearest one if a target is out of reach.
func (h *Handlers) PageReport(c echo.Context) error {
	r, err := h.report(c, report.Topics{report.Whole})
	if err != nil {
		return err
	}
	return sendOK(c, r.JSON(c.Request().Context()))
}

// Point serves the focus model's numbers at the threshold.
func (h *Handlers) Point(c echo.Context) error {
	r, err := h.report(c, nil, forProgram, oneClassWillDo)
	if err != nil {
		return err
	}
	if err := r.Data.RefuseUnless("/point", param.Binary, param.MultiLabel); err != nil && !r.Data.IsBlind() {
		return err
	}
	return sendOK(c, report.NewPoint(r.Point))
}

// Cases serves a page of the focus model's cases.
func (h *Handlers) Cases(c echo.Context) error {
	r, err := h.report(c, report.Topics{report.WithCases}, forProgram, oneClassWillDo)
	if err != nil {
		return err
	}
	return sendOK(c, report.NewCases(r.Cases))
}

// WeakSpots serves where the model errs more than chance explains.
func (h *Handlers) WeakSpots(c echo.Context) error {
	r, err := h.report(c, report.Topics{report.WithWeakSpots}, forProgram)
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
		forProgram(&u.options.View)
		s, err := h.Engine.OpenUpload(c.Request().Context(), file.Source, baseline, q, u.options.View)
		if err := cmp.Or(err, q.Err()); err != nil {
			return err
		}
		return sendReport(c, s)
	})
}
