// Package dataset derives labelled scores from a table: generated, shipped and
// uploaded alike. It is internal to the application.
package dataset

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// The limits on a dataset.
const (
	MaxScores = 50_000_000
	MaxGroups = 100
)

// The class of a row. The first two are the indexes of a [ByClass].
const (
	Negative = roles.Negative
	Positive = roles.Positive
	// leftOut is outside the filter or has no label; unscored has one, but lacks a number.
	leftOut  = 2
	unscored = 3
)

// ByClass holds one value for each negative and each positive case.
type ByClass[T any] [2][]T

// Source is a table with the roles that its owner chose. It never changes, and is
// what the store keeps.
type Source struct {
	Name  string       `json:"name"`
	Table *table.Table `json:"table"`
	Roles roles.Roles  `json:"roles"`
	// Shipped data has its name as a Title, a Credit that says where it is from, and a File that it downloads as.
	Title, Credit i18n.Phrase `json:"-"`
	File          string      `json:"-"`
	// Unsaved marks a file that is served from memory.
	Unsaved bool `json:"-"`
	// Generated scores keep the whole 0 to 1 axis.
	Generated bool `json:"-"`
}

// Called returns its name for a reader.
func (s *Source) Called(r i18n.Reader) string { return cmp.Or(s.Title.In(r), s.Name) }

// Dataset is a choice from a source: which label, scores and rows. It never changes.
type Dataset struct {
	*Source
	// Chosen is the source's roles with a view's laid over them.
	Chosen roles.Roles
	// These name the columns. Label is empty for two lists.
	Label, Weight, Counts, Amount, Group string
	// Positive is the label that counts as positive, and Labels all of them.
	Positive string
	Labels   []string

	Models []Model
	// Many is nil unless there are many classes.
	Many *Many
	// Focus is the index of the model to show first.
	Focus int
	// Paired means that the models list the same cases in the same order.
	Paired     bool
	GroupNames []string

	// Size counts each class among the rows that any model uses. With a column of counts, it and
	// the other tallies are as if each row were repeated.
	Size       [2]int
	Conditions []table.Condition
	// Filtered counts the rows that the conditions left out, and Skipped those of the
	// rest that could not be used. A row may be in Skips for several reasons.
	Filtered, Skipped int
	Skips             table.Skips
	Notes             []problem.Note

	// classes is [Model.Classes] for the table's rows, under any model.
	classes []uint8
	// counts is nil without such a column, and repeats is how many more cases than rows it makes.
	counts  []float64
	repeats int
}

// Model is one model's cases. Its slices are of one length, and may be shared.
type Model struct {
	Name string
	// Column holds its scores. If models are stacked, Stacked is its value in the
	// column that names them.
	Column, Stacked string
	// Levels has, for a text score, the spellings of each of its values, from Lowest up.
	Levels [][]string
	Lowest float64
	// InDays means that the column holds dates, scored as days since 1970.
	InDays bool
	// Verdict is nil unless the column holds the confidence in one.
	Verdict *Verdict

	Scores []float64
	// Classes is Negative or Positive for each case that it uses, and more for others. It is
	// nil after [Dataset.TakeOver].
	Classes []uint8
	Weights []float64 // nil without weights or counts
	Amounts []float64 // nil without amounts
	// TableRows has each case's row, if models are stacked. Otherwise that is its index.
	TableRows []uint32
	Groups    []uint8 // indexes into GroupNames; nil without groups

	Size [2]int
	// Missing counts the rows with a label but no score of its own.
	Missing int
	// Counted means that the weights are numbers of cases.
	Counted bool
	// Censored has the scores below a limit, and those above one.
	Censored [2]Censored

	// listed is Size before any counts were applied.
	listed [2]int
}

// Rows returns the number of cases.
func (d *Dataset) Rows() int { return d.Size[Positive] + d.Size[Negative] }

// Rows returns the number of cases that the model uses.
func (m *Model) Rows() int { return m.Size[Positive] + m.Size[Negative] }

