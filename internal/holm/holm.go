// Package holm is Holm's (1979) correction, which the packages of metrics share. It is
// internal to the application.
package holm

// Steps returns a function that corrects the p-values of this many tests. It must be
// given them in order, from the least.
func Steps(tests int) func(p float64) float64 {
	var floor float64
	return func(p float64) float64 {
		floor = max(floor, min(1, p*float64(tests)))
		tests--
		return floor
	}
}
