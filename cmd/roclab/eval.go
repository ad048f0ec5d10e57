package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/table"
)

type evalCommand struct {
	input
	outputs
	kong.Plugins
}

// unmet ends a run whose report is whole, but breaks a requirement.
type unmet string

func (u unmet) Error() string { return string(u) }

func (c *evalCommand) Run(ctx context.Context) error {
	q := readFlags(c.Plugins)
	c.CSV = c.CSV || q.Has("to_label")
	if err := c.check(); err != nil {
		return err
	}
	l, _ := i18n.Match(q.Text(param.Language))
	ctx = i18n.With(ctx, l)
	shown := newProgress(os.Stderr)
	defer shown.clear()

	s, err := c.open(ctx, q, shown)
	if err != nil {
		return err
	}
	s.Progress = func(done float64) { shown.show("Working… %.0f%%", 100*done) }
	verdicts, err := c.write(ctx, s, c.File, shown)
	if err == nil && verdicts.Unmet() != nil {
		return unmet(verdicts.Finding().String())
	}
	return err
}

func (c *evalCommand) open(ctx context.Context, q *query.Reader, shown *progress) (*engine.Session, error) {
	options := param.Parse(q, param.Drawing)
	if q.Err() != nil {
		return nil, q.Err()
	}
	if options.Task == "" && !c.JSON {
		options.Task = param.AutoTask
	}

	reading := intake.OptionsOf(options)
	reading.KeepWhatFits = reading.KeepWhatFits || (c.CSV || c.summarises() || options.Summary || c.Paper != "") && len(options.Keep) == 0
	onlyNumbers := c.JSON && !c.summarises() && c.Paper == "" && !options.ReadsMore()
	reading.DropsRisingIDs = onlyNumbers && c.isOneFile()
	needsTable := func(d *dataset.Dataset) bool {
		return c.CSV || c.HTML.asked || c.Paper != "" || options.ReadsMore() || d.Chosen.Rivals != nil || d.Group != "" ||
			c.summarises() && d.HasOtherColumns()
	}
	file := toRank(c.input, reading, needsTable, shown)

	if options.Baseline == "-" && c.File == "-" {
		return nil, errors.New("standard input can hold the file or its baseline, not both")
	}
	baseline := toRank(c.baseline(options.Baseline), reading.ForBaseline(), needsTable, shown)

	options.MustReachTarget = true
	options.OneClassWillDo = c.onlyListsCases(options.View)
	s, err := engine.OpenFile(ctx, file, baseline, q, options.View)
	return s, cmp.Or(err, q.Err())
}

// toRank reads a file when it is needed. Ranking is the peak of memory, so the file then gives up
// its table, unless that is needed later, and the reader's buffers are freed.
func toRank(in input, o intake.Options, needsTable func(*dataset.Dataset) bool, shown *progress) *engine.File {
	const worthFreeing = 32 << 20
	return &engine.File{
		Read: func(ctx context.Context) (*dataset.Source, error) {
			file, err := in.read(ctx, o, shown)
			if errors.Is(err, table.ErrStopsRising) {
				o.DropsRisingIDs = false
				file, err = in.read(ctx, o, shown)
			}
			if err != nil {
				return nil, err
			}
			return file.Source, nil
		},
		Prepare: func(d *dataset.Dataset) {
			if !needsTable(d) {
				d.TakeOver()
			}
			if d.Bytes() > worthFreeing {
				debug.FreeOSMemory()
			}
			shown.show("Ranking…")
		},
	}
}
