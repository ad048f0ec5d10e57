package table

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

var (
	bothNames = i18n.Phrase("{{.first}}, {{.second}}")

	tooManyCrossed = problem.Define(problem.BadParameter,
		"Crossed, {{quote .first}} and {{quote .second}} give more than the limit of {{count .most}} groups. "+
			"Choose coarser columns, or filter the rows.")
)

// crossBins has a bin for each pair of two columns' bins that holds some of the rows, in the order of the first and then the second.
func crossBins(first, second *Bins, rows []uint32) (*Bins, error) {
	const most = 1000
	pairOf := func(row uint32) int { return int(first.Of[row])*len(second.All) + int(second.Of[row]) }
	filled := make([]bool, len(first.All)*len(second.All))
	for _, row := range rows {
		filled[pairOf(row)] = true
	}
	crossed := &Bins{Slicing: Cross(first.Slicing, second.Slicing), Of: make([]uint16, len(first.Of))}
	numbers := make([]uint16, len(filled))
	for pair, isFilled := range filled {
		if isFilled && len(crossed.All) == most {
			return nil, tooManyCrossed.With("first", first.Column, "second", second.Column, "most", most).Ask("slice")
		}
		if isFilled {
			numbers[pair] = uint16(len(crossed.All))
			crossed.All = append(crossed.All, overlap(first.All[pair/len(second.All)], second.All[pair%len(second.All)]))
		}
	}
	for _, row := range rows {
		crossed.Of[row] = numbers[pairOf(row)]
	}
	return crossed, nil
}

func overlap(a, b Bin) Bin {
	named := func(bin Bin) any {
		if bin.Label.IsZero() {
			return bin.Name
		}
		return bin.Label
	}
	both := Bin{Name: a.Name + ", " + b.Name, Label: bothNames.With("first", named(a), "second", named(b)), Start: math.NaN()}
	if a.Where != nil && b.Where != nil {
		both.Where = slices.Concat(a.Where, b.Where)
	}
	return both
}
