package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/templates/workbench"
)

// Examples serves the list of examples.
func (h *Handlers) Examples(c echo.Context) error {
	var scenes []*report.Scene
	for _, e := range samples.Examples {
		s, err := h.scene(c, e.ID, query.Read(e.Query))
		if err != nil {
			return err
		}
		scenes = append(scenes, s)
	}
	return render(c, http.StatusOK, workbench.Examples(scenes))
}

// ExampleFile serves an example's data.
func ExampleFile(c echo.Context) error {
	for _, e := range samples.Examples {
		if e.CSV != nil && e.File == c.Param("file") {
			return send(c, http.StatusOK, csvType, []byte(e.CSV()))
		}
	}
	return noSuchPage()
}
