//go:build browser

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/cdproto/input"
)

// wiki serves a page on another origin.
func wiki(t testing.TB, body string) string {
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		must(io.WriteString(w, `<!doctype html><title>Wiki</title><style>iframe{border:0}</style><body style="height:3000px">`+body))
	}))
	t.Cleanup(host.Close)
	return strings.Replace(host.URL, "127.0.0.1", "localhost", 1)
}

func TestEmbedsWorkInAStrictSandbox(t *testing.T) {
	t.Parallel()
	s := serve(t)
	route := tenCases(s)
	b := newTab(t, "allow-popups")
	sandboxed := func(route string) {
		b.open(wiki(t, `<iframe sandbox="allow-scripts" width="720" height="700" src="`+s.url+route+`"></iframe>`)).enterFrame()
	}
	for _, route := range []string{"/embed" + route, route} {
		sandboxed(route)
		history := eval[int](b, "history.length")
		b.waitFor(".canvas svg")
		b.drag(handle, scoresArea, 0.75, 0.5)
		b.wantMetrics("tp", "2", "fp", "1")
		if eval[int](b, "history.length") != history {
			t.Errorf("%s added to the host's history", route)
		}
	}

	sandboxed("/embed/learn/errors?figure=toss&theme=dark")
	b.click("button >> 15 of 100")
	b.waitFor(".verdict >> Reject H₀")

	sandboxed("/embed" + route)
	over := b.spotIn(scoresArea, 0.3, 0.5)
	send(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseWheel", X: over.X, Y: over.Y, DeltaX: 1, DeltaY: 200})
	b.frame = 0
	b.until("scrollY > 0")
}

func TestUploadShareAndEmbedBehindAProxy(t *testing.T) {
	t.Parallel()
	const prefix = "/tools/roclab"
	for _, strips := range []bool{true, false} {
		proxy := httptest.NewUnstartedServer(nil)
		base := "http://" + strings.Replace(proxy.Listener.Addr().String(), "127.0.0.1", "intranet.test", 1) + prefix
		s := serve(t, "--base-url", base)
		var forward http.Handler = httputil.NewSingleHostReverseProxy(must(url.Parse(s.url)))
		if strips {
			forward = http.StripPrefix(prefix, forward)
		}
		var echartsLoads atomic.Int32
		proxy.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.URL.Path, prefix+"/") {
				t.Errorf("%s is outside the base path", r.URL)
			} else if strings.Contains(r.URL.Path, "echarts") {
				echartsLoads.Add(1)
			}
			forward.ServeHTTP(w, r)
		})
		proxy.Start()
		t.Cleanup(proxy.Close)

		b := newTab(t).open(base + "/upload")
		if eval[bool](b, `"clipboard" in navigator`) {
			t.Fatal("this should be a plain-HTTP host, with no clipboard API")
		}
		b.attach("file", caseFile("ten.csv"))
		b.waitFor("#preview")
		b.click(saveButton)
		b.drag(handle, scoresArea, 0.75, 0.5)
		b.wantMetrics("tp", "2")
		b.click("a >> Share")
		b.click("dialog button >> Precision–recall")
		b.choose("[name=theme]", "Dark")
		b.until(`find("#share-iframe").value.includes("pr%%2Cmatrix%%2Cmetrics&amp;theme=dark")`)
		b.wantAccessible()
		snippet, markdown := b.copied("[data-copy=share-iframe]"), b.copied("[data-copy=share-markdown]")
		image := markdown[strings.Index(markdown, base):strings.Index(markdown, ")]")]

		echartsLoads.Store(0)
		reader := newTab(t).open(wiki(t, strings.Repeat(strings.Replace(snippet, "lazy", "eager", 1), 5)+`<img src="`+image+`">`))
		s.kill()
		s.start()
		if echartsLoads.Load() != 1 {
			t.Errorf("five embeds loaded ECharts %d times", echartsLoads.Load())
		}
		reader.reload()
		reader.until(`find("img").naturalWidth === 1200`)
		reader.enterFrame()
		reader.wantMetrics("tp", "2", "auc", "0.700")
		reader.drag(handle, scoresArea, 0.25, 0.5)
		reader.wantMetrics("tp", "4")

		b.open(base + "/upload").click("#uploads a >> Delete")
		b.click("button >> Delete for good")
		b.waitFor("h1 >> Deleted")
	}
}

