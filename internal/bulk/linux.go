//go:build linux

package bulk

import (
	"os"
	"syscall"
	"unsafe"
)

func preferHugePages(bytes []byte) {
	toPage := int(-uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize()))
	_ = syscall.Madvise(bytes[toPage:], syscall.MADV_HUGEPAGE) // it is only advice
}
