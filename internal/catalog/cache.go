package catalog

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/roclab/roclab/internal/report"
)

type sized = report.Sized

// cache keeps the most recently used entries within a budget of bytes. The newest
// always stays, or a dataset larger than the budget would load for every drag.
type cache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[string, sized]
	bytes   int64
	budget  int64

	loading singleflight.Group
	loads   atomic.Int64
}

// entryBytes allows for an entry's key and bookkeeping, so that tiny ones add up.
func entryBytes(key string, e sized) int64 { return e.Bytes() + int64(len(key)) + 512 }

func newCache(budget int64) *cache {
	c := &cache{budget: budget}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(key string, e sized) { c.bytes -= entryBytes(key, e) }) // fails only for a size below 1
	return c
}

func (c *cache) get(key string) (sized, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Get(key)
}

func (c *cache) add(key string, e sized) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, e)
	for c.bytes += entryBytes(key, e); c.bytes > c.budget && c.entries.Len() > 1; {
		c.entries.RemoveOldest()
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

// getOrLoad loads a missing entry once, however many ask for it. If the caller
// whose load is running leaves, one of those still waiting takes over.
func getOrLoad[T sized](ctx context.Context, c *cache, key string, load func() (T, error)) (T, error) {
	for {
		if e, ok := c.get(key); ok {
			return e.(T), nil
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
		if e, ok := loaded.(T); ok || !errors.Is(err, context.Canceled) || ctx.Err() != nil {
			return e, err
		}
	}
}
