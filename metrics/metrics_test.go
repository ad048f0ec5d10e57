package metrics_test

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/big"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/roclab/roclab/metrics"
)

func TestMain(m *testing.M) {
	// Seeded by default; -rapid.seed and -rapid.checks still override.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// sample is a small dataset, rich in ties, with whole weights.
type sample struct {
	pos, neg, posW, negW []float64
	lower, weighted      bool
}

var tiedScore = rapid.OneOf(
	rapid.SampledFrom([]float64{-1, math.Copysign(0, -1), 0, 0.1, 0.3, 0.30000000000000004, 0.5, 1, 2e-13}),
	rapid.Float64Range(-3, 3),
)

func drawSample(t *rapid.T) sample {
	s := sample{
		pos: rapid.SliceOfN(tiedScore, 1, 40).Draw(t, "pos"), neg: rapid.SliceOfN(tiedScore, 1, 40).Draw(t, "neg"),
		lower: rapid.Bool().Draw(t, "lower"), weighted: rapid.Bool().Draw(t, "weighted"),
	}
	weight := rapid.Just(1.0)
	if s.weighted {
		weight = rapid.SampledFrom([]float64{1, 2, 5})
	}
	s.posW = rapid.SliceOfN(weight, len(s.pos), len(s.pos)).Draw(t, "posW")
	s.negW = rapid.SliceOfN(weight, len(s.neg), len(s.neg)).Draw(t, "negW")
	return s
}

type fataler interface{ Fatalf(string, ...any) }

func (s sample) rank(t fataler) *metrics.Ranking {
	r, err := metrics.Rank(s.pos, s.neg)
	if s.weighted {
		r, err = metrics.RankWeighted(s.pos, s.posW, s.neg, s.negW)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	if s.lower {
		return r.Reversed()
	}
	return r
}

func (s sample) count(threshold float64, ties metrics.Ties) metrics.Counts {
	tally := func(scores, weights []float64) (flagged, left float64) {
		for i, x := range scores {
			if x == threshold && ties == metrics.TiesPositive || x != threshold && (x < threshold) == s.lower {
				flagged += weights[i]
			} else {
				left += weights[i]
			}
		}
		return flagged, left
	}
	var c metrics.Counts
	c.TP, c.FN = tally(s.pos, s.posW)
	c.FP, c.TN = tally(s.neg, s.negW)
	return c
}

// allCuts lists the cuts by brute force, the fewest flagged first.
func (s sample) allCuts() []metrics.Counts {
	var cuts []metrics.Counts
	for _, x := range slices.Concat(s.pos, s.neg, []float64{-99, 99}) {
		cuts = append(cuts, s.count(x, metrics.TiesPositive))
	}
	slices.SortFunc(cuts, func(a, b metrics.Counts) int { return int(a.Flagged() - b.Flagged()) })
	return slices.Compact(cuts)
}

func (s sample) win(pos, neg float64) float64 {
	switch {
	case pos == neg:
		return 0.5
	case (pos < neg) == s.lower:
		return 1
	}
	return 0
}

func near[T ~float64](t fataler, what string, got T, want float64) {
	if !(math.Abs(float64(got)-want) <= 1e-9) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestCountsEqualAPlainLoop(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s, threshold, ties := drawSample(t), tiedScore.Draw(t, "threshold"), metrics.Ties(rapid.Bool().Draw(t, "ties"))
		r := s.rank(t)
		if got, want := r.Counts(threshold, ties), s.count(threshold, ties); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
		pos, neg := r.At(threshold)
		near(t, "cases on the threshold", pos+neg, s.count(threshold, true).Flagged()-s.count(threshold, false).Flagged())
	})
}

func TestSummaryEqualsItsDefinitions(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		var wins, pairs, steps, lastTP float64
		for i, p := range s.pos {
			for j, n := range s.neg {
				wins += s.posW[i] * s.negW[j] * s.win(p, n)
				pairs += s.posW[i] * s.negW[j]
			}
		}
		for _, c := range s.allCuts()[1:] {
			steps += (c.TP - lastTP) / (c.TP + c.FN) * c.TP / (c.TP + c.FP)
			lastTP = c.TP
		}
		r := s.rank(t)
		near(t, "AUC", r.Summary().AUC, wins/pairs)
		near(t, "partial AUC up to 1", r.PartialAUC(1), wins/pairs)
		near(t, "average precision", r.Summary().AveragePrecision, steps)
	})
}

