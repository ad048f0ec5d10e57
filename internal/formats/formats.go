// Package formats tells a file's format by its content, and opens it as typed
// columns. No format knows what the columns are for. It is internal to the application.
package formats

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/roclab/roclab/internal/formats/arrow"
	"github.com/roclab/roclab/internal/formats/npy"
	"github.com/roclab/roclab/internal/formats/parquet"
	"github.com/roclab/roclab/internal/formats/source"
)

// format is a kind of file that is known by its first bytes. It cannot be streamed, since its index is at its end.
type format struct {
	magic string
	// open calls use while the file is open.
	open func(ctx context.Context, file *io.SectionReader, o source.Options, use func(*source.File) error) error
}

// formatOf returns nil for text. It is no variable, since a ZIP holds files of any format.
func formatOf(head []byte) *format {
	for _, f := range []format{
		{"PK\x03\x04", openZIP},
		{"PAR1\x15", parquet.Open},
		{"\x93NUMPY", npy.Open},
		{"ARROW1", arrow.Open},
		{"\xff\xff\xff\xff", arrow.Open},
	} {
		if bytes.HasPrefix(head, []byte(f.magic)) {
			return &f
		}
	}
	return nil
}

// Stored is a file that can be read anywhere, and so needs no copy.
type Stored interface {
	io.ReaderAt
	Size() int64
}

// opener is a table that is no file.
type opener interface {
	OpenTable(o source.Options, use func(*source.File) error) error
}

// Open reads the top of a file, and calls use while the rest can be read. It calls use again if reading finds more
// columns than the top had. A reader that is an [fs.FS] is a folder. Temporary files are gone when it returns.
func Open(ctx context.Context, r io.Reader, o source.Options, use func(*source.File) error) (err error) {
	const magicLength = 16
	defer source.RecoverAsDamaged(&err, source.AnyFile)
	switch r := r.(type) {
	case fs.FS:
		return openFolder(ctx, r, o, use)
	case opener:
		return r.OpenTable(o, use)
	}
	whole, _ := r.(Stored)
	head, r, err := peek(o.Guard(ctx, r), magicLength)
	startsWith := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	if at := slices.IndexFunc(compressions, func(c compression) bool { return startsWith(c.magic) }); at >= 0 && err == nil {
		unpacked, failure := compressions[at].open(ctx, r, o)
		if failure != nil {
			return failure
		}
		defer unpacked.Close()
		head, r, err = peek(unpacked, magicLength)
		whole, use = nil, compressions[at].around(use)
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
	for _, kind := range refusals {
		if slices.ContainsFunc(kind.magics, startsWith) {
			return kind.advice.With()
		}
	}
	f := formatOf(head)
	if f == nil {
		return openText(ctx, r, whole, o, use)
	}
	if whole == nil {
		copied, remove, err := spool(r)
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

// TemporaryFile has no name where the system allows that, so not even a crash leaves it behind.
func TemporaryFile() (file *os.File, remove func(), err error) {
	if file, err = os.CreateTemp("", "roclab-"); err != nil {
		return nil, nil, fmt.Errorf("making a temporary file: %w", err)
	}
	if os.Remove(file.Name()) == nil {
		return file, func() { _ = file.Close() }, nil
	}
	return file, func() { _, _ = file.Close(), os.Remove(file.Name()) }, nil
}

// spool copies all of r to a temporary file.
func spool(r io.Reader) (copied *io.SectionReader, remove func(), err error) {
	file, remove, err := TemporaryFile()
	if err != nil {
		return nil, nil, err
	}
	size, err := io.Copy(file, r)
	if err != nil {
		remove()
		return nil, nil, err
	}
	return io.NewSectionReader(file, 0, size), remove, nil
}
