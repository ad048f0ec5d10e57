package e2e

import (
	"bytes"
	endian "encoding/binary"
	"encoding/xml"
	"fmt"
	"image/png"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// asCases drops from a report what speaks of the file's rows and not its cases.
func asCases(node any) any {
	switch node := node.(type) {
	case map[string]any:
		for _, key := range []string{"name", "format", "counts", "first_lines", "message"} {
			delete(node, key)
		}
		for value := range maps.Values(node) {
			asCases(value)
		}
	case []any:
		for _, value := range node {
			asCases(value)
		}
	}
	return node
}

func wantSameCases(t *testing.T, counted, repeated reply) {
	t.Helper()
	got, want := asCases(decode[any](counted.want(t, 200).body)), asCases(decode[any](repeated.want(t, 200).body))
	if found := departures("", want, got); found != nil {
		t.Fatalf("%s", strings.Join(found, "\n"))
	}
}

func TestCountsGiveTheReportOfRepeatedRows(t *testing.T) {
	t.Parallel()
	s, random := serve(t), rand.New(rand.NewPCG(15, 2))
	for round := range 30 {
		counted, repeated := "y,a,b,site,amount,n\n", "y,a,b,site,amount\n"
		for i := range 40 {
			y, site, cases := i%2, i/2%3, random.IntN(12)
			if i < 6 {
				cases++
			}
			b := fmt.Sprint(random.IntN(9) + y)
			if i > 6 && random.IntN(8) == 0 {
				b = []string{"", "<0"}[random.IntN(2)]
			}
			row := fmt.Sprintf("%d,0.%d,%s,s%d,%d", y, 1+random.IntN(6)+3*y*min(site, 1), b, site, 1+random.IntN(50))
			counted, repeated = counted+fmt.Sprintf("%s,%d\n", row, cases), repeated+strings.Repeat(row+"\n", cases)
		}
		options := "label=y&score=a&score=b&rank_censored=true&calibration=true&cutoff=b:4&slice=site&group=site&weak_spots=true" +
			"&keep=site&partial_fpr=0.3&" + []string{
			"best=youden&bootstrap=20", "missing=each&interval=exact&confidence=0.8", "where=site!=s2&lower=b",
			"best=value&amount=amount&cost_review=9",
			"best=budget&target=60&tune=site=s1", "best=eer&ties=positive&missing=each",
		}[round%6]
		wantSameCases(t, s.evaluate(options+"&counts=n", "file", counted), s.evaluate(options, "file", repeated))
	}
}

// Every rate of a table is the same at a trillion cases, and its interval narrows with their root.
func TestATrillionCasesDoNotOverflow(t *testing.T) {
	t.Parallel()
	s := serve(t)
	file := func(times int) string {
		return fmt.Sprintf("y,a,b,n\n1,0.9,0.8,%d\n1,0.2,0.7,%d\n0,0.9,0.3,%d\n0,0.2,0.75,%d\n", 3*times, times, 2*times, 4*times)
	}
	got := s.evaluate("label=y&score=a&score=b&counts=n&interval=exact&calibration=true&slice=y&cell=fn", "file", file(100_000_000_000)).want(
		t, 200)
	// By hand: the AUC is (12 + 10/2)/24, and DeLong's variance is (3/64)/4e11 + (1/18)/6e11.
	wantJSON(t, got, `{"rows": 1e12, "positives": 4e11, "cases": {"total": 1}, "comparisons": [{"auc_difference": -0.125, "p_value": 0}],
		"models": [{"auc": 0.708333333333, "auc_ci": [0.708332435636, 0.708334231031], "point": {"tp": 3e11, "odds_ratio": 6, "kappa": 0.4}}, {}]}`)
	s.evaluate("label=y&score=a&counts=n&best=youden&bootstrap=10", "file", file(100_000_000_000)).want(t, 200, `"bootstrap":{`)
	s.evaluate("label=y&score=a&counts=n", "file", file(90_000_000_000_000)).want(t, 413, "add up to more than")
	s.evaluate("label=y&score=a&counts=n&weight=b", "file", file(1)).want(t, 400, "not both")
}

func TestValuesBeyondALimitAreRankedOnlyWhereTheLimitAllows(t *testing.T) {
	t.Parallel()
	s := serve(t)
	const file = "ill,crp\n0,<5\n0,< 2\n1,<5\n0,5\n1,8\n0,12\n1,>100\n1,100\n"
	s.evaluate("", "file", file).want(t, 422, `"parameter":"rank_censored"`, `"line":2`, "biases")
	// Of 16 pairs, the positives win 0 + 3 + 4 + 4, and one ties with two.
	wantJSON(t, s.evaluate("rank_censored=true", "file", file).want(t, 200, "3 values of", "tied at 1."),
		`{"rows": 8, "models": [{"auc": 0.75}]}`)
	wantJSON(t, s.evaluate("skip_invalid=true", "file", file), `{"rows": 4}`)
	s.evaluate("rank_censored=true&threshold=3", "file", file).want(t, 200, "beyond_limit")
	for _, within := range []string{"0,4\n", "0,≤5\n", "1,>50\n"} {
		s.evaluate("rank_censored=true", "file", file+within).want(t, 422, `"parameter":"skip_invalid"`, "is not known")
	}
	if _, stderr, _ := roclab(file, "eval", "-"); !strings.Contains(stderr, "--rank-censored and --skip-invalid") {
		t.Error(stderr)
	}
}

func TestOnlyALabelAndItsOwnNegationNeedNoQuestion(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for labels, plain := range map[[2]string]bool{
		{"smoker", "Non-smoker"}: true, {"fraud", "not_fraud"}: true, {"Disease", "No Disease"}: true,
		{"negative", "non-negative"}: false, {"table", "unstable"}: false, {"fraud", "no churn"}: false,
	} {
		r := s.evaluate("", "file", fmt.Sprintf("label,score\n%[2]s,0.1\n%[1]s,0.9\n%[2]s,0.2\n", labels[0], labels[1]))
		if plain {
			wantJSON(t, r, `{"positives": 1, "models": [{"auc": 1}]}`)
		} else {
			r.want(t, 422, "choose_positive")
		}
	}
	for _, headings := range []string{"impostor,genuine", "Controls,Cases", "noise scores,signal scores"} {
		wantJSON(t, s.evaluate("", "file", headings+"\n0.1,0.9\n0.3,0.2\n0.15,\n"), `{"positives": 2, "negatives": 3}`)
	}
}

func TestTheMethodsSayWhatWasDone(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for options, texts := range map[string][]string{
		"lower=Platelets": {
			"All 320 cases", "CRP, n = 298", "Lower values of Platelets", "29 values of CRP below its limit of measurement (5)",
			"Holm’s correction for the 6",
			"chosen on these data, for the highest Youden index [3]", "Risk model > 0.5 was the conventional", "3. Youden WJ.", "Wilson score",
			"done with roclab",
		},
		"score=CRP&cutoff=50&cutoffs_from=advance&interval=exact&confidence=0.9": {"22 cases were excluded", "CRP > 50 was specified before",
			"90% exact", "2. Clopper"},
		"score=CRP&threshold=50&ties=positive": {"CRP ≥ 50 was specified by the authors."},
		"score=CRP&threshold=40.5":             {"was chosen on these data"},
		"score=Risk+model&best=min_recall&target=0.9&tune=site=North&where=site=South&calibration=true": {
			"restricted to those where site = South", "cases where site = North, for the fewest false alarms", "none of those", "Cox DR",
		},
		"score=CRP&weight=age": {"as sampling weights", "variance of Obuchowski", "effective sample size"},
	} {
		s.get("/d/sample-clinic/paper/methods.txt?"+options).want(t, 200, texts...)
	}
	s.get("/d/sample-clinic/paper/check.R?cluster=site").want(t, 404) // there are only two
	s.get("/d/sample-tickets/paper").want(t, 400, "is for two classes")
}

// awkwardNames would each run, or end a string or a cell, somewhere.
const awkwardNames = "ill,\"=cmd|' /c calc'!A0\",\"\"\"); quit(3) #\\input{x} 5% & $_^~ <b>\",[β] µg\n" +
	"1,9,0.9,3\n1,7,0.4,5\n1,3,0.7,4\n0,4,0.5,1\n0,2,0.2,4.5\n0,1,0.6,2\n1,8,0.3,0.5\n0,7.5,0.1,0.7\n"

const awkwardScores = "label=ill&score=2&score=3&score=4"

func TestAMarkersNameStaysTextInAPapersFiles(t *testing.T) {
	t.Parallel()
	s := serve(t)
	paper := "/d/" + s.save(awkwardNames, awkwardScores).ID + "/paper/"
	s.get(paper+"table.csv").want(t, 200, "\ufeffmarker,", `"'=cmd|`)
	s.get(paper+"table.html").want(t, 200, "&#39;=cmd|", "&lt;b&gt;")
	s.get(paper+"table.md").want(t, 200, `=cmd\|`, `\<b\>`)
	s.get(paper+"table.tex").want(t, 200, `\#\textbackslash{}input\{x\} 5\% \& \$\_`)
	for _, script := range []string{"check.R", "check.py"} {
		s.get(paper+script).want(t, 200, `"\"); quit(3) #\\input{x}`, `"[\u03b2] \u00b5g"`)
	}
	var svg struct {
		Width string   `xml:"width,attr"`
		Texts []string `xml:"g>text"`
	}
	check(t, xml.Unmarshal([]byte(s.get(paper+"figure.svg?mm=180&names=rates").body), &svg))
	if svg.Width != "180mm" || !slices.Contains(svg.Texts, "[β] µg") || !slices.Contains(svg.Texts, "False positive rate (FPR)") {
		t.Errorf("%+v", svg)
	}
}

func TestThePNGHasItsPrintedSize(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for options, want := range map[string][2]int{"": {1004, 11811}, "mm=127&dpi=600": {3000, 23622}} { // pixels, and pixels in a metre
		file := []byte(s.get("/d/sample-clinic/chart/figure.png?"+options).want(t, 200).body)
		_, chunk, _ := bytes.Cut(file, []byte("pHYs"))
		if got := [2]int{must(png.Decode(bytes.NewReader(file))).Bounds().Dx(), int(endian.BigEndian.Uint32(chunk))}; got != want {
			t.Errorf("%q gives %v, want %v", options, got, want)
		}
	}
	s.get("/d/sample-clinic/chart/figure.png?mm=2000").want(t, 400)
	if pdf := s.get("/d/sample-clinic/chart/figure.pdf").want(t, 200, "%PDF", "/MediaBox [0 0 240.94 ", "/FontFile2"); pdf.body != s.get(
		"/d/sample-clinic/chart/figure.pdf").body {
		t.Error("the same view gives other bytes")
	}
}

func TestEveryViewIsAnImageInEveryFormat(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for kind, text := range map[string]string{
		"rates": "Precision", "cost": "The dot marks the least", "log-roc": "log scale", "det": "EER 0.", "gain": "Share of positives caught",
		"lift":        "Lift",
		"calibration": "slope", "decision": "Flag none", "people": "are not flagged", "slices": "BR", "baseline": "Since the baseline",
		"figure": "old_model",
	} {
		for format, start := range map[string]string{"svg": text, "png": "\x89PNG", "pdf": "%PDF"} {
			s.get("/d/sample-fraud/chart/"+kind+"."+format+"?slice=country&baseline=sample-fraud-2025").want(t, 200, start)
		}
	}
	for _, route := range []string{"sample-fraud/chart/slices", "sample-clinic/chart/decision", "sample-tickets/chart/figure"} {
		s.get("/d/"+route+".svg").want(t, 404)
	}
}

func TestEvalWritesAPaperAndGatesOnItsNumbers(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "paper")
	stdout, stderr, exit := roclab("", "eval", caseFile("clinic.csv"), "--label", "disease", "--score", "risk", "--cutoff", "0.3", "--paper",
		folder, "--mm", "120", "--calibration", "--require", "eer<0.33", "--require", "calibration.slope>1", "--require",
		"intervals.lr_positive.low>5")
	if exit != 3 || !strings.Contains(stderr, "requirement intervals.lr_positive.low>5 is not met") ||
		!strings.Contains(stdout, "At each cut-off") {
		t.Fatal(exit, stdout, stderr)
	}
	for name, text := range map[string]string{"table.md": "| 59/52 5/34 | 92.2 (83.0–96.6) |", "figure.svg": `width="120mm"`, "check.R": `/clinic.csv"`} {
		if file := string(must(os.ReadFile(filepath.Join(folder, name)))); !strings.Contains(file, text) {
			t.Errorf("%s lacks %q:\n%.900s", name, text, file)
		}
	}
}

func TestFourCountsAndAStudysSizeAreLinks(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.get("/counts?tp=20&fp=0&fn=3&tn=40").want(t, 200, "20 / (20 + 3)", "there are no false alarms")
	if r := s.get("/counts?tp=20").want(t, 400, "all four counts"); strings.Contains(r.body, "data-metric") {
		t.Error("a table that lacks a count has numbers")
	}
	s.get("/oembed?url="+s.url+"/counts%3Ftp=1%26fp=2%26fn=3%26tn=4").want(t, 200, "/embed/counts?tp=1")
	s.get("/sample-size?specificity=0.8&margin=0.1&prevalence=0.5").want(t, 200, "It needs 123 cases")
	for _, question := range []string{"", "auc=0.5", "auc=0.7&recall=0.9", "recall=0.9&margin=0.1", "recall=0.9&prevalence=0.1"} {
		s.get("/api/v1/sample-size?"+question).want(t, 400)
	}
}
