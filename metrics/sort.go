package metrics

import (
	"errors"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	firstPassBits  = 11 // few enough output streams to stay in the cache
	laterPassBits  = 14
	insertionLimit = 32
	scoresPerCore  = 1 << 16 // below this, a goroutine costs more than it saves
)

var errNaN = errors.New("metrics: a score is NaN")

// Sorted is some scores in rising order, with the index that each had before.
type Sorted struct {
	Scores []float64
	Rows   []uint32
}

func (r Sorted) slice(from, to int) Sorted {
	if r.Rows == nil {
		return Sorted{Scores: r.Scores[from:to]}
	}
	return Sorted{r.Scores[from:to], r.Rows[from:to]}
}

// sortKey maps a float to an integer of the same order.
func sortKey(score float64) uint64 {
	b := math.Float64bits(score)
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

func keyRange(scores []float64) (low, high uint64) {
	low = math.MaxUint64
	for _, score := range scores {
		key := sortKey(score)
		low, high = min(low, key), max(high, key)
	}
	return low, high
}

// digit picks a key's bucket.
type digit struct {
	low     uint64
	shift   uint
	buckets int
}

func newDigit(low, high uint64, width int) digit {
	shift := uint(max(0, bits.Len64(high-low)-width))
	return digit{low, shift, int((high-low)>>shift) + 1}
}

func (d digit) of(score float64) uint64 { return (sortKey(score) - d.low) >> (d.shift & 63) }

func (d digit) count(scores []float64, sizes []uint32) {
	for _, score := range scores {
		sizes[d.of(score)]++
	}
}

// scatter moves src to dst, advancing each bucket's next free place.
func (d digit) scatter(src, dst Sorted, next []uint32) {
	for i, score := range src.Scores {
		place := &next[d.of(score)]
		dst.Scores[*place] = score
		if src.Rows != nil {
			dst.Rows[*place] = src.Rows[i]
		}
		*place++
	}
}

// Sort returns a sorted copy of some scores. Equal ones keep their order, except that −0 may pass 0.
func Sort(scores []float64) (Sorted, error) {
	rows := make([]uint32, len(scores))
	for i := range rows {
		rows[i] = uint32(i)
	}
	return sortCarrying(Sorted{scores, rows})
}

// sortCarrying sorts a copy of some scores, and moves their rows with them unless those are nil.
//
// It goes by the most significant digit first. Each pass spreads only the range of keys that it
// was given, so scores that crowd near 0 or 1 take no more passes than evenly spread ones.
func sortCarrying(src Sorted) (Sorted, error) {
	n := len(src.Scores)
	if uint64(n) > math.MaxInt32 {
		return Sorted{}, errors.New("metrics: a class holds at most 2³¹−1 scores")
	}
	dst := Sorted{Scores: make([]float64, n)}
	if src.Rows != nil {
		dst.Rows = make([]uint32, n)
	}
	if n == 0 {
		return dst, nil
	}
	workers := workersFor(n)
	ends, err := firstPass(src, dst, workers)
	if err != nil {
		return Sorted{}, err
	}
	var taken atomic.Int64
	inParallel(workers, func(int) {
		var s sorter
		for b := int(taken.Add(1)); b < len(ends); b = int(taken.Add(1)) {
			s.sort(dst.slice(int(ends[b-1]), int(ends[b])), 0)
		}
	})
	return dst, nil
}

func workersFor(scores int) int {
	return max(1, min(runtime.GOMAXPROCS(0), runtime.NumCPU(), scores/scoresPerCore))
}

func inParallel(workers int, work func(worker int)) {
	var others sync.WaitGroup
	for w := 1; w < workers; w++ {
		others.Go(func() { work(w) })
	}
	work(0)
	others.Wait()
}

// firstPass spreads src over dst's buckets, and returns their bounds.
func firstPass(src, dst Sorted, workers int) ([]uint32, error) {
	n := len(src.Scores)
	share := func(w int) Sorted { return src.slice(n*w/workers, n*(w+1)/workers) }
	lows, highs := make([]uint64, workers), make([]uint64, workers)
	inParallel(workers, func(w int) { lows[w], highs[w] = keyRange(share(w).Scores) })
	low, high := slices.Min(lows), slices.Max(highs)
	if low < sortKey(math.Inf(-1)) || high > sortKey(math.Inf(1)) {
		return nil, errNaN
	}

	d := newDigit(low, high, min(firstPassBits, bits.Len(uint(n))))
	next := make([][]uint32, workers)
	inParallel(workers, func(w int) {
		next[w] = make([]uint32, d.buckets)
		d.count(share(w).Scores, next[w])
	})
	bounds := make([]uint32, d.buckets+1)
	var place uint32
	for b := range d.buckets {
		for w := range workers {
			next[w][b], place = place, place+next[w][b]
		}
		bounds[b+1] = place
	}
	inParallel(workers, func(w int) { d.scatter(share(w), dst, next[w]) })
	return bounds, nil
}

// sorter holds the buffers that one goroutine reuses from bucket to bucket.
type sorter struct {
	scratch Sorted
	next    [][]uint32 // by depth
}

func (s *sorter) sort(r Sorted, depth int) {
	if len(r.Scores) <= insertionLimit {
		insertionSort(r)
		return
	}
	low, high := keyRange(r.Scores)
	if low == high {
		return
	}
	d := newDigit(low, high, min(laterPassBits, bits.Len(uint(len(r.Scores)))+1))
	if depth == len(s.next) {
		s.next = append(s.next, nil)
	}
	next := slices.Grow(s.next[depth][:0], d.buckets)[:d.buckets]
	s.next[depth] = next
	clear(next)
	d.count(r.Scores, next)
	var place, largest uint32
	for b, size := range next {
		next[b], place, largest = place, place+size, max(largest, size)
	}
	s.scratch.Scores = append(s.scratch.Scores[:0], r.Scores...)
	if r.Rows != nil {
		s.scratch.Rows = append(s.scratch.Rows[:0], r.Rows...)
	}
	d.scatter(s.scratch, r, next)

	if largest > insertionLimit {
		var start uint32
		for _, end := range next {
			if end-start > insertionLimit {
				s.sort(r.slice(int(start), int(end)), depth+1)
			}
			start = end
		}
	}
	// What is left out of order lies within small buckets: one sweep mends all.
	insertionSort(r)
}

func insertionSort(r Sorted) {
	scores := r.Scores
	for i := 1; i < len(scores); i++ {
		score := scores[i]
		if score >= scores[i-1] {
			continue
		}
		j := i
		for ; j > 0 && scores[j-1] > score; j-- {
			scores[j] = scores[j-1]
		}
		scores[j] = score
		if r.Rows != nil {
			row := r.Rows[i]
			copy(r.Rows[j+1:i+1], r.Rows[j:i])
			r.Rows[j] = row
		}
	}
}
