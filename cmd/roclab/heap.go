package main

import (
	"runtime"

	"github.com/roclab/roclab/internal/table"
)

// ballast is never touched, and so takes no memory. Without it, a small heap is collected
// dozens of times a second.
var ballast []byte //nolint:unused // the collector reads its size

// prepareHeap frees a block of huge pages for what is allocated next, which spares a short run
// thousands of page faults.
func prepareHeap() {
	next := table.Allocate[uint8](48 << 20)
	ballast = make([]byte, 32<<20)
	runtime.KeepAlive(next)
	runtime.GC()
}
