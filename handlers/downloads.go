package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/param"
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
	s, err := h.openStrictly(c)
	if err != nil {
		return err
	}
	if err := s.Data().RefuseUnless("thresholds.csv", param.Binary, param.MultiLabel); err != nil {
		return err
	}
	attach(c, csvType, "thresholds.csv")
	return s.WriteThresholds(c.Request().Context(), c.Response())
}

// CasesFile streams cases.csv.
func (h *Handlers) CasesFile(c echo.Context) error {
	s, err := h.openStrictly(c, oneClassWillDo)
	if err != nil {
		return err
	}
	name := "cases.csv"
	if s.View.ToLabel > 0 {
		name = "to-label.csv"
	}
	attach(c, csvType, name)
	return s.WriteCases(c.Request().Context(), c.Response())
}

// Document serves report.html.
func (h *Handlers) Document(c echo.Context) error {
	ctx := c.Request().Context()
	r, err := h.report(c, document.Topics)
	if err != nil {
		return err
	}
	d := &document.Document{Report: r}
	if !d.Data.Unsaved {
		d.Address = ui.Absolute(ctx, query.Link("/d/"+datasetID(c), d.Link().Query()))
	}
	attach(c, echo.MIMETextHTMLCharsetUTF8, "report.html")
	return render(c, http.StatusOK, d.Page())
}
