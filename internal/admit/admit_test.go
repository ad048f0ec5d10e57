package admit

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roclab/roclab/internal/problem"
)

func enter(t *testing.T, g *Gate, cost int64) *Pass {
	t.Helper()
	pass, err := g.Enter(t.Context(), cost)
	if err != nil {
		t.Fatal(err)
	}
	return pass
}

func TestWorkUnderWayNeverCostsMoreThanTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGate(10, time.Hour)
		var running, done atomic.Int64
		var all sync.WaitGroup
		for i := range int64(40) {
			all.Go(func() {
				cost := 1 + i%7
				_ = g.Do(t.Context(), cost, func() error {
					if now := running.Add(cost); now > 10 {
						t.Errorf("%d is in use", now)
					}
					time.Sleep(time.Second)
					running.Add(-cost)
					done.Add(1)
					return nil
				})
			})
		}
		if all.Wait(); done.Load() != 40 || g.InUse() != 0 {
			t.Errorf("%d were done, and %d is still in use", done.Load(), g.InUse())
		}
	})
}

func TestWorkIsTurnedAwayAfterItsPatienceOrWhenItsClientLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start := NewGate(10, Patience), time.Now()
		held := enter(t, g, 6)
		if _, err := g.Enter(t.Context(), 5); !problem.Is(err, problem.Busy) || time.Since(start) != Patience {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		leaving, leave := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, leave)
		if _, err := g.Enter(leaving, 5); !errors.Is(err, context.Canceled) || time.Since(start) != Patience+time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		time.AfterFunc(time.Second, held.Leave)
		if enter(t, g, 5); g.InUse() != 5 {
			t.Errorf("%d is in use", g.InUse())
		}
	})
}

func TestWorkLargerThanTheBudgetRunsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGate(10, Patience)
		pass := enter(t, g, 4)
		if err := pass.Grow(t.Context(), 1000); err != nil || g.InUse() != 10 {
			t.Errorf("got %v, with %d in use", err, g.InUse())
		}
		if _, err := g.Enter(t.Context(), 1); !problem.Is(err, problem.Busy) {
			t.Errorf("other work got %v", err)
		}
		if pass.Leave(); g.InUse() != 0 {
			t.Errorf("%d is still in use", g.InUse())
		}
	})
}

func TestLightWorkAndZeroGatesNeverWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		full, ran := NewGates(1), errors.New("it ran")
		enter(t, full.Memory, 1)
		work := func() error { return ran }
		if err := full.Heavy(t.Context(), lightScores, 8, work); !errors.Is(err, ran) {
			t.Errorf("light work: %v", err)
		}
		if err := full.Heavy(t.Context(), lightScores+1, 8, work); !problem.Is(err, problem.Busy) || full.Cores.InUse() != 0 {
			t.Errorf("heavy work: %v", err)
		}
		if err := (Gates{}).Heavy(t.Context(), 1<<30, 8, work); !errors.Is(err, ran) {
			t.Errorf("with no gates: %v", err)
		}
	})
}
