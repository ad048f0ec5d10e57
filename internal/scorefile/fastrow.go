package scorefile

import "slices"

// This file is the fast path for delimited text. It takes only rows that are
// ordinary in every way, without allocating, and leaves any other row to
// batch.add. Fuzzing holds the two to the same results.

const mostSpellings = 16

type role uint8

const (
	ignored role = iota
	asLabel
	asNumber
	asGroup
	asWatched
)

type fastColumn struct {
	role   role
	number int      // for asNumber, the index in plan.numbers
	mark   byte     // and its decimal mark
	weight bool     // whether it is the weight
	values []string // for asWatched, the cells allowed
}

// spelling is a label exactly as the file writes it.
type spelling struct {
	text, canonical string
	class           int
}

type fastPlan struct {
	dialect
	columns   []fastColumn
	spellings []spelling
	side      int
	// endsBare and endsQuoted mark the bytes at which a scan of a cell stops.
	endsBare, endsQuoted [256]bool
}

// newFastPlan returns nil for a table that has no ordinary rows.
func newFastPlan(p *plan, d dialect) *fastPlan {
	if p.twoLists || d.delimiter == ' ' {
		return nil
	}
	f := &fastPlan{dialect: d, columns: make([]fastColumn, len(p.columns))}
	usable := true
	assign := func(c *column, as fastColumn) {
		usable = usable && f.columns[c.index].role == ignored
		f.columns[c.index] = as
	}
	for i, n := range p.numbers {
		mark := n.mark
		if mark == 0 {
			mark = '.'
		}
		usable = usable && !n.percent && !n.inWords && (n.mark != 0 || !n.wary)
		assign(n.column, fastColumn{role: asNumber, number: i, mark: mark, weight: n.column == p.weight})
	}
	if p.label != nil {
		assign(p.label, fastColumn{role: asLabel})
		for _, label := range slices.Concat(p.label.values, p.known) {
			if len(f.spellings) < mostSpellings && p.known.has(label.canonical) && cleanCell(label.text) == label.text &&
				label.canonical != canonical(p.header.cell(p.label.index)) {
				f.spellings = append(f.spellings, spelling{label.text, label.canonical, p.classOf(label.canonical)})
			}
		}
	} else {
		f.side = *p.options.side
	}
	if p.group != nil {
		assign(p.group, fastColumn{role: asGroup})
	}
	for _, w := range p.watches {
		watched := fastColumn{role: asWatched}
		for _, value := range w.column.values {
			watched.values = append(watched.values, value.text)
		}
		assign(w.column, watched)
	}
	for _, b := range []byte{'\n', '\r'} {
		f.endsBare[b], f.endsQuoted[b] = true, true
	}
	f.endsBare[d.delimiter], f.endsQuoted['"'], f.endsQuoted['\\'] = true, true, d.backslash
	if !usable {
		return nil
	}
	return f
}

// addRows adds ordinary rows from text[at:], which ends in a line feed. It
// returns where the first other row starts, and how many it added.
func (f *fastPlan) addRows(b *batch, text []byte, at int) (next, rows int) {
	for at < len(text) {
		end, ok := f.addRow(b, text, at)
		if !ok {
			break
		}
		at, rows = end, rows+1
	}
	return at, rows
}

func (f *fastPlan) addRow(b *batch, text []byte, start int) (end int, ok bool) {
	at, class, group := start, f.side, -1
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
		if c.role == asNumber {
			at, ok = f.number(b, c, text, at)
		} else {
			var cell []byte
			if cell, at, ok = f.cell(text, at, c.role == ignored); !ok {
				return 0, false
			}
			switch c.role {
			case asLabel:
				class, ok = f.classOf(b, cell)
			case asGroup:
				var known uint8
				known, ok = b.groupIndex[string(cell)]
				group = int(known)
			case asWatched:
				ok = slices.Contains(c.values, string(cell))
			}
		}
		if !ok {
			return 0, false
		}
	}
	if text[at] == '\r' {
		at++
	}
	if text[at] != '\n' || at-start >= maxRowBytes {
		return 0, false
	}
	if group >= 0 {
		b.groups[class] = append(b.groups[class], uint8(group))
	}
	b.keepValues(class)
	return at + 1, true
}

// cell finds a cell that lies on one line. Only one that is ignored may hold
// doubled quotation marks.
func (f *fastPlan) cell(text []byte, at int, mayEscape bool) (cell []byte, end int, ok bool) {
	if first := text[at]; first != '"' {
		for end = at; !f.endsBare[text[end]]; {
			end++
		}
		// After a tab or a byte order mark, a quotation mark still opens the cell.
		return text[at:end], end, end == at || first != '\t' && first != 0xef
	}
	for end = at + 1; ; end += 2 {
		for !f.endsQuoted[text[end]] {
			end++
		}
		if text[end] != '"' {
			return nil, 0, false
		}
		if text[end+1] != '"' {
			return text[at+1 : end], end + 1, true
		}
		if !mayEscape {
			return nil, 0, false
		}
	}
}

// classOf knows a label only once batch.add has recorded it in this batch.
func (f *fastPlan) classOf(b *batch, cell []byte) (class int, ok bool) {
	for i := range f.spellings {
		s := &f.spellings[i]
		if len(cell) != len(s.text) || cell[0] != s.text[0] || len(cell) > 1 && string(cell) != s.text {
			continue
		}
		if !b.spelled[i] {
			b.spelled[i] = b.labels.has(s.canonical)
		}
		return s.class, b.spelled[i]
	}
	return 0, false
}

func (f *fastPlan) number(b *batch, c *fastColumn, text []byte, at int) (end int, ok bool) {
	quoted := text[at] == '"'
	mark := c.mark
	if quoted {
		at++
	} else if mark == f.delimiter {
		mark = 0
	}
	value, end, ambiguous, ok := parseDecimal(text, at, mark)
	if !ok || ambiguous && b.marks[c.number].assumed.cell == "" || c.weight && !(value >= minWeight && value <= maxWeight) {
		return 0, false
	}
	if quoted {
		if text[end] != '"' {
			return 0, false
		}
		end++
	}
	b.values[c.number] = value
	return end, true
}
