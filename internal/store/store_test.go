package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/table"
)

// engines gives the location of a new, empty database. The build tag postgres
// adds a real PostgreSQL server, and the same tests then run on both.
var engines = map[string]func(*testing.T) string{
	"SQLite": func(t *testing.T) string { return filepath.Join(t.TempDir(), "new folder", "a?b#c%.db") },
}

func onEachEngine(t *testing.T, test func(t *testing.T, location string)) {
	for name, newDatabase := range engines {
		t.Run(name, func(t *testing.T) { test(t, newDatabase(t)) })
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, location string, o Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), location, o)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func save(t *testing.T, s *Store, d *dataset.Source) string {
	t.Helper()
	id, err := s.Save(t.Context(), d, "token", Lineage{})
	check(t, err)
	return id
}

func wantCode(t *testing.T, err error, code problem.Code) {
	t.Helper()
	if !problem.Is(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

func fromFile(text, options string) *dataset.Source {
	u, err := intake.Read(context.Background(), strings.NewReader(text), intake.OptionsOf(param.Parse(query.Read(options), param.Saving)))
	if err != nil {
		panic(err)
	}
	return u.Source
}

func everyField() *dataset.Source {
	return fromFile("Trial\noutcome,a,b,w,site,day,ok,id\nGood,0.1,1,0,south,2026-03-01 07:00:00.5,true,007\n\n"+
		"Poor,5e-324,0.30000000000000004,1,north,,FALSE,12345678901234567890\nTotal,1,1,1,,,,\n"+
		"Good,-1.7976931348623157e308,NA,2.5,NA,1901-12-31,,x\n",
		"name=%27)%3B DROP TABLE datasets%3B -- 模型&positive=Poor&score=a&score=b&weight=w&group=site&missing=each&keep=*")
}

func severalChunks() *dataset.Source {
	scores := make([]float64, 250_000)
	for i := range scores {
		scores[i] = float64(i) / 7
	}
	s := dataset.FromClasses("large", "positive",
		dataset.Scores{Name: "score", ByClass: dataset.ByClass[float64]{scores[1000:], scores[:1000]}})
	s.Table.Reading.Format = i18n.Verbatim("made up")
	return s
}

// whole is all that a source holds, in a form that can be compared.
type whole struct {
	Header string
	Cells  [][]table.Value
	Lines  table.Lines
}

func loadWhole(ctx context.Context, s *dataset.Source) (w whole, err error) {
	header, _ := json.Marshal(s)
	if w.Lines, err = s.Table.Lines(ctx); err != nil {
		return w, err
	}
	w.Header, w.Lines = string(header), append(table.Lines{}, w.Lines...)
	for _, info := range s.Table.Columns {
		c, err := s.Table.Column(ctx, info.Position)
		if err != nil {
			return w, err
		}
		cells := make([]table.Value, c.Rows())
		for row := range cells {
			cells[row] = c.At(row)
		}
		w.Cells = append(w.Cells, cells)
	}
	return w, nil
}

func wantStored(t *testing.T, s *Store, id string, source *dataset.Source) {
	t.Helper()
	loaded, err := s.Load(t.Context(), id)
	check(t, err)
	got, err := loadWhole(t.Context(), loaded)
	check(t, err)
	want, _ := loadWhole(t.Context(), source)
	if diff := cmp.Diff(want, got, cmp.Comparer(slices.Equal[[]table.Value])); diff != "" {
		t.Errorf("%.1000s", diff)
	}
}

func TestADatasetComesBackWholeAfterARestart(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, location string) {
		first := open(t, location, Options{})
		small, large := save(t, first, everyField()), save(t, first, severalChunks())
		check(t, first.Close())
		for _, o := range []Options{{}, {ReadOnly: true}} {
			s := open(t, location, o)
			wantStored(t, s, small, everyField())
			wantStored(t, s, large, severalChunks())
			if entries, err := s.List(t.Context()); err != nil || len(entries) != 2 || entries[0].Rows+entries[1].Rows != 250_003 {
				t.Errorf("listed %v, %v", entries, err)
			}
		}
	})
}

