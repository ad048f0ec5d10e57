package metrics_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"github.com/roclab/roclab/metrics"
)

// fewOrFewer is the chance of at most some errors in n, if each has a chance.
func fewOrFewer(errors, n, chance float64) (sum float64) {
	for k := 0.0; k <= errors; k++ {
		sum += math.Exp(combin.LogGeneralizedBinomial(n, k)) * math.Pow(chance, k) * math.Pow(1-chance, n-k)
	}
	return sum
}

func (s sample) counted(t fataler) *metrics.Ranking {
	r, err := metrics.RankCounted(metrics.Cases{Scores: s.pos, Weights: s.posW}, metrics.Cases{Scores: s.neg, Weights: s.negW})
	if err != nil {
		t.Fatalf("%v", err)
	}
	if s.lower {
		return r.Reversed()
	}
	return r
}

func TestAPromiseAdmitsJustTheCutsThatABinomialTestDoes(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		allowed, sure := rapid.SampledFrom([]float64{0.11, 0.31, 0.57}).Draw(t, "errors"), rapid.SampledFrom([]float64{0.8, 0.95}).Draw(t, "sure")
		g := metrics.Goal{Aim: metrics.MaxFPR, Target: allowed, Sure: sure}
		isAdmitted := func(c metrics.Counts) bool { return fewOrFewer(c.FP, c.Negatives(), allowed) <= 1-sure }
		isBetter := func(a, b metrics.Counts) bool { return a.TP > b.TP || a.TP == b.TP && a.FP < b.FP }
		if rapid.Bool().Draw(t, "recall") {
			g.Aim, g.Target = metrics.MinRecall, 1-allowed
			isAdmitted = func(c metrics.Counts) bool { return fewOrFewer(c.FN, c.Positives(), allowed) <= 1-sure }
			isBetter = func(a, b metrics.Counts) bool { return a.FP < b.FP || a.FP == b.FP && a.TP > b.TP }
		}
		var want *metrics.Counts
		for _, c := range s.allCuts() {
			if isAdmitted(c) && (want == nil || isBetter(c, *want)) {
				want = &c
			}
		}

		got, err := s.counted(t).Find(g)
		if want != nil && (err != nil || got.Counts != *want) {
			t.Fatalf("got %v and %v, want %v", got, err, *want)
		}
		notSure, _ := errors.AsType[*metrics.NotSureError](err)
		if needed := int(math.Ceil(math.Log(1-sure) / math.Log(1-allowed))); want == nil && (notSure == nil || notSure.CasesNeeded != needed) {
			t.Fatalf("got %v, want %d cases", err, needed)
		}
	})
}

func TestAPromiseOfPrecisionSaysHowManyCasesWouldDo(t *testing.T) {
	t.Parallel()
	find := func(positives int) error {
		scores := make([]float64, positives)
		for i := range scores {
			scores[i] = float64(i + 1)
		}
		r, _ := metrics.Rank(scores, []float64{0})
		_, err := r.Find(metrics.Goal{Aim: metrics.MinPrecision, Target: 0.95, Sure: 0.95})
		return err
	}
	// 0.95⁵⁹ is the first power under 0.05.
	if notSure, _ := errors.AsType[*metrics.NotSureError](find(20)); notSure == nil || notSure.CasesNeeded != 59 {
		t.Errorf("got %v", notSure)
	}
	if !errors.Is(find(58), metrics.ErrUnreachable) || find(59) != nil {
		t.Errorf("got %v and %v", find(58), find(59))
	}
}

func TestAGoalAtAPrevalenceFindsWhatMoreNegativesWould(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		const times = 7
		s := drawSample(t)
		g := metrics.Goal{Target: 0.2345, Beta: 2, CostFP: 1, CostFN: 3.1}
		g.Aim = rapid.SampledFrom([]metrics.Aim{
			metrics.BestYouden, metrics.BestFBeta, metrics.BestAccuracy, metrics.BestMCC, metrics.LeastCost, metrics.MinPrecision,
			metrics.MinRecall, metrics.MaxFPR, metrics.BudgetShare,
		}).Draw(t, "aim")
		world := s
		world.weighted, world.negW = true, slices.Clone(s.negW)
		for i := range world.negW {
			world.negW[i] *= times
		}
		want, wantErr := world.rank(t).Find(g)
		g.Prevalence = float64(want.Prevalence())
		if got, err := s.rank(t).Find(g); got.Score != want.Score || !errors.Is(err, wantErr) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// rateFrom is the share of positives from one score to another.
func (s sample) rateFrom(low, high float64) float64 {
	var weights [2]float64
	for class, scores := range [][]float64{s.neg, s.pos} {
		for i, score := range scores {
			if low <= score && score <= high {
				weights[class] += [][]float64{s.negW, s.posW}[class][i]
			}
		}
	}
	return weights[1] / (weights[0] + weights[1])
}

func TestIsotonicRegressionEqualsItsMinMaxFormula(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		scores := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.pos, s.neg))))
		if s.lower {
			slices.Reverse(scores)
		}
		at := rapid.IntRange(0, len(scores)-1).Draw(t, "at")
		want := 0.0
		for _, from := range scores[:at+1] {
			least := 1.0
			for _, to := range scores[at:] {
				least = min(least, s.rateFrom(min(from, to), max(from, to)))
			}
			want = max(want, least)
		}
		near(t, "the probability", s.rank(t).FitIsotonic().Probability(scores[at]), want)
	})
}

