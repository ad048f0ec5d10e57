package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// modelOfSkill scores the same 300 synthetic cases. The higher its skill, the better.
func modelOfSkill(skill float64) string {
	random := rand.New(rand.NewPCG(3, 3))
	var file strings.Builder
	file.WriteString("case_id,site,note,outcome,risk\n")
	for i := range 300 {
		positive := i % 3 / 2
		fmt.Fprintf(&file, "c%d,%s,private words %d,%s,%.4f\n", i, []string{"north", "south"}[i%2], i, []string{"well", "ill"}[positive],
			(random.Float64()+skill*float64(positive))/(1+skill))
	}
	return file.String()
}

const skillOptions = "label=outcome&positive=ill&score=risk&keep=case_id&keep=site&name=Triage"

type modelNumbers struct {
	Name  string
	AUC   float64
	CI    []float64 `json:"auc_ci"`
	Point struct{ TP, FP float64 }
}

type pastVersion struct {
	ID, Name string
	Rows     int
	Models   []modelNumbers
}

func (s *server) history(id, view string) []pastVersion {
	s.t.Helper()
	return decode[struct{ Versions []pastVersion }](s.get("/api/v1/datasets/"+id+"/history?"+view).want(s.t, 200).body).Versions
}

func modelsIn(r reply) string {
	return fmt.Sprint(decode[struct{ Models []modelNumbers }](r.body).Models)
}

func TestALinkFollowsTheLatestVersionOnlyIfItSaysSo(t *testing.T) {
	t.Parallel()
	s := serve(t)
	first := s.save(modelOfSkill(0.2), skillOptions)
	reader, before := s.reader(), modelsIn(s.get(first.report()))
	second := s.saveNext(first, modelOfSkill(0.5))
	if second.Token != first.Token || second.Key != first.Key || second.ID == first.ID || second.Version != 2 {
		t.Errorf("%+v follows %+v", second, first)
	}
	alone := modelsIn(s.call("POST", "/api/v1/evaluate?"+skillOptions, modelOfSkill(0.5)))
	if modelsIn(reader.get(first.report())) != before || modelsIn(reader.get(first.report()+"?latest=true")) != alone {
		t.Error("a link shows the wrong version")
	}
	image := reader.get("/d/"+first.ID+"/chart/roc.svg?latest=true").want(t, 200, "Version 2")
	if cache := image.header.Get("Cache-Control"); cache != "no-cache" {
		t.Errorf("the latest image is cached as %q", cache)
	}
	reader.get(first.report()+"?latest=true&baseline=previous").want(t, 200, `"paired":true`)
	reader.get(first.report()+"?baseline=previous").want(t, 400, "no earlier version")

	north := "?latest=true&" + s.sealed(first.ID, "where=site%3Dnorth")
	s.save(strings.Replace(modelOfSkill(0.6), "site", "region", 1), "follows="+first.ID+"&keep=case_id")
	reader.get(first.report()+north).want(t, 422, "In the latest version, number 3", "site")
	reader.get("/d/"+first.ID+"/chart/roc.svg"+north).want(t, 422, "<svg", "latest version")
}

func TestAHistoryHasEachVersionsOwnReportAndLoadsNoRowsAgain(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *server) {
		versions := []saved{s.start().save(modelOfSkill(0.1), skillOptions)}
		for _, skill := range []float64{0.3, 0.2} {
			versions = append(versions, s.saveNext(versions[0], modelOfSkill(skill)))
		}
		views := []string{"", "threshold=0.7&where=site%3Dnorth", "best=min_recall&target=0.9"}
		for _, view := range views {
			history := s.history(versions[1].ID, view)
			for i, d := range versions {
				want := modelsIn(s.get(d.report() + "?" + view))
				if history[i].ID != d.ID || history[i].Name != "Triage" || fmt.Sprint(history[i].Models) != want {
					t.Errorf("%q: version %d is %+v, want %s", view, i+1, history[i], want)
				}
			}
		}
		s.saveNext(versions[0], modelOfSkill(0.4))
		s.kill()
		s.start()
		for _, view := range views {
			if history := s.history(versions[0].ID, view); len(history) != 4 {
				t.Errorf("%q: %d versions", view, len(history))
			}
		}
		s.get("/metrics").want(t, 200, "roclab_dataset_loads_total 0\n")
	})
}

