package parquet

import (
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	library "github.com/parquet-go/parquet-go"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// column reads one group's flat column a page at a time, and types each word of a dictionary once for each batch.
type column struct {
	leaf
	pages library.Pages
	page  library.Page
	// line is that of the next cell, and end the one after the group.
	line, end int

	// What is left of the page: its levels if it has blanks, and its values in one of four forms.
	inPage   int
	levels   []byte
	indexes  []int32
	doubles  []float64
	integers []int64
	values   library.ValueReader
	buffer   []library.Value

	// typed has the line on which each of the dictionary's words was last typed, and its length if that is long.
	typed    []word
	longText int64
}

var cellTooLong = problem.Define(problem.TooLarge,
	"In row {{.line}}, column {{quote .column}} holds more than the limit of {{bytes .most}}. Leave that column out.")

type word struct{ line, long int }

func (f *file) column(l leaf, group, line int) *column {
	g := f.RowGroups()[group]
	return &column{
		leaf:   l,
		pages:  g.ColumnChunks()[l.index].Pages(),
		line:   line,
		end:    line + int(g.NumRows()),
		buffer: make([]library.Value, 256),
	}
}

func (c *column) close() {
	library.Release(c.page)
	_ = c.pages.Close() // it only returns buffers to a pool
}

// fill relies on the library to check each page that has a checksum. A column with too few or too many values is damaged as well.
func (c *column) fill(v *table.Vector, rows int) (longText int64, err error) {
	for c.longText = 0; rows > 0 && err == nil; {
		if c.inPage == 0 && c.turnPage() != nil {
			return 0, source.Damaged(parquetFile)
		}
		n := min(rows, c.inPage)
		switch {
		case c.values != nil:
			n = min(n, len(c.buffer))
			err = c.addValues(v, n)
		case c.levels != nil && c.levels[0] != c.defined:
			n = 1
			v.Add(table.Value{})
		default:
			if c.levels != nil {
				if blank := slices.IndexFunc(c.levels[:n], func(level byte) bool { return level != c.defined }); blank >= 0 {
					n = blank
				}
			}
			err = c.addDense(v, n)
		}
		if c.levels != nil {
			c.levels = c.levels[n:]
		}
		rows, c.inPage, c.line = rows-n, c.inPage-n, c.line+n
	}
	if err == nil && c.line == c.end && (c.inPage > 0 || !errors.Is(c.turnPage(), io.EOF)) {
		err = source.Damaged(parquetFile)
	}
	return c.longText, err
}

func (c *column) turnPage() (err error) {
	for c.inPage == 0 {
		library.Release(c.page)
		if c.page, err = c.pages.ReadPage(); err != nil {
			return err
		}
		c.inPage = int(c.page.NumRows())
	}
	c.levels, c.indexes, c.doubles, c.integers, c.values = c.page.DefinitionLevels(), nil, nil, nil, nil
	if c.page.NumNulls() == 0 {
		c.levels = nil
	}
	switch data, dictionary := c.page.Data(), c.page.Dictionary(); {
	case dictionary != nil:
		c.indexes = data.Int32()
		if c.typed == nil {
			c.typed = make([]word, dictionary.Len())
		}
	case c.cell == nil && c.page.Type().Kind() == library.Double:
		c.doubles = data.Double()
	case c.cell == nil && c.page.Type().Kind() == library.Int64:
		c.integers = data.Int64()
	default:
		c.values = c.page.Values()
	}
	return nil
}

// addDense adds cells of which none is blank.
func (c *column) addDense(v *table.Vector, n int) error {
	if c.doubles != nil {
		v.AddNumbers(c.doubles[:n:len(c.doubles)])
		c.doubles = c.doubles[n:]
		return nil
	}
	if c.integers != nil {
		table.AddIntegers(v, c.integers[:n:len(c.integers)])
		c.integers = c.integers[n:]
		return nil
	}
	dictionary, first := c.page.Dictionary(), c.line-v.Len()
	for i, index := range c.indexes[:n:len(c.indexes)] {
		w := &c.typed[index]
		c.longText += int64(w.long)
		if w.line >= first {
			v.Repeat(w.line - first)
			continue
		}
		before := c.longText
		blank, err := c.add(v, dictionary.Index(index), c.line+i)
		if err != nil {
			return err
		} else if !blank {
			*w = word{c.line + i, int(c.longText - before)}
		}
	}
	c.indexes = c.indexes[n:]
	return nil
}

func (c *column) addValues(v *table.Vector, n int) error {
	if read, _ := c.values.ReadValues(c.buffer[:n]); read < n {
		return source.Damaged(parquetFile)
	}
	for i, value := range c.buffer[:n] {
		if _, err := c.add(v, value, c.line+i); err != nil {
			return err
		}
	}
	return nil
}

func (c *column) add(v *table.Vector, value library.Value, line int) (blank bool, err error) {
	const shortText = 64
	if value.Kind() == library.ByteArray {
		text := value.ByteArray()
		if len(text) > source.MaxRowBytes {
			return false, cellTooLong.With("line", line, "column", v.Name, "most", source.MaxRowBytes).At(line, v.Name).Ask("keep")
		} else if len(text) > shortText {
			c.longText += int64(len(text))
		}
		if c.cell == nil && source.IsClean(text) && utf8.Valid(text) {
			v.AddText(text)
			return len(text) == 0, nil
		}
	}
	cell := c.convert(value)
	if cell.Type == table.Number {
		v.AddNumber(cell.Number)
	} else {
		v.Add(cell)
	}
	return cell.Type == table.Blank, nil
}
