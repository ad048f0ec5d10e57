package metrics

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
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
	// counted means that the weights are numbers of cases.
	counted bool
	census
	// products is nil for plain cases.
	products *runningProducts
	// These are nil if every case has a label. See [Ranking.Among].
	all     *Ranking
	unknown *Span
}

// class is one class's scores in ascending order. With weights, below[i] and
// above[i] are the sums of the weights before index i and from it on: holding
// both keeps a small tail exact beside a large total.
type class struct {
	scores       []float64
	below, above []float64
	// amounts, unless nil, is the same scores weighted by their amounts.
	amounts *class
	// clusters, unless nil, has each case's.
	clusters []uint32
	// strata, unless nil, has each case's, and byStratum the cases of each.
	strata    []uint8
	byStratum []*class
}

func (r *Ranking) classes() [2]*class { return [2]*class{negative: &r.neg, positive: &r.pos} }

func (c *class) cluster(i int) uint32 {
	if c.clusters == nil {
		return 0
	}
	return c.clusters[i]
}

// Rank sorts copies of the two classes' scores. Higher scores mean positive;
// see [Ranking.Reversed]. Scores must be finite. One class may be empty, which
// leaves the statistics that need both undefined.
func Rank(positives, negatives []float64) (*Ranking, error) {
	return RankCases(Cases{Scores: positives}, Cases{Scores: negatives})
}

// RankWeighted is [Rank] with a sampling weight for each score. Weights must be finite
// and not negative. A case of weight zero is left out.
func RankWeighted(positives, positiveWeights, negatives, negativeWeights []float64) (*Ranking, error) {
	return rankCases(Cases{Scores: positives, Weights: positiveWeights}, Cases{Scores: negatives, Weights: negativeWeights}, true, false)
}

// Cases is one class's scores. Unless nil, Weights and Amounts have an entry for
// each, which is finite and not negative.
type Cases struct {
	Scores, Weights []float64
	// Amounts is money or the like. A weighted case's amount counts as often as it does.
	Amounts []float64
	// Clusters, unless nil, has the same number for cases that belong together, in either class.
	Clusters []uint32
	// Strata is for weights that were estimated. Both classes have the same list of all.
	Strata Strata
	// MayBeInfinite lets an infinite score mark a case that has none, and is on one side of every threshold.
	// Such a case counts in the matrix and the curves, but not in the range or in calibration.
	MayBeInfinite bool
}

// RankCases is [Rank] for cases that may have weights, amounts or clusters.
func RankCases(positives, negatives Cases) (*Ranking, error) {
	return rankCases(positives, negatives, positives.Weights != nil || negatives.Weights != nil, false)
}

// RankCounted is [RankCases] where each weight is a whole number of cases. Everything is then as if
// the scores were repeated, intervals and tests too.
func RankCounted(positives, negatives Cases) (*Ranking, error) {
	if slices.ContainsFunc(slices.Concat(positives.Weights, negatives.Weights), func(n float64) bool { return n != math.Trunc(n) }) {
		return nil, errors.New("metrics: a count is not whole")
	}
	return rankCases(positives, negatives, true, true)
}

func rankCases(positives, negatives Cases, weighted, counted bool) (*Ranking, error) {
	priced := positives.Amounts != nil || negatives.Amounts != nil
	compacted, clusters := compact(positives.Clusters, negatives.Clusters)
	positives.Clusters, negatives.Clusters = compacted[0], compacted[1]
	if clusters > 0 && (len(positives.Clusters) != len(positives.Scores) || len(negatives.Clusters) != len(negatives.Scores)) {
		return nil, errors.New("metrics: every score needs a cluster, if any has one")
	}
	pos, posErr := newClass(positives, weighted, priced)
	neg, negErr := newClass(negatives, weighted, priced)
	if err := errors.Join(posErr, negErr); err != nil {
		return nil, err
	}
	if pos.hasUnscored() && !positives.MayBeInfinite || neg.hasUnscored() && !negatives.MayBeInfinite {
		return nil, errors.New("metrics: a score is infinite")
	}
	r := &Ranking{pos: pos, neg: neg, counted: counted}
	r.survey(clusters)
	r.knownShares = positives.Strata.knownShares()
	return r, nil
}

