package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// In ten.csv the AUC is 0.7 by hand, and the threshold 0.5 catches 3 of 5.
func TestRequirementsDecideTheExitStatus(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string]int{
		"auc>=0.7": 0, "auc > 0.7": 3, "AUC≤70%": 0, "recall=3/5": 0, "point.recall!=0.6": 3, "fn<3": 0, "auc_ci.low>=0.7": 3,
		"intervals.recall.high>0.8": 0,
		"partial_auc<2":             3, "partial_auc!=2": 3, "auc": 1, "auc>=high": 1, "acu>0": 1, "name=1": 1, "auc_difference>0": 1,
	} {
		stdout, stderr, exit := roclab("", "eval", caseFile("ten.csv"), "--require", rule)
		if exit != want || strings.Contains(stdout, "Average precision") != (want != 1) || (stderr == "") != (want == 0) {
			t.Errorf("%s exits with %d, want %d\n%s%s", rule, exit, want, stdout, stderr)
		}
	}
}

func TestOneRunGatesAndWritesEachForm(t *testing.T) {
	t.Parallel()
	markdown, html := filepath.Join(t.TempDir(), "summary.md"), filepath.Join(t.TempDir(), "report.html")
	stdout, stderr, exit := roclab("", "eval", "--json", "--markdown", markdown, caseFile("payments.parquet"), "--html="+html, "--label",
		"is_fraud", "--baseline", caseFile("last-year.csv"), "--require", "auc_difference>=-0.01", "--require", "recall>=0.7", "--require",
		"baseline.ks<0.2")
	want := `{"requirements": [{"value": -0.04028621820252676, "met": false}, {"met": true}, {"value": 0.12916666666666665, "met": true}]}` // by pROC and SciPy
	if found := departures("", decode[any](want), decode[any](stdout)); exit != 3 || found != nil ||
		!strings.Contains(stderr, "auc_difference>=-0.01 is not met") {
		t.Errorf("exit %d, %q, %s", exit, found, stderr)
	}
	reply{
		body: string(must(os.ReadFile(markdown))),
	}.want(t, 0, "### ❌ payments.parquet", `| auc\_difference\>=-0.01 | NOT MET | −0.04029 |`, "<details>")
	reply{body: string(must(os.ReadFile(html)))}.want(t, 0, "Against last-year.csv", "too few cases to rule out a weak spot")
	if _, stderr, exit := roclab("", "eval", caseFile("ten.csv"), "--json", "--html"); exit != 1 || !strings.Contains(stderr, "only one") {
		t.Errorf("exit %d: %s", exit, stderr)
	}
	if _, stderr, exit := roclab("", "eval", caseFile("ten.csv"), "--baseline", "nowhere.csv"); exit != 1 ||
		!strings.Contains(stderr, "nowhere.csv") {
		t.Errorf("exit %d: %s", exit, stderr)
	}
}

func TestTheCommandLineWritesThePagesReport(t *testing.T) {
	t.Parallel()
	s := serve(t)
	old := s.save(readCase("last-year.csv"), "label=is_fraud&keep=*&name=last-year.csv").ID
	id := s.save(readCase("payments.csv"), "label=is_fraud&keep=*&name=payments.csv").ID
	options := []string{
		"where=split=test",
		"tune=split=val",
		"best=value",
		"amount=amount",
		"cost_review=25",
		"slice=paid_at",
		"slice=country",
		"cell=fp",
		"axis=rank",
		"require=auc>0.5",
	}
	flags := []string{"eval", caseFile("payments.csv"), "--html", "--label=is_fraud", "--baseline", caseFile("last-year.csv")}
	for _, option := range options {
		flags = append(flags, "--"+strings.Replace(option, "cost_", "cost-", 1))
	}
	written, stderr, exit := roclab("", flags...)
	served := parse(s.get("/d/"+id+"/report.html?baseline="+old+"&"+strings.Join(options, "&")).want(t, 200))
	if link := served.Find("a").Remove(); link.Length() != 1 || !strings.Contains(link.AttrOr("href", ""), "tune=") {
		t.Errorf("its links are %q", link.Text())
	}
	page := parse(reply{body: written})
	if exit != 0 || strings.TrimSpace(page.Text()) != strings.TrimSpace(served.Text()) {
		t.Errorf("exit %d, %s\nwritten: %s\nserved: %s", exit, stderr, page.Find("main").Text(), served.Find("main").Text())
	}
	if page.Find("script, link, img, [src], [href], form").Length() > 0 || page.Find("svg[role=img]").Length() != 6 {
		t.Error("it needs something else, or lacks a figure")
	}
	for _, text := range []string{"191 of 600 rows, where split = test", "chosen on the 200 rows where split = val", "Fisher’s exact test",
		"too few cases to rule out a weak spot", "T0180"} {
		wantText(t, page, "main", text)
	}
}
