//go:build !linux

package bulk

func preferHugePages([]byte) {}
