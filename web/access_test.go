package web

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/scripts"
)

// marked matches whatever could tell who a row of [markedFile] is.
var marked = regexp.MustCompile(`secret_\w+|[^.\d]7700\d{5}\b`)

var privateColumns = []string{"patient_id", "account_no", "comment", "email"}

// markedFile is synthetic. Its patients repeat, one of its sites is rare, and some cells hold stray private text.
func markedFile(task string) string {
	random := rand.New(rand.NewPCG(1, 2))
	var file strings.Builder
	file.WriteString(strings.Join(privateColumns, ",") + ",site,age,day," + map[string]string{
		"binary": "label,score,other_score", "multiclass": "label,p_cat,p_dog,p_fox", "multilabel": "a,b,a_score,b_score",
	}[task] + "\n")
	for i := range 240 {
		site, age, score := []string{"north", "south"}[i%2], strconv.Itoa(20+i%50), fmt.Sprintf("%.3f", random.Float64())
		switch i {
		case 7:
			site = "secret_hamlet"
		case 8:
			age = "secret_askmother"
		case 9:
			score = "secret_refused"
		}
		fmt.Fprintf(&file, "secret_p%d,7700%05d,secret_note%d said so,secret_m%d@example.org,%s,%s,2026-%02d-11,", i/12, i*37, i, i/12,
			site, age, 1+i%6)
		switch task {
		case "binary":
			fmt.Fprintf(&file, "%d,%s,%.3f\n", random.IntN(2), score, random.Float64())
		case "multiclass":
			fmt.Fprintf(&file, "%s,%s,%.3f,0.3\n", []string{"cat", "dog", "fox"}[random.IntN(3)], score, random.Float64())
		default:
			fmt.Fprintf(&file, "%d,%d,%s,%.3f\n", random.IntN(2), random.IntN(2), score, random.Float64())
		}
	}
	return file.String()
}

func save(t *testing.T, site http.Handler, options, file string, headers ...string) (saved handlers.Saved) {
	t.Helper()
	reply := call(site, "POST", "/api/v1/datasets?"+options, file, headers...)
	if json.Unmarshal(reply.Body.Bytes(), &saved) != nil || reply.Code != http.StatusCreated {
		t.Fatal(reply.Code, reply.Body)
	}
	return saved
}

// probingViews tries each private column, by name and by number, in each place that takes a column.
func probingViews(listing string) (views []string) {
	for _, tab := range strings.Fields("baseline cases certainty curves cut data export models slices useful working") {
		views = append(views, "tab="+tab+"&"+listing+"&baseline=previous")
	}
	for i, name := range append(privateColumns, "site", "age") {
		for _, column := range []string{name, strconv.Itoa(i + 1)} {
			for _, parameter := range strings.Fields("label score verdict model_column weight counts cluster fold amount group slice _filter " +
				"_split") {
				views = append(views, parameter+"="+column)
			}
			views = append(views, "baseline=previous&on="+column, "per_cluster=max&cluster="+column)
		}
		views = append(views, "where="+name+"%3Dnobody", "where="+name+"%3E5", "best=youden&tune="+name+"%3Dnobody")
	}
	return views
}

// routesOf fills in every route that can be made to name a dataset.
func routesOf(id string) (targets [][2]string) {
	for _, r := range routes(&handlers.Handlers{}, http.NotFoundHandler()) {
		files := []string{""}
		switch {
		case strings.HasSuffix(r.path, "/chart/:file"):
			files = []string{"summary.svg", "slices.svg", "baseline.svg", "history.svg"}
		case strings.HasSuffix(r.path, "/paper/:file"):
			files = []string{scripts.DataFile, scripts.Languages[0].File, "table.csv", "methods.txt"}
		}
		for _, file := range files {
			path := strings.NewReplacer(":id", id, ":file", file, ":lesson", "errors").Replace(r.path)
			targets = append(targets, [2]string{r.method, path + "?"})
		}
	}
	return targets
}

func TestWithoutAKeyNoRouteTellsWhoARowIs(t *testing.T) {
	t.Parallel()
	for _, task := range []string{"binary", "multiclass", "multilabel"} {
		t.Run(task, func(t *testing.T) {
			t.Parallel()
			site, _ := newSite(t, Config{})
			file := markedFile(task)
			first := save(t, site, "keep=*&skip_invalid=true&task="+task, file)
			d := save(t, site, "follows="+first.ID, file, "Authorization", "Bearer "+first.DeleteToken)
			secrets := regexp.MustCompile(d.DeleteToken + "|" + d.RowsKey)
			views := probingViews("cell=fp")
			if task == "multiclass" {
				views = probingViews("actual=*")
			}
			if task != "binary" {
				views = views[:24] // columns are withheld before a task sees them
			}
			opened := 0
			for _, target := range routesOf(d.ID) {
				method, path, views := target[0], target[1], views
				if !strings.Contains(path, d.ID) {
					views = []string{
						"baseline=" + d.ID + "&cell=worse&on=patient_id&tab=baseline", "follows=" + d.ID, "url=" + url.QueryEscape(d.URL),
					}
				}
				// The owner comes first, and so fills every cache.
				if method == "GET" && marked.MatchString(call(site, method, path+views[0]+"&key="+d.RowsKey, "").Body.String()) {
					opened++
				}
				for _, view := range views {
					reply := call(site, method, path+view, "label,score,patient_id\n1,0.9,a\n0,0.2,b\n")
					whole := fmt.Sprint(reply.Header(), reply.Body)
					if found := marked.FindString(whole) + secrets.FindString(whole); found != "" || reply.Code >= 500 {
						t.Errorf("%s %s%s gives %d and %q", method, path, view, reply.Code, found)
					}
				}
			}
			if opened < 4 {
				t.Errorf("with the key, only %d routes show the marks", opened)
			}
		})
	}
}

