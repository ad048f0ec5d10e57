package formats

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// compression wraps a file of any other format.
type compression struct {
	magic  string
	name   i18n.Phrase
	unpack func(io.Reader) (io.Reader, error)
	// window is the most memory that unpacking takes, which the tools' highest usual settings reach.
	window int64
}

const (
	gzipMagic  = "\x1f\x8b"
	zstdWindow = 128 << 20
)

var compressions = []compression{
	{gzipMagic, i18n.Stored("format.gzip", "gzip"), newGzipMembers, 0},
	{"BZh", i18n.Stored("format.bzip2", "bzip2"), newBzip2, 0},
	{"\xfd7zXZ", i18n.Stored("format.xz", "xz"), newXZ, xz.DefaultDictMax},
	{"\x28\xb5\x2f\xfd", zstdName, newZstd, zstdWindow},
	{"\x50\x2a\x4d\x18", zstdName, newZstd, zstdWindow}, // pzstd starts with a frame to skip
}

var (
	zstdName       = i18n.Stored("format.zstd", "zstd")
	compressedFile = i18n.Phrase("compressed file")

	wideWindow = problem.Define(problem.TooLarge,
		"This file was compressed with a window of more than {{bytes .most}}, as by zstd --long=31, "+
			"and would take too much memory to unpack. Unpack it, or compress it with the usual settings.")
)

// windowed names the cause when a decoder refuses a stream for the memory that it asks for.
type windowed struct {
	io.Reader
	most int64
}

func (w windowed) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, xz.ErrMemlimit) {
		err = wideWindow.With("most", w.most)
	}
	return n, err
}

func newBzip2(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }

func newXZ(r io.Reader) (io.Reader, error) {
	unpacked, err := xz.NewReader(r, 0)
	return windowed{unpacked, xz.DefaultDictMax}, err
}

// newZstd starts no goroutine, so it needs no closing.
func newZstd(r io.Reader) (io.Reader, error) {
	unpacked, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
	return windowed{unpacked, zstdWindow}, err
}

// open unpacks on a core of its own, ahead of the parsers.
func (c compression) open(ctx context.Context, r io.Reader, o source.Options) (io.ReadCloser, error) {
	const lookAhead = 4 << 20
	head, r, err := peek(r, lookAhead)
	if err == nil && !o.InFolder { // whose files are unpacked one after another
		err = o.Hold(c.window)
	}
	if err != nil {
		return nil, err
	}
	if c.swellsPast(ctx, head, o.Limit()) {
		return nil, source.TooLarge(o.Limit())
	}
	unpacked, err := c.unpack(r)
	if err != nil {
		return nil, source.Damaged(compressedFile)
	}
	return source.Ahead(o.GuardUnpacked(ctx, unpacked, compressedFile))
}

// swellsPast unpacks a file's start without parsing it, for as long as it swells
// far more than any table does. A tiny file that hides gigabytes is then refused
// in a moment, and an ordinary one costs one step.
func (c compression) swellsPast(ctx context.Context, head []byte, limit int64) bool {
	const step, suspiciousRatio = 128 << 10, 100
	packed := bytes.NewReader(head)
	unpacked, err := c.unpack(packed)
	var size int64
	for err == nil && size <= limit && ctx.Err() == nil {
		var n int64
		n, err = io.CopyN(io.Discard, unpacked, step)
		size += n
		if size < suspiciousRatio*(int64(len(head))-int64(packed.Len())) {
			return false
		}
	}
	return size > limit
}

// gzipMembers reads one member after another, past the zeros with which some tools fill a block.
type gzipMembers struct {
	packed *bufio.Reader
	member gzip.Reader
}

func newGzipMembers(r io.Reader) (io.Reader, error) {
	g := &gzipMembers{packed: bufio.NewReader(r)}
	return g, g.next()
}

func (g *gzipMembers) next() error {
	for {
		b, err := g.packed.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			break
		}
	}
	_ = g.packed.UnreadByte() // one was just read
	err := g.member.Reset(g.packed)
	g.member.Multistream(false)
	return err
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		err = g.next()
	}
	return n, err
}

// wrappedIn adds to the description of a file's format.
func wrappedIn(wrapping i18n.Message, use func(*source.File) error) func(*source.File) error {
	return func(f *source.File) error {
		f.Format = append(f.Format, wrapping)
		return use(f)
	}
}

func (c compression) around(use func(*source.File) error) func(*source.File) error {
	return wrappedIn(c.name.With(), func(f *source.File) error {
		f.Packed = c.magic != gzipMagic
		return use(f)
	})
}
