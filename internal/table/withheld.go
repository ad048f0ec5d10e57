package table

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/number"
)

// FewestShown is how many rows must share a filter, a group or a text for a summary to show it.
const FewestShown = 10

// WithheldText stands for each text that too few rows share.
const WithheldText = "(withheld)"

// Withholding returns a summary's table. Some of its columns are no longer listed, and its rows have no line numbers.
// Its cells are those given, which must have been through [Column.WithoutRareTexts] where that matters.
func (t *Table) Withholding(withholds func(Info) bool, cells Cells) *Table {
	summary := &Table{Header: t.Header, Cells: withoutLines{cells}}
	summary.Columns, summary.Fewest = nil, FewestShown
	for _, c := range t.Columns {
		if withholds(c) {
			summary.Withheld = append(summary.Withheld, c)
		} else {
			summary.Columns = append(summary.Columns, c)
		}
	}
	return summary
}

type withoutLines struct{ Cells }

func (withoutLines) Lines(context.Context) (Lines, error) { return nil, nil }

// WithWithheld lists the withheld columns too, for finding the rows that two tables share.
func (t *Header) WithWithheld() *Header {
	return &Header{Rows: t.Rows, Columns: slices.Concat(t.Columns, t.Withheld), Reading: t.Reading}
}

// WithoutRareTexts returns the column with [WithheldText] in place of each text that few rows share, unless it
// stands for a number or for no value. A filter still meets the texts as they were, so that it keeps the same rows.
// It returns nil if there is no such text.
func (c *Column) WithoutRareTexts() *Column {
	byCode := make([]int, c.values.size())
	for row := 0; row < c.Rows() && len(byCode) > 1; row++ {
		if code, coded := c.code(row); coded {
			byCode[code]++
		}
	}
	byKey := map[string]int{}
	for code, rows := range byCode {
		if v := c.values.value(uint32(code)); v.Type == Text {
			byKey[c.Key(v)] += rows
		}
	}
	masked := *c
	masked.values = c.values.mapped(func(_ uint32, v Value) Value {
		if v.Type != Text || v.IsMissing() || byKey[c.Key(v)] >= FewestShown || c.Type == Number && number.ReadLimit(v.Text).Valid() {
			return v
		}
		if asDate, _ := (Notation{Order: "dmy"}).read(v.Text); c.EitherOrder && asDate.Type == Date {
			return v
		}
		masked.unmasked = c
		return Value{Type: Text, Text: WithheldText}
	})
	if masked.unmasked == nil {
		return nil
	}
	return &masked
}

// Shown drops the values that a summary does not list. The table's Fewest is 0 unless it is one.
func (t *Header) Shown(counts []Count) []Count {
	return slices.DeleteFunc(counts, func(c Count) bool { return c.Rows < t.Fewest || t.Fewest > 0 && c.Text == WithheldText })
}
