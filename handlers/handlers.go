// Package handlers answers requests: each handler reads one, asks for the numbers
// and renders them. It is the application's own, not a library.
package handlers

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/catalog"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/ui"
	"github.com/roclab/roclab/templates/workbench"
)

var nothingHere = problem.Define(problem.NotFound, "http.not_found", "There is nothing at this address. Check that all of the link was copied.")

// Handlers holds what the handlers share.
type Handlers struct {
	Catalog   *catalog.Catalog
	Gates     admit.Gates
	MaxUpload int64
}

// parameters never touches the body: curl labels a CSV as a form.
func parameters(c echo.Context) *query.Reader { return query.Read(c.Request().URL.RawQuery) }

func datasetID(c echo.Context) string {
	if id := c.Param("id"); id != "" {
		return id
	}
	return report.DemoID
}

func parseView(id string, q *query.Reader) param.View {
	if id == report.DemoID {
		return param.Parse(q, param.Generate|param.Viewing).View
	}
	return param.Parse(q, param.Viewing).View
}

// scene finds a dataset and applies the view that q describes. Bad parameters
// are left in q, for the caller to show or to refuse.
func (h *Handlers) scene(c echo.Context, id string, q *query.Reader) (*report.Scene, error) {
	ctx, view := c.Request().Context(), parseView(id, q)
	a, err := h.Catalog.Open(ctx, id, view)
	if err != nil {
		return nil, err
	}
	view.NameModels(q, a.Data.ModelNames())
	if view.Threshold.Defined() {
		return a.Scene(view), nil
	}
	var s *report.Scene
	err = h.Gates.Cores.Compute(ctx, a.Scores(), func() error {
		s = a.Scene(view) // it may have to search for its threshold
		return nil
	})
	return s, err
}

// strictScene is scene for programs, to which a bad parameter is an error.
func (h *Handlers) strictScene(c echo.Context) (*report.Scene, error) {
	q := parameters(c)
	s, err := h.scene(c, datasetID(c), q)
	if err == nil {
		err = q.Err()
	}
	if err == nil {
		err = s.Shortfall()
	}
	return s, err
}

func (h *Handlers) bench(c echo.Context) (*workbench.Bench, error) {
	q := parameters(c)
	s, err := h.scene(c, datasetID(c), q)
	if err != nil {
		return nil, err
	}
	return workbench.NewBench(datasetID(c), s, q), nil
}

// warm makes the passes over the rows that a scene's page needs, when there is
// a core for them. Rendering then costs the same at any size.
func (h *Handlers) warm(c echo.Context, s *report.Scene) error {
	ctx := c.Request().Context()
	return h.Gates.Cores.Compute(ctx, s.Scores(), func() error { return s.Warm(ctx) })
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// render sends nothing until all of the HTML is made, so that a failure can
// still become an error page.
func render(c echo.Context, status int, component templ.Component) error {
	return renderWith(c, component, func() int { return status })
}

// renderPage is render for a page that shows its own bad parameters.
func renderPage(c echo.Context, q *query.Reader, page templ.Component) error {
	return renderWith(c, page, func() int {
		if q.Err() != nil {
			return http.StatusBadRequest
		}
		return http.StatusOK
	})
}

func renderWith(c echo.Context, component templ.Component, status func() int) error {
	html, _ := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(html)
	html.Reset()
	if err := component.Render(c.Request().Context(), html); err != nil {
		return err
	}
	return send(c, status(), echo.MIMETextHTMLCharsetUTF8, html.Bytes())
}

func sendJSON(c echo.Context, status int, contentType string, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return send(c, status, contentType, append(body, '\n'))
}

func send(c echo.Context, status int, contentType string, body []byte) error {
	c.Response().Header().Set(echo.HeaderContentLength, strconv.Itoa(len(body)))
	return c.Blob(status, contentType, body)
}

func redirect(c echo.Context, route string) error {
	return c.Redirect(http.StatusSeeOther, ui.Href(c.Request().Context(), route))
}

func noSuchPage() *problem.Error {
	return nothingHere.With()
}
