package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/internal/admit"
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
	if next.Type == kong.FlagValueToken || next.IsValue() && slices.Contains([]string{".html", ".htm", ".md"}, strings.ToLower(filepath.Ext(next.String()))) {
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

func (o outputs) write(ctx context.Context, s *report.Scene, shown *progress) (report.Requirements, error) {
	progress := func(done float64) { shown.show("Working… %.0f%%", 100*done) }
	r, err := s.Report(ctx, progress)
	if err != nil {
		return nil, err
	}
	if o.HTML.asked {
		var html bytes.Buffer
		page, err := document.New(ctx, s, "", progress)
		if err == nil {
			err = page.Page().Render(ctx, &html)
		}
		if shown.clear(); err == nil {
			err = o.HTML.write(html.Bytes())
		}
		if err != nil {
			return nil, err
		}
	}
	if o.Paper != "" {
		if err := writePaper(ctx, s, o.Paper); err != nil {
			return nil, err
		}
	}
	if shown.clear(); o.Markdown.asked {
		if err := o.Markdown.write([]byte(s.Markdown(r, ""))); err != nil {
			return nil, err
		}
	}
	switch {
	case o.JSON:
		out := json.NewEncoder(os.Stdout)
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		err = out.Encode(r)
	case o.CSV:
		err = s.WriteCases(ctx, os.Stdout)
	case o.printing() == 0:
		_, err = io.WriteString(os.Stdout, s.Text(r))
	}
	return r.Requirements, err
}

func writePaper(ctx context.Context, s *report.Scene, folder string) error {
	p, err := paper.New(ctx, admit.Gates{}, s)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, f := range p.Files() {
		out, err := os.Create(filepath.Join(folder, f.Name))
		if err != nil {
			return err
		}
		if err := errors.Join(f.Write(ctx, out), out.Close()); err != nil {
			return err
		}
	}
	return nil
}
