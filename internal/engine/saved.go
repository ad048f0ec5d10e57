package engine

import (
	"context"
	"strconv"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/internal/table"
)

// savedSource is a source, whole and as a summary.
type savedSource struct{ whole, summary *dataset.Source }

// source returns a shipped, held or saved source, with no more in it than the request may see.
func (e *Engine) source(ctx context.Context, d door, v analysis.Version) (*dataset.Source, error) {
	if sample, ok := samples.Find(v.ID); ok {
		return sample, nil
	}
	if held := e.held[v.ID]; held != nil {
		return held, nil
	}
	load := func() (savedSource, int64, error) { return e.load(ctx, d, v.ID) }
	saved, err := getOrLoad(ctx, e.tables, v.ID+"/", reserved(ctx) > 0, load)
	if v.Access < analysis.RowsAccess {
		return saved.summary, err
	}
	return saved.whole, err
}

func (e *Engine) load(ctx context.Context, d door, id string) (s savedSource, bytes int64, err error) {
	const bytesPerColumn = 512
	stored, err := e.store.Describe(ctx, id)
	if err != nil {
		return s, 0, err
	}
	if stored.LoadsWhole {
		bytes = max(stored.Size, 0) + int64(stored.Rows)
	}
	s.whole, err = run(ctx, d, work.Load(e.store, id, bytes))
	if err != nil {
		return s, 0, err
	}
	t := s.whole.Table
	if !stored.LoadsWhole {
		t.Cells = &cachedCells{t.Cells, e.tables, id}
	}
	s.summary = s.whole.Summary(summaryCells{t.Cells, s.whole, e.tables, id})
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
