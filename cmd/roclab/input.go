package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/intake"
)

// input is the file, or the two files, that a command reads.
type input struct {
	File      string `arg:"" help:"The file, or - for standard input."`
	Negatives string `group:"Reading the file" placeholder:"FILE" help:"A file of the negatives' scores. The first file then holds the positives'."`
}

func (in input) read(ctx context.Context, o intake.Options, shown *progress) (*intake.Upload, error) {
	if in.File != "-" {
		o.Name = cmp.Or(o.Name, filepath.Base(in.File))
	}
	if in.Negatives == "" {
		return withFile(in.File, shown, func(r io.Reader, size int64) (*intake.Upload, error) {
			o.Size = size
			return intake.Read(ctx, r, o)
		})
	}
	var sides [2]*intake.Upload
	for class, path := range [2]string{dataset.Negative: in.Negatives, dataset.Positive: in.File} {
		var err error
		sides[class], err = withFile(path, shown, func(r io.Reader, _ int64) (*intake.Upload, error) { return intake.ReadSide(ctx, r, class, o) })
		if err != nil {
			return nil, err
		}
	}
	return intake.Join(sides)
}

func withFile(path string, shown *progress, read func(io.Reader, int64) (*intake.Upload, error)) (*intake.Upload, error) {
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
		return nil, fmt.Errorf("%s is a folder: name a file in it", path)
	case info.Size() > source.DefaultMaxBytes:
		return nil, source.TooLarge(source.DefaultMaxBytes)
	}
	return read(shown.reading(file, info.Size()), info.Size())
}
