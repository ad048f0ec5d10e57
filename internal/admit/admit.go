// Package admit lets heavy work in by its cost, so that memory stays bounded and
// light requests stay quick. It is internal to the application.
package admit

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/roclab/roclab/internal/problem"
)

var busy = problem.Define(problem.Busy, "The server is busy with other large jobs. Try again in a few seconds.")

// Patience is how long work waits for room before it is turned away.
const Patience = 3 * time.Second

// Gate holds a budget of something. A nil one lets all work in.
type Gate struct {
	room     *semaphore.Weighted
	capacity int64
	patience time.Duration
	inUse    atomic.Int64
}

// NewGate makes a gate.
func NewGate(capacity int64, patience time.Duration) *Gate {
	return &Gate{room: semaphore.NewWeighted(capacity), capacity: capacity, patience: patience}
}

// InUse returns how much of the budget is taken.
func (g *Gate) InUse() int64 { return g.inUse.Load() }

// Pass is one piece of work's share of a gate. It belongs to one goroutine.
type Pass struct {
	gate *Gate
	held int64
}

// Enter waits for room. The caller must call Leave on the pass.
func (g *Gate) Enter(ctx context.Context, cost int64) (*Pass, error) {
	p := &Pass{gate: g}
	return p, p.Grow(ctx, cost)
}

// Grow waits for more room. Work that costs more than the whole budget gets the
// whole budget, and so runs alone.
func (p *Pass) Grow(ctx context.Context, cost int64) error {
	g := p.gate
	cost = min(cost, g.capacity-p.held)
	if cost > 0 && !g.room.TryAcquire(cost) {
		waiting, stop := context.WithTimeout(ctx, g.patience)
		defer stop()
		if g.room.Acquire(waiting, cost) != nil {
			return errors.Join(ctx.Err(), busy.With())
		}
	}
	p.held += cost
	g.inUse.Add(cost)
	return nil
}

// Leave gives the room back.
func (p *Pass) Leave() {
	p.gate.room.Release(p.held)
	p.gate.inUse.Add(-p.held)
	p.held = 0
}

// Gates is the budgets of one server.
type Gates struct {
	// Memory counts the bytes of files being read, ranked or loaded.
	Memory *Gate
	// Cores counts jobs that keep a core busy for a moment.
	Cores *Gate
	// Marathons counts those that may do so for minutes: bootstraps and exports.
	Marathons *Gate
}

// NewGates sizes the budgets for this machine.
func NewGates(memory int64) Gates {
	cores := int64(runtime.GOMAXPROCS(0))
	return Gates{NewGate(memory, Patience), NewGate(cores, Patience), NewGate(max(1, cores/2), Patience)}
}

// lightScores is how many scores can be passed over in a few milliseconds.
const lightScores = 100_000

// Compute runs work that passes over this many scores, through the gate unless
// it is light.
func (g *Gate) Compute(ctx context.Context, scores int, work func() error) error {
	if scores <= lightScores {
		return work()
	}
	return g.Do(ctx, 1, work)
}

// Do runs work once there is room for its cost.
func (g *Gate) Do(ctx context.Context, cost int64, work func() error) error {
	if g == nil {
		return work()
	}
	pass, err := g.Enter(ctx, cost)
	if err != nil {
		return err
	}
	defer pass.Leave()
	return work()
}

// Hold runs work that holds some bytes for each of some cells, through the gate unless it is light.
func (g *Gate) Hold(ctx context.Context, cells int, bytesForEach int64, work func() error) error {
	if cells <= lightScores {
		return work()
	}
	return g.Do(ctx, int64(cells)*bytesForEach, work)
}

// Heavy is [Gate.Hold] for work that needs a core too.
func (g Gates) Heavy(ctx context.Context, cells int, bytesForEach int64, work func() error) error {
	return g.Memory.Hold(ctx, cells, bytesForEach, func() error { return g.Cores.Compute(ctx, cells, work) })
}
