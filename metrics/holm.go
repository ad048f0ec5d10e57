package metrics

// Holm returns a function that corrects the p-values of this many tests, by Holm's (1979) method.
// It must be given them in order, from the least.
func Holm(tests int) func(p float64) float64 {
	var floor float64
	return func(p float64) float64 {
		floor = max(floor, min(1, p*float64(tests)))
		tests--
		return floor
	}
}
