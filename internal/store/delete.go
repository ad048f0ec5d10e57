package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/roclab/roclab/internal/problem"
)

var noRoomToDelete = problem.Define(problem.StoreFull,
	"The database’s disk is too full even to record a deletion, so nothing was deleted. Ask whoever runs the server to free some space.")

// Delete removes one version, or its whole series, and returns the ids that are gone. The operator gives no token.
func (s *Store) Delete(ctx context.Context, id string, token *string, wholeSeries bool) (gone []string, err error) {
	remove := func(tx *sql.Tx) error {
		series, err := s.lockSeries(ctx, tx, id, token)
		if err == nil {
			gone, err = removeVersions(ctx, tx, series, id, wholeSeries)
		}
		return err
	}
	err = s.asWriter(ctx, func() error {
		defer s.disk.tidy(context.WithoutCancel(ctx))
		return s.disk.withReserve(func() error { return s.transact(ctx, remove) })
	})
	if problem.Is(err, problem.StoreFull) {
		return nil, errors.Join(noRoomToDelete.With(), err)
	}
	return gone, err
}

func removeVersions(ctx context.Context, tx *sql.Tx, series *Series, id string, wholeSeries bool) (gone []string, err error) {
	for _, v := range series.Versions {
		if v.ID != id && !wholeSeries {
			continue
		}
		gone = append(gone, v.ID)
		if _, err := tx.ExecContext(ctx, `DELETE FROM datasets WHERE id = $1`, v.ID); err != nil {
			return nil, err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE roclab_versions SET options = '', attempt = '', digest = '' WHERE id = $1`, v.ID); err != nil {
			return nil, err
		}
	}
	switch len(gone) {
	case 0:
		err = NotFound()
	case len(series.Versions):
		_, err = tx.ExecContext(ctx, `DELETE FROM roclab_versions WHERE series = $1`, series.ID)
	}
	return gone, err
}
