package analysis

import (
	"iter"
	"slices"
	"sort"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Cases is a page of the focus model's rows.
type Cases struct {
	Listing param.Listing
	// Total counts the listing's rows, and Weight is the cases that they stand for.
	Total   int
	Weight  float64
	Page    []Case
	Columns []table.Info
}

// Case is one row.
type Case struct {
	Outcome
	// Row is its place in the table, and Line its line in the file, or 0 if that is not known.
	Row, Line int
	Values    []table.Value
	// Before is how it fared in the baseline. It is nil unless the cases that changed are listed.
	Before *Outcome
}

// Outcome is how a row fared. It has a cell or, among many classes, the two classes.
type Outcome struct {
	Score metrics.Value
	Cell  param.Cell
	// Zone is empty unless there are two thresholds.
	Zone              param.Zone
	Actual, Predicted string
}

// Selection says which rows a listing asks for. They lie together among some rows in the order of their scores.
type Selection struct {
	// Has picks the rows to sort. It does not depend on the threshold, and Key names it.
	Has func(i int) bool
	Key string
	// Reaches reports whether the listing runs as far as a score. Skips, unless nil, reports whether it has yet to start.
	Reaches, Skips func(score float64) bool
	HighestFirst   bool
	// Weight is the total of the rows that are listed.
	Weight float64
	// Before, unless nil, says how a row fared in the baseline.
	Before func(i int) Outcome
}

// Order is some of a sample's rows by rising score, and in file order among equals.
type Order metrics.Sorted

// Bytes returns the memory that it holds.
func (o *Order) Bytes() int64 { return 12 * int64(len(o.Scores)) }

// SortCases sorts the rows that a selection has.
func SortCases(m *dataset.Sample, s Selection) (*Order, error) {
	scores, rows := make([]float64, 0, len(m.Classes)), make([]uint32, 0, len(m.Classes))
	for i := range m.InFileOrder() {
		if s.Has(i) {
			scores = append(scores, m.Scores[i]+0) // adding 0 turns −0 into 0
			rows = append(rows, uint32(i))
		}
	}
	sorted, err := metrics.Sort(scores)
	for i, at := range sorted.Rows {
		sorted.Rows[i] = rows[at]
	}
	return (*Order)(&sorted), err
}

// nth returns the index of the n-th row from one end. Equal scores go in file order from either end.
func (o *Order) nth(n int, highestFirst bool) int {
	if !highestFirst {
		return n
	}
	mirrored := len(o.Scores) - 1 - n
	score := o.Scores[mirrored]
	firstEqual := sort.SearchFloat64s(o.Scores, score)
	lastEqual := sort.Search(len(o.Scores), func(i int) bool { return o.Scores[i] > score }) - 1
	return firstEqual + lastEqual - mirrored
}

// List is the rows that a listing asks for.
type List struct {
	Total  int
	Weight float64

	task  Task
	focus Rule
	// from yields the index of each row, from an offset on.
	from   func(offset int) iter.Seq[int]
	before func(i int) Outcome
}

// ListAll lists every row of the focus model, in file order.
func ListAll(task Task, focus Rule) List {
	from := func(offset int) iter.Seq[int] {
		return func(yield func(int) bool) {
			passed := 0
			for i := range focus.Sample.InFileOrder() {
				passed++
				if passed > offset && !yield(i) {
					return
				}
			}
		}
	}
	return List{Total: focus.Sample.Entries(), task: task, focus: focus, from: from}
}

// ListSelected lists a selection in logarithmic time, given its order.
func ListSelected(task Task, focus Rule, s Selection, o *Order) List {
	countWhile := func(holds func(float64) bool) int {
		return sort.Search(len(o.Scores), func(n int) bool { return holds == nil || !holds(o.Scores[o.nth(n, s.HighestFirst)]) })
	}
	start, end := countWhile(s.Skips), countWhile(s.Reaches)
	from := func(offset int) iter.Seq[int] {
		return func(yield func(int) bool) {
			for n := start + min(offset, end); n < end; n++ {
				if !yield(int(o.Rows[o.nth(n, s.HighestFirst)])) {
					return
				}
			}
		}
	}
	return List{Total: end - start, Weight: s.Weight, task: task, focus: focus, from: from, before: s.Before}
}

// HasZones reports whether its cases have them.
func (l List) HasZones() bool { return l.focus.HasZones }

// HasBaseline reports whether its cases say how they fared before.
func (l List) HasBaseline() bool { return l.before != nil }

// From yields the cases from an offset on, without their lines and values.
func (l List) From(offset int) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for i := range l.from(offset) {
			c := Case{Outcome: l.task.Outcome(l.focus, i), Row: l.focus.Sample.TableRow(i)}
			if l.before != nil {
				c.Before = new(l.before(i))
			}
			if !yield(c) {
				return
			}
		}
	}
}

// Page takes the cases that a listing's offset and limit ask for. [Cases.Fill] must follow.
func (l List) Page(d *Description, listing param.Listing) *Cases {
	cases := &Cases{Listing: listing, Total: l.Total, Weight: l.Weight, Columns: d.Header.Columns}
	if r := d.Chosen; len(r.Classes) > MostInMatrix {
		// So many columns of scores could not be read, and would be slow to load.
		cases.Columns = slices.DeleteFunc(slices.Clone(cases.Columns), func(c table.Info) bool {
			return r.IsScore(c.Position) || r.IsClassTruth(c.Position)
		})
	}
	for c := range l.From(listing.Offset) {
		cases.Page = append(cases.Page, c)
		if len(cases.Page) == listing.Limit {
			break
		}
	}
	return cases
}

// Fill gives each case its line and its values.
func (c *Cases) Fill(excerpt *table.Excerpt) {
	for i := range c.Page {
		c.Page[i].Line = excerpt.Lines[i]
		c.Page[i].Values = excerpt.Rows[i]
	}
}
