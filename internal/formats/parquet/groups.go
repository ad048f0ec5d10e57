package parquet

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// reading decodes a row group on each core, and takes their batches in order.
type reading struct {
	*file
	into *table.Builder
	// textLeft is a limit, since a dictionary can repeat a long text in every row of a tiny file.
	textLeft atomic.Int64
	spare    sync.Pool
}

// group is a row group being decoded. Its error may be read once its batches have ended.
type group struct {
	batches chan *table.Batch
	err     error
}

const cellsInBatch, fewRows, batchesAhead = 1 << 17, 256, 16

func (f *file) read(ctx context.Context, request source.Request) error {
	r := &reading{file: f, into: request.Into}
	r.textLeft.Store(f.options.Limit())
	r.spare.New = func() any { return r.into.NewBatch() }
	atOnce := min(source.Cores()+1, len(f.RowGroups()))
	var decoders sync.WaitGroup
	defer decoders.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var queue []*group
	for next, line := 0, 1; next < len(f.RowGroups()) || len(queue) > 0; queue = queue[1:] {
		for ; next < len(f.RowGroups()) && len(queue) < atOnce; next++ {
			g, index, first := &group{batches: make(chan *table.Batch, batchesAhead)}, next, line
			queue, line = append(queue, g), line+int(f.RowGroups()[next].NumRows())
			decoders.Go(func() {
				defer close(g.batches)
				g.err = r.decode(ctx, index, first, g.batches)
			})
		}
		for batch := range queue[0].batches {
			isFirst := r.into.Rows() == 0
			if err := r.into.Take(batch, 0); err != nil {
				return err
			}
			r.spare.Put(batch)
			if isFirst {
				r.into.Expect(int(f.NumRows()))
			}
		}
		if err := cmp.Or(queue[0].err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// filler adds a column's next cells to a vector.
type filler interface {
	fill(v *table.Vector, rows int) (longText int64, err error)
	close()
}

func isList(column filler) bool {
	_, ok := column.(listCursor)
	return ok
}

func (r *reading) decode(ctx context.Context, group, line int, batches chan<- *table.Batch) (err error) {
	defer source.RecoverAsDamaged(&err, parquetFile)
	var columns []filler
	left := int(r.RowGroups()[group].NumRows())
	for _, spec := range r.into.Specs() {
		var c filler
		if at := spec.Position - 1; at >= len(r.leaves) {
			c = r.listCursor(r.lists[at-len(r.leaves)], group)
		} else {
			c = r.column(r.leaves[at], group, line)
		}
		defer c.close()
		columns = append(columns, c)
	}
	for left > 0 && err == nil {
		batch, _ := r.spare.Get().(*table.Batch)
		rows := min(left, max(cellsInBatch/len(columns), fewRows))
		if slices.ContainsFunc(columns, isList) { // whose cells may be long
			rows = min(rows, fewRows)
		}
		source.OnACore(func() {
			for i := 0; i < len(columns) && err == nil; i++ {
				var text int64
				text, err = columns[i].fill(&batch.Vectors[i], rows)
				if r.textLeft.Add(-text) < 0 {
					err = source.TooLarge(r.options.Limit())
				}
			}
		})
		batch.EndRows(line, rows)
		if err == nil {
			select {
			case batches <- batch:
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		line, left = line+rows, left-rows
	}
	return err
}
