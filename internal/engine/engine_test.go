package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func generated(cases int) *dataset.Source {
	p := param.DefaultGenerator
	p.Cases = cases
	return must(dataset.Generate(p))
}

func newStore(t *testing.T) *store.Store {
	s := must(store.Open(t.Context(), filepath.Join(t.TempDir(), "roclab.db"), store.Options{}))
	t.Cleanup(func() { s.Close() })
	return s
}

// saveCold saves a source past the engine, so that nothing of it is cached.
func saveCold(t *testing.T, source *dataset.Source) (e *Engine, id string) {
	s := newStore(t)
	return New(s, 1<<30, 1<<30), must(s.Save(t.Context(), source, "token", store.Lineage{}))
}

func visit(t *testing.T, e *Engine, id, view string) (*Session, error) {
	q := query.Read(view)
	return e.Open(WithSecrets(t.Context(), Secrets{Tokens: []string{"token"}}), id, q, param.Parse(q, param.Viewing).View)
}

func TestAColdDatasetLoadsOnce(t *testing.T) {
	t.Parallel()
	e, id := saveCold(t, generated(200_000))
	var visits sync.WaitGroup
	for range 50 {
		visits.Go(func() {
			if s, err := visit(t, e, id, ""); err != nil || s.Data().Rows() != 200_000 {
				t.Error(err)
			}
		})
	}
	visits.Wait()
	if loads := e.Usage().Loads; loads != 3 { // the header, the label and the score
		t.Errorf("loaded %d times", loads)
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

func TestOnlyTheColumnsInUseAreLoaded(t *testing.T) {
	t.Parallel()
	e, id := saveCold(t, wide(100))
	for _, step := range []struct {
		view  string
		loads int64
	}{{"", 3}, {"where=a=1", 4}, {"where=a=2", 4}, {"where=a=2&where=c<50", 5}} {
		must(visit(t, e, id, step.view))
		if loads := e.Usage().Loads; loads != step.loads {
			t.Errorf("%s: %d loads, want %d", step.view, loads, step.loads)
		}
	}
}

func TestManyFiltersKeepToTheBudget(t *testing.T) {
	t.Parallel()
	const budget = 8 << 20
	e := New(newStore(t), budget, 1<<30)
	id := must(e.Save(t.Context(), wide(50_000), "token", store.Lineage{}))
	ranked := func(view string) *analysis.Ranked { return must(visit(t, e, id, view)).data.Ranked }
	first := ranked("where=c>=0")
	for i := range 30 {
		view := fmt.Sprint("where=c>", i)
		newest := ranked(view)
		if cached := e.Usage().CachedBytes; cached > budget || newest != ranked(view) {
			t.Fatalf("%d bytes cached, of %d; or the newest was dropped", cached, budget)
		}
	}
	if ranked("where=c>=0") == first {
		t.Error("the oldest was kept")
	}
	if err := e.Delete(WithSecrets(t.Context(), Secrets{Tokens: []string{"token"}}), id, false); err != nil || e.Usage().CachedBytes != 0 {
		t.Errorf("%d bytes outlive the deletion (%v)", e.Usage().CachedBytes, err)
	}
}

func TestADeletionOutrunsALoad(t *testing.T) {
	t.Parallel()
	e, id := saveCold(t, generated(10))
	must(visit(t, e, id, ""))
	loaded, _ := e.tables.get(id + "/")
	if err := e.Delete(WithSecrets(t.Context(), Secrets{Tokens: []string{"token"}}), id, false); err != nil {
		t.Fatal(err)
	}
	e.tables.add(id+"/", loaded, 0) // the load finishes only now
	if _, err := visit(t, e, id, ""); !problem.Is(err, problem.NotFound) {
		t.Errorf("got %v", err)
	}
}

func TestAWaiterTakesOverFromALoaderWhoLeaves(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := newCache(1 << 30)
		leaving, leave := context.WithCancel(t.Context())
		interrupted := func() (string, int64, error) {
			<-leaving.Done()
			return "", 0, errors.New("interrupted")
		}
		go func() {
			if _, err := getOrLoad(leaving, c, "id", false, interrupted); !errors.Is(err, context.Canceled) {
				t.Errorf("the leaver got %v", err)
			}
		}()
		synctest.Wait()
		go func() {
			got, err := getOrLoad(t.Context(), c, "id", false, func() (string, int64, error) { return "loaded", 0, nil })
			if got != "loaded" {
				t.Errorf("the waiter got %v", err)
			}
		}()
		synctest.Wait()
		leave()
		synctest.Wait()
	})
}

func TestADragMakesNoPassOverTheRows(t *testing.T) {
	t.Parallel()
	e, id := saveCold(t, wide(1000))
	const needs = analysis.NeedCurves | analysis.NeedSlices | analysis.NeedBaseline | analysis.NeedComparisons
	passesAfter := func(view string) int64 {
		must(must(visit(t, e, id, "best=mcc&slice=a&baseline="+id+view)).Results(t.Context(), needs))
		return e.results.loads.Load() + e.ranked.loads.Load()
	}
	before := passesAfter("")
	for _, drag := range []string{"&threshold=0.3", "&threshold=0.6&beta=3&cost_fn=9"} {
		if after := passesAfter(drag); after != before || before == 0 {
			t.Errorf("%s: %d passes became %d", drag, before, after)
		}
	}
}
