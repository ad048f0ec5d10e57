package report

import (
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// Section is one part of a report, for any layout: some sentences, then a table. Each may be empty.
type Section struct {
	Title string
	Says  []i18n.Message
	Table Table
	// Plot, unless nil, is the result that a layout with pictures draws here.
	Plot any
	// IsDetail marks a section that a layout may fold away.
	IsDetail bool
}

// Table has a heading for each column. The first cell of a row names it.
type Table struct {
	Columns []Column
	Rows    []Row
}

// Column heads some cells.
type Column struct {
	Name string
	// Key, unless empty, says what the table can be sorted by.
	Key string
	// IsText is false for numbers, which are aligned to the right.
	IsText bool
}

// Row is one line of a table.
type Row struct {
	Cells []Cell
	// Index is the place, among the results, of the class or model that it is about.
	Index int
	// IsUnder means that it says more of the row above, and IsTotal that it sums up the others.
	IsUnder, IsTotal bool
	// isInterval means that it holds the interval of the row above.
	isInterval bool
}

// Cell is a number or a name.
type Cell struct {
	Text string
	// Note is a smaller second line, such as an interval.
	Note string
	// Metric, unless empty, is the number's name in a requirement.
	Metric string
	// Bar, unless nil, is a stretch between 0 and 1 that a layout may draw.
	Bar *metrics.Interval
}

// String writes the cell on one line.
func (c Cell) String() string {
	if c.Note == "" {
		return c.Text
	}
	return c.Text + " (" + c.Note + ")"
}

// newTable makes a table whose first column holds names, and the others numbers.
func newTable(headings ...string) Table {
	var t Table
	for i, name := range headings {
		t.Columns = append(t.Columns, Column{Name: name, IsText: i == 0})
	}
	return t
}

func (t *Table) add(cells ...Cell) *Row {
	t.Rows = append(t.Rows, Row{Cells: cells, Index: len(t.Rows)})
	return &t.Rows[len(t.Rows)-1]
}

// addColumn fills a new column, given the index of each row.
func (t *Table) addColumn(c Column, cell func(index int) Cell) {
	t.Columns = append(t.Columns, c)
	for i, row := range t.Rows {
		t.Rows[i].Cells = append(row.Cells, cell(row.Index))
	}
}

// Lines writes the table as text, with its headings first. A table without rows has none.
func (t Table) Lines() [][]string {
	if len(t.Rows) == 0 {
		return nil
	}
	lines := make([][]string, 1+len(t.Rows))
	for _, c := range t.Columns {
		lines[0] = append(lines[0], c.Name)
	}
	for i, row := range t.Rows {
		for _, cell := range row.Cells {
			lines[i+1] = append(lines[i+1], cell.String())
		}
		if row.IsUnder {
			lines[i+1][0] = "  " + lines[i+1][0]
		}
	}
	return lines
}
