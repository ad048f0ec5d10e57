// Package grid finds the table in a grid of cells, as text files and worksheets
// hold it: below titles, and among comments, totals and ragged rows. It is internal
// to the application.
package grid

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// Row is one row of a grid, its cells trimmed.
type Row struct {
	Line int
	// Cells is the row as text. A grid with Typed cells leaves it nil.
	Cells []string
	Typed []table.Value
	// Unterminated marks a text's last row if no line end follows it.
	Unterminated bool
	// Lines is the row as it was written, if it has several.
	Lines []byte
	// Untrimmed has what some of its cells were before they were trimmed.
	Untrimmed map[string]string
}

func (r Row) cell(column int) string {
	switch {
	case column >= 0 && column < len(r.Cells):
		return r.Cells[column]
	case column >= 0 && column < len(r.Typed):
		return r.Typed[column].String()
	}
	return ""
}

// spelled gives a typed row its text too, to be judged by its looks.
func (r Row) spelled() Row {
	for _, v := range r.Typed[min(len(r.Cells), len(r.Typed)):] {
		r.Cells = append(r.Cells, v.String())
	}
	return r
}

func (r Row) value(column int) table.Value {
	if column < len(r.Typed) {
		return r.Typed[column]
	}
	return table.TextOf(r.cell(column))
}

// Rows yields rows, then io.EOF.
type Rows func() (Row, error)

// RowsOf yields these rows.
func RowsOf(rows []Row) Rows {
	return func() (Row, error) {
		if len(rows) == 0 {
			return Row{}, io.EOF
		}
		r := rows[0]
		rows = rows[1:]
		return r, nil
	}
}

// Layout is what the top of a grid shows about it.
type Layout struct {
	// File lacks only its format and its Read.
	File *source.File
	// NumberInHeader means that some column is named by one.
	NumberInHeader bool

	hints     source.Hints
	delimiter byte
	header    Row   // its line is 0 if the rows have none
	top       []Row // below the header
	cases     []Row // those of top that look like data, not like notes or totals
	width     int
	looks     func() []looks // of each column; only an odd row needs them
	ragged    bool           // some cases are narrower than the header
	padded    bool           // most are wider
}

// looks is what a column holds in the top's cases.
type looks struct{ fractions, texts, gaps bool }

var (
	noHeader     = i18n.Stored("format.no_header", "no header")
	headerOnLine = i18n.Stored("format.header_line", "header on line {{exact .line}}")
	unevenWords  = problem.Define(problem.Unreadable,
		"The header on line {{.line}} has {{.words}} words, but the rows have {{.cells}} cells. "+
			"Put quotation marks around names that hold spaces, or separate the columns with commas.")
)

// ReadLayout reads the top of a grid. The delimiter is 0 unless the grid is text.
func ReadLayout(next Rows, delimiter byte, o source.Options) (*Layout, error) {
	l := &Layout{File: &source.File{Delimiter: delimiter, ByRow: delimiter == 0}, hints: o.Hints, delimiter: delimiter}
	top, err := l.takeTop(next, o)
	if err != nil {
		return nil, err
	}
	if len(top) > 0 {
		l.header, l.top = l.findHeader(top, o)
	}
	if len(l.top) == 0 {
		return nil, source.Empty(len(top) > 0)
	}
	l.pickCases()
	if err := l.alignHeader(); err != nil {
		return nil, err
	}
	l.describe()
	return l, nil
}

func (l *Layout) takeTop(next Rows, o source.Options) (top []Row, err error) {
	for size, passed := 0, 0; !o.TopIsFull(len(top), size); {
		r, err := next()
		l.File.Complete = errors.Is(err, io.EOF)
		if l.File.Complete {
			break
		}
		if err != nil {
			return nil, err
		}
		r = r.spelled()
		if IsFiller(r.Cells) {
			passed++
			if passed > table.MaxPassedOver {
				return nil, table.TooManyPassedOver()
			}
			continue
		}
		top = append(top, r)
		for _, cell := range r.Cells {
			size += len(cell) + 1
		}
	}
	return top, nil
}

