package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// engine is what differs between SQLite and PostgreSQL.
type engine struct {
	dialect    goose.Dialect
	migrations string
	// listTables is a query for the names of the database's tables.
	listTables string
	// lockWriters makes other servers' saves wait for this transaction.
	lockWriters string
	// A write must see what was committed while it waited for that lock, whatever the server's default.
	writeLevel, snapshotLevel sql.IsolationLevel
	isFull, isCorrupt, isDown func(error) bool
}

// versionTable has our name, since a PostgreSQL database may hold others' tables.
const versionTable = "roclab_schema"

// IsPostgres tells a PostgreSQL URL from a SQLite path.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open opens a SQLite path or a postgres:// URL, and brings its tables up to date.
// A database from a newer roclab is refused before anything is written to it.
func Open(ctx context.Context, location string, o Options) (*Store, error) {
	open := openSQLite
	if IsPostgres(location) {
		open = openPostgres
	}
	s, err := open(ctx, location, o)
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	return s, nil
}

func newStore(db *sql.DB, e engine, o Options) *Store {
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	return &Store{db: db, engine: e, options: o, versions: "roclab_versions", writer: make(chan struct{}, 1)}
}

func (s *Store) migrator() (*goose.Provider, error) {
	files, err := fs.Sub(migrations, s.engine.migrations)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(s.engine.dialect, s.db, files, goose.WithTableName(versionTable))
}

var errNamesTaken = errors.New(
	"it holds another program's table named datasets or chunks, and is left untouched: give roclab a database of its own with --db")

// behind reports, without writing, whether the database needs migrations.
func (s *Store) behind(ctx context.Context) (bool, error) {
	migrator, err := s.migrator()
	if err != nil {
		return false, err
	}
	sources := migrator.ListSources()
	latest := sources[len(sources)-1].Version

	// A replica may migrate between these two questions, so the version is asked last.
	var taken, versioned, version int64
	err = s.db.QueryRowContext(ctx,
		`SELECT COUNT(*), COUNT(CASE WHEN name = $1 THEN 1 END) FROM (`+s.engine.listTables+`) AS t WHERE name IN ($1, 'datasets', 'chunks')`,
		versionTable).Scan(
		&taken,
		&versioned,
	)
	if err == nil && versioned > 0 {
		err = s.db.QueryRowContext(ctx, `SELECT COALESCE(MAX(version_id), 0) FROM `+versionTable).Scan(&version)
	}
	if err != nil {
		return false, err
	}
	if version == 0 && taken > versioned {
		return false, errNamesTaken
	}
	if version > latest {
		return false, fmt.Errorf("it was written by a newer roclab (schema %d; this one knows up to %d) and is left untouched: upgrade roclab",
			version, latest)
	}
	// A store of an earlier schema can be read, so that it can be backed up before it is migrated.
	if versions, isEarlier := map[int64]string{1: noVersions, 2: schema2Versions}[version]; isEarlier && s.options.ReadOnly {
		s.versions = versions
		return false, nil
	}
	return version < latest, nil
}

func (s *Store) migrate(ctx context.Context) error {
	migrator, err := s.migrator()
	if err == nil {
		_, err = migrator.Up(ctx)
	}
	return err
}