func TestOrderAndIncreasingTransformsChangeNothing(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		grid := rapid.Map(rapid.IntRange(-20, 20), func(i int) float64 { return float64(i) / 4 })
		s := sample{pos: rapid.SliceOfN(grid, 2, 80).Draw(t, "pos"), neg: rapid.SliceOfN(grid, 2, 80).Draw(t, "neg")}
		change := func(scores []float64) []float64 {
			changed := rapid.Permutation(scores).Draw(t, "order")
			for i, x := range changed {
				changed[i] = math.Exp(3*x) - 7
			}
			return changed
		}
		a, b := s.rank(t).Summary(), sample{pos: change(s.pos), neg: change(s.neg)}.rank(t).Summary()
		if a.AUC != b.AUC || a.AveragePrecision != b.AveragePrecision || *a.AUCInterval != *b.AUCInterval {
			t.Fatalf("%+v became %+v", a, b)
		}
	})
}

func TestEveryCutHasAThresholdThatMakesIt(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s, ties := drawSample(t), metrics.Ties(rapid.Bool().Draw(t, "ties"))
		r := s.rank(t)
		var got []metrics.Counts
		for cut := range r.Cuts() {
			got = append(got, cut.Counts)
			if threshold := r.Threshold(cut, ties); s.count(threshold, ties) != cut.Counts {
				t.Fatalf("threshold %v gives %v, want %v", threshold, s.count(threshold, ties), cut.Counts)
			}
		}
		if !slices.Equal(got, s.allCuts()) {
			t.Fatalf("cuts are %v, want %v", got, s.allCuts())
		}
	})
}

