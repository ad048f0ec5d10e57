package table

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Element is what a long column may hold.
type Element interface{ uint8 | uint32 | float64 }

// Allocate is make([]T, n) for a long column. Where the system has huge pages it asks for them,
// since faulting in small ones costs as much as sorting what they hold.
func Allocate[T Element](n int) []T {
	const worthAsking = 4 << 20
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= worthAsking {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}

// EachColumn calls work for each of n columns, on all cores, and waits for them.
func EachColumn(n int, work func(i int)) {
	var taken atomic.Int64
	take := func() {
		for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
			work(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), runtime.NumCPU()) - 1 {
		helpers.Go(take)
	}
	take()
	helpers.Wait()
}
