// Package arrow reads Arrow's files, which Feather's are, and its streams. It is internal to the application.
package arrow

import (
	"cmp"
	"context"
	"io"

	library "github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/arrio"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

var (
	name      = i18n.Stored("format.arrow", "Arrow")
	arrowFile = i18n.Phrase("Arrow file")
)

// file is read a record batch at a time.
type file struct {
	batches arrio.Reader
	memory  *memory
	// columns are those of the batch at hand, which has this many rows, or none after the last.
	columns []column
	rows    int
	// textLeft is a limit, since a dictionary can repeat a long text in every row of a tiny file.
	textLeft int64
}

// Open reads the top of a file, and calls use while the rest can be read.
func Open(_ context.Context, stored *io.SectionReader, o source.Options, use func(*source.File) error) error {
	f := &file{memory: &memory{options: o}, textLeft: o.Limit()}
	opened, err := f.open(stored, o)
	if err != nil {
		return cmp.Or(f.memory.refusal, err)
	}
	return use(opened)
}

func (f *file) open(stored *io.SectionReader, o source.Options) (_ *source.File, err error) {
	defer source.RecoverAsDamaged(&err, arrowFile)
	options := []ipc.Option{ipc.WithAllocator(f.memory), ipc.WithBodySizeLimit(stored.Size()), ipc.WithMetadataSizeLimit(stored.Size())}
	var magic [1]byte
	if _, _ = stored.ReadAt(magic[:], 0); magic[0] == ipc.Magic[0] { // it was peeked
		f.batches, err = ipc.NewFileReader(stored, options...)
	} else {
		f.batches, err = ipc.NewReader(stored, options...)
	}
	if err != nil {
		return nil, source.Damaged(arrowFile)
	}
	if err := f.next(); err != nil {
		return nil, err
	}
	switch {
	case f.rows == 0 || len(f.columns) == 0:
		return nil, source.Empty(true)
	case len(f.columns) > source.MaxColumns:
		return nil, source.TooManyColumns(0)
	}
	opened := &source.File{Format: []i18n.Message{name.With()}, ByRow: true, HasHeader: true, Read: f.read}
	for _, c := range f.columns {
		opened.Names = append(opened.Names, c.name)
		if _, isList := c.DataType().(library.ListLikeType); isList {
			opened.Lists = append(opened.Lists, usertext.Clean(c.name))
		}
	}
	opened.FillTop(f.rows, o, func(row, column int) table.Value { return source.Shortened(f.columns[column].cell(row)) })
	if whole, ok := f.batches.(*ipc.FileReader); !ok || whole.NumRecords() > 1 {
		opened.Complete = false
	}
	return opened, nil
}

// next loads the next batch that has any rows.
func (f *file) next() error {
	for f.rows = 0; f.rows == 0; {
		batch, err := f.batches.Read()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a file that was cut off
			return nil
		} else if err != nil || batch.NumRows() < 0 {
			return source.Damaged(arrowFile)
		}
		f.columns, f.rows = nil, int(batch.NumRows())
		for i, values := range batch.Columns() {
			f.columns = append(f.columns, flatten(batch.ColumnName(i), values, nil)...)
		}
	}
	return nil
}

// read unpacks on a core of its own.
func (f *file) read(ctx context.Context, request source.Request) error {
	expected, positions := f.rows, []int(nil)
	if whole, ok := f.batches.(*ipc.FileReader); ok {
		expected *= whole.NumRecords()
	}
	for _, spec := range request.Into.Specs() {
		positions = append(positions, spec.Position)
	}
	ctx, stop := context.WithCancel(ctx)
	part := request.Into.StartPart(ctx, func(builderFor func([]int, []table.Value) *table.Builder) error {
		return f.decode(ctx, source.Request{Into: builderFor(positions, nil)})
	})
	defer part.Wait()
	defer stop()
	return part.Take(expected)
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
