package handlers

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/ui"
	"github.com/roclab/roclab/templates/workbench"
)

// Job runs a long job for the workbench. It streams a line of JSON for each step of progress,
// then one with the result as HTML. It stops when the browser leaves.
func (h *Handlers) Job(result benchPart, topics ...*report.Topic) echo.HandlerFunc {
	type step struct {
		Done float64 `json:"done"`
		HTML string  `json:"html,omitempty"`
	}
	return func(c echo.Context) error {
		ctx, id, q := c.Request().Context(), datasetID(c), parameters(c)
		s, err := h.openForPage(ctx, id, q, viewOf(c, q, forWorkbench))
		if err != nil {
			return err
		}

		reply := c.Response()
		reply.Header().Set(echo.HeaderContentType, "application/x-ndjson")
		reply.Header().Set("X-Accel-Buffering", "no") // or nginx holds the progress back
		lines, last := json.NewEncoder(reply), time.Now()
		s.Progress = func(done float64) {
			if time.Since(last) > 100*time.Millisecond && lines.Encode(step{Done: done}) == nil {
				_ = http.NewResponseController(reply.Writer).Flush() // a lost browser cancels ctx
				last = time.Now()
			}
		}
		r, err := report.Build(ctx, s, slices.Concat(topics, report.Topics{report.WithCurves})...)
		if err != nil {
			return err
		}
		html, err := templ.ToGoHTML(ui.WithLocked(ctx, r.Version.Access.Locks()), result(workbench.New(ctx, id, r, q)))
		if err != nil {
			return err
		}
		return lines.Encode(step{1, string(html)})
	}
}
