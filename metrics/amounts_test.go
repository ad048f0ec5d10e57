package metrics_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/roclab/roclab/metrics"
)

// price gives a sample whole amounts. It returns their ranking, and the sample that is weighted by them.
func (s sample) price(t *rapid.T) (*metrics.Ranking, sample) {
	var cases [2]metrics.Cases
	money := s
	for i, weights := range []*[]float64{&money.posW, &money.negW} {
		n := len(*weights)
		cases[i] = metrics.Cases{
			Scores:  [][]float64{s.pos, s.neg}[i],
			Amounts: rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 3, 40}), n, n).Draw(t, "amounts"),
		}
		if s.weighted {
			cases[i].Weights = *weights
		}
		*weights = slices.Clone(*weights)
		for j, amount := range cases[i].Amounts {
			(*weights)[j] *= amount
		}
	}
	r, err := metrics.RankCases(cases[0], cases[1])
	if err != nil {
		t.Fatal(err)
	}
	if s.lower {
		r = r.Reversed()
	}
	return r, money
}

func TestAmountsEqualAPlainLoop(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		r, money := s.price(t)
		threshold, ties := tiedScore.Draw(t, "threshold"), metrics.Ties(rapid.Bool().Draw(t, "ties"))
		if amounts, ok := r.Amounts(threshold, ties); !ok || amounts != money.count(threshold, ties) ||
			r.Counts(threshold, ties) != s.count(threshold, ties) {
			t.Fatalf("got %v, want %v", amounts, money.count(threshold, ties))
		}
		one := sample{pos: s.pos[:1], posW: []float64{1}, lower: s.lower}
		if r.Flags(s.pos[0], threshold, ties) != (one.count(threshold, ties).TP == 1) {
			t.Fatalf("%v is on the wrong side", s.pos[0])
		}
	})
}

func TestTheBestValueAndShareEqualBruteForce(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		r, money := s.price(t)
		cost, tenths := rapid.SampledFrom([]float64{0, 1, 3, 50}).Draw(t, "cost"), float64(rapid.IntRange(0, 10).Draw(t, "tenths"))
		var richest, within metrics.Counts
		most, caught := math.Inf(-1), -1.0
		for _, x := range slices.Concat(s.pos, s.neg, []float64{-99, 99}) {
			c := s.count(x, metrics.TiesPositive)
			if value := money.count(x, metrics.TiesPositive).TP - cost*c.Flagged(); value > most ||
				value == most && c.Flagged() < richest.Flagged() {
				richest, most = c, value
			}
			if 10*c.Flagged() <= tenths*c.Total() && (c.TP > caught || c.TP == caught && c.FP < within.FP) {
				within, caught = c, c.TP
			}
		}
		for goal, want := range map[metrics.Goal]metrics.Counts{{Aim: metrics.BestValue, CostReview: cost}: richest,
			{Aim: metrics.BudgetShare, Target: tenths / 10}: within} {
			if got, err := r.Find(goal); err != nil || got.Counts != want {
				t.Fatalf("%+v gives %v (%v), want %v", goal, got, err, want)
			}
		}
	})
}

// Only the positive at 0.3 is worth its reviews, so a resample flags down to it or flags nothing.
func TestABootstrapDrawsAmountsWithTheirCases(t *testing.T) {
	t.Parallel()
	r, err := metrics.RankCases(metrics.Cases{Scores: []float64{0.9, 0.3, 0.1}, Amounts: []float64{0, 100, 0}},
		metrics.Cases{Scores: []float64{0.5}, Amounts: []float64{7}})
	if err != nil {
		t.Fatal(err)
	}
	replicates, err := r.Bootstrap(t.Context(), metrics.Goal{Aim: metrics.BestValue, CostReview: 1}, metrics.TiesNegative, 300, 1, nil)
	flagging := 0
	for _, replicate := range replicates {
		if replicate.InBag.Flagged() == 0 {
			continue
		}
		flagging++
		if replicate.Threshold >= 0.3 || replicate.Threshold <= 0.1 {
			t.Errorf("%+v", replicate)
		}
	}
	if drawn := 300 * (1 - 8.0/27); err != nil || math.Abs(float64(flagging)-drawn) > 25 {
		t.Errorf("%d rounds flag something, want about %.0f (%v)", flagging, drawn, err)
	}
}

func TestShiftEqualsItsDefinition(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawSample(t), drawSample(t)
		b.lower = a.lower
		var want float64
		for _, x := range slices.Concat(a.pos, a.neg, b.pos, b.neg) {
			want = max(want, math.Abs(float64(a.count(x, metrics.TiesNegative).FlaggedShare()-b.count(x, metrics.TiesNegative).FlaggedShare())))
		}
		near(t, "shift", metrics.Shift(a.rank(t), b.rank(t)), want)
	})
}
