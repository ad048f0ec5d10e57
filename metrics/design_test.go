package metrics_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/roclab/roclab/metrics"
)

// surveyed is a small dataset with weights, clusters or both.
type surveyed struct {
	metrics.Rows
	scores []float64
	lower  bool
}

func drawSurveyed(t *rapid.T) surveyed {
	n := rapid.OneOf(rapid.IntRange(12, 40), rapid.Just(200)).Draw(t, "rows")
	s := surveyed{scores: rapid.SliceOfN(tiedScore, n, n).Draw(t, "scores"), lower: rapid.Bool().Draw(t, "lower")}
	s.Classes = rapid.SliceOfN(rapid.Uint8Range(0, 2), n, n).Draw(t, "classes")
	copy(s.Classes, []uint8{0, 0, 0, 1, 1, 1})
	kind := rapid.IntRange(0, 3).Draw(t, "kind")
	if kind&1 != 0 {
		s.Weights = rapid.SliceOfN(rapid.Float64Range(0.1, 30), n, n).Draw(t, "weights")
	}
	if kind&2 != 0 {
		s.Clusters = rapid.SliceOfN(rapid.SampledFrom([]uint32{0, 1, 2, 3, 4, 5, 9, 4000}), n, n).Draw(t, "clusters")
		copy(s.Clusters, []uint32{0, 1, 2, 3, 4, 5})
	}
	return s
}

func (s surveyed) weights() []float64 {
	if s.Weights == nil {
		return slices.Repeat([]float64{1}, len(s.scores))
	}
	return slices.Clone(s.Weights)
}

func (s surveyed) rank(t fataler) *metrics.Ranking {
	var cases [3]metrics.Cases
	for i, class := range s.Classes {
		c := &cases[class]
		c.Scores = append(c.Scores, s.scores[i])
		if s.Weights != nil {
			c.Weights = append(c.Weights, s.Weights[i])
		}
		if s.Clusters != nil {
			c.Clusters = append(c.Clusters, s.Clusters[i])
		}
	}
	r, err := metrics.RankCases(cases[1], cases[0])
	if err != nil {
		t.Fatalf("%v", err)
	}
	if s.lower {
		return r.Reversed()
	}
	return r
}

// areas counts every pair, with these weights.
func (s surveyed) areas(weights []float64) (auc, averagePrecision float64) {
	sign := 1.0
	if s.lower {
		sign = -1
	}
	var totals [3]float64
	for i, class := range s.Classes {
		totals[class] += weights[i]
		if class != 1 {
			continue
		}
		var reached [3]float64
		for j, other := range s.Classes {
			if other == 0 {
				auc += weights[i] * weights[j] * metrics.Outranks(sign*s.scores[i], sign*s.scores[j])
			}
			if sign*s.scores[j] >= sign*s.scores[i] {
				reached[other] += weights[j]
			}
		}
		averagePrecision += weights[i] * reached[1] / (reached[0] + reached[1])
	}
	return auc / totals[0] / totals[1], averagePrecision / totals[1]
}

// standardError nudges each row's weight to find its influence, and then follows Obuchowski's formula.
// For average precision, it leaves each negative out instead.
func (s surveyed) standardError(statistic func(weights []float64) float64, leavesOutNegatives bool) float64 {
	const nudge = 1e-5
	sums, has := map[uint32]*[2]float64{}, [2]map[uint32]bool{{}, {}}
	for i, class := range s.Classes {
		if class > 1 {
			continue
		}
		more, less, cluster := s.weights(), s.weights(), uint32(i)
		more[i] *= 1 + nudge
		less[i] *= 1 - nudge
		if s.Clusters != nil {
			cluster = s.Clusters[i]
		}
		if sums[cluster] == nil {
			sums[cluster] = &[2]float64{}
		}
		influence := (statistic(more) - statistic(less)) / (2 * nudge)
		if leavesOutNegatives && class == 0 {
			less[i] = 0
			influence = statistic(s.weights()) - statistic(less)
		}
		sums[cluster][class] += influence
		has[class][cluster] = true
	}
	m0, m1, m := float64(len(has[0])), float64(len(has[1])), float64(len(sums))
	var variance float64
	for _, sum := range sums {
		variance += m1/(m1-1)*sum[1]*sum[1] + m0/(m0-1)*sum[0]*sum[0] + 2*m/(m-1)*sum[0]*sum[1]
	}
	return math.Sqrt(max(0, variance))
}

func within(t fataler, what string, got metrics.Value, want, tolerance float64) {
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%s is %v, not %v", what, got, want)
	}
}

