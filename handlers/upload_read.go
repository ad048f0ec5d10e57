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
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/table"
)

var (
	uploadBroken  = problem.Define(problem.Unreadable, "upload.broken", "The upload broke off before its end, so none of it was used. Send it again.")
	tooManyFields = problem.Define(problem.TooLarge, "upload.fields", "The form has more than the limit of {{count .most}} fields.")
	optionTooLate = problem.Define(problem.BadParameter, "upload.late_option", "{{.parameter}} came after a large file, which had been read by then. Put it in the query, or before the file.")
	givenTwice    = problem.Define(problem.BadParameter, "upload.twice", "Scores were given in two ways at once. Send one table, or one list for each class, and clear the rest.")
	nothingSent   = problem.Define(problem.Empty, "upload.nothing", "No scores were sent. Choose a file that is not empty, or paste some scores. From a script, send the file as the body or as the field \"file\".")
	twoBaselines  = problem.Define(problem.BadParameter, "upload.two_baselines", "Two baselines were given. Send one file, or one saved dataset’s id.")
	oneList       = problem.Define(problem.OneClass, "upload.one_list", "Only one class has scores. A ROC curve needs both: fill in the positives and the negatives.")
)

const (
	// heldBytes is how much of a file is held back. A file no larger waits for the
	// fields that follow it; a larger one is streamed, and this much previews it.
	heldBytes = 4<<20 + 4096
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
)

// incoming is a request's files and fields, as far as they have been read.
type incoming struct {
	scopes                        param.Scope
	previewOnly, previewOnFailure bool

	fields   url.Values
	options  param.Options
	sources  map[string]*part
	byClass  [3]*part
	baseline *part
	preview  *intake.Preview

	maxBytes int64
	reserve  func(bytes int64) error
}

type part struct {
	class    int
	filename string
	head     []byte
	whole    bool // head is all of it, and it is not yet read
	data     *intake.Upload
}

// withUpload reads the dataset that a request carries, and calls use while its
// memory is still counted.
func (h *Handlers) withUpload(c echo.Context, u *incoming, use func(*intake.Upload) error) error {
	request, ctx := c.Request(), c.Request().Context()
	if request.ContentLength > h.MaxUpload+formBytes {
		return source.TooLarge(h.MaxUpload)
	}
	pass, err := h.Gates.Memory.Enter(ctx, readingBytes)
	if err != nil {
		return err
	}
	defer pass.Leave()
	u.fields, u.sources = query.Parse(request.URL.RawQuery), map[string]*part{}
	u.maxBytes, u.reserve = h.MaxUpload, func(bytes int64) error { return pass.Grow(ctx, bytes) }

	body := bufio.NewReader(http.MaxBytesReader(nil, request.Body, h.MaxUpload+formBytes))
	data, err := u.read(ctx, body, request.Header.Get(echo.HeaderContentType))
	if err == nil && use != nil {
		if err = use(data); err == nil {
			return nil
		}
	}
	// Clients that are still sending would see a broken connection, not the answer.
	if !problem.Is(err, problem.TooLarge) && !problem.Is(err, problem.Busy) {
		if _, rest := io.Copy(io.Discard, body); errors.As(rest, new(*http.MaxBytesError)) {
			return source.TooLarge(h.MaxUpload)
		}
	}
	if main := u.byClass[bothClasses]; main != nil && u.previewOnFailure {
		u.preview, _ = intake.Inspect(ctx, bytes.NewReader(main.head), u.forReading()) // the question stands without one
	}
	return err
}

func (u *incoming) read(ctx context.Context, body *bufio.Reader, contentType string) (*intake.Upload, error) {
	if err := u.parseOptions(); err != nil {
		return nil, err
	}
	var err error
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // any other type is a bare file
	if start, _ := body.Peek(4); mediaType == echo.MIMEMultipartForm && bytes.Contains(start, []byte("--")) {
		err = u.takeParts(ctx, multipart.NewReader(body, parameters["boundary"]))
	} else {
		err = u.takeSource(ctx, "file", "", body)
	}
	if err == nil {
		err = u.parseOptions()
	}
	for _, s := range u.parts() {
		if err == nil && s != nil && s.whole {
			err = u.readSource(ctx, s, bytes.NewReader(s.head))
		}
	}
	if err != nil {
		return nil, err
	}
	return u.result()
}

func (u *incoming) parts() []*part { return append(u.byClass[:], u.baseline) }

