package grid

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

var isNumber = source.IsNumber

// IsFilled reports whether a cell holds anything.
func IsFilled(cell string) bool { return cell != "" }

func isComment(r Row) bool {
	first := r.cell(0)
	return first == "#" || strings.HasPrefix(first, "# ") ||
		strings.HasPrefix(first, "#") && !table.SaysMissing(first) && Count(r.Cells, IsFilled) == 1
}

// IsFiller reports whether a row is empty, a rule drawn with dashes, or the fence
// around a table copied from Markdown.
func IsFiller(cells []string) bool {
	if len(cells) == 1 && strings.HasPrefix(cells[0], "```") {
		return true
	}
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, "-=+:| ") != "" }) {
		return false
	}
	return !slices.ContainsFunc(cells, IsFilled) ||
		slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "--") || strings.Contains(cell, "==") })
}

// Count returns how many items count.
func Count[T any](items []T, counts func(T) bool) int {
	n := 0
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// Mode returns the commonest value, and of equals the largest.
func Mode(values []int) (value, times int) {
	seen := map[int]int{}
	for _, v := range values {
		seen[v]++
		if seen[v] > times || seen[v] == times && v > value {
			value, times = v, seen[v]
		}
	}
	return value, times
}
