package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	_ "github.com/jackc/pgx/v5/stdlib" // registers the "pgx" driver
	"github.com/pressly/goose/v3"
)

// Advisory locks are shared by all users of a database, so these are arbitrary.
const (
	lockWriters    = `SELECT pg_advisory_xact_lock(7626522001)`
	lockMigrations = `SELECT pg_advisory_xact_lock(7626522002)`
)

var postgresEngine = engine{
	dialect: goose.DialectPostgres, migrations: "migrations/postgres",
	listTables:    `SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()`,
	lockWriters:   lockWriters,
	snapshotLevel: sql.LevelRepeatableRead,
	isFull:        hasPostgresCode("53100"),
	isCorrupt:     hasPostgresCode("XX001", "XX002"),
}

func hasPostgresCode(wanted ...string) func(error) bool {
	return func(err error) bool {
		e, ok := errors.AsType[*pgconn.PgError](err)
		return ok && slices.Contains(wanted, e.Code)
	}
}

func openPostgres(ctx context.Context, location string, o Options) (*Store, error) {
	db, err := sql.Open("pgx", location)
	if err != nil {
		return nil, err
	}
	s := newStore(db, postgresEngine, o)
	behind, err := s.behind(ctx)
	switch {
	case err != nil || !behind:
	case o.ReadOnly:
		err = errNeedsMigration
	default:
		err = s.migrateAlone(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// migrateAlone makes replicas that start together take turns.
func (s *Store) migrateAlone(ctx context.Context) error {
	turn, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer turn.Rollback() // it changes nothing, and only holds the lock
	if _, err := turn.ExecContext(ctx, lockMigrations); err != nil {
		return err
	}
	return s.migrate(ctx)
}
