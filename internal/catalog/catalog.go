// Package catalog finds the ranked dataset for an id, whether it is generated,
// shipped or saved. It is internal to the application.
package catalog

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics/simulate"
)

var onlyAtUpload = i18n.Phrase("That can be said only with the file: upload it again.")

var builtIn = problem.Define(problem.Forbidden, "This dataset is part of roclab and cannot be deleted.")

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
	// Separate caches keep a moving slider from pushing out the saved datasets, and
	// many filters from pushing out the columns that they are made from.
	ranked, generated, tables, replies *cache
	deletions                          atomic.Int64
	// opened is the files of roclab open, which are in no store.
	opened map[string]*dataset.Source
}

// New makes a catalog that keeps about cacheBytes of columns and ranked datasets in memory.
func New(s *store.Store, gates admit.Gates, cacheBytes int64) *Catalog {
	forGenerated, forTables, forReplies := cacheBytes/16, cacheBytes/4, cacheBytes/64
	return &Catalog{
		store: s, gates: gates, opened: map[string]*dataset.Source{}, ranked: newCache(cacheBytes - forGenerated - forTables - forReplies),
		generated: newCache(forGenerated), tables: newCache(forTables), replies: newCache(forReplies),
	}
}

func (c *Catalog) now() *moment { return &moment{time.Now(), c.deletions.Load()} }

// entry is a cached analysis, and when the store last said that its table exists.
type entry struct {
	*report.Analysis
	confirmed atomic.Pointer[moment] // nil if it is not from the store
}

// Unsettled is a choice that gives no dataset, with what is needed to choose again.
type Unsettled struct {
	*dataset.Dataset
	Question *problem.Error
}

func (u *Unsettled) Error() string { return u.Question.Error() }

func (u *Unsettled) Unwrap() error { return u.Question }

// Open returns the dataset that a view chooses from the table with this id. The demo
// needs a view with a generator.
func (c *Catalog) Open(ctx context.Context, id string, v param.View) (*report.Analysis, error) {
	if id == report.DemoID {
		return c.generate(ctx, *v.Generator, v.Choice)
	}
	in, key := c.placeOf(id, v)
	e, err := getOrLoad(ctx, in, key, func() (*entry, error) {
		source, err := c.source(ctx, id)
		if err != nil {
			return nil, err
		}
		e := source.entry()
		if err := c.confirm(ctx, id, e); err != nil {
			return nil, err
		}
		const bytesForEach = 3 * 8 // as stored, sorted, and room to sort in
		cells := source.Table.Rows * (max(len(source.Roles.Scores), len(source.Roles.Classes), len(v.Scores), 1) + len(v.Where))
		return e, c.gates.Heavy(ctx, cells, bytesForEach, func() (err error) {
			e.Analysis, err = analyse(ctx, source.Source, v.Choice)
			return err
		})
	})
	if err == nil {
		err = c.confirm(ctx, id, e)
	}
	if err != nil {
		return nil, err
	}
	return e.Analysis, nil
}

// Table describes the table with this id, without loading its columns.
func (c *Catalog) Table(ctx context.Context, id string, v param.View) (*table.Table, error) {
	if id == report.DemoID {
		a, err := c.generate(ctx, *v.Generator, param.Choice{})
		if err != nil {
			return nil, err
		}
		return a.Data.Table, nil
	}
	source, err := c.source(ctx, id)
	if err != nil {
		return nil, err
	}
	return source.Table, c.confirm(ctx, id, source.entry())
}

func (c *Catalog) generate(ctx context.Context, p simulate.Params, choice param.Choice) (*report.Analysis, error) {
	in, key := c.placeOf(report.DemoID, param.View{Generator: &p, Choice: choice})
	return getOrLoad(ctx, in, key, func() (a *report.Analysis, err error) {
		err = c.gates.Cores.Compute(ctx, p.Cases*(1+len(choice.Where)), func() error {
			source, err := report.Synthesise(p)
			if err == nil {
				a, err = analyse(ctx, source, choice)
			}
			return err
		})
		return a, err
	})
}

func analyse(ctx context.Context, source *dataset.Source, choice param.Choice) (*report.Analysis, error) {
	d, err := dataset.Derive(ctx, source, choice)
	if p := problem.Mendable(err); p != nil && p.Code != problem.NotFound {
		if param.Find(param.Read, p.Parameter) != nil {
			p = p.And(onlyAtUpload.With())
		}
		return nil, &Unsettled{d, p}
	} else if err != nil {
		return nil, err
	}
	return report.Analyse(d)
}

// confirm asks the store, now and then, whether an entry's table is still there.
func (c *Catalog) confirm(ctx context.Context, id string, e *entry) error {
	if last := e.confirmed.Load(); last != nil && (time.Since(last.time) > trustFor || last.deletions != c.deletions.Load()) {
		asked := c.now()
		if _, err := c.store.Describe(ctx, id); err != nil {
			if problem.Is(err, problem.NotFound) {
				c.forget(id)
			}
			return err
		}
		e.confirmed.Store(asked)
	}
	return nil
}

func (c *Catalog) forget(id string) {
	c.ranked.removeAll(id + "/")
	c.tables.removeAll(id + "/")
	c.replies.removeAll(id + "/")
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
	c.forget(id)
	return nil
}

// Writable returns a problem if nothing can be saved or deleted.
func (c *Catalog) Writable() error { return c.store.Writable() }

// CachedBytes returns the memory that the cached datasets hold.
func (c *Catalog) CachedBytes() int64 {
	return c.ranked.size() + c.tables.size() + c.generated.size() + c.replies.size()
}

// Loads returns how many times a table's header or a column has been read from the store.
func (c *Catalog) Loads() int64 { return c.tables.loads.Load() }
