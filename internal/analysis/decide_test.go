package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
)

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	values := cmp.Comparer(func(a, b metrics.Value) bool { return math.Abs(float64(a-b)) < 1e-9 || !a.Defined() && !b.Defined() })
	if diff := cmp.Diff(want, got, values, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Errorf("%s: %s", what, diff)
	}
}

func wantWarning(t *testing.T, r *report.JSON, code string, words ...string) {
	t.Helper()
	for _, w := range r.Warnings {
		for i := 0; w.Code == code && i < len(words); i++ {
			if !strings.Contains(w.Message, words[i]) {
				t.Errorf("%q lacks %q", w.Message, words[i])
			}
		}
	}
	if !warns(r, code) {
		t.Errorf("no %s in %v", code, r.Warnings)
	}
}

// Of 100 positives, 76 score high, 10 low and 14 not at all. Of 1,000 negatives, 98 do, 882 and 20.
const withGaps = "label,score,n\n1,0.9,76\n1,0.2,10\n1,,14\n0,0.8,98\n0,0.1,882\n0,NA,20\n"

func TestCasesWithNoScoreAreToldByClass(t *testing.T) {
	t.Parallel()
	r := enginetest.Evaluate(t, withGaps, "", "counts=n")
	wantEqual(t, "the skips", *r.SkippedByClass, analysis.ByClass{Positives: 14, Negatives: 20})
	wantWarning(t, r, "skipped_rows", "14% of the positives and 2% of the negatives")
	wantWarning(t, r, "uneven_skips", "recall is 0.760 and not 0.884", "FPR is 0.118 and not 0.100")

	even := enginetest.Evaluate(t, strings.Replace(withGaps, "NA,20", "NA,160", 1), "", "counts=n")
	if warns(even, "uneven_skips") {
		t.Error(even.Warnings)
	}
}

func TestCasesWithNoScoreStayFlaggedOrCleared(t *testing.T) {
	t.Parallel()
	for options, want := range map[string]report.Cells{
		"missing=clear":                          {TP: 76, FP: 98, FN: 24, TN: 902},
		"missing=clear&threshold=-5":             {TP: 86, FP: 980, FN: 14, TN: 20},
		"missing=flag":                           {TP: 90, FP: 118, FN: 10, TN: 882},
		"missing=flag&threshold=5":               {TP: 14, FP: 20, FN: 86, TN: 980},
		"missing=flag&lower=score":               {TP: 24, FP: 902, FN: 76, TN: 98},
		"missing=clear&lower=score":              {TP: 10, FP: 882, FN: 90, TN: 118},
		"missing=flag&recalibrate=isotonic":      {TP: 90, FP: 20, FN: 10, TN: 980},
		"missing=clear&best=min_recall&target=1": {TP: 86, FP: 98, FN: 14, TN: 902},
	} {
		r := enginetest.Evaluate(t, withGaps, "", "counts=n&"+options)
		wantEqual(t, options, r.Models[0].Point.Cells, want)
		wantEqual(t, options+" skips", [2]int{r.Skipped, r.Models[0].Missing}, [2]int{0, 34})
	}
	wantWarning(t, enginetest.Evaluate(t, withGaps, "", "counts=n&missing=clear&best=min_recall&target=0.9"),
		"unreachable_target", "nearest is 0.860", "no score")

	// The Brier score is of the scores that there are.
	brier := metrics.Value(76*0.01+10*0.64+98*0.64+882*0.01) / 1066
	wantEqual(t, "Brier", enginetest.Evaluate(t, withGaps, "", "counts=n&missing=flag").Models[0].Brier, brier)

	const visits = "patient,label,score\na,1,\na,1,0.9\nb,1,\nb,1,\nc,0,0.2\nc,0,\nd,1,0.3\n"
	merged := enginetest.Evaluate(t, visits, "", "cluster=patient&per_cluster=mean&missing=clear")
	wantEqual(t, "a case from several rows", merged.Models[0].Point.Cells, report.Cells{TP: 1, FN: 2, TN: 1})
}

