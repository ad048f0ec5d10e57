// Package bulk allocates long columns of numbers. It is internal to roclab.
package bulk

// Floats is make([]float64, n). Where the system has huge pages it asks for them:
// faulting in small ones costs as much as sorting what they hold.
func Floats(n int) []float64 {
	const worthAsking = 4 << 20 / 8
	floats := make([]float64, n)
	if n >= worthAsking {
		preferHugePages(floats)
	}
	return floats
}
