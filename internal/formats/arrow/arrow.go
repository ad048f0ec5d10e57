// Package arrow reads Arrow's files, which Feather's are, and its streams. It is internal to the application.
package arrow

import (
	"cmp"
	"context"
	"io"
	"slices"

	library "github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/arrio"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

var (
	name      = i18n.Stored("format.arrow", "Arrow")
	arrowFile = i18n.Phrase("Arrow file")
	noEndMark = i18n.Stored("arrow.no_end_mark", "The Arrow stream has no end mark, so it may have been cut off. "+
		"Check that it should have {{count .rows}} rows, and close the writer before sending it.")

	streamsDiffer = problem.Define(problem.Unreadable,
		"This file holds several Arrow streams, whose columns differ. Save each table as a file of its own.")
)

// file is read a record batch at a time.
type file struct {
	batches arrio.Reader
	// schema is that of the first stream, and streams has those that are yet to be opened.
	schema  *library.Schema
	streams []*io.SectionReader
	options []ipc.Option
	memory  *memory
	// columns are those of the batch at hand, which has this many rows, or none after the last.
	columns       []column
	rows, allRows int
	// textLeft is a limit, since a dictionary can repeat a long text in every row of a tiny file.
	textLeft int64
}

// Open reads the top of a file, and calls use while the rest can be read.
func Open(_ context.Context, stored *io.SectionReader, o source.Options, use func(*source.File) error) error {
	f := &file{memory: &memory{options: o, fileSize: stored.Size()}, textLeft: o.Limit()}
	opened, err := f.open(stored, o)
	if err != nil {
		return cmp.Or(f.memory.refusal, err)
	}
	return use(opened)
}

func (f *file) open(stored *io.SectionReader, o source.Options) (_ *source.File, err error) {
	defer source.RecoverAsDamaged(&err, arrowFile)
	f.options = []ipc.Option{ipc.WithAllocator(f.memory), ipc.WithBodySizeLimit(stored.Size()), ipc.WithMetadataSizeLimit(stored.Size())}
	var whole *outline
	if read(stored, 0, 1)[0] == ipc.Magic[0] {
		whole = outlineOfFile(stored)
		if f.batches, err = ipc.NewFileReader(stored, f.options...); err != nil {
			return nil, source.Damaged(arrowFile)
		}
	} else {
		whole = outlineOfStreams(stored)
		f.streams = whole.streams
	}
	f.allRows = whole.rows
	if err := f.next(); err != nil {
		return nil, err
	}
	switch {
	case f.rows == 0 || len(f.columns) == 0:
		return nil, source.Empty(true)
	case len(f.columns) > source.MaxColumns:
		return nil, source.TooManyColumns(0)
	}
	opened := &source.File{Format: []i18n.Message{name.With()}, ByRow: true, HasHeader: true, Rows: whole.rows, Read: f.read}
	if whole.lacksEndMark {
		opened.Notes = []problem.Note{{Code: warning.NoEndMark, Message: noEndMark.With("rows", whole.rows)}}
	}
	for _, c := range f.columns {
		opened.Names = append(opened.Names, c.name)
		if _, isList := c.DataType().(library.ListLikeType); isList {
			opened.Lists = append(opened.Lists, usertext.Clean(c.name))
		}
	}
	opened.FillTop(f.rows, o, func(row, column int) table.Value { return source.Shortened(f.columns[column].cell(row)) })
	opened.Complete = len(opened.Top) == whole.rows
	return opened, nil
}

// next loads the next batch that has any rows.
func (f *file) next() error {
	for f.rows = 0; f.rows == 0; {
		if f.batches == nil && len(f.streams) == 0 {
			return nil
		} else if f.batches == nil {
			if err := f.nextStream(); err != nil {
				return err
			}
		}
		batch, err := f.batches.Read()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a file that was cut off
			f.batches = nil
			continue
		} else if err != nil {
			return source.Damaged(arrowFile)
		}
		f.columns, f.rows = nil, int(batch.NumRows())
		for i, values := range batch.Columns() {
			require(values.Len() == f.rows)
			f.columns = append(f.columns, flatten(batch.ColumnName(i), values, nil)...)
		}
	}
	return nil
}

func (f *file) nextStream() error {
	stream, err := ipc.NewReader(f.streams[0], f.options...)
	if err != nil {
		return source.Damaged(arrowFile)
	}
	f.batches, f.streams, f.schema = stream, f.streams[1:], cmp.Or(f.schema, stream.Schema())
	isAlike := func(a, b library.Field) bool { return a.Name == b.Name && library.TypeEqual(a.Type, b.Type) }
	if !slices.EqualFunc(f.schema.Fields(), stream.Schema().Fields(), isAlike) {
		return streamsDiffer.With()
	}
	return nil
}

func (f *file) read(ctx context.Context, request source.Request) error {
	return request.OnAnotherCore(ctx, f.allRows, f.decode)
}

func (f *file) decode(ctx context.Context, request source.Request) (err error) {
	const rowsAtOnce = 1 << 14
	defer func() { err = cmp.Or(f.memory.refusal, err) }()
	defer source.RecoverAsDamaged(&err, arrowFile)
	line, from := 1, 0
	return request.Feed(ctx, func(batch *table.Batch) (bool, error) {
		rows := min(rowsAtOnce, f.rows-from)
		for i := range batch.Vectors {
			v := &batch.Vectors[i]
			if !f.columns[v.Position-1].addTo(v, from, from+rows, &f.textLeft) {
				return false, source.TooLarge(f.memory.options.Limit())
			}
		}
		batch.EndRows(line, rows)
		line, from = line+rows, from+rows
		if from < f.rows {
			return true, nil
		}
		from = 0
		err := f.next()
		return f.rows > 0, err
	})
}
