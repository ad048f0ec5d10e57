//go:build postgres

package e2e

import (
	"database/sql"
	"os"
	"regexp"
	"strings"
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

func TestTheDocumentedGroupByGivesTheReportOfTheRawRows(t *testing.T) {
	documented := regexp.MustCompile(`(?s)\\copy \((SELECT.*?GROUP BY.*?)\) TO`).FindStringSubmatch(string(must(os.ReadFile("../docs/files.md"))))[1]
	db := must(pgx.Connect(t.Context(), pgtest.New(t)))
	defer db.Close(t.Context())
	must(db.Exec(t.Context(), `SELECT setseed(0.15); CREATE TABLE predictions AS
		SELECT i % 7 = 0 AS label, CASE WHEN i % 997 > 0 THEN round((0.01 + 0.7 * random() + 0.25 * (i % 7 = 0)::int)::numeric, 3)::float8 END AS score,
			(ARRAY['DE', 'FR', 'BR'])[1 + i % 3] AS country FROM generate_series(1, 200000) AS i`))
	export := func(query string) string {
		var csv strings.Builder
		must(db.PgConn().CopyTo(t.Context(), &csv, "COPY ("+query+") TO STDOUT CSV HEADER"))
		return csv.String()
	}
	s, grouped := serve(t), export(documented)
	if rows := strings.Count(grouped, "\n"); rows > 5000 {
		t.Fatalf("the query gives %d rows", rows)
	}
	const options = "label=label&score=score&best=f_beta&calibration=true&where=country!=FR&group=country&partial_fpr=0.1"
	byCountry := func(query string) string { return export(query + " ORDER BY country") }
	wantSameCases(t, s.evaluate(options+"&counts=n", "file", byCountry(documented)), s.evaluate(options, "file", byCountry("SELECT * FROM predictions")))
}
