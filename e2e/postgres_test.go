//go:build postgres

package e2e

import (
	"database/sql"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/roclab/roclab/internal/pgtest"
)

func TestReplicasStartTogetherAndShareEverything(t *testing.T) {
	t.Parallel()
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
func TestEveryReleasedStoreOpensWholeOnPostgreSQL(t *testing.T) {
	t.Parallel()
	for _, commit := range releases {
		t.Run(commit, func(t *testing.T) {
			s := withReleasedStore(t, commit)
			from := must(sql.Open("sqlite", s.db))
			defer from.Close()
			s.db = pgtest.New(t)
			s.start().kill()
			to := must(pgx.Connect(t.Context(), s.db))
			defer to.Close(t.Context())
			tables := []string{"datasets", "chunks"}
			if from.QueryRow(`SELECT 1 FROM roclab_versions`).Scan(new(int)) == nil { // the first two releases had no series
				tables = append(tables, "roclab_versions")
			}
			for _, table := range tables {
				copyTable(t, from, to, table)
			}
			s.wantStoreWhole(released(commit))
		})
	}
}

func TestTheRuleInPostgreSQLGivesThePagesCounts(t *testing.T) {
	t.Parallel()
	wantRulesToGiveThePagesCounts(t, "sql", bySQL(t, "pgx", pgtest.New(t)))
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
	t.Parallel()
	documented := regexp.MustCompile(`\\copy \((SELECT.*?GROUP BY.*?)\) TO`).FindStringSubmatch(string(must(os.ReadFile("../docs/files.md"))))[1]
	db := must(pgx.Connect(t.Context(), pgtest.New(t)))
	defer db.Close(t.Context())
	must(db.Exec(t.Context(), `SELECT setseed(0.15); CREATE TABLE predictions AS
		SELECT i % 7 = 0 AS label,
			CASE WHEN i % 997 > 0 THEN round((0.01 + 0.7 * random() + 0.25 * (i % 7 = 0)::int)::numeric, 3)::float8 END AS score,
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
	wantSameCases(t, s.evaluate(options+"&counts=n", "file", byCountry(documented)),
		s.evaluate(options, "file", byCountry("SELECT * FROM predictions")))
}

func init() {
	databases["PostgreSQL"] = func(t *testing.T, s *server) { s.db = pgtest.New(t) }
}

func inDatabase(t *testing.T, location, statements string) {
	db := must(pgx.Connect(t.Context(), location))
	defer db.Close(t.Context())
	must(db.Exec(t.Context(), statements))
}

func TestAnotherProgramsTablesAreLeftAlone(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.db = pgtest.New(t)
	inDatabase(t, s.db, `CREATE TABLE datasets (title TEXT); INSERT INTO datasets VALUES ('theirs')`)
	d := s.start().save(readCase("ten.csv"), "")
	s.kill()
	s.start().get(d.report()).want(t, 200, `"auc":0.7`)
	s.kill()
	inDatabase(t, s.db, `SELECT 1 / COUNT(*) FROM datasets WHERE title = 'theirs'; DROP TABLE datasets`)
	s.start().get(d.report()).want(t, 200, `"auc":0.7`)
}

// relay stands between a server and its database, and can be cut.
type relay struct {
	sync.Mutex
	cut  bool
	open []net.Conn
}

func (r *relay) set(cut bool) {
	r.Lock()
	defer r.Unlock()
	for _, connection := range r.open {
		connection.Close()
	}
	r.cut, r.open = cut, nil
}

func (r *relay) serve(listener net.Listener, to string) {
	for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
		r.Lock()
		if r.cut {
			near.Close()
		} else {
			far := must(net.Dial("tcp", to))
			r.open = append(r.open, near, far)
			go io.Copy(near, far) //nolint:errcheck // it ends when cut
			go io.Copy(far, near) //nolint:errcheck // likewise
		}
		r.Unlock()
	}
}

func TestWhileTheDatabaseIsDownClientsAreToldToComeBack(t *testing.T) {
	t.Parallel()
	location, listener, between := must(url.Parse(pgtest.New(t))), must(net.Listen("tcp", "127.0.0.1:0")), &relay{}
	defer listener.Close()
	go between.serve(listener, location.Host)
	s := newServer(t)
	location.Host = listener.Addr().String()
	s.db = location.String()
	cached, cold := s.start().save(readCase("ten.csv"), ""), s.save(readCase("ten.csv"), "")
	s.get(cached.report()).want(t, 200)

	between.set(true)
	eventually(t, "it asks the database again", func() bool { return s.get(cached.report()).status != 200 })
	for _, r := range []reply{
		s.get(cached.report()), s.get(cold.report()), s.get("/d/" + cached.ID), s.call("POST", "/api/v1/datasets", readCase("ten.csv")),
		s.call("DELETE", "/api/v1/datasets/"+cold.ID, "", "Authorization", "Bearer "+cold.Token),
	} {
		r.want(t, 503, "cannot reach its database")
		if r.header.Get("Retry-After") == "" {
			t.Errorf("no Retry-After with %s", r.body)
		}
	}
	s.get("/d/sample-tumours").want(t, 200)
	between.set(false)
	s.get(cold.report()).want(t, 200, `"auc":0.7`)
}

// A shared server's disk cannot be filled, so a trigger gives the error that PostgreSQL then would.
func TestAFullPostgreSQLRefusesSavesAndReadingGoesOn(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.db = pgtest.New(t)
	inDatabase(t, s.start().db, `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN IF pg_total_relation_size('chunks') > 3e6 THEN RAISE disk_full; END IF; RETURN NEW; END $$;
		CREATE TRIGGER no_room BEFORE INSERT ON chunks FOR EACH ROW EXECUTE FUNCTION no_room()`)
	s.fillTheDisk(func() { inDatabase(t, s.db, `DROP TRIGGER no_room ON chunks`) })
}

func TestWhatPgDumpWritesRestores(t *testing.T) {
	t.Parallel()
	s, restored := newServer(t), newServer(t)
	s.db, restored.db = pgtest.New(t), pgtest.New(t)
	d, dump := s.start().save(wideRows(4000), keepingAll), filepath.Join(t.TempDir(), "dump")
	for _, command := range [][]string{{"pg_dump", "-Fc", "-f", dump, s.db}, {"pg_restore", "-d", restored.db, dump}} {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	restored.start().wantWhole([]string{d.ID}, s.everyCell(d.ID))
}

func TestVersionsGetTheirOwnNumbersWhateverTheServersIsolation(t *testing.T) {
	t.Parallel()
	location := pgtest.New(t)
	admin := must(pgx.Connect(t.Context(), location))
	defer admin.Close(t.Context())
	must(admin.Exec(t.Context(), `ALTER DATABASE `+admin.Config().Database+` SET default_transaction_isolation = 'repeatable read'`))
	replicas := make([]*server, 3)
	for i := range replicas {
		replicas[i] = newServer(t)
		replicas[i].db = location
		replicas[i].start()
	}
	d := replicas[0].save(modelOfSkill(0.2), skillOptions)
	var saving sync.WaitGroup
	for i := range 18 {
		saving.Go(func() {
			r := replicas[i%3].call("POST", "/api/v1/datasets?follows="+d.ID, modelOfSkill(0.3), "Authorization", "Bearer "+d.Token)
			if r.status != 201 {
				t.Error(r.status, r.body)
			}
		})
	}
	saving.Wait()
	replicas[0].get("/api/v1/datasets/"+d.ID).want(t, 200, `"version":19`)
}
