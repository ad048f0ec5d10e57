package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/templates/document"
	"github.com/roclab/roclab/templates/ui"
)

const csvType = "text/csv; charset=utf-8"

func attach(c echo.Context, contentType, filename string) {
	c.Response().Header().Set(echo.HeaderContentType, contentType)
	c.Response().Header().Set(echo.HeaderContentDisposition, `attachment; filename="`+filename+`"`)
}

// Thresholds streams thresholds.csv.
func (h *Handlers) Thresholds(c echo.Context) error {
	s, err := h.strictScene(c)
	if err == nil && s.IsMultiClass() {
		err = s.ForTwo("thresholds.csv")
	}
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	attach(c, csvType, "thresholds.csv")
	return h.Gates.Marathons.Compute(ctx, s.Focus.Cases.Entries(), func() error { return s.WriteThresholds(ctx, c.Response()) })
}

// CasesFile streams cases.csv.
func (h *Handlers) CasesFile(c echo.Context) error {
	s, err := h.countingScene(c)
	if err != nil {
		return err
	}
	attach(c, csvType, "cases.csv")
	return s.WriteCases(c.Request().Context(), c.Response())
}

// Document serves report.html.
func (h *Handlers) Document(c echo.Context) error {
	s, err := h.strictScene(c)
	if err != nil {
		return err
	}
	ctx, link := c.Request().Context(), ""
	if !s.Data.Unsaved {
		link = ui.Absolute(ctx, query.Link("/d/"+datasetID(c), s.Link().Query()))
	}
	page, err := document.New(ctx, s, link, nil)
	if err != nil {
		return err
	}
	attach(c, echo.MIMETextHTMLCharsetUTF8, "report.html")
	return render(c, http.StatusOK, page.Page())
}
