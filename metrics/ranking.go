package metrics

import (
	"errors"
	"fmt"
	"math"
	"sort"
)

// Ties says where a score equal to the threshold goes.
type Ties bool

const (
	// TiesNegative flags only scores beyond the threshold.
	TiesNegative Ties = false
	// TiesPositive also flags scores on it, as scikit-learn's roc_curve does.
	TiesPositive Ties = true
)

// Ranking holds one model's scores, sorted. It never changes, and is safe to
// share between goroutines.
type Ranking struct {
	pos, neg class
	lower    bool
}

// class is one class's scores in ascending order. With weights, below[i] and
// above[i] are the sums of the weights before index i and from it on: holding
// both keeps a small tail exact beside a large total.
type class struct {
	scores       []float64
	below, above []float64
}

// Rank sorts copies of the two classes' scores. Higher scores mean positive;
// see [Ranking.Reversed]. Scores must be finite. One class may be empty, which
// leaves the statistics that need both undefined.
func Rank(positives, negatives []float64) (*Ranking, error) {
	pos, posErr := sortScores(positives, false)
	neg, negErr := sortScores(negatives, false)
	if err := errors.Join(posErr, negErr); err != nil {
		return nil, err
	}
	return &Ranking{pos: class{scores: pos.scores}, neg: class{scores: neg.scores}}, nil
}

// RankWeighted is [Rank] with a weight for each score. Weights must be finite
// and not negative. A case of weight zero is left out.
func RankWeighted(positives, positiveWeights, negatives, negativeWeights []float64) (*Ranking, error) {
	pos, posErr := weightedClass(positives, positiveWeights)
	neg, negErr := weightedClass(negatives, negativeWeights)
	if err := errors.Join(posErr, negErr); err != nil {
		return nil, err
	}
	return &Ranking{pos: pos, neg: neg}, nil
}

func weightedClass(scores, weights []float64) (class, error) {
	if len(scores) != len(weights) {
		return class{}, fmt.Errorf("metrics: %d scores but %d weights", len(scores), len(weights))
	}
	sorted, err := sortScores(scores, true)
	if err != nil {
		return class{}, err
	}
	inOrder := make([]float64, len(weights))
	for i, row := range sorted.rows {
		w := weights[row]
		if !(w >= 0) || math.IsInf(w, 1) {
			return class{}, fmt.Errorf("metrics: weight %v is negative or not finite", w)
		}
		inOrder[i] = w
	}
	return weigh(sorted.scores, inOrder), nil
}

// weigh builds a class from sorted scores and their weights, overwriting both.
func weigh(scores, weights []float64) class {
	n := 0
	for i, w := range weights {
		if w > 0 {
			scores[n], weights[n] = scores[i], w
			n++
		}
	}
	c := class{scores: scores[:n], below: make([]float64, n+1), above: make([]float64, n+1)}
	var up, down compensatedSum
	for i := range n {
		c.below[i+1] = up.add(weights[i])
		c.above[n-1-i] = down.add(weights[n-1-i])
	}
	c.above[0] = c.below[n]
	return c
}

// compensatedSum is Kahan's sum, so that a million weights of 0.1 make 100,000.
type compensatedSum struct{ sum, lost float64 }

func (s *compensatedSum) add(x float64) float64 {
	y := x - s.lost
	next := s.sum + y
	s.lost, s.sum = (next-s.sum)-y, next
	return next
}

// split returns the weight before index i and the weight from it on.
func (c *class) split(i int) (below, above float64) {
	if c.below == nil {
		return float64(i), float64(len(c.scores) - i)
	}
	return c.below[i], c.above[i]
}

// search returns how many scores are less than x, or at most x.
func (c *class) search(x float64, orEqual bool) int {
	if orEqual {
		return sort.Search(len(c.scores), func(i int) bool { return c.scores[i] > x })
	}
	return sort.SearchFloat64s(c.scores, x)
}

// weight returns the weight of scores[from:to].
func (c *class) weight(from, to int) float64 {
	if c.below == nil {
		return float64(to - from)
	}
	if c.below[to] <= c.above[from] {
		return c.below[to] - c.below[from]
	}
	return c.above[from] - c.above[to]
}

// Reversed returns the ranking in which the other end of the scale means
// positive. It shares r's memory and costs nothing.
func (r *Ranking) Reversed() *Ranking {
	return &Ranking{pos: r.pos, neg: r.neg, lower: !r.lower}
}

// LowerIsPositive reports whether scores below the threshold are the flagged ones.
func (r *Ranking) LowerIsPositive() bool { return r.lower }

func (r *Ranking) weighted() bool { return r.pos.below != nil }

// Totals returns the size, or the weight, of each class.
func (r *Ranking) Totals() (positives, negatives float64) {
	_, positives = r.pos.split(0)
	_, negatives = r.neg.split(0)
	return positives, negatives
}

// Counts returns the confusion matrix at a threshold, in logarithmic time.
func (r *Ranking) Counts(threshold float64, ties Ties) Counts {
	tiesGoBelow := (ties == TiesPositive) == r.lower
	return r.countsAt(r.pos.search(threshold, tiesGoBelow), r.neg.search(threshold, tiesGoBelow))
}

// countsAt cuts the positives before index i and the negatives before index j.
func (r *Ranking) countsAt(i, j int) Counts {
	fn, tp := r.pos.split(i)
	tn, fp := r.neg.split(j)
	if r.lower {
		return Counts{TP: fn, FP: tn, FN: tp, TN: fp}
	}
	return Counts{TP: tp, FP: fp, FN: fn, TN: tn}
}

// Between returns how much of each class scores above low and at most high.
func (r *Ranking) Between(low, high float64) (positives, negatives float64) {
	within := func(c *class) float64 { return c.weight(c.search(low, true), c.search(max(low, high), true)) }
	return within(&r.pos), within(&r.neg)
}

// At returns how much of each class has exactly this score.
func (r *Ranking) At(score float64) (positives, negatives float64) {
	return r.Between(math.Nextafter(score, math.Inf(-1)), score)
}

// Range returns the lowest and the highest score.
func (r *Ranking) Range() (lowest, highest float64) {
	return r.RangeWithin(math.Inf(-1), math.Inf(1))
}

// RangeWithin returns the lowest and the highest score strictly between low
// and high. If there is none, it returns +Inf and −Inf.
func (r *Ranking) RangeWithin(low, high float64) (lowest, highest float64) {
	lowest, highest = math.Inf(1), math.Inf(-1)
	for _, c := range []*class{&r.pos, &r.neg} {
		if from, to := c.search(low, true), c.search(high, false); from < to {
			lowest, highest = min(lowest, c.scores[from]), max(highest, c.scores[to-1])
		}
	}
	return lowest, highest
}

// InUnitRange reports whether every score lies in [0, 1].
func (r *Ranking) InUnitRange() bool {
	lowest, highest := r.Range()
	return lowest >= 0 && highest <= 1
}
