//go:build !linux

package bulk

func preferHugePages([]float64) {}
