package handlers

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/templates/workbench"
)

// Workbench serves the main page.
func (h *Handlers) Workbench(c echo.Context) error {
	b, err := h.warmBench(c)
	if err != nil {
		return err
	}
	if b.Q.Submitted() && b.Q.Err() == nil { // by a browser without JavaScript
		return redirect(c, b.Route())
	}
	return renderPage(c, b.Q, b.Page())
}

// BenchPage serves another page about a view of a dataset.
func (h *Handlers) BenchPage(page func(*workbench.Bench) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		b, err := h.warmBench(c)
		if err != nil {
			return err
		}
		return renderPage(c, b.Q, page(b))
	}
}

// BenchPart serves a live form anew. A bad parameter is no failure here: its
// message is in the HTML.
func (h *Handlers) BenchPart(part func(*workbench.Bench) templ.Component) echo.HandlerFunc {
	return servePart(h.warmBench, part)
}

// BenchMoved serves what a drag changes. It makes no pass over the rows, and so
// never waits for a core.
func (h *Handlers) BenchMoved(part func(*workbench.Bench) templ.Component) echo.HandlerFunc {
	return servePart(h.bench, part)
}

func servePart(find func(echo.Context) (*workbench.Bench, error), part func(*workbench.Bench) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		b, err := find(c)
		if err != nil {
			return err
		}
		return render(c, http.StatusOK, part(b))
	}
}

func (h *Handlers) warmBench(c echo.Context) (*workbench.Bench, error) {
	b, err := h.bench(c)
	if err != nil {
		return nil, err
	}
	return b, h.warm(c, b.Scene)
}
