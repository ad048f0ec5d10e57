package parquet

import (
	"bytes"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/roclab/roclab/internal/problem"
)

var otherCodec = problem.Define(problem.Unreadable,
	"This Parquet file is compressed with {{.codec}}, which roclab does not read. Write it with snappy, zstd or gzip.")

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // the option is valid
	return decoder
})

// unpack fills a page exactly. The library's own codecs grow their buffers as far as a damaged page leads them.
func unpack(codec format.CompressionCodec, packed, page []byte) (err error) {
	n := 0
	switch codec {
	case format.Snappy:
		if n, err = s2.DecodedLen(packed); err == nil && n == len(page) {
			_, err = s2.Decode(page, packed)
		}
	case format.Zstd:
		var unpacked []byte
		unpacked, err = zstdDecoder().DecodeAll(packed, page[:0:len(page)])
		n = len(unpacked)
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(packed, page)
	case format.Gzip:
		var r *gzip.Reader
		if r, err = gzip.NewReader(bytes.NewReader(packed)); err == nil {
			n, err = readWhole(r, page)
		}
	case format.Brotli:
		n, err = readWhole(brotli.NewReader(bytes.NewReader(packed)), page)
	default:
		return otherCodec.With("codec", codec.String())
	}
	if err != nil || n != len(page) {
		return errDamaged
	}
	return nil
}

// readWhole reads on to the stream's end, where its checksum is.
func readWhole(r io.Reader, page []byte) (int, error) {
	n, err := io.ReadFull(r, page)
	if err != nil {
		return n, err
	}
	more, err := io.Copy(io.Discard, io.LimitReader(r, 1))
	return n + int(more), err
}
