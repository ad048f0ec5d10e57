package report

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Cell is a cell of the matrix, as the cases in it.
type Cell struct {
	Key param.Cell
	// Name is as in "False alarms".
	Name    i18n.Message
	class   uint8
	flagged bool
	holds   i18n.Phrase
}

func cell(key param.Cell, class uint8, flagged bool, name, holds i18n.Phrase) Cell {
	return Cell{key, name.With(), class, flagged, holds}
}

// Cells lists the four, the mistakes first.
var Cells = []Cell{
	cell(param.FN, dataset.Positive, false, "Misses", "{{count .n}} positives were missed. Those that looked most negative come first."),
	cell(param.FP, dataset.Negative, true, "False alarms", "{{count .n}} negatives were flagged. Those that looked most positive come first."),
	cell(param.TP, dataset.Positive, true, "Caught", "{{count .n}} positives were caught. Those that looked most positive come first."),
	cell(param.TN, dataset.Negative, false, "Rightly left", "{{count .n}} negatives were rightly left. Those that looked most negative come first."),
}

// CellOf returns the cell with a key.
func CellOf(key param.Cell) Cell {
	return Cells[slices.IndexFunc(Cells, func(c Cell) bool { return c.Key == key })]
}

// Cases is a page of the focus model's cases.
type Cases struct {
	Total int    `json:"total"`
	Cases []Case `json:"cases"`

	Listing param.Listing `json:"-"`
	Columns []table.Info  `json:"-"`
	// Finding says what the cell holds.
	Finding i18n.Message `json:"-"`
}

// Case is one row. Its Line is 0 if the table has none.
type Case struct {
	Line  int
	Score float64
	// Among many classes it has those two, and no cell.
	Actual, Predicted string
	Cell              param.Cell
	Values            []table.Value

	row     int
	columns []table.Info
}

// MarshalJSON gives each value its JSON type, in file order.
func (c Case) MarshalJSON() ([]byte, error) {
	var columns object
	for i, v := range c.Values {
		columns = append(columns, c.columns[i].Name, v.JSON())
	}
	var line any
	if c.Line > 0 {
		line = c.Line
	}
	if c.Cell == "" {
		return object{"line", line, "score", metrics.Value(c.Score), "actual", c.Actual, "predicted", c.Predicted, "columns", columns}.MarshalJSON()
	}
	return object{"line", line, "score", c.Score, "cell", c.Cell, "columns", columns}.MarshalJSON()
}

// inOrder is one class's cases by rising score, and by row among equals.
type inOrder metrics.Sorted

func (o *inOrder) Bytes() int64 { return 12 * int64(len(o.Scores)) }

// inFileOrder yields the indexes of a model's cases. Pairing may have put a stacked model's in another.
func inFileOrder(m *dataset.Model) iter.Seq[int] {
	return func(yield func(int) bool) {
		var order []int
		if !slices.IsSorted(m.TableRows) {
			for i := range m.TableRows {
				order = append(order, i)
			}
			slices.SortFunc(order, func(a, b int) int { return m.TableRow(a) - m.TableRow(b) })
		}
		for i := range m.Classes {
			if order != nil {
				i = order[i]
			}
			if m.Classes[i] <= dataset.Positive && !yield(i) {
				return
			}
		}
	}
}

func sortCases(m *dataset.Model, wanted func(i int) bool) (*inOrder, error) {
	var scores []float64
	var rows []uint32
	for i := range inFileOrder(m) {
		if wanted(i) {
			scores, rows = append(scores, m.Scores[i]+0), append(rows, uint32(m.TableRow(i))) // adding 0 turns −0 into 0
		}
	}
	sorted, err := metrics.Sort(scores)
	for i, at := range sorted.Rows {
		sorted.Rows[i] = rows[at]
	}
	return (*inOrder)(&sorted), err
}

// fromTop returns the index of the n-th highest score. Equal ones still go by row.
func (o *inOrder) fromTop(n int) int {
	mirrored := len(o.Scores) - 1 - n
	score := o.Scores[mirrored]
	first, end := sort.SearchFloat64s(o.Scores, score), sort.Search(len(o.Scores), func(i int) bool { return o.Scores[i] > score })
	return first + end - 1 - mirrored
}

