package handlers

import (
	"context"
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/ui"
	"github.com/roclab/roclab/templates/workbench"
)

// Job runs a long job for the workbench. It streams a line of JSON for each step of progress,
// then one with the result as HTML. It stops when the browser leaves.
func (h *Handlers) Job(result benchPart, topics ...*report.Topic) echo.HandlerFunc {
	type step struct {
		Done      float64 `json:"done"`
		IsWaiting bool    `json:"waiting,omitempty"`
		HTML      string  `json:"html,omitempty"`
	}
	return func(c echo.Context) error {
		reply := c.Response()
		lines, last := json.NewEncoder(reply), time.Now()
		var writing sync.Mutex
		start := sync.OnceFunc(func() {
			reply.Header().Set(echo.HeaderContentType, "application/x-ndjson")
			reply.Header().Set("X-Accel-Buffering", "no") // or nginx holds the progress back
		})
		tell := func(now step) {
			writing.Lock()
			defer writing.Unlock()
			start()
			if (now.IsWaiting || time.Since(last) > 100*time.Millisecond) && lines.Encode(now) == nil {
				_ = http.NewResponseController(reply.Writer).Flush() // a lost browser cancels ctx
				last = time.Now()
			}
		}
		ctx, leave := h.Engine.Queue(c.Request().Context(), func() { tell(step{IsWaiting: true}) })
		defer leave()

		drawn, err := h.drawJob(ctx, c, result, topics, func(done float64) { tell(step{Done: done}) })
		if p := problem.From(err); p != nil && reply.Committed { // it is too late for a status
			drawn, err = templ.ToGoHTML(ctx, ui.ProblemNote(p))
		}
		if err != nil {
			return err
		}
		start()
		return lines.Encode(step{Done: 1, HTML: string(drawn)})
	}
}

func (h *Handlers) drawJob(
	ctx context.Context, c echo.Context, result benchPart, topics report.Topics, progress func(float64),
) (template.HTML, error) {
	id, q := datasetID(c), parameters(c)
	s, err := h.openForPage(ctx, id, q, viewOf(c, q, forWorkbench))
	if err != nil {
		return "", err
	}
	s.Progress = progress
	r, err := report.Build(ctx, s, slices.Concat(topics, report.Topics{report.WithCurves})...)
	if err != nil {
		return "", err
	}
	return templ.ToGoHTML(ui.WithLocked(ctx, r.Version.Access.Locks()), result(workbench.New(ctx, id, r, q)))
}
