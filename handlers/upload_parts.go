package handlers

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"mime/multipart"
	"os"
	"strings"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
)

// part is one file of a request.
type part struct {
	class    int
	filename string
	content  *io.SectionReader
	checksum uint32
	data     *intake.Upload
}

func (s *part) reader() io.Reader { return io.NewSectionReader(s.content, 0, s.content.Size()) }

// text returns the content, unless it has more than so many bytes.
func (s *part) text(most int64) (text string, ok bool) {
	if s.content.Size() > most {
		return "", false
	}
	all, err := io.ReadAll(s.reader())
	return string(all), err == nil
}

// fromClient names the cause when a request's body ends too soon.
type fromClient struct{ io.Reader }

func (c fromClient) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a break
		err = brokenOff(err)
	}
	return n, err
}

func brokenOff(cause error) error {
	if errors.Is(cause, os.ErrDeadlineExceeded) {
		return uploadStalled.With()
	}
	return uploadBroken.With()
}

// receive takes all of a file before any is read, so that a slow sender holds no memory.
func receive(ctx context.Context, filename string, r io.Reader) (*part, error) {
	const inMemory = 256 << 10
	checksum := crc32.NewIEEE()
	r = io.TeeReader(fromClient{r}, checksum)
	head, err := io.ReadAll(io.LimitReader(r, inMemory))
	if err != nil {
		return nil, err
	}
	content := io.NewSectionReader(bytes.NewReader(head), 0, int64(len(head)))
	if len(head) == inMemory {
		spool, err := engine.NewSpool(ctx)
		if err == nil {
			_, err = spool.Write(head)
		}
		if err == nil {
			_, err = io.CopyBuffer(spool, r, head)
		}
		if err != nil {
			return nil, err
		}
		content = spool.From(0)
	}
	return &part{filename: filename, content: content, checksum: checksum.Sum32()}, nil
}

func (s *part) isBlankBox() bool {
	text, short := s.text(fieldBytes)
	return short && s.filename == "" && strings.TrimSpace(text) == ""
}

func (u *incoming) takeParts(ctx context.Context, parts *multipart.Reader) error {
	const mostParts = 200 + table.MaxColumns + table.MaxClasses
	for range mostParts {
		field, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the closing boundary is missing
			return nil
		} else if err != nil {
			return brokenOff(err)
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
	value, err := io.ReadAll(io.LimitReader(fromClient{r}, fieldBytes))
	u.fields.Add(name, string(value))
	return err
}

func (u *incoming) takeSource(ctx context.Context, name, filename string, r io.Reader) error {
	s, err := receive(ctx, filename, r)
	if err != nil || s.isBlankBox() {
		return err
	}
	s.class = sourceClasses[name]
	u.sources[name] = s
	if u.byClass[s.class] != nil || u.byClass[bothClasses] != nil || s.class == bothClasses && len(u.sources) > 1 {
		return givenTwice.With().Ask(name)
	}
	u.byClass[s.class] = s
	return nil
}

// takeBaseline takes a file, or else the id of a saved dataset.
func (u *incoming) takeBaseline(ctx context.Context, field *multipart.Part) error {
	s, err := receive(ctx, field.FileName(), field)
	if err != nil {
		return err
	}
	switch id, short := s.text(fieldBytes); {
	case s.filename == "" && short && !strings.ContainsAny(id, "\r\n[{"):
		u.fields.Add(baselineField, id)
	case u.baseline != nil || u.fields.Get(baselineField) != "":
		return twoBaselines.With().Ask(baselineField)
	default:
		u.baseline = s
	}
	return nil
}

func (u *incoming) takeTruth(ctx context.Context, field *multipart.Part) error {
	s, err := receive(ctx, field.FileName(), field)
	switch {
	case err != nil || s.isBlankBox():
		return err
	case u.truth != nil:
		return twoTruths.With().Ask(truthField)
	}
	u.truth = s
	return nil
}
