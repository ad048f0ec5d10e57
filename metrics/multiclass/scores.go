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
func (s Scores) LogLoss(truth []int16) metrics.Value {
	const epsilon = 0x1p-52
	sums, slack := make([]float64, len(truth)), min(0.0005*float64(len(s)), 0.02)+1e-9
	for _, scores := range s {
		for i, score := range scores {
			if sums[i] += score; score < 0 {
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
		loss, cases = loss-math.Log(min(max(s[class][i], epsilon), 1-epsilon)), cases+1
	}
	return metrics.Value(loss / cases)
}

// Ranked is how one class's scores rank its cases against all the others.
type Ranked struct {
	// AUC and AveragePrecision are undefined unless there are cases of both kinds.
	AUC, AveragePrecision metrics.Value
	// Curve is as [metrics.Ranking.Curve], but its cuts' scores mean nothing.
	Curve []metrics.Cut
}

// Rank ranks each class against the rest. It also gives Hand and Till's (2001) AUC: the mean, over
// each ordered pair of classes that have cases, of the first's AUC against the second alone.
// A case whose truth is negative is left out.
//
// Only a class's own cases are sorted. The others are placed among them by binary search.
func (s Scores) Rank(truth []int16) (each []Ranked, oneVersusOne metrics.Value, err error) {
	members := make([][]int32, len(s))
	for i, class := range truth {
		if int(class) >= len(s) {
			return nil, 0, errors.New("multiclass: a true class has no scores")
		} else if class >= 0 {
			members[class] = append(members[class], int32(i))
		}
	}
	each, pairs := make([]Ranked, len(s)), make([]metrics.Value, len(s))
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for class := range s {
		all.Go(func() (err error) {
			each[class], pairs[class], err = rankClass(s[class], class, truth, members)
			return err
		})
	}
	err = all.Wait()
	return each, Macro(pairs, func(auc metrics.Value) metrics.Value { return auc }), err
}

// rankClass also returns the class's mean AUC against each other class.
func rankClass(scores []float64, class int, truth []int16, members [][]int32) (Ranked, metrics.Value, error) {
	undefined := Ranked{AUC: metrics.Undefined(), AveragePrecision: metrics.Undefined()}
	if len(members[class]) == 0 {
		return undefined, metrics.Undefined(), nil
	}
	own, err := newLadder(scores, members[class])
	if err != nil {
		return undefined, 0, err
	}
	// Step 2i holds the scores just below the i-th distinct one of its own, and step 2i+1 its equals.
	others, twiceBeaten := make([]float64, len(own.twiceAbove)), make([]float64, len(members))
	for i, other := range truth {
		if other >= 0 && int(other) != class {
			step := own.stepOf(scores[i])
			others[step]++
			twiceBeaten[other] += own.twiceAbove[step]
		}
	}
	steps, pairs := make([]float64, len(others)), make([]metrics.Value, len(members))
	for step := range steps {
		steps[step] = float64(step)
	}
	for other, cases := range members {
		if pairs[other] = metrics.Value(twiceBeaten[other] / (2 * float64(len(cases)) * float64(len(members[class])))); other == class {
			pairs[other] = metrics.Undefined()
		}
	}
	r, err := metrics.RankWeighted(steps, own.cases, steps, others)
	if err != nil {
		return undefined, 0, err
	}
	summary := r.Summary()
	if !summary.AUC.Defined() {
		return undefined, metrics.Undefined(), nil
	}
	return Ranked{summary.AUC, summary.AveragePrecision, r.Curve()}, Macro(pairs, func(auc metrics.Value) metrics.Value { return auc }), nil
}

// ladder is a class's distinct scores, rising.
type ladder struct {
	rungs []float64
	// For each step, cases counts the class's cases on it, and twiceAbove twice those that outrank it.
	cases, twiceAbove []float64
}

func newLadder(scores []float64, members []int32) (*ladder, error) {
	own := make([]float64, len(members))
	for i, at := range members {
		own[i] = scores[at]
	}
	sorted, err := metrics.Sort(own)
	l := &ladder{}
	for i, score := range sorted.Scores {
		if left := 2 * float64(len(own)-i); i == 0 || score != sorted.Scores[i-1] {
			l.rungs, l.cases, l.twiceAbove = append(l.rungs, score), append(l.cases, 0, 0), append(l.twiceAbove, left, left)
		}
		l.cases[len(l.cases)-1]++
		l.twiceAbove[len(l.cases)-1]--
	}
	l.cases, l.twiceAbove = append(l.cases, 0), append(l.twiceAbove, 0)
	return l, err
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
