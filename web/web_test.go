package web

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/store"
)

const smallFile = "label,a_score,b_score,site,w\n1,0.9,0.3,x,1\n0,0.2,0.4,x,2\n1,0.6,0.8,y,1\n0,0.7,0.1,x,1\n0,,0.1,x,1\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSite(t testing.TB, config Config) (http.Handler, *engine.Engine) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	saved := must(store.Open(t.Context(), filepath.Join(t.TempDir(), "roclab.db"), store.Options{}))
	t.Cleanup(func() { saved.Close() })
	e := engine.New(saved, 1<<30, 1<<30)
	return must(New(&handlers.Handlers{Engine: e, MaxUpload: 1 << 30}, config)), e
}

func call(site http.Handler, method, target, body string, headers ...string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(method, target, strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	site.ServeHTTP(reply, request)
	return reply
}

// stalled is an image, and a download's reader, that take until the test ends.
type stalled struct{ t *testing.T }

func (stalled) Pixels() int { return 0 }

func (s stalled) Draw() ([]byte, error) {
	<-s.t.Context().Done()
	return nil, io.EOF
}

// holdAllMemory takes the engine's budget until the test ends.
func holdAllMemory(t *testing.T, e *engine.Engine) {
	ctx, release := e.WithClaim(t.Context())
	t.Cleanup(release)
	if err := engine.Reserve(ctx, 1<<30); err != nil {
		t.Fatal(err)
	}
}

func TestHeavyWorkIsTurnedAwayWhileDraggingGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site, e := newSite(t, Config{})
		const large = "n=200000&threshold=0.5"
		call(site, "GET", "/d/demo?"+large, "")
		holdAllMemory(t, e)
		for range runtime.GOMAXPROCS(0) {
			q := query.Read(large)
			s := must(e.Open(t.Context(), param.DemoID, q, param.Parse(q, param.Generate|param.Viewing).View))
			long := *s
			long.View.Goal.Aim, long.View.BootstrapRounds, long.Progress = "mcc", 500, func(float64) { <-t.Context().Done() }
			must(report.Build(t.Context(), &long))
			go func() { _, _ = report.Build(t.Context(), &long, report.WithBootstrap) }()
			synctest.Wait()
			go func() { _, _ = s.Draw(t.Context(), stalled{t}) }()
		}
		synctest.Wait()
		for _, heavy := range []string{
			"POST /api/v1/evaluate", "POST /datasets", "GET /d/demo?n=999999", "GET /d/demo/chart/roc.png",
			"GET /d/demo/thresholds.csv?" + large,
		} {
			method, target, _ := strings.Cut(heavy, " ")
			reply := call(site, method, target, smallFile)
			if reply.Code != http.StatusServiceUnavailable || reply.Header().Get("Retry-After") == "" {
				t.Errorf("%s: %d %v", heavy, reply.Code, reply.Header())
			}
		}
		job := call(site, "GET", "/live/d/demo/bootstrap?best=mcc&bootstrap=500", "").Body.String()
		if !strings.HasPrefix(job, `{"done":0,"waiting":true}`) || !strings.Contains(job, "The server is busy") {
			t.Errorf("a job that never gets its turn says %s", job)
		}
		for _, light := range []string{"/live/d/demo/moved?" + large, "/api/v1/datasets/demo/point?" + large, "/?n=500", "/learn/errors"} {
			if reply := call(site, "GET", light, ""); reply.Code != http.StatusOK {
				t.Errorf("%s: %d", light, reply.Code)
			}
		}
	})
}

func serve(t *testing.T, config Config) (address string, e *engine.Engine) {
	site, e := newSite(t, config)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- Serve(ctx, listener, site, config) }()
	t.Cleanup(func() {
		stop()
		if <-stopped != nil {
			t.Error("the server did not stop cleanly")
		}
	})
	return listener.Addr().String(), e
}

