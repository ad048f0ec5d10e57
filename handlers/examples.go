package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/examples"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/templates/workbench"
)

// Examples serves the list of examples.
func (h *Handlers) Examples(c echo.Context) error {
	ctx := c.Request().Context()
	var all []*report.Report
	for _, e := range examples.All {
		q := query.Read(e.Query)
		s, err := h.Engine.Open(ctx, e.ID, q, parseView(e.ID, q))
		if err != nil {
			return err
		}
		r, err := report.Build(ctx, s, report.WithCurves, report.WithRivals)
		if err != nil {
			return err
		}
		all = append(all, r)
	}
	return render(c, http.StatusOK, workbench.Examples(all))
}

// ExampleFile serves an example's data.
func ExampleFile(c echo.Context) error {
	text, exists := samples.Files[c.Param("file")]
	if !exists {
		return noSuchPage()
	}
	return send(c, http.StatusOK, csvType, []byte(text()))
}
