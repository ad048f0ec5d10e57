// Package scorefile turns a file's bytes into a dataset, or into one clear
// question. It is internal to the application.
//
// Each format becomes a source of rows. The first rows are a sample, from which
// come the layout (header and column profiles) and the plan (which column is
// what). Every row is then held to the plan, so a guess that the rest of the
// file contradicts ends in a problem, never in a wrong number.
package scorefile

import (
	"context"
	"errors"
	"io"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/query"
)

// Options answers the questions that a file may leave open.
type Options struct {
	Label, Positive string
	Scores          []string
	Weight, Group   string
	Sheet           string
	Name            string
	Decimal         string // "point" or "comma": how to read 1,234 and 1.234
	SkipInvalid     bool

	// MaxBytes limits the file, after decompression. Zero means DefaultMaxBytes.
	MaxBytes int64
	// Size is the file's length, if that can be trusted. It only saves copying.
	Size int64
	// Reserve, unless nil, is asked before the result grows by this many bytes.
	Reserve func(bytes int64) error

	side        *int // for a file that lists one class, that class
	previewOnly bool
	plainOnly   bool // for tests of the fast path
	blockSize   int  // likewise
	sampleRows  int  // likewise
}

// OptionNames lists the parameters that [ParseOptions] reads.
var OptionNames = []string{"label", "positive", "score", "weight", "group", "sheet", "name", "decimal", "skip_invalid"}

// ParseOptions reads the options of a link, a form or a command line.
func ParseOptions(q *query.Reader) Options {
	return Options{
		Label: q.Text("label"), Positive: q.Text("positive"), Scores: q.All("score"),
		Weight: q.Text("weight"), Group: q.Text("group"), Sheet: q.Text("sheet"), Name: CleanName(q.Text("name")),
		Decimal: query.Choice(q, "decimal", "", "point", "comma"), SkipInvalid: q.Bool("skip_invalid"),
	}
}

// row is one line of a table, its cells trimmed.
type row struct {
	line  int
	cells []string
	// unterminated marks a text's last row if no line end follows it.
	unterminated bool
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// source yields rows, then io.EOF.
type source interface {
	next() (row, error)
}

// table is a file opened for reading.
type table struct {
	source
	format string
	// names gives the column names, in formats that hold them apart from the rows.
	names     func() []string
	delimiter byte     // 0 unless the format is delimited text
	sheets    []string // a workbook's sheets
	sheet     string
}

// Read reads a whole file. Errors that a user can mend are problems.
func Read(ctx context.Context, r io.Reader, o Options) (data *dataset.Dataset, err error) {
	err = withTable(ctx, r, o, func(t *table) error {
		data, err = readTable(ctx, t, o)
		return err
	})
	return data, err
}

func readTable(ctx context.Context, t *table, o Options) (*dataset.Dataset, error) {
	l, err := readLayout(t, o)
	if err != nil {
		return nil, err
	}
	p, err := newPlan(t, l, o)
	if err != nil {
		return nil, err
	}
	c := newCollector(p)
	if err := c.readRows(ctx, &sliceSource{l.rows}); err != nil {
		return nil, err
	}
	if columnar, ok := t.source.(*parquetSource); ok {
		if err := columnar.narrow(p); err != nil {
			return nil, err
		}
	}
	if text, ok := t.source.(*delimitedSource); ok && !o.plainOnly {
		err = c.readBlocks(ctx, text)
	} else {
		err = c.readRows(ctx, t.source)
	}
	if err != nil {
		return nil, err
	}
	return c.finish()
}

// readRows is the plain path: one row at a time, on one core.
func (c *collector) readRows(ctx context.Context, rows source) error {
	const rowsPerBatch = 1 << 14
	b := newBatch(c.plan)
	for n := 1; ; n++ {
		r, err := rows.next()
		if errors.Is(err, io.EOF) {
			return c.take(b, 0)
		}
		if err == nil {
			err = b.add(r)
		}
		if err == nil && n%rowsPerBatch == 0 {
			err = errors.Join(c.take(b, 0), ctx.Err())
		}
		if err != nil {
			return err
		}
	}
}

type sliceSource struct{ rows []row }

func (s *sliceSource) next() (row, error) {
	if len(s.rows) == 0 {
		return row{}, io.EOF
	}
	r := s.rows[0]
	s.rows = s.rows[1:]
	return r, nil
}
