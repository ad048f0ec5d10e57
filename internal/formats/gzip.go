package formats

import (
	"bytes"
	"context"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
)

const gzipMagic = "\x1f\x8b"

var (
	gzipName = i18n.Stored("format.gzip", "gzip")
	gzipFile = i18n.Phrase("gzip file")
)

// wrappedIn adds to the description of a file's format.
func wrappedIn(wrapping i18n.Message, use func(*source.File) error) func(*source.File) error {
	return func(f *source.File) error {
		f.Format = append(f.Format, wrapping)
		return use(f)
	}
}

// openGzip unpacks on a core of its own, ahead of the parsers.
func openGzip(ctx context.Context, r io.Reader, o source.Options) (io.ReadCloser, error) {
	const lookAhead = 4 << 20
	head, r, err := peek(r, lookAhead)
	if err != nil {
		return nil, err
	}
	if swellsPast(head, o.Limit()) {
		return nil, source.TooLarge(o.Limit())
	}
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, source.Damaged(gzipFile)
	}
	return source.Ahead(o.GuardAs(ctx, unzipped, gzipFile))
}

// swellsPast unpacks a file's start without parsing it, for as long as it swells
// far more than any table does. A tiny file that hides gigabytes is then refused
// in a moment, and an ordinary one costs one step.
func swellsPast(head []byte, limit int64) bool {
	const step, suspiciousRatio = 128 << 10, 100
	packed := bytes.NewReader(head)
	unzipped, err := gzip.NewReader(packed)
	var size int64
	for err == nil && size <= limit {
		var n int64
		n, err = io.CopyN(io.Discard, unzipped, step)
		size += n
		if size < suspiciousRatio*(int64(len(head))-int64(packed.Len())) {
			return false
		}
	}
	return size > limit
}