func TestTheShareDialogWarnsOfALocalLink(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/learn/errors?k=15")
	b.click("#toss a >> Share")
	b.waitFor("dialog .notice >> other people cannot open them")
	if link := b.text("#share-link"); !strings.HasSuffix(link, "/learn/errors?k=15#toss") {
		t.Errorf("the link is %s", link)
	}
}

func TestEmbedsFitTheSizeThatWeSuggest_Long(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	routes := []string{
		"/d/demo?n=1000000",
		"/d/sample-fraud?where=split%3Dtest&where=country%3DDE|FR",
		"/d/demo?pos_mean=0.35&pos_sd=0.13&best=min_precision&target=0.99",
	}
	for _, panels := range []string{"scores", "roc", "matrix", "metrics", "roc,pr", "pr,matrix", "scores,roc,pr,matrix,metrics"} {
		routes = append(routes, "/d/sample-tumours?panels="+panels)
	}
	for _, many := range []string{tickets, "/d/" + s.save(readCase("comments.csv"), "task=auto").ID,
		"/d/" + s.save(manyClassRows(1, 600, 30), "task=auto").ID} {
		routes = append(routes, many, many+"?panels=scores,roc,pr,matrix,metrics", many+"?panels=roc", many+"?panels=matrix")
	}
	for _, lesson := range lessonRoutes {
		parse(s.get(lesson)).Find(".figure").Each(func(_ int, figure *goquery.Selection) {
			routes = append(routes, lesson+"?figure="+figure.AttrOr("id", ""))
		})
	}
	for _, route := range routes {
		b.open(s.url + "/embed" + route)
		for _, width := range []int64{320, 500, 720} {
			suggested := decode[struct{ Height int64 }](s.get(fmt.Sprintf("/oembed?maxwidth=%d&url=%s", width, url.QueryEscape(s.url+route))).body)
			b.resize(width, suggested.Height)
			if over := eval[[2]int](b,
				`const e = document.documentElement; [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]`); over != [2]int{} {
				t.Errorf("%s at %d px overflows by %v", route, width, over)
			}
		}
	}
}

func TestAFirstVisitIsLight_Long(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, route := range []string{"/", "/embed/d/sample-tumours", "/learn/errors#toss", "/?lang=zh", "/learn/errors?lang=zh#toss"} {
		b := newTab(t).open(s.url + route)
		b.waitFor(".canvas svg")
		bytes := eval[int](b, `performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)`)
		t.Logf("%s transfers %d bytes", route, bytes)
		if bytes > 350_000 || bytes < 100_000 {
			t.Errorf("%s transfers %d bytes", route, bytes)
		}
	}
}

func TestAScriptOnAWikiCallsTheAPIWithAContentTypeAndAToken(t *testing.T) {
	t.Parallel()
	s := serve(t)
	d, b := s.save(readCase("ten.csv"), ""), newTab(t, "403").open(wiki(t, ""))
	call := func(method, route, header, value string) int {
		return eval[int](b, `fetch(%q, {method: %q, headers: {%q: %q}, body: %q}).then((reply) => reply.status)`, s.url+route, method, header,
			value, readCase("ten.csv"))
	}
	got := []int{
		call("POST", "/api/v1/evaluate", "Content-Type", "text/csv"),
		call("DELETE", "/api/v1/datasets/"+d.ID, "Authorization", "Bearer wrong"),
		call("DELETE", "/api/v1/datasets/"+d.ID, "Authorization", "Bearer "+d.Token),
		call("POST", "/api/v1/datasets", "Content-Type", "text/plain"),
	}
	if !slices.Equal(got, []int{200, 403, 204, 403}) {
		t.Errorf("evaluating, deleting without and with the token, and saving gave %v", got)
	}
}
