//go:build postgres

package e2e

import (
	"database/sql"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	_ "modernc.org/sqlite"

	"github.com/roclab/roclab/internal/pgtest"
)

func TestReplicasStartTogetherAndShareEverything(t *testing.T) {
	location := pgtest.New(t)
	replicas := make([]*server, 4)
	var starting sync.WaitGroup
	for i := range replicas {
		replicas[i] = newServer(t)
		replicas[i].db = location
		starting.Go(func() { replicas[i].start() })
	}
	starting.Wait()

	d := replicas[0].save(readCase("three-models.csv"), "")
	want := replicas[0].get(d.report()).body
	for _, s := range replicas {
		s.get(d.report()).want(t, 200, want)
	}
	replicas[1].call("DELETE", "/api/v1/datasets/"+d.ID, "", "Authorization", "Bearer "+d.Token).want(t, 204)
	for _, s := range replicas {
		eventually(t, "every replica forgets it", func() bool { return s.get(d.report()).status == 404 })
	}
}

// The tables are as the release made them, and get the very rows that it stored.
func TestTheReleasedStoreOpensWholeOnPostgreSQL(t *testing.T) {
	s := withReleasedStore(t)
	from := must(sql.Open("sqlite", s.db))
	defer from.Close()
	s.db = pgtest.New(t)
	s.start().kill()
	to := must(pgx.Connect(t.Context(), s.db))
	defer to.Close(t.Context())
	for _, table := range []string{"datasets", "chunks"} {
		copyTable(t, from, to, table)
	}
	s.wantReleasedStoreWhole()
}

func copyTable(t *testing.T, from *sql.DB, to *pgx.Conn, table string) {
	rows, err := from.Query("SELECT * FROM " + table) //nolint:sqlclosecheck // it misses the defer, since a closure holds rows
	check(t, err)
	defer rows.Close()
	columns := must(rows.Columns())
	must(to.CopyFrom(t.Context(), pgx.Identifier{table}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		values, pointers := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			pointers[i] = &values[i]
		}
		return values, rows.Scan(pointers...)
	})))
}
