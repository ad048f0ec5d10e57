package delimited

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/table"
)

// dialect is how a text divides into cells.
type dialect struct {
	// delimiter is ' ' for any run of spaces and tabs, and '\n' for one column.
	delimiter byte
	// wide means that the full-width comma separates too.
	wide bool
	// backslash means that \" stands for a quotation mark, as R and Spark write it.
	backslash bool
}

const wideComma = "，"

// candidates lists the dialects, the least likely to fit by chance first.
var candidates = []dialect{
	{delimiter: '\t'},
	{delimiter: ';'},
	{delimiter: '|'},
	{delimiter: ','},
	{delimiter: ',', wide: true},
	{delimiter: ' '},
}

var names = map[byte]i18n.Phrase{
	'\t': i18n.Stored("format.tabs", "tab-separated text"), ';': i18n.Stored("format.semicolons", "semicolon-separated text"),
	'|': i18n.Stored("format.pipes", "pipe-separated text"), ',': i18n.Stored("format.commas", "comma-separated text"),
	' ': i18n.Stored("format.spaces", "space-separated text"), '\n': i18n.Stored("format.list", "a list"),
}

func (d dialect) name() i18n.Message { return names[d.delimiter].With() }

// sniff picks the dialect under which the head looks most like a table.
func sniff(head []byte, complete, oneList bool) dialect {
	if list := (dialect{delimiter: '\n'}); oneList && isList(list.firstRows(head, complete)) {
		return list
	}
	best, bestFit := dialect{delimiter: ','}, fit{}
	escapes := []bool{false}
	if bytes.Contains(head, []byte(`\"`)) {
		escapes = append(escapes, true)
	}
	for _, d := range candidates {
		// Spaces inside cells must not outbid a separator that gives a whole table.
		// With no header, commas may be decimal marks between spaces.
		if d.delimiter == ' ' && bestFit.even && (bestFit.headed || best.delimiter != ',') {
			break
		}
		if d.delimiter != ' ' && bytes.IndexByte(head, d.delimiter) < 0 && !d.wide || d.wide && !bytes.Contains(head, []byte(wideComma)) {
			continue
		}
		for _, d.backslash = range escapes {
			if f := tableFit(d.firstRows(head, complete)); f.merit > bestFit.merit {
				best, bestFit = d, f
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
		if !grid.IsFiller(s.cells) {
			rows = append(rows, s.cells)
		}
		head, cells = head[s.length:], cells+len(s.cells)
	}
	return rows
}

// fit is how much some rows look like a table.
type fit struct {
	merit float64
	// even means that most rows have numbers and one width, and headed that a row of names has it too.
	even, headed bool
}

var numberList = regexp.MustCompile(`^\[[-+\d.e,\s]+[\s,][-+\d.e\s]+\]$`)

// isNumeric counts a list of numbers as one, or the spaces within it would pass for the separator.
func isNumeric(cell string) bool { return source.IsNumber(cell) || numberList.MatchString(cell) }

// tableFit rewards rows that divide and hold numbers, an even width, a header
// of that width, and cells that are whole numbers rather than pieces of some.
func tableFit(rows [][]string) (f fit) {
	var widths []int
	var numbers, cells float64
	divided := 0
	for _, r := range rows {
		if n := grid.Count(r, isNumeric); n > 0 && len(r) > 1 {
			widths = append(widths, len(r))
			numbers, cells = numbers+float64(n), cells+float64(grid.Count(r, grid.IsFilled))
		}
		divided += min(len(r)-1, 1)
	}
	if len(widths) == 0 {
		return fit{merit: 0.01 * float64(divided) / float64(max(1, len(rows)))}
	}
	width, times := grid.Mode(widths)
	f.merit = (float64(len(widths))+float64(times)/2)/float64(len(rows)) + 0.3*numbers/cells
	hasHeader := func(fits func(r []string) bool) bool {
		return slices.ContainsFunc(rows, func(r []string) bool { return len(r) > 1 && !slices.ContainsFunc(r, isNumeric) && fits(r) })
	}
	f.headed = hasHeader(func(r []string) bool { return len(r) == width })
	if f.headed || hasHeader(func(r []string) bool { return len(r) == width-1 || len(r) == width+1 && r[0] == "#" }) {
		f.merit += 0.5
	}
	f.even = 2*times >= len(rows) && 10*times >= 9*len(widths) && (f.headed || divided == len(rows) && times == len(rows))
	return f
}

// isList reports whether the lines hold one number each, even if a decimal comma
// seems to divide them. A header with a comma says that it does.
func isList(rows [][]string) bool {
	values := 0
	for i, r := range rows {
		switch {
		case source.IsNumber(r[0]) || table.SaysMissing(r[0]):
			values++
		case values == 0 && strings.Contains(r[0], ",") && i+1 < len(rows) && source.IsNumber(rows[i+1][0]):
			return false
		}
	}
	return values > 0 && 2*values >= len(rows)
}
