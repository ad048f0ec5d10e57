package metrics

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Model is one model's scores for a comparison. Every model lists the same
// cases in the same order.
type Model struct {
	Positives, Negatives []float64
	LowerIsPositive      bool
	// These, unless nil, say how many cases each score stands for. They are the same for every model.
	PositiveCounts, NegativeCounts []float64
}

// Comparison is DeLong's two-sided test of two models' AUCs.
type Comparison struct {
	A, B       int       // indexes of the models
	Difference Value     // A's AUC minus B's
	Interval   *Interval // nil if a class has fewer than two cases
	// Z, P and PHolm are undefined if the difference has no variance. PHolm is P
	// after Holm's (1979) correction over all the pairs that have a P.
	Z, P, PHolm Value

	// freedom is 0 for a normal distribution.
	standardError, freedom float64
}

// IntervalAt is Interval at any level.
func (c Comparison) IntervalAt(level Confidence) *Interval {
	if c.Interval == nil {
		return nil
	}
	return c.reach(level)
}

func (c Comparison) reach(level Confidence) *Interval {
	if c.freedom == 0 {
		return around(float64(c.Difference), level.Z()*c.standardError)
	}
	return around(float64(c.Difference), distuv.StudentsT{Sigma: 1, Nu: c.freedom}.Quantile(1-level.tail())*c.standardError)
}

// Compare tests every pair of models, in the order (0,1), (0,2) … (1,2) …
// It costs a sort for each model and a pass for each pair.
func Compare(models []Model) ([]Comparison, error) {
	if len(models) > 0 && models[0].PositiveCounts != nil {
		return compare(models, placeCounted)
	}
	return compare(models, place)
}

func compare[T placement](models []Model, place func(Model) (placements[T], error)) ([]Comparison, error) {
	placed := make([]placements[T], len(models))
	for i, m := range models {
		if len(m.Positives) != len(models[0].Positives) || len(m.Negatives) != len(models[0].Negatives) {
			return nil, errors.New("metrics: compared models must score the same cases")
		}
		var err error
		if placed[i], err = place(m); err != nil {
			return nil, err
		}
	}
	var comparisons []Comparison
	for a := range models {
		for b := a + 1; b < len(models); b++ {
			c := pairedTest(placed[a], placed[b], models[0])
			c.A, c.B = a, b
			comparisons = append(comparisons, c)
		}
	}
	CorrectByHolm(comparisons)
	return comparisons, nil
}

// CompareUnpaired tests two models that scored different cases, as pROC does: Z is
// then Student's t, with Welch's degrees of freedom. With weights it gives only the
// difference. PHolm is left to [CorrectByHolm].
func CompareUnpaired(a, b *Ranking) Comparison {
	first, second := a.Summary(), b.Summary()
	c := Comparison{B: 1, Difference: first.AUC - second.AUC, Z: Undefined(), P: Undefined(), PHolm: Undefined()}
	if first.AUCInterval == nil || second.AUCInterval == nil {
		return c
	}
	variance, difference := first.variance+second.variance, float64(c.Difference)
	if variance == 0 {
		c.Interval = &Interval{difference, difference}
		return c
	}
	spread := func(r *Ranking, own float64) float64 {
		positives, negatives := r.Totals()
		return own * own / (positives + negatives - 1)
	}
	c.standardError, c.freedom = math.Sqrt(variance), variance*variance/(spread(a, first.variance)+spread(b, second.variance))
	c.Z = Value(difference / c.standardError)
	// Beyond this, Student's distribution is the normal one to more digits than it can be computed to.
	const mostFreedom = 1e9
	if c.freedom > mostFreedom {
		c.freedom, c.P = 0, twoSided(c.Z)
	} else {
		c.P = Value(2 * distuv.StudentsT{Sigma: 1, Nu: c.freedom}.CDF(-math.Abs(float64(c.Z))))
	}
	c.Interval = c.reach(Confidence{})
	return c
}

