//go:build postgres

// Package pgtest gives tests a database of their own on a real PostgreSQL server.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// New returns the URL of an empty database, which is dropped after the test.
func New(t *testing.T) string {
	t.Helper()
	server, err := url.Parse(os.Getenv("ROCLAB_TEST_POSTGRES"))
	if err != nil || server.Host == "" {
		t.Fatal("the build tag postgres needs ROCLAB_TEST_POSTGRES: the URL of a server on which tests may create databases")
	}
	admin, name := server.String(), "roclab_"+strings.ToLower(rand.Text())
	run := func(statement string) {
		ctx := context.Background()
		connection, err := pgx.Connect(ctx, admin)
		if err != nil {
			t.Fatal(err)
		}
		defer connection.Close(ctx)
		if _, err := connection.Exec(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}
	run("CREATE DATABASE " + name)
	t.Cleanup(func() { run("DROP DATABASE " + name + " WITH (FORCE)") })
	server.Path = "/" + name
	return server.String()
}
