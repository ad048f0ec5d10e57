package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
)

// Backup copies the store, as of one moment, into a new SQLite file. The store
// may be in use. The file appears only when it is whole, and never replaces one.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists: choose another name, or remove it first", path)
	}
	partial := path + ".partial-" + NewSecret()[:8]
	defer os.Remove(partial)
	if err := createFile(partial); err != nil {
		return err
	}
	target, err := prepareSQLite(ctx, partial, Options{})
	if err != nil {
		return err
	}
	err = target.write(ctx, func(to *sql.Tx) error {
		from, err := s.snapshot(ctx)
		if err != nil {
			return err
		}
		defer from.Rollback()
		if err := copyRows(ctx, from, to, `SELECT `+datasetColumns+` FROM datasets`, insertDataset); err != nil {
			return err
		}
		if err := copyRows(ctx, from, to, `SELECT `+versionColumns+` FROM `+s.versions+` AS v`, insertVersion); err != nil {
			return err
		}
		return copyRows(ctx, from, to, `SELECT dataset_id, position, data FROM chunks`, insertChunk)
	})
	if err := errors.Join(err, target.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

func copyRows(ctx context.Context, from, to *sql.Tx, query, insert string) error {
	rows, err := from.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, pointers := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		pointers[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		if _, err := to.ExecContext(ctx, insert, values...); err != nil {
			return err
		}
	}
	return rows.Err()
}
