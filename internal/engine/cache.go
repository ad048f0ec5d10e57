package engine

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/roclab/roclab/internal/problem"
)

// cache keeps the most recently used values within a budget of bytes. The newest
// always stays, or a dataset larger than the budget would load for every drag.
type cache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[string, *entry]
	bytes   int64
	budget  int64
	loading singleflight.Group
	loads   atomic.Int64
}

type entry struct {
	value any
	bytes int64
	// heldUntil is when a page that uses it may have been left.
	heldUntil time.Time
}

func newCache(budget int64) *cache {
	c := &cache{budget: budget}
	onRemoval := func(_ string, e *entry) { c.bytes -= e.bytes }
	c.entries, _ = simplelru.NewLRU(math.MaxInt, onRemoval) // fails only for a size below 1
	return c
}

func (c *cache) get(key string) (any, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e, found := c.entries.Get(key); found {
		return e.value, true
	}
	return nil, false
}

// hold keeps an entry for a while, in preference to any that is not held. Recency alone would not: a few large
// entries can be added between two moves, and a move whose reply is cached touches nothing else.
func (c *cache) hold(key string) {
	const pause = time.Minute
	c.mu.Lock()
	defer c.mu.Unlock()
	if e, found := c.entries.Peek(key); found {
		e.heldUntil = time.Now().Add(pause)
	}
}

func (c *cache) add(key string, value any, bytes int64) {
	const bookkeeping = 512 // so that tiny values add up too
	bytes += int64(len(key)) + bookkeeping

	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, &entry{value: value, bytes: bytes})
	c.bytes += bytes
	// Held entries go round to the back once, so they are dropped only when no other is left.
	for unseen := c.entries.Len(); c.bytes > c.budget && c.entries.Len() > 1; unseen-- {
		oldest, e, _ := c.entries.GetOldest()
		if oldest == key || unseen > 0 && time.Now().Before(e.heldUntil) {
			c.entries.Get(oldest)
		} else {
			c.entries.Remove(oldest)
		}
	}
}

// removeAll removes the entries whose keys start with prefix.
func (c *cache) removeAll(prefix string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range c.entries.Keys() {
		if strings.HasPrefix(key, prefix) {
			c.entries.Remove(key)
		}
	}
}

func (c *cache) size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}

// getOrLoad loads a missing value once, however many ask for it.
//
// If the caller whose load is running leaves, one of those still waiting takes over. So does one that holds memory
// when the load is turned away, since that memory may be what the load was waiting for.
func getOrLoad[T any](ctx context.Context, c *cache, key string, holdsMemory bool, load func() (T, int64, error)) (T, error) {
	for {
		if value, found := c.get(key); found {
			return value.(T), nil
		}
		isOwnLoad := false
		loaded, err, _ := c.loading.Do(key, func() (any, error) {
			isOwnLoad = true
			if value, found := c.get(key); found {
				return value, nil
			}
			value, bytes, err := load()
			if err != nil {
				return nil, errors.Join(err, ctx.Err())
			}
			c.loads.Add(1)
			c.add(key, value, bytes)
			return value, nil
		})
		mayDoBetter := errors.Is(err, context.Canceled) || holdsMemory && problem.Is(err, problem.Busy)
		if isOwnLoad || !mayDoBetter || ctx.Err() != nil {
			value, _ := loaded.(T)
			return value, err
		}
	}
}