func TestDeletingTakesOneVersionOrAll(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *server) {
		first := s.start().save(modelOfSkill(0.1), skillOptions)
		second, third := s.saveNext(first, modelOfSkill(0.2)), s.saveNext(first, modelOfSkill(0.3))
		remove := func(d saved, options string) {
			s.call("DELETE", "/api/v1/datasets/"+d.ID+options, "", "Authorization", "Bearer "+d.Token).want(t, 204)
		}
		s.get("/d/"+second.ID+"/delete").want(t, 200, "Delete version 2", "Delete all 3 versions")
		remove(first, "")
		remove(third, "")
		s.get(first.report()).want(t, 404)
		s.get(first.report()+"?latest=true").want(t, 200, s.get(second.report()).body)
		if fourth := s.saveNext(second, modelOfSkill(0.4)); fourth.Version != 4 || fourth.Key != first.Key {
			t.Errorf("%+v came next", fourth)
		}
		remove(second, "?series=true")
		s.get(first.report()+"?latest=true").want(t, 404)
		s.wantSaved(0)
	})
}

func TestPushesAtOnceAllLandInOrder(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *server) {
		d, replica := s.start().save(modelOfSkill(0.1), skillOptions), newServer(t)
		replica.db = s.db
		replica.start()
		const pushes = 6
		told := make([]string, pushes)
		var pushing sync.WaitGroup
		for i := range pushes {
			to, path := d, writeFile(t, "scores.csv", modelOfSkill(float64(i+2)/10))
			to.URL = []*server{s, replica}[i%2].url + "/d/" + d.ID
			pushing.Go(func() { _, told[i], _ = to.push(path) })
		}
		pushing.Wait()
		eventually(t, "all are in the history", func() bool { return len(s.history(d.ID, "")) == 1+pushes })
		for i, past := range s.history(d.ID, "")[1:] {
			if !slices.ContainsFunc(told, func(line string) bool {
				return strings.Contains(line, fmt.Sprintf("version %d: ", i+2)) && strings.Contains(line, past.ID)
			}) {
				t.Errorf("no push was told of version %d, %s: %q", i+2, past.ID, told)
			}
		}
	})
}

// A proxy records what is sent, and loses the reply to the first upload.
func TestAPushSendsOnlyWhatIsKeptAndIsSafeToRepeat(t *testing.T) {
	t.Parallel()
	s := serve(t, "--log-level", "debug")
	d := s.save(modelOfSkill(0.2), skillOptions)
	var sent lockedBuffer
	var uploads atomic.Int32
	onward := httputil.NewSingleHostReverseProxy(must(url.Parse(s.url)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			onward.ServeHTTP(w, r)
			return
		}
		body := string(must(io.ReadAll(r.Body)))
		_, form, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		must(io.Copy(&sent, must(gzip.NewReader(must(multipart.NewReader(strings.NewReader(body), form["boundary"]).NextPart())))))
		r.Body = io.NopCloser(strings.NewReader(body))
		if uploads.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
			w = httptest.NewRecorder()
		}
		onward.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	d.URL = proxy.URL + "/d/" + d.ID
	path := writeFile(t, "scores.csv", modelOfSkill(0.5))
	for range 2 { // as when a job is run again
		if _, stderr, exit := d.push(path); exit != 0 || !strings.Contains(stderr, "Saved as version 2") {
			t.Fatal(exit, stderr)
		}
	}
	if versions := len(s.history(d.ID, "")); versions != 2 || uploads.Load() != 2 {
		t.Errorf("%d uploads made %d versions", uploads.Load(), versions)
	}
	if !strings.Contains(sent.String(), "c299,south,ill,") || strings.Contains(sent.String(), "private") {
		t.Errorf("sent %.200s", sent.String())
	}
	s.reader().get("/d/"+d.ID+"/cases.csv?key="+d.Key).want(t, 200)
	s.reader().get("/d/"+d.ID+"?where=nothing&key="+d.Key).want(t, 400)
	if log := s.log.String(); !strings.Contains(log, "cases.csv") || strings.Contains(log, d.Key) || strings.Contains(log, d.Token) {
		t.Errorf("the log is %s", log)
	}
}

