package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
)

type evalCommand struct {
	input
	JSON bool `help:"Print the API's JSON."`
	kong.Plugins
}

func (c *evalCommand) Run(ctx context.Context) error {
	shown := newProgress(os.Stderr)
	s, r, err := c.evaluate(ctx, shown)
	if shown.clear(); err != nil {
		return withFlagAdvice(err)
	}
	if c.JSON {
		out := json.NewEncoder(os.Stdout)
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		return out.Encode(r)
	}
	_, err = fmt.Print(s.Text(r))
	return err
}

func (c *evalCommand) evaluate(ctx context.Context, shown *progress) (*report.Scene, *report.Report, error) {
	q := readFlags(c.Plugins)
	options := param.Parse(q, param.Evaluating)
	if q.Err() != nil {
		return nil, nil, q.Err()
	}
	file, err := c.read(ctx, intake.OptionsOf(options), shown)
	if err != nil {
		return nil, nil, err
	}
	data, err := file.Dataset(ctx)
	if err != nil {
		return nil, nil, err
	}
	if options.NameModels(q, data.ModelNames()); q.Err() != nil {
		return nil, nil, q.Err()
	}
	// Ranking is the peak of memory, and needs neither the labels nor the reader's buffers.
	data.TakeOver()
	debug.FreeOSMemory()
	shown.show("Ranking…")
	a, err := report.Analyse(data)
	if err != nil {
		return nil, nil, err
	}
	s := a.Scene(options.View)
	r, err := s.Report(ctx, func(round int) { shown.show("Resampling… %d of %d", round, options.BootstrapRounds) })
	return s, r, err
}
