package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/problem"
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

func save(t *testing.T, s *Store, d *dataset.Dataset) string {
	t.Helper()
	id, err := s.Save(t.Context(), d, "token")
	check(t, err)
	return id
}

func wantCode(t *testing.T, err error, code problem.Code) {
	t.Helper()
	if !problem.Is(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

func everyField() *dataset.Dataset {
	return &dataset.Dataset{
		Name: "'); DROP TABLE datasets; -- 模型", Label: "outcome", Positive: "Poor",
		Models: []dataset.Model{
			{Name: "a", Scores: dataset.ByClass[float64]{{0.1, -math.MaxFloat64}, {5e-324}}},
			{Name: "b", Scores: dataset.ByClass[float64]{{1, 2}, {0.30000000000000004}}},
		},
		Weight: "w", Weights: dataset.ByClass[float64]{{0, 2.5}, {1}},
		Group: "site", GroupNames: []string{"north", "south"}, Groups: dataset.ByClass[uint8]{{1, 0}, {1}},
		Reading: dataset.Reading{
			Format: "JSON", Skipped: []dataset.Skip{{Reason: "no value", Count: 9, Lines: []int{2, 3}}}, Notes: []dataset.Note{{Code: "c", Message: "m"}},
		},
	}
}

func severalChunks() *dataset.Dataset {
	scores := make([]float64, 300_000)
	for i := range scores {
		scores[i] = float64(i) / 7
	}
	return &dataset.Dataset{Name: "large", Models: []dataset.Model{{Name: "score", Scores: dataset.ByClass[float64]{scores[1000:], scores[:1000]}}}}
}

func wantStored(t *testing.T, s *Store, id string, want *dataset.Dataset) {
	t.Helper()
	got, err := s.Load(t.Context(), id)
	check(t, err)
	if diff := cmp.Diff(want, got, cmp.Comparer(slices.Equal[[]float64])); diff != "" {
		t.Errorf("%.1000s", diff)
	}
}

func TestADatasetComesBackWholeAfterARestart(t *testing.T) {
	onEachEngine(t, func(t *testing.T, location string) {
		first := open(t, location, Options{})
		small, large := save(t, first, everyField()), save(t, first, severalChunks())
		check(t, first.Close())
		for _, o := range []Options{{}, {ReadOnly: true}} {
			s := open(t, location, o)
			wantStored(t, s, small, everyField())
			wantStored(t, s, large, severalChunks())
			if entries, err := s.List(t.Context()); err != nil || len(entries) != 2 || entries[0].Rows+entries[1].Rows != 300_003 {
				t.Errorf("listed %v, %v", entries, err)
			}
		}
	})
}

func TestOnlyTheTokenDeletes(t *testing.T) {
	onEachEngine(t, func(t *testing.T, location string) {
		s := open(t, location, Options{})
		id := save(t, s, severalChunks())
		wantCode(t, s.Delete(t.Context(), id, "other"), problem.Forbidden)
		wantCode(t, open(t, location, Options{ReadOnly: true}).Delete(t.Context(), id, "token"), problem.Forbidden)
		check(t, s.Delete(t.Context(), id, "token"))
		wantCode(t, s.Delete(t.Context(), id, "token"), problem.NotFound)
		_, err := s.Load(t.Context(), id)
		wantCode(t, err, problem.NotFound)
		var chunks int
		if check(t, s.db.QueryRow(`SELECT COUNT(*) FROM chunks`).Scan(&chunks)); chunks != 0 {
			t.Errorf("%d chunks are left", chunks)
		}
	})
}

func TestTheLimitHoldsUnderConcurrentSaves(t *testing.T) {
	onEachEngine(t, func(t *testing.T, location string) {
		o := Options{MaxBytes: 5 << 20} // room for two
		replicas := []*Store{open(t, location, o), open(t, location, o)}
		var saves sync.WaitGroup
		for i := range 6 {
			saves.Go(func() {
				if _, err := replicas[i%2].Save(t.Context(), severalChunks(), "token"); err != nil {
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
	onEachEngine(t, func(t *testing.T, location string) {
		s := open(t, location, Options{})
		id := save(t, s, everyField())
		var good []byte
		check(t, s.db.QueryRow(`SELECT data FROM chunks`).Scan(&good))
		wantDamaged := func(statement string, args ...any) {
			t.Helper()
			_, err := s.db.Exec(statement, args...)
			check(t, err)
			_, err = s.Load(t.Context(), id)
			wantCode(t, err, problem.Damaged)
		}
		for at := 0; at < len(good); at += 7 {
			bad := bytes.Clone(good)
			bad[at] ^= 1
			wantDamaged(`UPDATE chunks SET data = $1`, bad)
		}
		wantDamaged(`UPDATE chunks SET data = $1`, good[:len(good)-1])
		wantDamaged(`DELETE FROM chunks`)
		wantDamaged(`UPDATE datasets SET encoding = 99`)
		check(t, s.Delete(t.Context(), id, "token"))
	})
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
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
		check(t, restored.Delete(t.Context(), small, "token"))
	})
}

func TestSQLiteFilesKeepNoTokenAndNothingDeleted(t *testing.T) {
	folder := t.TempDir()
	s := open(t, filepath.Join(folder, "roclab.db"), Options{})
	holds := func(text string) (found bool) {
		files, _ := filepath.Glob(filepath.Join(folder, "*"))
		for _, file := range files {
			content, err := os.ReadFile(file)
			check(t, err)
			found = found || bytes.Contains(content, []byte(text))
		}
		return found
	}
	token := NewSecret()
	id, err := s.Save(t.Context(), everyField(), token)
	if check(t, err); holds(token) || !holds("south") {
		t.Error("the files should hold the data, and not the token")
	}
	if check(t, s.Delete(t.Context(), id, token)); holds("south") {
		t.Error("deleted data is still on the disk")
	}
}
