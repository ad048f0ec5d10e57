// Package heap prepares the heap of a program that imports it. It needs few packages, and so
// runs before most others allocate. It is internal to the application.
package heap

import (
	"runtime"

	"github.com/roclab/roclab/internal/bulk"
)

// ballast is never touched, and so takes no memory. Without it, a small heap is collected
// dozens of times a second.
var ballast []byte //nolint:unused // the collector reads its size

// What is allocated next lands in huge pages, which spares a short run thousands of faults.
func init() {
	next := bulk.Make[uint8](48 << 20)
	ballast = make([]byte, 32<<20)
	runtime.KeepAlive(next)
	runtime.GC()
}
