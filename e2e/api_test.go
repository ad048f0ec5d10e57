package e2e

import (
	"regexp"
	"strings"
	"testing"
)

func TestADeletedDatasetIsGoneEverywhereAtOnce(t *testing.T) {
	t.Parallel()
	s := serve(t, "--log-level", "debug")
	d := s.save(readCase("clean.csv"), "")
	image := "/d/" + d.ID + "/chart/roc.png?threshold=0.411"
	tag := s.get(image).want(t, 200).header.Get("ETag")
	s.get(image, "If-None-Match", tag).want(t, 304)
	s.get(image+"1", "If-None-Match", tag).want(t, 200)

	route, drag := "/api/v1/datasets/"+d.ID, "/live/d/"+d.ID+"/moved?threshold=0.3"
	s.get(drag).want(t, 200)
	s.call("DELETE", route, "").want(t, 403, "Bearer")
	s.call("DELETE", route, "", "Authorization", "Bearer "+d.ID).want(t, 403)
	s.call("DELETE", "/api/v1/datasets/sample-tumours", "", "Authorization", "Bearer x").want(t, 403)
	s.call("DELETE", route, "", "Authorization", "Bearer "+d.Token).want(t, 204)
	for gone, contentType := range map[string]string{
		image: "image/png", "/d/" + d.ID + "/chart/summary.svg": "image/svg", "/d/" + d.ID: "text/html", "/embed/d/" + d.ID: "text/html",
		drag: "application/problem+json", route + "/point": "application/problem+json",
		"/d/" + d.ID + "/thresholds.csv": "application/problem+json",
	} {
		if got := s.get(gone, "If-None-Match", tag).want(t, 404).header.Get("Content-Type"); !strings.HasPrefix(got, contentType) {
			t.Errorf("%s is %s", gone, got)
		}
	}
	s.get("/metrics").want(t, 200, `roclab_request_duration_seconds_count{route="/api/v1/datasets/:id",status="204"} 1`)
	if log := s.log.String(); regexp.MustCompile(d.ID+"|"+d.Token+`|0\.411\b`).MatchString(log) ||
		!strings.Contains(log, "dataset="+d.ID[:6]) {
		t.Errorf("the log holds too much or too little:\n%s", log)
	}
}

func TestReadOnlyAndSizeLimits(t *testing.T) {
	t.Parallel()
	s := serve(t, "--max-upload", "2MiB", "--max-store", "1MB")
	d := s.save(syntheticRows(100_000), "")
	s.call("POST", "/api/v1/datasets", syntheticRows(100_000)).want(t, 507, "store_full")
	s.call("POST", "/api/v1/evaluate", syntheticRows(200_000)).want(t, 413, "2 MiB")
	s.call("POST", "/api/v1/evaluate", readCase("many.csv.gz")).want(t, 200)

	s.kill()
	s.flags = []string{"--read-only"}
	s.start().get(d.report()).want(t, 200, `"rows":100000`)
	s.call("POST", "/api/v1/datasets", readCase("ten.csv")).want(t, 403, "read-only")
	s.call("DELETE", "/api/v1/datasets/"+d.ID, "", "Authorization", "Bearer "+d.Token).want(t, 403, "read-only")
	s.get("/upload").want(t, 200, "read-only")
}

func TestEvalPrintsTheAPIsReport(t *testing.T) {
	t.Parallel()
	want := serve(t).call("POST", "/api/v1/evaluate?weight=w&group=site&best=cost&cost_fn=5&prevalence=0.01", readCase("weighted.csv")).body
	got, stderr, _ := roclab(readCase("weighted.csv"), "eval", "-", "--json", "--weight", "w", "--group=site", "--best", "cost", "--cost-fn",
		"5", "--prevalence", "1%")
	if found := departures("", decode[any](want), decode[any](got)); len(found) > 0 || stderr != "" {
		t.Error(found, stderr)
	}
}

func TestCommandLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		arguments string
		exit      int
		says      string
	}{
		{"eval " + caseFile("ten.csv"), 0, `(?s)AUC is 0\.700.* 3 TP .*Precision +0\.750`},
		{"eval --all " + caseFile("ten.csv"), 0, `(?s)AUC +0\.700.*TP +3\n.*Precision +0\.750`},
		{"eval " + caseFile("margins.csv") + " --threshold -1", 0, `> -1\).*\nPositives +3 TP`},
		{"eval " + caseFile("words.csv"), 1, `--positive Good or --positive Poor`},
		{"eval " + caseFile("no-truth.csv"), 1, `--label`},
		{"eval " + caseFile("censored.csv"), 1, `(?s)Line 26.*--skip-invalid`},
		{"eval " + caseFile("censored.csv") + " --skip-invalid", 0, `Skipped 1 row`},
		{"eval " + caseFile("ten.csv") + " --negatives " + caseFile("gap.csv"), 0, `10 positive, 5 negative`},
		{"eval " + caseFile("ten.csv") + " --cost-fn=-2", 1, `--cost-fn must be`},
		{"eval nowhere.csv", 1, `nowhere.csv`},
		{"datasets list --db nowhere.db", 1, `no database at nowhere.db`},
		{"--max-upload lots", 1, `not a size`},
		{"--version", 0, `^roclab \S+`},
		{"--help", 0, `roclab eval`},
		{"licences", 0, `(?s)MIT License.*Apache ECharts`},
	} {
		stdout, stderr, exit := roclab("", strings.Fields(c.arguments)...)
		said, silent := stdout, stderr
		if c.exit != 0 {
			said, silent = stderr, stdout
		}
		if exit != c.exit || silent != "" || !regexp.MustCompile(c.says).MatchString(said) {
			t.Errorf("roclab %s: exit %d\n%.500s\n%s", c.arguments, exit, stdout, stderr)
		}
	}
}

func TestTheOperatorBacksUpAndDeletesWhileServing(t *testing.T) {
	t.Parallel()
	s, restored := serve(t), newServer(t)
	d := s.save(readCase("weighted.csv"), "name=Trial&group=site")
	before := s.get(d.report()).want(t, 200).body
	for _, command := range [][]string{{"datasets", "list"}, {"backup", restored.db}, {"datasets", "delete", d.URL + "?threshold=0.3"}} {
		if stdout, stderr, exit := roclab(
			"",
			append(command, "--db", s.db)...); exit != 0 ||
			!strings.Contains(stdout, d.ID) && !strings.Contains(stdout, restored.db) {
			t.Fatal(command, stdout, stderr)
		}
	}
	eventually(t, "the server learns of the deletion", func() bool { return s.get(d.report()).status == 404 })
	restored.start().get(d.report()).want(t, 200, before)
}
