package handlers

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/workbench"
)

// Job runs a long job for the workbench. It streams a line of JSON for each step of progress,
// then one with the result as HTML. It stops when the browser leaves.
func (h *Handlers) Job(run func(*workbench.Bench, context.Context, report.Progress) (templ.Component, error)) echo.HandlerFunc {
	type step struct {
		Done float64 `json:"done"`
		HTML string  `json:"html,omitempty"`
	}
	return func(c echo.Context) error {
		b, err := h.bench(c)
		if err == nil {
			err = b.ForTwo(path.Base(c.Path()))
		}
		if err != nil {
			return err
		}
		ctx, reply := c.Request().Context(), c.Response()
		reply.Header().Set(echo.HeaderContentType, "application/x-ndjson")
		reply.Header().Set("X-Accel-Buffering", "no") // or nginx holds the progress back
		lines, last := json.NewEncoder(reply), time.Now()
		result, err := run(b, ctx, func(done float64) {
			if time.Since(last) > 100*time.Millisecond && lines.Encode(step{Done: done}) == nil {
				_ = http.NewResponseController(reply.Writer).Flush() // a lost browser cancels ctx
				last = time.Now()
			}
		})
		if err != nil {
			return err
		}
		html, err := templ.ToGoHTML(ctx, result)
		if err != nil {
			return err
		}
		return lines.Encode(step{1, string(html)})
	}
}
