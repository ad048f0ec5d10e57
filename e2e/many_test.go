package e2e

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

const tickets = "/d/sample-tickets"

// manyClassRows has scores of one decimal, so that many tie.
func manyClassRows(seed uint64, rows, classes int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	text.WriteString("id,site,label")
	for class := range classes {
		fmt.Fprintf(&text, ",prob_kind%d", class)
	}
	for row := range rows {
		truth := random.IntN(classes)
		fmt.Fprintf(&text, "\nr%d,%c,kind%d", row, 'a'+random.IntN(3), truth)
		for class := range classes {
			tenths := random.IntN(7)
			if class == truth {
				tenths += 3
			}
			fmt.Fprintf(&text, ",0.%d", tenths)
		}
	}
	return text.String() + "\n"
}

func wantJSON(t *testing.T, r reply, want string) {
	t.Helper()
	if found := departures("", decode[any](want), decode[any](r.body)); found != nil {
		t.Errorf("status %d: %q\n%.300s", r.status, found, r.body)
	}
}

type classNumbers struct {
	Name                          string
	Cases, AUC, Precision, Recall float64
	AveragePrecision              float64 `json:"average_precision"`
}

func TestEachClassEqualsItsReportAgainstTheRest(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for seed := range uint64(6) {
		file := manyClassRows(seed, 200, 2+int(seed))
		d := s.save(file, "task=multiclass&keep=site")
		many := decode[struct {
			Multiclass struct{ Classes []classNumbers }
		}](s.get(d.report()+"?where=site!%3Da").want(t, 200).body)
		links := parse(s.get("/d/" + d.ID + "?where=site!%3Da")).Find(".each-class tbody a")
		if links.Length() != 2+int(seed) {
			t.Fatalf("%d classes have %d links", 2+seed, links.Length())
		}
		for i, c := range many.Multiclass.Classes {
			want := fmt.Sprintf(`{"positives": %v, "models": [{"auc": %v, "average_precision": %v}]}`, c.Cases, c.AUC, c.AveragePrecision)
			wantJSON(t, s.evaluate("where=site!%3Da&positive="+c.Name+"&score=prob_"+c.Name, "file", file), want)
			wantJSON(t, s.get(d.report()+"?"+must(url.Parse(links.Eq(i).AttrOr("href", ""))).RawQuery), want)
		}
	}
}

func TestEachCellListsItsCasesAndEachGroupItsCounts(t *testing.T) {
	t.Parallel()
	s, file := serve(t), manyClassRows(9, 300, 4)
	d := s.save(file, "task=auto&keep=*")
	type row struct{ id, confidence string }
	cells, right, all := map[string][]row{}, map[string]float64{}, map[string]float64{}
	for _, r := range must(csv.NewReader(strings.NewReader(file)).ReadAll())[1:] {
		predicted := fmt.Sprint("kind", slices.Index(r[3:], slices.Max(r[3:])))
		keys := []string{"actual=" + r[2] + "&predicted=" + predicted}
		all[r[1]]++
		if predicted != r[2] {
			keys = append(keys, "actual="+r[2], "predicted="+predicted, "actual=*")
		} else {
			right[r[1]]++
		}
		for _, key := range keys {
			cells[key] = append(cells[key], row{r[0], slices.Max(r[3:])})
		}
	}
	for key, want := range cells {
		slices.SortStableFunc(want, func(a, b row) int { return strings.Compare(b.confidence, a.confidence) })
		var got []row
		for _, r := range must(csv.NewReader(strings.NewReader(s.get("/d/" + d.ID + "/cases.csv?" + key).body)).ReadAll())[1:] {
			got = append(got, row{r[4], r[1]})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s lists %v, want %v", key, got, want)
		}
		wantJSON(t, s.get("/api/v1/datasets/"+d.ID+"/cases?limit=1&"+key),
			fmt.Sprintf(`{"total": %d, "cases": [{"columns": {"id": %q}}]}`, len(want), want[0].id))
	}
	var sliced struct {
		Multiclass struct {
			Slices []struct {
				Groups []struct {
					Name            string
					Cases, Accuracy float64
					Where           []string
				}
			}
		}
	}
	check(t, json.Unmarshal([]byte(s.get(d.report()+"?slice=site").body), &sliced))
	for _, g := range sliced.Multiclass.Slices[0].Groups {
		if g.Cases != all[g.Name] || g.Accuracy != right[g.Name]/all[g.Name] {
			t.Errorf("%+v", g)
		}
		wantJSON(t, s.get(d.report()+"?"+whereQuery(g.Where)), fmt.Sprintf(`{"rows": %v, "multiclass": {"accuracy": %v}}`, g.Cases, g.Accuracy))
	}
}

