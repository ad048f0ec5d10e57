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
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/scorefile"
)

var (
	uploadBroken  = problem.Define(problem.Unreadable, "upload.broken", "The upload broke off before its end, so none of it was used. Send it again.")
	tooManyFields = problem.Define(problem.TooLarge, "upload.fields", "The form has more than the limit of {{count .most}} fields.")
	optionTooLate = problem.Define(problem.BadParameter, "upload.late_option", "{{.parameter}} came after a large file, which had been read by then. Put it in the query, or before the file.")
	givenTwice    = problem.Define(problem.BadParameter, "upload.twice", "Scores were given in two ways at once. Send one table, or one list for each class, and clear the rest.")
	nothingSent   = problem.Define(problem.Empty, "upload.nothing", "No scores were sent. Choose a file that is not empty, or paste some scores. From a script, send the file as the body or as the field \"file\".")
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

const bothClasses = 2

// upload is a request's files and fields, as far as they have been read.
type upload struct {
	previewOnly, previewOnFailure bool

	fields  url.Values
	options scorefile.Options
	sources map[string]*source
	byClass [3]*source
	preview *scorefile.Preview

	limits scorefile.Options // the part of the options that is the server's
}

type source struct {
	class    int
	filename string
	head     []byte
	whole    bool // head is all of it, and it is not yet read
	data     *dataset.Dataset
}

// withUpload reads the dataset that a request carries, and calls use while its
// memory is still counted.
func (h *Handlers) withUpload(c echo.Context, u *upload, use func(*dataset.Dataset) error) error {
	request, ctx := c.Request(), c.Request().Context()
	if request.ContentLength > h.MaxUpload+formBytes {
		return scorefile.TooLarge(h.MaxUpload)
	}
	pass, err := h.Gates.Memory.Enter(ctx, readingBytes)
	if err != nil {
		return err
	}
	defer pass.Leave()
	u.fields, u.sources = query.Parse(request.URL.RawQuery), map[string]*source{}
	u.limits = scorefile.Options{MaxBytes: h.MaxUpload, Reserve: func(bytes int64) error { return pass.Grow(ctx, bytes) }}

	body := bufio.NewReader(http.MaxBytesReader(nil, request.Body, h.MaxUpload+formBytes))
	data, err := u.read(ctx, body, request.Header.Get(echo.HeaderContentType))
	if err == nil && use != nil {
		return use(data)
	}
	// Clients that are still sending would see a broken connection, not the answer.
	if !problem.Is(err, problem.TooLarge) && !problem.Is(err, problem.Busy) {
		if _, rest := io.Copy(io.Discard, body); errors.As(rest, new(*http.MaxBytesError)) {
			return scorefile.TooLarge(h.MaxUpload)
		}
	}
	if main := u.byClass[bothClasses]; main != nil && u.previewOnFailure {
		u.preview, _ = scorefile.Inspect(ctx, bytes.NewReader(main.head), u.options) // the question stands without one
	}
	return err
}

func (u *upload) read(ctx context.Context, body *bufio.Reader, contentType string) (*dataset.Dataset, error) {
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
	for _, s := range u.byClass {
		if err == nil && s != nil && s.whole {
			err = u.readSource(ctx, s, bytes.NewReader(s.head))
		}
	}
	if err != nil {
		return nil, err
	}
	return u.result()
}

func (u *upload) parseOptions() error {
	q := query.NewReader(u.fields)
	u.options = scorefile.ParseOptions(q)
	u.options.MaxBytes, u.options.Reserve = u.limits.MaxBytes, u.limits.Reserve
	return q.Err()
}

func brokenOff() error {
	return uploadBroken.With()
}

func (u *upload) takeParts(ctx context.Context, parts *multipart.Reader) error {
	const mostParts = 200
	for range mostParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the closing boundary is missing
			return nil
		} else if err != nil {
			return brokenOff()
		}
		name := part.FormName()
		if _, isSource := sourceClasses[name]; isSource {
			err = u.takeSource(ctx, name, part.FileName(), part)
		} else {
			err = u.takeField(name, part)
		}
		if err != nil {
			return err
		}
	}
	return tooManyFields.With("most", mostParts)
}

func (u *upload) takeField(name string, r io.Reader) error {
	value, err := io.ReadAll(io.LimitReader(r, fieldBytes))
	if err != nil {
		return brokenOff()
	}
	streamed := slices.ContainsFunc(u.byClass[:], func(s *source) bool { return s != nil && !s.whole })
	if streamed && len(value) > 0 && name != "name" && slices.Contains(scorefile.OptionNames, name) {
		return optionTooLate.With("parameter", name).Ask(name)
	}
	u.fields.Add(name, string(value))
	return nil
}

func (u *upload) takeSource(ctx context.Context, name, filename string, r io.Reader) error {
	head, err := io.ReadAll(io.LimitReader(r, heldBytes))
	if err != nil {
		return brokenOff()
	}
	s := &source{class: sourceClasses[name], filename: filename, head: head, whole: len(head) < heldBytes}
	if s.whole && filename == "" && len(bytes.TrimSpace(head)) == 0 {
		return nil // a box left blank
	}
	u.sources[name] = s
	if u.byClass[s.class] != nil || u.byClass[bothClasses] != nil || s.class == bothClasses && len(u.sources) > 1 {
		return givenTwice.With().Ask(name)
	}
	if u.byClass[s.class] = s; s.whole {
		return nil
	}
	if err := u.parseOptions(); err != nil {
		return err
	}
	return u.readSource(ctx, s, io.MultiReader(bytes.NewReader(head), r))
}

func (u *upload) readSource(ctx context.Context, s *source, r io.Reader) (err error) {
	switch {
	case u.previewOnly:
		u.preview, err = scorefile.Inspect(ctx, r, u.options)
	case s.class == bothClasses:
		s.data, err = scorefile.Read(ctx, r, u.options)
	default:
		s.data, err = scorefile.ReadSide(ctx, r, s.class, u.options)
	}
	return err
}

func (u *upload) result() (data *dataset.Dataset, err error) {
	main, negatives, positives := u.byClass[bothClasses], u.byClass[dataset.Negative], u.byClass[dataset.Positive]
	switch {
	case len(u.sources) == 0:
		return nil, nothingSent.With()
	case u.previewOnly:
		return nil, nil
	case main != nil:
		main.data.Name = cmp.Or(u.options.Name, scorefile.CleanName(main.filename))
		return main.data, nil
	case negatives == nil || positives == nil:
		return nil, oneList.With()
	}
	if data, err = scorefile.Join([2]*dataset.Dataset{negatives.data, positives.data}); err == nil {
		data.Name = u.options.Name
	}
	return data, err
}
