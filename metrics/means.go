package metrics

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// AUCsWithinClusters lists the AUC of each cluster that has both classes. It passes over the scores once.
func (r *Ranking) AUCsWithinClusters() (aucs []Value) {
	if r.clusters == 0 || r.unknown != nil {
		return nil
	}
	// Below and upTo are the weight of a cluster's negatives under the score at hand, and at or under it.
	type running struct{ below, upTo, wins, positives, negatives float64 }
	all := make([]running, r.clusters)
	neg := &r.neg
	below, upTo := 0, 0
	for i, score := range r.pos.scores {
		for ; below < len(neg.scores) && neg.scores[below] < score; below++ {
			all[neg.cluster(below)].below += neg.weight(below, below+1)
		}
		for ; upTo < len(neg.scores) && neg.scores[upTo] <= score; upTo++ {
			all[neg.cluster(upTo)].upTo += neg.weight(upTo, upTo+1)
		}
		own, weight := &all[r.pos.cluster(i)], r.pos.weight(i, i+1)
		own.wins += weight * (own.below + own.upTo) / 2
		own.positives += weight
	}
	for j := range neg.scores {
		all[neg.cluster(j)].negatives += neg.weight(j, j+1)
	}
	for _, own := range all {
		auc := ratio(own.wins, own.positives*own.negatives)
		if r.lower {
			auc = 1 - auc
		}
		if auc.Defined() {
			aucs = append(aucs, auc)
		}
	}
	return aucs
}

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
