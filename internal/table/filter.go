package table

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

var (
	noSuchValue = problem.Define(problem.BadParameter,
		"No row has {{quote .value}} in column {{quote .column}}.{{if .choices}} It holds {{list .choices}}.{{end}}")
	needsNumber = problem.Define(problem.BadParameter,
		"Column {{quote .column}} holds numbers, so compare it with one, such as 1000 or 0.5; not with {{quote .value}}.")
	needsDate = problem.Define(problem.BadParameter,
		"Column {{quote .column}} holds dates, so compare it with one, such as 2026-04-01 or 2026-04-01 13:30; not with {{quote .value}}.")
	hasNoOrder = problem.Define(problem.BadParameter,
		"Column {{quote .column}} holds text, which has no order. Name the values that you want, with = or != and | between them.")
	whichOrder = problem.Define(problem.ChooseDates,
		"Do the dates in column {{quote .column}} have the day or the month first? Its values do not settle it.")
	noRowsLeft = problem.Define(problem.Empty, "No row meets {{list .conditions}}. Loosen or remove a condition.")

	unknownValues = i18n.Stored("where.unknown_value", "No row has {{list .values}} in column {{quote .column}}. Check the spelling.")
	notCompared   = i18n.Stored("where.not_compared",
		"The filter left out {{count .n}} {{if one .n}}row{{else}}rows{{end}} whose {{quote .column}} cannot be "+
			"compared{{if one .n}}:{{else}}, such as{{end}} {{quote .example}}.")
)

// Selection is the rows that meet some conditions.
type Selection struct {
	// Kept has an entry for each row, or is nil if there are no conditions.
	Kept       []bool
	Rows       int
	Conditions []Condition
	Notes      []problem.Note
}

// Has reports whether a row is selected.
func (s *Selection) Has(row int) bool { return s == nil || s.Kept == nil || s.Kept[row] }

// Select finds the rows that meet every condition.
func (t *Table) Select(ctx context.Context, where []string, order DateOrder) (*Selection, error) {
	s := &Selection{Rows: t.Rows}
	if len(where) == 0 {
		return s, nil
	}
	s.Kept = slices.Repeat([]bool{true}, t.Rows)
	for _, text := range where {
		condition, err := t.ParseCondition(text)
		if err != nil {
			return nil, err
		}
		c, err := t.ColumnInOrder(ctx, condition.Position, order)
		if err != nil {
			return nil, err
		}
		f := filter{Condition: condition, column: c, table: &t.Header}
		if err := f.prepare(order); err != nil {
			return nil, err
		}
		if err := cmp.Or(f.apply(s), ctx.Err()); err != nil {
			return nil, err
		}
		s.Conditions = append(s.Conditions, condition)
	}
	if s.Rows == 0 {
		return nil, noRowsLeft.With("conditions", where).Ask("where")
	}
	return s, nil
}

// filter is a condition at work on its column.
type filter struct {
	Condition
	column *Column
	table  *Header
	// wanted has one for each of the condition's values.
	wanted []*alternative
	set    alternativeSet
}

