package metrics

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Mean estimates the mean of some independent values.
func Mean(values []Value) Estimate { return meanOf(values, 0) }

// MeanOverFolds is [Mean] for the folds of a cross-validation that has k in each repeat. They share their
// training rows, for which Nadeau and Bengio (2003) add to the variance.
func MeanOverFolds(values []Value, k float64) Estimate { return meanOf(values, 1/(k-1)) }

func meanOf(values []Value, shared float64) Estimate {
	mean, sd := MeanAndSD(values)
	n := float64(len(values))
	if n < 2 || shared < 0 || math.IsInf(shared, 0) {
		return Bare(mean)
	}
	return Estimate{Value: mean, StandardError: sd * Value(math.Sqrt(1/n+shared)), freedom: n - 1}
}

// MeanAndSD returns the plain mean of some values, and their sample standard deviation.
func MeanAndSD(values []Value) (mean, sd Value) {
	numbers := make([]float64, len(values))
	for i, value := range values {
		numbers[i] = float64(value)
	}
	m, s := stat.MeanStdDev(numbers, nil)
	return Value(m), Value(s)
}
