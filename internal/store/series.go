package store

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"database/sql"
	"encoding/hex"
	"fmt"
	"slices"
)

// Series is the versions of one dataset, the oldest first. It is never empty.
type Series struct {
	// ID is that of the first version, which may have been deleted.
	ID       string
	Versions []Version

	tokenHash     []byte
	keyGeneration int64
	// last is the highest number that any version has had.
	last int
}

// Version is one dataset of a series.
type Version struct {
	Entry
	Number int
	Lineage
}

// Lineage is what a version's successors need to know of it.
type Lineage struct {
	// Options says how its file was read. It is empty for one that was saved before versions were.
	Options string
	// Attempt, unless empty, names the request that saved it, so that a retry saves nothing.
	Attempt string
	// NewID, unless empty, is the id that it is to get if it is no retry.
	NewID string
}

// Index returns the place of a version, or −1.
func (s *Series) Index(id string) int {
	return slices.IndexFunc(s.Versions, func(v Version) bool { return v.ID == id })
}

// Latest returns the newest version.
func (s *Series) Latest() Version { return s.Versions[len(s.Versions)-1] }

// IsToken reports whether a secret is the series' delete token.
func (s *Series) IsToken(secret string) bool {
	return subtle.ConstantTimeCompare(s.tokenHash, hashToken(secret)) == 1
}

// RowsKey is derived, so that datasets which were saved without one have one too. It tells nothing of the token.
func (s *Series) RowsKey() string {
	signed := hmac.New(sha256.New, s.tokenHash)
	fmt.Fprint(signed, "rows ", s.ID, " ", s.keyGeneration)
	return hex.EncodeToString(signed.Sum(nil)[:16])
}

// IsRowsKey reports whether a secret is the series' present key.
func (s *Series) IsRowsKey(secret string) bool {
	return hmac.Equal([]byte(secret), []byte(s.RowsKey()))
}

const (
	versionColumns = `id, series, number, options, attempt, key_generation`
	insertVersion  = `INSERT INTO roclab_versions (` + versionColumns + `) VALUES ($1, $2, $3, $4, $5, $6)`
	// noVersions stands in for their table where a store of the first schema is only read.
	noVersions = `(SELECT id, id AS series, 1 AS number, '' AS options, '' AS attempt, 0 AS key_generation FROM datasets WHERE 1 = 0)`
)

type querier interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

// Series finds the series that an id belongs to, or belonged to before it was deleted.
func (s *Store) Series(ctx context.Context, id string) (*Series, error) {
	if !IsSecret(id) {
		return nil, NotFound()
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	series, err := s.series(ctx, s.db, id)
	return series, s.explain(err)
}

func (s *Store) series(ctx context.Context, from querier, id string) (*Series, error) {
	rows, err := from.QueryContext(ctx, `
		WITH members AS (
			SELECT `+versionColumns+` FROM `+s.versions+` AS v WHERE series = (SELECT series FROM `+s.versions+` AS own WHERE id = $1)
			UNION ALL
			SELECT id, id, 1, '', '', 0 FROM datasets WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM `+s.versions+` AS own WHERE id = $1))
		SELECT d.id, name, row_count, size, created_at, encoding = 1, number, options, attempt, series, delete_hash,
			(SELECT MAX(key_generation) FROM members), (SELECT MAX(number) FROM members)
		FROM members JOIN datasets d ON d.id = members.id ORDER BY number`, id)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := &Series{}
	for rows.Next() {
		var v Version
		more := []any{&v.Number, &v.Options, &v.Attempt, &found.ID, &found.tokenHash, &found.keyGeneration, &found.last}
		if v.Entry, err = scanEntry(rows.Scan, more...); err != nil {
			return nil, err
		}
		found.Versions = append(found.Versions, v)
	}
	if rows.Err() == nil && found.Versions == nil {
		return nil, NotFound()
	}
	return found, rows.Err()
}

// changeSeries runs a transaction for the holder of a series' token, while no other server changes any series.
// Each of its versions then has a row of its own.
func (s *Store) changeSeries(ctx context.Context, id string, token *string, change func(*sql.Tx, *Series) error) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := s.lockWriters(ctx, tx); err != nil {
			return err
		}
		series, err := s.series(ctx, tx, id)
		if err != nil {
			return err
		}
		if token != nil && !series.IsToken(*token) {
			return WrongToken()
		}
		if _, err := tx.ExecContext(ctx, insertVersion+` ON CONFLICT DO NOTHING`, series.ID, series.ID, 1, "", "", 0); err != nil {
			return err
		}
		return change(tx, series)
	})
}

// ReplaceKey gives a series a new key to its rows. The old one stops working.
func (s *Store) ReplaceKey(ctx context.Context, id, token string) error {
	return s.changeSeries(ctx, id, &token, func(tx *sql.Tx, series *Series) error {
		_, err := tx.ExecContext(ctx, `UPDATE roclab_versions SET key_generation = $1 WHERE id = $2`, series.keyGeneration+1, series.ID)
		return err
	})
}

// Delete removes one version, or its whole series, for the holder of the delete token. It returns the ids that are gone.
func (s *Store) Delete(ctx context.Context, id, token string, wholeSeries bool) ([]string, error) {
	return s.remove(ctx, id, &token, wholeSeries)
}

// DeleteAsOperator removes one version without its token.
func (s *Store) DeleteAsOperator(ctx context.Context, id string) error {
	_, err := s.remove(ctx, id, nil, false)
	return err
}

func (s *Store) remove(ctx context.Context, id string, token *string, wholeSeries bool) (gone []string, err error) {
	defer s.log.empty(context.WithoutCancel(ctx))
	err = s.changeSeries(ctx, id, token, func(tx *sql.Tx, series *Series) error {
		for _, v := range series.Versions {
			if v.ID != id && !wholeSeries {
				continue
			}
			gone = append(gone, v.ID)
			for _, statement := range []string{`DELETE FROM datasets WHERE id = $1`, `UPDATE roclab_versions SET options = '', attempt = '' WHERE id = $1`} {
				if _, err := tx.ExecContext(ctx, statement, v.ID); err != nil {
					return err
				}
			}
		}
		switch len(gone) {
		case 0:
			return NotFound()
		case len(series.Versions):
			_, err := tx.ExecContext(ctx, `DELETE FROM roclab_versions WHERE series = $1`, series.ID)
			return err
		}
		return nil
	})
	return gone, err
}
