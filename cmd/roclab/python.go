package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/document"
)

// pythonCommand does one call of the package in cmd/python, which ships with this binary.
// The call is a line of JSON, and so is the answer. Between them, it asks for its tables' bytes.
type pythonCommand struct{}

type call struct {
	Function string
	Options  url.Values
	// Data and Truth, like the option baseline, are each a path or the name of one of the Tables.
	Data, Truth string
	Tables      []sentTable
	Port        uint16
	To          string
	Timeout     float64
}

type answer struct {
	Report  jsontext.Value `json:"report,omitzero"`
	Text    string         `json:"text,omitzero"`
	HTML    string         `json:"html,omitzero"`
	URL     string         `json:"url,omitzero"`
	Version int            `json:"version,omitzero"`
	Problem *problem.Error `json:"problem,omitzero"`
	Detail  string         `json:"detail,omitzero"`
}

func (pythonCommand) Run(ctx context.Context) error {
	if err := answerCall(ctx, bufio.NewReader(os.Stdin)); err != nil && !errors.Is(err, context.Canceled) {
		return refusal(err).send()
	}
	return nil
}

func answerCall(ctx context.Context, pipe *bufio.Reader) error {
	var c call
	line, err := pipe.ReadBytes('\n')
	if err != nil {
		return context.Canceled
	}
	if err := json.Unmarshal(line, &c); err != nil {
		return err
	}

	// Python holds the pipe open, so its end means Ctrl-C or a dead kernel, on any system.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	from := listen(pipe, func() {
		stop()
		time.Sleep(time.Second)
		os.Exit(1)
	})
	in := input{File: c.Data, Truth: c.Truth, sent: map[string]func() io.Reader{}}
	for _, t := range c.Tables {
		in.sent[t.Name] = func() io.Reader { return t.open(from) }
	}

	q := query.NewReader(c.Options)
	l, _ := i18n.Match(q.Text(param.Language))
	ctx = i18n.With(ctx, l)
	switch c.Function {
	case "show":
		return (&openCommand{input: in, Port: c.Port}).serve(ctx, q, func(_, link string) error { return answer{URL: link}.send() })
	case "push":
		return pushForPython(ctx, &pushCommand{input: in, To: c.To, Timeout: time.Duration(c.Timeout * float64(time.Second))}, q)
	}
	return evaluateForPython(ctx, &evalCommand{input: in}, q)
}

func evaluateForPython(ctx context.Context, c *evalCommand, q *query.Reader) error {
	c.JSON = !q.Bool("summary")
	s, err := c.open(ctx, q, new(progress))
	if err != nil {
		return err
	}
	r, err := report.Build(ctx, s, append(c.topics(s.View), report.WithCurves)...)
	if err != nil {
		return err
	}
	var html strings.Builder
	if err := document.Cell(r).Render(ctx, &html); err != nil {
		return err
	}
	numbers, err := report.Marshal(r.JSON(ctx))
	if err != nil {
		return err
	}
	return answer{Report: numbers, Text: r.Text(ctx), HTML: html.String()}.send()
}

func pushForPython(ctx context.Context, c *pushCommand, q *query.Reader) error {
	to, saved, options, err := c.save(ctx, q, new(progress))
	if err != nil {
		return err
	}
	// From here on, even a failure must say that the version was saved.
	a := answer{URL: saved.URL, Version: saved.Version}
	get := request{method: http.MethodGet, route: reportRoute(saved.ID, options)}
	var text []byte
	if a.Report, err = to.ask(ctx, get); err == nil {
		get.accept = "text/plain"
		text, err = to.ask(ctx, get)
	}
	if err != nil {
		refused := refusal(err)
		refused.Detail = savedAs(saved) + refused.Detail
		return refused.send()
	}
	a.Text = savedAs(saved) + "\n" + string(text)
	return a.send()
}

var (
	flagInProse = regexp.MustCompile(`(^|[ (])--(to|timeout|port|baseline)\b`)
	allFlag     = regexp.MustCompile(`--all([^\n]*\n)$`)
)

func refusal(err error) answer {
	err = inPython.advise(err)
	if p := problem.From(err); p != nil {
		return answer{Problem: p, Detail: err.Error()}
	}
	code := problem.Code("failed")
	if errors.Is(err, fs.ErrNotExist) {
		code = problem.NotFound
	}
	return answer{Problem: &problem.Error{Code: code}, Detail: flagInProse.ReplaceAllString(err.Error(), "$1$2=")}
}

func (a answer) send() error {
	a.Text = allFlag.ReplaceAllString(a.Text, "all=True$1")
	line, err := report.Marshal(a)
	if err == nil {
		_, err = os.Stdout.Write(append(line, '\n'))
	}
	return err
}
