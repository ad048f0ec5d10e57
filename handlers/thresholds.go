package handlers

import (
	"github.com/labstack/echo/v4"
)

// Thresholds streams thresholds.csv.
func (h *Handlers) Thresholds(c echo.Context) error {
	s, err := h.strictScene(c)
	if err != nil {
		return err
	}
	ctx, reply := c.Request().Context(), c.Response()
	return h.Gates.Marathons.Compute(ctx, s.Data.Rows(), func() error {
		reply.Header().Set(echo.HeaderContentType, "text/csv; charset=utf-8")
		reply.Header().Set(echo.HeaderContentDisposition, `attachment; filename="thresholds.csv"`)
		return s.WriteThresholds(ctx, reply)
	})
}
