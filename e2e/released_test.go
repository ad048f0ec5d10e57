package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each file under testdata/releases is a database that a release wrote, beside
// links and what they showed: by scikit-learn and SciPy, or for seeded data by that
// release. Add to them; never change one.
func TestOldLinksShowTheSameNumbers(t *testing.T) {
	t.Parallel()
	databases := must(filepath.Glob("testdata/releases/*.db"))
	if len(databases) == 0 {
		t.Fatal("no databases")
	}
	for _, database := range databases {
		s := newServer(t)
		check(t, os.WriteFile(s.db, must(os.ReadFile(database)), 0o600))
		if _, stderr, exit := roclab("", "datasets", "public", "--all", "--db", s.db); exit != 0 { // some links have filters
			t.Fatal(stderr)
		}
		s.start()
		for _, link := range decode[[]struct {
			Link, Says string
			Shows      map[string]string
		}](string(must(os.ReadFile(strings.TrimSuffix(database, ".db") + ".json")))) {
			page := parse(s.get(link.Link).want(t, 200, link.Says))
			for metric, want := range link.Shows {
				if got := page.Find("[data-metric=" + metric + "]").First().Text(); got != want {
					t.Errorf("%s: %s is %s, want %s", link.Link, metric, got, want)
				}
			}
		}
	}
}

// releases names the commits whose stores and replies are in testdata/replies.
var releases = []string{"7c57f35", "b717705", "ea6c173"}

// release is what a released roclab answered from its database. A later one may add keys and
// warnings, and give an interval or a test where there was none. It changes nothing else.
type release struct {
	DeleteTokens map[string]string `json:"delete_tokens"`
	Replies      map[string]any
	Warnings     map[string][]string
}

func released(commit string) release {
	return decode[release](string(must(os.ReadFile("testdata/replies/" + commit + ".json"))))
}

func releasedStore(commit string) []byte {
	return must(os.ReadFile("testdata/replies/" + commit + ".db"))
}

func withReleasedStore(t *testing.T, commit string, flags ...string) *server {
	s := newServer(t, flags...)
	check(t, os.WriteFile(s.db, releasedStore(commit), 0o600))
	return s
}

var newlyEstimated = regexp.MustCompile(`(ci|\.intervals\.\w+|\.z|p_value|p_holm) is .*, want <nil>$`)

func (s *server) own(was release) *server {
	for id, token := range was.DeleteTokens {
		s.tokens.Store(id, token)
	}
	return s
}

func (s *server) wantRepliesOf(was release) {
	s.t.Helper()
	s.own(was)
	for route, want := range was.Replies {
		path, options, _ := strings.Cut(route, "?")
		r := s.get(path+"?auc_interval=wald&"+options).want(s.t, 200)
		if found := slices.DeleteFunc(departures("", want, decode[any](r.body)), newlyEstimated.MatchString); len(found) > 0 {
			s.t.Errorf("%s: %q", route, found)
		}
		for _, code := range was.Warnings[route] {
			if code != "weighted" { // which said that there were no intervals
				r.want(s.t, 200, `"code":"`+code+`"`)
			}
		}
	}
}

// wantEmbedsOf holds that old embeds show their numbers to anyone and their rows to none, and that a token gives the rows' key.
func (s *server) wantEmbedsOf(was release) {
	s.t.Helper()
	reader := s.reader()
	for id := range was.DeleteTokens {
		auc := func(from *server, route string) string {
			return parse(from.get(route+id).want(s.t, 200)).Find("[data-metric]").First().Text()
		}
		if shown := auc(reader, "/embed/d/"); shown == "" || shown != auc(s, "/embed/d/") || auc(reader, "/d/") != auc(s, "/d/") {
			s.t.Errorf("the embed of %s shows %q", id, shown)
		}
		reader.get("/d/"+id+"/chart/summary.png").want(s.t, 200, "PNG")
		reader.get("/d/"+id+"/cases.csv").want(s.t, 403)
		key := decode[saved](s.get("/api/v1/datasets/"+id).want(s.t, 200).body).Key
		reader.get("/d/"+id+"/cases.csv?key="+key).want(s.t, 200)
	}
}

