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
}

var (
	badSlicing = problem.Define(problem.BadParameter, "{{quote .given}} does not say how to divide the column. "+
		"Give a period ({{any .periods}}), or up to {{.most}} numbers as edges, such as 100|1000.")
	periodNeedsDates = problem.Define(problem.BadParameter,
		"Column {{quote .column}} holds no dates, so it cannot be sliced by {{.period}}. Leave out the period.")
	edgesNeedNumbers = problem.Define(problem.BadParameter,
		"Column {{quote .column}} holds no numbers, so it cannot be sliced at edges. Leave them out.")
)

// ParseSlicing reads country, day:month or amount:100|1000. The longest name that fits wins.
func (t *Header) ParseSlicing(text string) (s Slicing, err error) {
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
	if how := s.How(); how != "" {
		return s.Column + ":" + how
	}
	return s.Column
}

func (s Slicing) suits(c *Column) error {
	switch {
	case c.EitherOrder:
		return c.AskOrder()
	case s.Period != "" && c.Type != Date:
		return periodNeedsDates.With("column", c.Name, "period", s.Period).At(0, c.Name).Ask("slice")
	case s.Edges != nil && c.Type != Number:
		return edgesNeedNumbers.With("column", c.Name).At(0, c.Name).Ask("slice")
	}
	return nil
}
