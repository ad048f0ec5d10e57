package table

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// MostValues is how many of a column's values get a bin of their own.
const MostValues = 100

// Bin is some of a column's cells.
type Bin struct {
	Name string
	// Label, unless zero, is the name in words that can be translated.
	Label i18n.Message
	// Where selects exactly its cells. It is nil for the rarest values, which share a bin.
	Where []Condition
	// Words says what its cells are, as in "country is BR".
	Words i18n.Message
	// Start is the first moment of a period, and otherwise NaN.
	Start float64
}

// Bins divides some rows by one column. None of them is empty.
type Bins struct {
	// Slicing has the period or the edges that were used, if any.
	Slicing
	All []Bin
	// Of has the bin of each row that was divided, among all the table's.
	Of []uint16
}

var (
	otherValues = i18n.Phrase("(other)")
	fromTo      = i18n.Phrase("{{.low}} to < {{.high}}")
	binIs       = i18n.Phrase("{{.column}} is {{.value}}")
	binIsBlank  = i18n.Phrase("{{.column}} is blank")
	binIsRare   = i18n.Phrase("{{.column}} has one of its rarest values")
	binIsIn     = i18n.Phrase("{{.column}} is in {{.period}}")
	binBelow    = i18n.Phrase("{{.column}} is below {{exact .high}}")
	binFrom     = i18n.Phrase("{{.column}} is {{exact .low}} or more")
	binBetween  = i18n.Phrase("{{.column}} is from {{exact .low}} to below {{exact .high}}")

	tooManyPeriods = problem.Define(problem.BadParameter,
		"By {{.period}}, column {{quote .column}} gives more than the limit of {{count .most}} groups. "+
			"Choose a longer period, or filter the dates.")
)

// Bin divides some rows: numbers and dates by their size, and other cells by their value.
func (t *Table) Bin(ctx context.Context, s Slicing, rows []uint32, order DateOrder) (*Bins, error) {
	return t.BinCounted(ctx, s, rows, order, nil)
}

// BinCounted is [Table.Bin] as if each row were repeated by its count, unless those are nil.
func (t *Table) BinCounted(ctx context.Context, s Slicing, rows []uint32, order DateOrder, counts []float64) (*Bins, error) {
	if s.Crossed != nil {
		first, firstErr := t.BinCounted(ctx, s.Crossed[0], rows, order, counts)
		second, secondErr := t.BinCounted(ctx, s.Crossed[1], rows, order, counts)
		if err := cmp.Or(firstErr, secondErr); err != nil {
			return nil, err
		}
		return crossBins(first, second, rows)
	}
	c, err := t.ColumnInOrder(ctx, s.Position, order)
	if err == nil {
		err = s.suits(c)
	}
	if err != nil {
		return nil, err
	}
	if c.Doubt != nil && c.Type == Number && !s.ByValue {
		return nil, c.Doubt.Problem(t.Reading, c.Name)
	}
	b := &binning{Bins: &Bins{Slicing: s, Of: make([]uint16, t.Rows)}, column: c, counts: counts}
	measured, others := b.measure(rows)
	switch {
	case len(measured) == 0:
	case c.Type == Date:
		err = b.byPeriod(measured)
	default:
		b.byNumber(measured)
	}
	b.byValue(others)
	return b.Bins, err
}

type binning struct {
	*Bins
	column *Column
	// sizes has each row's number or date, or NaN.
	sizes, counts []float64
}

func (b *binning) test(o Operator, value string) Condition {
	return Condition{b.Column, b.Position, o, []string{value}}
}

// measure parts the rows that have a number or a date, as their column does, from the others.
func (b *binning) measure(rows []uint32) (measured, others []uint32) {
	c := b.column
	if c.Type != Number && c.Type != Date || b.ByValue {
		return nil, rows
	}
	if c.floatType == c.Type && !slices.ContainsFunc(c.floats, math.IsNaN) { // as nearly every such column is
		b.sizes = c.floats
		return rows, nil
	}
	as := alternative{of: c.Type}
	b.sizes = c.Numbers(func(v Value) float64 {
		if x, ok := as.measure(v); ok {
			return x
		}
		return math.NaN()
	})
	if c.floatType == Number && c.Type == Date { // those are stray numbers, which Numbers leaves as they are
		b.sizes = slices.Clone(b.sizes)
		for row, x := range c.floats {
			if !math.IsNaN(x) {
				b.sizes[row] = math.NaN()
			}
		}
	}
	if !slices.ContainsFunc(b.sizes, math.IsNaN) {
		return rows, nil
	}
	for _, row := range rows {
		if math.IsNaN(b.sizes[row]) {
			others = append(others, row)
		} else {
			measured = append(measured, row)
		}
	}
	return measured, others
}

// fill puts each row in the last bin that starts at or below it, and drops those left empty.
func (b *binning) fill(rows []uint32, starts []float64, bins []Bin) {
	filled := make([]bool, len(bins))
	reaches := func(x, start float64) int { // as arithmetic, since no processor could predict a branch
		if x >= start {
			return 1
		}
		return 0
	}
	usual := [4]float64{math.NaN(), math.NaN(), math.NaN(), math.NaN()} // five bins need no search
	copy(usual[:], starts[1:])
	isUsual := len(starts[1:]) <= len(usual)
	sizes, of := b.sizes, b.Of
	for _, row := range rows {
		bin, x := 0, sizes[row]
		if isUsual {
			bin = reaches(x, usual[0]) + reaches(x, usual[1]) + reaches(x, usual[2]) + reaches(x, usual[3])
		} else {
			for n := len(starts); n > 1; n -= n / 2 {
				bin += n / 2 & -reaches(x, starts[bin+n/2])
			}
		}
		of[row], filled[bin] = uint16(bin), true
	}
	renumbered := make([]uint16, len(bins))
	for i, bin := range bins {
		renumbered[i] = uint16(len(b.All))
		if filled[i] {
			b.All = append(b.All, bin)
		}
	}
	for i := 0; i < len(rows) && len(b.All) < len(bins); i++ {
		b.Of[rows[i]] = renumbered[b.Of[rows[i]]]
	}
}