// TableRow returns the row that one of the model's cases is in.
func (m *Model) TableRow(i int) int {
	if m.TableRows != nil {
		return int(m.TableRows[i])
	}
	return i
}

// Used lists the table's rows that any model uses.
func (d *Dataset) Used() []uint32 {
	rows := make([]uint32, 0, min(d.Rows(), len(d.classes)))
	for row, class := range d.classes {
		if class <= Positive {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

// RowsSharedWith counts the rows that another choice from the same table uses too.
func (d *Dataset) RowsSharedWith(other *Dataset) (rows int) {
	for row, class := range d.classes {
		if class <= Positive && other.classes[row] <= Positive {
			rows += d.casesIn(row)
		}
	}
	return rows
}

// Describing lists the columns that say something about a case.
func (d *Dataset) Describing() []table.Info { return d.Chosen.Describing(d.Table, d.Roles) }

// FileRows returns how many rows there were before any filter.
func (d *Dataset) FileRows() int {
	return d.Table.Rows + d.repeats + d.Table.Reading.Filtered + d.Table.Reading.Dropped.Total()
}

// KeptRows returns how many rows the filter leaves.
func (d *Dataset) KeptRows() int { return d.FileRows() - d.Filtered }

// HasLevels reports whether some model's scores are words in a given order.
func (d *Dataset) HasLevels() bool {
	return slices.ContainsFunc(d.Models, func(m Model) bool { return m.Lowest > 0 })
}

// IsMany reports whether there are many classes or many labels.
func (d *Dataset) IsMany() bool { return d.Chosen.Task != "" }

// Weighted reports whether the cases have weights.
func (d *Dataset) Weighted() bool { return d.Weight != "" }

// ModelNames lists the models in order.
func (d *Dataset) ModelNames() []string {
	names := make([]string, len(d.Models))
	for i, m := range d.Models {
		names[i] = m.Name
	}
	return names
}

// Bytes returns the memory that the models hold. It counts columns that they share
// with the table, since they keep those alive.
func (d *Dataset) Bytes() (bytes int64) {
	if d.Chosen.ModelColumn != 0 {
		bytes = int64(len(d.classes))
	}
	if d.Many != nil {
		bytes = int64(len(d.classes)) * int64(4+8*len(d.Many.Scores))
	}
	for i, m := range d.Models {
		bytes += 9 * int64(len(m.Scores))
		if i == 0 || m.Stacked != "" {
			bytes += int64(8*len(m.Weights) + 8*len(m.Amounts) + 4*len(m.TableRows) + len(m.Groups))
		}
	}
	return bytes
}

// Scores is one model's scores for [FromClasses].
type Scores struct {
	Name string
	ByClass[float64]
}

// FromClasses makes a source of scores that come without a file, negatives first.
func FromClasses(name i18n.Phrase, positive string, models ...Scores) *Source {
	sizes := [2]int{len(models[0].ByClass[Negative]), len(models[0].ByClass[Positive])}
	s := &Source{Name: string(name), Title: name, Roles: roles.Roles{Positive: positive, Lists: &roles.Lists{}}}
	var columns []*table.Column
	for i, m := range models {
		columns = append(columns, table.Floats(table.Info{Name: m.Name, Position: i + 1}, slices.Concat(m.ByClass[:]...)))
		s.Roles.Scores = append(s.Roles.Scores, i+1)
	}
	s.Roles.Label = len(columns) + 1
	s.Table = table.New(sizes[0]+sizes[1], nil, append(columns, ClassColumn("label", s.Roles.Label, positive, Negative, sizes))...)
	return s
}

// ClassColumn labels rows that come class by class, starting with the first.
func ClassColumn(name string, position int, positive string, first uint8, sizes [2]int) *table.Column {
	negative := "not " + positive
	if positive == "positive" {
		negative = "negative"
	}
	classes := slices.Concat(slices.Repeat([]uint8{first}, sizes[first]), slices.Repeat([]uint8{1 - first}, sizes[1-first]))
	return table.Words(table.Info{Name: name, Position: position}, []string{negative, positive}, classes)
}
