package roles

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// This file has what the values of a file say about its columns, whatever their names.

// AreTwins reports whether two columns map one to one, as a code and its name do. They are then one fact.
// A few rows could agree by chance.
func AreTwins(a, b *table.Column) bool {
	const fewestRows, rowsPerValue = 10, 2
	valuesOfA, valuesOfB := a.Categories(), b.Categories()
	twinOfA, twinOfB, rows := map[int]int{}, map[int]int{}, 0
	for row := range a.Rows() {
		if isUnknownLabel(a.At(row)) || isUnknownLabel(b.At(row)) {
			continue
		}
		x, y := valuesOfA.Of(row), valuesOfB.Of(row)
		twin, isMet := twinOfA[x]
		if _, isTaken := twinOfB[y]; isMet != isTaken || isMet && twin != y || len(twinOfA) > table.MaxClasses {
			return false
		}
		twinOfA[x], twinOfB[y], rows = y, x, rows+1
	}
	return len(twinOfA) > 1 && rows >= max(fewestRows, rowsPerValue*len(twinOfA)) && 2*rows >= a.Rows()-min(a.Missing, b.Missing)
}

func isUnknownLabel(v table.Value) bool { return v.IsMissing() || IsIgnored(v) }

// IsIgnored reports whether a label is the one that PyTorch and Hugging Face give to a case that is not to be scored.
func IsIgnored(v table.Value) bool { return v.Type == table.Number && v.Number == -100 }

func (c *column) isTwinOf(other *column) bool {
	return c != other && len(c.values) == len(other.values) && AreTwins(c.cells, other.cells)
}

// withoutTwins keeps the first of any columns that are one fact.
func withoutTwins(columns []*column) (kept []*column) {
	for i, c := range columns {
		if i >= mostTries || !slices.ContainsFunc(kept, c.isTwinOf) {
			kept = append(kept, c)
		}
	}
	return kept
}

// valueBeside returns what the column holds in a row where its twin has some value.
func (c *column) valueBeside(twins Label) string { return c.cells.At(twins.Row).String() }

// holdsLabels reports whether most of a column's values are among those of the label, as a prediction's are.
func (c *column) holdsLabels(label *column) bool {
	shared := 0
	for _, v := range c.values {
		if label.values.Has(v.Canonical) {
			shared++
		}
	}
	return !c.fractional() && 2*shared > len(c.values)
}

// agreesWith reports whether a column has the label's value in many more rows than chance would give.
func (c *column) agreesWith(label *column) bool {
	const leastKappa = 0.3
	ours, theirs, same := map[string]float64{}, map[string]float64{}, 0.0
	for row := range c.Rows() {
		a, b := Canonical(c.cells.At(row).String()), Canonical(label.cells.At(row).String())
		ours[a]++
		theirs[b]++
		if a == b {
			same++
		}
	}
	rows, byChance := float64(c.Rows()), 0.0
	for value, n := range ours {
		byChance += n * theirs[value] / rows
	}
	return same-byChance > leastKappa*(rows-byChance)
}

// separation says how well some numbers tell a column's first value from its others: from 0 for not at all, to 1 for one cut.
func separation(numbers []float64, classes *column) float64 {
	var sides [2][]float64
	first := classes.cells.Key(classes.cells.At(classes.values[0].Row))
	for row, x := range numbers {
		switch v := classes.cells.At(row); {
		case math.IsNaN(x) || isUnknownLabel(v):
		case classes.cells.Key(v) == first:
			sides[0] = append(sides[0], x)
		default:
			sides[1] = append(sides[1], x)
		}
	}
	ranking, err := metrics.RankCases(metrics.Cases{Scores: sides[0]}, metrics.Cases{Scores: sides[1]})
	if err != nil || len(sides[0]) == 0 || len(sides[1]) == 0 {
		return 0
	}
	return math.Abs(2*float64(ranking.Summary().AUC) - 1)
}

// mayTell is false only of numbers that have had rows enough to tell the label, and do no better than chance.
func (c *column) mayTell(label *column) bool {
	const fewestOfClass, standardErrors = 20, 3.5
	if label == nil || len(label.values) < 2 {
		return true
	}
	first, firsts := label.cells.Key(label.cells.At(label.values[0].Row)), 0.0
	for row := range label.Rows() {
		if label.cells.Key(label.cells.At(row)) == first {
			firsts++
		}
	}
	others := float64(label.Rows()) - firsts
	byChance := math.Sqrt((firsts + others + 1) / (3 * firsts * others)) // Mann and Whitney's
	return min(firsts, others) < fewestOfClass || separation(c.numbers, label) > standardErrors*byChance
}

// blocks is how a column parts the rows, given an id.
type blocks struct {
	// fit means that no block has an id twice, and that each id has one label.
	fit bool
	// idsRepeat means that some id is in two blocks, and areWhole that each is in all of them.
	idsRepeat, areWhole bool
}

func blocksOf(stack, id, label *table.Column) blocks {
	names, ids, labels := stack.Numbered(), id.Numbered(), label.Categories()
	if names.Count > MaxModels {
		return blocks{}
	}
	inBlocks, labelOf := make([]uint64, ids.Count), make([]int, ids.Count)
	for row, own := range ids.Of {
		block, class := uint64(1)<<names.Of[row], labels.Of(row)
		if inBlocks[own]&block != 0 || inBlocks[own] != 0 && labelOf[own] != class {
			return blocks{}
		}
		inBlocks[own], labelOf[own] = inBlocks[own]|block, class
	}
	return blocks{true, ids.Count < id.Rows(), names.Count > 1 && names.Count*ids.Count == id.Rows()}
}

// marksUnits reports whether the rows that share a value have one label, far beyond chance. A category has
// many rows for each value, and a measurement that tells the label does so by its order.
func (c *column) marksUnits(label *column) bool {
	const fewestUnits, mostRowsEach, byChance = 10, 30, 1e-6
	if c.fractional() || c.isDate() || c.isProse() || len(c.values) < fewestUnits {
		return false
	}
	units, labels := c.cells.Numbered(), label.cells.Numbered()
	shares := make([]float64, labels.Count)
	for _, class := range labels.Of {
		shares[class] += 1 / float64(c.Rows())
	}
	firstRow, logChance := slices.Repeat([]int{-1}, units.Count), 0.0
	for row, unit := range units.Of {
		switch first := firstRow[unit]; {
		case first < 0:
			firstRow[unit] = row
		case labels.Of[first] != labels.Of[row]:
			return false
		default:
			logChance += math.Log(shares[labels.Of[row]])
		}
	}
	return logChance < math.Log(byChance) && c.Rows() <= mostRowsEach*units.Count && separation(c.numbers, label) < 0.9
}