// Of these four cases, the third is wrong. By hand, the AUCs are 1, 2/3 and 1.
func TestOutputsAsModelsWriteThemGiveTheCleanFilesReport(t *testing.T) {
	t.Parallel()
	const want = `{"rows": 4, "multiclass": {"matrix": [[2, 0, 0], [0, 0, 1], [0, 0, 1]], "classes": [{"auc": 1}, {"auc": 0.6666666666666666}, {"auc": 1}]}}`
	truth, scores := []int{0, 0, 1, 2}, [][]float64{{0.5, 0.4, 0.1}, {0.7, 0.1, 0.2}, {0.2, 0.3, 0.5}, {0.1, 0.2, 0.7}}
	names := []string{"cat", "dog", "fox"}
	lines := func(header string, line func(i int, name string, p []float64, ranked []int) string) string {
		for i, p := range scores {
			ranked := slices.SortedFunc(slices.Values([]int{0, 1, 2}), func(a, b int) int { return cmp.Compare(p[b], p[a]) })
			header += line(i, names[truth[i]], p, ranked) + "\n"
		}
		return header
	}
	each := func(ranked []int, item func(class int) any) string {
		return fmt.Sprintf("[%v, %v, %v]", item(ranked[0]), item(ranked[1]), item(ranked[2]))
	}
	cells := func(p []float64) string { return fmt.Sprintf("%v,%v,%v", p[0], p[1], p[2]) }
	oneHot := func(i int) string { return []string{"1,0,0", "0,1,0", "0,0,1"}[truth[i]] }
	s := serve(t)
	for name, files := range map[string][]string{
		"tidymodels": {"file", lines(".pred_class,.pred_cat,.pred_dog,.pred_fox,species\n", func(_ int, name string, p []float64,
			r []int) string {
			return names[r[0]] + "," + cells(p) + "," + name
		})},
		"H2O": {"file", lines("predict,p0,p1,p2,label\n", func(i int, _ string, p []float64, r []int) string {
			return fmt.Sprint(r[0], ",", cells(p), ",", truth[i])
		})},
		"from 1": {"file", lines("y,prob1,prob2,prob3\n", func(i int, _ string, p []float64,
			_ []int) string {
			return fmt.Sprint(truth[i]+1, ",", cells(p))
		})},
		"one-hot": {"file", lines("true_cat,true_dog,true_fox,pred_cat,pred_dog,pred_fox\n", func(i int, _ string, p []float64,
			_ []int) string {
			return oneHot(i) + "," + cells(p)
		})},
		"two lists": {"file", lines("label,proba\n", func(i int, _ string, p []float64, _ []int) string { return `"[` + oneHot(i) + `]",` + fmt.Sprint(p) })},
		"a pipeline": {"file", lines("", func(_ int, name string, p []float64, r []int) string {
			return fmt.Sprintf(`{"label": %q, "output": %s}`, name, each(r, func(k int) any { return fmt.Sprintf(`{"label": %q, "score": %v}`, names[k], p[k]) }))
		})},
		"zero-shot": {"file", lines("", func(_ int, name string, p []float64, r []int) string {
			return fmt.Sprintf(`{"gold": %q, "labels": %s, "scores": %s}`, name, each(r, func(k int) any { return strconv.Quote(names[k]) }), each(r, func(k int) any { return p[k] }))
		})},
		"zero-shot through pandas": {"file", lines("gold,labels,scores\n", func(_ int, name string, p []float64, r []int) string {
			return fmt.Sprintf(`%s,"%s","%s"`, name, each(r, func(k int) any { return "'" + names[k] + "'" }), each(r, func(k int) any { return p[k] }))
		})},
		"a competition": {
			"file", lines("id,cat,dog,fox\n", func(i int, _ string, p []float64, _ []int) string { return fmt.Sprint("r", i, ",", cells(p)) }),
			"truth", "id,target\nr3,fox\nr1,cat\nr2,dog\nr0,cat\n",
		},
	} {
		t.Run(name, func(t *testing.T) { wantJSON(t, s.evaluate("task=auto", files...), want) })
	}

	folder := t.TempDir()
	for name, text := range map[string]string{
		"_SUCCESS": "", "part-00000.csv": "label,probability\n0,[0.5 0.4 0.1]\n", "part-00001.csv": "",
		"part-00002.csv": "probability,label\n[0.7 0.1 0.2],0\n[0.2 0.3 0.5],1\n[0.1 0.2 0.7],2\n",
	} {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	out, _, _ := roclab("", "eval", folder, "--json", "--task", "auto")
	wantJSON(t, reply{body: out}, want)
	out, _, _ = roclab("", "eval", folder)
	if !regexp.MustCompile(`Truth +0 +1 +2\n0 +2 +0 +0\n`).MatchString(out) {
		t.Errorf("the text is\n%s", out)
	}
}

func TestBadInputOfManyClassesGetsItsCause(t *testing.T) {
	t.Parallel()
	s := serve(t)
	npy := func(header string) string { return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header }
	s.evaluate("", "file", npy("{'descr': '|O', 'fortran_order': False, 'shape': (2,), }")).want(t, 422, "never unpickled")
	s.evaluate("", "file", npy("{'descr': '<f8', 'fortran_order': False, 'shape': (99999999999, 9), }")).want(t, 422, "unreadable")
	s.evaluate("task=auto", "file", readCase("no-owl.csv")).want(t, 422, `the class \"owl\"`, "no column of scores")
	s.evaluate("on=row", "file", readCase("short.npy"), "truth", readCase("y.npy")).want(t, 422, "the truth has 60")
	s.evaluate("", "file", readCase("submission.csv"), "truth", readCase("repeated.csv")).want(t, 422, "In the truth file", "duplicate_id")
	s.evaluate("task=auto", "file", "y,scores\n"+strings.Repeat("0,[0.5 0.3 0.2]\n1,[0.6 0.3 0.1]\n2,[0.7 0.2 0.1]\n", 9)).want(t, 200,
		"sorted_scores")
	for _, option := range []string{"bootstrap=5&best=youden", "lower=1", "cell=fp"} {
		s.get("/api/v1/datasets/sample-tickets/report?"+option).want(t, 400, "is for two classes")
	}
	s.get("/api/v1/datasets/sample-tickets/report?baseline=sample-fraud").want(t, 400, "It was read as task=binary")
	s.get("/api/v1/datasets/sample-tickets/point").want(t, 400, "is for two classes")
	s.get("/api/v1/datasets/sample-tickets/cases?actual=nobody").want(t, 400, "one of the classes")
}

func TestAConfidenceIsReadWithItsVerdict(t *testing.T) {
	t.Parallel()
	file := "label,predicted,score\n" + strings.Repeat("1,1,0.6\n1,1,0.7\n0,0,0.9\n0,0,0.65\n0,1,0.8\n", 4)
	s := serve(t)
	wantJSON(t, s.evaluate("verdict=none", "file", file), `{"models": [{"auc": 0.16666666666666666}]}`)
	sorted := "label,predicted,score\n" + strings.Repeat("1,1,0.6\n1,0,0.7\n0,1,0.9\n0,0,0.65\n", 20_000) + "0,0,0.1\n"
	if r := s.evaluate("", "file", sorted).want(t, 200); strings.Contains(r.body, "confidence_scores") {
		t.Error("a score that falls below a half, far down the file, is read as a confidence")
	}
	// The negatives become 0.1, 0.35 and 0.8.
	wantJSON(t, s.evaluate("", "file", file).want(t, 200, "confidence_scores"), `{"models": [{"auc": 0.6666666666666666, "rule": {
		"sql": "CASE WHEN (CASE WHEN \"predicted\" IN ('1') THEN \"score\" ELSE 1 - \"score\" END) > 0.5 THEN 1 ELSE 0 END"}}]}`)
}

func TestALargeFileWaitsForItsTruth(t *testing.T) {
	t.Parallel()
	var scores, truth strings.Builder
	scores.WriteString("id,score\n")
	truth.WriteString("id,label\n")
	const rows = 300_000
	for i := range rows {
		fmt.Fprintf(&scores, "case-%08d,0.%d\n", i, 3+i%2*4)
		fmt.Fprintf(&truth, "case-%08d,%d\n", rows-1-i, (rows-1-i)%2)
	}
	s := serve(t)
	for _, files := range [][]string{{"file", scores.String(), "truth", truth.String()}, {"truth", truth.String(), "file", scores.String()}} {
		wantJSON(t, s.evaluate("", files...), `{"rows": 300000, "models": [{"auc": 1}]}`)
	}
}

func TestRulesAndThresholdsNameAClassOrALabel(t *testing.T) {
	t.Parallel()
	s := serve(t)
	// These are scikit-learn's.
	wantJSON(t, s.get("/api/v1/datasets/sample-tickets/report?require=accuracy>0.8&require=macro.f1>0.8&require=classes.Legal.recall>%3D0.5"),
		`{"requirements": [{"value": 0.8286666666666667, "met": true}, {"value": 0.758469667025155, "met": false}, {"value": 0.26262626262626265, "met": false}]}`)
	file := readCase("comments.csv")
	wantJSON(t, s.evaluate("task=auto&best=youden&require=labels.insult.tp%3D19&thresholds="+url.QueryEscape(`{"insult":0.7}`), "file", file),
		`{"requirements": [{"met": true}], "multilabel": {"labels": [{"point": {"tp": 56}}, {"point": {"tp": 19, "fp": 8}}, {"point": {"tp": 19}}]}}`)
	s.evaluate("task=auto&thresholds="+url.QueryEscape(`{"rude":0.7}`), "file", file).want(t, 400, "not one of the labels")

	const labels = "a,b,a_score,b_score,site\n1,0,0.9,0.2,x\n0,0,0.6,0.8,y\n1,0,0.4,0.1,x\n"
	wantJSON(t, s.evaluate("task=multilabel&slice=site&best=min_recall&target=1", "file", labels),
		`{"multilabel": {"labels": [{"auc": 0.5}, {"auc": null}], "macro": {"auc": 0.5}, "micro": {"auc": 0.75}, "slices": [{"groups": [{"cases": 2, "recall": 1, "fpr": 0}, {"fpr": 1}]}]}}`)
}

func TestNamesOfClassesStayTextEverywhere(t *testing.T) {
	t.Parallel()
	const name = `=<img src=x>&|"`
	quoted := `"` + strings.ReplaceAll(name, `"`, `""`)
	s := serve(t)
	for _, file := range []string{
		"label," + quoted + `",b,c` + "\n" + quoted + `",0.2,0.7,0.1` + "\nb,0.1,0.8,0.1\nc,0.5,0.1,0.4\n",
		quoted + `",b,` + quoted + `_pred",b_pred` + "\n1,1,0.2,0.7\n0,1,0.4,0.6\n1,0,0.6,0.1\n",
		"label,predicted\n" + quoted + `",b` + "\nb,b\nc," + quoted + `"` + "\n",
	} {
		d := "/d/" + s.save(file, "task=auto").ID
		routes := []string{
			"/embed" + d + "?panels=scores,roc,pr,matrix,metrics",
			d + "/report.html",
			d + "/share",
			d + "/chart/summary.svg",
			d + "/chart/matrix.svg",
		}
		for _, tab := range toolsOf(s, d) {
			routes = append(routes, d+"?tab="+tab)
		}
		for _, route := range routes {
			page := parse(s.get(route).want(t, 200))
			if page.Find("img[src=x]").Length() > 0 || !strings.HasSuffix(route, "share") && !strings.Contains(page.Text(), name) {
				t.Errorf("%s: %.300s", route, page.Text())
			}
		}
		parse(s.get(d + "?tab=export")).Find("a[download]").Each(func(_ int, link *goquery.Selection) {
			if body := s.get(link.AttrOr("href", "")).want(t, 200).body; link.Text() == "cases.csv" && strings.Contains(body, `,"=`) {
				t.Errorf("a formula is in %s", body)
			}
		})
	}
}
