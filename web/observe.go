package web

import (
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/engine"
)

// observer logs and counts requests. It sees only a route's pattern, never its
// path or query, which hold ids and thresholds.
type observer struct {
	registry  *prometheus.Registry
	durations *prometheus.HistogramVec
}

func newObserver(h *handlers.Handlers) *observer {
	o := &observer{prometheus.NewRegistry(), prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "roclab_request_duration_seconds", Help: "How long requests took.",
		Buckets: []float64{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60},
	}, []string{"route", "status"})}
	gauge := func(name, help string, value func(engine.Usage) int64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value(h.Engine.Usage())) })
	}
	o.registry.MustRegister(
		o.durations, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		gauge("roclab_cache_bytes", "Memory held by columns and ranked datasets.", func(u engine.Usage) int64 { return u.CachedBytes }),
		gauge("roclab_work_bytes", "Memory reserved by uploads and loads under way.", func(u engine.Usage) int64 { return u.WorkBytes }),
		gauge("roclab_transit_bytes", "Temporary files of uploads and downloads.", func(u engine.Usage) int64 { return u.TransitBytes }),
		gauge("roclab_heavy_jobs", "Large reports, generated sets and images under way.", func(u engine.Usage) int64 { return u.HeavyJobs }),
		gauge("roclab_long_jobs", "Large bootstraps and exports under way.", func(u engine.Usage) int64 { return u.LongJobs }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "roclab_dataset_loads_total", Help: "Tables and columns read from the store."},
			func() float64 { return float64(h.Engine.Usage().Loads) }),
	)
	return o
}

func (o *observer) figures() http.Handler {
	return promhttp.HandlerFor(o.registry, promhttp.HandlerOpts{})
}

func (o *observer) record(c echo.Context, t trait, started time.Time) {
	took, status, route := time.Since(started), c.Response().Status, c.Path()
	if route == "" {
		route = "unknown"
	}
	o.durations.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())

	level, ctx := slog.LevelInfo, c.Request().Context()
	if status < http.StatusBadRequest && (t&frequent != 0 || strings.HasPrefix(route, "/live/")) {
		level = slog.LevelDebug
	}
	if !slog.Default().Enabled(ctx, level) {
		return
	}
	details := []any{"method", c.Request().Method, "route", route, "status", status, "took", took.Round(10 * time.Microsecond)}
	if id := c.Param("id"); id != "" {
		details = append(details, "dataset", id[:min(len(id), 6)]) // enough to find it, far too little to open it
	}
	slog.Log(ctx, level, "request", details...)
}
