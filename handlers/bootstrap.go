package handlers

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/templates/workbench"
)

var someRounds = message.Define("must.rounds", "a number of rounds")

// Bootstrap streams a line of JSON for each step of progress, then one with the
// result as HTML. It stops when the browser leaves.
func (h *Handlers) Bootstrap(c echo.Context) error {
	type step struct {
		Round int    `json:"round"`
		HTML  string `json:"html,omitempty"`
	}
	b, err := h.bench(c)
	if err != nil {
		return err
	}
	if b.View.BootstrapRounds == 0 {
		b.Q.Reject("bootstrap", someRounds.With())
		return b.Q.Err()
	}
	ctx, reply := c.Request().Context(), c.Response()
	return h.Gates.Marathons.Compute(ctx, b.Data.Rows()*b.View.BootstrapRounds, func() error {
		reply.Header().Set(echo.HeaderContentType, "application/x-ndjson")
		reply.Header().Set("X-Accel-Buffering", "no") // or nginx holds the progress back
		lines, last := json.NewEncoder(reply), time.Now()
		result, err := b.Bootstrap(ctx, func(round int) {
			if time.Since(last) > 100*time.Millisecond && lines.Encode(step{Round: round}) == nil {
				_ = http.NewResponseController(reply.Writer).Flush() // a lost browser cancels ctx
				last = time.Now()
			}
		})
		if err != nil {
			return err
		}
		html, err := templ.ToGoHTML(ctx, workbench.BootstrapResult(b.Scene, result))
		if err != nil {
			return err
		}
		return lines.Encode(step{result.Rounds, string(html)})
	})
}
