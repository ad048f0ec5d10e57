package multiclass

import (
	"errors"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/metrics"
)

// Scores has, for each class, a finite score for every case.
type Scores [][]float64

// Predict returns each case's class of highest score, the first among equals, and that score.
func (s Scores) Predict() (classes []int16, confidence []float64) {
	classes, confidence = make([]int16, len(s[0])), slices.Clone(s[0])
	for class, scores := range s {
		for i, score := range scores {
			if score > confidence[i] {
				classes[i], confidence[i] = int16(class), score
			}
		}
	}
	return classes, confidence
}

// LogLoss is the mean of −ln(the probability given to the truth), clipped as in
// [metrics.Calibration]. It is undefined unless each case's scores are probabilities that sum
// to 1, within what rounding to three decimals leaves. A case whose truth is negative is left out.
func (s Scores) LogLoss(truth []int16) metrics.Value { return s.LogLossWeighted(truth, nil) }

// LogLossWeighted is [Scores.LogLoss] with a weight for each case. Nil weights are all 1.
func (s Scores) LogLossWeighted(truth []int16, weights []float64) metrics.Value {
	const epsilon = 0x1p-52
	sums, slack := make([]float64, len(truth)), min(0.0005*float64(len(s)), 0.02)+1e-9
	for _, scores := range s {
		for i, score := range scores {
			sums[i] += score
			if score < 0 {
				sums[i] = math.NaN()
			}
		}
	}
	var loss, cases float64
	for i, class := range truth {
		if class < 0 {
			continue
		}
		if !(math.Abs(sums[i]-1) <= slack) {
			return metrics.Undefined()
		}
		given := min(max(s[class][i], epsilon), 1-epsilon)
		loss -= weightAt(weights, i) * math.Log(given)
		cases += weightAt(weights, i)
	}
	return metrics.Value(loss / cases)
}

// Ranked is how one class's scores rank its cases against all the others.
type Ranked struct {
	// AUC and AveragePrecision are undefined unless there are cases of both kinds.
	AUC, AveragePrecision metrics.Value
	// Curve is as [metrics.Ranking.Curve], but its cuts' scores mean nothing.
	Curve []metrics.Cut
	// AUCEstimate has a standard error only without weights. For other designs, see [Predictions.EstimateAUCs].
	AUCEstimate metrics.Estimate
}

// Rank ranks each class against the rest. It also gives Hand and Till's (2001) AUC: the mean, over
// each ordered pair of classes that have cases, of the first's AUC against the second alone.
// A case whose truth is negative is left out.
//
// Only a class's own cases are sorted. The others are placed among them by binary search.
func (s Scores) Rank(truth []int16) (each []Ranked, oneVersusOne metrics.Value, err error) {
	return s.RankWeighted(truth, nil)
}

// RankWeighted is [Scores.Rank] with a weight for each case. Nil weights are all 1.
func (s Scores) RankWeighted(truth []int16, weights []float64) (each []Ranked, oneVersusOne metrics.Value, err error) {
	totals := make([]float64, len(s))
	members := make([][]int32, len(s))
	for i, class := range truth {
		if int(class) >= len(s) {
			return nil, 0, errors.New("multiclass: a true class has no scores")
		}
		if class >= 0 {
			members[class] = append(members[class], int32(i))
			totals[class] += weightAt(weights, i)
		}
	}
	each, pairs := make([]Ranked, len(s)), make([]metrics.Value, len(s))
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for class := range s {
		all.Go(func() (err error) {
			each[class], pairs[class], err = rankClass(s[class], class, members[class], labelled{truth, weights, totals})
			return err
		})
	}
	err = all.Wait()
	return each, Macro(pairs, func(auc metrics.Value) metrics.Value { return auc }), err
}

// labelled is the true class and the weight of every case, and the total weight of each class.
type labelled struct {
	truth           []int16
	weights, totals []float64
}

// rankClass also returns the class's mean AUC against each other class.
func rankClass(scores []float64, class int, members []int32, all labelled) (Ranked, metrics.Value, error) {
	undefined := Ranked{AUC: metrics.Undefined(), AveragePrecision: metrics.Undefined(), AUCEstimate: metrics.Bare(metrics.Undefined())}
	if all.totals[class] == 0 {
		return undefined, metrics.Undefined(), nil
	}
	own, err := newLadder(scores, all.weights, members)
	if err != nil {
		return undefined, 0, err
	}
	others := make([]float64, len(own.cases))
	beaten := make([]float64, len(all.totals))
	for i, other := range all.truth {
		if other >= 0 && int(other) != class {
			step, weight := own.stepOf(scores[i]), weightAt(all.weights, i)
			others[step] += weight
			beaten[other] += weight * own.above[step]
		}
	}
	pairs := make([]metrics.Value, len(all.totals))
	for other, total := range all.totals {
		pairs[other] = metrics.Value(beaten[other] / (total * all.totals[class]))
	}
	pairs[class] = metrics.Undefined()

	steps := make([]float64, len(others))
	for step := range steps {
		steps[step] = float64(step)
	}
	rank := metrics.RankCases
	if all.weights == nil {
		rank = metrics.RankCounted
	}
	r, err := rank(metrics.Cases{Scores: steps, Weights: own.cases}, metrics.Cases{Scores: steps, Weights: others})
	if err != nil {
		return undefined, 0, err
	}
	summary := r.Summary()
	if !summary.AUC.Defined() {
		return undefined, metrics.Undefined(), nil
	}
	pairwise := Macro(pairs, func(auc metrics.Value) metrics.Value { return auc })
	if all.weights != nil {
		summary.AUCEstimate = metrics.Bare(summary.AUC)
	}
	return Ranked{summary.AUC, summary.AveragePrecision, r.Curve(), summary.AUCEstimate}, pairwise, nil
}

// ladder divides all scores into steps, by a class's own distinct scores, which are its rungs.
// Step 2i holds the scores just below rung i, and step 2i+1 those equal to it.
type ladder struct {
	rungs []float64
	// For each step, cases is the class's weight on it, and above the weight that outranks it. A tie counts half.
	cases, above []float64
}

func newLadder(scores, weights []float64, members []int32) (*ladder, error) {
	own := make([]float64, len(members))
	for i, at := range members {
		own[i] = scores[at]
	}
	sorted, err := metrics.Sort(own)
	if err != nil {
		return nil, err
	}
	l := &ladder{}
	for i, score := range sorted.Scores {
		if i == 0 || score != sorted.Scores[i-1] {
			l.rungs = append(l.rungs, score)
			l.cases = append(l.cases, 0, 0)
		}
		l.cases[len(l.cases)-1] += weightAt(weights, int(members[sorted.Rows[i]]))
	}
	l.cases = append(l.cases, 0)
	l.above = make([]float64, len(l.cases))
	higher := 0.0
	for step, cases := range slices.Backward(l.cases) {
		l.above[step] = higher + cases/2
		higher += cases
	}
	return l, nil
}

func (l *ladder) stepOf(score float64) int {
	if score < l.rungs[0] { // as most are, among many classes
		return 0
	}
	at := 0
	for n := len(l.rungs); n > 1; n -= n / 2 {
		reached := 0 // as arithmetic, since no processor could predict a branch
		if l.rungs[at+n/2] <= score {
			reached = 1
		}
		at += n / 2 & -reached
	}
	if l.rungs[at] == score {
		return 2*at + 1
	}
	return 2*at + 2
}
