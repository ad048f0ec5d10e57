package web

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
)

var wardColumns = []string{"site", "age", "day", "diagnosis", "email"}

// wardFile is synthetic. The model fails in one site and for one email, and the diagnosis gives the label away.
// The columns that are named are shuffled, each by itself.
func wardFile(task string, shuffled ...string) string {
	const rows = 300
	random := rand.New(rand.NewPCG(3, 4))
	cells, outputs := map[string][]string{}, make([]string, rows)
	for i := range rows {
		class, site := random.IntN(2), []string{"north", "south", "east"}[i%3]
		diagnosis := []string{"well", "ill"}[class]
		if i == 0 { // or it would be the label's twin
			diagnosis = []string{"ill", "well"}[class]
		}
		for at, cell := range []any{site, 20 + random.IntN(60), fmt.Sprintf("2026-%02d-11", 1+i/50), diagnosis,
			fmt.Sprintf("m%d@example.org", i%5)} {
			cells[wardColumns[at]] = append(cells[wardColumns[at]], fmt.Sprint(cell))
		}
		score := 0.05 + 0.4*float64(class) + 0.5*random.Float64()
		if site == "east" || i%5 == 0 {
			score = 1 - score
		}
		outputs[i] = map[string]string{
			"binary":     fmt.Sprintf("%d,%.4f,%.4f", class, score, random.Float64()),
			"multiclass": fmt.Sprintf("%s,%.4f,%.4f,0.3", []string{"cat", "dog", "fox"}[class+i%7/6], 1-score, score),
			"multilabel": fmt.Sprintf("%d,%d,%.4f,%.4f", class, random.IntN(2), score, random.Float64()),
		}[task]
	}
	for _, name := range shuffled {
		random.Shuffle(rows, reflect.Swapper(cells[name]))
	}
	file := strings.Join(wardColumns, ",") + "," + map[string]string{
		"binary": "label,score,other_score", "multiclass": "label,p_cat,p_dog,p_fox", "multilabel": "a,b,a_score,b_score",
	}[task] + "\n"
	for i, output := range outputs {
		for _, name := range wardColumns {
			file += cells[name][i] + ","
		}
		file += output + "\n"
	}
	return file
}

// ward is a series of two versions of [wardFile].
type ward struct {
	handlers.Saved
	t     *testing.T
	site  http.Handler
	first string
}

func newWard(t *testing.T, site http.Handler, task string, shuffled ...string) ward {
	first := save(t, site, "keep=*&task="+task, wardFile(task, shuffled...))
	second := save(t, site, "follows="+first.ID, wardFile(task, shuffled...), "Authorization", "Bearer "+first.DeleteToken)
	return ward{second, t, site, first.ID}
}

// seal returns a view's seal, as a query.
func (w ward) seal(view string) string {
	w.t.Helper()
	var link handlers.SealedLink
	reply := call(w.site, "GET", "/api/v1/datasets/"+w.ID+"/link?"+view+"&key="+w.RowsKey, "")
	if json.Unmarshal(reply.Body.Bytes(), &link) != nil || !strings.Contains(link.URL, "seal=") || strings.Contains(link.URL, w.RowsKey) {
		w.t.Fatal(view, reply.Code, reply.Body)
	}
	return url.Values{"seal": must(url.Parse(link.URL)).Query()["seal"]}.Encode()
}

func (w ward) get(route, view string) (int, string) {
	reply := call(w.site, "GET", "/api/v1/datasets/"+w.ID+route+"?"+view, "")
	return reply.Code, reply.Body.String()
}

var timeOfSaving = regexp.MustCompile(`20\d\d-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?`)

// answer gives a reply without what two copies of one file would differ in.
func (w ward) answer(method, path, view, seal string) string {
	reply := call(w.site, method, strings.ReplaceAll(path+view, "ID", w.ID)+"&"+seal, "label,score\n1,0.9\n0,0.2\n")
	body := strings.NewReplacer(w.ID, "ID", w.first, "FIRST").Replace(reply.Body.String())
	if seal != "" {
		body = strings.ReplaceAll(body, strings.TrimPrefix(seal, "seal="), "SEAL")
	}
	return fmt.Sprint(reply.Code, " ", timeOfSaving.ReplaceAllString(body, ""))
}

