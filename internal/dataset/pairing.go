package dataset

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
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
	// Partners has, for each of the first's rows that is in use, the index of the second's. It is nil unless every row has one.
	Partners []uint32
	// Shared counts the ids that are in both.
	Shared int
}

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
		if found.Partners != nil {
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
	found := Matching{Column: column, Partners: make([]uint32, rows)}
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
	if found.Shared < max(len(rowsA), len(rowsB)) {
		found.Partners = nil
	}
	return found
}

// Pairs reports whether every row has a partner with the same label and weight, and so is the same case.
func (m Matching) Pairs(a, b Side) bool {
	if m.Partners == nil || a.Sample.Counted != b.Sample.Counted || a.Sample.Entries() != b.Sample.Entries() {
		return false
	}
	sameTruth := func(i, j int) bool { return a.Sample.Classes[i] == b.Sample.Classes[j] }
	if now, then := a.Data.Predictions, b.Data.Predictions; now != nil {
		classes := make([]int, len(a.Data.ClassNames))
		for class, name := range a.Data.ClassNames {
			classes[class] = b.Data.FindClass(name)
		}
		sameTruth = func(i, j int) bool { return classes[now.Truth[i]] == int(then.Truth[j]) }
	}
	for i, partner := range m.Partners {
		j := int(partner)
		if a.Sample.Uses(i) && !(b.Sample.Uses(j) && sameTruth(i, j) && a.Sample.Weight(i) == b.Sample.Weight(j)) {
			return false
		}
	}
	return true
}
