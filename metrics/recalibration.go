package metrics

import (
	"math"
	"slices"
	"sort"
)

// Recalibration turns scores into probabilities. It is isotonic if it has knots, and otherwise logistic.
type Recalibration struct {
	// Knots have rising scores. Straight lines join them, and the ends go on flat.
	Knots []Knot
	// Intercept and Slope give the probability's log-odds: from the score's if OnLogOdds, or else from the score.
	Intercept, Slope float64
	OnLogOdds        bool
}

// Knot is a score, and its probability.
type Knot [2]float64

// Probability recalibrates a score. It leaves one that is not finite as it is.
func (c *Recalibration) Probability(score float64) float64 {
	switch {
	case math.IsNaN(score) || math.IsInf(score, 0):
		return score
	case c.Knots != nil:
		return c.interpolate(score)
	case c.Slope == 0:
		score = 0
	case c.OnLogOdds:
		score = logOdds(min(max(score, 0), 1))
	}
	return 1 / (1 + math.Exp(-c.Intercept-c.Slope*score))
}

func (c *Recalibration) interpolate(score float64) float64 {
	next := sort.Search(len(c.Knots), func(i int) bool { return c.Knots[i][0] > score })
	from, to := c.Knots[max(0, next-1)], c.Knots[min(next, len(c.Knots)-1)]
	if from[1] == to[1] {
		return from[1]
	}
	along := (score - from[0]) / (to[0] - from[0])
	if math.IsInf(to[0]-from[0], 0) { // halves cannot overflow, but the smallest floats have none
		along = (score/2 - from[0]/2) / (to[0]/2 - from[0]/2)
	}
	return min(max(from[1]+along*(to[1]-from[1]), min(from[1], to[1])), max(from[1], to[1]))
}

// Falls reports whether higher scores get lower probabilities.
func (c *Recalibration) Falls() bool {
	return c.Probability(math.MaxFloat64) < c.Probability(-math.MaxFloat64)
}

// ScoreAt returns the last score that a threshold on the probability leaves unflagged, so that it flags exactly those
// above it, or if the probability [Recalibration.Falls] those below. It is infinite if all or none are flagged.
func (c *Recalibration) ScoreAt(threshold float64, ties Ties) float64 {
	sign := 1.0
	if c.Falls() {
		sign = -1
	}
	flags := func(key uint64) bool {
		probability := c.Probability(sign * scoreOf(key))
		return probability > threshold || ties == TiesPositive && probability == threshold
	}
	left, flagged := sortKey(-math.MaxFloat64), sortKey(math.MaxFloat64)
	switch {
	case flags(left):
		return -sign * math.Inf(1)
	case !flags(flagged):
		return sign * math.Inf(1)
	}
	for flagged-left > 1 {
		if middle := left + (flagged-left)/2; flags(middle) {
			flagged = middle
		} else {
			left = middle
		}
	}
	return sign*scoreOf(left) + 0 // adding 0 turns −0 into 0
}

// scoreOf undoes [sortKey].
func scoreOf(key uint64) float64 {
	if key>>63 == 1 {
		return math.Float64frombits(key ^ 1<<63)
	}
	return math.Float64frombits(^key)
}

// FitLogistic is the unpenalised regression of the truth on the scores, or on their log-odds, for which they must
// lie strictly between 0 and 1. It gives nil unless the classes overlap.
func (r *Ranking) FitLogistic(onLogOdds bool) *Recalibration {
	if !r.overlaps() {
		return nil
	}
	// Scores of any size are brought to within 1 of 0, where the search's limits suit them.
	lowest, highest := r.Range()
	middle, reach := lowest/2+highest/2, highest/2-lowest/2
	predictor := func(score float64) float64 { return (score - middle) / reach }
	if onLogOdds {
		predictor, middle, reach = logOdds, 0, 1
	}
	intercept, slope, converged := r.regressionOn(predictor).solve(0, true)
	if !converged || math.IsInf(slope/reach, 0) {
		return nil
	}
	return &Recalibration{Intercept: intercept - slope*middle/reach, Slope: slope / reach, OnLogOdds: onLogOdds}
}

// FitIsotonic gives the probabilities of least squared error that never fall towards the positive end.
// It gives nil if no case has a score.
func (r *Ranking) FitIsotonic() *Recalibration {
	pools := r.pools()
	if len(pools) == 0 {
		return nil
	}
	return &Recalibration{Knots: knotsOf(pools)}
}

// pool is the cases from one score to another, which isotonic regression gives one probability.
type pool struct{ low, high, positives, cases float64 }

func (p pool) rate() float64 { return p.positives / p.cases }

// pools joins adjacent violators, and lists the pools by rising score.
func (r *Ranking) pools() (pools []pool) {
	var before Counts
	for cut := range r.Cuts() {
		positives, negatives := cut.TP-before.TP, cut.FP-before.FP
		before = cut.Counts
		if math.IsInf(cut.Score, 0) || positives+negatives == 0 {
			continue
		}
		own := pool{cut.Score, cut.Score, positives, positives + negatives}
		for ; len(pools) > 0; pools = pools[:len(pools)-1] {
			last := pools[len(pools)-1]
			if last.positives*own.cases > own.positives*last.cases {
				break
			}
			own = pool{min(own.low, last.low), max(own.high, last.high), own.positives + last.positives, own.cases + last.cases}
		}
		pools = append(pools, own)
	}
	if !r.lower {
		slices.Reverse(pools)
	}
	return pools
}

func knotsOf(pools []pool) (knots []Knot) {
	for _, p := range pools {
		knots = append(knots, Knot{p.low, p.rate()})
		if p.high > p.low {
			knots = append(knots, Knot{p.high, p.rate()})
		}
	}
	return knots
}