// viewsOfEveryParameter gives each parameter of the table values of its kind, with every way to name a column that has no role.
func viewsOfEveryParameter(scopes param.Scope) (views []string) {
	for p := range param.In(scopes) {
		values := []string{"age", "diagnosis", "1", "ill", "none"}
		switch {
		case p.Name == "tab":
			values = strings.Fields("summary baseline cases certainty curves cut data export models slices useful views working")
		case p.Name == "baseline":
			values = []string{"previous", "previous&on=age", "previous&cell=worse"}
		case p.Placeholder == "CONDITION":
			values = []string{"age>40&best=youden", "diagnosis=ill&best=youden"}
		case p.Placeholder == "":
			values = []string{"true"}
		case p.Schema["enum"] != nil:
			values = strings.Split(p.Placeholder, "|")
		case p.Schema["type"] == "number" || p.Schema["type"] == "integer":
			values = []string{"0.3"}
		case p.Scope&(param.Cutting|param.Point) == 0 && !strings.HasPrefix(p.Name, "_"):
			values = values[:1]
		}
		if p.Scope&param.Cutting == 0 && p.Schema["enum"] != nil {
			values = values[len(values)-1:]
		}
		for _, value := range values {
			views = append(views, p.Name+"="+value)
		}
	}
	return append(views, "_filter=age&_test=>&_value=40&_add=true")
}

func TestNoReplyToAReaderDependsOnTheColumnsOutsideItsView_Long(t *testing.T) {
	t.Parallel()
	const ofRows = param.Cutting | param.Show
	for _, c := range []struct {
		task, sealed string
		shuffled     []string
		scopes       param.Scope
	}{
		{"binary", "", wardColumns, param.Viewing},
		{"binary", "where=site!%3Dsouth&slice=day", []string{"age", "diagnosis", "email"}, ofRows},
		{"multiclass", "", wardColumns, ofRows},
		{"multilabel", "where=site!%3Dsouth", wardColumns[1:], ofRows},
	} {
		t.Run(c.task+"?"+c.sealed, func(t *testing.T) {
			t.Parallel()
			site, _ := newSite(t, Config{})
			pair, seals := [2]ward{newWard(t, site, c.task), newWard(t, site, c.task, c.shuffled...)}, [2]string{}
			var owners [2]string
			for i, w := range pair {
				if c.sealed != "" {
					seals[i] = w.seal(c.sealed)
				}
				// The owner comes first, and so fills every cache.
				owners[i] = w.answer("GET", "/api/v1/datasets/ID/weak-spots?", c.sealed+"&key="+w.RowsKey, "")
			}
			if owners[0] == owners[1] {
				t.Fatal("shuffling changes nothing for the owner either:", owners[0])
			}
			answered := 0
			for _, target := range routesOf("ID") {
				method, path, views := target[0], target[1], viewsOfEveryParameter(c.scopes)
				switch {
				case path == "/api/v1/evaluate?":
					views = []string{"baseline=ID", "baseline=ID&weight=age", "baseline=ID&on=age"}
				case path == "/oembed?":
					views = []string{"url=http://example.com/d/ID", "url=http://example.com/d/ID%3Fweight%3Dage"}
				case !strings.Contains(path, "ID"):
					continue
				}
				for _, view := range views {
					view = c.sealed + "&" + view
					a, b := pair[0].answer(method, path, view, seals[0]), pair[1].answer(method, path, view, seals[1])
					if a != b || a[0] == '5' {
						t.Fatalf("%s %s%s gives\n%s", method, path, view, firstDifference(a, b))
					}
					if a[0] == '2' {
						answered++
					}
				}
			}
			if answered < 500 {
				t.Errorf("only %d requests were answered", answered)
			}
		})
	}
}

func firstDifference(a, b string) string {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	return fmt.Sprintf("%.300s\nand\n%.300s", a[max(0, at-100):], b[max(0, at-100):])
}

func TestACutIsRefusedInTheSameWordsWhateverItNames(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	w := newWard(t, site, "binary")
	_, words := w.get("/report", "weight=age")
	for _, view := range strings.Fields("weight=nothing where=site%3Dnorth where=site%3Dnowhere where=nothing%3D1 slice=age slice=nothing " +
		"group=site label=diagnosis score=age score=score&score=age amount=age counts=age cluster=site fold=site model_column=site " +
		"verdict=diagnosis positive=0 tune=age>3&best=youden weak_spots=true on=age task=multiclass missing=flag") {
		if status, got := w.get("/report", view); status != 403 || got != words {
			t.Errorf("%s: %d %.200s", view, status, got)
		}
	}
	for _, view := range strings.Fields("threshold=0.3 best=min_recall&target=0.9 model=other_score score=other_score label=label " +
		"weight=none task=binary lower=score recalibrate=isotonic baseline=previous seal=damaged") {
		_, want := w.get("/report", view+"&key="+w.RowsKey)
		if status, got := w.get("/report", view); status != 200 || got != want {
			t.Errorf("%s: %d %s", view, status, firstDifference(got, want))
		}
	}
	if _, columns := w.get("/columns", ""); strings.Contains(columns, "diagnosis") || !strings.Contains(columns, "other_score") {
		t.Error("a reader's columns:", columns)
	}
	for task, view := range map[string]string{"multiclass": "positive=dog", "multilabel": "label=b"} {
		if status, body := newWard(t, site, task).get("/point", view); status != 200 {
			t.Errorf("one of many, by %s: %d %s", view, status, body)
		}
	}
}

