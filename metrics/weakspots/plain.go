package weakspots

import (
	"math/bits"
	"sync"
)

// mostCellsByBits is where going through the cases becomes quicker than a pass over their bits for each cell.
const mostCellsByBits = 200

// set has a bit for each case, and counts those that are set.
type set struct {
	bits []uint64
	size int
}

// plain is a class of independent cases that weigh the same.
type plain struct {
	Class
	columns []Column
	// members gives a column's mistakes, and its other cases, as a set of bits for each group.
	members map[int]func() [2][]set
}

func newPlain(c Class, columns []Column) *plain {
	p := &plain{c, columns, map[int]func() [2][]set{}}
	for column := noColumn; column < len(columns); column++ {
		p.members[column] = sync.OnceValue(func() [2][]set { return p.membersOf(column) })
	}
	return p
}

func (p *plain) divide(first, second int) []part {
	all, wrong := p.entries()
	mistakes, right := p.count(first, second, 0, 0, wrong), p.count(first, second, 1, wrong, all)
	divided := make([]part, len(right))
	for i := range divided {
		cases := mistakes[i] + right[i]
		divided[i] = part{
			Tally: Tally{cases, mistakes[i]}, weight: float64(cases), wrong: float64(mistakes[i]),
			size: float64(cases), restSize: float64(p.Cases - cases),
		}
	}
	return divided
}

// count tallies one side: the mistakes, or the other entries.
func (p *plain) count(first, second, side, from, to int) []int {
	width := groupsOf(p.columns, second)
	cells := make([]int, groupsOf(p.columns, first)*width)
	if p.Counts != nil || len(cells) > mostCellsByBits || len(cells) == 0 {
		for i := from; i < to; i++ {
			cells[p.groupAt(first, i)*width+p.groupAt(second, i)] += p.casesAt(i)
		}
		return cells
	}
	// The last row and the last column are what the others leave of each group.
	firsts, seconds := p.members[first]()[side], p.members[second]()[side]
	lastRow := cells[len(cells)-width:]
	for b, inSecond := range seconds {
		lastRow[b] = inSecond.size
	}
	for a, inFirst := range firsts[:len(firsts)-1] {
		row, left := cells[a*width:][:width], inFirst.size
		for b, inSecond := range seconds[:width-1] {
			row[b] = overlap(inFirst.bits, inSecond.bits)
			left -= row[b]
		}
		row[width-1] = left
		for b, n := range row {
			lastRow[b] -= n
		}
	}
	return cells
}

func overlap(a, b []uint64) (n int) {
	b = b[:len(a)]
	for i, word := range a {
		n += bits.OnesCount64(word & b[i])
	}
	return n
}

func (p *plain) membersOf(column int) (sides [2][]set) {
	all, wrong := p.entries()
	for side, ends := range [2][2]int{{0, wrong}, {wrong, all}} {
		sets, word := make([]set, groupsOf(p.columns, column)), make([]uint64, groupsOf(p.columns, column))
		for group := range sets {
			sets[group].bits = make([]uint64, 0, (ends[1]-ends[0])/64+1)
		}
		for start := ends[0]; start < ends[1]; start += 64 {
			for bit := range min(64, ends[1]-start) {
				word[p.groupAt(column, start+bit)] |= 1 << (bit & 63)
			}
			for group := range sets {
				sets[group].bits = append(sets[group].bits, word[group])
				sets[group].size += bits.OnesCount64(word[group])
				word[group] = 0
			}
		}
		sides[side] = sets
	}
	return sides
}