func TestOnlyTheTokenDeletes(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, location string) {
		s := open(t, location, Options{})
		id := save(t, s, severalChunks())
		wantCode(t, s.deleteOne(t.Context(), id, "other"), problem.Forbidden)
		wantCode(t, open(t, location, Options{ReadOnly: true}).deleteOne(t.Context(), id, "token"), problem.Forbidden)
		check(t, s.deleteOne(t.Context(), id, "token"))
		wantCode(t, s.deleteOne(t.Context(), id, "token"), problem.NotFound)
		_, err := s.Load(t.Context(), id)
		wantCode(t, err, problem.NotFound)
		var chunks int
		check(t, s.db.QueryRow(`SELECT COUNT(*) FROM chunks`).Scan(&chunks))
		if chunks != 0 {
			t.Errorf("%d chunks are left", chunks)
		}
	})
}

func TestTheLimitHoldsUnderConcurrentSaves(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, location string) {
		o := Options{MaxBytes: 5 << 20} // room for two
		replicas := []*Store{open(t, location, o), open(t, location, o)}
		var saves sync.WaitGroup
		for i := range 6 {
			saves.Go(func() {
				if _, err := replicas[i%2].Save(t.Context(), severalChunks(), "token", Lineage{}); err != nil {
					wantCode(t, err, problem.StoreFull)
				}
			})
		}
		saves.Wait()
		if entries, err := replicas[0].List(t.Context()); err != nil || len(entries) != 2 {
			t.Errorf("%d saved, %v", len(entries), err)
		}
	})
}

func TestACancelledSaveLeavesNothing(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, location string) {
		s := open(t, location, Options{})
		ctx, cancel := context.WithCancel(t.Context())
		err := s.write(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, insertDataset, NewSecret(), "half", 1, 0, []byte{1}, 1, 8, 0)
			cancel()
			return err
		})
		if entries, _ := s.List(t.Context()); err == nil || len(entries) != 0 {
			t.Errorf("got %v and %v", err, entries)
		}
		wantStored(t, s, save(t, s, everyField()), everyField())
	})
}

func TestDamageIsCaught(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, location string) {
		s := open(t, location, Options{})
		id := save(t, s, everyField())
		wantDamaged := func(statement string, args ...any) {
			t.Helper()
			_, err := s.db.Exec(statement, args...)
			check(t, err)
			loaded, err := s.Load(t.Context(), id)
			if err == nil {
				_, err = loadWhole(t.Context(), loaded)
			}
			wantCode(t, err, problem.Damaged)
		}
		const change = `UPDATE chunks SET data = $1 WHERE position = $2`
		for position := range 2 + len(everyField().Table.Columns) {
			var good []byte
			check(t, s.db.QueryRow(`SELECT data FROM chunks WHERE position = $1`, position).Scan(&good))
			for at := 0; at < len(good); at += 1 + len(good)/20 {
				bad := bytes.Clone(good)
				bad[at] ^= 1
				wantDamaged(change, bad, position)
			}
			wantDamaged(change, good[:len(good)-1], position)
			_, err := s.db.Exec(change, good, position)
			check(t, err)
		}
		wantDamaged(`DELETE FROM chunks WHERE position = 3`)
		wantDamaged(`DELETE FROM chunks`)
		wantDamaged(`UPDATE datasets SET encoding = 99`)
		check(t, s.deleteOne(t.Context(), id, "token"))
	})
}

func TestAColumnOfADeletedDatasetIsGoneNotDamaged(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, location string) {
		s := open(t, location, Options{})
		id := save(t, s, everyField())
		loaded, err := s.Load(t.Context(), id)
		check(t, errors.Join(err, s.deleteOne(t.Context(), id, "token")))
		_, err = loaded.Table.Column(t.Context(), 1)
		wantCode(t, err, problem.NotFound)
	})
}

