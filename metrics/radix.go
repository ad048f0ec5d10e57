package metrics

import (
	"errors"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roclab/roclab/internal/bulk"
)

// This file sorts scores by most-significant-digit radix. Each pass spreads
// only the range of keys that it was given, so scores that crowd near 0 or 1
// take no more passes than evenly spread ones.

const (
	firstPassBits  = 11 // few enough output streams to stay in the cache
	laterPassBits  = 14
	insertionLimit = 32
	scoresPerCore  = 1 << 16 // below this, a goroutine costs more than it saves
)

var errNotFinite = errors.New("metrics: a score is NaN or infinite")

// run is some scores and, unless nil, the row that each came from.
type run struct {
	scores []float64
	rows   []uint32
}

func (r run) slice(from, to int) run {
	if r.rows == nil {
		return run{scores: r.scores[from:to]}
	}
	return run{r.scores[from:to], r.rows[from:to]}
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
func (d digit) scatter(src, dst run, next []uint32) {
	for i, score := range src.scores {
		place := &next[d.of(score)]
		dst.scores[*place] = score
		if src.rows != nil {
			dst.rows[*place] = src.rows[i]
		}
		*place++
	}
}

// sortScores returns a sorted copy of scores, with their rows if asked.
func sortScores(scores []float64, withRows bool) (run, error) {
	n := len(scores)
	if uint64(n) > math.MaxInt32 {
		return run{}, errors.New("metrics: a class holds at most 2³¹−1 scores")
	}
	src, dst := run{scores: scores}, run{scores: bulk.Make[float64](n)}
	if withRows {
		src.rows, dst.rows = make([]uint32, n), make([]uint32, n)
		for i := range src.rows {
			src.rows[i] = uint32(i)
		}
	}
	if n == 0 {
		return dst, nil
	}
	workers := max(1, min(runtime.GOMAXPROCS(0), runtime.NumCPU(), n/scoresPerCore))
	ends, err := firstPass(src, dst, workers)
	if err != nil {
		return run{}, err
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

// firstPass spreads src over dst's buckets, and returns their bounds.
func firstPass(src, dst run, workers int) ([]uint32, error) {
	n := len(src.scores)
	share := func(w int) run { return src.slice(n*w/workers, n*(w+1)/workers) }
	lows, highs := make([]uint64, workers), make([]uint64, workers)
	inParallel(workers, func(w int) { lows[w], highs[w] = keyRange(share(w).scores) })
	low, high := slices.Min(lows), slices.Max(highs)
	if low < sortKey(-math.MaxFloat64) || high > sortKey(math.MaxFloat64) {
		return nil, errNotFinite
	}

	d := newDigit(low, high, min(firstPassBits, bits.Len(uint(n))))
	next := make([][]uint32, workers)
	inParallel(workers, func(w int) {
		next[w] = make([]uint32, d.buckets)
		d.count(share(w).scores, next[w])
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

func inParallel(workers int, work func(worker int)) {
	var wg sync.WaitGroup
	for w := 1; w < workers; w++ {
		wg.Go(func() { work(w) })
	}
	work(0)
	wg.Wait()
}

// sorter holds the buffers that one goroutine reuses from bucket to bucket.
type sorter struct {
	scratch run
	next    [][]uint32 // by depth
}

func (s *sorter) sort(r run, depth int) {
	if len(r.scores) <= insertionLimit {
		insertionSort(r)
		return
	}
	low, high := keyRange(r.scores)
	if low == high {
		return
	}
	d := newDigit(low, high, min(laterPassBits, bits.Len(uint(len(r.scores)))+1))
	if depth == len(s.next) {
		s.next = append(s.next, nil)
	}
	next := slices.Grow(s.next[depth][:0], d.buckets)[:d.buckets]
	s.next[depth] = next
	clear(next)
	d.count(r.scores, next)
	var place, largest uint32
	for b, size := range next {
		next[b], place, largest = place, place+size, max(largest, size)
	}
	s.scratch.scores = append(s.scratch.scores[:0], r.scores...)
	if r.rows != nil {
		s.scratch.rows = append(s.scratch.rows[:0], r.rows...)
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

func insertionSort(r run) {
	scores := r.scores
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
		if r.rows != nil {
			row := r.rows[i]
			copy(r.rows[j+1:i+1], r.rows[j:i])
			r.rows[j] = row
		}
	}
}
