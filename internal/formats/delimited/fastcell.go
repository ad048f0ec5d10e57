package delimited

import (
	"bytes"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// Each of these returns a place in a text that ends in a line feed, or -1 for a row that is not ordinary.

// nextCell moves from the end of a cell to the start of the next.
func (p *parser) nextCell(text []byte, at int) int {
	if at < 0 || text[at] == '\n' || text[at] == '\r' {
		return -1
	}
	return at + 1
}

func (p *parser) padded(text []byte, at int) int {
	for p.pads[text[at]] {
		at++
	}
	return at
}

// skip moves from the start of a cell to the end of the n-th.
func (p *parser) skip(text []byte, at, n int) int {
	for {
		if n > 2 && p.delimiter != ' ' {
			at, n = p.skipPlain(text, at, n)
		}
		_, _, at, _ = p.cell(text, at)
		if n == 1 {
			return at
		}
		at, n = p.nextCell(text, at), n-1
		if at < 0 {
			return -1
		}
	}
}

const manyCells = 8

// skipRest is skip for a row's last cells. Where they are many, it jumps to the last one before any quotation mark.
func (p *parser) skipRest(text []byte, at, n int) int {
	if n >= manyCells && p.delimiter != ' ' {
		plain := text[at : at+bytes.IndexByte(text[at:], '\n')]
		if quote := bytes.IndexByte(plain, '"'); quote >= 0 {
			plain = plain[:quote]
		}
		plain = plain[:bytes.LastIndexByte(plain, p.delimiter)+1]
		at, n = at+len(plain), n-bytes.Count(plain, []byte{p.delimiter})
		if n < 1 || p.hasReturns && bytes.IndexByte(plain, '\r') >= 0 {
			return -1
		}
	}
	return p.skip(text, at, n)
}

// skipPlain counts delimiters, eight bytes at a time, until a quotation mark, a space or a
// line end comes. It returns the start of a cell, and how many of the n are left: at least one.
func (p *parser) skipPlain(text []byte, start, n int) (at, left int) {
	delimiter := p.delimiter
	for at = start; at+8 <= len(text); at += 8 {
		w := source.WordAt(text, at)
		delimiters := w.Equal(delimiter)
		if w.Below('"'+1)&^delimiters != 0 || delimiters.Count() >= n {
			break
		}
		n -= delimiters.Count()
	}
	return start + bytes.LastIndexByte(text[start:at], delimiter) + 1, n
}

// cell finds a cell's content and its end. Escaped means that it has doubled quotation marks.
func (p *parser) cell(text []byte, at int) (from, to, end int, escaped bool) {
	if text[at] <= '"' {
		at = p.padded(text, at)
		if text[at] == '"' {
			return p.quoted(text, at+1)
		} else if p.delimiter == ' ' && p.endsBare[text[at]] {
			return 0, 0, -1, false
		}
	}
	for end = at; end+8 <= len(text); end += 8 {
		w := source.WordAt(text, end)
		if found := w.Equal(p.delimiter) | w.Below('\r'+1); found != 0 {
			end += found.First()
			break
		}
	}
	for !p.endsBare[text[end]] {
		end++
	}
	for to = end; to > at && text[to-1] == ' '; {
		to--
	}
	return at, to, end, false
}

func (p *parser) quoted(text []byte, from int) (_, to, end int, escaped bool) {
	for at := from; at+1 < len(text); at += 8 {
		w := source.LastWordAt(text, at)
		p.hidden += w.Equal(p.delimiter).Count()
		for found := w.Below('\r'+1) | w.Equal('"') | w.Equal('\\'); found != 0; found &= found - 1 {
			if at+found.First() <= to {
				continue // the second of two quotation marks
			}
			to = at + found.First()
			if to+1 >= len(text) {
				break
			}
			switch b, next := text[to], text[to+1]; {
			case b == '"' && next == '"':
				to, escaped = to+1, true
			case b == '"' && p.endsBare[next]:
				return from, to, to + 1, escaped
			case b == '\n':
				p.breaks++
			case b == '"', b == '\r' && next != '\n', b == '\\' && p.backslash:
				return 0, 0, -1, false
			}
		}
	}
	return 0, 0, -1, false
}

// number reads a cell that is one plain number.
func (p *parser) number(c *fastColumn, v *table.Vector, text []byte, at int) int {
	mark, quoted := c.mark, false
	if text[at] <= '"' {
		at = p.padded(text, at)
		if text[at] == '"' {
			at, quoted = at+1, true
		}
	}
	if mark == p.delimiter && !quoted {
		mark = 0
	}
	value, end, ambiguous, ok := source.Decimal(text, at, mark, c.percent)
	if !ok || ambiguous && !v.RestsOnMark() || quoted && text[end] != '"' {
		return -1
	}
	if quoted {
		end++
	}
	if !p.endsBare[text[end]] {
		end = p.padded(text, end)
		if !p.endsBare[text[end]] {
			return -1
		}
	}
	c.number, c.from = value, -1
	return end
}
