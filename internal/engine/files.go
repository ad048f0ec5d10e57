package engine

import (
	"context"
	"math"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
)

// File is a table that was read for one request or command, and whose roles are settled.
type File struct {
	// Read is called once, when the file is first needed.
	Read func(context.Context) (*dataset.Source, error)
	// Prepare, unless nil, is given each of its datasets before that is ranked.
	Prepare func(*dataset.Dataset)
}

// InMemory is a file that has been read already.
func InMemory(source *dataset.Source) *File {
	return &File{Read: func(context.Context) (*dataset.Source, error) { return source, nil }}
}

// origin keeps the file's results for as long as its session lives.
func (f *File) origin(name string) origin {
	own := newCache(math.MaxInt64)
	var source *dataset.Source
	return func(ctx context.Context, d door, choice param.Choice) (data *ranked, err error) {
		if source == nil {
			if source, err = f.Read(ctx); err != nil {
				return nil, err
			}
		}
		choice = param.Choice{Where: choice.Where, OneClassWillDo: choice.OneClassWillDo, Focus: choice.Focus}
		s := caches{name + "/" + choiceKey(choice), own, own}
		return rank(ctx, d, grant{Version: unsaved("")}, s, rankSource(source, choice, f.Prepare))
	}
}

// OpenFile applies a view to a file, with no gates. The baseline may be nil if the view names none.
func OpenFile(ctx context.Context, file, baseline *File, q *query.Reader, v param.View) (*Session, error) {
	return open(ctx, door{}, file.origin("file"), baseline.origin("baseline"), q, v)
}

// OpenUpload applies a view to an uploaded file. If no baseline came with it, the view may name a saved one.
func (e *Engine) OpenUpload(ctx context.Context, file, baseline *dataset.Source, q *query.Reader, v param.View) (*Session, error) {
	if v.ReadsMore() { // its slices and orders stay in memory until the reply is sent
		const bytesPerScore, bytesPerCell = 40, 4
		scores := max(len(file.Roles.Scores), len(file.Roles.Classes))
		perRow := bytesPerScore*scores + bytesPerCell*len(file.Table.Columns)
		if err := Reserve(ctx, int64(file.Table.Rows)*int64(perRow)); err != nil {
			return nil, err
		}
	}
	baselineOrigin := e.baselineOrigin(unsaved(""), v)
	if baseline != nil {
		v.Baseline = "file"
		baselineOrigin = InMemory(baseline).origin("baseline")
	}
	return open(ctx, door{gates: e.gates}, InMemory(file).origin("file"), baselineOrigin, q, v)
}
