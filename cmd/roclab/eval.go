package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/scorefile"
)

type evalCommand struct {
	File      string `arg:"" help:"The file, or - for standard input."`
	JSON      bool   `help:"Print the API's JSON."`
	Negatives string `group:"Reading the file" placeholder:"FILE" help:"A file of the negatives' scores. The first file then holds the positives'."`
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
	options := scorefile.ParseOptions(q)
	view := param.Parse(q, param.Evaluating).View
	if q.Err() != nil {
		return nil, nil, q.Err()
	}
	data, err := c.read(ctx, options, shown)
	if err != nil {
		return nil, nil, err
	}
	view.NameModels(q, data.ModelNames())
	if q.Err() != nil {
		return nil, nil, q.Err()
	}
	shown.show("Ranking…")
	a, err := report.Analyse(data)
	if err != nil {
		return nil, nil, err
	}
	s := a.Scene(view)
	r, err := s.Report(ctx, func(round int) { shown.show("Resampling… %d of %d", round, view.BootstrapRounds) })
	return s, r, err
}

func (c *evalCommand) read(ctx context.Context, o scorefile.Options, shown *progress) (*dataset.Dataset, error) {
	if c.File != "-" {
		o.Name = cmp.Or(o.Name, scorefile.CleanName(filepath.Base(c.File)))
	}
	if c.Negatives == "" {
		return withFile(c.File, shown, func(r io.Reader, size int64) (*dataset.Dataset, error) {
			o.Size = size
			return scorefile.Read(ctx, r, o)
		})
	}
	var sides [2]*dataset.Dataset
	for class, path := range [2]string{dataset.Negative: c.Negatives, dataset.Positive: c.File} {
		var err error
		sides[class], err = withFile(path, shown, func(r io.Reader, _ int64) (*dataset.Dataset, error) { return scorefile.ReadSide(ctx, r, class, o) })
		if err != nil {
			return nil, err
		}
	}
	return scorefile.Join(sides)
}

func withFile(path string, shown *progress, read func(io.Reader, int64) (*dataset.Dataset, error)) (*dataset.Dataset, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder: name a file in it", path)
	case info.Size() > scorefile.DefaultMaxBytes:
		return nil, scorefile.TooLarge(scorefile.DefaultMaxBytes)
	}
	return read(shown.reading(file, info.Size()), info.Size())
}
