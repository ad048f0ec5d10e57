package metrics

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Model is one model's scores for a comparison. Every model lists the same
// cases in the same order.
type Model struct {
	Positives, Negatives []float64
	LowerIsPositive      bool
	// These, unless nil, say how many cases each score stands for. They are the same for every model.
	PositiveCounts, NegativeCounts []float64
}

// Comparison is the two-sided test of a difference. Of two AUCs on plain cases, it is DeLong's.
type Comparison struct {
	A, B       int       // indexes of the models
	Difference Value     // A's value minus B's
	Interval   *Interval // nil if there are too few cases
	// Z, P and PHolm are undefined if the difference has no variance. PHolm is P
	// after Holm's (1979) correction over all the pairs that have a P.
	Z, P, PHolm Value
	// Estimate is the difference with its standard error.
	Estimate Estimate
}

// IntervalAt is Interval at any level.
func (c Comparison) IntervalAt(level Confidence) *Interval { return c.Estimate.Wald(level) }

// Compare tests the AUCs of every pair of models, in the order (0,1), (0,2) … (1,2) …
// It costs a sort for each model and a pass for each pair. For weights and clusters, see [Design.Difference].
func Compare(models []Model) ([]Comparison, error) {
	if len(models) == 0 {
		return nil, nil
	}
	first := models[0]
	design := NewDesign(Rows{
		Classes: slices.Concat(make([]uint8, len(first.Negatives)), slices.Repeat([]uint8{positive}, len(first.Positives))),
		Weights: slices.Concat(first.NegativeCounts, first.PositiveCounts),
		Counted: true,
	})
	aucs := make([]Influence, len(models))
	for i, m := range models {
		if len(m.Positives) != len(first.Positives) || len(m.Negatives) != len(first.Negatives) {
			return nil, errors.New("metrics: compared models must score the same cases")
		}
		var err error
		if aucs[i], _, err = design.Areas(slices.Concat(m.Negatives, m.Positives), m.LowerIsPositive); err != nil {
			return nil, err
		}
	}
	var comparisons []Comparison
	for a := range models {
		for b := a + 1; b < len(models); b++ {
			c := design.Difference(aucs[a], aucs[b]).Test()
			c.A, c.B = a, b
			comparisons = append(comparisons, c)
		}
	}
	CorrectByHolm(comparisons)
	return comparisons, nil
}

// CompareUnpaired tests the AUCs of two models that scored different cases, as pROC does: Z is
// then Student's t, with Welch's degrees of freedom. PHolm is left to [CorrectByHolm].
func CompareUnpaired(a, b *Ranking) Comparison {
	c := a.Summary().AUCEstimate.Minus(b.Summary().AUCEstimate).Test()
	c.B = 1
	return c
}

// McNemar is the exact two-sided p-value that a change makes as many cases better as worse.
func McNemar(better, worse float64) Value {
	const asGoodAsNormal = 1e6
	fewer, more := min(better, worse), max(better, worse)
	switch {
	case more-fewer <= 1:
		return 1
	case more > asGoodAsNormal:
		return twoSided(Value((more - fewer - 1) / math.Sqrt(more+fewer)))
	}
	return Value(min(1, 2*mathext.RegIncBeta(more, fewer+1, 0.5)))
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
