package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"math"
)

// A dataset is stored in chunks, so that neither side holds a second copy of it.
const chunkSize = 1 << 20

// newChecksum starts with the id, so that another dataset's bytes do not pass.
func newChecksum(id string) hash.Hash32 {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, _ = io.WriteString(sum, id) // a hash never fails
	return sum
}

// writeChunks stores what encode writes from a position on, and returns its checksum.
func writeChunks(ctx context.Context, tx *sql.Tx, id string, first int, encode func(io.Writer) error) (checksum int64, err error) {
	sum, chunks := newChecksum(id), &chunkWriter{ctx: ctx, tx: tx, id: id, position: first}
	if err = encode(io.MultiWriter(chunks, sum)); err == nil {
		err = chunks.flush()
	}
	return int64(sum.Sum32()), err
}

// chunkWriter fills every chunk but the last, so that their number follows from the size.
type chunkWriter struct {
	ctx      context.Context
	tx       *sql.Tx
	id       string
	position int
	chunk    []byte
}

func (w *chunkWriter) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		fits := min(len(data)-written, chunkSize-len(w.chunk))
		w.chunk, written = append(w.chunk, data[written:written+fits]...), written+fits
		if len(w.chunk) == chunkSize {
			err = w.flush()
		}
	}
	return written, err
}

func (w *chunkWriter) flush() error {
	if len(w.chunk) == 0 {
		return nil
	}
	_, err := w.tx.ExecContext(w.ctx, insertChunk, w.id, w.position, w.chunk)
	w.position, w.chunk = w.position+1, w.chunk[:0]
	return err
}

// lastChunk lets a decoder read as far as it needs.
const lastChunk = math.MaxInt32

// readChunks decodes from some chunks, and returns the checksum of what was read.
func readChunks(ctx context.Context, tx *sql.Tx, id string, first, last int, decode func(io.Reader) error) (checksum int64, err error) {
	sum, chunks := newChecksum(id), &chunkReader{ctx: ctx, tx: tx, id: id, position: first, last: last}
	if decode(io.TeeReader(chunks, sum)) != nil {
		err = cmp.Or(chunks.failure, damaged())
	}
	return int64(sum.Sum32()), err
}

type chunkReader struct {
	ctx      context.Context
	tx       *sql.Tx
	id       string
	position int
	last     int
	unread   []byte
	failure  error // of the database, as opposed to the data
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.position > r.last {
			return 0, io.EOF
		}
		err := r.tx.QueryRowContext(r.ctx, `SELECT data FROM chunks WHERE dataset_id = $1 AND position = $2`, r.id, r.position).Scan(&r.unread)
		if errors.Is(err, sql.ErrNoRows) {
			return 0, io.EOF
		}
		r.failure = err
		if err != nil {
			return 0, err
		}
		r.position++
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