const twoScales = "label,risk,points,amount\n1,0.9,310,100\n1,0.7,520,20\n0,0.6,480,3\n1,0.4,450,50\n0,0.3,700,7\n1,0.2,650,1\n" +
	"0,0.1,800,9\n"

func TestTwoThresholdsMakeThreeZones(t *testing.T) {
	t.Parallel()
	zone := func(positives, negatives, ofPositives, ofNegatives float64) analysis.Zone {
		return analysis.Zone{
			ByClass: analysis.ByClass{Positives: positives, Negatives: negatives},
			Amounts: &analysis.ByClass{Positives: ofPositives, Negatives: ofNegatives},
		}
	}
	byRisk := analysis.Zones{Clear: zone(1, 2, 1, 16), Review: zone(1, 1, 50, 3), Flag: zone(2, 0, 120, 0)}
	for options, want := range map[string]analysis.Zones{
		"score=risk&review_below=0.3&review_above=0.6":           byRisk,
		"score=risk&review_below=0.3&threshold=0.6":              byRisk,
		"score=risk&max_missed=0.25&best=min_precision&target=1": byRisk,
		"score=points&lower=points&review_below=480&review_above=650": {
			Clear: zone(1, 2, 1, 16), Review: zone(1, 1, 20, 3), Flag: zone(2, 0, 150, 0),
		},
		"score=risk&max_missed=0.5&threshold=0.25": {Clear: zone(1, 1, 1, 9), Review: zone(0, 0, 0, 0), Flag: zone(3, 2, 170, 10)},
	} {
		r := enginetest.Evaluate(t, twoScales, "", "amount=amount&"+options)
		got := r.Models[0].Zones
		for i, own := range []analysis.Zone{got.Clear, got.Review, got.Flag} {
			wanted := []analysis.Zone{want.Clear, want.Review, want.Flag}[i]
			wantEqual(t, options, []any{own.ByClass, own.Amounts, own.Cases}, []any{wanted.ByClass, wanted.Amounts, wanted.Total()})
			if wilson := metrics.Wilson(own.Positives, 4); math.Abs(own.Shares.Positives[1]-wilson[1]) > 1e-9 {
				t.Errorf("%s: the share of positives in zone %d is within %v", options, i, own.Shares.Positives)
			}
		}
		wantEqual(t, options+" is said to cross", warns(r, "crossed_thresholds"), want.Review.Positives == 0)
	}
}

func TestARivalIsComparedAtTheSameShare(t *testing.T) {
	t.Parallel()
	const models = "score=risk&score=points&lower=points"
	r := enginetest.Evaluate(t, twoScales, "", models+"&threshold=0.5")
	wantEqual(t, "the rival", r.Models[1].SameShare.Cells, report.Cells{TP: 2, FP: 1, FN: 2, TN: 2})
	wantWarning(t, r, "threshold_out_of_range", `"points", which run from 310 to 800`)
	wantWarning(t, enginetest.Evaluate(t, twoScales, "", models+"&cutoff=500"), "threshold_out_of_range", `"risk"`)
	if atGoal := enginetest.Evaluate(t, twoScales, "", models+"&best=min_recall&target=1"); warns(atGoal, "threshold_out_of_range") {
		t.Error(atGoal.Warnings)
	}
	wantWarning(t, enginetest.Evaluate(t, "label,score\n1,0.9\n0,0.1\n", "label,score\n1,90\n0,10\n", ""), "threshold_out_of_range",
		"baseline")
}

func TestLeastCostAtAPrevalenceIsMinDCF(t *testing.T) {
	t.Parallel()
	// Flagging the top two misses half, and costs 10 × 0.01 × ½. Flagging none costs 0.1, and one false alarm 0.33.
	point := enginetest.Evaluate(t, twoScales, "", "score=risk&best=cost&cost_fn=10&prevalence=0.01").Models[0].Point
	wantEqual(t, "the cut", point.Cells, report.Cells{TP: 2, FN: 2, TN: 3})
	wantEqual(t, "the costs", [2]metrics.Value{point.AtPrevalence.Cost, point.AtPrevalence.DCF}, [2]metrics.Value{0.05, 0.5})
}

