// Package table is typed columns in file order. It knows nothing of labels or
// scores. It is internal to the application.
package table

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/usertext"
)

// The limits on what a table keeps.
const (
	MaxColumns = 200
	// MaxClasses limits the columns of scores that many classes or labels have, besides those.
	MaxClasses = 1000
	MaxCells   = 200_000_000
)

// Table never changes. Its cells may be elsewhere until they are asked for.
type Table struct {
	Header
	Cells `json:"-"`
}

// Header describes a table, and gives no way to reach its cells.
type Header struct {
	Rows    int    `json:"rows"`
	Columns []Info `json:"columns"`
	// Unlisted columns were not kept, and hold only numbers that say which of their cells were equal.
	Unlisted []Info  `json:"unlisted,omitempty"`
	Reading  Reading `json:"reading"`
}

// Cells is where a table's cells are: in memory, or in the store.
type Cells interface {
	// Column returns the column that had this position in the file.
	Column(ctx context.Context, position int) (*Column, error)
	Lines(ctx context.Context) (Lines, error)
}

// Reading records how a file became the table.
type Reading struct {
	Format i18n.Message `json:"format"`
	// ByRow means that the file has rows, not lines, as a workbook does.
	ByRow bool `json:"by_row,omitempty"`
	// Dropped counts the rows that could not be put in columns.
	Dropped Skips          `json:"dropped,omitempty"`
	Notes   []problem.Note `json:"notes,omitempty"`
	// Where is a filter that was applied before saving, which left out Filtered rows.
	Where    []string `json:"where,omitempty"`
	Filtered int      `json:"filtered,omitempty"`
	// Origin says how a script can read this file as roclab did. It is nil if none can.
	Origin *Origin `json:"origin,omitempty"`
	// RolesOnly marks what the first release stored: no lines, and no other columns.
	RolesOnly bool `json:"-"`
}

// New makes a table of columns in memory.
func New(rows int, lines Lines, columns ...*Column) *Table {
	t := &Table{Header: Header{Rows: rows}, Cells: &inMemory{columns, lines}}
	for _, c := range columns {
		t.Columns = append(t.Columns, c.Info)
	}
	return t
}

type inMemory struct {
	columns []*Column
	lines   Lines
}

func (m *inMemory) Column(_ context.Context, position int) (*Column, error) {
	return m.at(position), nil
}

func (m *inMemory) at(position int) *Column {
	if i := slices.IndexFunc(m.columns, func(c *Column) bool { return c.Position == position }); i >= 0 {
		return m.columns[i]
	}
	return nil
}

func (m *inMemory) Lines(context.Context) (Lines, error) { return m.lines, nil }

// Held returns the columns and lines of a table that [New] made.
func (t *Table) Held() ([]*Column, Lines) {
	m := t.Cells.(*inMemory)
	return m.columns, m.lines
}

// HeldAt returns the column at a position of a table that [New] made, or nil.
func (t *Table) HeldAt(position int) *Column { return t.Cells.(*inMemory).at(position) }

// ColumnInOrder loads a column, with any dates that wait for an order read in this one.
func (t *Table) ColumnInOrder(ctx context.Context, position int, order DateOrder) (*Column, error) {
	c, err := t.Column(ctx, position)
	if err != nil {
		return nil, err
	}
	return c.InOrder(order), nil
}

// Only returns a table in memory with just some of its columns.
func (t *Table) Only(keep func(Info) bool) *Table {
	columns, lines := t.Held()
	narrower := New(t.Rows, lines, slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return !keep(c.Info) })...)
	narrower.Reading = t.Reading
	return narrower
}

// Names lists the columns.
func (t *Header) Names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// At describes the column that had this position in the file, or gives nil.
func (t *Header) At(position int) *Info {
	if i := slices.IndexFunc(t.Columns, func(c Info) bool { return c.Position == position }); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}

// AsWritten returns a column's name as its file spells it, for code that is to read that file.
func (t *Header) AsWritten(name string) string {
	if i := slices.IndexFunc(t.Columns, func(c Info) bool { return c.Name == name }); i >= 0 {
		return cmp.Or(t.Columns[i].Written, name)
	}
	return name
}

// Name returns the name of the column at a position, if there is one.
func (t *Header) Name(position int) string {
	if c := t.At(position); c != nil {
		return c.Name
	}
	return ""
}

var (
	noSuchColumn = problem.Define(problem.NoSuchColumn, "There is no column {{quote .wanted}}. The columns are {{list .columns}}.")
	rolesOnly    = i18n.Phrase("This dataset was saved by an earlier roclab, which kept only the label, scores, weight and group, " +
		"and no line numbers. Upload the file again to use its other columns.")
)

// WhyIncomplete explains what a dataset of the first release lacks. It is zero for any other.
func (r Reading) WhyIncomplete() i18n.Message {
	if !r.RolesOnly {
		return i18n.Message{}
	}
	return rolesOnly.With()
}

// Find returns the position of the column that an option names. A number means the
// column's place in the file, whichever were kept.
func (t *Header) Find(option, wanted string) (position int, err error) {
	names := t.Names()
	cleaned := usertext.Clean(wanted)
	n, notNumber := strconv.Atoi(cleaned)
	if i, ok := query.Find(names, cleaned); ok && (notNumber != nil || strings.EqualFold(names[i], cleaned)) {
		return t.Columns[i].Position, nil
	}
	if notNumber == nil && t.At(n) != nil {
		return n, nil
	}
	return 0, t.noSuchColumn(option, wanted)
}

func (t *Header) noSuchColumn(option, wanted string) error {
	var names []string
	for _, c := range t.Columns {
		if !c.Unnamed || c.Missing < t.Rows {
			names = append(names, c.Name)
		}
	}
	p := noSuchColumn.With("wanted", wanted, "columns", names).At(0, wanted).Ask(option, names...)
	if t.Reading.RolesOnly {
		return p.And(t.Reading.WhyIncomplete())
	}
	return p
}

var (
	onLine = i18n.Phrase("Line {{.line}}")
	onRow  = i18n.Phrase("Row {{.line}}")
)

// Place names a line as the user's editor does.
func (r Reading) Place(line int) i18n.Message {
	if r.ByRow {
		return onRow.With("line", strconv.Itoa(line))
	}
	return onLine.With("line", strconv.Itoa(line))
}

// Skip counts the rows left out for one reason.
type Skip struct {
	Reason i18n.Message `json:"reason"`
	Count  int          `json:"count"`
	Lines  []int        `json:"first_lines"`
}

// LinesKept is how many lines a [Skip] remembers.
const LinesKept = 5

// Skips has one entry for each reason.
type Skips []Skip

// Add counts some more rows.
func (s *Skips) Add(reason i18n.Message, count int, lines ...int) {
	i := slices.IndexFunc(*s, func(skip Skip) bool { return skip.Reason.Equal(reason) })
	if i < 0 {
		i, *s = len(*s), append(*s, Skip{Reason: reason})
	}
	skip := &(*s)[i]
	skip.Count += count
	if len(lines) == 1 && len(skip.Lines) == LinesKept && lines[0] >= skip.Lines[LinesKept-1] {
		return
	}
	skip.Lines = slices.Sorted(slices.Values(slices.Concat(skip.Lines, lines)))
	skip.Lines = skip.Lines[:min(len(skip.Lines), LinesKept)]
}

// Total adds up the counts.
func (s Skips) Total() (rows int) {
	for _, skip := range s {
		rows += skip.Count
	}
	return rows
}
