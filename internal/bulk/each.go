package bulk

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each does n pieces of work on every core, and waits for them.
func Each(n int, work func(i int)) {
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
