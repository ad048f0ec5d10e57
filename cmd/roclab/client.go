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
	"time"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
)

// server is a roclab that is asked as a dataset's owner.
type server struct {
	base, token string
	shown       *progress
}

type request struct {
	method, route string
	accept        string
	// attempt lets a request that saves be sent again.
	attempt string
	body    *packed
}

// A redirect could lead the token elsewhere, and is most likely to a sign-on page.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// ask tries again where the network or the server may recover.
func (s *server) ask(ctx context.Context, r request) ([]byte, error) {
	const tries = 4
	for try, pause := 1, time.Second; ; try, pause = try+1, 2*pause {
		reply, mayRecover, err := s.askOnce(ctx, r)
		if !mayRecover || try == tries || ctx.Err() != nil {
			return reply, err
		}
		s.shown.clear()
		fmt.Fprintf(os.Stderr, "Trying again in %v: %v\n", pause, err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

func (s *server) askOnce(ctx context.Context, r request) (body []byte, mayRecover bool, err error) {
	sent, err := http.NewRequestWithContext(ctx, r.method, s.base+r.route, nil)
	if err != nil {
		return nil, false, err
	}
	sent.Header.Set("Authorization", "Bearer "+s.token)
	sent.Header.Set("Accept", cmp.Or(r.accept, "application/json"))
	if r.body != nil {
		sent.Header.Set("Idempotency-Key", r.attempt)
		sent.Body, sent.ContentLength = io.NopCloser(s.shown.counting("Sending", r.body.reader(), r.body.size)), r.body.size
	}
	reply, err := client.Do(sent)
	if err != nil {
		return nil, true, fmt.Errorf("reaching %s: %w", s.base, errors.Unwrap(err))
	}
	defer reply.Body.Close()
	if body, err = io.ReadAll(reply.Body); err != nil || reply.StatusCode < http.StatusMultipleChoices {
		return body, err != nil, err
	}
	mayRecover = reply.StatusCode >= http.StatusBadGateway && reply.StatusCode <= http.StatusGatewayTimeout
	var told struct {
		Detail string
		problem.Error
	}
	if json.Unmarshal(body, &told) != nil || told.Detail == "" {
		return nil, mayRecover, fmt.Errorf("%s answered %s", s.base, reply.Status)
	}
	told.Message = i18n.Verbatim(told.Detail)
	return nil, mayRecover, &told.Error
}

func (s *server) askFor(ctx context.Context, reply any, r request) error {
	body, err := s.ask(ctx, r)
	if err == nil && json.Unmarshal(body, reply) != nil {
		return fmt.Errorf("%s did not answer as roclab does", s.base)
	}
	return err
}

// report writes what eval would, as the server works it out.
func (s *server) report(ctx context.Context, id, options string, out outputs) error {
	get := request{method: http.MethodGet, route: "/api/v1/datasets/" + id + "/report?" + options}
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
