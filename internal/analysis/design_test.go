package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
)

// rowsOf writes a file, given its header and each row's cells.
func rowsOf(header string, rows int, cells func(i int, random *rand.Rand) []any) string {
	random, lines := rand.New(rand.NewPCG(7, 22)), []string{header}
	for i := range rows {
		lines = append(lines, strings.ReplaceAll(strings.TrimSpace(fmt.Sprintln(cells(i, random)...)), " ", ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

func warns(r *report.JSON, code string) bool {
	return slices.ContainsFunc(r.Warnings, func(w report.Warning) bool { return w.Code == code })
}

func TestWhichColumnIsTakenForClusters(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		why, columns, options string
		cells                 func(i int) []any
		column, warning       string
		clusters              int
	}{
		{"ids that never repeat", "id", "", func(i int) []any { return []any{i * 7919 % 2411} }, "", "", 0},
		{"repeats that start past the first rows", "id", "", func(i int) []any { return []any{i % 1200} }, "id", "", 1200},
		{"ids far apart", "mrn", "", func(i int) []any { return []any{i % 50 * 1_000_003} }, "mrn", "", 50},
		{"the id with the fewest values", "image_id,PatientID", "", func(i int) []any { return []any{i / 2, i / 20} }, "PatientID", "", 120},
		{"ids that differ in case", "user", "", func(i int) []any { return []any{fmt.Sprint("aA"[i%2:][:1], i%20/2)} }, "user", "", 20},
		{"blanks, each alone", "user", "", func(i int) []any { return []any{[]any{i % 20, "NA"}[i%2]} }, "user", "", 1210},
		{"too few values", "patient", "", func(i int) []any { return []any{i % 7} }, "", "few_ids", 0},
		{"too few clusters", "site", "cluster=site&score=score", func(i int) []any { return []any{i % 3} }, "site", "few_clusters", 3},
		{"a filter that leaves few", "user", "where=user<6", func(i int) []any { return []any{i % 41} }, "user", "", 6},
		{"tidymodels' folds", "id", "", func(i int) []any { return []any{fmt.Sprintf("Fold%02d", i%11)} }, "", "", 0},
		{"a model's id", "run_id", "", func(i int) []any { return []any{i % 21} }, "", "", 0},
	} {
		file := rowsOf("label,score,"+c.columns, 2400, func(i int, random *rand.Rand) []any {
			return append([]any{random.IntN(2), random.Float64()}, c.cells(i)...)
		})
		r := enginetest.Evaluate(t, file, "", c.options)
		var got report.Cluster
		if r.Cluster != nil {
			got = *r.Cluster
		}
		if got.Column != c.column || got.Clusters != c.clusters || c.warning != "" && !warns(r, c.warning) {
			t.Errorf("%s: %+v, %v", c.why, got, r.Warnings)
		}
		if hasNone := r.Models[0].AUCInterval == nil && r.Models[0].Point.Intervals["f1"] == nil; hasNone != (c.warning == "few_clusters") {
			t.Errorf("%s: the AUC's interval is %v", c.why, r.Models[0].AUCInterval)
		}
	}
}

func TestBookkeepingIsNoModelAndABodysWeightIsNoWeight(t *testing.T) {
	t.Parallel()
	file := rowsOf("y,crp,repeat,fold,epoch,seed,latency_ms,prompt_tokens,n_tokens", 50, func(i int, random *rand.Rand) []any {
		return []any{i % 2, random.Float64(), i % 3, i % 5, i % 7, i % 4, 90 * random.Float64(), random.IntN(900), random.IntN(90)}
	})
	if r := enginetest.Evaluate(t, file, "", ""); len(r.Models) != 1 || r.Models[0].Name != "crp" {
		t.Errorf("the models are %v", r.Models)
	}
	for name, isUsed := range map[string]bool{"sample_weight": true, "IPW": true, "weight": false, "wt": false} {
		file := "label,score," + name + "\n1,0.9,3\n0,0.2,5\n1,0.1,2\n0,0.4,2\n"
		r := enginetest.Evaluate(t, file, "", "")
		if (r.Weight == name) != isUsed || warns(r, "unused_weight") == isUsed {
			t.Errorf("%s: weight %q, %v", name, r.Weight, r.Warnings)
		}
		if r := enginetest.Evaluate(t, file, "", "weight=none"); r.Weight != "" || warns(r, "unused_weight") {
			t.Errorf("%s, turned off: weight %q, %v", name, r.Weight, r.Warnings)
		}
	}
}

func TestOneCaseFromSeveralRowsEqualsAFileOfThoseCases(t *testing.T) {
	t.Parallel()
	const rows = "who,label,score,w\na,0,0.25,1\nb,1,0.5,2\na,0,0.75,3\nc,0,0.125,1\nb,0,0.25,2\nd,1,0.625,1\nc,0,0.375,1\ne,1,0.375,4\n"
	for how, cases := range map[string]string{
		"mean": "0,0.5,2\n1,0.375,2\n0,0.25,1\n1,0.625,1\n1,0.375,4\n",
		"max":  "0,0.75,2\n1,0.5,2\n0,0.375,1\n1,0.625,1\n1,0.375,4\n",
		"min":  "0,0.25,2\n1,0.25,2\n0,0.125,1\n1,0.625,1\n1,0.375,4\n",
	} {
		got := enginetest.Evaluate(t, rows, "", "weight=w&cluster=who&per_cluster="+how)
		want := enginetest.Evaluate(t, "label,score,w\n"+cases, "", "weight=w")
		if a, b := must(report.Marshal(got.Models)), must(report.Marshal(want.Models)); string(a) != string(b) || !warns(got, "mixed_labels") {
			t.Errorf("by the %s:\n%s\n%s\n%v", how, a, b, got.Warnings)
		}
	}
	const votes = "who,label,p_a,p_b,p_c\nx,a,0.4,0.6,0\nx,a,1,0,0\ny,b,0.6,0.4,0\ny,b,0.5,0.2,0.3\nz,c,0,0,1\n"
	matrix := enginetest.Evaluate(t, votes, "", "task=multiclass&cluster=who&per_cluster=mean").MultiClass.Matrix
	if got := fmt.Sprint(matrix); got != "[[1 0 0] [1 0 0] [0 0 1]]" {
		t.Errorf("the matrix of cases is %s", got)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPoolingIsSaidToMisleadOnlyWhereFoldsHaveTheirOwnScales(t *testing.T) {
	t.Parallel()
	for drift, isWanted := range map[float64]bool{0: false, 1.5: true} {
		for seed := range 20 {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			file := rowsOf("fold,label,score", 300, func(i int, _ *rand.Rand) []any {
				label := random.IntN(2)
				return []any{i % 5, label, 1.5*float64(label) + random.NormFloat64() + drift*float64(i%5)}
			})
			if r := enginetest.Evaluate(t, file, "", ""); warns(r, "pooled_folds") != isWanted || r.Models[0].Folds.Count != 5 {
				t.Errorf("a drift of %v, seed %d: %v", drift, seed, r.Warnings)
			}
		}
	}
}

// Stacked repeats of a cross-validation have no id that matches their rows one to one.
func TestStackedModelsThatShareClustersAreComparedAsColumnsAre(t *testing.T) {
	t.Parallel()
	stacked := "model,id,label,score\n"
	wide := rowsOf("id,label,score_a,score_b", 200, func(i int, random *rand.Rand) []any {
		id, a := i%40, float64(i%2)+random.NormFloat64()
		b := a + random.NormFloat64()
		stacked += fmt.Sprintf("a,%d,%d,%v\nb,%d,%d,%v\n", id, i%2, a, id, i%2, b)
		return []any{id, i % 2, a, b}
	})
	want, got := enginetest.Evaluate(t, wide, "", ""), enginetest.Evaluate(t, stacked, "", "model_column=model")
	if math.Abs(float64(got.Comparisons[0].Error-want.Comparisons[0].Error)) > 1e-12 || warns(got, "unpaired_models") {
		t.Errorf("%+v, not %+v; %v", got.Comparisons, want.Comparisons, got.Warnings)
	}
}

func spotsOf(t *testing.T, file, options string) *report.WeakSpots {
	return enginetest.Evaluate(t, file, "", "weak_spots=true&"+options).WeakSpots
}

func TestWeakSpotsAreWorthReading(t *testing.T) {
	t.Parallel()
	file := rowsOf("label,score,country,verdict_2,rating,correct", 20_000, func(i int, random *rand.Rand) []any {
		country, label, gap := []string{"DE", "FR", "BR", "US"}[i%4], 0, 1.6
		if country == "BR" {
			gap = 0.55
		}
		score := random.NormFloat64()
		if random.Float64() < 0.02 {
			label, score = 1, score+gap
		}
		rating := max(1, min(5, math.Round(3+score+0.5*random.NormFloat64())))
		return []any{label, score, country, score > 2, rating, score > 4 == (label == 1)}
	})
	found := spotsOf(t, file, "label=label&score=score&threshold=4")
	if len(found.Spots) != 1 || found.Spots[0].Metric != "auc" || found.Spots[0].Where[0] != "country=BR" {
		t.Fatalf("the spots are %+v", found.Spots)
	}
	if spot := found.Spots[0]; math.Abs(spot.Value-0.65) > 0.06 || math.Abs(spot.Rest-0.87) > 0.03 {
		t.Errorf("the spot is %+v", spot)
	}
	if !slices.Equal(found.Restating, []string{"verdict_2", "rating"}) || !slices.Equal(found.Columns, []string{"country"}) {
		t.Errorf("it searched %q, and passed over %q", found.Columns, found.Restating)
	}
}

func TestASiteOnAnotherScaleIsAWeakSpotAndNoVerdict(t *testing.T) {
	t.Parallel()
	file := rowsOf("label,score,site", 2000, func(i int, random *rand.Rand) []any {
		label := random.IntN(2)
		return []any{label, float64(label) + random.NormFloat64() + float64(50*(i%2)), "NS"[i%2:][:1]}
	})
	if found := spotsOf(t, file, "threshold=0.5"); len(found.Spots) == 0 || found.Spots[0].Where[0] != "site=S" {
		t.Errorf("%+v", found)
	}
}

func TestAWeakSpotNeedsManyClustersAndIsFoundInThem(t *testing.T) {
	t.Parallel()
	file := rowsOf("patient_id,label,score,scanner,ward", 4000, func(i int, random *rand.Rand) []any {
		id, scanner, ward := i/10, "new", "main"
		score := float64(id%2)*2.5 + random.NormFloat64()
		if id%10 < 2 {
			scanner, score = "old", score-1.5
		}
		if id == 7 {
			ward, score = "annex", -9
		}
		return []any{id, id % 2, score, scanner, ward}
	})
	found := spotsOf(t, file, "threshold=1.25")
	if len(found.Spots) == 0 || found.Spots[0].Where[0] != "scanner=old" || strings.Contains(fmt.Sprint(found.Spots), "ward=annex") {
		t.Errorf("the spots are %+v", found.Spots)
	}
	if plain := spotsOf(t, file, "threshold=1.25&cluster=none"); !strings.Contains(fmt.Sprint(plain.Spots), "ward=annex") {
		t.Errorf("taken as independent, the one patient should stand out: %+v", plain.Spots)
	}
}

// The interval of a difference in a rate has a closed form, from the cases that changed.
func TestRequirementsTestADifferenceAgainstABaselineOrARival(t *testing.T) {
	t.Parallel()
	const positives, better, worse = 100.0, 15.0, 5.0
	scores := func(i int) (now, then float64) {
		switch {
		case i < better:
			return 0.9, 0.1
		case i < better+worse:
			return 0.1, 0.9
		}
		return 0.7, 0.7
	}
	file := func(header string, pick func(now, then float64) []any) string {
		return rowsOf(header, 160, func(i int, _ *rand.Rand) []any { return append([]any{i, i < positives}, pick(scores(i))...) })
	}
	now := file("id,label,score", func(now, _ float64) []any { return []any{now} })
	then := file("id,label,score", func(_, then float64) []any { return []any{then} })
	both := file("id,label,score,old.score", func(now, then float64) []any { return []any{now, then} })

	gain := (better - worse) / positives
	variance := ((better+worse)/positives - gain*gain) / (positives - 1)
	step := 95.5 / 101 / 101 // of one more miss, with half a case added to each cell
	want := gain - 1.959964*math.Sqrt(variance+step*step)
	for _, r := range []*report.JSON{
		enginetest.Evaluate(t, now, then, "require=recall_difference_ci.low>0&require=recall_difference>0"),
		enginetest.Evaluate(t, both, "", "require=against.old.score.recall_difference_ci.low>0&require=against.old.score.recall_difference>0"),
	} {
		low, difference := r.Requirements[0], r.Requirements[1]
		if math.Abs(float64(low.Value)-want) > 1e-5 || !low.Met || math.Abs(float64(difference.Value)-gain) > 1e-12 {
			t.Errorf("%+v, not %v and %v", r.Requirements, want, gain)
		}
	}
	r := enginetest.Evaluate(t, now, then, "cell=worse&require=baseline.changed.worse<=5&require=brier_difference_ci.high<1")
	if r.Cases.Total != worse || *r.Cases.Cases[0].Line != better+2 || r.Requirements.Unmet() != nil {
		t.Errorf("%+v, %+v", r.Cases, r.Requirements)
	}
	shorter := then[:strings.LastIndex(then, "140,")]
	r = enginetest.Evaluate(t, now, shorter, "require=baseline.changed.worse<=5")
	if !warns(r, "unpaired_baseline") || r.Requirements[0].Met {
		t.Errorf("an eighth of the rows are missing: %v, %+v", r.Warnings, r.Requirements)
	}
}

// Three classes of equal size, in clusters of five. Each model is right with a chance that its cluster sets.
func TestManyClassesIntervalsHold_Long(t *testing.T) {
	t.Parallel()
	const accuracy = 0.75 // and by symmetry every recall, precision and F1
	held, rejected := make([]int, 4), make([]int, 2)
	for seed := range *samples {
		random := rand.New(rand.NewPCG(uint64(seed), 3))
		files := [2]string{"case_id,user,label,predicted\n", "case_id,user,label,predicted\n"}
		for user := range 80 {
			truth, chance := random.IntN(3), accuracy+(random.Float64()-0.5)/2
			for i := range 10 {
				predicted := truth
				if random.Float64() > chance {
					predicted = (truth + 1 + random.IntN(2)) % 3
				}
				files[i%2] += fmt.Sprintf("%d,%d,c%d,c%d\n", 5*user+i/2, user, truth, predicted)
			}
		}
		const rules = "require=macro.f1_difference_ci.low>0&require=macro.f1_difference_ci.high<0"
		r := enginetest.Evaluate(t, files[0], files[1], "task=multiclass&"+rules)
		all, first := r.MultiClass.Intervals, r.MultiClass.Classes[0]
		for i, ends := range []*metrics.Interval{all["accuracy"], all["balanced_accuracy"], all["macro_f1"], first.Intervals["f1"]} {
			if ends[0] <= accuracy && accuracy <= ends[1] {
				held[i]++
			}
		}
		for i, rejects := range []bool{len(r.Requirements.Unmet()) < 2, r.Baseline.Changed.P <= 0.05} {
			if rejects {
				rejected[i]++
			}
		}
	}
	for i, name := range []string{"accuracy", "balanced accuracy", "macro F1", "a class's F1"} {
		t.Log(name, wantShare(t, name, held[i], 0.92, 0.99))
	}
	for i, name := range []string{"a change in macro F1", "cases changed"} {
		t.Log(name, wantShare(t, name, rejected[i], 0.02, 0.07))
	}
}

// Scores that are the true risks have an intercept of 0 and a slope of 1, however the rows cluster.
func TestCalibrationIntervalsHold(t *testing.T) {
	t.Parallel()
	var intercept, slope record
	for seed := range *samples {
		random := rand.New(rand.NewPCG(uint64(seed), 4))
		var risk, label any
		file := rowsOf("user,label,score", 600, func(i int, _ *rand.Rand) []any {
			if i%4 == 0 {
				chance := 1 / (1 + math.Exp(-1.5*random.NormFloat64()))
				risk, label = chance, random.Float64() < chance
			}
			return []any{i / 4, label, risk}
		})
		m := enginetest.Report(t, enginetest.Open(t, enginetest.Read(t, file, ""), nil, ""), report.WithFit).Focus
		intercept.add(m.Intercept, 0)
		slope.add(m.Slope, 1)
	}
	t.Log(wantShare(t, "the intercept", intercept.held, 0.92, 0.99), wantShare(t, "the slope", slope.held, 0.92, 0.99))
}
