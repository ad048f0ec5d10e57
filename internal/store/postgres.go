package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

// Advisory locks are shared by all users of a database, so these are arbitrary.
const (
	lockWriters    = `SELECT pg_advisory_xact_lock(7626522001)`
	lockMigrations = `SELECT pg_advisory_xact_lock(7626522002)`
)

var postgresEngine = engine{
	dialect: goose.DialectPostgres, migrations: "migrations/postgres",
	listTables:    `SELECT relname AS name FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = current_schema()`,
	lockWriters:   lockWriters,
	writeLevel:    sql.LevelReadCommitted,
	snapshotLevel: sql.LevelRepeatableRead,
	isFull:        hasPostgresCode("53100"),
	isCorrupt:     hasPostgresCode("XX001", "XX002"),
	isDown:        postgresIsDown,
}

func hasPostgresCode(wanted ...string) func(error) bool {
	return func(err error) bool {
		e, ok := errors.AsType[*pgconn.PgError](err)
		return ok && slices.Contains(wanted, e.Code)
	}
}

// postgresIsDown takes a broken connection, and a server that is stopping, starting or full.
func postgresIsDown(err error) bool {
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[net.Error](err)
	return connecting || network || pgconn.SafeToRetry(err) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF) ||
		hasPostgresCode("08000", "08003", "08006", "53300", "57P01", "57P02", "57P03")(err)
}

// ownSchema holds the tables where another program has taken their names.
const ownSchema = "roclab_store"

func connectPostgres(location, schema string, o Options) (*Store, error) {
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, patience)
	if schema != "" {
		config.RuntimeParams["search_path"] = schema
	}
	return newStore(stdlib.OpenDB(*config), postgresEngine, o), nil
}

// findSchema connects to where the tables are, or else to where they can be.
func findSchema(ctx context.Context, location string, o Options) (*Store, error) {
	s, err := connectPostgres(location, "", o)
	if err != nil {
		return nil, err
	}
	var moved bool
	behind, err := s.behind(ctx)
	if taken := errors.Is(err, errNamesTaken); taken || behind { // the other's table may since have gone
		err = s.db.QueryRowContext(ctx, `SELECT to_regnamespace($1) IS NOT NULL`, ownSchema).Scan(&moved)
		if taken && !moved && err == nil {
			moved, err = true, s.makeOwnSchema(ctx)
		}
	}
	if err == nil && !moved {
		return s, nil
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return nil, err
	}
	return connectPostgres(location, ownSchema, o)
}

func (s *Store) makeOwnSchema(ctx context.Context) error {
	if s.options.ReadOnly {
		return errNeedsMigration
	}
	if _, err := s.db.ExecContext(ctx, lockMigrations+`; CREATE SCHEMA IF NOT EXISTS `+ownSchema); err != nil {
		return fmt.Errorf("%w, or let it create the schema %s (%w)", errNamesTaken, ownSchema, err)
	}
	return nil
}

func openPostgres(ctx context.Context, location string, o Options) (*Store, error) {
	s, err := findSchema(ctx, location, o)
	if err != nil {
		return nil, err
	}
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
