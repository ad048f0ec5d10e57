package metrics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func closeTo(got, want, tolerance float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= tolerance*math.Abs(want)+1e-300
}

// The ends are SciPy's beta.ppf.
func TestExactIntervalsHoldFromTwoCasesToATrillion(t *testing.T) {
	t.Parallel()
	for _, c := range [][4]float64{
		{1, 2, 0.0025031328369998335, 0.9974968671630001}, {45, 50, 0.7419502711835912, 0.9777821851924495},
		{3, 1e6, 3.378636695156396e-07, 1.0977433709098371e-05}, {3, 1e12, 3.37863388728014e-13, 1.0977477495285978e-11},
		{9000, 2e7, 0.0004378783402269372, 0.0004623599516733248}, {9000, 9e6, 0.000973070160922792, 0.0010274587939594203},
		{11000, 23000, 0.4697601224983815, 0.4867706394692496}, {20000, 1e12, 1.9637601203521935e-08, 2.0367164480781416e-08},
		{4e11, 1e12, 0.3999987381064855, 0.4000012618944673},
	} {
		if got := (Confidence{Level: 0.99, Exact: true}).Rate(c[0], c[1]); !closeTo(got[0], c[2], 1e-7) || !closeTo(got[1], c[3], 1e-7) {
			t.Errorf("%v of %v: %v, want %v", c[0], c[1], *got, c[2:])
		}
	}
}

func tiedScores(random *rand.Rand, shift int) []float64 {
	scores := make([]float64, 2+random.IntN(15))
	for i := range scores {
		scores[i] = float64(1+random.IntN(7)+shift) / 10
	}
	return scores
}

func TestKSEqualErrorsAndTheAUCsTestMeetTheirDefinitions(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(15, 1))
	for range 300 {
		pos, neg := tiedScores(random, random.IntN(3)), tiedScores(random, 0)
		r, _ := Rank(pos, neg)
		share := func(scores []float64, cut float64) float64 {
			return float64(len(slices.DeleteFunc(slices.Clone(scores), func(x float64) bool { return x <= cut }))) / float64(len(scores))
		}
		ks, eer, lastFPR, lastGap := 0.0, math.NaN(), 0.0, -1.0
		for cut := 0.95; cut > 0; cut -= 0.1 {
			fpr, tpr := share(neg, cut), share(pos, cut)
			gap := fpr - (1 - tpr)
			ks = max(ks, math.Abs(tpr-fpr))
			if gap >= -1e-12 && math.IsNaN(eer) {
				eer = lastFPR + (fpr-lastFPR)*-lastGap/(gap-lastGap)
			}
			lastFPR, lastGap = fpr, gap
		}
		// Under the null hypothesis the positives' rank sum is that of a sample drawn without replacement.
		all := slices.Concat(pos, neg)
		p, n, sum, squares := float64(len(pos)), float64(len(neg)), 0.0, 0.0
		for i, x := range all {
			centred := 0.0
			for _, other := range all {
				centred += Outranks(x, other) - 0.5
			}
			squares += centred * centred
			if i < len(pos) {
				sum += centred
			}
		}
		test := math.Erfc(math.Abs(sum) / math.Sqrt(2*p*n*squares/((p+n)*(p+n-1))))
		if s := r.Summary(); math.Abs(float64(s.KS)-ks) > 1e-9 || math.Abs(float64(s.EER)-eer) > 1e-9 || !closeTo(float64(s.P), test, 1e-9) {
			t.Fatalf("%v against %v: KS %v, EER %v, p %v; want %v, %v, %v", pos, neg, s.KS, s.EER, s.P, ks, eer, test)
		}
	}
}

// With two distinct scores the regression fits both exactly, so the slope is a ratio of differences in log-odds.
func TestCalibrationOfTwoScoresByHand(t *testing.T) {
	t.Parallel()
	r, _ := RankCounted(Cases{Scores: []float64{0.2, 0.8}, Weights: []float64{1, 2}},
		Cases{Scores: []float64{0.2, 0.8}, Weights: []float64{2, 1}})
	if fit := r.FitCalibration(); fit == nil || math.Abs(fit.Intercept) > 1e-9 || !closeTo(fit.Slope, 0.5, 1e-9) {
		t.Errorf("%+v, want 0 and ln 2 / ln 4", fit)
	}
	for _, scores := range [][2][]float64{{{0.6, 0.7}, {0.1, 0.6}}, {{0.2, 1}, {0.1, 0.6}}} {
		if r, _ := Rank(scores[0], scores[1]); r.FitCalibration() != nil {
			t.Errorf("%v has a fit", scores)
		}
	}
}

func TestRoundedCountsKeepTheirTotal(t *testing.T) {
	t.Parallel()
	if got := (Counts{TP: 0.5, FN: 0, FP: 999.5, TN: 0}).Rounded(); got != (Counts{TP: 1, FP: 999}) {
		t.Errorf("%+v", got)
	}
}
