package weakspots

import (
	"math"
	"sync"
)

// plain is a class of independent cases that weigh the same. It goes through them once for each
// two bundles of columns, and adds the tally of any two columns up from that.
type plain struct {
	Class
	columns []Column
	members map[int]member
}

// bundle is some columns taken as one, with a code for each combination of their groups.
type bundle struct {
	columns []int
	size    int
	codes   func() []uint16

	// latest is its tally against the last bundle that it met, which the next columns need again.
	turn   sync.Mutex
	met    *bundle
	latest [2][]int
}

// member is a column's place in its bundle. Its group is a digit of the code, whose unit is step.
type member struct {
	*bundle
	step int
}

func newPlain(c Class, columns []Column) *plain {
	// The tally of two bundles must stay in the processor's cache, and be much smaller than the cases.
	const cachedSide, casesInCell = 256, 12
	entries, _ := c.entries()
	largest := min(cachedSide, int(math.Sqrt(float64(entries/casesInCell))))
	p := &plain{c, columns, map[int]member{}}
	last := p.newBundle()
	p.members[noColumn] = member{last, 1}
	for i, column := range columns {
		if i == 0 || last.size*column.Groups > largest {
			last = p.newBundle()
		}
		p.members[i] = member{last, last.size}
		last.columns, last.size = append(last.columns, i), last.size*max(column.Groups, 1)
	}
	return p
}

func (p *plain) newBundle() *bundle {
	b := &bundle{size: 1}
	b.codes = sync.OnceValue(func() []uint16 {
		if len(b.columns) == 1 {
			return p.Groups[b.columns[0]]
		}
		entries, _ := p.entries()
		codes := make([]uint16, entries)
		for _, column := range b.columns {
			step := uint16(p.members[column].step)
			for i, group := range p.Groups[column][:entries] {
				codes[i] += group * step
			}
		}
		return codes
	})
	return b
}

func (p *plain) divide(first, second int) []part {
	a, b := p.members[first], p.members[second]
	height, width := groupsOf(p.columns, first), groupsOf(p.columns, second)
	divided := make([]part, height*width)
	if len(divided) == 0 {
		return nil
	}
	other := b.bundle
	if other == a.bundle {
		other = p.members[noColumn].bundle
	}
	tally := p.tally(a.bundle, other)
	for cell, mistakes := range tally[0] {
		cases := mistakes + tally[1][cell]
		if cases == 0 {
			continue
		}
		codeA, codeB := cell/other.size, cell%other.size
		if other != b.bundle {
			codeB = codeA
		}
		sum := &divided[codeA/a.step%height*width+codeB/b.step%width].Tally
		sum.Cases, sum.Mistakes = sum.Cases+cases, sum.Mistakes+mistakes
	}
	for i, cell := range divided {
		divided[i] = part{
			Tally: cell.Tally, weight: float64(cell.Cases), wrong: float64(cell.Mistakes),
			size: float64(cell.Cases), restSize: float64(p.Cases - cell.Cases),
		}
	}
	return divided
}

// tally counts the mistakes, and the other cases, under each two codes.
func (p *plain) tally(a, b *bundle) (sides [2][]int) {
	a.turn.Lock()
	defer a.turn.Unlock()
	if a.met == b {
		return a.latest
	}
	all, wrong := p.entries()
	for side, ends := range [2][2]int{{0, wrong}, {wrong, all}} {
		cells, width := make([]int, a.size*b.size), b.size
		firsts, seconds := a.codes()[ends[0]:ends[1]], b.codes()[ends[0]:ends[1]]
		if p.Counts == nil {
			for i, code := range firsts {
				cells[int(code)*width+int(seconds[i])]++
			}
		} else {
			for i, cases := range p.Counts[ends[0]:ends[1]] {
				cells[int(firsts[i])*width+int(seconds[i])] += cases
			}
		}
		sides[side] = cells
	}
	if len(a.columns) > 1 || len(b.columns) > 1 {
		a.met, a.latest = b, sides
	}
	return sides
}
