package controls

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

// Chip is one condition of a filter, as a page shows it.
type Chip struct {
	Words i18n.Message
	// Column is empty if the condition cannot be read.
	Column string
	// Without is the filter that removing it leaves.
	Without []string
}

// Chips describes each condition of a filter.
func Chips(t *table.Header, where []string) (chips []Chip) {
	for i, text := range where {
		chip := Chip{Words: i18n.Verbatim(usertext.Clean(text)), Without: without(where, i)}
		if c, err := t.ParseCondition(text); err == nil {
			chip.Words, chip.Column = c.Words(), c.Column
		}
		chips = append(chips, chip)
	}
	return chips
}

func without(list []string, i int) []string { return slices.Concat(list[:i], list[i+1:]) }

// Facet is what one column offers to filter by.
type Facet struct {
	table.Info
	// Question, if any, must be answered before it offers anything.
	Question *problem.Error
	// Values lists them all, if they are few.
	Values []FacetValue
	// Operators is empty if choosing among Values says all that can be said.
	Operators []Operator
	// Suggestions holds the commonest of many texts.
	Suggestions []string
	// Least and Greatest are the ends of numbers or dates.
	Least, Greatest string
}

// FacetValue is a value that can be switched on or off.
type FacetValue struct {
	Name i18n.Message
	// Rows counts those that have it and meet the other conditions.
	Rows int
	On   bool
	// Toggled is the filter that switching it gives.
	Toggled []string
}

// NewFacet looks through a column, under the filter in force.
func NewFacet(ctx context.Context, t *table.Table, column string, where []string, order table.DateOrder) (*Facet, error) {
	const few, tallied, suggested = 30, 10_000, 200
	position, err := t.Find("where", column)
	if err != nil {
		return nil, err
	}
	c, err := t.ColumnInOrder(ctx, position, order)
	if err != nil {
		return nil, err
	}
	f := &Facet{Info: c.Info}
	if c.EitherOrder {
		f.Question = problem.From(c.AskOrder())
		return f, nil
	}
	own, others := ownCondition(t, c.Info, where)
	among, err := t.Select(ctx, others, order)
	if err != nil && problem.From(err) == nil { // the page itself reports a bad filter
		return nil, err
	}
	counts, all := c.Tally(tallied, among)
	if all && len(counts) <= few {
		f.offerValues(c, counts, own, others)
	}
	if least, greatest := c.Ends(); least.Type != table.Blank && len(counts) > 2 {
		f.Least, f.Greatest = least.String(), greatest.String()
		f.Operators = operators(c.Type, table.AtLeast, table.Above, table.AtMost, table.Below, table.Is, table.IsNot)
	} else if f.Values == nil {
		f.Operators = operators(c.Type, table.Is, table.IsNot)
		f.Suggestions = table.Commonest(counts, suggested)
	}
	return f, nil
}

// ownCondition takes from a filter the condition that lists a column's values.
func ownCondition(t *table.Table, c table.Info, where []string) (own table.Condition, others []string) {
	for i, text := range where {
		if own, err := t.ParseCondition(text); err == nil && own.Position == c.Position && own.Operator == table.Is {
			return own, without(where, i)
		}
	}
	return table.Condition{Column: c.Name, Position: c.Position, Operator: table.Is}, where
}

func (f *Facet) offerValues(c *table.Column, counts []table.Count, own table.Condition, others []string) {
	slices.SortFunc(counts, func(a, b table.Count) int {
		return cmp.Or(cmp.Compare(a.Type-1, b.Type-1), cmp.Compare(a.Number, b.Number),
			cmp.Compare(usertext.Fold(a.Text), usertext.Fold(b.Text))) // blank wraps to last
	})
	for _, count := range counts {
		text, toggled := c.Spelling(count.Value), own
		toggled.Values = slices.DeleteFunc(slices.Clone(own.Values), func(given string) bool {
			return given == text || !f.Exact && usertext.Fold(given) == usertext.Fold(text)
		})
		v := FacetValue{Name: table.ValueName(count.String()), Rows: count.Rows, On: len(toggled.Values) < len(own.Values), Toggled: others}
		if !v.On {
			toggled.Values = append(toggled.Values, text)
		}
		if len(toggled.Values) > 0 {
			v.Toggled = append(slices.Clone(others), toggled.String())
		}
		f.Values = append(f.Values, v)
	}
}

// Operator is a comparison that a condition can make.
type Operator struct {
	Sign  string
	Words i18n.Phrase
}

var operatorWords = map[table.Operator]i18n.Phrase{
	table.Is:      "exactly",
	table.IsNot:   "anything but",
	table.Below:   "below",
	table.AtMost:  "at most",
	table.Above:   "above",
	table.AtLeast: "at least",
}

var dateOperatorWords = map[table.Operator]i18n.Phrase{
	table.Is:      "on",
	table.IsNot:   "not on",
	table.Below:   "before",
	table.AtMost:  "on or before",
	table.Above:   "after",
	table.AtLeast: "on or after",
}

func operators(columnType table.Type, signs ...table.Operator) (all []Operator) {
	words := operatorWords
	if columnType == table.Date {
		words = dateOperatorWords
	}
	for _, sign := range signs {
		all = append(all, Operator{string(sign), words[sign]})
	}
	return all
}

// Condition writes a condition as a link has it.
func Condition(column, sign, value string) string {
	return table.Condition{Column: column, Operator: table.Operator(sign), Values: []string{value}}.String()
}
