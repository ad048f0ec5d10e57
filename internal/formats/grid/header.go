package grid

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

// shape is what the rows with numbers have in common.
type shape struct {
	width   int
	numeric []bool
	// repeats counts each column's values, to tell a label from a name.
	repeats []map[string]int
	rows    int
	hints   source.Hints
}

// fewLabels is the most values of a column of numbers that is taken for labels.
const fewLabels = 3

func newShape(top []Row, hints source.Hints) shape {
	s := shape{hints: hints}
	var widths, balance []int
	top = slices.DeleteFunc(slices.Clone(top), func(r Row) bool { return !r.hasNumber() })
	for _, r := range top {
		s.rows++
		widths = append(widths, filledWidth(r.Cells))
		for i, cell := range r.Cells {
			if i == len(balance) {
				balance, s.numeric, s.repeats = append(balance, 0), append(s.numeric, false), append(s.repeats, map[string]int{})
			}
			if isNumber(cell) {
				balance[i]++
				s.numeric[i] = true
			} else if !table.SaysMissing(cell) {
				balance[i]--
			}
		}
	}
	for i := range balance {
		s.numeric[i] = s.numeric[i] && balance[i] >= 0
		for _, r := range top {
			if i < len(r.Cells) && (!s.numeric[i] || len(s.repeats[i]) <= fewLabels) {
				s.repeats[i][strings.ToLower(r.Cells[i])]++
			}
		}
	}
	s.width, _ = Mode(widths)
	return s
}

