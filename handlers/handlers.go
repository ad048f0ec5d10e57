// Package handlers answers requests: each handler reads one, asks for the numbers
// and renders them. It is the application's own, not a library.
package handlers

import (
	"bytes"
	"cmp"
	"net/http"
	"strconv"
	"sync"

	"github.com/a-h/templ"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/ui"
)

var nothingHere = problem.Define(problem.NotFound, "There is nothing at this address. Check that all of the link was copied.")

// Handlers holds what the handlers share.
type Handlers struct {
	Engine    *engine.Engine
	MaxUpload int64
}

// parameters never touches the body: curl labels a CSV as a form.
func parameters(c echo.Context) *query.Reader { return query.Read(c.Request().URL.RawQuery) }

func datasetID(c echo.Context) string {
	if id := c.Param("id"); id != "" {
		return id
	}
	return param.DemoID
}

func parseView(id string, q *query.Reader) param.View {
	scopes := param.Viewing
	if id == param.DemoID {
		scopes |= param.Generate
	}
	view := param.Parse(q, scopes).View
	view.OwnThresholds = true
	return view
}

// openMode changes the view that a request describes.
type openMode func(*param.View)

// oneClassWillDo is for what needs no curve. A filter may then leave one class, as a small group's does.
func oneClassWillDo(v *param.View) { v.OneClassWillDo = true }

// forProgram judges every model at the view's threshold, and refuses a target that is out of reach.
func forProgram(v *param.View) { v.Use = param.Use{MustReachTarget: true} }

func forWorkbench(v *param.View) { v.IsPage = true }

func whileDragging(v *param.View) { v.IsDragging = true }

// viewOf reads a request's view. Bad parameters are left in q, for the caller to show or to refuse.
func viewOf(c echo.Context, q *query.Reader, modes ...openMode) param.View {
	view := parseView(datasetID(c), q)
	view.KeepsVersion = isLive(c)
	for _, apply := range modes {
		apply(&view)
	}
	return view
}

// openStrictly opens the request's dataset, and refuses a bad parameter.
func (h *Handlers) openStrictly(c echo.Context, modes ...openMode) (*engine.Session, error) {
	q := parameters(c)
	s, err := h.Engine.Open(c.Request().Context(), datasetID(c), q, viewOf(c, q, modes...))
	return s, cmp.Or(err, q.Err())
}

// report opens the request's dataset strictly, and reports on some topics.
func (h *Handlers) report(c echo.Context, topics report.Topics, modes ...openMode) (*report.Report, error) {
	s, err := h.openStrictly(c, modes...)
	if err != nil {
		return nil, err
	}
	return report.Build(c.Request().Context(), s, topics...)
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

func sendOK(c echo.Context, reply any) error {
	return sendJSON(c, http.StatusOK, echo.MIMEApplicationJSON, reply)
}

func sendJSON(c echo.Context, status int, contentType string, value any) error {
	body, err := report.Marshal(value, jsontext.EscapeForHTML(true))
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
