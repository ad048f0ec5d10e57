package catalog

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/intake"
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

func generated(cases int) *report.Analysis {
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
	id := must(s.Save(t.Context(), generated(200_000).Data.Source, "token"))
	c := New(s, admit.NewGates(1<<30), 1<<30)
	var visits sync.WaitGroup
	for range 50 {
		visits.Go(func() {
			if a, err := c.Open(t.Context(), id, param.View{}); err != nil || a.Data.Rows() != 200_000 {
				t.Error(err)
			}
		})
	}
	if visits.Wait(); c.Loads() != 3 { // the header, the label and the score
		t.Errorf("loaded %d times", c.Loads())
	}
}

// wide has a label, a score, and a column for each of three filters.
func wide(rows int) *dataset.Source {
	var file strings.Builder
	file.WriteString("label,score,a,b,c\n")
	for i := range rows {
		fmt.Fprintf(&file, "%d,0.%d,%d,%d,%d\n", i%2, i, i%3, i%5, i)
	}
	o := intake.Options{KeepWhatFits: true}
	return must(intake.Read(context.Background(), strings.NewReader(file.String()), o)).Source
}

func where(conditions ...string) param.View {
	return param.View{Choice: param.Choice{Where: conditions}}
}

func TestOnlyTheColumnsInUseAreLoaded(t *testing.T) {
	s := newStore(t)
	id := must(s.Save(t.Context(), wide(100), "token"))
	c := New(s, admit.NewGates(1<<30), 1<<30)
	for i, step := range []struct {
		view  param.View
		loads int64
	}{{where(), 3}, {where("a=1"), 4}, {where("a=2"), 4}, {where("a=2", "c<50"), 5}} {
		if must(c.Open(t.Context(), id, step.view)); c.Loads() != step.loads {
			t.Errorf("step %d: %d loads, want %d", i, c.Loads(), step.loads)
		}
	}
}

func TestManyFiltersKeepToTheBudget(t *testing.T) {
	const budget = 8 << 20
	c := New(newStore(t), admit.NewGates(1<<30), budget)
	id := must(c.Save(t.Context(), wide(50_000), "token"))
	first := must(c.Open(t.Context(), id, where("c>=0")))
	for i := range 30 {
		view := where(fmt.Sprint("c>", i))
		if a := must(c.Open(t.Context(), id, view)); c.CachedBytes() > budget || a != must(c.Open(t.Context(), id, view)) {
			t.Fatalf("%d bytes cached, of %d; or the newest was dropped", c.CachedBytes(), budget)
		}
	}
	if must(c.Open(t.Context(), id, where("c>=0"))) == first {
		t.Error("the oldest was kept")
	}
	if err := c.Delete(t.Context(), id, "token"); err != nil || c.CachedBytes() != 0 {
		t.Errorf("%d bytes outlive the deletion (%v)", c.CachedBytes(), err)
	}
}

func TestADeletionOutrunsALoad(t *testing.T) {
	s := newStore(t)
	id := must(s.Save(t.Context(), generated(10).Data.Source, "token"))
	c := New(s, admit.NewGates(1<<30), 1<<30)
	must(c.Open(t.Context(), id, param.View{}))
	loaded, _ := c.ranked.get(id + "/")
	if err := c.Delete(t.Context(), id, "token"); err != nil {
		t.Fatal(err)
	}
	c.ranked.add(id+"/", loaded) // the load finishes only now
	if _, err := c.Open(t.Context(), id, param.View{}); !problem.Is(err, problem.NotFound) {
		t.Errorf("got %v", err)
	}
}

func TestAWaiterTakesOverFromALoaderWhoLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, want := newCache(1<<30), &entry{Analysis: generated(10)}
		leaving, leave := context.WithCancel(t.Context())
		go func() {
			_, err := getOrLoad(leaving, c, "id", func() (*entry, error) { <-leaving.Done(); return nil, errors.New("interrupted") })
			if !errors.Is(err, context.Canceled) {
				t.Errorf("the leaver got %v", err)
			}
		}()
		synctest.Wait()
		go func() {
			if got, err := getOrLoad(t.Context(), c, "id", func() (*entry, error) { return want, nil }); got != want {
				t.Errorf("the waiter got %v", err)
			}
		}()
		synctest.Wait()
		leave()
		synctest.Wait()
	})
}
