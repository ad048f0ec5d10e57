package engine

import (
	"context"
	"strconv"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/internal/table"
)

// source returns a shipped, held or saved source.
func (e *Engine) source(ctx context.Context, d door, id string) (*dataset.Source, error) {
	if sample, ok := samples.Find(id); ok {
		return sample, nil
	}
	if held := e.held[id]; held != nil {
		return held, nil
	}
	load := func() (*dataset.Source, int64, error) { return e.load(ctx, d, id) }
	return getOrLoad(ctx, e.tables, id+"/", reserved(ctx) > 0, load)
}

func (e *Engine) load(ctx context.Context, d door, id string) (s *dataset.Source, bytes int64, err error) {
	const bytesPerColumn = 512
	stored, err := e.store.Describe(ctx, id)
	if err != nil {
		return s, 0, err
	}
	if stored.LoadsWhole {
		bytes = max(stored.Size, 0) + int64(stored.Rows)
	}
	s, err = run(ctx, d, work.Load(e.store, id, bytes))
	if err != nil {
		return s, 0, err
	}
	t := s.Table
	if !stored.LoadsWhole {
		t.Cells = &cachedCells{t.Cells, e.tables, id}
	}
	return s, bytes + bytesPerColumn*int64(len(t.Columns)), nil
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
