package main

import (
	"context"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dustin/go-humanize"

	"github.com/roclab/roclab/internal/store"
)

type databaseFlag struct {
	DB string `name:"db" env:"ROCLAB_DB" placeholder:"PATH|URL" help:"A SQLite file or a postgres:// URL. By default, roclab/roclab.db in your data folder."`
}

func (f databaseFlag) location() (string, error) {
	if f.DB != "" {
		return f.DB, nil
	}
	folder, err := dataFolder()
	if err != nil {
		return "", fmt.Errorf("%w, so there is no default place for the database: give --db", err)
	}
	return filepath.Join(folder, "roclab", "roclab.db"), nil
}

func dataFolder() (string, error) {
	if folder := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// withoutSecrets makes a location fit to print.
func withoutSecrets(location string) string {
	if !store.IsPostgres(location) {
		return location
	}
	u, err := url.Parse(location)
	if err != nil {
		return "PostgreSQL"
	}
	return u.Scheme + "://" + u.Host + u.Path
}

// withExisting opens a database that must already be there, so that a mistyped
// path is not taken for an empty store.
func (f databaseFlag) withExisting(ctx context.Context, o store.Options, use func(*store.Store) error) error {
	location, err := f.location()
	if err != nil {
		return err
	}
	if _, err := os.Stat(location); err != nil && !store.IsPostgres(location) {
		return fmt.Errorf("there is no database at %s: give the server's --db", location)
	}
	s, err := store.Open(ctx, location, o)
	if err != nil {
		return err
	}
	defer s.Close()
	return use(s)
}

// byteSize is a flag such as 500MB or 2GiB.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size > math.MaxInt64/4 {
		return fmt.Errorf("%q is not a size, such as 500MB or 2GiB", text)
	}
	*b = byteSize(size)
	return nil
}
