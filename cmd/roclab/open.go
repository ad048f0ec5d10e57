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
	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/catalog"
	"github.com/roclab/roclab/internal/dataset"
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
	const memory = 1 << 30
	shown := newProgress(os.Stderr)
	file, view, err := c.load(ctx, shown)
	if shown.clear(); err != nil {
		return withFlagAdvice(err)
	}
	nothing, err := store.OpenEmpty(ctx)
	if err != nil {
		return err
	}
	defer nothing.Close()
	slog.SetLogLoggerLevel(slog.LevelWarn)
	gates := admit.NewGates(memory)
	held := catalog.New(nothing, gates, memory)
	id := held.Hold(file)
	site, err := web.New(&handlers.Handlers{Catalog: held, Gates: gates, MaxUpload: source.DefaultMaxBytes}, web.Config{})
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", c.Port))
	if err != nil {
		return fmt.Errorf("%w: choose another port with --port", err)
	}
	link := browsable(listener.Addr()) + query.Link("/d/"+id, view.Query())
	fmt.Printf("%s is open at %s\nNothing is stored. Press Ctrl+C to close it.\n", file.Name, link)
	if !c.NoBrowser {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go func() {
			if browser.OpenURL(link) != nil {
				fmt.Fprintln(os.Stderr, "No browser could be started: open that link in one.")
			}
		}()
	}
	return web.Serve(ctx, listener, site, web.Config{})
}

// load reads every column. The view keeps the filter, so that the page can lift it.
func (c *openCommand) load(ctx context.Context, shown *progress) (*dataset.Source, param.View, error) {
	q := readFlags(c.Plugins)
	options := param.Parse(q, param.Evaluating)
	if q.Err() != nil {
		return nil, param.View{}, q.Err()
	}
	reading := intake.OptionsOf(options)
	reading.KeepWhatFits = true
	file, err := c.read(ctx, reading, shown)
	if err != nil {
		return nil, param.View{}, err
	}
	for _, note := range options.Repeated {
		fmt.Fprintln(os.Stderr, "Note:", note.Message)
	}
	view := options.View
	file.Name, file.Unsaved = cmp.Or(file.Name, "Standard input"), true
	view.Choice, view.Axis = param.Choice{Where: view.Where}, param.LinearAxis
	return file.Source, view, nil
}
