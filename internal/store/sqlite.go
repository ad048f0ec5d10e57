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
	readSettings  = "mode=ro&_pragma=busy_timeout(10000)"
	writeSettings = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)" +
		"&_pragma=secure_delete(1)&_pragma=journal_size_limit(16777216)"
	// Auto-vacuum gives a deleted dataset's space back to the disk.
	createSettings = `PRAGMA page_size = 32768; PRAGMA auto_vacuum = FULL;`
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
		return createSQLite(ctx, path, o, `PRAGMA journal_mode = WAL`)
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
	return prepareSQLite(ctx, path, o, `PRAGMA journal_mode = WAL`)
}

var errNeedsMigration = errors.New("its tables are missing or older than this roclab: start it once without --read-only")

func createSQLite(ctx context.Context, path string, o Options, setup string) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// SQLite would let every user of the machine read the file.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	return prepareSQLite(ctx, path, o, createSettings+setup)
}

func prepareSQLite(ctx context.Context, path string, o Options, setup string) (*Store, error) {
	s, err := connectSQLite(path, writeSettings, o)
	if err != nil {
		return nil, err
	}
	if _, err = s.db.ExecContext(ctx, setup); err == nil {
		err = s.migrate(ctx)
	}
	if err == nil {
		s.log, err = watchLog(path, s.writer)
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
