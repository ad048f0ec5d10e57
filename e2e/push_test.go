package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// behind gives a dataset's link through a proxy, which passes on each request that intercept does not answer.
func (d saved) behind(t *testing.T, s *server, intercept func(http.ResponseWriter, *http.Request) (answered bool)) saved {
	onward := httputil.NewSingleHostReverseProxy(must(url.Parse(s.url)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !intercept(w, r) {
			onward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	d.URL = proxy.URL + "/d/" + d.ID
	return d
}

func TestAKeyThatIsUsedAgainForAnotherFileIsRefused(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *server) {
		d := s.start().save(modelOfSkill(0.2), skillOptions)
		for _, route := range []string{"follows=" + d.ID, skillOptions + "&delete_token=" + strings.Repeat("ab", 16)} {
			send := func(skill float64, more string) reply {
				return s.call("POST", "/api/v1/datasets?"+route+more, modelOfSkill(skill), "Idempotency-Key", "nightly")
			}
			first := send(0.3, "").want(t, 201)
			send(0.3, "").want(t, 201, first.body)
			send(0.4, "").want(t, 400, "Nothing was saved")
			send(0.3, "&name=Other").want(t, 400, "Nothing was saved")
		}
		s.wantSaved(3)
	})
}

func TestTwoPushesOfOneFileAtOnceMakeOneVersion(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *server) {
		var arrived, pushing sync.WaitGroup
		arrived.Add(2)
		d := s.start().save(modelOfSkill(0.2), skillOptions).behind(t, s, func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodPost { // each has asked for the latest version before either saves
				arrived.Done()
				arrived.Wait()
			}
			return false
		})
		path := writeFile(t, "scores.csv", modelOfSkill(0.5))
		for range 2 {
			pushing.Go(func() {
				if _, stderr, exit := d.push(path); exit != 0 || !strings.Contains(stderr, "Saved as version 2") {
					t.Error(exit, stderr)
				}
			})
		}
		pushing.Wait()
		s.wantSaved(2)
	})
}

func TestAPushWaitsAsItIsToldAndNoLongerThanItsTimeout(t *testing.T) {
	t.Parallel()
	s := serve(t)
	d, path := s.save(modelOfSkill(0.2), skillOptions), writeFile(t, "scores.csv", modelOfSkill(0.5))
	first := func(answer func(http.ResponseWriter, *http.Request)) saved {
		var asked atomic.Bool
		return d.behind(t, s, func(w http.ResponseWriter, r *http.Request) bool {
			isFirst := !asked.Swap(true)
			if isFirst {
				answer(w, r)
			}
			return isFirst
		})
	}
	tooMany := func(wait string) saved {
		return first(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", wait)
			w.WriteHeader(http.StatusTooManyRequests)
		})
	}
	if _, stderr, exit := tooMany("2").push(path); exit != 0 || !strings.Contains(stderr, "Trying again in 2s") {
		t.Error(exit, stderr)
	}
	if _, stderr, exit := tooMany("3600").push(path); exit != 1 || !strings.Contains(stderr, "1h0m0s") {
		t.Error(exit, stderr)
	}
	silent := d.behind(t, s, func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	})
	if _, stderr, exit := silent.push(path, "--timeout", "50ms"); exit != 1 || !strings.Contains(stderr, "silent for 50ms") {
		t.Error(exit, stderr)
	}
}

func TestAPushToAServerStartsASeriesAndThenAddsToIt(t *testing.T) {
	t.Parallel()
	s := serve(t)
	to := saved{URL: s.url + "/", Token: strings.Repeat("5e", 16)}
	for _, step := range []struct {
		skill float64
		flags []string
		says  string
	}{
		{0.2, []string{"--label", "outcome", "--positive", "ill", "--score", "risk"}, "version 1"},
		{0.2, nil, "version 1"}, {0.5, nil, "version 2"},
	} {
		stdout, stderr, exit := to.push(writeFile(t, "scores.csv", modelOfSkill(step.skill)), step.flags...)
		if exit != 0 || !strings.Contains(stderr, step.says) || !strings.Contains(stdout, "AUC") {
			t.Fatal(step, exit, stderr)
		}
	}
	s.wantSaved(2)
}
