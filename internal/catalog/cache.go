package catalog

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/roclab/roclab/internal/report"
)

// entry is a cached analysis, and when the store last said that it exists.
type entry struct {
	analysis  *report.Analysis
	confirmed atomic.Pointer[moment]
}

// cache keeps the most recently used entries within a budget of bytes. The newest
// always stays, or a dataset larger than the budget would load for every drag.
type cache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[string, *entry]
	bytes   int64
	budget  int64

	loading singleflight.Group
	loads   atomic.Int64
}

func newCache(budget int64) *cache {
	c := &cache{budget: budget}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ string, e *entry) { c.bytes -= e.analysis.Bytes() }) // fails only for a size below 1
	return c
}

func (c *cache) get(key string) (*entry, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Get(key)
}

func (c *cache) add(key string, e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, e)
	for c.bytes += e.analysis.Bytes(); c.bytes > c.budget && c.entries.Len() > 1; {
		c.entries.RemoveOldest()
	}
}

func (c *cache) remove(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
}

func (c *cache) size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}

// getOrLoad loads a missing entry once, however many ask for it. If the caller
// whose load is running leaves, one of those still waiting takes over.
func (c *cache) getOrLoad(ctx context.Context, key string, load func() (*entry, error)) (*entry, error) {
	for {
		if e, ok := c.get(key); ok {
			return e, nil
		}
		loaded, err, _ := c.loading.Do(key, func() (any, error) {
			if e, ok := c.get(key); ok {
				return e, nil
			}
			e, err := load()
			if err != nil {
				return nil, errors.Join(err, ctx.Err())
			}
			c.loads.Add(1)
			c.add(key, e)
			return e, nil
		})
		if e, ok := loaded.(*entry); ok {
			return e, nil
		}
		if !errors.Is(err, context.Canceled) || ctx.Err() != nil {
			return nil, err
		}
	}
}
