package web

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

var notANumber = regexp.MustCompile(`\b(Inf|NaN)\b`)

func TestNumbersAtTheLimitsGiveNoFailureAndNoInfinity(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(from string) string {
		words := strings.Fields(from)
		return words[random.IntN(len(words))]
	}
	scales := []string{"0 5e-324 1e-323 9.68e-321 9.69e-321 2e-308", "-1.7e308 1.7e308 1e308 -1e300 0", "0.1 0.2 0.8 0.9", "0 5e-324 0.5 1"}
	for round := range 60 {
		scores, file := scales[round%len(scales)], "label,score,other_score,w,money,site\n"
		for row := range 4 + random.IntN(12) {
			const extremes = "1e100 1e-100 1e100 1e-100 1"
			file += fmt.Sprintf("%d,%s,%s,%s,%s,%s\n", row%2, pick(scores), pick(scores), pick(extremes), pick(extremes), pick("a b"))
		}
		d := save(t, site, "keep=*&"+pick("weight=w weight=w&amount=money amount=money"), file)
		for range 4 {
			view := "?key=" + d.RowsKey + "&slice=site&calibration=true&bands=deciles&" +
				pick("recalibrate=isotonic recalibrate=logistic prevalence=0.01 partial_fpr=0.1") + "&" +
				pick("best=mcc best=cost best=min_recall&target=0.5 max_missed=0.2 best=youden&bootstrap=20 threshold=0.5")
			view += "&tab=" + pick("cut certainty useful models views curves slices export")
			for _, path := range []string{"", "/report.json", "/report.html", "/thresholds.csv", "/chart/summary.svg", "/paper/table.csv"} {
				reply := call(site, "GET", "/d/"+d.ID+path+view, "")
				body := reply.Body.String()
				if at := notANumber.FindStringIndex(body); at != nil {
					t.Fatalf("%s%s has …%s of\n%s", path, view, body[max(0, at[0]-200):at[1]], file)
				} else if reply.Code >= 500 {
					t.Fatalf("%s%s gives %d for\n%s", path, view, reply.Code, file)
				}
			}
		}
	}
}

func TestAReportsFormFollowsTheAcceptHeader(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	for accept, want := range map[string]string{
		"text/markdown; charset=utf-8": "text/markdown", "text/plain;q=0.5, text/markdown": "text/markdown", "Text/Plain": "text/plain",
		"application/json, text/plain, */*": "application/json", "*/*": "application/json", "": "application/json",
		"text/html,application/xml;q=0.9,*/*;q=0.8": "application/json",
	} {
		reply := call(site, "POST", "/api/v1/evaluate", smallFile, "Accept", accept)
		if got := reply.Header().Get("Content-Type"); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s", accept, got)
		}
	}
}
