package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
)

// server is a roclab that is asked as a dataset's owner.
type server struct {
	base, token string
	shown       *progress
	// patience is how long it may stay silent.
	patience time.Duration
}

type request struct {
	method, route string
	accept        string
	// attempt lets a request that saves be sent again.
	attempt string
	body    *packed
	// fields go with the body, and so into no log of addresses.
	fields map[string]string
}

// A redirect could lead the token elsewhere, and is most likely to a sign-on page.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// passing is a failure that the network or the server may recover from. Wait is what the server asked for, if anything.
type passing struct {
	error
	wait time.Duration
}

func (p passing) Unwrap() error { return p.error }

// ask tries a request again after a failure that may pass.
func (s *server) ask(ctx context.Context, r request) ([]byte, error) {
	const tries = 4
	for try, pause := 1, time.Second; ; try, pause = try+1, 2*pause {
		reply, err := s.askOnce(ctx, r)
		failure, mayPass := errors.AsType[passing](err)
		if !mayPass || try == tries || ctx.Err() != nil {
			return reply, err
		}
		if failure.wait > s.patience {
			return nil, fmt.Errorf("%w (it asks for a wait of %v, which is more than --timeout)", err, failure.wait)
		}
		wait := max(pause, failure.wait)
		s.shown.clear()
		fmt.Fprintf(os.Stderr, "Trying again in %v: %v\n", wait, err)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// retryAfter reads that header, which has either seconds or a date.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if date, err := http.ParseTime(text); err == nil {
		return time.Until(date).Round(time.Second)
	}
	seconds, _ := strconv.ParseInt(text, 10, 32) // with neither, the usual pause will do
	return time.Duration(seconds) * time.Second
}

// moving tells a timer of each read, so that it runs out only when nothing moves.
type moving struct {
	io.Reader
	moved func()
}

func (m moving) Read(p []byte) (int, error) {
	defer m.moved()
	return m.Reader.Read(p)
}

func (s *server) askOnce(ctx context.Context, r request) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := time.AfterFunc(s.patience, func() { stop(fmt.Errorf("it was silent for %v (see --timeout)", s.patience)) })
	defer silence.Stop()
	moved := func() { silence.Reset(s.patience) }

	sent, err := http.NewRequestWithContext(ctx, r.method, s.base+r.route, nil)
	if err != nil {
		return nil, err
	}
	sent.Header.Set("Authorization", "Bearer "+s.token)
	sent.Header.Set("Accept", cmp.Or(r.accept, "application/json"))
	if r.body != nil {
		form, contentType, size := r.body.asForm(r.fields)
		sent.Header.Set("Idempotency-Key", r.attempt)
		sent.Header.Set("Content-Type", contentType)
		sent.Body, sent.ContentLength = io.NopCloser(moving{s.shown.counting("Sending", form, size), moved}), size
	}
	reply, err := client.Do(sent)
	if err != nil {
		return nil, passing{error: fmt.Errorf("reaching %s: %w", s.base, errors.Unwrap(err))}
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(moving{reply.Body, moved})
	if err != nil {
		return nil, passing{error: fmt.Errorf("reading the reply of %s: %w", s.base, err)}
	}
	switch reply.StatusCode {
	case http.StatusOK, http.StatusCreated, http.StatusNoContent:
		return body, nil
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return nil, passing{s.refusal(reply, body), retryAfter(reply.Header)}
	}
	return nil, s.refusal(reply, body)
}

// refusal is the problem that a reply tells of, or else its status.
func (s *server) refusal(reply *http.Response, body []byte) error {
	var told struct {
		Detail string
		problem.Error
	}
	if json.Unmarshal(body, &told) != nil || told.Detail == "" {
		return fmt.Errorf("%s answered %s", s.base, reply.Status)
	}
	told.Message = i18n.Verbatim(told.Detail)
	return &told.Error
}

func (s *server) askFor(ctx context.Context, reply any, r request) error {
	body, err := s.ask(ctx, r)
	if err == nil && len(body) > 0 && json.Unmarshal(body, reply) != nil {
		return fmt.Errorf("%s did not answer as roclab does", s.base)
	}
	return err
}

func reportRoute(id, options string) string { return "/api/v1/datasets/" + id + "/report?" + options }

// report writes what eval would, as the server works it out.
func (s *server) report(ctx context.Context, id, options string, out outputs) error {
	get := request{method: http.MethodGet, route: reportRoute(id, options)}
	whole, err := s.ask(ctx, get)
	if err != nil {
		return err
	}
	write := func(to destination, accept, route string) {
		var body []byte
		if err == nil && to.asked {
			body, err = s.ask(ctx, request{method: http.MethodGet, route: route, accept: accept})
		}
		if err == nil && to.asked {
			s.shown.clear()
			err = to.write(body)
		}
	}
	write(out.HTML, "text/html", "/d/"+id+"/report.html?"+options)
	write(out.Markdown, "text/markdown", get.route)
	write(destination{asked: out.printing() == 0}, "text/plain", get.route)
	if err == nil && out.JSON {
		_, err = os.Stdout.Write(whole)
	}
	return cmp.Or(err, unmetIn(whole))
}

// unmetIn finds the requirements that a report says were not met.
func unmetIn(reply []byte) error {
	var told struct {
		Requirements []struct {
			Rule string
			Met  bool
		}
	}
	if err := json.Unmarshal(reply, &told); err != nil {
		return err
	}
	var rules []string
	for _, r := range told.Requirements {
		if !r.Met {
			rules = append(rules, r.Rule)
		}
	}
	if rules == nil {
		return nil
	}
	return unmet(report.NotMet(rules).String())
}
