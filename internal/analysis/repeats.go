package analysis

import (
	"context"
	"hash/fnv"
	"io"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// Repeats is some rows that are the same as others.
type Repeats struct {
	// Column is the id that they share. It is empty if they share every value.
	Column string
	Share  float64
}

// findRepeats takes the side of each of the table's rows, or nil if there is no split.
func findRepeats(ctx context.Context, d *dataset.Dataset, m *dataset.Sample, sides []roles.Side) (overlap, copies *Repeats, err error) {
	if d.Counts != "" || d.Chosen.PerCluster != "" {
		return nil, nil, nil
	}
	rows := fingerprints{of: withSomeScores(m)}
	rows.outputs, rows.inputs = make([]uint64, len(rows.of)), make([]uint64, len(rows.of))
	for _, info := range d.Header.WithUnlisted().Columns {
		isOutput := d.Chosen.IsScore(info.Position) || info.Position == d.Chosen.Label
		column, err := d.Table.Column(ctx, info.Position)
		if err != nil {
			return nil, nil, err
		}
		isID := roles.IsID(info.Name) || info.Unnamed && info.Position == 1
		switch {
		case isOutput:
			rows.add(rows.outputs, column)
		case isID && column.NeverRepeats(), isSplit(column): // copies differ in these
		default:
			rows.add(rows.inputs, column)
			if roles.IsID(info.Name) && sides != nil && overlap == nil {
				overlap = sharedIDs(column, sides)
			}
		}
	}
	if !rows.repeatBeyondChance() {
		return overlap, nil, nil
	}
	if overlap == nil && sides != nil {
		overlap = rows.inTraining(sides)
	}
	return overlap, rows.copiesAmong(d.Used()), nil
}

// sharedIDs passes over the id of a few shops, which is a category, and a row number that each side counts from 1.
func sharedIDs(column *table.Column, sides []roles.Side) *Repeats {
	const fewest = 20
	ids := column.Numbered()
	inTraining := make([]bool, ids.Count)
	for row, id := range ids.Of {
		inTraining[id] = inTraining[id] || sides[row] == roles.Training
	}
	shared, heldOut, counted := 0, 0, 0
	for row, id := range ids.Of {
		if sides[row] != roles.HeldOut {
			continue
		}
		if v := column.At(row); v.Type == table.Number && (v.Number == float64(heldOut) || v.Number == float64(heldOut+1)) {
			counted++
		}
		heldOut++
		if inTraining[id] {
			shared++
		}
	}
	isRowNumber := counted == heldOut && roles.Unit(column.Name) == ""
	if shared == 0 || ids.Values < fewest || isRowNumber {
		return nil
	}
	return &Repeats{column.Name, float64(shared) / float64(heldOut)}
}

// withSomeScores picks rows by their score, so that a row's copies are picked with it. It takes those outside the filter too.
func withSomeScores(m *dataset.Sample) (rows []int) {
	const about = 20_000
	oneIn := uint64(len(m.Scores)/about + 1)
	for i, score := range m.Scores {
		if scramble(math.Float64bits(score))%oneIn == 0 && len(rows) < 4*about {
			rows = append(rows, m.TableRow(i))
		}
	}
	return rows
}

func scramble(x uint64) uint64 {
	x = (x ^ x>>32) * 0x9e3779b97f4a7c15
	return x ^ x>>29
}

// fingerprints has two hashes of each of some rows: of its label and scores, and of its other cells.
type fingerprints struct {
	of              []int
	outputs, inputs []uint64
}

func (f fingerprints) add(hashes []uint64, column *table.Column) {
	text := fnv.New64a()
	for i, row := range f.of {
		v := column.At(row)
		cell := math.Float64bits(v.Number)
		if v.Type == table.Text {
			text.Reset()
			_, _ = io.WriteString(text, v.Text) // a hash takes anything
			cell = text.Sum64()
		}
		hashes[i] = scramble(hashes[i] + scramble(cell+uint64(v.Type)))
	}
}

func (f fingerprints) whole(i int) uint64 { return scramble(f.outputs[i]) + f.inputs[i] }

func repeatsIn(hashes []uint64) int {
	return len(hashes) - len(slices.Compact(slices.Sorted(slices.Values(hashes))))
}

// repeatBeyondChance is false for coarse columns. Rows that agreed by chance would far more often agree in only some of them.
func (f fingerprints) repeatBeyondChance() bool {
	const fewest, leastShare, slack = 5, 0.005, 1.25
	wholes := make([]uint64, len(f.of))
	for i := range wholes {
		wholes[i] = f.whole(i)
	}
	rows, repeats, inInputs := float64(len(wholes)), float64(repeatsIn(wholes)), float64(repeatsIn(f.inputs))
	return repeats >= max(fewest, leastShare*rows) && inInputs <= min(slack*repeats, 0.6*rows)
}

func (f fingerprints) inTraining(sides []roles.Side) *Repeats {
	training, shared, heldOut := map[uint64]bool{}, 0.0, 0.0
	for i, row := range f.of {
		training[f.whole(i)] = training[f.whole(i)] || sides[row] == roles.Training
	}
	for i, row := range f.of {
		if sides[row] == roles.HeldOut {
			heldOut++
			if training[f.whole(i)] {
				shared++
			}
		}
	}
	if shared == 0 {
		return nil
	}
	return &Repeats{Share: shared / heldOut}
}

func (f fingerprints) copiesAmong(used []uint32) *Repeats {
	var wholes []uint64
	for i, row := range f.of {
		if _, isUsed := slices.BinarySearch(used, uint32(row)); isUsed {
			wholes = append(wholes, f.whole(i))
		}
	}
	if repeats := repeatsIn(wholes); repeats > 0 {
		return &Repeats{Share: float64(repeats) / float64(len(wholes))}
	}
	return nil
}
