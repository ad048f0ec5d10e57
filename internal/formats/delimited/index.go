package delimited

import (
	"bytes"

	"github.com/roclab/roclab/internal/formats/marks"
)

// index has the place of every cell in a block of whole rows.
type index struct {
	// ends has the delimiter or line feed after each cell, and quoted those within quotation marks.
	ends, quoted []uint32
	// perRow counts a row's ends. Many unwanted cells at its end count as one.
	rows, perRow int

	rowEnds                            []uint32
	delimiters, feeds, quotes, returns []marks.Set
}

// build fails unless every carriage return comes before a line feed, and all quotation
// marks are as RFC 4180 has them. The text must end in a line feed.
func (x *index) build(text []byte, delimiter byte) bool {
	x.delimiters, x.feeds = marks.Find(x.delimiters, text, delimiter), marks.Find(x.feeds, text, '\n')
	x.quoted = x.quoted[:0]
	hasReturns, hasQuotes := bytes.IndexByte(text, '\r') >= 0, bytes.IndexByte(text, '"') >= 0
	if hasReturns {
		x.returns = marks.Find(x.returns, text, '\r')
		var before marks.Set
		for i, returns := range x.returns {
			if returns.Next(before)&^x.feeds[i] != 0 {
				return false
			}
			before = returns
		}
	}
	if hasQuotes {
		x.quotes = marks.Find(x.quotes, text, '"')
		if !x.hideQuoted(hasReturns) {
			return false
		}
		x.quoted = marks.Places(x.quoted, x.quotes)
	}
	for i, feeds := range x.feeds {
		x.delimiters[i] |= feeds
	}
	x.rows = marks.Count(x.feeds)
	return true
}

// hideQuoted moves the delimiters and line feeds within quotes to x.quotes.
func (x *index) hideQuoted(hasReturns bool) bool {
	var within, closing, misplaced marks.Set
	bounds := ^marks.Set(0) // the text's start is one
	for i, quotes := range x.quotes {
		closingBefore, boundsBefore, ends := closing, bounds, x.delimiters[i]|x.feeds[i]
		within = quotes.Between(within)
		closing, bounds = quotes&^within, ends|quotes
		if hasReturns {
			bounds |= x.returns[i]
		}
		misplaced |= closing.Next(closingBefore)&^bounds | quotes&within&^bounds.Next(boundsBefore)
		x.delimiters[i], x.feeds[i], x.quotes[i] = x.delimiters[i]&^within, x.feeds[i]&^within, ends&within
	}
	return misplaced == 0 && within>>63 == 0
}

// listEnds fails unless every row has this width.
func (x *index) listEnds(text []byte, width, trailing int) (ok bool) {
	if trailing >= manyCells {
		x.perRow, x.rowEnds = width-trailing+1, marks.Places(x.rowEnds, x.feeds)
		x.ends, ok = marks.Leading(x.ends, x.delimiters, x.rowEnds, width-trailing, width)
		return ok
	}
	x.perRow, x.ends = width, marks.Places(x.ends, x.delimiters)
	for last := width - 1; last < len(x.ends); last += width {
		if text[x.ends[last]] != '\n' {
			return false
		}
	}
	return len(x.ends) == x.rows*width
}

// start returns where the i-th cell does.
func (x *index) start(i int) int {
	if i == 0 {
		return 0
	}
	return int(x.ends[i-1]) + 1
}
