// Package catalog finds the ranked dataset for an id, whether it is generated,
// shipped or saved. It is internal to the application.
package catalog

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/metrics/simulate"
)

var builtIn = problem.Define(problem.Forbidden, "delete.built_in", "This dataset is part of roclab and cannot be deleted.")

// trustFor is how long a cached dataset is served without asking the store
// whether another replica or the operator has deleted it.
const trustFor = 2 * time.Second

// moment is a time, and how many deletions this server had made by then.
type moment struct {
	time      time.Time
	deletions int64
}

// Catalog is safe for concurrent use.
type Catalog struct {
	store *store.Store
	gates admit.Gates
	// Two caches keep a moving slider from pushing out the saved datasets.
	saved, generated *cache
	deletions        atomic.Int64
}

// New makes a catalog that keeps about cacheBytes of ranked datasets in memory.
func New(s *store.Store, gates admit.Gates, cacheBytes int64) *Catalog {
	forGenerated := cacheBytes / 16
	return &Catalog{store: s, gates: gates, saved: newCache(cacheBytes - forGenerated), generated: newCache(forGenerated)}
}

func (c *Catalog) now() *moment { return &moment{time.Now(), c.deletions.Load()} }

// Generate returns a synthetic dataset.
func (c *Catalog) Generate(ctx context.Context, p simulate.Params) (*report.Analysis, error) {
	e, err := c.generated.getOrLoad(ctx, param.GeneratorQuery(p), func() (*entry, error) {
		e := &entry{}
		return e, c.gates.Cores.Compute(ctx, p.Cases, func() (err error) {
			e.analysis, err = report.Generate(p)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return e.analysis, nil
}

// Open returns a shipped or saved dataset.
func (c *Catalog) Open(ctx context.Context, id string) (*report.Analysis, error) {
	if sample, ok := samples.Find(id); ok {
		return sample, nil
	}
	e, err := c.saved.getOrLoad(ctx, id, func() (*entry, error) { return c.load(ctx, id) })
	if err != nil {
		return nil, err
	}
	if last := e.confirmed.Load(); time.Since(last.time) > trustFor || last.deletions != c.deletions.Load() {
		asked := c.now()
		if _, err := c.store.Describe(ctx, id); err != nil {
			if problem.Is(err, problem.NotFound) {
				c.saved.remove(id)
			}
			return nil, err
		}
		e.confirmed.Store(asked)
	}
	return e.analysis, nil
}

func (c *Catalog) load(ctx context.Context, id string) (*entry, error) {
	e := &entry{}
	e.confirmed.Store(c.now())
	stored, err := c.store.Describe(ctx, id)
	if err != nil {
		return nil, err
	}
	const copies = 3 // as stored, sorted, and room to sort in
	return e, c.gates.Memory.Do(ctx, copies*max(stored.Size, 0), func() error {
		data, err := c.store.Load(ctx, id)
		if err == nil {
			e.analysis, err = report.Analyse(data)
		}
		return err
	})
}

// Save stores a dataset, ranking it meanwhile for the visit that will follow.
func (c *Catalog) Save(ctx context.Context, data *dataset.Dataset, deleteToken string) (string, error) {
	e := &entry{}
	e.confirmed.Store(c.now())
	var ranking errgroup.Group
	ranking.Go(func() (err error) {
		e.analysis, err = report.Analyse(data)
		return err
	})
	id, err := c.store.Save(ctx, data, deleteToken)
	if ranked := ranking.Wait() == nil; err == nil && ranked {
		c.saved.add(id, e)
	}
	return id, err
}

// Deletable returns the name of a dataset that its token could delete. It does not
// load the dataset, so a damaged one can be deleted too.
func (c *Catalog) Deletable(ctx context.Context, id string) (name string, err error) {
	if _, shipped := samples.Find(id); shipped || id == report.DemoID {
		return "", builtIn.With()
	}
	if err := c.Writable(); err != nil {
		return "", err
	}
	e, err := c.store.Describe(ctx, id)
	return e.Name, err
}

// Delete removes a saved dataset, from this server's memory too.
func (c *Catalog) Delete(ctx context.Context, id, token string) error {
	if _, err := c.Deletable(ctx, id); err != nil {
		return err
	}
	if err := c.store.Delete(ctx, id, token); err != nil {
		return err
	}
	c.deletions.Add(1) // makes a load that is under way ask the store again
	c.saved.remove(id)
	return nil
}

// Writable returns a problem if nothing can be saved or deleted.
func (c *Catalog) Writable() error { return c.store.Writable() }

// CachedBytes returns the memory that the cached datasets hold.
func (c *Catalog) CachedBytes() int64 { return c.saved.size() + c.generated.size() }

// Loads returns how many times a dataset has been read from the store.
func (c *Catalog) Loads() int64 { return c.saved.loads.Load() }
