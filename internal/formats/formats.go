// Package formats tells a file's format by its content, and opens it as typed
// columns. No format knows what the columns are for. It is internal to the application.
package formats

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/roclab/roclab/internal/formats/npy"
	"github.com/roclab/roclab/internal/formats/parquet"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/formats/xlsx"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// format is a kind of file that is known by its first bytes. It cannot be streamed, since its index is at its end.
type format struct {
	magic string
	// open calls use while the file is open. It is nil for a file that is refused.
	open func(ctx context.Context, file *io.SectionReader, o source.Options, use func(*source.File) error) error
	// refusal, if any, meets a file of more than most bytes.
	most    int64
	refusal func() error
}

// known lists the formats, then what people send by mistake. Any other file is text.
var known = []format{
	{"PK\x03\x04", xlsx.Open, xlsx.MaxBytes, xlsx.TooLarge},
	{magic: "PAR1\x15", open: parquet.Open},
	{magic: "\x93NUMPY", open: npy.Open},

	refused("\xd0\xcf\x11\xe0",
		"This is an old Excel .xls file, or a workbook with a password. Save it as .xlsx without a password, or as CSV."),
	refused("\x89PNG", "This is a PNG picture, not a table of scores. Export the scores themselves as CSV."),
	refused("\xff\xd8\xff", "This is a JPEG picture, not a table of scores. Export the scores themselves as CSV."),
	refused("%PDF", "This is a PDF document. Export the table behind it as CSV."),
	refused("\x28\xb5\x2f\xfd", "This file is compressed with Zstandard. Decompress it, or use gzip."),
	refused("BZh9", "This file is compressed with bzip2. Decompress it, or use gzip."),
	refused("\xfd7zXZ", "This file is compressed with xz. Decompress it, or use gzip."),
	refused("7z\xbc\xaf", "This is a 7-Zip archive. Unpack it, and send the table inside."),
	refused("ARROW1", "This is a Feather or Arrow file. "+acceptedFormats),
	refused("SQLite format", "This is a SQLite database. Export a query's result as CSV."),
	refused("{\\rtf", "This is a rich text document. Save it as plain text or CSV."),
}

const acceptedFormats = "Save it as CSV, XLSX, Parquet or JSON Lines."

func refused(magic string, advice i18n.Phrase) format {
	refusal := problem.Define(problem.Unreadable, advice)
	return format{magic: magic, refusal: func() error { return refusal.With() }}
}

// Stored is a file that can be read anywhere, and so needs no copy.
type Stored interface {
	io.ReaderAt
	Size() int64
}

// Open reads the top of a file, and calls use while the rest can be read.
// Temporary files are gone when it returns.
func Open(ctx context.Context, r io.Reader, o source.Options, use func(*source.File) error) error {
	const magicLength = 16
	whole, _ := r.(Stored)
	head, r, err := peek(o.Guard(ctx, r), magicLength)
	if err == nil && bytes.HasPrefix(head, []byte(gzipMagic)) {
		unzipped, failure := openGzip(ctx, r, o)
		if failure != nil {
			return failure
		}
		defer unzipped.Close()
		head, r, err = peek(unzipped, magicLength)
		whole, use = nil, wrappedIn(gzipName.With(), use)
	}
	if err != nil {
		return err
	}
	if whole != nil {
		o.Size = whole.Size()
		if o.Size > o.Limit() {
			return source.TooLarge(o.Limit())
		}
	}
	at := slices.IndexFunc(known, func(f format) bool { return bytes.HasPrefix(head, []byte(f.magic)) })
	if at < 0 {
		return openText(ctx, r, o, use)
	}
	f := known[at]
	if f.refusal != nil {
		if f.open == nil || o.Size > f.most {
			return f.refusal()
		}
		r = source.Limit(ctx, r, f.most, f.refusal())
	}
	if whole == nil {
		copied, remove, err := Spool(r)
		if err != nil {
			return err
		}
		defer remove()
		whole = copied
	}
	return f.open(ctx, io.NewSectionReader(whole, 0, whole.Size()), o, use)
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
