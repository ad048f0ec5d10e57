package main

import (
	"context"
	"errors"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
)

// fileScopes is what the commands that read a file have flags for.
const fileScopes = param.Evaluating | param.Draw | param.Say

type evalCommand struct {
	input
	outputs
	kong.Plugins
}

// unmet ends a run whose report is whole, but breaks a requirement.
type unmet struct{ report.Requirements }

func (u unmet) Error() string { return u.Finding().String() }

func (c *evalCommand) Run(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	l, _ := i18n.Match(readFlags(c.Plugins).Text(param.Language))
	ctx = i18n.With(ctx, l)
	shown := newProgress(os.Stderr)
	defer shown.clear()
	s, err := c.open(ctx, shown)
	if err != nil {
		return withFlagAdvice(err)
	}
	requirements, err := c.write(ctx, s, shown)
	if err == nil && requirements.Unmet() != nil {
		return unmet{requirements}
	}
	return withFlagAdvice(err)
}

func (c *evalCommand) open(ctx context.Context, shown *progress) (*report.Scene, error) {
	q := readFlags(c.Plugins)
	options := param.Parse(q, fileScopes)
	if q.Err() != nil {
		return nil, q.Err()
	}
	if options.Task == "" && !c.JSON {
		options.Task = param.AutoTask
	}
	reading, showsRows := intake.OptionsOf(options), c.CSV || c.HTML.asked
	reading.KeepWhatFits = reading.KeepWhatFits || showsRows && len(options.Keep) == 0
	file, err := c.read(ctx, reading, shown)
	if err != nil {
		return nil, err
	}
	// Ranking is the peak of memory, and needs neither the labels nor the reader's buffers.
	const worthFreeing = 32 << 20
	ranker := func(file *intake.Upload, needsTable bool) func(context.Context, param.Choice) (*report.Analysis, error) {
		return report.OfFile(file.Source, admit.Gates{}, func(data *dataset.Dataset) {
			if !needsTable {
				data.TakeOver()
			}
			if data.Bytes() > worthFreeing {
				debug.FreeOSMemory()
			}
			shown.show("Ranking…")
		})
	}
	supply := report.Supply{Analyse: ranker(file, showsRows || c.Paper != "" || options.ReadsMore())}
	var baseline *report.Analysis
	supply.Baseline = func(ctx context.Context) (*report.Analysis, error) {
		if baseline != nil {
			return baseline, nil
		}
		old, err := c.readBaseline(ctx, options, shown)
		if err == nil {
			baseline, err = ranker(old, false)(ctx, options.Choice)
		}
		return baseline, err
	}
	s, err := supply.Open(ctx, q, options.View)
	if err != nil {
		return nil, err
	}
	return s, q.Err()
}

func (in input) readBaseline(ctx context.Context, options param.Options, shown *progress) (*intake.Upload, error) {
	if options.Baseline == "-" && in.File == "-" {
		return nil, errors.New("standard input can hold the file or its baseline, not both")
	}
	return input{File: options.Baseline, Truth: in.Truth}.read(ctx, intake.OptionsOf(options).ForBaseline(), shown)
}
