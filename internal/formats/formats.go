// Package formats tells a file's format by its content, and opens it as typed
// columns. No format knows what the columns are for. It is internal to the application.
package formats

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/roclab/roclab/internal/formats/npy"
	"github.com/roclab/roclab/internal/formats/parquet"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/formats/xlsx"
	"github.com/roclab/roclab/internal/problem"
)

// format is a kind of file that is known by its first bytes.
type format struct {
	magic string
	open  opener
}

// opener calls use while the file is open.
type opener func(ctx context.Context, r io.Reader, o source.Options, use func(*source.File) error) error

// known lists the formats, then what people send by mistake. Any other file is text.
var known = []format{
	{"PK\x03\x04", spooled(xlsx.Limit, xlsx.Open)},
	{"PAR1\x15", spooled(nil, parquet.Open)},
	{"\x93NUMPY", spooled(nil, npy.Open)},

	refused("\xd0\xcf\x11\xe0", "xls", "This is an old Excel .xls file, or a workbook with a password. Save it as .xlsx without a password, or as CSV."),
	refused("\x89PNG", "png", "This is a PNG picture, not a table of scores. Export the scores themselves as CSV."),
	refused("\xff\xd8\xff", "jpeg", "This is a JPEG picture, not a table of scores. Export the scores themselves as CSV."),
	refused("%PDF", "pdf", "This is a PDF document. Export the table behind it as CSV."),
	refused("\x28\xb5\x2f\xfd", "zstd", "This file is compressed with Zstandard. Decompress it, or use gzip."),
	refused("BZh9", "bzip2", "This file is compressed with bzip2. Decompress it, or use gzip."),
	refused("\xfd7zXZ", "xz", "This file is compressed with xz. Decompress it, or use gzip."),
	refused("7z\xbc\xaf", "7z", "This is a 7-Zip archive. Unpack it, and send the table inside."),
	refused("ARROW1", "arrow", "This is a Feather or Arrow file. "+acceptedFormats),
	refused("SQLite format", "sqlite", "This is a SQLite database. Export a query's result as CSV."),
	refused("{\\rtf", "rtf", "This is a rich text document. Save it as plain text or CSV."),
}

const acceptedFormats = "Save it as CSV, XLSX, Parquet or JSON Lines."

func refused(magic, code, advice string) format {
	refusal := problem.Define(problem.Unreadable, "format.refused."+code, advice)
	return format{magic, func(context.Context, io.Reader, source.Options, func(*source.File) error) error {
		return refusal.With()
	}}
}

// Open reads the top of a file, and calls use while the rest can be read.
// Temporary files are gone when it returns.
func Open(ctx context.Context, r io.Reader, o source.Options, use func(*source.File) error) error {
	const magicLength = 16
	head, r, err := peek(o.Guard(ctx, r), magicLength)
	if err == nil && bytes.HasPrefix(head, []byte(gzipMagic)) {
		if r, err = openGzip(ctx, r, o); err == nil {
			head, r, err = peek(r, magicLength)
		}
		o.Size, use = 0, wrappedIn(gzipName.With(), use)
	}
	if err != nil {
		return err
	}
	for _, f := range known {
		if bytes.HasPrefix(head, []byte(f.magic)) {
			return f.open(ctx, r, o, use)
		}
	}
	return openText(ctx, r, o, use)
}

// peek returns the first n bytes of r, and a reader that still starts with them.
func peek(r io.Reader, n int) ([]byte, io.Reader, error) {
	const small = 64 << 10
	head, err := io.ReadAll(io.LimitReader(r, int64(min(n, small))))
	if err == nil && len(head) == small && n > small {
		rest := bytes.NewBuffer(append(make([]byte, 0, n+bytes.MinRead), head...))
		_, err = rest.ReadFrom(io.LimitReader(r, int64(n-small)))
		head = rest.Bytes()
	}
	if len(head) < n {
		return head, bytes.NewReader(head), err
	}
	return head, io.MultiReader(bytes.NewReader(head), r), err
}

// spooled serves formats that keep their index at the end, and so cannot be streamed.
func spooled(limit func(context.Context, io.Reader) io.Reader, open func(context.Context, *io.SectionReader, source.Options, func(*source.File) error) error) opener {
	return func(ctx context.Context, r io.Reader, o source.Options, use func(*source.File) error) error {
		if limit != nil {
			r = limit(ctx, r)
		}
		file, remove, err := Spool(r)
		if err != nil {
			return err
		}
		defer remove()
		return open(ctx, file, o, use)
	}
}

// Spool copies all of r to a temporary file.
func Spool(r io.Reader) (copied *io.SectionReader, remove func(), err error) {
	file, err := os.CreateTemp("", "roclab-")
	if err != nil {
		return nil, nil, fmt.Errorf("making a temporary file: %w", err)
	}
	remove = func() { _, _ = file.Close(), os.Remove(file.Name()) }
	size, err := io.Copy(file, r)
	if err != nil {
		remove()
		return nil, nil, err
	}
	return io.NewSectionReader(file, 0, size), remove, nil
}