// listed yields a listing's cases from its offset on, without their lines and values.
func (s *Scene) listed(ctx context.Context, l param.Listing) (cases iter.Seq[Case], total int, err error) {
	m := s.Focus.Cases
	flags := func(score float64) bool { return s.Focus.Flags(score, s.Point.Threshold, s.View.Ties) }
	if !l.Lists() {
		at := func(i int) Case {
			key := [2]map[bool]param.Cell{dataset.Negative: negativeCells, dataset.Positive: positiveCells}[m.Classes[i]]
			return Case{Score: m.Scores[i], Cell: key[flags(m.Scores[i])], row: m.TableRow(i)}
		}
		if s.IsMultiClass() {
			at = s.classCase
		}
		return func(yield func(Case) bool) {
			passed := 0
			for i := range inFileOrder(m) {
				if passed++; passed > l.Offset && !yield(at(i)) {
					return
				}
			}
		}, m.Entries(), nil
	}
	if s.IsMultiClass() {
		return s.listedByClass(ctx, l)
	}
	c := CellOf(l.Cell)
	sorted, err := keep(ctx, s, fmt.Sprintf("order %q %d", m.Name, c.class), m.Listed(int(c.class)), 32, func() (*inOrder, error) {
		return sortCases(m, func(i int) bool { return m.Classes[i] == c.class })
	})
	if err != nil {
		return nil, 0, err
	}
	place := func(n int) int { return n }
	if c.flagged != s.Focus.LowerIsPositive() {
		place = sorted.fromTop
	}
	total = sort.Search(len(sorted.Scores), func(n int) bool { return flags(sorted.Scores[place(n)]) != c.flagged })
	return func(yield func(Case) bool) {
		for n := l.Offset; n < total; n++ {
			if i := place(n); !yield(Case{Score: sorted.Scores[i], Cell: c.Key, row: int(sorted.Rows[i])}) {
				return
			}
		}
	}, total, nil
}

var negativeCells, positiveCells = map[bool]param.Cell{true: param.FP, false: param.TN}, map[bool]param.Cell{true: param.TP, false: param.FN}

var inRows = i18n.Phrase("They are in {{count .n}} {{if one .n}}row{{else}}rows{{end}}.")

// Cases lists a page, in logarithmic time once its class is sorted.
func (s *Scene) Cases(ctx context.Context, l param.Listing) (*Cases, error) {
	listed, total, err := s.listed(ctx, l)
	if err != nil {
		return nil, err
	}
	t, r := s.Data.Table, s.Data.Chosen
	if len(r.Classes) > MostInMatrix { // too many to read, and slow to load
		t = new(*t)
		t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c table.Info) bool { return r.IsScore(c.Position) || r.IsClassTruth(c.Position) })
	}
	page := &Cases{Total: total, Cases: []Case{}, Listing: l, Columns: t.Columns}
	if s.IsMultiClass() {
		page.Finding = s.classCasesFinding(page)
	} else if l.Lists() && s.Data.Counts != "" {
		p := s.Point
		cases := map[param.Cell]float64{param.TP: p.TP, param.FP: p.FP, param.FN: p.FN, param.TN: p.TN}[l.Cell]
		page.Finding = i18n.Sentences(CellOf(l.Cell).holds.With("n", cases), inRows.With("n", total))
	} else if l.Lists() {
		page.Finding = CellOf(l.Cell).holds.With("n", total)
	}
	var rows []int
	for c := range listed {
		if page.Cases, rows = append(page.Cases, c), append(rows, c.row); len(rows) == l.Limit {
			break
		}
	}
	// The columns may have to be loaded, one at a time. A drag seldom changes the page.
	excerpt, err := keep(ctx, s, fmt.Sprintf("rows %x", sha256.Sum256(fmt.Append(nil, rows))), t.Rows, 32, func() (*table.Excerpt, error) {
		return t.Excerpt(ctx, rows, s.Data.Chosen.Dates)
	})
	for i := 0; err == nil && i < len(rows); i++ {
		c := &page.Cases[i]
		c.Line, c.Values, c.columns = excerpt.Lines[i], excerpt.Rows[i], t.Columns
	}
	return page, err
}
