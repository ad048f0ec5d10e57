package handlers

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

var (
	uploadBroken  = problem.Define(problem.Unreadable, "The upload broke off before its end, so none of it was used. Send it again.")
	tooManyFields = problem.Define(problem.TooLarge, "The form has more than the limit of {{count .most}} fields.")
	uploadStalled = problem.Define(problem.TimedOut, "The upload stalled, so none of it was used. Check the connection, and send it again.")
	givenTwice    = problem.Define(problem.BadParameter,
		"Scores were given in two ways at once. Send one table, or one list for each class, and clear the rest.")
	nothingSent = problem.Define(problem.Empty, "No scores were sent. Choose a file that is not empty, or paste some scores. "+
		"From a script, send the file as the body or as the field \"file\".")
	twoBaselines = problem.Define(problem.BadParameter, "Two baselines were given. Send one file, or one saved dataset’s id.")
	twoTruths    = problem.Define(problem.BadParameter, "Two files of true labels were given. Send one.")
	oneList      = problem.Define(problem.OneClass,
		"Only one class has scores. A ROC curve needs both: fill in the positives and the negatives.")
)

const (
	// readingBytes is about what reading takes before any scores are kept.
	readingBytes = 32 << 20
	fieldBytes   = 4096
	// formBytes allows for a form's other fields and its boundaries.
	formBytes = 1 << 20
)

// sourceClasses names the fields that may hold scores, with the class of those
// that hold only one.
var sourceClasses = map[string]int{
	"file": bothClasses, "cells": bothClasses,
	"positives": dataset.Positive, "positives_file": dataset.Positive, "negatives": dataset.Negative, "negatives_file": dataset.Negative,
}

const (
	bothClasses = 2
	// baselineField holds a second file, where the first is to be reported on.
	baselineField = "baseline"
	// truthField holds the labels, where they are in a file of their own.
	truthField = "truth"
)

// incoming is a request's files and fields, as far as they have been read.
type incoming struct {
	scopes                        param.Scope
	previewOnly, previewOnFailure bool
	// usualTask is taken unless the request names one.
	usualTask param.Task
	follows   predecessor

	fields          url.Values
	options         param.Options
	sources         map[string]*part
	byClass         [3]*part
	baseline, truth *part
	labels          *table.Table // the truth, once read
	preview         *controls.Preview

	maxBytes int64
}

// withUpload reads the dataset that a request carries, and calls use with it.
func (h *Handlers) withUpload(c echo.Context, u *incoming, use func(*intake.Upload) error) error {
	request, ctx := c.Request(), c.Request().Context()
	if request.ContentLength > h.MaxUpload+formBytes {
		return source.TooLarge(h.MaxUpload)
	}
	u.fields, u.sources = query.Parse(request.URL.RawQuery), map[string]*part{}
	u.maxBytes = h.MaxUpload

	body := &io.LimitedReader{R: request.Body, N: h.MaxUpload + formBytes + 1}
	data, err := u.read(ctx, bufio.NewReaderSize(body, 64<<10), request.Header.Get(echo.HeaderContentType))
	if body.N == 0 {
		return source.TooLarge(h.MaxUpload)
	}
	if err == nil && use != nil {
		if err = use(data); err == nil {
			return nil
		}
	}
	if main := u.byClass[bothClasses]; main != nil && u.previewOnFailure && (u.truth == nil || u.labels != nil) {
		u.preview, _ = intake.Inspect(ctx, main.reader(), u.forReading(ctx)) // the question stands without one
	}
	return err
}

func (u *incoming) read(ctx context.Context, body *bufio.Reader, contentType string) (*intake.Upload, error) {
	if err := u.parseOptions(); err != nil {
		return nil, err
	}
	var err error
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // any other type is a bare file
	start, failure := body.Peek(4)
	if failure != nil && !errors.Is(failure, io.EOF) {
		return nil, brokenOff(failure)
	}
	if mediaType == echo.MIMEMultipartForm && bytes.Contains(start, []byte("--")) {
		err = u.takeParts(ctx, multipart.NewReader(body, parameters["boundary"]))
	} else {
		err = u.takeSource(ctx, "file", "", body)
	}
	if err == nil {
		err = u.parseOptions()
	}
	if err == nil {
		err = engine.Reserve(ctx, readingBytes)
	}
	for _, s := range u.parts() {
		if err == nil && s != nil {
			err = u.readSource(ctx, s, s.reader())
		}
	}
	if err != nil {
		return nil, err
	}
	return u.result()
}

// parts has the truth first, since the others are joined to it.
func (u *incoming) parts() []*part {
	return slices.Concat([]*part{u.truth}, u.byClass[:], []*part{u.baseline})
}

func (u *incoming) parseOptions() error {
	q := query.NewReader(u.withInherited())
	u.options = param.Parse(q, u.scopes)
	return q.Err()
}

func (u *incoming) forReading(ctx context.Context) intake.Options {
	o := intake.OptionsOf(u.options)
	o.MaxBytes, o.Truth, o.Choice.Task = u.maxBytes, u.labels, cmp.Or(o.Choice.Task, u.usualTask)
	o.FormerScores = u.follows.scores
	o.Reserve = func(bytes int64) error { return engine.Reserve(ctx, bytes) }
	return o
}

func (u *incoming) readSource(ctx context.Context, s *part, r io.Reader) (err error) {
	switch {
	case s == u.truth:
		u.labels, err = intake.ReadTruth(ctx, r, u.forReading(ctx))
	case u.previewOnly:
		u.preview, err = intake.Inspect(ctx, r, u.forReading(ctx))
	case s == u.baseline:
		o := u.forReading(ctx).ForBaseline()
		o.Name = s.filename
		s.data, err = intake.Read(ctx, r, o)
		return engine.InBaseline(err)
	case s.class == bothClasses:
		s.data, err = intake.Read(ctx, r, u.forReading(ctx))
	default:
		s.data, err = intake.ReadSide(ctx, r, s.class, u.forReading(ctx))
	}
	return err
}

func (u *incoming) result() (data *intake.Upload, err error) {
	main, negatives, positives := u.byClass[bothClasses], u.byClass[dataset.Negative], u.byClass[dataset.Positive]
	switch {
	case len(u.sources) == 0:
		return nil, nothingSent.With()
	case u.previewOnly:
		return nil, nil
	case main != nil:
		main.data.Name = usertext.Clean(cmp.Or(u.options.Name, main.filename))
		return main.data, nil
	case negatives == nil || positives == nil:
		return nil, oneList.With()
	}
	if data, err = intake.Join([2]*intake.Upload{negatives.data, positives.data}); err == nil {
		data.Name = usertext.Clean(u.options.Name)
	}
	return data, err
}