func TestASealAllowsItsOwnCutsAndNoOthers(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	w, other := newWard(t, site, "binary"), newWard(t, site, "binary")
	const rows = "where=site!%3Dsouth&where=age>30&amount=age"
	const view = rows + "&slice=day&slice=site&best=youden&tune=site%3Dsouth"
	seal := w.seal(view)
	owner := []string{"Authorization", "Bearer " + w.DeleteToken}
	_, want := w.get("/report", view+"&key="+w.RowsKey)
	call(site, "POST", "/api/v1/datasets/"+w.ID+"/key", "", owner...)
	if status, got := w.get("/report", view+"&"+seal); status != 200 || got != want {
		t.Errorf("once the key is replaced: %d %s", status, firstDifference(got, want))
	}
	for asked, want := range map[string]int{
		"/report?" + rows + "&slice=site&threshold=0.2&model=other_score": 200,
		"/report?where=age>30&amount=age&where=site!%3Dsouth":             200,
		"/report?" + view + "&baseline=previous":                          200,
		"/history?" + view:                                                200,
		"/report?":                                                        200,
		"/report?where=age>30&amount=age":                                 403,
		"/report?slice=day":                                               403,
		"/report?" + rows + "&where=age>31":                               403,
		"/report?" + rows + "&slice=age":                                  403,
		"/report?" + rows + "&weight=age":                                 403,
		"/report?" + rows + "&best=youden&tune=site%3Deast":               403,
		"/history?where=age>30":                                           403,
		"/weak-spots?" + view:                                             403,
		"/cases?" + view:                                                  403,
		"/link?" + view:                                                   403,
		"/report?" + rows + "&baseline=" + other.ID:                       403,
	} {
		route, asked, _ := strings.Cut(asked, "?")
		if status, body := w.get(route, asked+"&"+seal); status != want {
			t.Errorf("%s?%s: %d %.200s", route, asked, status, body)
		}
	}
	for _, forged := range []string{other.seal(view), seal[:len(seal)-1], seal + "A", "seal=A" + seal[6:] + "B"} {
		if status, _ := w.get("/report", view+"&"+forged); status != 403 {
			t.Errorf("%s gives %d", forged, status)
		}
	}
	for _, path := range []string{"/d/" + w.first, "/embed/d/" + w.ID, "/d/" + w.ID + "/chart/slices.svg", "/d/" + w.ID + "/paper"} {
		if reply := call(site, "GET", path+"?"+view+"&"+seal, ""); reply.Code != 200 {
			t.Errorf("%s gives %d", path, reply.Code)
		}
	}

	// A version that the view does not fit says so, and names no other column.
	save(t, site, "follows="+w.ID, strings.Replace(wardFile("binary"), "site", "clinic", 1), owner...)
	status, body := w.get("/report", view+"&latest=true&"+seal)
	if status != 422 || !strings.Contains(body, "site") || strings.Contains(body, "clinic") || strings.Contains(body, "diagnosis") {
		t.Error(status, body)
	}
}

func TestALinkSealsItsBaselineToo(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	w, old := newWard(t, site, "binary"), newWard(t, site, "binary", "site")
	view := "where=site%3Dnorth&slice=age&baseline=" + old.ID
	seals := w.seal(view + "&key=" + old.RowsKey)
	if status, body := w.get("/report", view+"&"+seals); status != 200 || !strings.Contains(body, `"baseline"`) {
		t.Error(status, body)
	}
	if status, _ := old.get("/report", "where=site%3Dnorth&slice=age&"+seals); status != 403 {
		t.Error("the baseline can be sliced:", status)
	}
}

