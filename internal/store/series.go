package store

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"database/sql"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
)

// Series is the versions of one dataset, the oldest first. It is never empty.
type Series struct {
	// ID is that of the first version, which may have been deleted.
	ID       string
	Versions []Version
	// Public means that anyone who has an id may cut the rows.
	Public bool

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
	// Digest stands for that request's files and options.
	Digest string
	// NewID, unless empty, is the id that it is to get if it is no retry.
	NewID string
	// Follows, unless empty, is any version of the series that it is to join.
	Follows string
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
	return hex.EncodeToString(s.sign(fmt.Sprint("rows ", s.ID, " ", s.keyGeneration)))
}

const signatureBytes = 16

func (s *Series) sign(text string) []byte {
	signed := hmac.New(sha256.New, s.tokenHash)
	signed.Write([]byte(text))
	return signed.Sum(nil)[:signatureBytes]
}

// Seal returns a text with the series' signature, fit for a link. It outlives a change of the key.
func (s *Series) Seal(text string) string {
	return base64.RawURLEncoding.EncodeToString(append(s.sign("seal "+s.ID+" "+text), text...))
}

// Unseal returns the text of a seal, and whether this series made it.
func (s *Series) Unseal(seal string) (text string, isOwn bool) {
	signed, _ := base64.RawURLEncoding.DecodeString(seal) // a damaged seal fails the comparison
	text = string(signed[min(len(signed), signatureBytes):])
	return text, hmac.Equal([]byte(seal), []byte(s.Seal(text)))
}

// IsRowsKey reports whether a secret is the series' present key.
func (s *Series) IsRowsKey(secret string) bool {
	return hmac.Equal([]byte(secret), []byte(s.RowsKey()))
}

const (
	versionColumns = `id, series, number, options, attempt, digest, key_generation, is_public`
	insertVersion  = `INSERT INTO roclab_versions (` + versionColumns + `) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`
	// These stand in for the table of versions where a store of an earlier schema is only read.
	noVersions = `(SELECT id, id AS series, 1 AS number, '' AS options, '' AS attempt, '' AS digest, 0 AS key_generation, 0 AS is_public
		FROM datasets WHERE 1 = 0)`
	schema2Versions = `(SELECT *, '' AS digest, 0 AS is_public FROM roclab_versions)`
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
			SELECT id, id, 1, '', '', '', 0, 0 FROM datasets
			WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM `+s.versions+` AS own WHERE id = $1))
		SELECT d.id, name, row_count, size, created_at, encoding = 1, number, options, attempt, digest, series, delete_hash,
			(SELECT MAX(key_generation) FROM members), (SELECT MAX(number) FROM members), (SELECT MAX(is_public) FROM members) = 1
		FROM members JOIN datasets d ON d.id = members.id ORDER BY number`, id)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := &Series{}
	for rows.Next() {
		var v Version
		more := []any{&v.Number, &v.Options, &v.Attempt, &v.Digest, &found.ID, &found.tokenHash, &found.keyGeneration, &found.last, &found.Public}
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

// changeSeries runs a transaction for the holder of a series' token.
func (s *Store) changeSeries(ctx context.Context, id string, token *string, change func(*sql.Tx, *Series) error) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		series, err := s.lockSeries(ctx, tx, id, token)
		if err != nil {
			return err
		}
		return change(tx, series)
	})
}

// lockSeries makes other servers' changes wait, and checks the token unless that is nil.
// It gives the first version a row of its own, which those of the first release lack.
func (s *Store) lockSeries(ctx context.Context, tx *sql.Tx, id string, token *string) (*Series, error) {
	if err := s.lockWriters(ctx, tx); err != nil {
		return nil, err
	}
	series, err := s.series(ctx, tx, id)
	if err != nil {
		return nil, err
	}
	if token != nil && !series.IsToken(*token) {
		return nil, WrongToken()
	}
	_, err = tx.ExecContext(ctx, insertVersion+` ON CONFLICT DO NOTHING`, series.ID, series.ID, 1, "", "", "", 0, 0)
	return series, err
}

// ReplaceKey gives a series a new key to its rows. The old one stops working.
func (s *Store) ReplaceKey(ctx context.Context, id, token string) error {
	return s.changeSeries(ctx, id, &token, func(tx *sql.Tx, series *Series) error {
		_, err := tx.ExecContext(ctx, `UPDATE roclab_versions SET key_generation = $1 WHERE id = $2`, series.keyGeneration+1, series.ID)
		return err
	})
}

// SetPublic lets anyone cut a series' rows, or stops that. The operator gives no token.
func (s *Store) SetPublic(ctx context.Context, id string, token *string, isPublic bool) error {
	flag := 0
	if isPublic {
		flag = 1
	}
	return s.changeSeries(ctx, id, token, func(tx *sql.Tx, series *Series) error {
		_, err := tx.ExecContext(ctx, `UPDATE roclab_versions SET is_public = $1 WHERE id = $2`, flag, series.ID)
		return err
	})
}
