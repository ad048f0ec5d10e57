package delimited

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// This file is the fast path. It takes only rows that lie on one line and are beyond
// doubt data, and leaves any other to grid.Reader. Fuzzing holds the two to the same
// results.

type fastColumn struct {
	vector int  // its index in a batch, or -1 if it is not wanted
	floats bool // whether to try its cells as plain numbers
	mark   byte // and their decimal mark
	isKey  bool
}

// fastCell is a cell that has been found, while the rest of its row is still in doubt.
type fastCell struct {
	number   float64
	from, to int // from is negative for a number
}

type fastPlan struct {
	dialect
	columns []fastColumn
	// A row is data if its key has one of these spellings, or with no key if it
	// starts with a digit.
	oneByteKeys [256]bool
	longerKeys  []string
	keyless     bool
	// endsBare and endsQuoted mark the bytes at which a scan of a cell stops.
	endsBare, endsQuoted [256]bool
}

// newFastPlan returns nil for a text that has no ordinary rows.
func newFastPlan(rows *grid.Reader, d dialect) *fastPlan {
	f := &fastPlan{dialect: d, columns: make([]fastColumn, len(rows.File.Names)), keyless: rows.Key == 0}
	if d.delimiter == ' ' || d.wide || f.keyless && rows.File.Names[0] != "" && table.IsDigits(rows.File.Names[0][:1]) {
		return nil
	}
	for i := range f.columns {
		f.columns[i] = fastColumn{vector: -1, isKey: i == rows.Key-1}
	}
	for i, spec := range rows.Into.Specs() {
		c := &f.columns[spec.Position-1]
		if c.vector, c.mark = i, spec.Mark; c.mark == 0 {
			c.mark = '.'
		}
		c.floats = spec.Floats == table.Number && !spec.Percent && !c.isKey
	}
	for _, spelling := range rows.Spellings {
		switch {
		case spelling == "" || source.Clean(spelling) != spelling || !rows.MarksData(spelling):
		case len(spelling) == 1 && (spelling == `"` || d.endsCell([]byte(spelling))): // which only quotes can hold
		case len(spelling) == 1:
			f.oneByteKeys[spelling[0]] = true
		default:
			f.longerKeys = append(f.longerKeys, spelling)
		}
	}
	for _, b := range []byte{'\n', '\r'} {
		f.endsBare[b], f.endsQuoted[b] = true, true
	}
	f.endsBare[d.delimiter], f.endsQuoted['"'], f.endsQuoted['\\'] = true, true, d.backslash
	return f
}

// addRows adds ordinary rows from text[at:], which ends in a line feed. It
// returns where the first other row starts, and how many it added.
func (f *fastPlan) addRows(b *table.Batch, cells []fastCell, text []byte, at, line int) (next, rows int) {
	for at < len(text) {
		end, ok := f.scanRow(b, cells, text, at)
		if !ok {
			break
		}
		for i := range cells {
			if cell, v := &cells[i], &b.Vectors[i]; cell.from < 0 {
				v.AddFloat(cell.number)
			} else if found := text[cell.from:cell.to]; source.IsClean(found) {
				v.AddText(found)
			} else {
				v.Add(table.TextOf(source.Clean(string(found))))
			}
		}
		at, rows = end, rows+1
	}
	if rows > 0 {
		b.EndRows(line, rows)
	}
	return at, rows
}

func (f *fastPlan) scanRow(b *table.Batch, cells []fastCell, text []byte, start int) (end int, ok bool) {
	if f.keyless && text[start]-'0' > 9 {
		return 0, false
	}
	at := start
	for i := range f.columns {
		c := &f.columns[i]
		if i > 0 {
			if text[at] != f.delimiter {
				return 0, false
			}
			at++
		}
		for text[at] == ' ' {
			at++
		}
		if c.floats {
			if number, end, ok := f.number(&b.Vectors[c.vector], c.mark, text, at); ok {
				cells[c.vector].number, cells[c.vector].from, at = number, -1, end
				continue
			}
		}
		if c.isKey && f.oneByteKeys[text[at]] && f.endsBare[text[at+1]] {
			cells[c.vector].from, cells[c.vector].to, at = at, at+1, at+1
			continue
		}
		var from, to int
		if from, to, at, ok = f.cell(text, at, c.vector < 0); !ok {
			return 0, false
		}
		if c.vector >= 0 {
			if c.isKey && !f.knows(text[from:to]) || !c.isKey && !utf8.Valid(text[from:to]) {
				return 0, false
			}
			cells[c.vector].from, cells[c.vector].to = from, to
		}
	}
	if text[at] == '\r' {
		at++
	}
	return at + 1, text[at] == '\n' && at-start < source.MaxRowBytes
}

// cell finds a cell that lies on one line. Only one that is ignored may hold
// doubled quotation marks.
func (f *fastPlan) cell(text []byte, at int, mayEscape bool) (from, to, end int, ok bool) {
	if first := text[at]; first != '"' {
		end = f.endOfBare(text, at)
		// After a tab or a byte order mark, a quotation mark still opens the cell.
		return at, end, end, end == at || first != '\t' && first != 0xef
	}
	for end = at + 1; ; end += 2 {
		for !f.endsQuoted[text[end]] {
			end++
		}
		if text[end] != '"' {
			return 0, 0, 0, false
		}
		if text[end+1] != '"' {
			return at + 1, end, end + 1, true
		}
		if !mayEscape {
			return 0, 0, 0, false
		}
	}
}

// endOfBare looks at eight bytes at a time for the delimiter or a control character.
func (f *fastPlan) endOfBare(text []byte, at int) int {
	const ones = 0x0101010101010101
	for delimiters := uint64(f.delimiter) * ones; at+8 <= len(text); at += 8 {
		eight := binary.LittleEndian.Uint64(text[at:])
		if found := (((eight^delimiters)-ones)&^(eight^delimiters) | (eight-' '*ones)&^eight) & (0x80 * ones); found != 0 {
			at += bits.TrailingZeros64(found) >> 3
			break
		}
	}
	for !f.endsBare[text[at]] {
		at++
	}
	return at
}

func (f *fastPlan) knows(key []byte) bool {
	if len(key) == 1 {
		return f.oneByteKeys[key[0]]
	}
	for _, spelling := range f.longerKeys {
		if string(key) == spelling {
			return true
		}
	}
	return false
}

// number reads a cell that is one plain number.
func (f *fastPlan) number(v *table.Vector, mark byte, text []byte, at int) (value float64, end int, ok bool) {
	quoted := text[at] == '"'
	if quoted {
		at++
	} else if mark == f.delimiter {
		mark = 0
	}
	value, end, ambiguous, ok := parseDecimal(text, at, mark)
	if !ok || ambiguous && !v.RestsOnMark() || quoted && text[end] != '"' {
		return 0, 0, false
	}
	if quoted {
		end++
	}
	return value, end, f.endsBare[text[end]]
}
