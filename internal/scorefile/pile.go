package scorefile

import (
	"sync"

	"github.com/roclab/roclab/internal/bulk"
)

// pile gathers a column of unknown length in slabs. Joining them once at the end
// copies less, and wastes less, than growing one slice.
type pile struct {
	slabs [][]float64
	size  int
}

func (p *pile) add(values []float64) {
	const largestSlab = 1 << 20
	for len(values) > 0 {
		last := len(p.slabs) - 1
		if last < 0 || len(p.slabs[last]) == cap(p.slabs[last]) {
			p.slabs = append(p.slabs, bulk.Floats(max(len(values), min(p.size, largestSlab)))[:0])
			last++
		}
		fits := min(len(values), cap(p.slabs[last])-len(p.slabs[last]))
		p.slabs[last] = append(p.slabs[last], values[:fits]...)
		values, p.size = values[fits:], p.size+fits
	}
}

// expect moves the column to one slab of this size. If it ends up about that
// long, it need not be joined at all.
func (p *pile) expect(size int) {
	if size > p.size {
		whole := bulk.Floats(size)
		p.slabs = [][]float64{whole[:copy(whole, p.join())]}
	}
}

// join returns the whole column, and lets go of the slabs.
func (p *pile) join() []float64 {
	if len(p.slabs) == 1 && cap(p.slabs[0]) <= p.size+p.size/4 {
		return p.slabs[0]
	}
	joined := bulk.Floats(p.size)
	var copying sync.WaitGroup
	rest := joined
	for _, slab := range p.slabs {
		place := rest
		copying.Go(func() { copy(place, slab) })
		rest = rest[len(slab):]
	}
	copying.Wait()
	p.slabs = nil
	return joined
}
