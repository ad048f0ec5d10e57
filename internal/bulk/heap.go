package bulk

import (
	"runtime"
	"runtime/debug"
)

// ballast is never touched, and so takes no memory. Without it, a small heap is collected
// dozens of times a second.
var ballast []byte //nolint:unused // the collector reads its size

// PrepareHeap is for the start of a program. It also asks for huge pages for what is allocated next,
// which spares a short run thousands of faults.
func PrepareHeap() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // one collection is enough
	next := Make[uint8](48 << 20)
	ballast = make([]byte, 32<<20)
	runtime.KeepAlive(next)
	runtime.GC()
}
