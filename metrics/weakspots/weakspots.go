// Package weakspots finds the slices of a dataset in which a classifier errs more
// often than elsewhere, and corrects for having looked in so many.
package weakspots

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"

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
	// Weights and Clusters, unless nil, have each entry's sampling weight and cluster.
	Weights  []float64
	Clusters []uint32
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

func (c *Class) casesAt(i int) int {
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
	// Rate and RestRate are their shares of mistakes, by weight.
	Rate, RestRate float64
	// PHolm is Fisher's one-sided p-value against the rest, after Holm's correction. With weights
	// or clusters, each side counts as the plain cases that would tell as much.
	PHolm float64

	logP float64
	part part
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
		s.class, s.divide = class, c.divider(columns)
		s.whole = s.divide(noColumn, noColumn)[0]
		for a := range columns {
			s.testSingles(a)
			if err := s.testPairs(ctx, a); err != nil {
				return nil, 0, err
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
	part
	pairs int
}

type search struct {
	columns []Column
	singles [][][]single // by class, column and group
	// suspects holds the tests that would pass uncorrected.
	suspects     []Spot
	tested, work int
	// These are of the class at hand.
	class  int
	whole  part
	divide divider
}

func (s *search) testSingles(column int) {
	for group, inside := range s.divide(column, noColumn) {
		s.singles[s.class][column] = append(s.singles[s.class][column], single{part: inside})
		s.test(inside, Slice{column, group})
	}
}

// testPairs pairs a column with each before it. It tallies a few at once, and tests them in order.
func (s *search) testPairs(ctx context.Context, column int) error {
	width, atOnce := s.columns[column].Groups, 4*runtime.GOMAXPROCS(0)
	for first := 0; first < column && ctx.Err() == nil; first += atOnce {
		divided := make([][]part, min(atOnce, column-first))
		var tallying sync.WaitGroup
		for i := range divided {
			tallying.Go(func() { divided[i] = s.divide(first+i, column) })
		}
		tallying.Wait()
		for i, cells := range divided {
			for cell, inside := range cells {
				s.test(inside, Slice{first + i, cell / width}, Slice{column, cell % width})
			}
		}
	}
	return ctx.Err()
}

func (s *search) test(inside part, within ...Slice) {
	if inside.Cases == 0 || inside.Cases == s.whole.Cases || inside.isTooFew {
		return
	}
	singles, isPair := s.singles[s.class], len(within) > 1
	for _, slice := range within {
		passed := s.columns[slice.Column].Passed
		isTestedAlready := isPair && singles[slice.Column][slice.Group].Tally == inside.Tally
		if isTestedAlready || passed != nil && passed[slice.Group] {
			return
		}
	}
	for i := 0; isPair && i < len(within); i++ {
		singles[within[i].Column][within[i].Group].pairs++
	}
	s.tested++
	rest := inside.outside(s.whole, inside.restSize)
	if logP := inside.inside().LogPAbove(rest); logP <= math.Log(Level) {
		s.suspects = append(s.suspects, Spot{
			Class:    s.class,
			Slices:   slices.Clone(within),
			Inside:   inside.Tally,
			Rest:     s.whole.without(inside.Tally),
			Rate:     inside.wrong / inside.weight,
			RestRate: rest.Rate(),
			logP:     logP,
			part:     inside,
		})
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
		explains := func(slice Slice) bool {
			whole := s.singles[spot.Class][slice.Column][slice.Group]
			others := spot.part.outside(whole.part, whole.size*(whole.weight-spot.part.weight)/whole.weight)
			return spot.part.inside().LogPAbove(others) > math.Log(Level/float64(whole.pairs))
		}
		if len(spot.Slices) == 1 || !slices.ContainsFunc(spot.Slices, explains) {
			spots = append(spots, spot)
		}
	}
	return spots
}
