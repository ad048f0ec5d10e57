package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Side is one model's rows in one of two datasets.
type Side struct {
	Data   *Dataset
	Sample *Sample
}

// Matching says which rows of two datasets have the same id.
type Matching struct {
	// Column is the id, or [param.ByRow]. It is empty if none has each value once in both.
	Column string
	// Partners has, for each of the first's rows, the index of the second's or noPartner. It is nil unless most rows have one.
	Partners []uint32
	// Shared counts the ids that are in both.
	Shared int
}

const noPartner = math.MaxUint32

// isMost reports whether enough of each side's rows are shared for the two to be the same cases.
func isMost(shared, rowsA, rowsB int) bool { return 10*shared >= 9*max(rowsA, rowsB) }

// Match joins two sides by the column that on names, by position, or if it is empty by any id that both have.
func Match(ctx context.Context, a, b Side, on string) (best Matching, err error) {
	rowsA, rowsB := slices.Collect(a.Sample.InFileOrder()), slices.Collect(b.Sample.InFileOrder())
	if on == param.ByRow {
		best.Column = on
		if a.Data.Table.Rows == b.Data.Table.Rows {
			best = join(rowsA, rowsB, a.Sample.TableRow, b.Sample.TableRow, len(a.Sample.Classes), on)
		}
		return best, nil
	}
	headerA := &a.Data.Header
	positions := a.Data.Chosen.NamedIDs(headerA)
	if on != "" {
		position, err := headerA.Find("on", on)
		if err != nil {
			return best, err
		}
		positions = []int{position}
	}
	for _, position := range positions {
		name := headerA.Name(position)
		otherPosition, err := b.Data.Header.Find("on", name)
		if err != nil && on == "" {
			continue
		}
		if err != nil {
			return best, err
		}
		idA, err := a.ids(ctx, position)
		if err != nil {
			return best, err
		}
		idB, err := b.ids(ctx, otherPosition)
		if err != nil {
			return best, err
		}
		found := join(rowsA, rowsB, idA, idB, len(a.Sample.Classes), name)
		if found.Shared == max(len(rowsA), len(rowsB)) {
			return found, nil
		}
		if found.Shared > best.Shared {
			best = found
		}
	}
	return best, nil
}

// id is a cell, such that 7 in one file equals 7.0 in another.
type id struct {
	number float64
	text   string
}

func (s Side) ids(ctx context.Context, position int) (func(i int) id, error) {
	c, err := s.Data.Table.Column(ctx, position)
	return func(i int) id {
		const exact = 1 << 53
		v := c.At(s.Sample.TableRow(i))
		if v.Type == table.Number && v.Number < exact {
			return id{number: v.Number}
		}
		return id{text: "'" + v.String()}
	}, err
}

// join gives no matching if an id repeats. The first side has this many rows, in use or not.
func join[ID comparable](rowsA, rowsB []int, idA, idB func(i int) ID, rows int, column string) Matching {
	const taken = -1
	places := make(map[ID]int, len(rowsB))
	for _, i := range rowsB {
		places[idB(i)] = i
	}
	if len(places) < len(rowsB) {
		return Matching{}
	}
	found := Matching{Column: column, Partners: slices.Repeat([]uint32{noPartner}, rows)}
	for _, i := range rowsA {
		own := idA(i)
		partner, isShared := places[own]
		if partner == taken {
			return Matching{}
		}
		if isShared {
			found.Partners[i], places[own] = uint32(partner), taken
			found.Shared++
		}
	}
	if !isMost(found.Shared, len(rowsA), len(rowsB)) {
		found.Partners = nil
	}
	return found
}

// Pairs is the cases that two sides both have.
type Pairs struct {
	// Rows has each side's, of which those without a partner are left out. Partners has the second's row for each of the first's.
	Rows     [2]metrics.Rows
	Partners []uint32
	Cases    int
	// IsWhole means that none is left out.
	IsWhole bool
}

// Pair keeps the rows whose partner has the same label and weight, and so is the same case. It gives nil unless those are most.
func (m Matching) Pair(a, b Side) *Pairs {
	if m.Partners == nil || a.Sample.Counted != b.Sample.Counted {
		return nil
	}
	p := &Pairs{Partners: make([]uint32, len(m.Partners))}
	for side, sample := range []*Sample{a.Sample, b.Sample} {
		p.Rows[side] = sample.AsRows()
		p.Rows[side].Classes = slices.Repeat([]uint8{leftOut}, len(sample.Classes))
	}
	sameTruth, paired := truthTest(a, b), 0
	for i, partner := range m.Partners {
		j := int(partner)
		if partner == noPartner || !a.Sample.Uses(i) || !b.Sample.Uses(j) || !sameTruth(i, j) || a.Sample.Weight(i) != b.Sample.Weight(j) {
			continue
		}
		p.Rows[0].Classes[i], p.Rows[1].Classes[j], p.Partners[i] = a.Sample.Classes[i], b.Sample.Classes[j], partner
		p.Cases += a.Sample.Cases(i)
		paired++
	}
	p.IsWhole = paired == max(a.Sample.Entries(), b.Sample.Entries())
	// Each of many labels has rows of its own, so there is no one set to keep.
	if !isMost(paired, a.Sample.Entries(), b.Sample.Entries()) || !p.IsWhole && a.Data.Task() == param.MultiLabel {
		return nil
	}
	return p
}

// Has reports whether one of the first side's rows has a partner.
func (p *Pairs) Has(i int) bool { return p.Rows[0].Classes[i] != leftOut }

func truthTest(a, b Side) (isSame func(i, j int) bool) {
	now, then := a.Data.Predictions, b.Data.Predictions
	if now == nil {
		return func(i, j int) bool { return a.Sample.Classes[i] == b.Sample.Classes[j] }
	}
	classes := make([]int, len(a.Data.ClassNames))
	for class, name := range a.Data.ClassNames {
		classes[class] = b.Data.FindClass(name)
	}
	return func(i, j int) bool { return classes[now.Truth[i]] == int(then.Truth[j]) }
}
