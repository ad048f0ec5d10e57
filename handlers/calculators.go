package handlers

import (
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
)

// calculator is a page that only its query describes.
type calculator interface {
	Here() string
	Reader() *query.Reader
}

// Calculator serves such a page, or a part of one, which shows its own bad parameters.
func Calculator[T calculator](open func(rawQuery string) T, part func(T) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		page := open(c.Request().URL.RawQuery)
		return renderLive(c, page.Reader(), page.Here(), part(page))
	}
}

// isLive reports whether a script asked for a form, to which a bad parameter is no failure.
func isLive(c echo.Context) bool { return strings.HasPrefix(c.Path(), "/live/") }

// renderLive serves a live form, or the page that holds it. A form that a browser without
// JavaScript sent to its own page leads to a link.
func renderLive(c echo.Context, q *query.Reader, here string, html templ.Component) error {
	route, _, _ := strings.Cut(here, "?")
	switch {
	case isLive(c):
		return render(c, http.StatusOK, html)
	case q.Submitted() && q.Err() == nil && c.Request().URL.Path == route:
		return redirect(c, here)
	}
	return renderPage(c, q, html)
}

// Counts serves the metrics of a 2×2 table.
func Counts(c echo.Context) error {
	q := parameters(c)
	o := param.Parse(q, param.Four)
	if err := q.Err(); err != nil {
		return err
	}
	return sendOK(c, report.PointOfCounts(o.Four, &o.View))
}

// SampleSize serves the cases that a study needs.
func SampleSize(c echo.Context) error {
	q := parameters(c)
	size := report.NewStudySize(q)
	if err := q.Err(); err != nil {
		return err
	}
	return sendOK(c, size)
}
