package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io"
	"time"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/problem"
)

var unknownEncoding = problem.Define(problem.Damaged,
	"This dataset is stored in encoding {{.version}}, which this roclab does not know. Ask whoever runs the server to upgrade it.")

var reusedAttempt = problem.Define(problem.BadParameter, "This Idempotency-Key came with another file, or other options, before. "+
	"Nothing was saved. Give each new file a key of its own.")

// Save stores a source whose table is in memory, in one transaction, and returns its id once it is on disk.
// If the lineage's attempt has been made before with this token, it saves nothing, and returns the id of then.
func (s *Store) Save(ctx context.Context, source *dataset.Source, token string, l Lineage) (id string, err error) {
	l.NewID = cmp.Or(l.NewID, NewSecret())
	err = s.write(ctx, func(tx *sql.Tx) error {
		id = l.NewID
		series := &Series{ID: id}
		if l.Follows != "" {
			if series, err = s.lockSeries(ctx, tx, l.Follows, &token); err != nil {
				return err
			}
		}
		if earlier, err := s.earlierAttempt(ctx, tx, token, series, l); earlier != "" || err != nil {
			id = earlier
			return err
		}
		return s.insert(ctx, tx, source, token, series, l)
	})
	if err != nil || id != l.NewID {
		return id, err
	}
	return id, s.settle(context.WithoutCancel(ctx), id)
}

// earlierAttempt returns the id of what the same request has saved before, if anything.
func (s *Store) earlierAttempt(ctx context.Context, tx *sql.Tx, token string, series *Series, l Lineage) (id string, err error) {
	if l.Attempt == "" {
		return "", nil
	}
	if err := s.lockWriters(ctx, tx); err != nil {
		return "", err
	}
	const earlier = `SELECT d.id, digest FROM datasets d JOIN roclab_versions v ON v.id = d.id
		WHERE delete_hash = $1 AND attempt = $2 AND (series = $3 OR $4 = '')`
	var digest string
	switch err := tx.QueryRowContext(ctx, earlier, hashToken(token), l.Attempt, series.ID, l.Follows).Scan(&id, &digest); {
	case errors.Is(err, sql.ErrNoRows):
		return "", nil
	case err == nil && digest != l.Digest:
		return "", reusedAttempt.With()
	default:
		return id, err
	}
}

// settle takes back a dataset that had room in SQLite's log, but has none in the database. It would keep the log from ever emptying.
func (s *Store) settle(ctx context.Context, id string) error {
	err := s.asWriter(ctx, func() error {
		_, err := s.disk.emptyLog(ctx)
		return err
	})
	if !problem.Is(err, problem.StoreFull) {
		return nil // it is safe in the log
	}
	if _, notDeleted := s.Delete(ctx, id, nil, false); notDeleted != nil {
		return nil
	}
	return err
}

// SavedWith finds the newest dataset that has a delete token. It gives only its id and name.
func (s *Store) SavedWith(ctx context.Context, deleteToken string) (found Entry, err error) {
	const newest = `SELECT id, name FROM datasets WHERE delete_hash = $1 ORDER BY created_at DESC LIMIT 1`
	err = s.db.QueryRowContext(ctx, newest, hashToken(deleteToken)).Scan(&found.ID, &found.Name)
	return found, s.explain(err)
}

func (s *Store) insert(ctx context.Context, tx *sql.Tx, source *dataset.Source, token string, series *Series, l Lineage) error {
	id := l.NewID
	e, err := encode(source)
	if err != nil {
		return err
	}
	if err := s.checkRoom(ctx, tx, e.size); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, insertDataset, id, source.Name, source.Table.Rows, time.Now().Unix(), hashToken(token), encodingVersion,
		e.size, 0)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, insertVersion, id, series.ID, series.last+1, l.Options, l.Attempt, l.Digest, 0, 0); err != nil {
		return err
	}
	checksum, err := e.write(ctx, tx, id)
	if err == nil {
		_, err = tx.ExecContext(ctx, `UPDATE datasets SET checksum = $1 WHERE id = $2`, checksum, id)
	}
	return err
}

// lockWriters makes other servers' changes wait for this transaction.
func (s *Store) lockWriters(ctx context.Context, tx *sql.Tx) (err error) {
	if lock := s.engine.lockWriters; lock != "" {
		_, err = tx.ExecContext(ctx, lock)
	}
	return err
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
	if err := s.lockWriters(ctx, tx); err != nil {
		return err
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

// snapshot starts a transaction that sees the database as of one moment.
func (s *Store) snapshot(ctx context.Context) (*sql.Tx, error) {
	return s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: s.engine.snapshotLevel})
}

// stored is what a dataset's row says of its bytes.
type stored struct{ version, size, checksum int64 }

// read sees a dataset as of one moment, so that a deletion never passes for damage.
func (s *Store) read(ctx context.Context, id string, use func(*sql.Tx, stored) error) error {
	if !IsSecret(id) {
		return NotFound()
	}
	tx, err := s.snapshot(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer tx.Rollback()
	var row stored
	if err = tx.QueryRowContext(ctx, `SELECT encoding, size, checksum FROM datasets WHERE id = $1`, id).Scan(&row.version, &row.size,
		&row.checksum); err == nil {
		err = use(tx, row)
	}
	return s.explain(err)
}

// Load returns a source, unless its bytes fail their checksum. Its columns are loaded
// when they are asked for, except in the first encoding.
func (s *Store) Load(ctx context.Context, id string) (source *dataset.Source, err error) {
	err = s.read(ctx, id, func(tx *sql.Tx, row stored) error {
		last, decode := 0, func(r io.Reader) (*dataset.Source, error) { return s.decode2(r, id) }
		if row.version == 1 {
			last, decode = lastChunk, func(r io.Reader) (*dataset.Source, error) { return decode1(r, row.size) }
		} else if row.version != encodingVersion {
			return unknownEncoding.With("version", row.version)
		}
		checksum, err := readChunks(ctx, tx, id, 0, last, func(r io.Reader) (err error) {
			source, err = decode(r)
			return err
		})
		if err == nil && checksum != row.checksum {
			return damaged()
		}
		return err
	})
	return source, err
}
