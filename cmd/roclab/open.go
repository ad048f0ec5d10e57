package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"

	"github.com/alecthomas/kong"
	"github.com/cli/browser"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/web"
)

// openCommand serves one file from memory, for data that must not be stored.
type openCommand struct {
	input
	Port      uint16 `help:"The port on this computer. By default, any that is free."`
	NoBrowser bool   `help:"Only print the link."`
	kong.Plugins
}

func (c *openCommand) Run(ctx context.Context) error {
	return c.serve(ctx, readFlags(c.Plugins), func(name, link string) error {
		if !c.NoBrowser {
			browser.Stdout, browser.Stderr = io.Discard, io.Discard
			go func() {
				if browser.OpenURL(link) != nil {
					fmt.Fprintln(os.Stderr, "No browser could be started: open that link in one.")
				}
			}()
		}
		_, err := fmt.Printf("%s is open at %s\nNothing is stored. Press Ctrl+C to close it.\n", name, link)
		return err
	})
}

// serve calls announce once the link works.
func (c *openCommand) serve(ctx context.Context, q *query.Reader, announce func(name, link string) error) error {
	const memory = 1 << 30
	shown := newProgress(os.Stderr)
	file, baseline, view, err := c.load(ctx, q, shown)
	shown.clear()
	if err != nil {
		return err
	}
	nothing, err := store.OpenEmpty(ctx)
	if err != nil {
		return err
	}
	defer nothing.Close()
	slog.SetLogLoggerLevel(slog.LevelWarn)
	held := engine.New(nothing, memory, memory)
	id := held.Hold(file)
	if baseline != nil {
		view.Baseline = held.Hold(baseline)
	}
	site, err := web.New(&handlers.Handlers{Engine: held, MaxUpload: source.DefaultMaxBytes}, web.Config{})
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", c.Port))
	if err != nil {
		return fmt.Errorf("%w: choose another port with --port", err)
	}
	if err := announce(file.Name, browsable(listener.Addr())+query.Link("/d/"+id, view.Query())); err != nil {
		return err
	}
	return web.Serve(ctx, listener, site, web.Config{})
}

// load reads every column. The view keeps the filter, so that the page can lift it.
func (c *openCommand) load(
	ctx context.Context, q *query.Reader, shown *progress,
) (file, baseline *dataset.Source, view param.View, err error) {
	options := param.Parse(q, param.Opening)
	if q.Err() != nil {
		return nil, nil, view, q.Err()
	}
	options.Task = cmp.Or(options.Task, param.AutoTask)
	read := func(in input, reading intake.Options) (*dataset.Source, error) {
		reading.KeepWhatFits = len(reading.Keep) == 0
		u, err := in.read(ctx, reading, shown)
		if err != nil {
			return nil, err
		}
		u.Name, u.Unsaved = cmp.Or(u.Name, "Standard input"), true
		return u.Source, nil
	}
	file, err = read(c.input, intake.OptionsOf(options))
	if err == nil && options.Baseline != "" {
		baseline, err = read(c.baseline(options.Baseline), intake.OptionsOf(options).ForBaseline())
		err = engine.InBaseline(err)
	}
	for _, note := range options.Repeated {
		fmt.Fprintln(os.Stderr, "Note:", note.Message)
	}
	view = options.View
	view.Choice = param.Choice{Where: view.Where}
	return file, baseline, view, err
}
