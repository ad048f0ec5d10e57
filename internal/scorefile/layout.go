package scorefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
)

// layout is what the top of a table shows about it.
type layout struct {
	header   row   // its line is 0 if the rows have none
	rows     []row // the sample, below the header
	cases    []row // those of rows that look like data, not like notes or totals
	columns  []*column
	complete bool // the sample is the whole table
}

// column is a column's profile over the sample.
type column struct {
	index int
	name  string
	words []string
	named bool
	// underBlankName marks a first column that the header leaves nameless.
	underBlankName bool

	numbers   []float64 // one for each case; NaN where there is none
	numeric   int
	texts     int
	fractions int
	values    labelSet
}

func (c *column) empty() bool { return len(c.values) == 0 }

func (c *column) fractional() bool { return c.fractions > 0 }

// couldBeLabels allows one stray fraction, such as a row of means leaves.
func (c *column) couldBeLabels() bool {
	return c.fractions == 0 || c.fractions == 1 && c.truthStrength() > 0 && c.numeric > 2
}

func (c *column) mostlyNumeric() bool { return c.numeric > 0 && c.numeric >= c.texts }

func readLayout(t *table, o Options) (*layout, error) {
	l := &layout{}
	sample, err := l.takeSample(t, cmp.Or(o.sampleRows, 1000))
	if err != nil {
		return nil, err
	}
	if len(sample) == 0 {
		return nil, problem.New(problem.Empty, "The file is empty. It needs a header, then a row for each case with its label and its score.")
	}
	if t.names != nil {
		l.header.cells, l.rows = t.names(), sample
	} else {
		l.header, l.rows = findHeader(sample, t.delimiter, o.side != nil)
	}
	if len(l.rows) == 0 {
		return nil, problem.New(problem.Empty, "The file has a header but no rows. Add a row for each case, with its label and its score.")
	}
	l.pickCases()
	if err := l.alignHeader(t.delimiter); err != nil {
		return nil, err
	}
	l.profile()
	return l, nil
}

func (l *layout) takeSample(t *table, mostRows int) ([]row, error) {
	const fewestRows, mostBytes = 20, 512 << 10
	var sample []row
	for size := 0; len(sample) < mostRows && (size < mostBytes || len(sample) < fewestRows); {
		r, err := t.next()
		if errors.Is(err, io.EOF) {
			l.complete = true
			break
		}
		if err != nil {
			return nil, err
		}
		if isFiller(r.cells) && t.names == nil {
			continue
		}
		sample = append(sample, r)
		for _, cell := range r.cells {
			size += len(cell) + 1
		}
	}
	return sample, nil
}

func (l *layout) pickCases() {
	for _, r := range l.rows {
		repeatsHeader := l.header.line > 0 && slices.Equal(r.cells, l.header.cells) && countFunc(r.cells, isNumber) < len(r.cells)
		if slices.ContainsFunc(r.cells, isNumber) && !repeatsHeader && !isComment(r) && !saysTotal(r.cell(0)) {
			l.cases = append(l.cases, r)
		}
	}
	if len(l.cases) == 0 {
		l.cases = l.rows
	}
}

func isComment(r row) bool {
	first := r.cell(0)
	return first == "#" || strings.HasPrefix(first, "# ") ||
		strings.HasPrefix(first, "#") && !isMissing(first) && countFunc(r.cells, isFilled) == 1
}

// alignHeader gives a name to R's row names, which its header leaves out.
func (l *layout) alignHeader(delimiter byte) error {
	if l.header.line == 0 || delimiter == 0 {
		return nil
	}
	var widths []int
	firsts := map[string]bool{}
	lastFilled, looksSplit := false, delimiter == ','
	for _, r := range l.cases {
		widths = append(widths, len(r.cells))
		firsts[r.cell(0)] = true
		lastFilled = lastFilled || r.cell(len(l.header.cells)) != ""
		looksSplit = looksSplit && splitsANumber(r, len(r.cells)-2)
	}
	width, _ := mode(widths)
	switch names := len(l.header.cells); {
	case width == names+1 && lastFilled && len(firsts) == len(l.cases) && !looksSplit && !endsInRemarks(l.cases, names):
		l.header.cells = slices.Insert(l.header.cells, 0, "")
	case delimiter == ' ' && width != names && slices.ContainsFunc(l.cases[0].cells, isNumber):
		return problem.New(problem.Unreadable, "The header on line %d has %d words, but the rows have %d cells. "+
			"Put quotation marks around names that hold spaces, or separate the columns with commas.", l.header.line, names, width).At(l.header.line, "")
	}
	return nil
}

// endsInRemarks reports whether the last column is free text and the first no
// row number, which means that the header lacks its last name, not its first.
func endsInRemarks(cases []row, last int) bool {
	var values labelSet
	for _, r := range cases {
		if isNumber(r.cell(last)) {
			return false
		}
		values.add(seenLabel{canonical: r.cell(last)})
	}
	return len(values) > 2 && slices.ContainsFunc(cases, func(r row) bool { return !isDigits(r.cell(0)) })
}

// splitsANumber reports whether a cell and the next could be one number, parted
// by an unquoted decimal comma.
func splitsANumber(r row, column int) bool {
	return isDigits(strings.TrimLeft(r.cell(column), "+-")) && isDigits(strings.TrimSuffix(r.cell(column+1), "%"))
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (l *layout) profile() {
	width := len(l.header.cells)
	if width == 0 {
		var widths []int
		for _, r := range l.cases {
			widths = append(widths, len(r.cells))
		}
		width, _ = mode(widths)
	}
	copies := map[string]int{}
	for i := range width {
		c := &column{index: i, name: CleanName(l.header.cell(i))}
		c.words, c.named = words(c.name), c.name != ""
		if !c.named {
			c.underBlankName = i == 0 && l.header.line > 0
			c.name = fmt.Sprintf("column %d", i+1)
		}
		for base := c.name; copies[c.name] > 0; {
			copies[base]++
			c.name = fmt.Sprintf("%s (%d)", base, copies[base])
		}
		copies[c.name] = 1
		for _, r := range l.cases {
			c.observe(r.cell(i), r.line)
		}
		l.columns = append(l.columns, c)
	}
}

func (c *column) observe(cell string, line int) {
	value := math.NaN()
	if n := number.Read(cell); n.Valid() {
		if value = n.Value(); n.Ambiguous() {
			value = min(n.Point, n.Comma)
		}
		c.numeric++
		if value != math.Trunc(value) {
			c.fractions++
		}
	} else if !isMissing(cell) {
		c.texts++
	}
	c.numbers = append(c.numbers, value)
	if !isMissing(cell) && !isNoLabel(cell) && len(c.values) <= maxLabels {
		c.values.add(seenLabel{canonical(cell), cell, line})
	}
}

// names lists the columns that hold something or have a name.
func (l *layout) names(keep func(*column) bool) []string {
	var names []string
	for _, c := range l.columns {
		if (c.named || !c.empty()) && (keep == nil || keep(c)) {
			names = append(names, c.name)
		}
	}
	return names
}