func TestAReadersWeakSpotsAreThoseAtTheOwnersThreshold(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	w := newWard(t, site, "binary")
	places := func(view string) (all []string) {
		var found struct {
			Spots []struct {
				Where []string
				Value float64
			}
		}
		status, body := w.get("/weak-spots", view)
		if json.Unmarshal([]byte(body), &found) != nil || status != 200 {
			t.Fatal(status, body)
		}
		for _, spot := range found.Spots {
			all = append(all, fmt.Sprint(spot))
		}
		return all
	}
	owners := places("threshold=0.45&key=" + w.RowsKey)
	want := slices.DeleteFunc(slices.Clone(owners), func(spot string) bool { return strings.Contains(spot, "email") })
	if len(want) == 0 || len(want) == len(owners) || slices.Equal(owners, places("threshold=0.7&key="+w.RowsKey)) {
		t.Fatal("the owner's spots test nothing:", owners)
	}
	seal := w.seal("threshold=0.45&weak_spots=true")
	for _, view := range []string{"threshold=0.45", "threshold=0.7", "model=other_score", "lower=score", "best=f_beta"} {
		if got := places(view + "&" + seal); !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", view, got, want)
		}
	}
	summary := call(site, "GET", "/live/d/"+w.ID+"/summary?threshold=0.7&"+seal, "").Body.String()
	if !strings.Contains(summary, "at 0.45, the threshold that this link was shared with") || !strings.Contains(summary, "diagnosis") {
		t.Error(summary)
	}
	if summary := call(site, "GET", "/live/d/"+w.ID+"/summary", "").Body.String(); !strings.Contains(summary, "were not searched") {
		t.Error(summary)
	}
}

func TestAPublicDatasetMayBeCutButGivesNoRowsAndNoSeals(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	w := newWard(t, site, "binary")
	route := "/api/v1/datasets/" + w.first + "/public"
	for _, step := range []struct {
		method, bearer string
		status, cut    int
	}{{"POST", w.RowsKey, 403, 403}, {"POST", w.DeleteToken, 200, 200}, {"DELETE", "", 403, 200}, {"DELETE", w.DeleteToken, 200, 403}} {
		status := call(site, step.method, route, "", "Authorization", "Bearer "+step.bearer).Code
		cut, _ := w.get("/report", "slice=age&weak_spots=true")
		rows, _ := w.get("/cases", "")
		page := call(site, "GET", "/d/"+w.ID+"/share?slice=age", "").Body.String()
		if status != step.status || cut != step.cut || rows != 403 || strings.Contains(page, "seal=") || strings.Contains(page, w.RowsKey) {
			t.Errorf("%+v: %d, then %d for a cut and %d for rows", step, status, cut, rows)
		}
	}
}

// Each button, list and link of each tool is used, as a reader would.
func TestAReaderIsOfferedNothingThatWouldBeRefused(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	for _, task := range []string{"binary", "multiclass", "multilabel"} {
		w, used := newWard(t, site, task), map[string]bool{}
		view := "where=site!%3Dsouth&slice=age&slice=day&baseline=previous&best=min_precision&target=0.5&tune=site%3Dsouth"
		view += "&" + w.seal(view+"&tab=summary")
		paths := []string{"/d/ID/paper?", "/live/d/ID/summary?", "/live/d/ID/weak-spots?", "/live/d/ID/history?", "/embed/d/ID?"}
		for _, tab := range strings.Fields("summary baseline certainty curves cut data export models slices useful views") {
			paths = append(paths, "/d/ID?tab="+tab+"&")
		}
		for _, path := range paths {
			body := call(site, "GET", strings.Replace(path, "ID", w.ID, 1)+view, "").Body.String()
			var job struct{ HTML string }
			if lines := strings.Split(strings.TrimSpace(body), "\n"); json.Unmarshal([]byte(lines[len(lines)-1]), &job) == nil {
				body = job.HTML
			}
			for _, target := range offersOf(must(goquery.NewDocumentFromReader(strings.NewReader(body))), "/d/"+w.ID, view) {
				if !used[target] {
					reply := call(site, "GET", target, "")
					if reply.Code == 403 || reply.Code >= 500 || strings.Contains(reply.Body.String(), "but not the rows. Its owner") {
						t.Errorf("%s: %s offers %s, which gives %d", task, path, target, reply.Code)
					}
				}
				used[target] = true
			}
		}
		if len(used) < 30 {
			t.Errorf("%s: only %d controls were found", task, len(used))
		}
	}
}

func offersOf(page *goquery.Document, route, view string) (targets []string) {
	change := func(changes string) {
		targets = append(targets, "/live"+route+"?"+query.Encode("_state", view, "_set", changes))
	}
	for _, button := range page.Find("button[name=_set]").EachIter() {
		change(button.AttrOr("value", ""))
	}
	for _, option := range page.Find("select[name] option").EachIter() {
		change(url.Values{option.Closest("select").AttrOr("name", ""): {option.AttrOr("value", "")}}.Encode())
	}
	for _, box := range page.Find("input[type=checkbox][name]").EachIter() {
		change(query.Encode(box.AttrOr("name", ""), box.AttrOr("value", "")))
	}
	for _, link := range page.Find("a[href^='/d/']:not([href*='.pdf']):not([href*='.png'])").EachIter() {
		targets = append(targets, link.AttrOr("href", ""))
	}
	return targets
}