func (f *filter) prepare(order DateOrder) error {
	c := f.column
	keys := sync.OnceValue(func() map[string]bool {
		keys := map[string]bool{}
		c.Holds(func(v Value) bool { keys[c.Key(v)] = true; return false })
		return keys
	})
	for _, text := range f.Values {
		a := &alternative{key: usertext.Fold(text)}
		if c.Exact {
			a.key = text
		}
		first, last, isDate := parseSpan(text, order)
		x, isNumber := number.Typed(text)
		switch {
		case c.EitherOrder && (isDate || f.Operator.Orders()):
			return c.AskOrder()
		case !f.Operator.Orders() && (isDate && c.Type == Text || c.Type == Boolean) && keys()[a.key]:
			// Among mixed cells, one that is written just so is the one meant.
		case isDate && (c.Type == Date || c.Type == Text && !isNumber):
			a.of, a.first, a.last = Date, first, last
		case isNumber && c.Doubt != nil:
			return c.Doubt.Problem(f.table.Reading, c.Name)
		case isNumber && (c.Type == Number || c.Type == Text && f.Operator.Orders()):
			a.of, a.first, a.last = Number, x, x
		case c.Type == Boolean && (text == "1" || text == "0"):
			a.key = BooleanOf(text == "1").String()
		}
		f.wanted = append(f.wanted, f.set.add(a))
	}
	f.set.arrange()
	switch bound := f.wanted[0]; {
	case !f.Operator.Orders():
	case c.Type == Number && bound.of != Number:
		return needsNumber.With("column", c.Name, "value", f.Values[0]).At(0, c.Name).Ask("where")
	case c.Type == Date && bound.of != Date:
		return needsDate.With("column", c.Name, "value", f.Values[0]).At(0, c.Name).Ask("where")
	case !c.Holds(func(v Value) bool { _, ok := bound.measure(v); return ok }) && c.Missing < c.Rows():
		return hasNoOrder.With("column", c.Name).At(0, c.Name).Ask("where")
	}
	return nil
}

type verdict uint8

const (
	fails verdict = iota
	meets
	incomparable
)

func verdictOf(holds bool) verdict {
	if holds {
		return meets
	}
	return fails
}

func (f *filter) judge(v Value) verdict {
	if f.Operator.Orders() {
		x, ok := f.wanted[0].measure(v)
		if !ok && v.Type != Blank {
			return incomparable
		}
		return verdictOf(ok && f.inOrder(x))
	}
	found := f.set.match(f.column, v)
	return verdictOf(found == (f.Operator == Is) && (found || v.Type != Blank))
}

func (f *filter) inOrder(x float64) bool {
	switch bound := f.wanted[0]; f.Operator {
	case Below:
		return x < bound.first
	case AtMost:
		return x <= bound.last
	case Above:
		return x > bound.last
	default:
		return x >= bound.first
	}
}

func (f *filter) apply(s *Selection) error {
	c := f.column
	byCode := make([]verdict, c.values.size())
	for code := range byCode {
		byCode[code] = f.judge(c.values.value(uint32(code)))
	}
	ordersFloats := f.Operator.Orders() && f.wanted[0].of == c.floatType
	rows, lost, example := 0, 0, 0
	for row, kept := range s.Kept {
		var v verdict
		if code, coded := c.code(row); coded {
			v = byCode[code]
		} else if ordersFloats {
			v = verdictOf(f.inOrder(c.floats[row]))
		} else {
			v = f.judge(c.At(row))
		}
		if v == incomparable && kept {
			lost, example = lost+1, row
		}
		kept = kept && v == meets
		s.Kept[row] = kept
		if kept {
			rows++
		}
	}
	s.Rows = rows
	if lost > 0 {
		s.Notes = append(
			s.Notes,
			problem.Note{
				Code:    warning.NotCompared,
				Message: notCompared.With("n", lost, "column", c.Name, "example", usertext.Clean(c.At(example).String())),
			},
		)
	}
	return f.checkValues(s)
}

// checkValues keeps a typing slip from passing for an empty result.
func (f *filter) checkValues(s *Selection) error {
	const tallied, offered = 10_000, 100
	var unknown []string
	for i, a := range f.wanted {
		if !a.met && f.Values[i] != "" && !f.Operator.Orders() {
			unknown = append(unknown, f.Values[i])
		}
	}
	c := f.column
	switch {
	case len(unknown) == len(f.Values) && f.Operator == Is && len(unknown) == 1:
		counts, _ := c.Tally(tallied, nil)
		choices := Commonest(counts, offered)
		return noSuchValue.With("value", unknown[0], "column", c.Name, "choices", choices).At(0, c.Name).Ask("where", choices...)
	case len(unknown) > 0:
		s.Notes = append(s.Notes, problem.Note{Code: warning.UnknownValue, Message: unknownValues.With("values", unknown, "column", c.Name)})
	}
	return nil
}