func dial(t *testing.T, address, start string) net.Conn {
	connection := must(net.Dial("tcp", address))
	t.Cleanup(func() { connection.Close() })
	if err := connection.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	must(io.WriteString(connection, start))
	return connection
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestStalledClientsAreCutOffButSteadyOnesFinish(t *testing.T) {
	t.Parallel()
	const patience, pieces = time.Second, 25
	address, e := serve(t, Config{Patience: patience})
	piece := strings.Repeat("1,0.75\n0,0.25\n", 100)
	head := fmt.Sprintf("POST /api/v1/evaluate HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n", pieces*len(piece))
	inHeaders, inBody, steady := dial(t, address, head[:30]), dial(t, address, head+piece), dial(t, address, head)
	for range pieces {
		time.Sleep(patience / 10)
		must(io.WriteString(steady, piece))
	}
	reply, err := http.ReadResponse(bufio.NewReader(steady), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if body := string(must(io.ReadAll(reply.Body))); !strings.Contains(body, `"rows":5000`) {
		t.Errorf("the steady upload got %.200s", body)
	}
	for stalled, want := range map[net.Conn]string{inHeaders: "", inBody: "408 Request Timeout"} {
		if answer, err := io.ReadAll(stalled); err != nil || strings.Contains(string(answer), "200 OK") ||
			!strings.Contains(string(answer), want) {
			t.Errorf("a stalled client got %q, %v", answer, err)
		}
	}
	eventually(t, "their memory is given back", func() bool { return e.Usage().WorkBytes == 0 })
}

func TestWaitingOnTheNetworkHoldsNothing(t *testing.T) {
	t.Parallel()
	address, e := serve(t, Config{})
	for range 40 {
		dial(t, address, "POST /datasets HTTP/1.1\r\nHost: a\r\nContent-Length: 9000000\r\n\r\n"+strings.Repeat("1,0.5\n", 50_000))
	}
	// This is far more than the sockets hold, and nobody reads past its start.
	download := dial(t, address, "GET /d/demo/cases.csv?n=1000000 HTTP/1.1\r\nHost: a\r\n\r\n")
	reply, err := http.ReadResponse(bufio.NewReader(download), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	eventually(t, "the server is idle", func() bool {
		u := e.Usage()
		return u.WorkBytes+u.HeavyJobs+u.LongJobs == 0
	})
	if lines := strings.Count(string(must(io.ReadAll(reply.Body))), "\n"); lines != 1_000_001 {
		t.Errorf("the download has %d lines", lines)
	}
}

func TestSavingIsSafeToRepeat(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	const token, other = "0123456789abcdef0123456789abcdef", "f123456789abcdef0123456789abcdef"
	save := func(token, file string) string {
		return call(site, "POST", "/datasets?delete_token="+token, file).Header().Get("Location")
	}
	first := save(token, smallFile)
	if found := call(site, "GET", "/live/upload/saved", "", "Roclab-Token", token); !strings.Contains(found.Body.String(), path.Base(first)) {
		t.Errorf("its token finds %s, not %s", found.Body, first)
	}
	if first == "" || save(token, smallFile) != first || save(token, smallFile+"1,0.3\n") == first || save(other, smallFile) == first {
		t.Errorf("only the same file with the same token may give %q again", first)
	}
}

func TestWorkStopsWhenItsClientLeaves(t *testing.T) {
	t.Parallel()
	address, e := serve(t, Config{})
	// Left to run, this would take minutes.
	connection := dial(t, address, "GET /live/d/demo/bootstrap?n=1000000&best=mcc&bootstrap=2000 HTTP/1.1\r\nHost: a\r\n\r\n")
	var progress string
	for lines := bufio.NewScanner(connection); !strings.Contains(progress, `"done"`) && lines.Scan(); {
		progress = lines.Text()
	}
	if e.Usage().LongJobs != 1 {
		t.Fatalf("no run is under way after %q", progress)
	}
	connection.Close()
	eventually(t, "the run stops", func() bool { return e.Usage().LongJobs == 0 })
}

func TestAnotherSiteCannotSaveOrDelete(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{BaseURL: "https://wiki.example/tools/roclab"})
	for _, route := range []string{"POST /datasets", "POST /api/v1/datasets", "POST /d/abc/delete"} {
		method, target, _ := strings.Cut(route, " ")
		for _, forged := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
			{"Origin", "http://other.example"}, {"Origin", "null"}} {
			if reply := call(
				site,
				method,
				target,
				smallFile,
				forged...); reply.Code != http.StatusForbidden ||
				!strings.Contains(reply.Body.String(), "Another site") {
				t.Errorf("%s with %v: %d", route, forged, reply.Code)
			}
		}
	}
	if reply := call(site, "POST", "/api/v1/datasets", smallFile, "Origin", "https://wiki.example"); reply.Code != http.StatusCreated {
		t.Errorf("from our own public origin: %d", reply.Code)
	}
}

func TestWhoMayFrameWhat(t *testing.T) {
	t.Parallel()
	for ancestors, want := range map[string]string{"": "", "*": "", "none": "'none'",
		"https://a.example, https://*.b.example": "'self' https://a.example https://*.b.example"} {
		site, _ := newSite(t, Config{FrameAncestors: ancestors})
		for target, want := range map[string]string{"/embed/d/demo": want, "/": want, "/learn/roc": want, "/upload": "'none'",
			"/d/abc/delete": "'none'"} {
			header := call(site, "GET", target, "").Header()
			policy, got, _ := strings.Cut(header.Get("Content-Security-Policy"), "; frame-ancestors ")
			if got != want || !strings.Contains(policy, "script-src 'self';") || want == "" && header.Get("X-Frame-Options") != "" {
				t.Errorf("%s with %q: %v", target, ancestors, header)
			}
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	t.Parallel()
	for _, config := range []Config{
		{BaseURL: "wiki.example/roclab"}, {BaseURL: "https://wiki.example/learn"}, {BaseURL: "https://wiki.example//x"},
		{BaseURL: "https://wiki.example/?a"},
		{FrameAncestors: "a; script-src *"},
	} {
		if _, err := New(&handlers.Handlers{}, config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func BenchmarkRequests(b *testing.B) {
	site, _ := newSite(b, Config{})
	for name, target := range map[string]string{"drag": "/live/d/sample-tumours/moved?_state=threshold%%3D0.5&threshold=0.%d",
		"slider": "/live/d/demo?shaping=true&pos_mean=0.%d"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				b.SetBytes(int64(call(site, "GET", fmt.Sprintf(target, 100_000+i), "").Body.Len()))
			}
		})
	}
}

// Python's urllib reads nothing until it has sent all of a file.
func TestAClientThatIsStillSendingGetsItsRefusal(t *testing.T) {
	t.Parallel()
	address, e := serve(t, Config{})
	file := strings.Repeat("1,0.5\n", 8<<20)
	send := func(route, start string, want int) {
		t.Helper()
		connection := dial(t, address,
			fmt.Sprintf("POST %s HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s%s", route, len(start)+len(file), start, file))
		reply, err := http.ReadResponse(bufio.NewReader(connection), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		if body := must(io.ReadAll(reply.Body)); reply.StatusCode != want || !strings.Contains(string(body), `"detail"`) {
			t.Errorf("%s: got %d %s, want %d", route, reply.StatusCode, body, want)
		}
	}
	send("/api/v1/evaluate", "%PDF", http.StatusUnprocessableEntity)
	send("/api/v1/coin", "", http.StatusMethodNotAllowed)
	holdAllMemory(t, e)
	send("/api/v1/datasets", "label,score\n", http.StatusServiceUnavailable)
}

func FuzzNoLinkBreaksTheServer(f *testing.F) {
	links := []string{
		"/d/sample-clinic?tab=slices&slice=age:4&where=age>=40&best=min_recall&target=90%25",
		"/d/sample-tickets?actual=billing&predicted=bug&tab=cases&sort=auc",
		"/api/v1/datasets/sample-tumours/report?require=auc>=0.9&cutoff=full_model:0.2&partial_fpr=0.1",
		"/d/sample-clinic/paper/methods.txt?mm=85&lang=zh",
		"/d/sample-ten-cases/chart/summary.svg?threshold=1/2&axis=logit",
		"/counts?tp=1&fp=0&fn=2&tn=3&prevalence=1%25",
		"/sample-size?auc=0.7&power=0.8&ratio=2",
		"/learn/errors?k=61&exercise1_seed=7&exercise1=3/4",
		"/oembed?url=http://example.com/counts%3Ftp%3D1",
		"/homework/teacher?topic=roc&seed=1&secret=AAAAAAAAAAAAAAAAAAAAAAAAAA",
		"/live/d/demo/moved?_state=n%3D20%26tab%3Dworking&threshold=0.3",
	}
	for i, link := range links {
		_, parameters, _ := strings.Cut(link, "?")
		f.Add(uint8(i), parameters)
	}
	site, _ := newSite(f, Config{})
	f.Fuzz(func(t *testing.T, route uint8, parameters string) {
		path, _, _ := strings.Cut(links[int(route)%len(links)], "?")
		request, reply := httptest.NewRequest("GET", path, nil), httptest.NewRecorder()
		request.URL.RawQuery = parameters
		site.ServeHTTP(reply, request)
		if reply.Code == http.StatusInternalServerError {
			t.Errorf("%s?%s", path, parameters)
		}
	})
}
