package catalog

import (
	"context"
	"strconv"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/internal/table"
)

// loadedSource is a saved source, and when the store last said that it exists.
type loadedSource struct {
	*dataset.Source
	loaded *moment
	bytes  int64
}

func (s *loadedSource) Bytes() int64 { return s.bytes }

func (s *loadedSource) entry() *entry {
	e := &entry{}
	e.confirmed.Store(s.loaded)
	return e
}

// Hold serves a source from memory alone, and returns its id. It must be called
// before the catalog is in use.
func (c *Catalog) Hold(source *dataset.Source) string {
	id := store.NewSecret()
	c.opened[id] = source
	return id
}

// source returns a shipped or saved source, whose columns go through the cache.
func (c *Catalog) source(ctx context.Context, id string) (*loadedSource, error) {
	if sample, ok := samples.Find(id); ok {
		return &loadedSource{Source: sample}, nil
	}
	if held := c.opened[id]; held != nil {
		return &loadedSource{Source: held}, nil
	}
	return getOrLoad(ctx, c.tables, id+"/", func() (*loadedSource, error) {
		const columnBytes = 512
		s := &loadedSource{loaded: c.now()}
		stored, err := c.store.Describe(ctx, id)
		if err != nil {
			return nil, err
		}
		if stored.LoadsWhole {
			s.bytes = max(stored.Size, 0) + int64(stored.Rows)
		}
		err = c.gates.Memory.Do(ctx, s.bytes, func() (err error) {
			s.Source, err = c.store.Load(ctx, id)
			return err
		})
		if err != nil {
			return nil, err
		}
		if s.bytes += columnBytes * int64(len(s.Table.Columns)); !stored.LoadsWhole {
			s.Table.Cells = &cachedCells{s.Table.Cells, c.tables, id}
		}
		return s, nil
	})
}

// cachedCells keeps a saved table's columns in memory while they are in use.
type cachedCells struct {
	stored table.Cells
	cache  *cache
	id     string
}

func columnKey(id string, position int) string { return id + "/" + strconv.Itoa(position) }

func (c *cachedCells) Column(ctx context.Context, position int) (*table.Column, error) {
	return getOrLoad(ctx, c.cache, columnKey(c.id, position), func() (*table.Column, error) { return c.stored.Column(ctx, position) })
}

func (c *cachedCells) Lines(ctx context.Context) (table.Lines, error) {
	return getOrLoad(ctx, c.cache, c.id+"/lines", func() (table.Lines, error) { return c.stored.Lines(ctx) })
}

// Save stores a source, and keeps the columns with a role for the visit that will follow.
func (c *Catalog) Save(ctx context.Context, source *dataset.Source, deleteToken string) (string, error) {
	id, err := c.store.Save(ctx, source, deleteToken)
	columns, _ := source.Table.Held()
	for _, column := range columns {
		if err == nil && source.Roles.Has(column.Position) {
			c.tables.add(columnKey(id, column.Position), column)
		}
	}
	return id, err
}
