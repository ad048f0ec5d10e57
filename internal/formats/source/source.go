// Package source is what every format has in common: an open file, a request for
// its columns, and the limits. It is internal to the application.
package source

import (
	"context"
	"sync/atomic"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// Options says how to open a file.
type Options struct {
	param.Reading
	Order table.DateOrder
	// OneList means that the file may be a bare list of numbers.
	OneList bool
	Hints   Hints

	// MaxBytes limits the file, after decompression. Zero means DefaultMaxBytes.
	MaxBytes int64
	// Size is the file's length, or 0 if it is a stream. Opening it sets this.
	Size int64
	// Reserve, unless nil, is asked before this many more bytes are held.
	Reserve func(bytes int64) error

	// Columns names those that a first reading found, in a format whose rows may bring new ones.
	Columns []string
	// InFolder means that the file is in a folder or a ZIP. Unpacked counts the bytes that a ZIP's files have swollen to.
	InFolder bool
	Unpacked *atomic.Int64
	// NeedsNoTop means that the roles are settled, as they are for all parts but the first.
	NeedsNoTop bool

	// These are for tests of the fast path.
	PlainOnly          bool
	BlockSize, TopRows int
}

// Hints is what the caller knows of the tables that it reads.
type Hints struct {
	// IsName and IsValue spot a text that is usually a column's name, or a cell.
	IsName, IsValue func(text string) bool
	// IsTotal spots the first cell of a row of totals.
	IsTotal func(text string) bool
	// Rank says how much a sheet looks like the table that is wanted.
	Rank func(*File) int
	// TruthAmong, unless nil, says which of a folder's two tables has the other's true labels, or gives −1.
	TruthAmong func(names []string) int
}

// File is a table whose top has been read.
type File struct {
	// Format describes it, from the inside out; Header says where the header was, if that is news.
	Format []i18n.Message
	Header i18n.Message
	ByRow  bool
	Notes  []problem.Note
	// Names has an entry for each column. It may be empty.
	Names     []string
	HasHeader bool
	// Untrimmed has, for each name that the format has trimmed, what it was before.
	Untrimmed map[string]string
	// Top holds the first rows that look like data. Complete means that no more follow.
	Top      []Row
	Complete bool
	// Rows is how many there are in all, if the format says so beforehand.
	Rows int
	// Delimiter is 0 unless the format is delimited text.
	Delimiter byte
	// Encoding is empty unless the format is text.
	Encoding string
	Sheets   []string
	Sheet    string
	// OpenTruth, unless nil, opens the table of true labels that came in the same folder or ZIP.
	OpenTruth func(o Options, use func(*File) error) error
	// Lists names the columns that hold a list in each row, and are read only if it is needed.
	Lists []string
	// Scores names the columns that are known to be scores: of several models, or of one model's classes.
	Scores []string
	// Packed means that a short script could not open it: it is in a folder or a ZIP, or compressed other than by gzip.
	Packed bool
	// MayGrow means that later rows may bring new columns. Read then ends in [LateColumns].
	MayGrow bool

	// Read gives every row, the top too. It may be called once, and may add to Notes.
	Read func(context.Context, Request) error
}

// LateColumns asks for a file to be opened again, knowing all its columns.
type LateColumns struct{ Names []string }

func (*LateColumns) Error() string { return "the file has more columns than its top" }

// FillTop takes the top from a table of this many rows, one row after another.
func (f *File) FillTop(rows int, o Options, cell func(row, column int) table.Value) {
	const cellBytes = 8
	for row := 0; row < rows && !o.TopIsFull(row, row*len(f.Names)*cellBytes); row++ {
		cells := make([]table.Value, len(f.Names))
		for column := range cells {
			cells[column] = cell(row, column)
		}
		f.Top = append(f.Top, Row{Line: row + 1, Cells: cells})
	}
	f.Complete = len(f.Top) == rows
}

// Row is one row's cells. Texts among them are not yet typed.
type Row struct {
	Line  int
	Cells []table.Value
}

// Cell returns a cell, which is blank beyond the row's end.
func (r Row) Cell(column int) table.Value {
	if column >= len(r.Cells) {
		return table.Value{}
	}
	return r.Cells[column]
}

// Request asks for some columns.
type Request struct {
	// Into has a spec for each column that is wanted, and takes their batches.
	Into *table.Builder
	// Key is the position of a column with few values, or 0. A row that has one of
	// them is data, whatever else it looks like. Spellings lists the usual ones.
	Key       int
	Known     func(text string) bool
	Spellings []string
	// Uneven means that the columns are separate lists, which may differ in length.
	Uneven bool
	// SkipInvalid drops and counts the rows that do not fit the columns.
	SkipInvalid bool
}

// Feed passes rows to the builder, a batch at a time. Each call of add puts one or
// more in the batch, or reports that there are no more.
func (r Request) Feed(ctx context.Context, add func(*table.Batch) (more bool, err error)) error {
	const rowsAtOnce = 1 << 14
	batch := r.Into.NewBatch()
	for calls := 1; ; calls++ {
		more, err := add(batch)
		if err == nil && (!more || batch.Rows() >= rowsAtOnce || calls%rowsAtOnce == 0) {
			if err = r.Into.Take(batch, 0); err == nil {
				err = ctx.Err()
			}
		}
		if err != nil || !more {
			return err
		}
	}
}

// OnAnotherCore lets decode make the next batches while the table takes the last. It expects so many rows.
func (r Request) OnAnotherCore(ctx context.Context, rows int, decode func(context.Context, Request) error) error {
	var positions []int
	for _, spec := range r.Into.Specs() {
		positions = append(positions, spec.Position)
	}
	ctx, stop := context.WithCancel(ctx)
	own := r
	part := r.Into.StartPart(ctx, func(builderFor func([]int, []table.Value) *table.Builder) (err error) {
		defer RecoverAsDamaged(&err, AnyFile)
		own.Into = builderFor(positions, nil)
		return decode(ctx, own)
	})
	defer part.Wait()
	defer stop()
	return part.Take(rows)
}

// Hold asks for memory.
func (o Options) Hold(bytes int64) error {
	if o.Reserve == nil {
		return nil
	}
	return o.Reserve(bytes)
}

// TopIsFull reports whether enough of a file has been seen to guess from.
func (o Options) TopIsFull(rows, bytes int) bool {
	const usualRows, fewestRows, mostBytes = 1000, 20, 512 << 10
	if o.TopRows > 0 {
		return rows >= o.TopRows
	}
	return rows >= usualRows || rows >= fewestRows && bytes >= mostBytes
}

var parts = i18n.Stored("format.parts", "{{commas .parts}}")

// Reading says how the file was read.
func (f *File) Reading() table.Reading {
	format := f.Format
	if !f.Header.IsZero() {
		format = append(format[:len(format):len(format)], f.Header)
	}
	return table.Reading{Format: parts.With("parts", format), ByRow: f.ByRow, Notes: f.Notes}
}
