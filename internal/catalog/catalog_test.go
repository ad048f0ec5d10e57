package catalog

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sized(cases int) *report.Analysis {
	p := param.DefaultGenerator
	p.Cases = cases
	return must(report.Generate(p))
}

func newStore(t *testing.T) *store.Store {
	s := must(store.Open(t.Context(), filepath.Join(t.TempDir(), "roclab.db"), store.Options{}))
	t.Cleanup(func() { s.Close() })
	return s
}

func TestAColdDatasetLoadsOnce(t *testing.T) {
	s := newStore(t)
	id := must(s.Save(t.Context(), sized(200_000).Data, "token"))
	c := New(s, admit.NewGates(1<<30), 1<<30)
	var visits sync.WaitGroup
	for range 50 {
		visits.Go(func() {
			if a, err := c.Open(t.Context(), id); err != nil || a.Data.Rows() != 200_000 {
				t.Error(err)
			}
		})
	}
	if visits.Wait(); c.Loads() != 1 {
		t.Errorf("loaded %d times", c.Loads())
	}
}

func TestTheCacheKeepsToItsBudget(t *testing.T) {
	a := sized(50_000)
	budget := 5 * a.Bytes() / 2
	c := New(newStore(t), admit.NewGates(1<<30), budget)
	var ids []string
	for range 5 {
		if ids = append(ids, must(c.Save(t.Context(), a.Data, "token"))); c.CachedBytes() > budget {
			t.Fatalf("%d bytes cached, of %d", c.CachedBytes(), budget)
		}
	}
	if must(c.Open(t.Context(), ids[4])); c.Loads() != 0 {
		t.Error("the newest was dropped")
	}
	if must(c.Open(t.Context(), ids[0])); c.Loads() != 1 {
		t.Error("the oldest was kept")
	}
}

func TestADeletionOutrunsALoad(t *testing.T) {
	s := newStore(t)
	id := must(s.Save(t.Context(), sized(10).Data, "token"))
	c := New(s, admit.NewGates(1<<30), 1<<30)
	loaded := must(c.load(t.Context(), id))
	if err := c.Delete(t.Context(), id, "token"); err != nil {
		t.Fatal(err)
	}
	c.saved.add(id, loaded) // the load finishes only now
	if _, err := c.Open(t.Context(), id); !problem.Is(err, problem.NotFound) {
		t.Errorf("got %v", err)
	}
}

func TestAWaiterTakesOverFromALoaderWhoLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, want := newCache(1<<30), &entry{analysis: sized(10)}
		leaving, leave := context.WithCancel(t.Context())
		go func() {
			_, err := c.getOrLoad(leaving, "id", func() (*entry, error) { <-leaving.Done(); return nil, errors.New("interrupted") })
			if !errors.Is(err, context.Canceled) {
				t.Errorf("the leaver got %v", err)
			}
		}()
		synctest.Wait()
		go func() {
			if got, err := c.getOrLoad(t.Context(), "id", func() (*entry, error) { return want, nil }); got != want {
				t.Errorf("the waiter got %v", err)
			}
		}()
		synctest.Wait()
		leave()
		synctest.Wait()
	})
}