func TestAThresholdOnTheProbabilityIsOneOnTheScore(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		r, all := s.rank(t), slices.Concat(s.pos, s.neg)
		for _, c := range []*metrics.Recalibration{r.FitIsotonic(), r.FitLogistic(false)} {
			if c == nil {
				continue
			}
			threshold := rapid.SampledFrom([]float64{-1, 0.5, 1, c.Probability(all[0])}).Draw(t, "threshold")
			ties := metrics.Ties(rapid.Bool().Draw(t, "ties"))
			cut := c.ScoreAt(threshold, ties)
			for _, score := range all {
				want := c.Probability(score) > threshold || bool(ties) && c.Probability(score) == threshold
				if got := score != cut && score < cut == c.Falls(); got != want {
					t.Fatalf("%v at %v, with probability %v: flagged is %v", score, cut, c.Probability(score), got)
				}
			}
		}
	})
}

func TestALogisticFitTakesScoresOfAnySize(t *testing.T) {
	t.Parallel()
	// A quarter of the cases at one score are positive, and three quarters at the other.
	for _, scores := range [][2]float64{{0, 1}, {850, 300}, {1e12, 1e12 + 1e6}, {1e-200, 2e-200}} {
		a, b := scores[0], scores[1]
		r, _ := metrics.Rank([]float64{a, b, b, b}, []float64{a, a, a, b})
		fit := r.FitLogistic(false)
		near(t, "the first probability", fit.Probability(a), 0.25)
		near(t, "the second", fit.Probability(b), 0.75)
	}
}

func TestNoThresholdFlagsANearerShare(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s, share, ties := drawSample(t), rapid.Float64Range(0, 1).Draw(t, "share"), metrics.Ties(rapid.Bool().Draw(t, "ties"))
		miss := func(c metrics.Counts) float64 { return math.Abs(c.Flagged()/c.Total() - share) }
		least := 1.0
		for _, c := range s.allCuts() {
			least = min(least, miss(c))
		}
		near(t, "the miss", miss(s.count(s.rank(t).ThresholdFlagging(share, ties), ties)), least)
	})
}

func TestNoGoalMovesACaseWithoutAScore(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		unscored := rapid.SliceOfN(rapid.Just(math.Inf(rapid.IntRange(-1, 0).Draw(t, "end"))), 0, 9)
		cases := func(scores []float64) metrics.Cases {
			scores = slices.Concat(scores, unscored.Draw(t, "unscored"))
			return metrics.Cases{Scores: scores, Amounts: slices.Repeat([]float64{5}, len(scores)), MayBeInfinite: true}
		}
		r, err := metrics.RankCases(cases(s.pos), cases(s.neg))
		if err != nil {
			t.Fatal(err)
		}
		if s.lower {
			r = r.Reversed()
		}
		for _, g := range []metrics.Goal{
			{Aim: metrics.MinRecall, Target: 1}, {Aim: metrics.MaxFPR}, {Aim: metrics.Budget}, {Aim: metrics.BestAccuracy},
			{Aim: metrics.BestValue}, {Aim: metrics.BestValue, CostReview: 9}, {Aim: metrics.MinRecall, Target: 0.5, Sure: 0.6},
			{Aim: metrics.MaxFPR, Target: 0.5, Sure: 0.6}, {Aim: metrics.MinPrecision, Target: 0.3, Sure: 0.6},
		} {
			cut, _ := r.Find(g)
			if threshold := r.Threshold(cut, false); math.IsInf(threshold, 0) || r.Counts(threshold, false) != cut.Counts {
				t.Fatalf("%v finds %v, but %v gives %v", g, cut, threshold, r.Counts(threshold, false))
			}
		}
	})
}
