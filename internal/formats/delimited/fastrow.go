package delimited

import (
	"bytes"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// The files named fast… are the fast path. It takes only rows that are beyond doubt
// data, and leaves any other to grid.Reader. Fuzzing holds the two to the same results.

// fastColumn is a column that is wanted, and its cell in the row at hand.
type fastColumn struct {
	skip            int  // the unwanted columns before it
	floats, percent bool // whether to try its cells as plain numbers
	mark            byte // and their decimal mark
	isKey           bool

	number   float64
	from, to int // from is negative for a number
	escaped  bool
}

type fastPlan struct {
	dialect
	rows     *grid.Reader
	columns  []fastColumn // as a batch has them
	width    int
	trailing int // the unwanted columns after the last
	// A row is data if its key has one of these spellings, or with no key if it
	// starts with a digit.
	oneByteKeys, firstBytes [256]bool
	longerKeys              map[string]bool
	// endsBare marks the bytes that end a cell, and pads those that may stand before one.
	endsBare, pads [256]bool
}

func newFastPlan(rows *grid.Reader, d dialect) *fastPlan {
	f := &fastPlan{dialect: d, rows: rows, longerKeys: map[string]bool{}}
	last := 0
	for _, spec := range rows.Into.Specs() {
		c := fastColumn{skip: spec.Position - last - 1, percent: spec.Percent, mark: spec.Mark, isKey: spec.Position == rows.Key}
		c.floats = spec.Floats == table.Number && !c.isKey
		if c.mark == 0 {
			c.mark = '.'
		}
		f.columns, last = append(f.columns, c), spec.Position
	}
	f.width, f.trailing = len(rows.File.Names), len(rows.File.Names)-last
	f.endsBare['\n'], f.endsBare['\r'], f.endsBare[d.delimiter] = true, true, true
	f.endsBare['\t'] = d.delimiter == '\t' || d.delimiter == ' '
	f.pads[' '], f.pads['\t'] = true, d.delimiter != '\t'
	for _, spelling := range rows.Spellings {
		switch {
		case spelling == "" || source.Clean(spelling) != spelling || !utf8.ValidString(spelling) || !rows.MarksData(spelling):
		case len(spelling) > 1:
			f.longerKeys[spelling] = true
		case spelling != `"` && !f.endsBare[spelling[0]]: // which only quotes can hold
			f.oneByteKeys[spelling[0]] = true
		}
	}
	if name := rows.File.Names[0]; rows.Key == 0 && (name == "" || !table.IsDigits(name[:1])) {
		for digit := '0'; digit <= '9'; digit++ {
			f.firstBytes[digit] = true
		}
	}
	return f
}

// parser is one core's use of a plan.
type parser struct {
	recent recentCells
	*fastPlan
	cells []fastColumn
	// breaks counts the line ends within the row's quotes, and hidden at least the delimiters there.
	breaks, hidden int
	// hasReturns means that the block may hold a carriage return.
	hasReturns bool
	// heads remembers which texts may head something other than a case.
	heads          map[string]bool
	unquoted, keys []byte
	index          index
	// sitOut counts the blocks to read by rows, since a recent one was not even.
	sitOut int
	_      [64]byte // keeps two cores off one cache line
}

func newParser(f *fastPlan) *parser {
	return &parser{fastPlan: f, cells: append(make([]fastColumn, 0, len(f.columns)+2), f.columns...), heads: map[string]bool{}}
}

// addRows adds ordinary rows from text[at:], which ends in a line feed. It
// returns where the first other row starts, and its line.
func (p *parser) addRows(b *table.Batch, text []byte, at, line int) (int, int) {
	rows := 0
	for at < len(text) {
		end, ok := p.scanRow(b, text, at)
		if !ok {
			break
		}
		for i := range p.cells {
			if c, v := &p.cells[i], &b.Vectors[i]; c.from < 0 {
				v.AddFloat(c.number)
			} else {
				p.addText(v, text[c.from:c.to], c.escaped)
			}
		}
		at, rows = end, rows+1
		if p.breaks > 0 {
			b.EndRows(line, rows)
			line, rows = line+rows+p.breaks, 0
		}
	}
	if rows > 0 {
		b.EndRows(line, rows)
	}
	return at, line + rows
}

func (p *parser) addText(v *table.Vector, text []byte, escaped bool) {
	if escaped {
		p.unquoted = p.unquoted[:0]
		for i := 0; i < len(text); i++ {
			p.unquoted = append(p.unquoted, text[i])
			if text[i] == '"' {
				i++
			}
		}
		text = p.unquoted
	}
	if source.IsClean(text) {
		v.AddText(text)
	} else {
		v.Add(table.TextOf(source.Clean(string(text))))
	}
}

func (p *parser) scanRow(b *table.Batch, text []byte, start int) (end int, ok bool) {
	first := text[start]
	if first == 0xef && bytes.HasPrefix(text[start:], []byte(byteOrderMark)) {
		return 0, false
	}
	at, isData := start, p.firstBytes[first]
	p.breaks, p.hidden = 0, 0
	for i := range p.cells {
		c := &p.cells[i]
		if i > 0 {
			at = p.nextCell(text, at)
			if at < 0 {
				return 0, false
			}
		}
		if c.skip > 0 {
			at = p.nextCell(text, p.skip(text, at, c.skip))
			if at < 0 {
				return 0, false
			}
		}
		if c.floats {
			if end := p.number(c, &b.Vectors[i], text, at); end >= 0 {
				at = end
				continue
			}
		} else if c.isKey && p.oneByteKeys[text[at]] && p.endsBare[text[at+1]] {
			c.from, c.to, c.escaped, at, isData = at, at+1, false, at+1, true
			continue
		}
		c.from, c.to, at, c.escaped = p.cell(text, at)
		if at < 0 {
			return 0, false
		}
		if found := text[c.from:c.to]; c.isKey && !c.escaped && p.knows(found) {
			isData = true
		} else if !utf8.Valid(found) {
			return 0, false
		}
	}
	if p.trailing > 0 {
		at = p.nextCell(text, at)
		if at < 0 {
			return 0, false
		}
		at = p.skipRest(text, at, p.trailing)
		if at < 0 {
			return 0, false
		}
	}
	if text[at] != '\n' {
		at = p.padded(text, at)
		if text[at] == '\r' {
			at++
		}
	}
	ok = text[at] == '\n' && at-start < source.MaxRowBytes &&
		(p.breaks == 0 || p.hidden < p.width-1 && p.delimiter != ' ' || !p.rows.HoldsRows(text[start:at+1]))
	return at + 1, ok && (isData || p.looksLikeACase(text, start))
}

func (p *parser) knows(key []byte) bool {
	if len(key) == 1 {
		return p.oneByteKeys[key[0]]
	}
	return p.longerKeys[string(key)]
}

// looksLikeACase judges a row whose key does not vouch for it, as when it has no label.
// One with a number is a case, unless it is a comment or a total.
func (p *parser) looksLikeACase(text []byte, start int) bool {
	breaks := p.breaks
	from, to, _, _ := p.cell(text, start)
	p.breaks = breaks
	first := text[from:to]
	hasNumber := len(first) <= table.MostExactDigits && table.IsDigits(string(first))
	for i := range p.cells {
		c := &p.cells[i]
		hasNumber = hasNumber || c.from < 0
		if c.isKey && p.mayHeadOthers(text[c.from:c.to]) {
			return false
		}
	}
	return hasNumber && !p.rows.NumberInHeader && !p.mayHeadOthers(first)
}

func (p *parser) mayHeadOthers(cell []byte) bool {
	const mostRemembered = 4096
	if len(cell) == 0 || source.IsClean(cell) && cell[0] != '#' && cell[len(cell)-1]-'0' < 10 {
		return false
	}
	heads, known := p.heads[string(cell)]
	if !known {
		heads = p.rows.MayHeadOthers(source.Clean(string(cell)))
		if len(p.heads) < mostRemembered && len(cell) < 100 {
			p.heads[string(cell)] = heads
		}
	}
	return heads
}
