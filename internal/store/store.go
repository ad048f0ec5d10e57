// Package store keeps saved datasets in SQLite or PostgreSQL. It is internal to
// the application.
package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/roclab/roclab/internal/problem"
)

var (
	missingDataset = problem.Define(problem.NotFound,
		"This dataset is not here. It was deleted, or the link is incomplete: check that all of it was copied.")
	readOnly = problem.Define(problem.Forbidden, "This server is read-only, so nothing can be saved or deleted here. "+
		"To evaluate a file without saving it, use /api/v1/evaluate or roclab eval.")
	wrongToken = problem.Define(problem.Forbidden,
		"That is not this dataset’s delete token. Use the one that was given when it was uploaded, "+
			"or ask whoever runs this server to delete it.")
	noRoom = problem.Define(problem.StoreFull, "The server has no room to save this, so nothing was saved. "+
		"Delete an upload that you no longer need, or ask whoever runs the server for more space.")
	unreachable = problem.Define(problem.Busy, "The server cannot reach its database just now. Nothing is lost: try again in a few seconds.")
	damagedCopy = problem.Define(problem.Damaged,
		"The stored copy of this dataset is damaged, so its numbers cannot be trusted and are not shown. "+
			"Upload the file again, or ask whoever runs the server to restore a backup.")
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db      *sql.DB
	engine  engine
	options Options
	// versions is their table, or what stands in for it.
	versions string
	// writer lets one write run at a time. Waiting here can be cancelled, and
	// holds none of the connections that readers need.
	writer chan struct{}
	disk   *disk // nil unless this writes to SQLite
}

// patience is how long the database may take to say anything at all.
const patience = 5 * time.Second

// Options limits what a store will do.
type Options struct {
	ReadOnly bool
	MaxBytes int64 // of all datasets together; 0 for no limit
}

// Entry describes a saved dataset.
type Entry struct {
	ID, Name string
	Rows     int
	Size     int64
	Created  time.Time
	// LoadsWhole means that its columns cannot be loaded one at a time.
	LoadsWhole bool
}

// NewSecret returns 128 random bits, for an id or a delete token.
func NewSecret() string {
	var secret [16]byte
	_, _ = rand.Read(secret[:]) // it never fails
	return hex.EncodeToString(secret[:])
}

// IsSecret reports whether text has the form that [NewSecret] gives.
func IsSecret(text string) bool {
	secret, err := hex.DecodeString(text)
	return err == nil && len(secret) == 16
}

// A token is random, so a fast hash hides it as well as a slow one would.
func hashToken(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// WrongToken is the refusal of a secret that is not the delete token.
func WrongToken() error { return wrongToken.With() }

// NotFound is the problem of an id that names no dataset.
func NotFound() error {
	return missingDataset.With()
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.disk.close(), s.db.Close()) }

// Writable returns a problem if the store refuses all changes.
func (s *Store) Writable() error {
	if s.options.ReadOnly {
		return readOnly.With()
	}
	return nil
}

const selectEntries = `SELECT id, name, row_count, size, created_at, encoding = 1 FROM datasets`

func scanEntry(scan func(...any) error, more ...any) (e Entry, err error) {
	var created int64
	err = scan(append([]any{&e.ID, &e.Name, &e.Rows, &e.Size, &created, &e.LoadsWhole}, more...)...)
	e.Created = time.Unix(created, 0).UTC()
	return e, err
}

// Describe finds a dataset without loading it.
func (s *Store) Describe(ctx context.Context, id string) (Entry, error) {
	if !IsSecret(id) {
		return Entry{}, NotFound()
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	e, err := scanEntry(s.db.QueryRowContext(ctx, selectEntries+` WHERE id = $1`, id).Scan)
	return e, s.explain(err)
}

// List returns every dataset, the oldest first.
func (s *Store) List(ctx context.Context) ([]Entry, error) {
	rows, err := s.db.QueryContext(ctx, selectEntries+` ORDER BY created_at, id`)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var entries []Entry
	for rows.Next() {
		e, err := scanEntry(rows.Scan)
		if err != nil {
			return nil, s.explain(err)
		}
		entries = append(entries, e)
	}
	return entries, s.explain(rows.Err())
}

// write runs a transaction as the only writer.
func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	return s.asWriter(ctx, func() error {
		err := s.transact(ctx, change)
		if err != nil {
			s.disk.tidy(context.WithoutCancel(ctx))
		}
		return err
	})
}

func (s *Store) asWriter(ctx context.Context, write func() error) error {
	if err := s.Writable(); err != nil {
		return err
	}
	select {
	case s.writer <- struct{}{}:
		defer func() { <-s.writer }()
		return s.explain(write())
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Store) transact(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: s.engine.writeLevel})
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// explain turns the errors that people can act on into problems.
func (s *Store) explain(err error) error {
	switch {
	case err == nil || problem.From(err) != nil:
		return err
	case errors.Is(err, sql.ErrNoRows):
		return NotFound()
	case s.engine.isFull(err):
		return errors.Join(Full(), err)
	case s.engine.isCorrupt(err):
		return errors.Join(damaged(), err)
	case errors.Is(err, context.DeadlineExceeded), !errors.Is(err, context.Canceled) && s.engine.isDown(err):
		slog.Warn("the database does not answer", "error", err)
		return errors.Join(unreachable.With(), err)
	}
	return fmt.Errorf("store: %w", err)
}

// Full is the problem of a store or a disk with no room.
func Full() error {
	return noRoom.With()
}

func damaged() error {
	return damagedCopy.With()
}