func TestSuggestedThresholdIsTheShortestDecimal(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]float64{
		{0.2731, 0.3377, 0.3}, {0.001, 0.15, 0.1}, {-3, 40, 0}, {0.51, 0.52, 0.515}, {1234, 1350, 1300},
		{-0.75, -0.62, -0.7}, {0.3, 0.30000000000000004, 0.3}, {2e-13, 4.1e-13, 3e-13}, {-math.MaxFloat64, math.MaxFloat64, 0},
	} {
		r := sample{pos: c[1:2], neg: c[:1]}.rank(t)
		if got := r.Threshold(metrics.Cut{Score: c[1]}, metrics.TiesNegative); got != c[2] {
			t.Errorf("between %v and %v: got %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

// exactMerit is what a goal maximises, in exact fractions; nil rules a cut out.
func exactMerit(g metrics.Goal, tenths int64, c metrics.Counts) *big.Rat {
	tp, fp, fn, tn := int64(c.TP), int64(c.FP), int64(c.FN), int64(c.TN)
	when := func(allowed bool, merit int64) *big.Rat {
		if !allowed {
			return nil
		}
		return big.NewRat(merit, 1)
	}
	switch g.Aim {
	case metrics.BestYouden:
		return when(true, tp*(fp+tn)-fp*(tp+fn))
	case metrics.BestFBeta:
		return big.NewRat(5*tp, 5*tp+4*fn+fp)
	case metrics.BestAccuracy:
		return when(true, tp+tn)
	case metrics.BestMCC:
		top, bottom := tp*tn-fp*fn, (tp+fp)*(tp+fn)*(tn+fp)*(tn+fn)
		if bottom == 0 {
			return nil
		}
		return big.NewRat(top*max(top, -top), bottom)
	case metrics.LeastCost:
		return when(true, -(fp + tenths*fn))
	case metrics.MinRecall:
		return when(10*tp >= tenths*(tp+fn), tp-1000*fp)
	case metrics.MinPrecision:
		return when(tp+fp > 0 && 10*tp >= tenths*(tp+fp), tp)
	case metrics.MaxFPR:
		return when(10*fp <= tenths*(fp+tn), tp)
	default:
		return when(tp+fp <= tenths, tp)
	}
}

func TestFinderEqualsBruteForce(t *testing.T) {
	t.Parallel()
	for _, aim := range []metrics.Aim{
		metrics.BestYouden, metrics.BestFBeta, metrics.BestAccuracy, metrics.BestMCC, metrics.LeastCost,
		metrics.MinRecall, metrics.MinPrecision, metrics.MaxFPR, metrics.Budget,
	} {
		t.Run(string(aim), rapid.MakeCheck(func(t *rapid.T) {
			s, tenths := drawSample(t), rapid.Int64Range(0, 10).Draw(t, "tenths")
			g := metrics.Goal{Aim: aim, Target: float64(tenths) / 10, Beta: 2, CostFP: 0.1, CostFN: float64(tenths) / 10}
			if aim == metrics.Budget {
				g.Target = float64(tenths)
			}
			var best *big.Rat
			want := s.allCuts()[0]
			for _, c := range s.allCuts() {
				if merit := exactMerit(g, tenths, c); merit != nil && (best == nil || merit.Cmp(best) > 0) {
					best, want = merit, c
				}
			}
			got, err := s.rank(t).Find(g)
			if best == nil && aim == metrics.MinPrecision {
				if !errors.Is(err, metrics.ErrUnreachable) {
					t.Fatalf("got %v, %v; want ErrUnreachable", got, err)
				}
				for _, c := range s.allCuts() {
					if c.Precision() > got.Precision() {
						t.Fatalf("%v is nearer than %v", c, got)
					}
				}
			} else if err != nil || got.Counts != want {
				t.Fatalf("got %v, %v; want %v", got, err, want)
			}
		}))
	}
}

// deLong is the quadratic definition, for any function of a pair of cases.
func deLong(p, n int, kernel func(i, j int) float64) (mean, standardError float64) {
	rows, columns := make([]float64, p), make([]float64, n)
	for i := range p {
		for j := range n {
			rows[i] += kernel(i, j) / float64(n)
			columns[j] += kernel(i, j) / float64(p)
			mean += kernel(i, j) / float64(p*n)
		}
	}
	var variance float64
	for _, side := range [][]float64{rows, columns} {
		for _, v := range side {
			variance += (v - mean) * (v - mean) / float64(len(side)*(len(side)-1))
		}
	}
	return mean, math.Sqrt(variance)
}

func TestDeLongEqualsItsQuadraticDefinition(t *testing.T) {
	t.Parallel()
	const z = 1.959963984540054
	rapid.Check(t, func(t *rapid.T) {
		p, n := rapid.IntRange(2, 50).Draw(t, "p"), rapid.IntRange(2, 50).Draw(t, "n")
		draw := func() sample {
			return sample{
				pos: rapid.SliceOfN(tiedScore, p, p).Draw(t, "pos"), neg: rapid.SliceOfN(tiedScore, n, n).Draw(t, "neg"),
				lower: rapid.Bool().Draw(t, "lower"),
			}
		}
		a, b := draw(), draw()
		auc, se := deLong(p, n, func(i, j int) float64 { return a.win(a.pos[i], a.neg[j]) })
		interval := a.rank(t).Summary().AUCInterval
		near(t, "lower end", interval[0], max(0, auc-z*se))
		near(t, "upper end", interval[1], min(1, auc+z*se))

		difference, se := deLong(p, n, func(i, j int) float64 { return a.win(a.pos[i], a.neg[j]) - b.win(b.pos[i], b.neg[j]) })
		got, err := metrics.Compare([]metrics.Model{
			{Positives: a.pos, Negatives: a.neg, LowerIsPositive: a.lower}, {Positives: b.pos, Negatives: b.neg, LowerIsPositive: b.lower},
		})
		if err != nil {
			t.Fatal(err)
		}
		near(t, "difference", got[0].Difference, difference)
		near(t, "its upper end", got[0].Interval[1], difference+z*se)
		if se > 1e-9 {
			near(t, "z", got[0].Z, difference/se)
		} else if got[0].Z.Defined() || got[0].P.Defined() {
			t.Fatalf("no variance, but %+v", got[0])
		}
	})
}

func TestCalibrationEqualsAPlainLoop(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		s.lower = false
		var squared, logs, total float64
		add := func(scores, weights []float64, truth float64) {
			for i := range scores {
				scores[i] = min(1, math.Abs(scores[i]))
				p := min(max(scores[i], 0x1p-52), 1-0x1p-52)
				squared += weights[i] * (scores[i] - truth) * (scores[i] - truth)
				logs -= weights[i] * (truth*math.Log(p) + (1-truth)*math.Log(1-p))
				total += weights[i]
			}
		}
		add(s.pos, s.posW, 1)
		add(s.neg, s.negW, 0)
		got := s.rank(t).Calibration()
		near(t, "Brier score", got.Brier, squared/total)
		near(t, "log loss", got.LogLoss, logs/total)
	})
}

func TestBadInputIsAnError(t *testing.T) {
	t.Parallel()
	one := []float64{1}
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		if _, err := metrics.Rank([]float64{0, bad}, one); err == nil {
			t.Errorf("score %v was accepted", bad)
		}
	}
	for _, weights := range [][]float64{{-1}, {math.NaN()}, {math.Inf(1)}, {1, 1}} {
		if _, err := metrics.RankWeighted(one, weights, one, one); err == nil {
			t.Errorf("weights %v were accepted", weights)
		}
	}
}

