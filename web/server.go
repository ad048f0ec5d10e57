// Package web is the HTTP server: its routes, what surrounds every request, and
// how it starts and stops. It is the application's own, not a library.
package web

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/handlers"
)

// Config is what the operator decides about the server.
type Config struct {
	BaseURL        string // empty to follow each request's host
	FrameAncestors string // empty or "*" for any
	// Patience is how long a client may stall. Zero means half a minute.
	Patience time.Duration
}

func (c Config) patience() time.Duration {
	if c.Patience > 0 {
		return c.Patience
	}
	return 30 * time.Second
}

// New returns the whole site.
func New(h *handlers.Handlers, config Config) (http.Handler, error) {
	watch := newObserver(h)
	table := routes(h, watch.figures())
	place, err := newPlace(config.BaseURL, table)
	if err != nil {
		return nil, err
	}
	guard, err := newPolicy(config.FrameAncestors, place.origin)
	if err != nil {
		return nil, err
	}
	place.saves = h.Engine.Writable() == nil
	compress, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed), gzhttp.EnableZstd(false))
	if err != nil {
		return nil, fmt.Errorf("setting up compression: %w", err)
	}

	e := echo.New()
	e.HTTPErrorHandler = handlers.Error
	traits := map[string]trait{}
	for _, r := range table {
		traits[r.path] |= r.traits
		e.Add(r.method, r.path, r.handler)
		if r.method == http.MethodGet {
			e.Add(http.MethodHead, r.path, r.handler)
		}
	}
	// The error is made a reply in here, so that it is compressed and counted too.
	e.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			t := traits[c.Path()]
			defer watch.record(c, t, time.Now())
			ctx, release := h.Engine.WithClaim(c.Request().Context())
			defer release()
			c.SetRequest(c.Request().WithContext(ctx))
			serve := func(w http.ResponseWriter, _ *http.Request) {
				c.Response().Writer = w
				err := guard.apply(c, t)
				if t&keyless == 0 {
					takeSecrets(c)
				}
				if err == nil {
					err = recovering(next, c)
				}
				if err != nil {
					c.Error(err)
				}
			}
			if t&frequent != 0 {
				serve(c.Response().Writer, c.Request())
			} else {
				compress(http.HandlerFunc(serve))(c.Response().Writer, c.Request())
			}
			return nil
		}
	})
	return withDeadlines(config.patience(), place.locate(e)), nil
}

// Serve answers requests until ctx ends, then lets the open ones finish.
func Serve(ctx context.Context, listener net.Listener, site http.Handler, config Config) error {
	const finishWithin = time.Minute
	server := &http.Server{
		Handler:           site,
		ReadHeaderTimeout: config.patience(),
		IdleTimeout:       4 * config.patience(),
		MaxHeaderBytes:    128 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	slog.Info("stopping once the open requests have finished")
	finishing, stop := context.WithTimeout(context.WithoutCancel(ctx), finishWithin)
	defer stop()
	if err := server.Shutdown(finishing); err != nil {
		return fmt.Errorf("some requests were still open after %v: %w", finishWithin, err)
	}
	return nil
}

func recovering(next echo.HandlerFunc, c echo.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return next(c)
}
