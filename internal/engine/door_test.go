package engine

import (
	"context"
	"errors"
	"fmt"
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

func TestAQueuedJobWaitsItsTurnAndHoldsNoMemoryMeanwhile(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		e := &Engine{gates: newGates(100 * megabyte)}
		d, long := door{gates: e.gates}, work.Cost{Bytes: 10 * megabyte, Steps: lightSteps + 1, Long: true}
		var waits, served atomic.Int64
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				ctx, leave := e.Queue(t.Context(), func() { waits.Add(1) })
				defer leave()
				_, err := run(ctx, d, busyFor(10*time.Second, long, func() {
					if held := e.gates.memory.inUse.Load(); held > e.gates.longJobs.capacity*long.Bytes {
						t.Errorf("%d bytes are held", held)
					}
				}))
				if err == nil {
					served.Add(1)
				}
			})
		}
		all.Wait()
		if served.Load() != 8 || waits.Load() != max(0, 8-e.gates.longJobs.capacity) {
			t.Errorf("%d were served, and %d told to wait", served.Load(), waits.Load())
		}
	})
}

func TestWhatIsBeingDraggedLeavesTheCacheLast(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := newCache(3*megabyte + 5000)
		fill := func() bool {
			for i := range 10 {
				c.add(fmt.Sprint("filter ", i), i, megabyte)
			}
			return c.entries.Contains("dragged")
		}
		c.add("dragged", 0, megabyte)
		c.hold("dragged")
		if !fill() || c.size() > c.budget {
			t.Errorf("the cache has %v", c.entries.Keys())
		}
		if time.Sleep(2 * time.Minute); fill() {
			t.Error("it is held for ever")
		}
		c.hold("filter 9")
		if c.add("huge", 0, 5*megabyte); c.entries.Len() != 1 || !c.entries.Contains("huge") {
			t.Errorf("the cache has %v", c.entries.Keys())
		}
	})
}
