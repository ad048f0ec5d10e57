package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// rowsOf writes a file with a line for each number up to n.
func rowsOf(header string, n int, line func(i int) string) string {
	lines := []string{header}
	for i := range n {
		lines = append(lines, line(i))
	}
	return strings.Join(lines, "\n") + "\n"
}

func lacks(t *testing.T, r reply, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(r.body, text) {
			t.Errorf("%q is in %.2000s", text, r.body)
		}
	}
}

func TestRepeatedCasesAreNoMoreEvidence(t *testing.T) {
	t.Parallel()
	s, r := serve(t), rand.New(rand.NewPCG(34, 1))
	var cases []string
	for range 8000 {
		risk, label := r.Float64(), 0
		if r.Float64() < risk {
			label = 1
		}
		cases = append(cases, fmt.Sprintf("%d,%.4f", label, risk))
	}
	file := func(distinct int) string {
		return rowsOf("patient_id,label,score", 8000, func(i int) string { return fmt.Sprint(i%distinct, ",", cases[i%distinct]) })
	}
	s.evaluate("summary=true", "file", file(8000)).want(t, 200, `"kind":"calibrated"`)
	s.evaluate("summary=true", "file", file(500)).want(t, 200, `"kind":"calibration_unknown"`, "times as many")
}

// Each site has 60 alerts that were right, and a few audited misses that stand for 50 each.
func TestAnAuditsFewCasesGiveNoGapAndItsZonesIntervals(t *testing.T) {
	t.Parallel()
	file := "site,label,score,sampling_weight\n"
	for site, missed := range map[string]int{"a": 7, "b": 13} {
		file += strings.Repeat(site+",1,0.9,1\n", 60) + strings.Repeat(site+",1,0.3,50\n", missed) +
			strings.Repeat(site+",0,0.8,1\n", 40) + strings.Repeat(site+",0,0.1,50\n", 90)
	}
	s := serve(t)
	s.evaluate("slice=site", "file", file).want(t, 200, `"too_small":["recall"]`, `"recall":null`, `"code":"small_class"`)
	d := s.save(file, "")
	s.get("/d/"+d.ID+"?threshold=0.5&review_below=0.2").want(t, 200, "misses 0% of positives (95% interval 0% to ")
	s.evaluate("review_below=0.2", "file", file).want(t, 200, `"share_ci":{"positives":[0,0.`)
}

func TestRowsWithNoScoreAreNotCountedAsClusters(t *testing.T) {
	t.Parallel()
	file := rowsOf("patient_id,label,score", 600, func(i int) string {
		if patient := i / 3; patient%2 == 0 && (i%3 > 0 || patient == 0) {
			return fmt.Sprintf("%d,0,", patient)
		}
		return fmt.Sprintf("%d,%d,0.%03d", i/3, i/3%2, i)
	})
	lacks(t, serve(t).evaluate("per_cluster=mean", "file", file).want(t, 200, `"missing":1,`), "uneven_skips", "of the negatives")
}

func TestStackedModelsWithOtherLabelsSaySo(t *testing.T) {
	t.Parallel()
	file := rowsOf("model,id,label,score", 80, func(i int) string {
		return fmt.Sprintf("%c,%d,%d,0.%02d", 'a'+i/40, i%40, (i+i/78)%2, i*7%100)
	})
	lacks(t, serve(t).evaluate("", "file", file).want(t, 200, "but 2 of them have another label"), "No id column")
}

func TestEachLabelsTunedThresholdIsSaidToBeSo(t *testing.T) {
	t.Parallel()
	s, file := serve(t), rowsOf("cat,dog,cat_score,dog_score", 40, func(i int) string {
		return fmt.Sprintf("%d,%d,0.%d%d,0.%d%d", i%2, i/2%2, 3+i%2*2, i%7, 3+i/2%2*2, i%9)
	})
	s.evaluate("task=multilabel&best=f_beta", "file", file).want(t, 200, "Each label’s threshold was chosen on these same rows")
	lacks(t, s.evaluate("task=multilabel", "file", file).want(t, 200), "tuned_on_same_rows")
}

