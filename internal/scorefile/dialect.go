package scorefile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/number"
)

// dialect is how a text divides into cells.
type dialect struct {
	// delimiter is ' ' for any run of spaces and tabs, and '\n' for one column.
	delimiter byte
	// backslash means that \" stands for a quotation mark, as R and Spark write it.
	backslash bool
}

// delimiters lists the candidates, the least likely to occur by chance first.
var delimiters = []struct {
	char byte
	name string
}{
	{'\t', "tab-separated text"}, {';', "semicolon-separated text"}, {'|', "pipe-separated text"},
	{',', "comma-separated text"}, {' ', "space-separated text"}, {'\n', "a list"},
}

func (d dialect) String() string {
	for _, candidate := range delimiters {
		if candidate.char == d.delimiter {
			return candidate.name
		}
	}
	return "text"
}

// sniffDialect picks the dialect under which the head looks most like a table.
func sniffDialect(head []byte, complete bool, o Options) dialect {
	best, bestFit := dialect{delimiter: ','}, 0.0
	escapes := []bool{false}
	if bytes.Contains(head, []byte(`\"`)) {
		escapes = append(escapes, true)
	}
	for _, candidate := range delimiters {
		for _, backslash := range escapes {
			d := dialect{candidate.char, backslash}
			rows := d.firstRows(head, complete)
			if d.delimiter == '\n' {
				if o.side != nil && isList(rows) {
					return d
				}
			} else if fit := tableFit(rows); fit > bestFit {
				best, bestFit = d, fit
			}
		}
	}
	return best
}

func (d dialect) firstRows(head []byte, complete bool) [][]string {
	const mostRows, mostCells = 200, 20_000
	var rows [][]string
	for cells := 0; len(head) > 0 && len(rows) < mostRows && (cells < mostCells || len(rows) < 3); {
		s := d.split(head, complete)
		if s.fault != noFault {
			break
		}
		if !isFiller(s.cells) {
			rows = append(rows, s.cells)
		}
		head, cells = head[s.length:], cells+len(s.cells)
	}
	return rows
}

// tableFit rewards rows that divide and hold numbers, an even width, a header
// of that width, and cells that are whole numbers rather than pieces of some.
func tableFit(rows [][]string) float64 {
	var widths []int
	var numbers, cells float64
	for _, r := range rows {
		if n := countFunc(r, isNumber); n > 0 && len(r) > 1 {
			widths = append(widths, len(r))
			numbers, cells = numbers+float64(n), cells+float64(countFunc(r, isFilled))
		}
	}
	if len(widths) == 0 {
		if slices.ContainsFunc(rows, func(r []string) bool { return len(r) > 1 }) {
			return 0.01
		}
		return 0
	}
	width, times := mode(widths)
	fit := (float64(len(widths))+float64(times)/2)/float64(len(rows)) + 0.3*numbers/cells
	if slices.ContainsFunc(rows, func(r []string) bool {
		extra := len(r) - width
		return len(r) > 1 && !slices.ContainsFunc(r, isNumber) && (extra == 0 || extra == -1 || extra == 1 && r[0] == "#")
	}) {
		fit += 0.5
	}
	return fit
}

// isList reports whether the lines hold one number each, even if a decimal comma
// seems to divide them. A header with a comma says that it does.
func isList(rows [][]string) bool {
	values := 0
	for i, r := range rows {
		switch {
		case isNumber(r[0]) || isMissing(r[0]):
			values++
		case values == 0 && strings.Contains(r[0], ",") && i+1 < len(rows) && isNumber(rows[i+1][0]):
			return false
		}
	}
	return values > 0 && 2*values >= len(rows)
}

func isNumber(cell string) bool { return number.Read(cell).Valid() }

func isFilled(cell string) bool { return cell != "" }

// isFiller reports whether a row is empty, a rule drawn with dashes, or the fence
// around a table copied from Markdown.
func isFiller(cells []string) bool {
	if len(cells) == 1 && strings.HasPrefix(cells[0], "```") {
		return true
	}
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, "-=+:| ") != "" }) {
		return false
	}
	return !slices.ContainsFunc(cells, isFilled) ||
		slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "--") || strings.Contains(cell, "==") })
}

func countFunc[T any](items []T, counts func(T) bool) int {
	n := 0
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// mode returns the commonest value, and of equals the largest.
func mode(values []int) (value, times int) {
	seen := map[int]int{}
	for _, v := range values {
		seen[v]++
		if seen[v] > times || seen[v] == times && v > value {
			value, times = v, seen[v]
		}
	}
	return value, times
}
