package metrics

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roclab/roclab/internal/holm"
	"github.com/roclab/roclab/internal/radix"
)

// Model is one model's scores for a comparison. Every model lists the same
// cases in the same order.
type Model struct {
	Positives, Negatives []float64
	LowerIsPositive      bool
}

// Comparison is DeLong's two-sided test of two models' AUCs.
type Comparison struct {
	A, B       int       // indexes of the models
	Difference Value     // A's AUC minus B's
	Interval   *Interval // nil if a class has fewer than two cases
	// Z, P and PHolm are undefined if the difference has no variance. PHolm is P
	// after Holm's (1979) correction over all the pairs that have a P.
	Z, P, PHolm Value
}

// Compare tests every pair of models, in the order (0,1), (0,2) … (1,2) …
// It costs a sort for each model and a pass for each pair.
func Compare(models []Model) ([]Comparison, error) {
	placed := make([]placements, len(models))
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
			c := pairedTest(placed[a], placed[b])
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
	first, firstVariance := a.summary()
	second, secondVariance := b.summary()
	c := Comparison{B: 1, Difference: first.AUC - second.AUC, Z: Undefined(), P: Undefined(), PHolm: Undefined()}
	if first.AUCInterval == nil || second.AUCInterval == nil {
		return c
	}
	variance, difference := firstVariance+secondVariance, float64(c.Difference)
	if variance == 0 {
		c.Interval = &Interval{difference, difference}
		return c
	}
	spread := func(r *Ranking, own float64) float64 {
		positives, negatives := r.Totals()
		return own * own / (positives + negatives - 1)
	}
	student := distuv.StudentsT{Sigma: 1, Nu: variance * variance / (spread(a, firstVariance) + spread(b, secondVariance))}
	reach := student.Quantile(0.975) * math.Sqrt(variance)
	c.Interval, c.Z = &Interval{difference - reach, difference + reach}, Value(difference/math.Sqrt(variance))
	c.P = Value(2 * student.CDF(-math.Abs(float64(c.Z))))
	return c
}

// placements holds, for each case, twice the number of its pairs that the model
// ranks rightly. Doubling keeps ties whole, so equal models differ by exactly 0.
type placements struct{ pos, neg []uint32 }

func place(m Model) (placements, error) {
	pos, posErr := radix.Sort(m.Positives, true)
	neg, negErr := radix.Sort(m.Negatives, true)
	if err := errors.Join(posErr, negErr); err != nil {
		return placements{}, err
	}
	return placements{
		pos: placeAmong(pos, neg.Scores, m.LowerIsPositive),
		neg: placeAmong(neg, pos.Scores, !m.LowerIsPositive),
	}, nil
}

// placeAmong gives each case twice the number of others below it (or above
// it), plus the number equal to it.
func placeAmong(cases radix.Run, others []float64, countAbove bool) []uint32 {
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

func pairedTest(a, b placements) Comparison {
	p, n := float64(len(a.pos)), float64(len(a.neg))
	sum, posSquares := spreadOfDifference(a.pos, b.pos)
	_, negSquares := spreadOfDifference(a.neg, b.neg)
	c := Comparison{Difference: ratio(sum, 2*p*n), Z: Undefined(), P: Undefined(), PHolm: Undefined()}
	if p < 2 || n < 2 {
		return c
	}
	standardError := math.Sqrt(posSquares/(4*n*n*p*(p-1)) + negSquares/(4*p*p*n*(n-1)))
	c.Interval = normalInterval(float64(c.Difference), standardError)
	c.Z = ratio(float64(c.Difference), standardError)
	c.P = Value(math.Erfc(math.Abs(float64(c.Z)) / math.Sqrt2))
	return c
}

// spreadOfDifference returns the sum of a − b, and its squared deviations.
func spreadOfDifference(a, b []uint32) (sum, squares float64) {
	for i := range a {
		sum += float64(a[i]) - float64(b[i])
	}
	mean := sum / float64(len(a))
	for i := range a {
		deviation := float64(a[i]) - float64(b[i]) - mean
		squares += deviation * deviation
	}
	return sum, squares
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
	next := holm.Steps(len(tested))
	for _, c := range tested {
		c.PHolm = Value(next(float64(c.P)))
	}
}
