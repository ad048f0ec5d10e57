package table

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

// alternative is one of a condition's values, in each form that a cell may match.
type alternative struct {
	key string
	// of is Number or Date if it is one, which then spans from first to last.
	of          Type
	first, last float64
	met         bool
}

// measure returns a cell's number, if it is of the alternative's type.
func (a *alternative) measure(v Value) (float64, bool) {
	if a.of == Number {
		return v.Float()
	}
	if a.of == Date && v.Type == Text && len(v.Text) == len("2026-03") {
		month, _, ok := parseSpan(v.Text, "")
		return month, ok
	}
	return v.Number, a.of == Date && v.Type == Date
}

// alternativeSet finds those that a cell matches, in about the same time however many there are.
type alternativeSet struct {
	byKey  map[string]*alternative
	bySpan map[[2]float64]*alternative
	// measuring is any one that has a span, since all those are of one type. hasPlain means that some other has none.
	measuring alternative
	hasPlain  bool
	// layers has the spans in order, with no two of a layer overlapping: years, their months and their days make three.
	layers [][]*alternative
}

// add returns the one that stands for it, which may be an earlier one that is the same.
func (s *alternativeSet) add(a *alternative) *alternative {
	if s.byKey == nil {
		s.byKey, s.bySpan = map[string]*alternative{}, map[[2]float64]*alternative{}
	}
	key, span := a.key, [2]float64{a.first, a.last}
	if a.of == Blank {
		a, s.hasPlain = cmp.Or(s.byKey[key], a), true
	} else {
		a = cmp.Or(s.bySpan[span], a)
		s.bySpan[span], s.measuring = a, *a
	}
	s.byKey[key] = a
	return a
}

// arrange must follow the last add.
func (s *alternativeSet) arrange() {
	for _, a := range slices.SortedFunc(maps.Values(s.bySpan), func(a, b *alternative) int { return cmp.Compare(a.first, b.first) }) {
		at := slices.IndexFunc(s.layers, func(layer []*alternative) bool { return layer[len(layer)-1].last < a.first })
		if at < 0 {
			at, s.layers = len(s.layers), append(s.layers, nil)
		}
		s.layers[at] = append(s.layers[at], a)
	}
}

// match marks those that a cell of a column matches, and reports whether there are any.
func (s *alternativeSet) match(c *Column, v Value) (found bool) {
	x, measured := s.measuring.measure(v)
	for i := 0; i < len(s.layers) && measured; i++ {
		layer := s.layers[i]
		at := sort.Search(len(layer), func(i int) bool { return layer[i].last >= x })
		if at < len(layer) && layer[at].first <= x {
			layer[at].met, found = true, true
		}
	}
	if measured && !s.hasPlain {
		return found
	}
	if a := s.byKey[c.Key(v)]; a != nil && (!measured || a.of == Blank) {
		a.met, found = true, true
	}
	return found
}
