package table

import (
	"sync"
)

// pile gathers a column of unknown length in slabs. Joining them once at the end
// copies less, and wastes less, than growing one slice.
type pile[T Element] struct {
	slabs [][]T
	size  int
}

func (p *pile[T]) add(values []T) {
	const largestSlab = 1 << 20
	for len(values) > 0 {
		last := len(p.slabs) - 1
		if last < 0 || len(p.slabs[last]) == cap(p.slabs[last]) {
			p.slabs = append(p.slabs, Allocate[T](max(len(values), min(p.size, largestSlab)))[:0])
			last++
		}
		fits := min(len(values), cap(p.slabs[last])-len(p.slabs[last]))
		p.slabs[last] = append(p.slabs[last], values[:fits]...)
		values, p.size = values[fits:], p.size+fits
	}
}

// expect moves a column that is in use to one slab of this size. If it ends up about
// that long, it need not be joined at all.
func (p *pile[T]) expect(size int) {
	if p.size > 0 && size > p.size {
		whole := Allocate[T](size)[:0]
		for _, slab := range p.slabs {
			whole = append(whole, slab...)
		}
		p.slabs = [][]T{whole}
	}
}

// join returns the whole column, or nil if it is empty, and lets go of the slabs.
func (p *pile[T]) join() []T {
	slabs := p.slabs
	p.slabs = nil
	if len(slabs) == 0 {
		return nil
	}
	if len(slabs) == 1 && cap(slabs[0]) <= p.size+p.size/4 {
		return slabs[0]
	}
	joined := Allocate[T](p.size)
	var copying sync.WaitGroup
	rest := joined
	for _, slab := range slabs {
		place := rest
		copying.Go(func() { copy(place, slab) })
		rest = rest[len(slab):]
	}
	copying.Wait()
	return joined
}
