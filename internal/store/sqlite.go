package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var sqliteEngine = engine{
	dialect: goose.DialectSQLite3, migrations: "migrations/sqlite",
	listTables: `SELECT name FROM sqlite_master`,
	// A quota or a limit on file size shows as a failed write, not as "full".
	isFull:    hasSQLiteCode(codes.SQLITE_FULL, codes.SQLITE_IOERR_WRITE, codes.SQLITE_IOERR_SHMSIZE),
	isCorrupt: hasSQLiteCode(codes.SQLITE_CORRUPT, codes.SQLITE_CORRUPT_INDEX, codes.SQLITE_NOTADB),
	isDown:    hasSQLiteCode(codes.SQLITE_BUSY),
}

func hasSQLiteCode(wanted ...int) func(error) bool {
	return func(err error) bool {
		e, ok := errors.AsType[*sqlite.Error](err)
		return ok && slices.Contains(wanted, e.Code())
	}
}

const (
	readSettings = "mode=ro&_pragma=busy_timeout(10000)"
	// Free pages are not overwritten, which a full disk has no room for: [disk] vacuums them, and empties the log too.
	safeWrites    = "_pragma=synchronous(FULL)&_pragma=secure_delete(FAST)&_pragma=wal_autocheckpoint(0)"
	writeSettings = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&" + safeWrites
)

func connectSQLite(path, settings string, o Options) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", location.String())
	if err != nil {
		return nil, err
	}
	return newStore(db, sqliteEngine, o), nil
}

func openSQLite(ctx context.Context, path string, o Options) (*Store, error) {
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if o.ReadOnly {
			return OpenEmpty(ctx)
		}
		if err := createFile(path); err != nil {
			return nil, err
		}
		return serveSQLite(ctx, path, o)
	}
	if !o.ReadOnly {
		_ = os.Remove(reservePath(path)) // opening takes a little room too, and fills the reserve again
	}
	s, err := connectSQLite(path, readSettings, o)
	if err != nil {
		return nil, err
	}
	behind, err := s.behind(ctx)
	if err == nil && o.ReadOnly {
		if !behind {
			return s, nil
		}
		err = errNeedsMigration
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return nil, err
	}
	return serveSQLite(ctx, path, o)
}

var errNeedsMigration = errors.New("its tables are missing or older than this roclab: start it once without --read-only")

// createFile makes an empty database that only its owner can read. SQLite would let every user of the machine.
func createFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// serveSQLite opens a database for a server, whose reads and writes must not wait for each other.
func serveSQLite(ctx context.Context, path string, o Options) (*Store, error) {
	s, err := prepareSQLite(ctx, path, o)
	if err != nil {
		return nil, err
	}
	if _, err = s.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err == nil {
		s.disk, err = watchDisk(path, s.writer)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// prepareSQLite brings a database's settings and tables up to date.
func prepareSQLite(ctx context.Context, path string, o Options) (*Store, error) {
	const neverVacuums, vacuumsInSteps = 0, 2
	s, err := connectSQLite(path, writeSettings, o)
	if err != nil {
		return nil, err
	}
	var mode int
	err = s.db.QueryRowContext(ctx, `PRAGMA auto_vacuum`).Scan(&mode)
	if err == nil && mode != vacuumsInSteps {
		setup := `PRAGMA page_size = 32768; PRAGMA auto_vacuum = INCREMENTAL;`
		if mode == neverVacuums {
			setup += `VACUUM;` // without which the change does not hold
		}
		_, err = s.db.ExecContext(ctx, setup)
	}
	if err == nil {
		err = s.migrate(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// OpenEmpty serves a server that has no database and must not make one. It is read-only.
func OpenEmpty(ctx context.Context) (*Store, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	s := newStore(db, sqliteEngine, Options{ReadOnly: true})
	db.SetMaxOpenConns(1) // each connection would have a memory of its own
	return s, s.migrate(ctx)
}
