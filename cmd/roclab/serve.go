package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/web"
)

type serveCommand struct {
	Addr string `env:"ROCLAB_ADDR" default:"127.0.0.1:8080" help:"Where to listen. Use :8080 to let other computers in."`
	databaseFlag
	BaseURL        string     `env:"ROCLAB_BASE_URL" placeholder:"URL" help:"The public URL, which may have a path."`
	FrameAncestors string     `env:"ROCLAB_FRAME_ANCESTORS" placeholder:"ORIGINS" help:"The sites that may embed pages. By default, any."`
	ReadOnly       bool       `env:"ROCLAB_READ_ONLY" help:"Refuse to save or delete."`
	MaxUpload      byteSize   `env:"ROCLAB_MAX_UPLOAD" default:"1GiB" help:"The largest file, after decompression."`
	MaxStore       byteSize   `env:"ROCLAB_MAX_STORE" placeholder:"SIZE" help:"The most that all saved datasets may take. By default, no limit."`
	CacheMemory    byteSize   `env:"ROCLAB_CACHE_MEMORY" default:"1GiB" help:"Memory for loaded columns and ranked datasets."`
	WorkMemory     byteSize   `env:"ROCLAB_WORK_MEMORY" default:"1GiB" help:"Memory for uploads and loads under way."`
	LogLevel       slog.Level `env:"ROCLAB_LOG_LEVEL" default:"info" help:"debug, info, warn or error."`
	LogJSON        bool       `env:"ROCLAB_LOG_JSON" help:"Write logs as JSON."`
}

func (c *serveCommand) Validate() error {
	if min(c.MaxUpload, c.CacheMemory, c.WorkMemory) == 0 {
		return errors.New("--max-upload, --cache-memory and --work-memory must be above 0")
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context) error {
	c.setUpLogs()
	location, err := c.location()
	if err != nil {
		return err
	}
	saved, err := store.Open(ctx, location, store.Options{ReadOnly: c.ReadOnly, MaxBytes: int64(c.MaxStore)})
	if err != nil {
		return fmt.Errorf("%s: %w", withoutSecrets(location), err)
	}
	defer saved.Close()

	datasets := engine.New(saved, int64(c.CacheMemory), int64(c.WorkMemory))
	config := web.Config{BaseURL: c.BaseURL, FrameAncestors: c.FrameAncestors}
	site, err := web.New(&handlers.Handlers{Engine: datasets, MaxUpload: int64(c.MaxUpload)}, config)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Addr)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --addr, such as --addr 127.0.0.1:8081", err)
	}
	c.tuneRuntime()
	fmt.Printf("roclab is serving at %s\n", browsable(listener.Addr()))
	if c.BaseURL != "" {
		fmt.Printf("Its links point at %s\n", c.BaseURL)
	}
	fmt.Printf("Datasets are stored in %s\n", withoutSecrets(location))
	return web.Serve(ctx, listener, site, config)
}

func (c *serveCommand) setUpLogs() {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	var handler slog.Handler = slog.NewTextHandler(os.Stderr, options)
	if c.LogJSON {
		handler = slog.NewJSONHandler(os.Stderr, options)
	}
	slog.SetDefault(slog.New(handler))
}

// tuneRuntime must follow the sizing of the gates. The environment overrides it.
func (c *serveCommand) tuneRuntime() {
	// Heavy work is held to the number of cores. With threads to spare, the system
	// wakes a drag at once; Go's own scheduler would make it wait its turn.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 4)
	}
	// Keep to the two budgets, instead of letting garbage double them.
	const everythingElse = 256 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(c.CacheMemory+c.WorkMemory) + everythingElse)
	}
}

func browsable(address net.Addr) string {
	tcp, ok := address.(*net.TCPAddr)
	if !ok || !tcp.IP.IsUnspecified() {
		return "http://" + address.String()
	}
	return "http://localhost:" + strconv.Itoa(tcp.Port)
}
