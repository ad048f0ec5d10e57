package table

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
)

// Slicing says how to divide the rows by a column. With neither a period nor edges,
// the column's values decide.
type Slicing struct {
	Column   string
	Position int
	Period   Period
	Edges    []float64
	// ByValue gives each value a bin, even a number or a date, in the order met. A dataset's own groups are so.
	ByValue bool
	// Crossed, unless nil, has the two slicings whose bins it pairs. It then has no position of its own.
	Crossed []Slicing
}

// Cross pairs the bins of two slicings.
func Cross(first, second Slicing) Slicing {
	return Slicing{Column: first.Column + "*" + second.Column, Crossed: []Slicing{first, second}}
}

// Positions lists those of the columns that it reads.
func (s Slicing) Positions() []int {
	if s.Crossed != nil {
		return []int{s.Crossed[0].Position, s.Crossed[1].Position}
	}
	return []int{s.Position}
}

var (
	badSlicing = problem.Define(problem.BadParameter, "{{quote .given}} does not say how to divide the column. "+
		"Give a period ({{any .periods}}), or up to {{.most}} numbers as edges, such as 100|1000.")
	periodNeedsDates = problem.Define(problem.BadParameter,
		"Column {{quote .column}} holds no dates, so it cannot be sliced by {{.period}}. Leave out the period.")
	edgesNeedNumbers = problem.Define(problem.BadParameter,
		"Column {{quote .column}} holds no numbers, so it cannot be sliced at edges. Leave them out.")
)

// ParseSlicing reads country, day:month, amount:100|1000, or two of those with * between. The longest name that fits wins.
func (t *Header) ParseSlicing(text string) (Slicing, error) {
	whole, err := t.parseOneSlicing(text)
	for at, c := range text {
		if c != '*' || err == nil {
			continue
		}
		if first, firstErr := t.parseOneSlicing(text[:at]); firstErr == nil {
			second, err := t.parseOneSlicing(text[at+1:])
			return Cross(first, second), err
		}
	}
	return whole, err
}

func (t *Header) parseOneSlicing(text string) (s Slicing, err error) {
	var how string
	s.Position, err = t.Find("slice", text)
	if err != nil && strings.Contains(text, ":") {
		colon := strings.LastIndex(text, ":")
		how = strings.TrimSpace(text[colon+1:])
		s.Position, err = t.Find("slice", text[:colon])
	}
	s.Column = t.Name(s.Position)
	if err != nil || how == "" {
		return s, err
	}
	if period := Period(strings.ToLower(how)); slices.Contains(Periods, period) {
		s.Period = period
		return s, nil
	}
	for part := range strings.SplitSeq(how, "|") {
		edge, ok := number.Typed(part)
		if !ok || len(s.Edges) == MostValues {
			return s, badSlicing.With("given", text, "periods", typedPeriods(), "most", MostValues).Ask("slice")
		}
		s.Edges = append(s.Edges, edge)
	}
	s.Edges = slices.Compact(slices.Sorted(slices.Values(s.Edges)))
	return s, nil
}

// How is what follows the colon.
func (s Slicing) How() string {
	edges := make([]string, len(s.Edges))
	for i, edge := range s.Edges {
		edges[i] = number.Exact(edge)
	}
	return string(s.Period) + strings.Join(edges, "|")
}

// String writes the slicing as a link has it.
func (s Slicing) String() string {
	if s.Crossed != nil {
		return s.Crossed[0].String() + "*" + s.Crossed[1].String()
	}
	if how := s.How(); how != "" {
		return s.Column + ":" + how
	}
	return s.Column
}

func (s Slicing) suits(c *Column) error {
	switch {
	case s.ByValue:
	case c.EitherOrder:
		return c.AskOrder()
	case s.Period != "" && c.Type != Date:
		return periodNeedsDates.With("column", c.Name, "period", s.Period).At(0, c.Name).Ask("slice")
	case s.Edges != nil && c.Type != Number:
		return edgesNeedNumbers.With("column", c.Name).At(0, c.Name).Ask("slice")
	}
	return nil
}