func (l *Layout) pickCases() {
	for _, r := range l.top {
		repeatsHeader := l.header.Line > 0 && slices.Equal(r.Cells, l.header.Cells) && Count(r.Cells, isNumber) < len(r.Cells)
		if r.hasNumber() && !repeatsHeader && !isComment(r) && !l.hints.IsTotal(r.cell(0)) {
			l.cases = append(l.cases, r)
		}
	}
	if len(l.cases) == 0 {
		l.cases = l.top
	}
}

func (r Row) hasNumber() bool { return slices.ContainsFunc(r.Cells, isNumber) }

// alignHeader gives a name to R's row names, which its header leaves out.
func (l *Layout) alignHeader() error {
	if l.header.Line == 0 || l.delimiter == 0 {
		return nil
	}
	firsts := map[string]bool{}
	lastFilled, looksSplit := false, l.delimiter == ','
	for _, r := range l.cases {
		firsts[r.cell(0)] = true
		lastFilled = lastFilled || r.cell(len(l.header.Cells)) != ""
		looksSplit = looksSplit && splitsANumber(r, len(r.Cells)-2)
	}
	switch names, width := len(l.header.Cells), l.usualWidth(); {
	case width == names+1 && lastFilled && len(firsts) == len(l.cases) && !looksSplit && !endsInRemarks(l.cases, names):
		l.header.Cells = slices.Insert(l.header.Cells, 0, "")
	case l.delimiter == ' ' && width != names && l.cases[0].hasNumber():
		return unevenWords.With("line", l.header.Line, "words", names, "cells", width).At(l.header.Line, "")
	}
	return nil
}

func (l *Layout) usualWidth() int {
	widths := make([]int, len(l.cases))
	for i, r := range l.cases {
		widths[i] = len(r.Cells)
	}
	width, _ := Mode(widths)
	return width
}

// endsInRemarks reports whether the last column is free text and the first no
// row number, which means that the header lacks its last name, not its first.
func endsInRemarks(cases []Row, last int) bool {
	values := map[string]bool{}
	for _, r := range cases {
		if isNumber(r.cell(last)) {
			return false
		}
		values[r.cell(last)] = true
	}
	return len(values) > 2 && slices.ContainsFunc(cases, func(r Row) bool { return !table.IsDigits(r.cell(0)) })
}

// splitsANumber reports whether a cell and the next could be one number, parted
// by an unquoted decimal comma.
func splitsANumber(r Row, column int) bool {
	return table.IsDigits(strings.TrimLeft(r.cell(column), "+-")) && table.IsDigits(strings.TrimSuffix(r.cell(column+1), "%"))
}

func (l *Layout) describe() {
	f := l.File
	f.Names, f.HasHeader = l.header.Cells, l.header.Line > 0
	f.Untrimmed = l.header.Untrimmed
	if !f.HasHeader {
		f.Names, f.Header = make([]string, l.usualWidth()), noHeader.With()
	} else if l.header.Line > 1 {
		f.Header = headerOnLine.With("line", l.header.Line)
	}
	width := len(f.Names)
	l.width, l.NumberInHeader = width, l.header.hasNumber()
	l.looks = sync.OnceValue(l.lookAtColumns)
	for _, r := range l.cases {
		cells := make([]table.Value, width)
		for i := range cells {
			cells[i] = r.value(i)
		}
		f.Top = append(f.Top, source.Row{Line: r.Line, Cells: cells})
	}
	l.ragged = slices.ContainsFunc(l.cases, func(r Row) bool { return len(r.Cells) < width && !r.Unterminated })
	l.padded = 2*Count(l.cases, func(r Row) bool { return len(r.Cells) > width }) > len(l.cases)
	f.Notes = l.headerNote()
}

func (l *Layout) lookAtColumns() []looks {
	columns := make([]looks, l.width)
	for _, r := range l.cases {
		for i := range columns {
			c, n, missing := &columns[i], number.Read(r.cell(i)), table.SaysMissing(r.cell(i))
			c.fractions = c.fractions || n.Valid() && (n.Point != math.Trunc(n.Point) || n.Comma != math.Trunc(n.Comma))
			c.texts, c.gaps = c.texts || !n.Valid() && !missing && r.value(i).Type == table.Text, c.gaps || missing
		}
	}
	return columns
}
