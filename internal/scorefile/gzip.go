package scorefile

import (
	"bytes"
	"context"
	"io"

	"github.com/klauspost/compress/gzip"
)

func openGzip(ctx context.Context, r io.Reader, o Options) (io.Reader, error) {
	const lookAhead = 4 << 20
	head, r, err := peek(r, lookAhead)
	if err != nil {
		return nil, err
	}
	if swellsPast(head, o.maxBytes()) {
		return nil, TooLarge(o.maxBytes())
	}
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, damaged("gzip file")
	}
	return guarded(ctx, unzipped, o, "gzip file"), nil
}

// swellsPast unpacks a file's start without parsing it, for as long as it swells
// far more than any table does. A tiny file that hides gigabytes is then refused
// in a moment, and an ordinary one costs one step.
func swellsPast(head []byte, limit int64) bool {
	const step, suspiciousRatio = 1 << 20, 100
	packed := bytes.NewReader(head)
	unzipped, err := gzip.NewReader(packed)
	var size int64
	for err == nil && size <= limit {
		var n int64
		n, err = io.CopyN(io.Discard, unzipped, step)
		if size += n; size < suspiciousRatio*(int64(len(head))-int64(packed.Len())) {
			return false
		}
	}
	return size > limit
}
