package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/scorefile"
)

// evalCommand takes its options as text, and reads them as a link's are read.
type evalCommand struct {
	File      string `arg:"" help:"The file, or - for standard input."`
	JSON      bool   `help:"Print the API's JSON."`
	Negatives string `group:"Reading" placeholder:"FILE" help:"A file of the negatives' scores. The first file then holds the positives'."`

	Label       string   `group:"Reading" placeholder:"COLUMN" help:"The true labels, by name or by number from 1."`
	Score       []string `group:"Reading" placeholder:"COLUMN" sep:"none" help:"A model's scores. Repeat it for more."`
	Positive    string   `group:"Reading" placeholder:"LABEL" help:"The positive label. All others are negative."`
	Weight      string   `group:"Reading" placeholder:"COLUMN" help:"How much each row counts."`
	Group       string   `group:"Reading" placeholder:"COLUMN" help:"A column to slice by."`
	Sheet       string   `group:"Reading" placeholder:"SHEET" help:"A workbook's sheet."`
	Name        string   `group:"Reading" placeholder:"TITLE" help:"A title for the report."`
	Decimal     string   `group:"Reading" placeholder:"point|comma" help:"The decimal mark, where 1,234 could be either."`
	SkipInvalid bool     `group:"Reading" help:"Skip and count rows that cannot be read."`

	Threshold     string   `group:"Viewing" placeholder:"T" help:"By default 0.5 if all scores lie in [0, 1], else the Youden cut."`
	Ties          string   `group:"Viewing" placeholder:"negative|positive" help:"Where a score equal to the threshold goes. By default, negative."`
	Beta          string   `group:"Viewing" placeholder:"B" help:"F-beta's β. By default, 2."`
	Model         string   `group:"Viewing" placeholder:"NAME" help:"The model in focus. By default, the first."`
	Lower         []string `group:"Viewing" placeholder:"NAME" sep:"none" help:"A model whose lower scores mean positive."`
	Prevalence    string   `group:"Viewing" placeholder:"SHARE" help:"Also give precision and NPV where this share is positive."`
	PartialFPR    string   `group:"Viewing" placeholder:"FPR" help:"Also give the partial AUC up to this FPR."`
	Best          string   `group:"Finding a threshold" placeholder:"GOAL" help:"youden, f_beta, accuracy, mcc, cost, min_recall, min_precision, max_fpr or budget."`
	Target        string   `group:"Finding a threshold" placeholder:"X" help:"The rate, or the number of cases, for the last four goals."`
	CostFP        string   `group:"Finding a threshold" placeholder:"X" help:"What a false alarm costs. By default, 1."`
	CostFN        string   `group:"Finding a threshold" placeholder:"X" help:"What a miss costs. By default, 1."`
	Bootstrap     string   `group:"Finding a threshold" placeholder:"ROUNDS" help:"Test the threshold on this many resamples."`
	BootstrapSeed string   `group:"Finding a threshold" placeholder:"SEED" help:"By default, 1."`
}

func (c *evalCommand) parameters() *query.Reader {
	return query.NewReader(url.Values{
		"label": {c.Label}, "score": c.Score, "positive": {c.Positive}, "weight": {c.Weight}, "group": {c.Group}, "sheet": {c.Sheet},
		"name": {c.Name}, "decimal": {c.Decimal}, "skip_invalid": {strconv.FormatBool(c.SkipInvalid)},
		"threshold": {c.Threshold}, "ties": {c.Ties}, "beta": {c.Beta}, "model": {c.Model}, "lower": c.Lower,
		"prevalence": {c.Prevalence}, "partial_fpr": {c.PartialFPR}, "best": {c.Best}, "target": {c.Target},
		"cost_fp": {c.CostFP}, "cost_fn": {c.CostFN}, "bootstrap": {c.Bootstrap}, "bootstrap_seed": {c.BootstrapSeed},
	})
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
	q := c.parameters()
	options := scorefile.ParseOptions(q)
	if report.ParseView(q, nil); q.Err() != nil {
		return nil, nil, q.Err()
	}
	data, err := c.read(ctx, options, shown)
	if err != nil {
		return nil, nil, err
	}
	view := report.ParseView(q, data.ModelNames())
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

var shellSafe = regexp.MustCompile(`^[\pL\d_.,:/+-]+$`)

// withFlagAdvice names the flag that answers a problem.
func withFlagAdvice(err error) error {
	const mostChoices = 8
	p := problem.From(err)
	if p == nil || p.Parameter == "" {
		return err
	}
	flag := "--" + strings.ReplaceAll(p.Parameter, "_", "-")
	if named, ok := p.Calling(flag); ok {
		return named
	}
	if p.Parameter == "skip_invalid" || len(p.Choices) == 0 {
		return fmt.Errorf("%w\nThe flag for that is %s", err, flag)
	}
	var answers []string
	for _, choice := range p.Choices[:min(len(p.Choices), mostChoices)] {
		if !shellSafe.MatchString(choice) {
			choice = "'" + strings.ReplaceAll(choice, "'", `'\''`) + "'"
		}
		answers = append(answers, flag+" "+choice)
	}
	if len(p.Choices) > mostChoices {
		answers = append(answers, "another")
	}
	return fmt.Errorf("%w\nAnswer with %s", err, message.Either(answers))
}
