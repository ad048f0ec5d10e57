package work

import (
	"context"
	"io"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/export"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/store"
)

// Done is the result of a query that writes a file.
type Done struct{}

// download asks for no core, since its writer takes one for each piece.
func download(bytes int64, write func(context.Context) error) Query[Done] {
	return Query[Done]{Cost: Cost{Bytes: bytes}, Run: func(ctx context.Context) (Done, error) { return Done{}, write(ctx) }}
}

// WriteCases streams a list of cases, with all their columns.
func WriteCases(w io.Writer, d *dataset.Dataset, focus *dataset.Model, list analysis.List) Query[Done] {
	const bytesPerCell = 8
	bytes := int64(d.Table.Rows*len(d.Table.Columns)) * bytesPerCell
	return download(bytes, func(ctx context.Context) error { return export.Cases(ctx, w, d, focus, list) })
}

// WriteDraw streams a draw of cases to label.
func WriteDraw(w io.Writer, d *dataset.Dataset, rule analysis.Rule, v *param.View) Query[Done] {
	const bytesPerRow = 120
	return download(int64(d.Table.Rows)*bytesPerRow, func(ctx context.Context) error {
		drawn, err := analysis.DrawToLabel(d, rule, v)
		if err != nil {
			return err
		}
		return export.Draw(ctx, w, d, drawn)
	})
}

// WriteThresholds streams a model's numbers at every cut.
func WriteThresholds(w io.Writer, m analysis.Ranking, v *param.View) Query[Done] {
	return download(0, func(ctx context.Context) error { return export.Thresholds(ctx, w, m, v) })
}

// WriteScores streams every model's scores.
func WriteScores(w io.Writer, d *dataset.Dataset) Query[Done] {
	return download(0, func(ctx context.Context) error { return export.Scores(ctx, w, d) })
}

// Drawing is an image that is ready to be drawn.
type Drawing interface {
	// Pixels is 0 for an image that is not a bitmap.
	Pixels() int
	Draw() ([]byte, error)
}

// Draw keeps a core busy, however small the dataset.
func Draw(image Drawing) Query[[]byte] {
	const steps = 1_000_000
	const bytesPerPixel = 8 // with the rasteriser's own
	return Query[[]byte]{
		Cost: Cost{Steps: steps, Bytes: int64(image.Pixels()) * bytesPerPixel},
		Run:  func(context.Context) ([]byte, error) { return image.Draw() },
	}
}

// Compose makes a file of many small images.
func Compose(file func(context.Context) ([]byte, error)) Query[[]byte] {
	return Query[[]byte]{Cost: Cost{Steps: 1_000_000, Bytes: 32 << 20}, Run: file}
}

// Load reads a saved table's header, and its cells too if it takes this many bytes to load them with it.
func Load(s *store.Store, id string, bytes int64) Query[*dataset.Source] {
	return Query[*dataset.Source]{
		Cost: Cost{Bytes: bytes},
		Run:  func(ctx context.Context) (*dataset.Source, error) { return s.Load(ctx, id) },
	}
}
