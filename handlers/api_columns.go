package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// Columns lists a dataset's kept columns.
func (h *Handlers) Columns(c echo.Context) error {
	type column struct {
		Name    string `json:"name"`
		Type    string `json:"type"`
		Missing int    `json:"missing"`
	}
	id := datasetID(c)
	t, err := h.Catalog.Table(c.Request().Context(), id, parseView(id, parameters(c)))
	if err != nil {
		return err
	}
	var columns []column
	for _, info := range t.Columns {
		columns = append(columns, column{info.Name, info.Type.String(), info.Missing})
	}
	return sendJSON(c, http.StatusOK, echo.MIMEApplicationJSON, map[string]any{"columns": columns})
}