func TestAPushGivesTheOutputAndExitStatusOfEval(t *testing.T) {
	t.Parallel()
	s := serve(t)
	d := s.save(modelOfSkill(0.5), skillOptions)
	old, worse := writeFile(t, "old.csv", modelOfSkill(0.5)), writeFile(t, "worse.csv", modelOfSkill(0.4))
	gate := []string{"--require", "auc_difference>=-0.01", "--require", "auc>0.6"}
	got, stderr, exit := d.push(worse, append(gate, "--baseline", "previous")...)
	want, wantErr, wantExit := roclab("",
		append([]string{"eval", worse, "--label", "outcome", "--positive", "ill", "--score", "risk", "--baseline", old}, gate...)...)
	if exit != 3 || wantExit != 3 || !strings.HasSuffix(stderr, wantErr) {
		t.Errorf("exit %d with %q, but eval gave %d with %q", exit, stderr, wantExit, wantErr)
	}
	for line := range strings.Lines(want) {
		if !strings.Contains(got, line) && !strings.Contains(line, ".csv") && !strings.Contains(line, "Read as") {
			t.Errorf("eval prints %q, and push\n%s", line, got)
		}
	}

	for says, to := range map[string]saved{
		"ROCLAB_TOKEN": {URL: d.URL}, "token": {URL: d.URL, Token: d.Key}, "--to": {URL: d.URL[:len(d.URL)-1]},
		"openssl": {URL: s.url},
	} {
		if _, stderr, exit := to.push(old); exit != 1 || !strings.Contains(stderr, says) {
			t.Errorf("%+v: exit %d with %q", to, exit, stderr)
		}
	}
	if _, stderr, exit := d.push(writeFile(t, "other.csv", syntheticRows(50))); exit == 0 || !strings.Contains(stderr, "outcome") {
		t.Errorf("a file with other columns: exit %d with %q", exit, stderr)
	}
	s.wantSaved(2)
}

// Whatever a server can read, a push of the same file gives the same report.
func TestEveryKindOfFileIsPushedAsItWouldBeSaved(t *testing.T) {
	t.Parallel()
	s, pushed := serve(t), 0
	for _, path := range must(filepath.Glob(caseFile("*"))) {
		first := s.call("POST", "/api/v1/datasets?task=auto&keep=*", string(must(os.ReadFile(path))))
		if first.status != http.StatusCreated {
			continue // it needs options, or is there to be refused
		}
		d := decode[saved](first.body)
		if _, stderr, exit := d.push(path); exit != 0 {
			t.Errorf("%s: %s", path, stderr)
		} else if history := s.history(d.ID, ""); fmt.Sprint(history[0].Models) != fmt.Sprint(history[1].Models) {
			t.Errorf("%s: %+v", path, history)
		}
		pushed++
	}
	if pushed < 40 {
		t.Errorf("only %d files were tried", pushed)
	}
}

func TestOnlyTheOwnerOfTwoSeriesPairsThemWhoeverAsksFirst(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, askers := range [][]*server{{s, s.reader()}, {s.reader(), s}} {
		link := s.save(readCase("now.csv"), "keep=id").report() + "?baseline=" + s.save(readCase("before.csv"), "keep=id").ID
		for _, asker := range askers {
			asker.get(link).want(t, 200, fmt.Sprint(`"paired":`, asker == s))
		}
	}
}