type placement interface{ uint32 | float64 }

// placements holds, for each case, twice the number of its pairs that the model
// ranks rightly. Doubling keeps ties whole, so equal models differ by exactly 0.
type placements[T placement] struct{ pos, neg []T }

func place(m Model) (placements[uint32], error) {
	pos, posErr := Sort(m.Positives)
	neg, negErr := Sort(m.Negatives)
	if err := errors.Join(posErr, negErr); err != nil {
		return placements[uint32]{}, err
	}
	return placements[uint32]{
		pos: placeAmong(pos, neg.Scores, m.LowerIsPositive),
		neg: placeAmong(neg, pos.Scores, !m.LowerIsPositive),
	}, nil
}

func placeCounted(m Model) (placed placements[float64], err error) {
	r, err := RankCounted(Cases{Scores: m.Positives, Weights: m.PositiveCounts}, Cases{Scores: m.Negatives, Weights: m.NegativeCounts})
	if err != nil {
		return placed, err
	}
	r.lower = m.LowerIsPositive
	for _, score := range m.Positives {
		placed.pos = append(placed.pos, r.Counts(score, TiesNegative).TN+r.Counts(score, TiesPositive).TN)
	}
	for _, score := range m.Negatives {
		placed.neg = append(placed.neg, r.Counts(score, TiesNegative).TP+r.Counts(score, TiesPositive).TP)
	}
	return placed, nil
}

// placeAmong gives each case twice the number of others below it (or above
// it), plus the number equal to it.
func placeAmong(cases Sorted, others []float64, countAbove bool) []uint32 {
	placed := make([]uint32, len(cases.Scores))
	below, upTo := 0, 0
	for i, score := range cases.Scores {
		for below < len(others) && others[below] < score {
			below++
		}
		for upTo < len(others) && others[upTo] <= score {
			upTo++
		}
		twice := below + upTo
		if countAbove {
			twice = 2*len(others) - twice
		}
		placed[cases.Rows[i]] = uint32(twice)
	}
	return placed
}

func pairedTest[T placement](a, b placements[T], m Model) Comparison {
	p, sum, posSquares := spreadOfDifference(a.pos, b.pos, m.PositiveCounts)
	n, _, negSquares := spreadOfDifference(a.neg, b.neg, m.NegativeCounts)
	c := Comparison{Difference: ratio(sum, 2*p*n), Z: Undefined(), P: Undefined(), PHolm: Undefined()}
	if p < 2 || n < 2 {
		return c
	}
	c.standardError = math.Sqrt(posSquares/(4*n*n*p*(p-1)) + negSquares/(4*p*p*n*(n-1)))
	c.Interval, c.Z = c.reach(Confidence{}), ratio(float64(c.Difference), c.standardError)
	c.P = twoSided(c.Z)
	return c
}

// spreadOfDifference returns the number of cases, their sum of a − b, and its squared deviations.
func spreadOfDifference[T placement](a, b []T, counts []float64) (cases, sum, squares float64) {
	count := func(i int) float64 {
		if counts == nil {
			return 1
		}
		return counts[i]
	}
	for i := range a {
		cases, sum = cases+count(i), sum+count(i)*(float64(a[i])-float64(b[i]))
	}
	mean := sum / cases
	for i := range a {
		deviation := float64(a[i]) - float64(b[i]) - mean
		squares += count(i) * deviation * deviation
	}
	return cases, sum, squares
}

// CorrectByHolm sets each PHolm, for tests that were made one at a time.
func CorrectByHolm(comparisons []Comparison) {
	var tested []*Comparison
	for i := range comparisons {
		if comparisons[i].P.Defined() {
			tested = append(tested, &comparisons[i])
		}
	}
	slices.SortStableFunc(tested, func(a, b *Comparison) int { return cmp.Compare(a.P, b.P) })
	next := Holm(len(tested))
	for _, c := range tested {
		c.PHolm = Value(next(float64(c.P)))
	}
}
