package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/store"
)

// busyFor is a query that holds its cost for a while.
func busyFor(d time.Duration, cost work.Cost, meanwhile func()) work.Query[work.Done] {
	return work.Query[work.Done]{Cost: cost, Run: func(context.Context) (work.Done, error) {
		meanwhile()
		time.Sleep(d)
		return work.Done{}, nil
	}}
}

const megabyte = 1 << 20

func TestWorkUnderWayNeverCostsMoreThanTheBudget(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		d := door{gates: newGates(100 * megabyte)}
		var all sync.WaitGroup
		var most atomic.Int64
		for i := range int64(40) {
			cost := work.Cost{Bytes: (1 + i%7) * 10 * megabyte}
			note := func() { most.Store(max(most.Load(), d.gates.memory.inUse.Load())) }
			all.Go(func() {
				if _, err := run(t.Context(), d, busyFor(time.Millisecond, cost, note)); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		if most.Load() > 100*megabyte || most.Load() < 70*megabyte || d.gates.memory.inUse.Load() != 0 {
			t.Errorf("%d bytes were in use at once, and %d still are", most.Load(), d.gates.memory.inUse.Load())
		}
	})
}

func TestWorkIsTurnedAwayAfterItsPatienceOrWhenItsClientLeaves(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g, start := newGate(10), time.Now()
		if err := g.take(t.Context(), 6); err != nil {
			t.Fatal(err)
		}
		if err := g.take(t.Context(), 5); !problem.Is(err, problem.Busy) || time.Since(start) != patience {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		leaving, leave := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, leave)
		if err := g.take(leaving, 5); !errors.Is(err, context.Canceled) || time.Since(start) != patience+time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		time.AfterFunc(time.Second, func() { g.giveBack(6) })
		if err := g.take(t.Context(), 5); err != nil || g.inUse.Load() != 5 {
			t.Errorf("got %v, with %d in use", err, g.inUse.Load())
		}
	})
}

func TestWorkLargerThanTheBudgetRunsAloneWhileLightWorkGoesOn(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		d := door{gates: newGates(10 * megabyte)}
		leave := must(d.admit(t.Context(), work.Cost{Bytes: 1000 * megabyte}))
		defer leave()
		heavy := work.Cost{Bytes: lightBytes + 1, Steps: lightSteps + 1}
		if _, err := d.admit(t.Context(), heavy); !problem.Is(err, problem.Busy) || d.gates.cores.inUse.Load() != 0 {
			t.Errorf("heavy work got %v", err)
		}
		if _, err := d.admit(t.Context(), work.Cost{Bytes: lightBytes, Steps: lightSteps}); err != nil {
			t.Errorf("light work got %v", err)
		}
		if _, err := (door{}).admit(t.Context(), heavy); err != nil {
			t.Errorf("work with no gates got %v", err)
		}
	})
}

func TestAnUploadNeverWaitsForTheMemoryThatItHolds(t *testing.T) {
	t.Parallel()
	e := New(newStore(t), 0, 4*megabyte)
	id := must(e.Save(t.Context(), generated(300_000), "token", store.Lineage{}))
	e.forget(id)
	ctx, release := e.WithClaim(t.Context())
	defer release()
	if err := Reserve(ctx, 3*megabyte); err != nil {
		t.Fatal(err)
	}
	q := query.Read("slice=label&baseline=" + id)
	s := must(e.OpenUpload(ctx, generated(100), nil, q, param.Parse(q, param.Viewing).View))
	r, err := s.Results(ctx, analysis.NeedBaseline|analysis.NeedSlices)
	if err != nil || r.Baseline.Then.Data.Rows() != 300_000 {
		t.Errorf("got %v", err)
	}
}