func TestScoreBandsByHand(t *testing.T) {
	t.Parallel()
	open := metrics.Undefined()
	const then = "label,risk\n1,0.8\n0,0.5\n0,0.3\n0,0.2\n"
	r := enginetest.Evaluate(t, twoScales, then, "score=risk&bands=0.6, 0.3")
	wantEqual(t, "the bands", r.Models[0].Bands, []report.Band{
		{From: 0.6, To: open, Cases: 3, Positives: 2, PositiveRate: 2. / 3, MeanScore: 2.2 / 3, Capture: 0.5, Lift: 7. / 6},
		{From: 0.3, To: 0.6, Cases: 2, Positives: 1, PositiveRate: 0.5, MeanScore: 0.35, Capture: 0.75, Lift: 7. / 8},
		{From: open, To: 0.3, Cases: 2, Positives: 1, PositiveRate: 0.5, MeanScore: 0.15, Capture: 1, Lift: 7. / 8},
	})
	term := func(now, then float64) metrics.Value { return metrics.Value((now - then) * math.Log(now/then)) }
	wantEqual(t, "PSI", r.Baseline.Models[0].PSI, term(3./7, 0.25)+term(2./7, 0.5)+term(2./7, 0.25))

	hundred := rowsOf("label,score", 100, func(i int, _ *rand.Rand) []any { return []any{i % 2, i} })
	for _, options := range []string{"bands=deciles", "bands=deciles&lower=score"} {
		var sizes []float64
		for _, band := range enginetest.Evaluate(t, hundred, "", options).Models[0].Bands {
			sizes = append(sizes, band.Cases)
		}
		wantEqual(t, options, fmt.Sprint(sizes), "[10 10 10 10 10 10 10 10 10 10]")
	}
}

func TestRecalibrationSaysWhereItWasFitted(t *testing.T) {
	t.Parallel()
	r := enginetest.Evaluate(t, twoScales, twoScales, "score=points&lower=points&recalibrate=isotonic")
	wantWarning(t, r, "tuned_on_same_rows", "fitted on 7")
	m := r.Models[0]
	wantEqual(t, "the knots", m.Recalibration.Knots, []metrics.Knot{{310, 1}, {450, 1}, {480, 2. / 3}, {650, 2. / 3}, {700, 0}, {800, 0}})
	wantEqual(t, "the Brier score", m.Brier, (2./9+4./9)/7)
	wantEqual(t, "the baseline, under the same map", r.Baseline.Models[0].Point.Cells, m.Point.Cells)
}

func TestOnlyAPromiseSaysAtLeast(t *testing.T) {
	t.Parallel()
	source := enginetest.Read(t, rowsOf("label,score", 400, func(i int, random *rand.Rand) []any {
		return []any{i % 2, random.NormFloat64() + 3*float64(i%2)}
	}), "")
	for view, isPromised := range map[string]bool{
		"best=min_recall&target=0.9": false, "best=min_precision&target=0.9": false, "best=max_fpr&target=0.1": false, "max_missed=0.1": false,
		"best=min_recall&target=0.999&sure=0.95": false, "best=min_recall&target=0.9&sure=0.95&threshold=3": false,
		"best=min_recall&target=0.9&sure=0.95": true, "best=min_precision&target=0.9&sure=0.95": true, "max_missed=0.1&sure=0.9": true,
	} {
		r := enginetest.Report(t, enginetest.Open(t, source, nil, view))
		text, targets := r.Text(i18n.English), report.RuleOf(i18n.English, r.Results, r.Focus).Targets
		if !r.View.Threshold.Defined() {
			wantEqual(t, view+" says so", strings.Contains(text, "at least") || strings.Contains(text, "at most"), isPromised)
			wantEqual(t, view+" gives a range", strings.Contains(text, "On new cases, expect"), !isPromised)
		}
		wantEqual(t, view+" has a promise in its rule", len(targets) > 0 && targets[0].Sure != nil, isPromised)
	}
}
