package engine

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

// patience is how long work waits for room before it is turned away, and longPatience that of a request in the queue.
const patience, longPatience = 3 * time.Second, 3 * time.Minute

type queuedKey struct{}

// Queue lets a request wait its turn, and calls onWait whenever it has to. The queue is short, since each holds its ranking.
// A request that holds memory is left out, as the work ahead may be waiting for that.
func (e *Engine) Queue(ctx context.Context, onWait func()) (_ context.Context, leave func()) {
	if reserved(ctx) > 0 || !e.gates.queue.TryAcquire(1) {
		return ctx, func() {}
	}
	return context.WithValue(ctx, queuedKey{}, onWait), func() { e.gates.queue.Release(1) }
}

// gate holds a budget of something, such as bytes or cores.
type gate struct {
	room     *semaphore.Weighted
	capacity int64
	inUse    atomic.Int64
}

func newGate(capacity int64) *gate {
	return &gate{room: semaphore.NewWeighted(capacity), capacity: capacity}
}

// take waits for room. The amount must be no more than the capacity.
func (g *gate) take(ctx context.Context, amount int64) error {
	if amount > 0 && !g.room.TryAcquire(amount) {
		limit := patience
		if onWait, isQueued := ctx.Value(queuedKey{}).(func()); isQueued {
			onWait()
			limit = longPatience
		}
		waiting, stop := context.WithTimeout(ctx, limit)
		defer stop()
		if g.room.Acquire(waiting, amount) != nil {
			return errors.Join(ctx.Err(), busy.With())
		}
	}
	g.inUse.Add(amount)
	return nil
}

// wait is take for work that has begun, and so cannot be turned away.
func (g *gate) wait(ctx context.Context, amount int64) error {
	err := g.room.Acquire(ctx, amount)
	if err == nil {
		g.inUse.Add(amount)
	}
	return err
}

// addTo takes more for a holder, up to the whole budget.
func (g *gate) addTo(ctx context.Context, held *atomic.Int64, amount int64) error {
	amount = min(amount, g.capacity-held.Load())
	err := g.take(ctx, amount)
	if err == nil {
		held.Add(amount)
	}
	return err
}

func (g *gate) giveBack(amount int64) {
	g.inUse.Add(-amount)
	g.room.Release(amount)
}

// gates is the budgets of one server. They keep its memory bounded, and its light requests quick.
type gates struct {
	// memory counts the bytes of files that are being read, ranked or loaded.
	memory *gate
	// disk counts the bytes of uploads and downloads that are on their way.
	disk *gate
	// cores counts the jobs that keep a core busy for a moment, and longJobs those that may do so for minutes.
	cores, longJobs *gate
	queue           *semaphore.Weighted
}

func newGates(memory int64) *gates {
	const diskForMemory, queueLength = 8, 16
	cores := int64(runtime.GOMAXPROCS(0))
	return &gates{
		memory:   newGate(memory),
		disk:     newGate(diskForMemory * max(memory, 1<<30)),
		queue:    semaphore.NewWeighted(queueLength),
		cores:    newGate(cores),
		longJobs: newGate(max(1, cores/2)),
	}
}
