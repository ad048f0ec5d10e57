package handlers

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/columns"
	"github.com/roclab/roclab/templates/ui"
	"github.com/roclab/roclab/templates/workbench"
)

// benchPart draws a page of a dataset, or a part of one.
type benchPart func(*workbench.Bench) templ.Component

// Workbench serves the main page.
func (h *Handlers) Workbench(c echo.Context) error {
	b, unsettled, err := h.workspace(c)
	switch {
	case err != nil:
		return err
	case unsettled != nil:
		return render(c, unsettled.Question.Status(), unsettled.Page())
	case b.Q.Submitted() && b.Q.Err() == nil: // by a browser without JavaScript
		return redirect(c, ui.WithKey(c.Request().Context(), b.Here()))
	}
	return renderPage(c, b.Q, workbench.Page(b))
}

// WorkbenchForm serves the main page's form anew. A bad parameter is no failure
// here: its message is in the HTML.
func (h *Handlers) WorkbenchForm(c echo.Context) error {
	b, unsettled, err := h.workspace(c)
	switch {
	case err != nil:
		return err
	case unsettled != nil:
		return render(c, http.StatusOK, unsettled.Form())
	}
	return render(c, http.StatusOK, workbench.Form(b))
}

// workspace prepares the workbench, or what stands in for it while its choices give no dataset.
func (h *Handlers) workspace(c echo.Context) (*workbench.Bench, *workbench.Unsettled, error) {
	ctx, id, q := c.Request().Context(), datasetID(c), parameters(c)
	view := h.withTypedCondition(ctx, id, q, viewOf(c, q, forWorkbench))
	s, err := h.openForPage(ctx, id, q, view)
	if u, ok := errors.AsType[*engine.Unsettled](err); ok {
		filter := &columns.Filter{Q: q, View: u.View, Data: u.Data, Facet: u.Facet}
		return nil, &workbench.Unsettled{Filter: filter, ID: id, Question: u.Question, Version: u.Version}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	b, err := newBench(ctx, s, id, q, workbench.PageTopics)
	return b, nil, err
}

// withTypedCondition adds the condition that was just typed in the filter's editor, unless it is a bad one.
func (h *Handlers) withTypedCondition(ctx context.Context, id string, q *query.Reader, view param.View) param.View {
	narrowed, isTyped := columns.Added(q, view)
	if !isTyped {
		return view
	}
	rowsAlone := param.View{Generator: view.Generator, Latest: view.Latest, Use: view.Use, Seals: view.Seals, Choice: narrowed.Choice}
	_, err := h.Engine.Open(ctx, id, query.Read(""), rowsAlone)
	if p := problem.From(err); p != nil && p.Parameter == "where" {
		columns.Refuse(q, p)
		return view
	}
	return narrowed
}

func (h *Handlers) openForPage(ctx context.Context, id string, q *query.Reader, view param.View) (*engine.Session, error) {
	s, err := h.Engine.Open(ctx, id, q, view)
	if err == nil {
		workbench.SettleTab(s.Data(), &s.View, q)
	}
	return s, err
}

func newBench(ctx context.Context, s *engine.Session, id string, q *query.Reader, topics workbench.Topics) (*workbench.Bench, error) {
	r, err := report.Build(ctx, s, topics(s.Data(), &s.View)...)
	if err != nil {
		return nil, err
	}
	return workbench.New(ctx, id, r, q), nil
}

// stage prepares a page that shows a view without the tools.
func (h *Handlers) stage(ctx context.Context, id string, q *query.Reader, view param.View) (*workbench.Bench, error) {
	s, err := h.openForPage(ctx, id, q, view)
	if err != nil {
		return nil, err
	}
	return newBench(ctx, s, id, q, workbench.StageTopics)
}

// StagePage serves such a page, or its live form.
func (h *Handlers) StagePage(part benchPart) echo.HandlerFunc {
	return func(c echo.Context) error {
		q := parameters(c)
		b, err := h.stage(c.Request().Context(), datasetID(c), q, viewOf(c, q))
		if err != nil {
			return err
		}
		if isLive(c) {
			return render(c, http.StatusOK, part(b))
		}
		return renderPage(c, b.Q, part(b))
	}
}

// Moved serves the parts of a form that a drag changes. The page has made every pass over the rows that
// they need, so it does not wait for a core.
func (h *Handlers) Moved() echo.HandlerFunc {
	return h.moved(workbench.Form, workbench.MovedTopics, forWorkbench, whileDragging)
}

// EmbedMoved is the same for an embed.
func (h *Handlers) EmbedMoved() echo.HandlerFunc {
	return h.moved(workbench.EmbedForm, workbench.StageTopics, whileDragging)
}

func (h *Handlers) moved(form benchPart, topics workbench.Topics, modes ...openMode) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, id, q := c.Request().Context(), datasetID(c), parameters(c)
		s, err := h.openForPage(ctx, id, q, viewOf(c, q, modes...))
		if err != nil {
			return err
		}
		draw := func() ([]byte, error) {
			b, err := newBench(ctx, s, id, q, topics)
			if err != nil {
				return nil, err
			}
			html, err := templ.ToGoHTML(ctx, ui.Moved(form(b)))
			return []byte(html), err
		}

		// A reply is cached under its view. So it must not hold messages about how the link was typed,
		// nor numbers of a baseline, which may be deleted.
		isCacheable := q.Err() == nil && len(s.View.Repeated) == 0 && s.View.Baseline == ""
		var html []byte
		if isCacheable {
			html, err = h.Engine.Reply(ctx, s.Version().ID, fmt.Sprint(c.Path(), id, ui.SiteOf(ctx), s.Version(), s.View.Query()), draw)
		} else {
			html, err = draw()
		}
		if err != nil {
			return err
		}
		return send(c, http.StatusOK, echo.MIMETextHTMLCharsetUTF8, html)
	}
}
