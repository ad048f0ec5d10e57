// Package weakspots finds the slices of a dataset in which a classifier errs more
// often than elsewhere, and corrects for having looked in so many.
package weakspots

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/metrics"
)

// Level is the most chance of finding anything where nothing is to be found.
const Level = 0.05

// Class is the cases of one class, with the mistakes first.
type Class struct {
	Tally
	// Groups has, for each column, the group of each case.
	Groups [][]uint16
	// Counts, unless nil, says how many cases each entry of those stands for. The tally is of cases.
	Counts []int
}

// entries returns how many entries there are, and how many of them are mistakes.
func (c Class) entries() (all, mistakes int) {
	if c.Counts == nil {
		return c.Cases, c.Mistakes
	}
	for cases := 0; cases < c.Mistakes; mistakes++ {
		cases += c.Counts[mistakes]
	}
	return len(c.Counts), mistakes
}

func (c Class) count(i int) int {
	if c.Counts == nil {
		return 1
	}
	return c.Counts[i]
}

// Meets reports whether any case lies in all of some slices.
func (c Class) Meets(parts []Slice) bool {
	entries, _ := c.entries()
	for i := range entries {
		if !slices.ContainsFunc(parts, func(s Slice) bool { return int(c.Groups[s.Column][i]) != s.Group }) {
			return true
		}
	}
	return false
}

// Column says how one column divides the cases.
type Column struct {
	Groups int
	// Passed, unless nil, marks groups that are not to be tested.
	Passed []bool
}

// Slice is one group of one column.
type Slice struct{ Column, Group int }

// Spot is a slice, or the overlap of two, in which a class has too many mistakes.
type Spot struct {
	Class        int
	Slices       []Slice
	Inside, Rest Tally
	// PHolm is Fisher's one-sided p-value against the rest, after Holm's correction.
	PHolm float64

	logP float64
}

// Find tests every slice, and every pair of slices from two columns, that holds some
// of a class but not all. It returns those that stand out, the strongest evidence first.
//
// A pair must also stand out within each of its slices, at a level that is divided
// among that slice's pairs. Otherwise every part of a weak slice would be listed.
//
// It calls progress, unless nil, with the share of the work that is done.
func Find(ctx context.Context, columns []Column, classes []Class, progress func(done float64)) (spots []Spot, tested int, err error) {
	s := search{columns: columns}
	for _, c := range classes {
		s.singles = append(s.singles, make([][]single, len(columns)))
		entries, _ := c.entries()
		s.work += entries * len(columns) * (len(columns) + 1) / 2
	}
	done := 0
	for class, c := range classes {
		for a := range columns {
			s.testSingles(class, c, a)
			for b := range a {
				if err := ctx.Err(); err != nil {
					return nil, 0, err
				}
				s.testPairs(class, c, b, a)
			}
			done += len(c.Groups[a]) * (a + 1)
			if progress != nil {
				progress(float64(done) / float64(s.work))
			}
		}
	}
	return s.significant(), s.tested, nil
}

// single is a slice's cases, and how many of the pairs that were tested lie within it.
type single struct {
	Tally
	pairs int
}

type search struct {
	columns []Column
	singles [][][]single // by class, column and group
	// suspects holds the tests that would pass uncorrected.
	suspects     []Spot
	tested, work int
}

func (s *search) testSingles(class int, c Class, column int) {
	tallies := make([]single, s.columns[column].Groups)
	_, mistakes := c.entries()
	for i, group := range c.Groups[column] {
		tallies[group].Cases += c.count(i)
		if i < mistakes {
			tallies[group].Mistakes += c.count(i)
		}
	}
	s.singles[class][column] = tallies
	for group, inside := range tallies {
		s.test(class, c.Tally, inside.Tally, Slice{column, group})
	}
}

func (s *search) testPairs(class int, c Class, a, b int) {
	width := s.columns[b].Groups
	count := func(from, to int) []int {
		cells, second := make([]int, s.columns[a].Groups*width), c.Groups[b][from:to]
		for i, first := range c.Groups[a][from:to] {
			cells[int(first)*width+int(second[i])] += c.count(from + i)
		}
		return cells
	}
	all, wrong := c.entries()
	right := count(wrong, all)
	for cell, mistakes := range count(0, wrong) {
		s.test(class, c.Tally, Tally{mistakes + right[cell], mistakes}, Slice{a, cell / width}, Slice{b, cell % width})
	}
}

func (s *search) test(class int, whole, inside Tally, parts ...Slice) {
	if inside.Cases == 0 || inside.Cases == whole.Cases {
		return
	}
	for _, part := range parts {
		// A pair that is all of one of its slices has been tested already.
		if passed := s.columns[part.Column].Passed; passed != nil && passed[part.Group] ||
			len(parts) > 1 && s.singles[class][part.Column][part.Group].Tally == inside {
			return
		}
	}
	for i := 0; i < len(parts) && len(parts) > 1; i++ {
		s.singles[class][parts[i].Column][parts[i].Group].pairs++
	}
	s.tested++
	spot := Spot{Class: class, Inside: inside, Rest: whole.without(inside), logP: logP(inside, whole)}
	if spot.logP <= math.Log(Level) {
		spot.Slices = slices.Clone(parts)
		s.suspects = append(s.suspects, spot)
	}
}

func (s *search) significant() (spots []Spot) {
	slices.SortStableFunc(s.suspects, func(a, b Spot) int { return cmp.Compare(a.logP, b.logP) })
	correct := metrics.Holm(s.tested)
	for _, spot := range s.suspects {
		spot.PHolm = correct(math.Exp(spot.logP))
		if spot.PHolm > Level {
			break
		}
		explains := func(part Slice) bool {
			whole := s.singles[spot.Class][part.Column][part.Group]
			return logP(spot.Inside, whole.Tally) > math.Log(Level/float64(whole.pairs))
		}
		if len(spot.Slices) == 1 || !slices.ContainsFunc(spot.Slices, explains) {
			spots = append(spots, spot)
		}
	}
	return spots
}
