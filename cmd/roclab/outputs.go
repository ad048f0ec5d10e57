package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/document"
	"github.com/roclab/roclab/templates/paper"
)

// outputs says what eval writes. Text is printed unless something else is.
type outputs struct {
	JSON     bool        `help:"Print the API's JSON."`
	Markdown destination `help:"Print Markdown, as for a pull request; or write it to the .md file that follows."`
	HTML     destination `help:"Print a report that stands alone, with figures and weak spots; or write it to the .html file that follows."`
	CSV      bool        `help:"Print the cases as CSV: all those in --cell, or else every one."`
	Paper    string      `placeholder:"FOLDER" help:"Write a paper's table, figure, methods and scripts into this folder."`
}

// destination is a switch that may be followed by a file. No file of scores has such a name.
type destination struct {
	asked bool
	path  string
}

func (*destination) IsBool() bool { return true }

func (d *destination) Decode(ctx *kong.DecodeContext) error {
	d.asked = true
	next := ctx.Scan.Peek()
	if next.Type == kong.FlagValueToken ||
		next.IsValue() && slices.Contains([]string{".html", ".htm", ".md"}, strings.ToLower(filepath.Ext(next.String()))) {
		return ctx.Scan.PopValueInto("file", &d.path)
	}
	return nil
}

func (d destination) prints() bool { return d.asked && d.path == "" }

func (d destination) write(content []byte) error {
	if d.path != "" {
		return os.WriteFile(d.path, content, 0o666)
	}
	_, err := os.Stdout.Write(content)
	return err
}

func (o outputs) printing() int {
	return len(slices.DeleteFunc([]bool{o.JSON, o.Markdown.prints(), o.HTML.prints(), o.CSV}, func(prints bool) bool { return !prints }))
}

func (o outputs) check() error {
	if o.printing() > 1 {
		return errors.New("only one of --json, --markdown, --html and --csv can print: send the others to files, as in --html report.html")
	}
	return nil
}

// summarises reports whether some output is for people, and so starts with a summary.
func (o outputs) summarises() bool { return o.printing() == 0 || o.Markdown.asked || o.HTML.asked }

// onlyListsCases reports whether nothing that is asked for needs a curve.
func (o outputs) onlyListsCases(v param.View) bool {
	return o.CSV && !o.HTML.asked && !o.Markdown.asked && o.Paper == "" && len(v.Require) == 0
}

func (o outputs) topics(v param.View) report.Topics {
	switch {
	case o.onlyListsCases(v):
		return nil
	case o.HTML.asked:
		return document.Topics
	case o.summarises():
		return report.Topics{report.Whole, report.WithSummary}
	}
	return report.Topics{report.Whole}
}

func (o outputs) write(ctx context.Context, s *engine.Session, input string, shown *progress) (report.Requirements, error) {
	r, err := report.Build(ctx, s, o.topics(s.View)...)
	if err != nil {
		return nil, err
	}
	if o.HTML.asked {
		if err := o.writeHTML(ctx, r, shown); err != nil {
			return nil, err
		}
	}
	if o.Paper != "" {
		if err := writePaper(ctx, s, o.Paper, input); err != nil {
			return nil, err
		}
	}

	shown.clear()
	if o.Markdown.asked {
		if err := o.Markdown.write([]byte(r.Markdown(ctx, ""))); err != nil {
			return nil, err
		}
	}
	switch {
	case o.JSON:
		err = printJSON(r.JSON(ctx))
	case o.CSV:
		err = s.WriteCases(ctx, os.Stdout)
	case o.printing() == 0:
		_, err = io.WriteString(os.Stdout, r.Text(ctx))
	}
	return r.Verdicts, err
}

func printJSON(r *report.JSON) error {
	text, err := report.Marshal(r, jsontext.WithIndent("  "))
	if err == nil {
		_, err = os.Stdout.Write(append(text, '\n'))
	}
	return err
}

func (o outputs) writeHTML(ctx context.Context, r *report.Report, shown *progress) error {
	d := &document.Document{Report: r}
	var html bytes.Buffer
	if err := d.Page().Render(ctx, &html); err != nil {
		return err
	}
	shown.clear()
	return o.HTML.write(html.Bytes())
}

func writePaper(ctx context.Context, s *engine.Session, folder, input string) error {
	p, err := paper.New(ctx, s.Under(s.View.ForPaper()))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	from, _ := filepath.Abs(folder)
	to, _ := filepath.Abs(input)
	if path, err := filepath.Rel(from, to); err == nil && input != "-" {
		p.PointScriptsAt(filepath.ToSlash(path))
	}
	for _, file := range p.Files() {
		out, err := os.Create(filepath.Join(folder, file.Name))
		if err != nil {
			return err
		}
		if err := errors.Join(file.Write(ctx, out, s.WriteScores), out.Close()); err != nil {
			return err
		}
	}
	return nil
}
