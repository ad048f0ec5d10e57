// Package handlers answers requests: each handler reads one, asks for the numbers
// and renders them. It is the application's own, not a library.
package handlers

import (
	"bytes"
	"context"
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
)

var nothingHere = problem.Define(problem.NotFound, "There is nothing at this address. Check that all of the link was copied.")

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
	return h.sceneOf(c.Request().Context(), id, q, parseView(id, q))
}

func (h *Handlers) sceneOf(ctx context.Context, id string, q *query.Reader, view param.View) (*report.Scene, error) {
	return h.Catalog.Supply(id, view).Open(ctx, q, view)
}

// strictScene is scene for programs, to which a bad parameter is an error.
func (h *Handlers) strictScene(c echo.Context) (*report.Scene, error) {
	q := parameters(c)
	s, err := h.scene(c, datasetID(c), q)
	if err == nil {
		err = q.Err()
	}
	return s, err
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
