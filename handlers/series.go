package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/ui"
	"github.com/roclab/roclab/templates/workbench"
)

// Owned is what only a dataset's owner is told.
type Owned struct {
	Series  string `json:"series" jsonschema_description:"The id of its first version."`
	Latest  string `json:"latest" jsonschema_description:"The id of its newest version."`
	Version int    `json:"version" jsonschema_description:"The number of its newest version."`
	Name    string `json:"name"`
	Public  bool   `json:"public" jsonschema_description:"Whether anyone with its id may cut its rows."`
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
	options, _, err := h.Engine.NextOptions(ctx, series)
	if err != nil {
		return err
	}
	latest := series.Latest()
	return sendOK(c, Owned{series.ID, latest.ID, latest.Number, latest.Name, series.Public, series.RowsKey(), options, latest.Attempt})
}

// ReplaceKey makes the key to a series' rows stop working, and serves its new one.
func (h *Handlers) ReplaceKey(c echo.Context) error {
	if err := h.Engine.ReplaceKey(c.Request().Context(), c.Param("id")); err != nil {
		return err
	}
	return h.Owned(c)
}

// SetPublic lets anyone with a series' id cut its rows, or stops that.
func (h *Handlers) SetPublic(isPublic bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := h.Engine.SetPublic(c.Request().Context(), c.Param("id"), isPublic); err != nil {
			return err
		}
		return h.Owned(c)
	}
}

// SealedLink is a view as readers can open it.
type SealedLink struct {
	URL string `json:"url" jsonschema_description:"It has a seal if the view cuts the rows."`
}

// Link serves a view's sealed link, to a request that has the dataset's rows.
func (h *Handlers) Link(c echo.Context) error {
	s, err := h.openStrictly(c, oneClassWillDo)
	if err != nil {
		return err
	}
	if !s.Version().HasRows() {
		return engine.RowsNeedKey.With()
	}
	if _, err := report.Build(c.Request().Context(), s, report.WithSlices, report.WithBaseline); err != nil { // as its readers would find
		return err
	}
	s.View.ShowsSearch = workbench.Searches(s.View.Tab)
	return sendOK(c, SealedLink{ui.Absolute(c.Request().Context(), query.Link("/d/"+datasetID(c), s.View.Query()))})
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
