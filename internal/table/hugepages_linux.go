package table

import (
	"syscall"
	"unsafe"
)

func preferHugePages(bytes []byte) {
	toPage := int(-uintptr(unsafe.Pointer(&bytes[0])) % uintptr(syscall.Getpagesize()))
	_ = syscall.Madvise(bytes[toPage:], syscall.MADV_HUGEPAGE) // it is only advice
}