func TestWhatEachSecretOpens(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	d, other := save(t, site, "keep=*&skip_invalid=true", markedFile("binary")), save(t, site, "", smallFile)
	api := "/api/v1/datasets/" + d.ID
	for _, c := range []struct {
		method, target, bearer string
		status                 int
	}{
		{"GET", api + "/cases", "", 403},
		{"GET", api + "/cases", other.DeleteToken, 403},
		{"GET", api + "/cases?key=" + other.RowsKey, "", 403},
		{"GET", api + "/cases?key=" + d.DeleteToken, "", 403}, // so that none is ever put in a link
		{"GET", api + "/cases?key=" + d.RowsKey, "", 200},
		{"GET", api + "/cases", d.DeleteToken, 200},
		{"GET", "/d/" + d.ID + "/cases.csv", d.DeleteToken, 200},
		{"GET", "/d/sample-fraud/cases.csv?key=any", "", 200},
		{"GET", api, d.RowsKey, 403},
		{"DELETE", api, d.RowsKey, 403},
		{"POST", "/api/v1/datasets?follows=" + d.ID, d.RowsKey, 403},
		{"POST", api + "/key", d.RowsKey, 403},
		{"POST", api + "/key", d.DeleteToken, 200},
		{"GET", api + "/cases?key=" + d.RowsKey, "", 403},
		{"GET", api + "/cases", d.DeleteToken, 200},
	} {
		reply := call(site, c.method, c.target, smallFile, "Authorization", "Bearer "+c.bearer)
		cache := reply.Header().Get("Cache-Control")
		if reply.Code != c.status || c.status == 200 && cache != "private, no-store" {
			t.Errorf("%+v: %d, cached as %q", c, reply.Code, cache)
		}
	}
}

func TestNoKeyIsWrittenIntoWhatIsPassedOn(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	d := save(t, site, "keep=*&skip_invalid=true", markedFile("binary"))
	key, page := "?key="+d.RowsKey, "/d/"+d.ID
	for _, target := range []string{
		page + "/chart/summary.svg" + key, page + "/report.html" + key, page + "/report.json" + key, page + "/cases.csv" + key,
		page + "/paper/methods.txt" + key, "/embed" + page + key, "/oembed?url=" + url.QueryEscape(d.URL+key),
	} {
		reply := call(site, "GET", target, "")
		if reply.Code != 200 || strings.Contains(reply.Body.String(), d.RowsKey) {
			t.Errorf("%s gives %d, or its key", target, reply.Code)
		}
	}
	if policy := call(site, "GET", page+key, "").Header().Get("Referrer-Policy"); policy != "no-referrer" {
		t.Errorf("a page with a key has the referrer policy %q", policy)
	}
}

func TestEveryTasksThumbnailIsAnImage(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	for _, task := range []string{"binary", "multiclass", "multilabel"} {
		d := save(t, site, "skip_invalid=true&task="+task, markedFile(task))
		var card struct {
			Thumbnail string `json:"thumbnail_url"`
		}
		_ = json.Unmarshal(call(site, "GET", "/oembed?url="+url.QueryEscape(d.URL), "").Body.Bytes(), &card) // the next line would tell
		if image := call(site, "GET", card.Thumbnail, ""); image.Code != 200 || image.Header().Get("Content-Type") != "image/png" {
			t.Errorf("%s: %q gives %d", task, card.Thumbnail, image.Code)
		}
	}
}

func TestAnImagesPlainAndGzippedFormsShareNoStrongTag(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	zipped := call(site, "GET", "/d/sample-fraud/chart/roc.svg", "", "Accept-Encoding", "gzip").Header()
	if zipped.Get("Content-Encoding") != "gzip" || !strings.HasPrefix(zipped.Get("ETag"), "W/") {
		t.Errorf("%v", zipped)
	}
	if again := call(site, "GET", "/d/sample-fraud/chart/roc.svg", "", "If-None-Match", zipped.Get("ETag")); again.Code != 304 {
		t.Errorf("asked again: %d", again.Code)
	}
}
