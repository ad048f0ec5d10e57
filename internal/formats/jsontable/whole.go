package jsontable

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

var (
	unevenLists = problem.Define(problem.Unreadable,
		"The lists {{quote .first}} and {{quote .second}} have {{count .firstLength}} and {{count .secondLength}} values, "+
			"so there is no telling which belong together. "+
			"Give each the same length, with null for a gap.")
	tooManyCells = problem.Define(problem.TooLarge,
		"The table has more than the limit of {{count .most}} cells. Save it as JSON Lines or Parquet.")
)

// mostWholeCells is low, since such a table is parsed on one core and held twice.
const mostWholeCells = 30_000_000

// whole is a table that one object holds. It may come column by column, so its
// scalars are kept as they were written until all are there.
type whole struct {
	*scanner
	options source.Options
	root    path
	scalars []byte // each ends in a line feed, which JSON has in none
	columns []wholeColumn
	// rowOf numbers the keys of the index.
	rowOf       map[string]int
	cells, held int
}

type wholeColumn struct {
	name string
	// at has one more than the place of each row's scalar, or 0.
	at []uint32
	// member is the key of the list that it came from, if any, and length that list's.
	member string
	length int
}

const indexName = "index"

func openWhole(s *scanner, shape outline, o source.Options) (*source.File, error) {
	w := &whole{scanner: s, options: o, rowOf: map[string]int{}}
	_, err := s.nextObject()
	if err == nil {
		err = s.members(func(key []byte, _ int) error { return w.readMember(key, shape.byRow) })
	}
	if err != nil {
		return nil, s.explain(err)
	}
	if more, err := s.nextObject(); more {
		return nil, source.RowTooLong(1)
	} else if err != nil {
		return nil, err
	}
	w.arrange()
	return w.file(), nil
}

func (w *whole) readMember(key []byte, byRow bool) error {
	switch kind, member := w.PeekKind(), string(key); {
	case kind == '[':
		first, length, at := len(w.columns), 0, w.root.child(key)
		err := w.members(func(_ []byte, row int) error {
			length++
			return w.readRow(at, row)
		})
		for i := range w.columns[first:] {
			w.columns[first+i].member, w.columns[first+i].length = member, length
		}
		return err
	case kind != '{' || member == "schema":
		return w.SkipValue()
	case byRow:
		return w.readKeyed(&w.root, key)
	}
	at := w.root.child(key)
	return w.members(func(key []byte, _ int) error { return w.readKeyed(at, key) })
}

// readKeyed reads a value of the row that has this key in the index.
func (w *whole) readKeyed(at *path, key []byte) error {
	const keyCells = 16 // the memory of a key, in cells
	row, known := w.rowOf[string(key)]
	if !known {
		row, w.cells = len(w.rowOf), w.cells+keyCells
		w.rowOf[string(key)] = row
	}
	return w.readRow(at, row)
}

func (w *whole) readRow(at *path, row int) error {
	return w.flatten(at, func(column int, raw []byte) error {
		if column == len(w.columns) {
			w.columns = append(w.columns, wholeColumn{name: w.names[column]})
		}
		return w.set(&w.columns[column], row, raw)
	})
}

func (w *whole) set(c *wholeColumn, row int, raw []byte) error {
	const step = 1 << 20
	more := max(0, row+1-len(c.at))
	w.cells += more
	if w.cells > mostWholeCells || len(w.scalars) > math.MaxInt32 {
		return tooManyCells.With("most", mostWholeCells)
	}
	c.at = append(c.at, make([]uint32, more)...)
	if c.at[row] != 0 {
		return keyTwice.With("line", w.line, "key", c.name).At(w.line, "")
	}
	c.at[row] = uint32(len(w.scalars)) + 1
	w.scalars = append(append(w.scalars, raw...), '\n')
	if grown := 2*(len(w.scalars)+4*w.cells) - w.held; grown > step {
		w.held += grown
		return w.options.Hold(int64(grown))
	}
	return nil
}

