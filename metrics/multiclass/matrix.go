// Package multiclass judges a classifier of many classes, or of many labels. Classes are
// numbered from 0. An average leaves out the classes for which its metric is undefined.
package multiclass

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/roclab/roclab/metrics"
)

// Matrix counts cases, with the truth in rows and the prediction in columns.
type Matrix [][]float64

// NewMatrix returns an empty matrix of k classes.
func NewMatrix(k int) Matrix { return slices.Collect(slices.Chunk(make([]float64, k*k), k)) }

// Count fills a matrix of k classes. A case whose truth is negative is left out.
func Count(k int, truth, predicted []int16) Matrix { return CountWeighted(k, truth, predicted, nil) }

// CountWeighted is [Count] with a weight for each case. Nil weights are all 1.
func CountWeighted(k int, truth, predicted []int16, weights []float64) Matrix {
	m := NewMatrix(k)
	for i, class := range truth {
		if class >= 0 {
			m[class][predicted[i]] += weightAt(weights, i)
		}
	}
	return m
}

func weightAt(weights []float64, i int) float64 {
	if weights == nil {
		return 1
	}
	return weights[i]
}

// RowShare is a cell's share of its true class: on the diagonal, the recall.
func (m Matrix) RowShare(truth, predicted int) metrics.Value {
	return metrics.Value(m[truth][predicted] / floats.Sum(m[truth]))
}

// ColumnShare is a cell's share of its predicted class: on the diagonal, the precision.
func (m Matrix) ColumnShare(truth, predicted int) metrics.Value {
	var sum float64
	for _, row := range m {
		sum += row[predicted]
	}
	return metrics.Value(m[truth][predicted] / sum)
}

// Margins returns each class's true cases and its predicted ones, and their total.
func (m Matrix) Margins() (cases, predicted []float64, total float64) {
	cases, predicted = make([]float64, len(m)), make([]float64, len(m))
	for truth, row := range m {
		for class, n := range row {
			cases[truth] += n
			predicted[class] += n
			total += n
		}
	}
	return cases, predicted, total
}

// AgainstRest returns the two-class matrix of each class against all the others.
func (m Matrix) AgainstRest() []metrics.Counts {
	cases, predicted, total := m.Margins()
	each := make([]metrics.Counts, len(m))
	for k := range m {
		right := m[k][k]
		falseAlarms := predicted[k] - right
		others := total - cases[k]
		each[k] = metrics.Counts{TP: right, FP: falseAlarms, FN: cases[k] - right, TN: max(0, others-falseAlarms)}
	}
	return each
}

// Agreement is what the whole matrix says.
type Agreement struct {
	Accuracy metrics.Value `json:"accuracy"`
	// BalancedAccuracy is the mean recall.
	BalancedAccuracy metrics.Value `json:"balanced_accuracy"`
	// MCC is Gorodkin's (2004) form, and Kappa is Cohen's (1960).
	MCC   metrics.Value `json:"mcc"`
	Kappa metrics.Value `json:"kappa"`
}

// Agreement sums the matrix up.
func (m Matrix) Agreement() Agreement {
	each := m.AgainstRest()
	pooled := Pool(each)
	total, right := pooled.Positives(), pooled.TP
	// Each sum is over the classes. Summing the pairs of different classes, instead of subtracting
	// squares from the total's, gives exactly 0 where there is one class, whatever the weights.
	var byChance, truthPairs, predictedPairs, truthSoFar, predictedSoFar float64
	for _, c := range each {
		byChance += c.Positives()*predictedSoFar + c.Flagged()*truthSoFar
		truthPairs += 2 * c.Positives() * truthSoFar
		predictedPairs += 2 * c.Flagged() * predictedSoFar
		truthSoFar += c.Positives()
		predictedSoFar += c.Flagged()
	}
	// byChance is now the mistakes that chance would make, times the total.
	beyondChance := byChance - (total-right)*total
	a := Agreement{
		Accuracy:         pooled.Recall(),
		BalancedAccuracy: Macro(each, metrics.Counts.Recall),
		MCC:              metrics.Undefined(),
		Kappa:            metrics.Undefined(),
	}
	if spread := math.Sqrt(truthPairs) * math.Sqrt(predictedPairs); spread > 0 {
		a.MCC = metrics.Value(max(-1, min(1, beyondChance/spread)))
	}
	if byChance > 0 {
		a.Kappa = metrics.Value(beyondChance / byChance)
	}
	return a
}

// Confusion is one kind of mistake.
type Confusion struct {
	Truth, Predicted int
	Cases            float64
}

// Confusions lists the mistakes that were made, the commonest first.
func (m Matrix) Confusions() (all []Confusion) {
	for truth, row := range m {
		for class, n := range row {
			if n > 0 && class != truth {
				all = append(all, Confusion{truth, class, n})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Confusion) int { return cmp.Compare(b.Cases, a.Cases) })
	return all
}

// Pool adds up two-class matrices. A metric of the sum is its micro average.
func Pool(each []metrics.Counts) (sum metrics.Counts) {
	for _, c := range each {
		sum = metrics.Counts{TP: sum.TP + c.TP, FP: sum.FP + c.FP, FN: sum.FN + c.FN, TN: sum.TN + c.TN}
	}
	return sum
}

// Macro is the plain mean of a metric over classes or labels.
func Macro[T any](each []T, metric func(T) metrics.Value) metrics.Value {
	return Weighted(each, metric, func(T) float64 { return 1 })
}

// Weighted is [Macro] with a weight for each, usually its number of cases.
func Weighted[T any](each []T, metric func(T) metrics.Value, weight func(T) float64) metrics.Value {
	var sum, weights metrics.Value
	for _, one := range each {
		if value, w := metric(one), metrics.Value(weight(one)); value.Defined() {
			sum, weights = sum+w*value, weights+w
		}
	}
	return sum / weights
}
