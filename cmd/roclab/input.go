package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/formats"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/table"
)

// input is the file, or the two files, that a command reads.
type input struct {
	File      string `arg:"" help:"The file; a folder of its parts, as Spark writes; or - for standard input."`
	Truth     string `group:"Reading the file" placeholder:"FILE" help:"A file of the true labels, to join to the scores."`
	Negatives string `group:"Reading the file" placeholder:"FILE" help:"A file of the negatives' scores. The first file then holds the positives'."`
	// sent opens the tables that stand in for files of their names.
	sent map[string]func() io.Reader
}

// baseline is another file, with the same truth.
func (in input) baseline(path string) input { return input{File: path, Truth: in.Truth, sent: in.sent} }

func (in input) read(ctx context.Context, o intake.Options, shown *progress) (u *intake.Upload, err error) {
	if in.Truth != "" {
		if o.Truth, err = in.readTruth(ctx, o, shown); err != nil {
			return nil, err
		}
	}
	if in.File != "-" {
		o.Name = cmp.Or(o.Name, filepath.Base(in.File))
	}
	if in.Negatives == "" {
		return withFile(in, in.File, shown, func(r io.Reader) (*intake.Upload, error) { return intake.Read(ctx, r, o) })
	}
	var sides [2]*intake.Upload
	for class, path := range [2]string{dataset.Negative: in.Negatives, dataset.Positive: in.File} {
		sides[class], err = withFile(in, path, shown, func(r io.Reader) (*intake.Upload, error) { return intake.ReadSide(ctx, r, class, o) })
		if err != nil {
			return nil, err
		}
	}
	return intake.Join(sides)
}

func (in input) readTruth(ctx context.Context, o intake.Options, shown *progress) (*table.Table, error) {
	if in.Truth == "-" && in.File == "-" {
		return nil, errors.New("standard input can hold the scores or the truth, not both")
	}
	return withFile(in, in.Truth, shown, func(r io.Reader) (*table.Table, error) { return intake.ReadTruth(ctx, r, o) })
}

func withFile[T any](in input, path string, shown *progress, read func(io.Reader) (*T, error)) (*T, error) {
	if open, isSent := in.sent[path]; isSent {
		return read(open())
	}
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		shown.show("Reading…")
		return read(struct {
			io.Reader
			fs.FS
		}{file, os.DirFS(path)})
	case path == "-" || !info.Mode().IsRegular():
		return read(shown.counting("Reading", file, 0))
	}
	return read(struct {
		io.Reader
		formats.Stored
	}{shown.counting("Reading", file, info.Size()), io.NewSectionReader(file, 0, info.Size())})
}

// isOneFile reports whether it is a single file on disk, which can be read twice.
func (in input) isOneFile() bool {
	info, err := os.Stat(in.File)
	return err == nil && info.Mode().IsRegular() && in.File != "-" && in.sent[in.File] == nil && in.Truth+in.Negatives == ""
}
