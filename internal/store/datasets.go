package store

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"slices"
	"time"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/problem"
)

var unknownEncoding = problem.Define(problem.Damaged, "store.encoding", "This dataset is stored in encoding {{.version}}, which this roclab does not know. Ask whoever runs the server to upgrade it.")

// A dataset is stored in chunks, so that neither side holds a second copy of it.
const chunkSize = 1 << 20

// newChecksum starts with the id, so that another dataset's bytes do not pass.
func newChecksum(id string) hash.Hash32 {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, _ = io.WriteString(sum, id) // a hash never fails
	return sum
}

// Save stores a dataset in one transaction, and returns its id once it is on disk.
func (s *Store) Save(ctx context.Context, d *dataset.Dataset, deleteToken string) (string, error) {
	id := NewSecret()
	size, writeTo, err := encode(d)
	if err != nil {
		return "", err
	}
	return id, s.write(ctx, func(tx *sql.Tx) error {
		if err := s.checkRoom(ctx, tx, size); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, insertDataset, id, d.Name, d.Rows(), time.Now().Unix(), hashToken(deleteToken), encodingVersion, size, 0); err != nil {
			return err
		}
		sum := newChecksum(id)
		chunks := bufio.NewWriterSize(&chunkWriter{ctx: ctx, tx: tx, id: id}, chunkSize)
		if err := writeTo(io.MultiWriter(chunks, sum)); err != nil {
			return err
		}
		if err := chunks.Flush(); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE datasets SET checksum = $1 WHERE id = $2`, int64(sum.Sum32()), id)
		return err
	})
}

const (
	datasetColumns = `id, name, row_count, created_at, delete_hash, encoding, size, checksum`
	insertDataset  = `INSERT INTO datasets (` + datasetColumns + `) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`
	insertChunk    = `INSERT INTO chunks (dataset_id, position, data) VALUES ($1, $2, $3)`
)

func (s *Store) checkRoom(ctx context.Context, tx *sql.Tx, size int64) error {
	if s.options.MaxBytes == 0 {
		return nil
	}
	if lock := s.engine.lockWriters; lock != "" {
		if _, err := tx.ExecContext(ctx, lock); err != nil {
			return err
		}
	}
	var used int64
	if err := tx.QueryRowContext(ctx, `SELECT CAST(COALESCE(SUM(size), 0) AS BIGINT) FROM datasets`).Scan(&used); err != nil {
		return err
	}
	if used+size > s.options.MaxBytes {
		return Full()
	}
	return nil
}

type chunkWriter struct {
	ctx      context.Context
	tx       *sql.Tx
	id       string
	position int
}

func (w *chunkWriter) Write(data []byte) (int, error) {
	for chunk := range slices.Chunk(data, chunkSize) {
		if _, err := w.tx.ExecContext(w.ctx, insertChunk, w.id, w.position, chunk); err != nil {
			return 0, err
		}
		w.position++
	}
	return len(data), nil
}

// snapshot starts a transaction that sees the database as of one moment.
func (s *Store) snapshot(ctx context.Context) (*sql.Tx, error) {
	return s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: s.engine.snapshotLevel})
}

// Load returns a dataset, unless its bytes fail their checksum.
func (s *Store) Load(ctx context.Context, id string) (*dataset.Dataset, error) {
	tx, err := s.snapshot(ctx)
	if err != nil {
		return nil, s.explain(err)
	}
	defer tx.Rollback()
	var version, size, checksum int64
	if err := tx.QueryRowContext(ctx, `SELECT encoding, size, checksum FROM datasets WHERE id = $1`, id).Scan(&version, &size, &checksum); err != nil {
		return nil, s.explain(err)
	}
	if version != encodingVersion {
		return nil, unknownEncoding.With("version", version)
	}
	chunks, sum := &chunkReader{ctx: ctx, tx: tx, id: id}, newChecksum(id)
	d, err := decode(io.TeeReader(chunks, sum), size)
	switch {
	case chunks.failure != nil:
		return nil, s.explain(chunks.failure)
	case err != nil || int64(sum.Sum32()) != checksum:
		return nil, damaged()
	}
	return d, nil
}

type chunkReader struct {
	ctx      context.Context
	tx       *sql.Tx
	id       string
	position int
	unread   []byte
	failure  error // of the database, as opposed to the data
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		err := r.tx.QueryRowContext(r.ctx, `SELECT data FROM chunks WHERE dataset_id = $1 AND position = $2`, r.id, r.position).Scan(&r.unread)
		if errors.Is(err, sql.ErrNoRows) {
			return 0, io.EOF
		}
		if r.failure = err; err != nil {
			return 0, err
		}
		r.position++
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
