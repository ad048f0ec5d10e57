package engine

import (
	"context"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/internal/table"
)

// trustFor is how long a cached dataset is served without asking the store
// whether another replica or the operator has deleted it.
const trustFor = 2 * time.Second

// moment is a time, and how many deletions this server had made by then.
type moment struct {
	time      time.Time
	deletions int64
}

func (e *Engine) now() *moment { return &moment{time.Now(), e.deletions.Load()} }

// loadedSource is a source, and when the store last said that it exists.
type loadedSource struct {
	*dataset.Source
	confirmed atomic.Pointer[moment] // nil if it is not from the store
}

// source returns a shipped, held or saved source. It is the one place that decides whether an id may be read.
func (e *Engine) source(ctx context.Context, d door, id string) (*loadedSource, error) {
	if sample, ok := samples.Find(id); ok {
		return &loadedSource{Source: sample}, nil
	}
	if held := e.held[id]; held != nil {
		return &loadedSource{Source: held}, nil
	}
	load := func() (*loadedSource, int64, error) { return e.load(ctx, d, id) }
	source, err := getOrLoad(ctx, e.tables, id+"/", d.uploadBytes > 0, load)
	if err != nil {
		return nil, err
	}
	return source, e.confirm(ctx, id, source)
}

func (e *Engine) load(ctx context.Context, d door, id string) (s *loadedSource, bytes int64, err error) {
	const bytesPerColumn = 512
	s = &loadedSource{}
	s.confirmed.Store(e.now())
	stored, err := e.store.Describe(ctx, id)
	if err != nil {
		return nil, 0, err
	}
	if stored.LoadsWhole {
		bytes = max(stored.Size, 0) + int64(stored.Rows)
	}
	s.Source, err = run(ctx, d, work.Load(e.store, id, bytes))
	if err != nil {
		return nil, 0, err
	}
	if !stored.LoadsWhole {
		s.Table.Cells = &cachedCells{s.Table.Cells, e.tables, id}
	}
	return s, bytes + bytesPerColumn*int64(len(s.Table.Columns)), nil
}

// confirm asks the store, now and then, whether a source is still there.
func (e *Engine) confirm(ctx context.Context, id string, s *loadedSource) error {
	last := s.confirmed.Load()
	if last == nil || time.Since(last.time) <= trustFor && last.deletions == e.deletions.Load() {
		return nil
	}
	asked := e.now()
	_, err := e.store.Describe(ctx, id)
	if problem.Is(err, problem.NotFound) {
		e.forget(id)
	}
	if err == nil {
		s.confirmed.Store(asked)
	}
	return err
}

func (e *Engine) forget(id string) {
	for _, c := range e.caches() {
		c.removeAll(id + "/")
	}
}

// cachedCells keeps a saved table's columns in memory while they are in use.
type cachedCells struct {
	stored table.Cells
	cache  *cache
	id     string
}

func columnKey(id string, position int) string { return id + "/" + strconv.Itoa(position) }

func (c *cachedCells) Column(ctx context.Context, position int) (*table.Column, error) {
	return getOrLoad(ctx, c.cache, columnKey(c.id, position), false, func() (*table.Column, int64, error) {
		column, err := c.stored.Column(ctx, position)
		if err != nil {
			return nil, 0, err
		}
		return column, column.Bytes(), nil
	})
}

func (c *cachedCells) Lines(ctx context.Context) (table.Lines, error) {
	return getOrLoad(ctx, c.cache, c.id+"/lines", false, func() (table.Lines, int64, error) {
		lines, err := c.stored.Lines(ctx)
		return lines, lines.Bytes(), err
	})
}

// Hold serves a source from memory alone, and returns its id. It must be called before the engine is in use.
func (e *Engine) Hold(source *dataset.Source) string {
	id := store.NewSecret()
	e.held[id] = source
	return id
}

// Save stores a source, and keeps the columns with a role for the visit that will follow.
func (e *Engine) Save(ctx context.Context, source *dataset.Source, deleteToken string) (string, error) {
	id, err := e.store.Save(ctx, source, deleteToken)
	if err != nil {
		return "", err
	}
	columns, _ := source.Table.Held()
	for _, column := range columns {
		if source.Roles.Has(column.Position) {
			e.tables.add(columnKey(id, column.Position), column, column.Bytes())
		}
	}
	return id, nil
}

var builtIn = problem.Define(problem.Forbidden, "This dataset is part of roclab and cannot be deleted.")

// Deletable returns the name of a dataset that its token could delete. It does not
// load the dataset, so a damaged one can be deleted too.
func (e *Engine) Deletable(ctx context.Context, id string) (name string, err error) {
	if _, shipped := samples.Find(id); shipped || id == param.DemoID {
		return "", builtIn.With()
	}
	if err := e.Writable(); err != nil {
		return "", err
	}
	stored, err := e.store.Describe(ctx, id)
	return stored.Name, err
}

// Delete removes a saved dataset, from this server's memory too.
func (e *Engine) Delete(ctx context.Context, id, token string) error {
	if _, err := e.Deletable(ctx, id); err != nil {
		return err
	}
	if err := e.store.Delete(ctx, id, token); err != nil {
		return err
	}
	e.deletions.Add(1) // makes a load that is under way ask the store again
	e.forget(id)
	return nil
}

// Writable returns a problem if nothing can be saved or deleted.
func (e *Engine) Writable() error { return e.store.Writable() }
