package source

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

// Columns names every column, and says from the top how it is written. It also
// returns the top as a table.
func (f *File) Columns(o Options) ([]table.Spec, *table.Table, error) {
	specs, seen := make([]table.Spec, len(f.Names)), make([]evidence, len(f.Names))
	var elsewhere evidence
	copies := map[string]int{}
	table.EachColumn(len(seen), func(i int) { seen[i] = f.evidenceIn(i) })
	for i, name := range f.Names {
		info := table.Info{Name: usertext.Clean(name), Position: i + 1}
		info.Unnamed = info.Name == ""
		if info.Unnamed {
			info.Name = fmt.Sprintf("column %d", i+1)
		}
		if written := cmp.Or(f.Untrimmed[name], name); written != info.Name && !info.Unnamed && copies[info.Name] == 0 {
			info.Written = strings.ToValidUTF8(written, "\ufffd")
		}
		for base := info.Name; copies[info.Name] > 0; {
			copies[base]++
			info.Name = fmt.Sprintf("%s (%d)", base, copies[base])
		}
		copies[info.Name], specs[i].Info = 1, info
		if seen[i].numbers >= seen[i].others {
			elsewhere.point, elsewhere.comma = elsewhere.point || seen[i].point, elsewhere.comma || seen[i].comma
		}
	}
	for i := range specs {
		specs[i].Notation = f.notation(seen[i], elsewhere, o)
	}
	top, err := f.topTable(specs)
	if err != nil {
		return nil, nil, err
	}
	columns, _ := top.Held()
	for i, c := range columns {
		if f.seldomRepeats(c, seen[i]) {
			specs[i].Floats = c.Type
		}
	}
	return specs, top, nil
}

func (f *File) topTable(specs []table.Spec) (*table.Table, error) {
	b := table.NewBuilder(specs)
	batch := b.NewBatch()
	table.EachColumn(len(specs), func(i int) {
		for _, r := range f.Top {
			batch.Vectors[i].Add(r.Cell(i))
		}
	})
	for _, r := range f.Top {
		batch.EndRow(r.Line)
	}
	if err := b.Take(batch, 0); err != nil {
		return nil, err
	}
	top := b.Finish()
	top.Reading = f.Reading()
	return top, nil
}

// seldomRepeats picks the columns to hold as floats. Dates that need an order of day
// and month stay text until all have been seen.
func (f *File) seldomRepeats(c *table.Column, e evidence) bool {
	const manyValues = 100
	many := c.Distinct == 0 || c.Distinct > manyValues || !f.Complete && (e.point || e.comma || 2*c.Distinct > c.Rows())
	return many && (c.Type == table.Number || c.Type == table.Date && !e.yearLast)
}

// evidence is what a column's top shows about how it is written.
type evidence struct {
	numbers, others int
	// point and comma mean that some number can have only that decimal mark.
	point, comma bool
	// integers means that there are numbers large enough to be grouped, and are not.
	integers       bool
	anyComma       bool
	percent, large bool
	yearLast       bool
}

func (f *File) evidenceIn(column int) (e evidence) {
	for _, r := range f.Top {
		switch cell := r.Cell(column); {
		case cell.Type == table.Number:
			e.numbers++
			e.point, e.large = e.point || cell.Number != math.Trunc(cell.Number), e.large || math.Abs(cell.Number) > 1
		case cell.Type == table.Text && !table.SaysMissing(cell.Text):
			e.observe(cell.Text)
		}
	}
	return e
}

func (e *evidence) observe(text string) {
	n := number.Read(text)
	if !n.Valid() {
		e.others++
		e.yearLast = e.yearLast || slices.Contains([]int{1, 2}, strings.IndexAny(text, "/.-"))
		return
	}
	e.numbers++
	e.point = e.point || n.HasPoint && !n.HasComma
	e.comma = e.comma || n.HasComma && !n.HasPoint
	e.integers = e.integers || n.HasPoint && n.HasComma && !n.Ambiguous() && math.Abs(n.Point) >= 10
	e.anyComma = e.anyComma || strings.Contains(text, ",")
	e.percent, e.large = e.percent || n.Percent, e.large || !n.Percent && math.Abs(n.Value()) > 1
}

// notation takes the decimal mark from the column itself, or else from the others.
func (f *File) notation(own, elsewhere evidence, o Options) table.Notation {
	n := table.Notation{
		Percent: own.percent,
		Large:   own.large,
		Wary:    own.integers && f.Delimiter != ',',
		Order:   o.Order,
		Stated:  o.Decimal != "",
	}
	e := own
	if !e.point && !e.comma {
		e = elsewhere
	}
	switch {
	case o.Decimal == "point":
		n.Mark = '.'
	case o.Decimal == "comma", e.comma && !e.point && (f.Delimiter != 0 || own.comma):
		n.Mark = ','
	case e.point, f.Delimiter == 0:
		n.Mark = '.'
	case f.Delimiter == ';' && !own.integers && own.anyComma:
		n.Mark = ','
	}
	return n
}
