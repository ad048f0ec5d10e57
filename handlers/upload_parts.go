package handlers

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"slices"

	"github.com/roclab/roclab/internal/formats"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
)

// part is one file of a request.
type part struct {
	class    int
	filename string
	head     []byte
	whole    bool // head is all of it
	// waiting, unless nil, is all of it, to be read when the form has ended.
	waiting *io.SectionReader
	data    *intake.Upload
}

func (s *part) reader() io.Reader { return io.NewSectionReader(s.waiting, 0, s.waiting.Size()) }

func (u *incoming) hasStreamed() bool {
	return slices.ContainsFunc(u.parts(), func(s *part) bool { return s != nil && s.waiting == nil })
}

// start reads as much of a file as is held back.
func start(filename string, r io.Reader) (*part, error) {
	head, err := io.ReadAll(io.LimitReader(r, heldBytes))
	if err != nil {
		return nil, brokenOff()
	}
	s := &part{filename: filename, head: head, whole: len(head) < heldBytes}
	if s.whole {
		s.waiting = io.NewSectionReader(bytes.NewReader(head), 0, int64(len(head)))
	}
	return s, nil
}

func (s *part) isBlankBox() bool {
	return s.whole && s.filename == "" && len(bytes.TrimSpace(s.head)) == 0
}

func brokenOff() error {
	return uploadBroken.With()
}

func (u *incoming) takeParts(ctx context.Context, parts *multipart.Reader) error {
	const mostParts = 200 + table.MaxColumns + table.MaxClasses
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
		} else if name == truthField {
			err = u.takeTruth(ctx, field)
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
	if u.hasStreamed() && len(value) > 0 && name != "name" && param.Find(param.Saving|param.Reach, name) != nil &&
		param.Find(u.scopes, name) != nil {
		return optionTooLate.With("parameter", name).Ask(name)
	}
	u.fields.Add(name, string(value))
	return nil
}

func (u *incoming) takeSource(ctx context.Context, name, filename string, r io.Reader) error {
	s, err := start(filename, r)
	if err != nil || s.isBlankBox() {
		return err
	}
	s.class = sourceClasses[name]
	u.sources[name] = s
	if u.byClass[s.class] != nil || u.byClass[bothClasses] != nil || s.class == bothClasses && len(u.sources) > 1 {
		return givenTwice.With().Ask(name)
	}
	u.byClass[s.class] = s
	return u.streamIfLarge(ctx, s, r)
}

// takeBaseline takes a file, or else the id of a saved dataset.
func (u *incoming) takeBaseline(ctx context.Context, field *multipart.Part) error {
	s, err := start(field.FileName(), field)
	switch {
	case err != nil:
		return err
	case s.filename == "" && len(s.head) < fieldBytes && !bytes.ContainsAny(s.head, "\r\n[{"):
		u.fields.Add(baselineField, string(s.head))
		return nil
	case u.baseline != nil || u.fields.Get(baselineField) != "":
		return twoBaselines.With().Ask(baselineField)
	}
	u.baseline = s
	return u.streamIfLarge(ctx, s, field)
}

func (u *incoming) takeTruth(ctx context.Context, field *multipart.Part) error {
	s, err := start(field.FileName(), field)
	switch {
	case err != nil || s.isBlankBox():
		return err
	case u.truth != nil:
		return twoTruths.With().Ask(truthField)
	case u.hasStreamed():
		return truthTooLate.With().Ask(truthField)
	}
	u.truth = s
	return u.streamIfLarge(ctx, s, field)
}

func (u *incoming) streamIfLarge(ctx context.Context, s *part, rest io.Reader) (err error) {
	if s.whole {
		return nil
	}
	if err := u.parseOptions(); err != nil {
		return err
	}
	all := io.MultiReader(bytes.NewReader(s.head), rest)
	if _, inForm := rest.(*multipart.Part); !inForm || u.truth == nil && u.standsAlone(ctx, s) {
		return u.readSource(ctx, s, all)
	}
	var remove func()
	if s.waiting, remove, err = formats.Spool(u.forReading().Guard(ctx, all)); err == nil {
		u.cleanUp = append(u.cleanUp, remove)
	}
	return err
}

// standsAlone reports whether a file's start shows labels of its own. Otherwise its truth may yet follow.
func (u *incoming) standsAlone(ctx context.Context, s *part) bool {
	if s != u.byClass[bothClasses] || u.previewOnly {
		return true
	}
	top, err := intake.Inspect(ctx, bytes.NewReader(s.head), u.forReading())
	return err == nil && top.Question == nil
}