// A hypergeometric sum gives the one-sided p-value of 20 in 100 against 40 in 100. It is doubled, and there are three pairs.
func TestGapsAndRatiosNeedNoLabels(t *testing.T) {
	t.Parallel()
	file := rowsOf("sex,area,score", 300, func(i int) string {
		return fmt.Sprintf("%c,%c,%d", "fmx"[i/100], "ns"[i%2], min(1, max(0, []int{20, 40, 30}[i/100]-i%100)))
	})
	s := serve(t)
	got := s.evaluate("label=none&slice=sex&slice=sex*area&require=slices.sex.lowest_ratio>=0.8&require=slices.sex.gaps.flagged.size<0.3"+
		"&require=slices.sex*area.f,%20n.flagged_ratio>0.4", "file", file)
	wantJSON(t, got, `{"requirements": [{"met": false, "value": 0.5}, {"met": true, "value": 0.2}, {"met": true, "value": 0.5}],
		"models": [{"slices": [{"gaps": {"flagged": {"p_value": 0.009575450477786292}}, "lowest_ratio": 0.5}, {"column": "sex*area"}]}]}`)
	s.evaluate("label=none&slice=sex*aera", "file", file).want(t, 422, `no column \"aera\"`)
}

func TestACrossedSliceIsSealedAndTellsOfBothColumns(t *testing.T) {
	t.Parallel()
	s := serve(t)
	d := s.save(readCase("applicants.csv"), "keep=*")
	s.reader().get("/d/"+d.ID+"?tab=slices&slice=sex*area").want(t, 403)
	s.get("/d/"+d.ID+"?tab=slices&slice=sex*area").want(t, 200, "F, south is flagged 0.318 times as often as M, north")
}

func TestTheCasesThatGotWorseShowTheirOldScores(t *testing.T) {
	t.Parallel()
	before := rowsOf("id,label,score", 100, func(i int) string { return fmt.Sprintf("%d,%d,0.%d", i, i%2, 2+i%2*5) })
	now := strings.NewReplacer("\n7,1,0.7", "\n7,1,0.4", "\n8,0,0.2", "", "\n9,1,0.7", "").Replace(before)
	got := serve(t).evaluate("cell=worse&summary=true", "file", now, "baseline", before).want(t, 200, "on the 98 cases that both have")
	wantJSON(t, got, `{"baseline": {"models": [{"paired_rows": 98}]}, "cases": {"cases": [{"score": 0.4, "baseline_score": 0.7}]}}`)
	out, _, _ := roclab("", "eval", writeFile(t, "now.csv", now), "--baseline", writeFile(t, "before.csv", before), "--cell", "worse", "--csv")
	if want := `line,score,cell,baseline_score,"id","label"` + "\n9,0.4,fn,0.7,7,1\n"; out != want {
		t.Errorf("got %q", out)
	}
}

// Of 100 positives, 85 or fewer is within chance of nine in ten (p = 0.073), and 80 is not (p = 0.002).
func TestAShortfallOnOtherRowsIsJudgedAgainstChance(t *testing.T) {
	t.Parallel()
	s := serve(t)
	judge := func(missed int) reply {
		file := "split,label,score\n" + strings.Repeat("val,1,0.9\nval,0,0.3\ntest,0,0.3\n", 100) +
			strings.Repeat("test,1,0.9\n", 100-missed) + strings.Repeat("test,1,0.1\n", missed)
		return s.call("POST", "/api/v1/evaluate?tune=split=val&where=split=test&best=min_recall&target=0.9&sure=0.95", file, "Accept",
			"text/plain")
	}
	judge(15).want(t, 200, "within chance")
	judge(20).want(t, 200, "more than chance explains")
}

func TestDoubtsReachAPapersPageAndMethods(t *testing.T) {
	t.Parallel()
	file := rowsOf("label,score,ward", 200, func(i int) string { return fmt.Sprintf("%d,0.%02d,w%d", i%2, 90-i%2*30-i%50, i%2+i%3*2) })
	s := serve(t)
	d := s.save(file, "keep=*")
	for _, route := range []string{"/paper", "/paper/methods.txt"} {
		s.get("/d/"+d.ID+route).want(t, 200, "gives the label away", "ranks worse than chance")
	}
}