func (u *incoming) parseOptions() error {
	q := query.NewReader(u.fields)
	u.options = param.Parse(q, u.scopes)
	return q.Err()
}

func (u *incoming) forReading() intake.Options {
	o := intake.OptionsOf(u.options)
	o.MaxBytes, o.Reserve = u.maxBytes, u.reserve
	return o
}

func brokenOff() error {
	return uploadBroken.With()
}

func (u *incoming) takeParts(ctx context.Context, parts *multipart.Reader) error {
	const mostParts = 200 + table.MaxColumns
	for range mostParts {
		field, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the closing boundary is missing
			return nil
		} else if err != nil {
			return brokenOff()
		}
		name := field.FormName()
		if _, isSource := sourceClasses[name]; isSource {
			err = u.takeSource(ctx, name, field.FileName(), field)
		} else if name == baselineField && u.scopes&param.Report != 0 {
			err = u.takeBaseline(ctx, field)
		} else {
			err = u.takeField(name, field)
		}
		if err != nil {
			return err
		}
	}
	return tooManyFields.With("most", mostParts)
}

func (u *incoming) takeField(name string, r io.Reader) error {
	value, err := io.ReadAll(io.LimitReader(r, fieldBytes))
	if err != nil {
		return brokenOff()
	}
	streamed := slices.ContainsFunc(u.parts(), func(s *part) bool { return s != nil && !s.whole })
	if streamed && len(value) > 0 && name != "name" && param.Find(param.Saving|param.Reach, name) != nil && param.Find(u.scopes, name) != nil {
		return optionTooLate.With("parameter", name).Ask(name)
	}
	u.fields.Add(name, string(value))
	return nil
}

func (u *incoming) takeSource(ctx context.Context, name, filename string, r io.Reader) error {
	head, err := io.ReadAll(io.LimitReader(r, heldBytes))
	if err != nil {
		return brokenOff()
	}
	s := &part{class: sourceClasses[name], filename: filename, head: head, whole: len(head) < heldBytes}
	if s.whole && filename == "" && len(bytes.TrimSpace(head)) == 0 {
		return nil // a box left blank
	}
	u.sources[name] = s
	if u.byClass[s.class] != nil || u.byClass[bothClasses] != nil || s.class == bothClasses && len(u.sources) > 1 {
		return givenTwice.With().Ask(name)
	}
	u.byClass[s.class] = s
	return u.streamIfLarge(ctx, s, r)
}

// takeBaseline takes a file, or else the id of a saved dataset.
func (u *incoming) takeBaseline(ctx context.Context, field *multipart.Part) error {
	head, err := io.ReadAll(io.LimitReader(field, heldBytes))
	switch {
	case err != nil:
		return brokenOff()
	case field.FileName() == "" && len(head) < fieldBytes && !bytes.ContainsAny(head, "\r\n[{"):
		u.fields.Add(baselineField, string(head))
		return nil
	case u.baseline != nil || u.fields.Get(baselineField) != "":
		return twoBaselines.With().Ask(baselineField)
	}
	u.baseline = &part{filename: field.FileName(), head: head, whole: len(head) < heldBytes}
	return u.streamIfLarge(ctx, u.baseline, field)
}

func (u *incoming) streamIfLarge(ctx context.Context, s *part, rest io.Reader) error {
	if s.whole {
		return nil
	}
	if err := u.parseOptions(); err != nil {
		return err
	}
	return u.readSource(ctx, s, io.MultiReader(bytes.NewReader(s.head), rest))
}

func (u *incoming) readSource(ctx context.Context, s *part, r io.Reader) (err error) {
	switch {
	case u.previewOnly:
		u.preview, err = intake.Inspect(ctx, r, u.forReading())
	case s == u.baseline:
		o := u.forReading().ForBaseline()
		o.Name = s.filename
		s.data, err = intake.Read(ctx, r, o)
		return report.InBaseline(err)
	case s.class == bothClasses:
		s.data, err = intake.Read(ctx, r, u.forReading())
	default:
		s.data, err = intake.ReadSide(ctx, r, s.class, u.forReading())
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
		main.data.Name = table.CleanName(cmp.Or(u.options.Name, main.filename))
		return main.data, nil
	case negatives == nil || positives == nil:
		return nil, oneList.With()
	}
	if data, err = intake.Join([2]*intake.Upload{negatives.data, positives.data}); err == nil {
		data.Name = table.CleanName(u.options.Name)
	}
	return data, err
}
