// Package enginetest takes a file to its results in one call, for the tests of other packages.
package enginetest

import (
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read reads a file with the options of a query string, and keeps all its columns.
func Read(t testing.TB, file, options string) *dataset.Source {
	t.Helper()
	q := query.Read(options)
	o := intake.OptionsOf(param.Parse(q, param.Saving))
	o.KeepWhatFits = true
	check(t, q.Err())
	upload, err := intake.Read(t.Context(), strings.NewReader(file), o)
	check(t, err)
	return upload.Source
}

// Open applies a view, given as a query string. The baseline may be nil.
func Open(t testing.TB, source, baseline *dataset.Source, view string) *engine.Session {
	t.Helper()
	q := query.Read(view)
	v := param.Parse(q, param.Viewing).View
	if baseline != nil {
		v.Baseline = "file"
	}
	s, err := engine.OpenFile(t.Context(), engine.InMemory(source), engine.InMemory(baseline), q, v)
	check(t, err)
	check(t, q.Err())
	return s
}

// Report gives the whole report, with whatever else is asked for.
func Report(t testing.TB, s *engine.Session, more ...*report.Topic) *report.Report {
	t.Helper()
	r, err := report.Build(t.Context(), s, append(more, report.Whole)...)
	check(t, err)
	return r
}

// Evaluate gives the report on a file, against a baseline unless that is empty.
func Evaluate(t testing.TB, file, baseline, options string) *report.JSON {
	t.Helper()
	var then *dataset.Source
	if baseline != "" {
		then = Read(t, baseline, options)
	}
	return Report(t, Open(t, Read(t, file, options), then, options)).JSON(i18n.English)
}
