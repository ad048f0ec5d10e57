package handlers

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/catalog"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/columns"
	"github.com/roclab/roclab/templates/ui"
	"github.com/roclab/roclab/templates/workbench"
)

// Workbench serves the main page.
func (h *Handlers) Workbench(c echo.Context) error {
	b, unsettled, err := h.workspace(c)
	switch {
	case err != nil:
		return err
	case unsettled != nil:
		return render(c, unsettled.Question.Status(), unsettled.Page())
	case b.Q.Submitted() && b.Q.Err() == nil: // by a browser without JavaScript
		return redirect(c, b.Here())
	}
	return renderPage(c, b.Q, b.Page())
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
	return render(c, http.StatusOK, b.Form())
}

// workspace prepares the workbench, or what stands in for it while its choices give no dataset.
func (h *Handlers) workspace(c echo.Context) (*workbench.Bench, *workbench.Unsettled, error) {
	ctx, id, q := c.Request().Context(), datasetID(c), parameters(c)
	view := parseView(id, q)
	if narrowed, added := columns.Added(q, view); added {
		_, err := h.Catalog.Open(ctx, id, narrowed)
		if p := problem.From(err); p != nil && p.Parameter == "where" {
			columns.Refuse(q, p)
		} else {
			view = narrowed
		}
	}
	s, err := h.sceneOf(ctx, id, q, view)
	if open, ok := errors.AsType[*catalog.Unsettled](err); ok {
		u := &workbench.Unsettled{Filter: &columns.Filter{Q: q, View: view, Data: open.Dataset}, ID: id, Question: open.Question}
		return nil, u, h.Gates.Cores.Compute(ctx, open.Table.Rows, func() error { return u.Prepare(ctx) })
	} else if err != nil {
		return nil, nil, err
	}
	b := workbench.NewBench(id, s, q)
	if err := b.Load(ctx); err != nil {
		return nil, nil, err
	}
	return b, nil, h.Gates.Cores.Compute(ctx, max(s.Pass(), s.Data.Table.Rows), func() error { return b.Prepare(ctx) })
}

// BenchPage serves a page that shows a view without the tools.
func (h *Handlers) BenchPage(page func(*workbench.Bench) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		b, err := h.warmBench(c)
		if err != nil {
			return err
		}
		return renderPage(c, b.Q, page(b))
	}
}

// BenchPart serves the live form of such a page anew.
func (h *Handlers) BenchPart(part func(*workbench.Bench) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		b, err := h.warmBench(c)
		if err != nil {
			return err
		}
		return render(c, http.StatusOK, part(b))
	}
}

// BenchMoved serves what a drag changes. It makes no pass over rows that the page
// has passed over, and so does not wait for a core.
func (h *Handlers) BenchMoved(part func(*workbench.Bench) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, id, q := c.Request().Context(), datasetID(c), parameters(c)
		s, err := h.scene(c, id, q)
		if err != nil {
			return err
		}
		draw := func() ([]byte, error) {
			b := workbench.NewBench(id, s, q)
			if err := b.Load(ctx); err != nil {
				return nil, err
			}
			html, err := templ.ToGoHTML(ctx, part(b))
			return []byte(html), err
		}
		var html []byte
		// Such a reply says more than the view does, or rests on a dataset that may be deleted.
		if q.Err() != nil || len(s.View.Repeated) > 0 || s.View.Baseline != "" {
			html, err = draw()
		} else {
			html, err = h.Catalog.Reply(ctx, id, fmt.Sprint(c.Path(), ui.SiteOf(ctx), s.View.Query()), draw)
		}
		if err != nil {
			return err
		}
		return send(c, http.StatusOK, echo.MIMETextHTMLCharsetUTF8, html)
	}
}

func (h *Handlers) bench(c echo.Context) (*workbench.Bench, error) {
	q := parameters(c)
	s, err := h.scene(c, datasetID(c), q)
	if err != nil {
		return nil, err
	}
	return workbench.NewBench(datasetID(c), s, q), nil
}

func (h *Handlers) warmBench(c echo.Context) (*workbench.Bench, error) {
	b, err := h.bench(c)
	if err != nil {
		return nil, err
	}
	return b, h.warm(c, b.Scene)
}

// warm makes the passes over the rows that a scene's picture needs, when there is
// a core for them.
func (h *Handlers) warm(c echo.Context, s *report.Scene) error {
	return h.Gates.Cores.Compute(c.Request().Context(), s.Pass(), func() error {
		s.WarmStage()
		return nil
	})
}
