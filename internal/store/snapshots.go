package store

import (
	"context"
	"database/sql"
	"time"
)

// mostSnapshots is how many views of one dataset are kept, since a link can name any.
const mostSnapshots = 16

// Snapshots returns what has been kept of each version of a series under one view, by id.
func (s *Store) Snapshots(ctx context.Context, series, question string) (map[string][]byte, error) {
	return s.pairs(ctx, `SELECT dataset_id, data FROM roclab_snapshots
		WHERE question = $2 AND dataset_id IN (SELECT id FROM roclab_versions WHERE series = $1)`, series, question)
}

// SnapshotsOf returns all that has been kept of one dataset, by view.
func (s *Store) SnapshotsOf(ctx context.Context, id string) (map[string][]byte, error) {
	return s.pairs(ctx, `SELECT question, data FROM roclab_snapshots WHERE dataset_id = $1`, id)
}

func (s *Store) pairs(ctx context.Context, query string, arguments ...any) (map[string][]byte, error) {
	found := map[string][]byte{}
	if s.versions == noVersions {
		return found, nil
	}
	rows, err := s.db.QueryContext(ctx, query, arguments...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		var key string
		var data []byte
		if err := rows.Scan(&key, &data); err != nil {
			return nil, s.explain(err)
		}
		found[key] = data
	}
	return found, s.explain(rows.Err())
}

// KeepSnapshots stores some under one view, by id. Each dataset's oldest make room.
func (s *Store) KeepSnapshots(ctx context.Context, question string, snapshots map[string][]byte) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for id, data := range snapshots {
			_, err := tx.ExecContext(ctx, `INSERT INTO roclab_snapshots VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
				id, question, time.Now().UnixMicro(), data)
			if err != nil {
				return err
			}
			_, err = tx.ExecContext(ctx, `DELETE FROM roclab_snapshots WHERE dataset_id = $1 AND question NOT IN
				(SELECT question FROM roclab_snapshots WHERE dataset_id = $1 ORDER BY made_at DESC LIMIT $2)`, id, mostSnapshots)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
