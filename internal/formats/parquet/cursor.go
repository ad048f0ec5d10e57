package parquet

import (
	"errors"
	"io"

	library "github.com/parquet-go/parquet-go"

	"github.com/roclab/roclab/internal/formats/source"
)

// cursor walks one column through the row groups, a value at a time.
type cursor struct {
	*pages
	group int
	// rowsLeft is of the open group.
	rowsLeft int64
	values   library.ValueReader
	value    [1]library.Value
}

func (f *file) cursor(l leaf, group int) *cursor {
	return &cursor{pages: f.pages(l, group), group: group, rowsLeft: f.Metadata().RowGroups[group].NumRows}
}

// takeRow passes on the values of the next row, however many it has. A column with too few or too many rows is damaged.
func (c *cursor) takeRow(use func(library.Value)) (err error) {
	defer source.RecoverAsDamaged(&err, parquetFile)
	for c.rowsLeft == 0 {
		c.close()
		*c = *c.file.cursor(c.leaf, c.group+1)
	}
	c.rowsLeft--
	for isFirst := true; ; isFirst = false {
		if c.inPage == 0 {
			if err := c.turn(); errors.Is(err, io.EOF) && !isFirst && c.rowsLeft == 0 {
				return nil
			} else if err != nil {
				return asProblem(err)
			}
			if c.plain != nil {
				c.values = c.plain.Values()
			}
		}
		startsRow := c.repetitions == nil || c.repetitions[0] == 0
		if startsRow && !isFirst && c.rowsLeft == 0 {
			return source.Damaged(parquetFile)
		} else if startsRow && !isFirst {
			return nil
		}
		use(c.next())
	}
}

// next takes a cell of the page at hand.
func (c *cursor) next() (v library.Value) {
	switch {
	case c.definitions != nil && c.definitions[0] != c.highest[definition]:
	case c.indexes != nil && uint(c.indexes[0]) >= uint(c.dictionary.Len()):
		panic(errDamaged)
	case c.indexes != nil:
		v, c.indexes = c.dictionary.Index(c.indexes[0]), c.indexes[1:]
	default:
		_, _ = c.values.ReadValues(c.value[:]) // the page has been counted
		v = c.value[0]
	}
	c.pass(1)
	return v
}