func filledWidth(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

// isData reports whether a row is beyond doubt a case, and not a title such as
// "Run, 2024" or a header such as "label, 0, 1".
func (s shape) isData(r Row) bool {
	numbers, wanted := 0, 0
	for i, numeric := range s.numeric[:s.width] {
		cell := r.cell(i)
		switch {
		case numeric && isNumber(cell):
			numbers++
		case table.SaysMissing(cell):
		case numeric, len(s.repeats[i])*3 <= s.rows && s.repeats[i][strings.ToLower(cell)] < 2:
			return false
		}
		if numeric {
			wanted++
		}
	}
	return 2*numbers > wanted && !isComment(r)
}

// headerRank is 0 for a row that cannot be the header. A higher rank covers the
// columns better, or else has more familiar names.
func (s shape) headerRank(cells []string) int {
	var names, familiar, numbers, labels int
	overLabels := false
	for i, cell := range cells {
		known := i < len(s.numeric)
		plain := s.hints.IsValue(cell)
		switch {
		case table.SaysMissing(cell):
		case isNumber(cell):
			numbers++
		case known && !s.numeric[i] && s.repeats[i][strings.ToLower(cell)] > 0:
			labels++ // or a name that is also a label, as "true" may be
		default:
			names++
			if s.hints.IsName(cell) && (!plain || known && s.numeric[i]) {
				familiar++
			}
			overLabels = overLabels || known && s.numeric[i] && len(s.repeats[i]) <= fewLabels && !plain
		}
	}
	// A row with a number or a label is a case with a bad value, unless its other
	// cells say otherwise, as in "label, 0, 1".
	if names == 0 || familiar == 0 && (labels > 0 || numbers > 0 && !overLabels) {
		return 0
	}
	rank := 1 + min(familiar, 3)
	if names+numbers+labels >= min(2, s.width) {
		rank += 8
		if extra := filledWidth(cells) - s.width; extra == 0 || extra == -1 {
			rank += 2
		}
	} else if s.rows > 0 && (len(cells) < s.width || familiar == 0) {
		return 0 // a title
	}
	return rank
}

// In a bare list, only its looks tell a bad first value from a heading.
var mistypedNumber = regexp.MustCompile(`(?i)^\PL*(?:\d|inf$|infinity$)|^#.*[!?]$`)

// findHeader parts the top into the header and the rows below it. Titles and
// comments above are dropped. With no header, the header's line is 0.
func (l *Layout) findHeader(top []Row, o source.Options) (header Row, below []Row) {
	s, oneList := newShape(top, l.hints), o.OneList
	first := max(0, slices.IndexFunc(top, func(r Row) bool { return !isComment(r) && filledWidth(r.Cells) >= min(2, s.width) }))
	switch {
	case o.Header == "no", o.Header == "" && s.rows == 0 && l.startsWithCase(top):
		return Row{}, top[first:]
	case isDefaultHeader(top) && !oneList:
		return top[0], top[1:]
	}
	firstData := slices.IndexFunc(top, func(r Row) bool {
		return s.isData(r) || s.width == 1 && oneList && (table.SaysMissing(r.cell(0)) || mistypedNumber.MatchString(r.cell(0)))
	})
	if firstData < 0 {
		firstData = slices.IndexFunc(top, Row.hasNumber) + 1
	}
	if s.rows == 0 {
		firstData = 1
	}
	best := 0
	for i, r := range top[:firstData] {
		r.Cells = uncomment(r.Cells, l.delimiter)
		if rank := s.headerRank(r.Cells); rank > 0 && rank >= best {
			best, header, below = rank, r, top[i+1:]
		}
	}
	if best > 0 {
		return header, below
	}
	if o.Header == "yes" {
		return top[first], top[first+1:]
	}
	start := slices.IndexFunc(top[:firstData], func(r Row) bool {
		return Count(r.Cells, IsFilled) > 1 && !isComment(r) || r.hasNumber() && len(r.Cells) >= s.width
	})
	if start < 0 {
		start = firstData
	}
	return Row{}, top[start:]
}

// startsWithCase judges a table without numbers, such as a list of labels. A cell that comes again below it is no heading,
// unless another is a usual one: "true" may head a column of true and false, beside "predicted".
func (l *Layout) startsWithCase(top []Row) (recurs bool) {
	first := top[0].Cells
	for i, cell := range first {
		again := Count(top[1:], func(r Row) bool { return strings.EqualFold(r.cell(i), cell) })
		isRepeatedHeader := len(first) > 1 && again == Count(top[1:], func(r Row) bool { return slices.Equal(r.Cells, first) })
		switch {
		case cell == "":
		case again > 0 && !isRepeatedHeader:
			recurs = true
		case l.hints.IsName(cell) && !strings.ContainsAny(cell, "0123456789"):
			return false
		}
	}
	return recurs
}

// uncomment strips the "#" that numpy.savetxt puts before a header.
func uncomment(cells []string, delimiter byte) []string {
	if len(cells) == 0 || !strings.HasPrefix(cells[0], "#") || table.SaysMissing(cells[0]) {
		return cells
	}
	if cells[0] != "#" {
		return append([]string{strings.TrimLeft(cells[0], "# ")}, cells[1:]...)
	}
	if delimiter == ' ' {
		return cells[1:]
	}
	return cells
}

// isDefaultHeader spots the 0,1,… that pandas writes over unnamed columns. It
// would pass for a case, but for a bare digit above a column of decimals.
func isDefaultHeader(top []Row) bool {
	cells := top[0].Cells
	first := 0
	if cells[0] == "" {
		first = 1
	}
	overDecimals := false
	for i := first; i < len(cells); i++ {
		if cells[i] != strconv.Itoa(i-first) {
			return false
		}
		overDecimals = overDecimals || !slices.ContainsFunc(top[1:], func(r Row) bool {
			return !table.SaysMissing(r.cell(i)) && !strings.ContainsAny(r.cell(i), ".,")
		})
	}
	return len(cells) > 1 && len(top) > 2 && overDecimals
}

var (
	listHeading   = i18n.Stored("grid.list_heading", "{{quote .name}} was read as the heading of its list, not as a score.")
	numericHeader = i18n.Stored("grid.numeric_header",
		"Line {{exact .line}} was read as the numbered header that pandas writes, not as a case. If it is a case, add a header above it.")
)

// headerNote tells the user of a header that could have been a case.
func (l *Layout) headerNote() []problem.Note {
	switch names := l.header.Cells; {
	case len(names) == 1 && names[0] != "" && !l.hints.IsName(names[0]):
		return []problem.Note{{Code: warning.ListHeading, Message: listHeading.With("name", usertext.Clean(names[0]))}}
	case l.header.Line > 0 && !slices.ContainsFunc(names, func(cell string) bool { return cell != "" && !isNumber(cell) }):
		return []problem.Note{{Code: warning.NumericHeader, Message: numericHeader.With("line", l.header.Line)}}
	}
	return nil
}