func newClass(cases Cases, weighted, priced bool) (class, error) {
	if !weighted && !priced {
		sorted, err := sortCarrying(Sorted{cases.Scores, cases.Clusters})
		return class{scores: sorted.Scores, clusters: sorted.Rows}, err
	}
	sorted, err := Sort(cases.Scores)
	if weighted {
		err = cmp.Or(err, checkEach("weight", cases.Weights, len(cases.Scores)))
	}
	if priced {
		err = cmp.Or(err, checkEach("amount", cases.Amounts, len(cases.Scores)))
	}
	if err != nil {
		return class{}, err
	}
	c, rows := class{scores: sorted.Scores}, sorted.Rows
	var weights []float64
	if weighted {
		weights = picked(cases.Weights, rows)
		kept := 0
		for i, weight := range weights {
			if weight > 0 {
				c.scores[kept], weights[kept], rows[kept] = c.scores[i], weight, rows[i]
				kept++
			}
		}
		c, weights, rows = *weigh(c.scores[:kept], weights), weights[:kept], rows[:kept]
	}
	if priced {
		amounts := picked(cases.Amounts, rows)
		for i, weight := range weights {
			amounts[i] *= weight
		}
		c.amounts = weigh(c.scores, amounts)
	}
	if cases.Clusters != nil {
		c.clusters = picked(cases.Clusters, rows)
	}
	if cases.Strata.All != nil {
		c.stratify(picked(cases.Strata.Of, rows), len(cases.Strata.All))
	}
	return c, nil
}

func checkEach(what string, values []float64, scores int) error {
	if len(values) != scores {
		return fmt.Errorf("metrics: %d scores but %d %ss", scores, len(values), what)
	}
	for _, value := range values {
		if !(value >= 0) || math.IsInf(value, 1) {
			return fmt.Errorf("metrics: %s %v is negative or not finite", what, value)
		}
	}
	return nil
}

// weigh builds a class from sorted scores and their weights.
func weigh(scores, weights []float64) *class {
	n := len(scores)
	c := &class{scores: scores, below: make([]float64, n+1), above: make([]float64, n+1)}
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
	reversed := *r
	reversed.lower = !r.lower
	if r.all != nil {
		reversed.all = r.all.Reversed()
	}
	return &reversed
}

// LowerIsPositive reports whether scores below the threshold are the flagged ones.
func (r *Ranking) LowerIsPositive() bool { return r.lower }

// Weighted reports whether the cases have weights that are not counts.
func (r *Ranking) Weighted() bool { return r.pos.below != nil && !r.counted }

// Totals returns the size, or the weight, of each class.
func (r *Ranking) Totals() (positives, negatives float64) {
	_, positives = r.pos.split(0)
	_, negatives = r.neg.split(0)
	return positives, negatives
}

// Counts returns the confusion matrix at a threshold, in logarithmic time.
func (r *Ranking) Counts(threshold float64, ties Ties) Counts {
	return r.withUnknown(r.countsAt(r.cutAt(threshold, ties)), threshold, ties)
}

// cutAt returns how many positives and negatives lie below a threshold.
func (r *Ranking) cutAt(threshold float64, ties Ties) (i, j int) {
	tiesGoBelow := (ties == TiesPositive) == r.lower
	return r.pos.search(threshold, tiesGoBelow), r.neg.search(threshold, tiesGoBelow)
}

// Flags reports whether a threshold flags a score.
func (r *Ranking) Flags(score, threshold float64, ties Ties) bool {
	if score == threshold {
		return ties == TiesPositive
	}
	return score < threshold == r.lower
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

// Range returns the lowest and the highest score, with a label or not.
func (r *Ranking) Range() (lowest, highest float64) {
	return r.RangeWithin(math.Inf(-1), math.Inf(1))
}

// RangeWithin returns the lowest and the highest score strictly between low
// and high. If there is none, it returns +Inf and −Inf.
func (r *Ranking) RangeWithin(low, high float64) (lowest, highest float64) {
	lowest, highest = math.Inf(1), math.Inf(-1)
	for _, c := range r.All().classes() {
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

// repeated writes a counted class out, case by case.
func (c *class) repeated() class {
	if c.below == nil {
		return *c
	}
	var scores, amounts []float64
	for i, score := range c.scores {
		n := c.weight(i, i+1)
		scores = append(scores, slices.Repeat([]float64{score}, int(n))...)
		if c.amounts != nil {
			amounts = append(amounts, slices.Repeat([]float64{c.amounts.weight(i, i+1) / n}, int(n))...)
		}
	}
	if c.amounts == nil {
		return class{scores: scores}
	}
	return class{scores: scores, amounts: weigh(scores, amounts)}
}