func TestNoEnglishIsStored(t *testing.T) {
	t.Parallel()
	source := everyField()
	s := open(t, filepath.Join(t.TempDir(), "roclab.db"), Options{})
	var header string
	check(t, s.db.QueryRow(`SELECT data FROM chunks WHERE dataset_id = $1 AND position = 0`, save(t, s, source)).Scan(&header))
	reading := source.Table.Reading
	for _, worded := range []string{"comma-separated text", "header on line", reading.Dropped[0].Reason.String()} {
		if strings.Contains(header, worded) || !strings.Contains(reading.Format.String()+reading.Dropped[0].Reason.String(), worded) {
			t.Errorf("%q is stored, or is not said: %s", worded, header)
		}
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, location string) {
		s := open(t, location, Options{})
		_, err := s.db.Exec(`INSERT INTO ` + versionTable + ` (version_id, is_applied) VALUES (99, true)`)
		check(t, errors.Join(err, s.Close()))
		before, _ := os.ReadFile(location) // PostgreSQL has no file to compare
		if _, err := Open(t.Context(), location, Options{}); err == nil || !strings.Contains(err.Error(), "newer roclab") {
			t.Errorf("got %v", err)
		}
		if after, _ := os.ReadFile(location); !bytes.Equal(before, after) {
			t.Error("the file changed")
		}
	})
}

func TestABackupRestores(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, location string) {
		s := open(t, location, Options{})
		small, large := save(t, s, everyField()), save(t, s, severalChunks())
		backup := filepath.Join(t.TempDir(), "backup.db")
		check(t, open(t, location, Options{ReadOnly: true}).Backup(t.Context(), backup))
		if s.Backup(t.Context(), backup) == nil {
			t.Error("a backup replaced a file")
		}
		restored := open(t, backup, Options{})
		wantStored(t, restored, small, everyField())
		wantStored(t, restored, large, severalChunks())
		check(t, restored.deleteOne(t.Context(), small, "token"))
	})
}

func TestSQLiteFilesKeepNoTokenAndNothingDeleted(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := open(t, filepath.Join(folder, "roclab.db"), Options{})
	holds := func(text string) bool { return filesHold(t, folder, text) }
	token := NewSecret()
	id, err := s.Save(t.Context(), everyField(), token, Lineage{})
	check(t, err)
	if holds(token) || !holds("south") {
		t.Error("the files should hold the data, and not the token")
	}
	check(t, s.deleteOne(t.Context(), id, token))
	if holds("south") {
		t.Error("deleted data is still on the disk")
	}
}

func filesHold(t *testing.T, folder, text string) (found bool) {
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		check(t, err)
		found = found || bytes.Contains(content, []byte(text))
	}
	return found
}

func TestADeleteDuringALongReadHoldsUpNothingAndIsErasedAfterIt(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := open(t, filepath.Join(folder, "roclab.db"), Options{})
	id := save(t, s, everyField())
	err := open(t, filepath.Join(folder, "roclab.db"), Options{ReadOnly: true}).read(t.Context(), id, func(*sql.Tx, stored) error {
		// Waiting for this read would outlast the deadline.
		ctx, stop := context.WithTimeout(t.Context(), 20*time.Second)
		defer stop()
		check(t, s.deleteOne(ctx, id, "token"))
		_, err := s.Save(ctx, severalChunks(), "token", Lineage{})
		if !filesHold(t, folder, "south") {
			t.Error("the read has lost its data")
		}
		return err
	})
	check(t, err)
	for deadline := time.Now().Add(time.Minute); filesHold(t, folder, "south"); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("deleted data is still on the disk")
		}
	}
}

func TestAnotherProgramsSQLiteFileIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	location := filepath.Join(t.TempDir(), "other.db")
	other, err := sql.Open("sqlite", location)
	check(t, err)
	_, err = other.Exec(`CREATE TABLE datasets (title TEXT)`)
	check(t, errors.Join(err, other.Close()))
	if _, err := Open(t.Context(), location, Options{}); !errors.Is(err, errNamesTaken) || filesHold(t, filepath.Dir(location), versionTable) {
		t.Errorf("got %v", err)
	}
}

func (s *Store) deleteOne(ctx context.Context, id, token string) error {
	_, err := s.Delete(ctx, id, &token, false)
	return err
}