func TestStandardErrorsEqualThoseFromNudgingEachWeight(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSurveyed(t)
		if len(s.scores) > 40 {
			s.Classes = append(s.Classes[:30], slices.Repeat([]uint8{2}, len(s.scores)-30)...)
		}
		for i := range s.Weights { // leaving a negative out is exact only if they weigh the same
			if s.Classes[i] == 0 {
				s.Weights[i] = 7
			}
		}
		wantAUC := s.standardError(func(w []float64) float64 { auc, _ := s.areas(w); return auc }, false)
		wantPrecision := s.standardError(func(w []float64) float64 { _, precision := s.areas(w); return precision }, true)
		summary, design := s.rank(t).Summary(), metrics.NewDesign(s.Rows)
		within(t, "the AUC's", summary.AUCEstimate.StandardError, wantAUC, 1e-7)
		within(t, "average precision's", summary.PrecisionEstimate.StandardError, wantPrecision, 1e-7)

		auc, precision, err := design.Areas(s.scores, s.lower)
		if err != nil {
			t.Fatal(err)
		}
		within(t, "the AUC's, by rows", design.Estimate(auc).StandardError, wantAUC, 1e-7)
		within(t, "average precision's, by rows", design.Estimate(precision).StandardError, wantPrecision, 1e-7)

		flags := func(i int) bool { return i%3 == 0 }
		f1 := func(w []float64) float64 {
			var hits, others float64
			for i, class := range s.Classes {
				if class == 1 && flags(i) {
					hits += 2 * w[i]
				} else if class == 1 || class == 0 && flags(i) {
					others += w[i]
				}
			}
			return hits / (hits + others)
		}
		want := s.standardError(func(w []float64) float64 { auc, _ := s.areas(w); return auc - f1(w) }, false)
		within(t, "a difference's", design.Difference(auc, design.OfCells(flags, metrics.Counts.F1)).StandardError, want, 1e-7)
	})
}

func TestIntervalsWithoutAPassEqualThoseFromAPass(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSurveyed(t)
		r, threshold, ties := s.rank(t), tiedScore.Draw(t, "threshold"), metrics.Ties(rapid.Bool().Draw(t, "ties"))
		if rapid.Bool().Draw(t, "prepared") {
			r.Prepare()
		}
		quick := r.Cells(threshold, ties)
		slow := metrics.NewDesign(s.Rows).Cells(func(i int) bool { return r.Flags(s.scores[i], threshold, ties) })
		for _, d := range metrics.Definitions() {
			got, want := quick.Interval(d, 2, metrics.Confidence{}), slow.Interval(d, 2, metrics.Confidence{})
			if (got == nil) != (want == nil) {
				t.Fatalf("%s: %v, not %v", d.Key, got, want)
			}
			for end := 0; got != nil && end < 2; end++ {
				within(t, d.Key, metrics.Value(got[end]), want[end], 1e-5*max(1, want[end]))
			}
		}
	})
}

func TestTheScaleOfTheWeightsChangesNoInterval(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawSurveyed(t)
		s.Weights = s.weights()
		scaled := s
		scaled.Weights = s.weights()
		factor := rapid.SampledFrom([]float64{0x1p-200, 0x1p-10, 0x1p200}).Draw(t, "factor")
		for i := range scaled.Weights {
			scaled.Weights[i] *= factor
		}
		intervals := func(r *metrics.Ranking) []*metrics.Interval {
			all := []*metrics.Interval{r.Summary().AUCEstimate.Score(metrics.Confidence{})}
			for _, d := range metrics.Definitions() {
				all = append(all, r.Cells(0.3, false).Interval(d, 2, metrics.Confidence{}))
			}
			return all
		}
		same := func(a, b *metrics.Interval) bool { return a == b || a != nil && b != nil && *a == *b }
		if got, want := intervals(scaled.rank(t)), intervals(s.rank(t)); !slices.EqualFunc(got, want, same) {
			t.Fatalf("%v, not %v", got, want)
		}
	})
}

// The values are SciPy's binomtest.
func TestMcNemar(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]float64{{7, 12, 0.359283447265625}, {0, 0, 1}, {0, 6, 0.03125}, {5, 4, 1}, {10, 2, 0.03857421875}} {
		within(t, "p", metrics.McNemar(c[0], c[1]), c[2], 1e-12)
	}
}

func TestABootstrapDrawsWholeClusters(t *testing.T) {
	t.Parallel()
	var positives, negatives metrics.Cases
	for i := range 7 * 20 {
		c := &negatives
		if i/7%2 == 1 {
			c = &positives
		}
		c.Scores = append(c.Scores, float64(i*37%101))
		c.Clusters = append(c.Clusters, uint32(i/7))
	}
	r, _ := metrics.RankCases(positives, negatives)
	replicates, err := r.Bootstrap(t.Context(), metrics.Goal{Aim: metrics.BestYouden}, false, 50, 1, nil)
	if err != nil || len(replicates) != 50 {
		t.Fatal(len(replicates), err)
	}
	for _, round := range replicates {
		if round.InBag.Total() != 140 || math.Mod(round.InBag.Positives(), 7)+math.Mod(round.OutOfBag.Negatives(), 7) != 0 {
			t.Fatalf("a round split a cluster: %+v", round)
		}
	}
}
