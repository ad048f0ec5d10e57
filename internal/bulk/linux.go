//go:build linux

package bulk

import (
	"os"
	"syscall"
	"unsafe"
)

func preferHugePages(floats []float64) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&floats[0])), 8*len(floats))
	toPage := int(-uintptr(unsafe.Pointer(&floats[0])) % uintptr(os.Getpagesize()))
	_ = syscall.Madvise(bytes[toPage:], syscall.MADV_HUGEPAGE) // it is only advice
}
