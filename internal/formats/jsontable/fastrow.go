package jsontable

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/formats/blocks"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// This file is the fast path. It takes only valid objects whose paths are known, and leaves any
// other to the decoder. Fuzzing holds the two to the same results.
//
// Its functions return a place in a text that ends in a closing brace, or -1 for a row that is not ordinary.

type parser struct {
	records   *records
	plainOnly bool
	// wanted has the column of each vector.
	wanted []int
	cells  []fastCell // for each column
	row    int
	breaks int
	_      [64]byte // keeps two cores off one cache line
}

type fastCell struct{ row, from, to int }

func newParser(r *records, specs []table.Spec, plainOnly bool) *parser {
	p := &parser{records: r, plainOnly: plainOnly}
	for _, spec := range specs {
		p.wanted = append(p.wanted, spec.Position-1)
	}
	return p
}

// addRows moves past a block's ordinary rows.
func (p *parser) addRows(k *blocks.Block, known *knownPaths) {
	if len(p.cells) < known.columns {
		p.cells = make([]fastCell, known.columns, known.columns+4)
	}
	text := k.Text[:bytes.LastIndexByte(k.Text, '}')+1]
	for k.Used < len(k.Text) {
		switch at := k.Used; k.Text[at] {
		case '\n':
			k.Line++
		case ' ', '\t', ',':
		case '\r':
			if at+1 == len(k.Text) || k.Text[at+1] != '\n' {
				return
			}
		case '{':
			p.row, p.breaks = p.row+1, 0
			if at >= len(text) {
				return
			}
			end := p.object(text, at, known.root)
			if end < 0 || end-at > source.MaxRowBytes || !p.addRow(k.Batch, text) {
				return
			}
			k.Batch.EndRow(k.Line)
			k.Used, k.Line = end-1, k.Line+p.breaks
		default:
			return
		}
		k.Used++
	}
}

func (p *parser) addRow(b *table.Batch, text []byte) bool {
	for _, column := range p.wanted {
		if c := &p.cells[column]; c.row == p.row && text[c.from] == '"' && !utf8.Valid(text[c.from:c.to]) {
			return false
		}
	}
	for i, column := range p.wanted {
		c, v, epoch := &p.cells[column], &b.Vectors[i], p.records.epochs[column]
		if c.row != p.row || text[c.from]|0x20 == 'n' {
			v.Add(table.Value{})
		} else if epoch != 0 || !addPlain(v, text, c.from, c.to) {
			v.Add(dated(cellOf(text[c.from:c.to]), epoch))
		}
	}
	return true
}

// addPlain adds a scalar that needs no thought.
func addPlain(v *table.Vector, text []byte, from, to int) bool {
	if text[from] != '"' {
		x, end, _, ok := source.Decimal(text, from, '.', false)
		ok = ok && end == to
		if ok {
			v.AddNumber(x)
		}
		return ok
	}
	inner := text[from+1 : to-1]
	ok := source.IsClean(inner) && bytes.IndexByte(inner, '\\') < 0 && string(inner) != "NaN"
	if ok {
		v.AddText(inner)
	}
	return ok
}

func (p *parser) space(text []byte, at int) int {
	for ; text[at] <= ' '; at++ {
		if b := text[at]; b == '\n' {
			p.breaks++
		} else if b != ' ' && b != '\t' && (b != '\r' || text[at+1] != '\n') {
			break
		}
	}
	return at
}

func (p *parser) object(text []byte, at int, in *node) int {
	at = p.space(text, at+1)
	if text[at] == '}' {
		return at + 1
	}
	for member := in.first; ; member = member.next {
		if member != nil && at+len(member.quoted) < len(text) && string(text[at:at+len(member.quoted)]) == member.quoted {
			at += len(member.quoted)
		} else {
			member, at = findMember(text, at, in)
		}
		if member == nil {
			return -1
		}
		if text[at] != ':' {
			at = p.space(text, at)
			if text[at] != ':' {
				return -1
			}
		}
		at = p.value(text, at+1, member)
		if at < 0 || text[at] != ',' {
			return closed(text, at, '}')
		}
		at++
		if text[at] <= ' ' {
			at = p.space(text, at)
		}
	}
}

func closed(text []byte, at int, bracket byte) int {
	if at < 0 || text[at] != bracket {
		return -1
	}
	return at + 1
}

func findMember(text []byte, at int, in *node) (*node, int) {
	if text[at] != '"' {
		return nil, -1
	}
	end := endOfString(text, at)
	if end < 0 {
		return nil, -1
	}
	var buffer [64]byte
	key, err := jsontext.AppendUnquote(buffer[:0], text[at:end])
	if err != nil {
		return nil, -1
	}
	return in.members[string(key)], end
}

func (p *parser) array(text []byte, at int, in *node) int {
	at = p.space(text, at+1)
	if text[at] == ']' {
		return at + 1
	}
	for _, element := range in.elements {
		at = p.value(text, at, element)
		if at < 0 || text[at] != ',' {
			return closed(text, at, ']')
		}
		at++
	}
	return -1
}

// value moves past a value and the space around it.
func (p *parser) value(text []byte, at int, n *node) (end int) {
	if text[at] <= ' ' {
		at = p.space(text, at)
	}
	b := text[at]
	switch {
	case b-'0' < 10 || b == '-':
		end = endOfNumber(text, at)
	case b == '"':
		end = endOfString(text, at)
	case b == '{':
		end = p.object(text, at, n)
	case b == '[':
		end = p.array(text, at, n)
	default:
		end = endOfWord(text, at)
	}
	if end < 0 || end == len(text) {
		return -1
	}
	if b != '{' && b != '[' {
		if n.column == 0 || p.cells[n.column-1].row == p.row {
			return -1
		}
		p.cells[n.column-1] = fastCell{p.row, at, end}
	}
	if text[end] <= ' ' {
		return p.space(text, end)
	}
	return end
}

func endOfWord(text []byte, at int) int {
	for _, word := range [...]string{"null", "true", "false", "NaN"} {
		if len(text) > at+len(word) && string(text[at:at+len(word)]) == word {
			return at + len(word)
		}
	}
	return -1
}

func endOfNumber(text []byte, at int) int {
	if text[at] == '-' {
		at++
	}
	end := at
	for text[end]-'0' < 10 {
		end++
	}
	if end == at || text[at] == '0' && end > at+1 {
		return -1
	}
	if text[end] == '.' {
		end = endOfDigits(text, end+1)
	}
	if end < 0 || text[end]|0x20 != 'e' {
		return end
	}
	end++
	if text[end] == '-' || text[end] == '+' {
		end++
	}
	return endOfDigits(text, end)
}

// endOfDigits needs at least one.
func endOfDigits(text []byte, at int) int {
	if text[at]-'0' > 9 {
		return -1
	}
	for ; at+8 <= len(text); at += 8 {
		if others := source.WordAt(text, at).NotDigits(); others != 0 {
			return at + others.First()
		}
	}
	for text[at]-'0' < 10 {
		at++
	}
	return at
}

func endOfString(text []byte, at int) int {
	for at = source.InQuotes(text, at+1); at+1 < len(text); at = source.InQuotes(text, at+2) {
		switch b, next := text[at], text[at+1]; {
		case b == '"':
			return at + 1
		case b != '\\':
			return -1
		case next == 'u':
			if at+6 > len(text) || len(bytes.TrimLeft(text[at+2:at+6], "0123456789abcdefABCDEF")) > 0 {
				return -1
			}
		case strings.IndexByte(`"\/bfnrt`, next) < 0:
			return -1
		}
	}
	return -1
}
