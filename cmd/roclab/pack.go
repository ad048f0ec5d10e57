package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"os"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/formats"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
)

// packed is what a server would keep of a file, as gzipped CSV, with the options that read it back.
type packed struct {
	file    *os.File
	remove  func()
	size    int64
	options string
	digest  string
}

func (p *packed) reader() io.Reader { return io.NewSectionReader(p.file, 0, p.size) }

// asForm is the file as a multipart form, after some other fields.
func (p *packed) asForm(fields map[string]string) (form io.Reader, contentType string, size int64) {
	var frame bytes.Buffer // to which no write fails
	w := multipart.NewWriter(&frame)
	for name, value := range fields {
		_ = w.WriteField(name, value)
	}
	_, _ = w.CreateFormField("file")
	opening := frame.Len()
	_ = w.Close()
	form = io.MultiReader(bytes.NewReader(frame.Bytes()[:opening]), p.reader(), bytes.NewReader(frame.Bytes()[opening:]))
	return form, w.FormDataContentType(), int64(frame.Len()) + p.size
}

// pack leaves out the columns and rows that would not be kept, so that they never leave this computer.
func pack(ctx context.Context, file *intake.Upload, shown *progress) (*packed, error) {
	source, err := file.ToStore(ctx)
	if err != nil {
		return nil, err
	}
	o := source.Options()
	o.Name, o.Encoding, o.Decimal, o.Where = file.Name, "utf-8", "point", nil
	p := &packed{options: o.Query(param.Saving)}
	if p.file, p.remove, err = formats.TemporaryFile(); err != nil {
		return nil, err
	}
	shown.show("Packing…")
	digest := sha256.New()
	fmt.Fprintln(digest, p.options)
	zipped, _ := gzip.NewWriterLevel(io.MultiWriter(p.file, digest), gzip.BestSpeed) // the level is valid
	err = cmp.Or(writeCSV(zipped, source), zipped.Close())
	if err == nil {
		p.size, err = p.file.Seek(0, io.SeekCurrent)
	}
	if err == nil {
		err = p.check(ctx, source, o)
	}
	if err != nil {
		p.remove()
		return nil, err
	}
	p.digest = fmt.Sprintf("%.16x", digest.Sum(nil))
	return p, nil
}

func writeCSV(w io.Writer, s *dataset.Source) error {
	out := csv.NewWriter(w)
	columns, _ := s.Table.Held()
	cells := make([]string, len(columns))
	for i, c := range columns {
		if keepsItsPlace := c.Position == i+1; !c.Unnamed || !keepsItsPlace {
			cells[i] = cmp.Or(c.Written, c.Name)
		}
	}
	err := out.Write(cells)
	for row := 0; row < s.Table.Rows && err == nil; row++ {
		for i, c := range columns {
			cells[i] = c.At(row).String()
		}
		err = out.Write(cells)
	}
	out.Flush()
	return cmp.Or(err, out.Error())
}

var errRepacked = errors.New("the kept columns do not give the same numbers when they are sent by themselves, so nothing was pushed: " +
	"send the whole file to /api/v1/datasets?follows=ID instead")

// check reads it back as the server will.
func (p *packed) check(ctx context.Context, original *dataset.Source, o param.Options) error {
	again, err := intake.Read(ctx, p.reader(), intake.OptionsOf(o))
	if err != nil {
		return errors.Join(errRepacked, err)
	}
	want, err := numbersOf(ctx, original)
	if err != nil {
		return err
	}
	if got, err := numbersOf(ctx, again.Source); err != nil || !bytes.Equal(got, want) {
		return errors.Join(errRepacked, err)
	}
	return nil
}

func numbersOf(ctx context.Context, source *dataset.Source) ([]byte, error) {
	q := query.Read("")
	s, err := engine.OpenFile(ctx, engine.InMemory(source), nil, q, param.Parse(q, param.Viewing).View)
	if err != nil {
		return nil, err
	}
	r, err := report.Build(ctx, s, report.Whole)
	if err != nil {
		return nil, err
	}
	all := r.JSON(i18n.English)
	for i := range all.Models {
		all.Models[i].Rule = report.Rule{} // which spells the file's own texts
	}
	return report.Marshal([]any{all.Rows, all.Cluster, all.Models, all.MultiClass, all.MultiLabel})
}
