// Package bulk allocates long columns of numbers, and shares work among the cores. It is internal to roclab.
package bulk

import (
	"unsafe"
)

// Element is what a long column may hold.
type Element interface{ uint8 | uint32 | float64 }

// Make is make([]T, n). Where the system has huge pages it asks for them: faulting
// in small ones costs as much as sorting what they hold.
func Make[T Element](n int) []T {
	const worthAsking = 4 << 20
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= worthAsking {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