// wantStoreWhole uses a store that a release wrote, beside a new dataset.
func (s *server) wantStoreWhole(was release) {
	s.t.Helper()
	s.start().wantRepliesOf(was)
	s.wantEmbedsOf(was)
	added := s.save(readCase("payments.csv"), "label=is_fraud&keep=*")
	s.kill()
	s.start().wantRepliesOf(was)
	s.get(added.report()+"?where=split%3Dtest").want(s.t, 200, `"filtered":409`)
	for id, token := range was.DeleteTokens {
		s.call("DELETE", "/api/v1/datasets/"+id, "", "Authorization", "Bearer "+added.Token).want(s.t, 403)
		s.call("DELETE", "/api/v1/datasets/"+id, "", "Authorization", "Bearer "+token).want(s.t, 204)
	}
}

func TestEveryReleasedStoreOpensWhole(t *testing.T) {
	t.Parallel()
	for _, commit := range releases {
		withReleasedStore(t, commit).wantStoreWhole(released(commit))
	}
}

// A read-only server cannot add the newer tables, and must do without them.
func TestAReleasedStoreIsReadWhereItLies(t *testing.T) {
	t.Parallel()
	for _, commit := range releases {
		s := withReleasedStore(t, commit, "--read-only")
		s.start().wantRepliesOf(released(commit))
		s.kill()
		const header = 100 // in which SQLite notes that there is a log
		if !bytes.Equal(must(os.ReadFile(s.db))[header:], releasedStore(commit)[header:]) {
			t.Errorf("a read-only server wrote to the store of %s", commit)
		}
	}
}

func TestAnOldDatasetFiltersByWhatItHasAndSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	s, old := withReleasedStore(t, releases[0]).start().own(released(releases[0])), saved{ID: "66ec6f83b7eb23d22ce8964ecb51215f"}
	type model struct {
		AUC    float64
		Groups []model
	}
	whole := decode[struct{ Models []model }](s.get(old.report()).body).Models[0]
	south := decode[struct{ Models []model }](s.get(old.report()+"?where=site%3Dsouth").want(t, 200).body).Models[0]
	if south.AUC != whole.Groups[1].AUC || len(south.Groups) != 1 {
		t.Errorf("filtered to south: %+v, of %+v", south, whole)
	}
	s.get(old.report()+"?weight=none&slice=site&cell=fp&weak_spots=true").want(t, 200, `"auc_ci":[`, `"where":["site=south"]`, `"line":null`,
		`"weak_spots":{"tested":`)
	s.get(old.report()+"?where=split%3Dtest").want(t, 422, "no_such_column", "earlier roclab")
}

func TestOldFilteredLinksSayWhyTheyStopAndTheOperatorCanRestoreThem(t *testing.T) {
	t.Parallel()
	s := withReleasedStore(t, "ea6c173").start()
	var filtered []string
	for route := range released("ea6c173").Replies {
		if strings.Contains(route, "where=") && !strings.Contains(route, "sample-") && !strings.Contains(route, "/cases") {
			filtered = append(filtered, route)
		}
	}
	if filtered == nil {
		t.Fatal("no link has a filter")
	}
	for _, step := range []struct {
		flags  []string
		status int
	}{{nil, 403}, {[]string{"--all"}, 200}, {[]string{"--all", "--undo"}, 403}} {
		_, stderr, exit := roclab("", append([]string{"datasets", "public", "--db", s.db}, step.flags...)...)
		if (exit == 0) != (step.flags != nil) {
			t.Fatal(exit, stderr)
		}
		for _, route := range filtered {
			eventually(t, route+" follows", func() bool { return s.get(route).status == step.status })
		}
	}
	s.get(filtered[0]).want(t, 403, "An older link", "press Share")
}
