package engine

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/internal/engine/work"
)

// Work below these limits takes a few milliseconds, and never waits.
const (
	lightSteps = 100_000
	lightBytes = 2 << 20
)

// door is one request's way to the gates. Every query runs through [ask] or a [batch], and so through it.
type door struct {
	// gates is nil on the command line, where all work is let in.
	gates *gates
	// isWatched means that the request is a page's, whose reader may drag at any moment. What it uses is held in the caches.
	isWatched bool
}

// admit takes a long job's place, memory and a core, always in that order. Work that costs more than
// the whole budget gets the whole budget, and so runs alone.
func (d door) admit(ctx context.Context, cost work.Cost) (leave func(), err error) {
	g := d.gates
	if g == nil {
		return func() {}, nil
	}
	var bytes, cores int64
	if cost.Bytes > lightBytes {
		bytes = max(0, min(cost.Bytes, g.memory.capacity)-reserved(ctx))
	}
	if cost.Steps > lightSteps {
		cores = 1
	}
	first, second := turn{g.memory, bytes}, turn{g.cores, cores}
	if cost.Long { // which may wait for minutes, and so holds no memory meanwhile
		first, second = turn{g.longJobs, cores}, first
	}

	if err := first.take(ctx, first.amount); err != nil {
		return nil, err
	}
	if err := second.take(ctx, second.amount); err != nil {
		first.giveBack(first.amount)
		return nil, err
	}
	return func() {
		second.giveBack(second.amount)
		first.giveBack(first.amount)
	}, nil
}

// turn is what some work needs of one gate.
type turn struct {
	*gate
	amount int64
}

// run does a query's work when there is room for it.
func run[T any](ctx context.Context, d door, q work.Query[T]) (result T, err error) {
	leave, err := d.admit(ctx, q.Cost)
	if err != nil {
		return result, err
	}
	defer leave()
	defer func() {
		// A batch runs on goroutines of its own, where a panic would end the server.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return q.Run(ctx)
}

// caches says where the results about one dataset are kept.
type caches struct {
	// key starts the key of each. That of a saved dataset starts with its id.
	key          string
	large, small *cache
}

func placeOf[T any](s caches, q work.Query[T]) (in *cache, key string) {
	key = s.key + "#" + q.Key
	if q.Large {
		return s.large, key
	}
	return s.small, key
}

// ask returns a query's result from the caches, or else runs it.
func ask[T any](ctx context.Context, d door, s caches, q work.Query[T]) (T, error) {
	if q.Key == "" {
		return run(ctx, d, q)
	}
	in, key := placeOf(s, q)
	if d.isWatched {
		defer in.hold(key)
	}
	load := func() (T, int64, error) {
		result, err := run(ctx, d, q)
		if err != nil || q.Bytes == nil {
			return result, 0, err
		}
		return result, q.Bytes(result), nil
	}
	return getOrLoad(ctx, in, key, reserved(ctx) > 0, load)
}

// batch gathers queries that do not depend on each other, and runs those that must be run side by side.
type batch struct {
	door    door
	missing []func(context.Context) error
}

// add has a query's result put in a place by the time that the batch has run.
func add[T any](b *batch, s caches, q work.Query[T], into *T) {
	in, key := placeOf(s, q)
	if kept, found := in.get(key); found {
		if b.door.isWatched {
			in.hold(key)
		}
		*into = kept.(T)
		return
	}
	b.missing = append(b.missing, func(ctx context.Context) (err error) {
		*into, err = ask(ctx, b.door, s, q)
		return err
	})
}

func (b *batch) run(ctx context.Context) error {
	if len(b.missing) == 0 {
		return nil
	}
	all, ctx := errgroup.WithContext(ctx)
	all.SetLimit(runtime.GOMAXPROCS(0))
	if g := b.door.gates; g != nil {
		all.SetLimit(int(g.cores.capacity)) // with more, a request would queue behind itself
	}
	for _, query := range b.missing {
		all.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return query(ctx)
		})
	}
	return all.Wait()
}
