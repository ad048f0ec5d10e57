package delimited

import (
	"math/bits"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/formats/blocks"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// addBlock fills an empty batch a column at a time, which is twice as quick as by rows. It takes
// all of a text whose rows have the table's width and a known key, and none of any other.
func (p *parser) addBlock(b *table.Batch, text []byte, line int) (nextLine int, ok bool) {
	const blocksToSitOut = 8
	p.sitOut--
	if p.sitOut >= 0 || p.rows.Key == 0 || p.wide || p.backslash || p.delimiter == ' ' || p.delimiter == '\n' ||
		len(text) == 0 || len(text) >= source.MaxRowBytes {
		return 0, false
	}
	ok = p.index.build(text, p.delimiter) && p.index.listEnds(text, p.width, p.trailing)
	for i := 0; ok && i < len(p.cells); i++ {
		ok = p.addColumn(&p.cells[i], &b.Vectors[i], text)
	}
	if ok {
		nextLine, ok = p.endRows(b, text, line)
	}
	if !ok {
		b.Discard()
		p.sitOut = blocksToSitOut * len(text) / blocks.UsualSize
	}
	return nextLine, ok
}

func (p *parser) addColumn(c *fastColumn, v *table.Vector, text []byte) bool {
	x := &p.index
	p.recent.start(x.rows)
	step := x.perRow
	if v.MustRise && x.rows > 1 && p.rises(text, v.Position-1) {
		step *= x.rows - 1
	}
	for i := v.Position - 1; i < len(x.ends); i += step {
		if c.isKey {
			i = p.addShortKeys(v, text, i)
		} else if step == x.perRow && c.floats && !c.percent && c.mark != p.delimiter {
			i = p.addFractions(v, text, i, c.mark)
		}
		if i >= len(x.ends) {
			break
		}
		if c.floats && p.number(c, v, text, x.start(i)) >= 0 {
			v.AddFloat(c.number)
			continue
		}
		slot, spelt, isMet := p.recent.find(text, x.start(i), int(x.ends[i]))
		if isMet {
			v.Repeat(slot.row)
			continue
		}
		from, to, end, escaped := p.cell(text, x.start(i))
		if end < 0 || !utf8.Valid(text[from:to]) || c.isKey && (escaped || !p.knows(text[from:to])) {
			return false
		}
		if slot != nil && to > from && source.IsClean(text[from:to]) { // and so is no blank
			*slot = recentCell{spelt, v.Len()}
		}
		p.addText(v, text[from:to], escaped)
	}
	return true
}

// rises reports whether each cell of a column has up to eight bytes, and is longer than the last or sorts after it.
func (p *parser) rises(text []byte, column int) bool {
	x, last := &p.index, uint64(0)
	for i := column; i < len(x.ends); i += x.perRow {
		start := x.start(i)
		length := int(x.ends[i]) - start
		key := bits.ReverseBytes64(uint64(source.LastWordAt(text, start))) >> (uint(64-8*length) & 63)
		if length < 1 || length > 8 || key <= last {
			return false
		}
		last = key
	}
	return true
}

// addShortKeys goes down a column from the i-th cell, and returns the first that is not a key of one byte.
func (p *parser) addShortKeys(v *table.Vector, text []byte, i int) int {
	keys, ends, width := p.keys[:0], p.index.ends, p.index.perRow
	for ; i > 0 && i < len(ends); i += width {
		at := ends[i-1] + 1
		if !p.oneByteKeys[text[at]] || !p.endsBare[text[at+1]] {
			break
		}
		keys = append(keys, text[at])
	}
	v.AddLetters(keys)
	p.keys = keys
	return i
}

// addFractions does the same for the numbers that [source.Short], [source.Fraction] or [source.Whole] reads.
func (p *parser) addFractions(v *table.Vector, text []byte, i int, mark byte) int {
	ends, width := p.index.ends, p.index.perRow
	for ; i > 0 && i < len(ends); i += width {
		start, end := int(ends[i-1])+1, int(ends[i])
		value, ok := 0.0, false
		if end-start <= 9 {
			value, ok = source.Short(text, start, end, mark)
		}
		if !ok {
			value, ok = source.Fraction(text, start, end, mark)
		}
		if !ok {
			value, ok = source.Whole(text, start, end)
		}
		if !ok {
			break
		}
		v.AddFloat(value)
	}
	return i
}

// endRows gives each row its line. It fails if one may have swallowed others.
func (p *parser) endRows(b *table.Batch, text []byte, line int) (nextLine int, ok bool) {
	x, ended := &p.index, 0
	for row, quoted := 0, x.quoted; len(quoted) > 0; row++ {
		end, breaks, hidden := x.ends[(row+1)*x.perRow-1], 0, 0
		for ; len(quoted) > 0 && quoted[0] < end; quoted, hidden = quoted[1:], hidden+1 {
			if text[quoted[0]] == '\n' {
				breaks++
			}
		}
		if breaks == 0 {
			continue
		}
		if hidden-breaks >= p.width-1 && p.rows.HoldsRows(text[x.start(row*x.perRow):end+1]) {
			return 0, false
		}
		b.EndRows(line, row+1-ended)
		line, ended = line+row+1-ended+breaks, row+1
	}
	if ended < x.rows {
		b.EndRows(line, x.rows-ended)
	}
	return line + x.rows - ended, true
}