func TestOneClassLeavesAUCUndefined(t *testing.T) {
	t.Parallel()
	r := sample{pos: []float64{0.2, 0.8}}.rank(t)
	if c := r.Counts(0.5, false); r.Summary().AUC.Defined() || c.FPR().Defined() || c.Recall() != 0.5 {
		t.Errorf("got %+v and %+v", r.Summary(), c)
	}
}

func TestBootstrapIsSeededAndShowsOptimism(t *testing.T) {
	t.Parallel()
	// The classes interleave, so any gain in the bag is luck.
	var s sample
	for i := range 60 {
		s.pos, s.neg = append(s.pos, float64(2*i)), append(s.neg, float64(2*i+1))
	}
	goal := metrics.Goal{Aim: metrics.BestYouden}
	run := func(seed uint64) []metrics.Replicate {
		replicates, err := s.rank(t).Bootstrap(t.Context(), goal, false, 200, seed, nil)
		if err != nil {
			t.Fatal(err)
		}
		return replicates
	}
	got := run(1)
	if !slices.Equal(got, run(1)) || slices.Equal(got, run(2)) {
		t.Error("the seed alone should decide the result")
	}
	in := metrics.SpreadOf(got, func(r metrics.Replicate) metrics.Value { return r.InBag.Youden() })
	out := metrics.SpreadOf(got, func(r metrics.Replicate) metrics.Value { return r.OutOfBag.Youden() })
	if in.Mean < 0.05 || out.Mean > 0 {
		t.Errorf("Youden's J is %v in the bag and %v out of it", in.Mean, out.Mean)
	}
	left := metrics.SpreadOf(got, func(r metrics.Replicate) metrics.Value { return metrics.Value(r.OutOfBag.Total() / 120) })
	if want := math.Pow(59.0/60, 60); math.Abs(float64(left.Mean)-want) > 0.01 {
		t.Errorf("%v of cases are out of the bag, want %v", left.Mean, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := s.rank(t).Bootstrap(ctx, goal, false, 200, 1, func(int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

// From pROC 1.18: roc.test(a, b, paired = FALSE), and qt(0.975, df) times the root of the two variances.
func TestUnpairedComparisonAgreesWithPROC(t *testing.T) {
	t.Parallel()
	a := sample{pos: []float64{0.4, 0.5, 0.8, 0.9, 0.95}, neg: []float64{0.1, 0.2, 0.35, 0.5, 0.5, 0.7}}.rank(t)
	b := sample{pos: []float64{0.6, 0.25, 0.7, 0.85}, neg: []float64{0.3, 0.6, 0.6, 0.8, 0.2, 0.9, 0.1}}.rank(t)
	c := metrics.CompareUnpaired(a, b)
	got := []float64{float64(c.Difference), float64(c.Z), float64(c.P), (c.Interval[1] - c.Interval[0]) / 2}
	for i, want := range []float64{0.226190476190476, 0.997354029219435, 0.331891222981559, 0.476676202822042} {
		if math.Abs(got[i]-want) > 1e-10 {
			t.Errorf("figure %d is %v, want %v", i, got[i], want)
		}
	}
}
