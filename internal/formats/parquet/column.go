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
	*pages
	// line is that of the next cell, and end the one after the group.
	line, end int

	// What is left of a plain page, in one of three forms.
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
	rows := int(f.Metadata().RowGroups[group].NumRows)
	return &column{pages: f.pages(l, group), line: line, end: line + rows, buffer: make([]library.Value, 256)}
}

// fill adds the next cells. A column with too few or too many of them is damaged.
func (c *column) fill(v *table.Vector, rows int) (longText int64, err error) {
	isBlank := func(level byte) bool { return level != c.highest[definition] }
	for c.longText = 0; rows > 0 && err == nil; {
		if c.inPage == 0 {
			if err := c.turnPage(); err != nil {
				return 0, asProblem(err)
			}
		}
		n := min(rows, c.inPage)
		if c.values != nil {
			n = min(n, len(c.buffer))
		}
		if c.definitions != nil {
			if blank := slices.IndexFunc(c.definitions[:n], isBlank); blank >= 0 {
				n = blank
			}
		}
		switch {
		case n == 0:
			n = 1
			v.Add(table.Value{})
		case c.values != nil:
			err = c.addValues(v, n)
		default:
			err = c.addDense(v, n)
		}
		c.pass(n)
		rows, c.line = rows-n, c.line+n
	}
	if err == nil && c.line == c.end && (c.inPage > 0 || !errors.Is(c.turn(), io.EOF)) {
		err = source.Damaged(parquetFile)
	}
	return c.longText, err
}

func (c *column) turnPage() error {
	if err := c.turn(); err != nil {
		return err
	}
	c.doubles, c.integers, c.values = nil, nil, nil
	switch {
	case c.plain == nil:
		if c.typed == nil && c.dictionary != nil {
			c.typed = make([]word, c.dictionary.Len())
		}
	case c.cell == nil && c.kind.Kind() == library.Double:
		c.doubles = new(c.plain.Data()).Double()
	case c.cell == nil && c.kind.Kind() == library.Int64:
		c.integers = new(c.plain.Data()).Int64()
	default:
		c.values = c.plain.Values()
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
	first := c.line - v.Len()
	for i, index := range c.indexes[:n:len(c.indexes)] {
		w := &c.typed[index]
		c.longText += int64(w.long)
		if w.line >= first {
			v.Repeat(w.line - first)
			continue
		}
		before := c.longText
		blank, err := c.add(v, c.dictionary.Index(index), c.line+i)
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
