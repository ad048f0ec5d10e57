package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/report"
)

// Owned is what only a dataset's owner is told.
type Owned struct {
	Series  string `json:"series" jsonschema_description:"The id of its first version."`
	Latest  string `json:"latest" jsonschema_description:"The id of its newest version."`
	Name    string `json:"name"`
	RowsKey string `json:"rows_key"`
	Options string `json:"options" jsonschema_description:"How its next version is read unless others are given, as a query."`
	Attempt string `json:"idempotency_key" jsonschema_description:"The one that its newest version came with, if any."`
}

// Owned serves the bearer of a dataset's delete token the key to its rows.
func (h *Handlers) Owned(c echo.Context) error {
	ctx := c.Request().Context()
	series, _, err := h.Engine.Owned(ctx, c.Param("id"))
	if err != nil {
		return err
	}
	options, err := h.Engine.NextOptions(ctx, series)
	if err != nil {
		return err
	}
	latest := series.Latest()
	return sendOK(c, Owned{series.ID, latest.ID, latest.Name, series.RowsKey(), options, latest.Attempt})
}

// ReplaceKey makes the key to a series' rows stop working, and serves its new one.
func (h *Handlers) ReplaceKey(c echo.Context) error {
	if err := h.Engine.ReplaceKey(c.Request().Context(), c.Param("id")); err != nil {
		return err
	}
	return h.Owned(c)
}

// History serves each version's chief numbers.
func (h *Handlers) History(c echo.Context) error {
	ctx, id, q := c.Request().Context(), datasetID(c), parameters(c)
	view := parseView(id, q)
	if err := q.Err(); err != nil {
		return err
	}
	history, err := h.Engine.History(ctx, id, view)
	if err != nil {
		return err
	}
	return sendOK(c, report.NewHistory(ctx, history))
}