func (w *whole) cell(c *wholeColumn, row int) table.Value {
	if row >= len(c.at) || c.at[row] == 0 {
		return table.Value{}
	}
	raw, _, _ := bytes.Cut(w.scalars[c.at[row]-1:], []byte("\n"))
	return cellOf(raw)
}

// arrange gives the columns the names that pandas meant.
func (w *whole) arrange() {
	from := func(member string) func(wholeColumn) bool {
		return func(c wholeColumn) bool { return c.member == member }
	}
	if names := slices.IndexFunc(w.columns, from("columns")); names >= 0 && slices.ContainsFunc(w.columns, from("data")) {
		for i := range w.columns {
			if c := &w.columns[i]; c.member == "data" {
				place, rest, nested := strings.Cut(strings.TrimPrefix(c.name, "data."), ".")
				if n, err := strconv.Atoi(place); err == nil && n >= 0 {
					c.name = w.cell(&w.columns[names], n).String()
					if nested {
						c.name += "." + rest
					}
				}
			}
		}
		w.columns = slices.DeleteFunc(w.columns, from("columns"))
	} else if i := slices.IndexFunc(w.columns, func(c wholeColumn) bool { return c.member != "" }); i >= 0 {
		// One list of objects, as in the table form, is the table.
		only := w.columns[i].member
		if !slices.ContainsFunc(w.columns, func(c wholeColumn) bool { return c.member != "" && c.member != only }) {
			w.columns = slices.DeleteFunc(w.columns, from(""))
			for i := range w.columns {
				w.columns[i].name = strings.TrimPrefix(w.columns[i].name, only+".")
			}
		}
	}
	if slices.ContainsFunc(w.columns, func(c wholeColumn) bool { return c.member != "" }) {
		w.columns = slices.DeleteFunc(w.columns, from("")) // beside lists, objects are remarks
	} else {
		w.addIndex()
	}
	w.columns = slices.DeleteFunc(w.columns, w.onlyNumbersRows)
}

func (w *whole) addIndex() {
	index := wholeColumn{name: indexName, at: make([]uint32, len(w.rowOf))}
	for key, row := range w.rowOf {
		index.at[row] = uint32(len(w.scalars)) + 1
		w.scalars, _ = jsontext.AppendQuote(w.scalars, key) // it replaces what is not UTF-8
		w.scalars = append(w.scalars, '\n')
	}
	w.columns, w.rowOf = slices.Insert(w.columns, 0, index), nil
}

// onlyNumbersRows spots pandas' default index, which other formats leave out.
func (w *whole) onlyNumbersRows(c wholeColumn) bool {
	for row := 0; c.name == indexName && row < len(c.at); row++ {
		if w.cell(&c, row).String() != strconv.Itoa(row) {
			return false
		}
	}
	return c.name == indexName
}

func (w *whole) file() *source.File {
	f := &source.File{ByRow: true}
	for _, c := range w.columns {
		f.Names, f.Rows = append(f.Names, c.name), max(f.Rows, len(c.at))
	}
	f.FillTop(f.Rows, w.options, func(row, column int) table.Value { return w.cell(&w.columns[column], row) })
	epochs := findDates(f)
	f.Read = func(ctx context.Context, request source.Request) error { return w.read(ctx, request, epochs) }
	return f
}

func (w *whole) read(ctx context.Context, request source.Request, epochs []float64) error {
	specs, rows := request.Into.Specs(), 0
	first := &w.columns[specs[0].Position-1]
	for _, spec := range specs {
		c := &w.columns[spec.Position-1]
		rows = max(rows, len(c.at))
		if c.length != first.length && !request.Uneven {
			return unevenLists.With("first", first.member, "second", c.member, "firstLength", first.length, "secondLength", c.length)
		}
	}
	row := source.Row{Cells: make([]table.Value, len(w.columns))}
	return request.Feed(ctx, func(batch *table.Batch) (bool, error) {
		for _, spec := range specs {
			row.Cells[spec.Position-1] = w.cell(&w.columns[spec.Position-1], row.Line)
		}
		row.Line++
		return row.Line < rows, addRow(batch, row, epochs)
	})
}
