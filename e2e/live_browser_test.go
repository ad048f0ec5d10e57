//go:build browser

package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

// settle waits until the page shows every change.
func (b *tab) settle() {
	b.t.Helper()
	eval[bool](b,
		`import(find("script[type=module]").src.replace("main.js", "channel.js")).then((channel) => channel.settled()).then(() => true)`)
}

// through returns an address of the server at which meddle sees each request first,
// and may answer it.
func (s *server) through(meddle func(http.ResponseWriter, *http.Request) (answered bool)) string {
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(s.url)))
	forward.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // the browser may have left
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !meddle(w, r) {
			forward.ServeHTTP(w, r)
		}
	}))
	s.t.Cleanup(proxy.Close)
	return proxy.URL
}

// farAway returns an address at which each change is slow to be answered.
func (s *server) farAway() string {
	return s.through(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasPrefix(r.URL.Path, "/live/") {
			time.Sleep(400 * time.Millisecond)
		}
		return false
	})
}

// differences compares the form with what the server draws afresh for its state: every
// element, attribute and text, and what each control holds.
const differences = `(async () => {
	find("a >> Undo that change")?.remove(); // which alone depends on what came before
	const form = find("#bench"), fresh = document.createElement("template");
	fresh.innerHTML = await (await fetch(form.dataset.live + "?" + find("#bench-state").value)).text();
	const describe = (node) => !(node instanceof Element) ? [node.nodeValue.trim()].filter(Boolean) : node.matches(".without-script") ? [] : [
		[node.nodeName, ...[...node.attributes].filter((a) => a.name !== "open").map((a) => a.name + "=" + a.value).sort(),
			node.matches("input, select, textarea") ? [node.value, node.checked] : ""].join(" "),
		...(node.matches("[data-keep]") ? [] : [...node.childNodes].flatMap(describe))];
	const [shown, wanted] = [describe(form), describe(fresh.content.firstElementChild)];
	const at = wanted.findIndex((line, i) => line !== shown[i]);
	return at < 0 && shown.length === wanted.length ? "" : shown[at]?.slice(0, 300) + "\nis not\n" + wanted[at]?.slice(0, 300);
})()`

func TestEveryPanelPatchedIsTheSameAsDrawnAfresh_Long(t *testing.T) {
	t.Parallel()
	const controls = `[...document.querySelectorAll(%q)].filter((e) => !e.closest("[data-keep]"))`
	const use = `const e = ` + controls + `[%d], fire = () => e.dispatchEvent(new Event("input", {bubbles: true}));
		if (e?.matches("select")) { e.selectedIndex = (e.selectedIndex + 1) %% e.length; fire(); }
		else if (e?.matches("[type=range]")) { e.stepDown(); fire(); }
		else if (e?.matches("input:not([type])")) { e.value = {n: "300", review_below: "0.001"}[e.name] ?? "0.3"; fire(); }
		else e?.click();
		e ? e.outerHTML.slice(0, 150) : ""`
	s, b := serve(t), newTab(t)
	wantFresh := func(after string) {
		b.settle()
		if eval[string](b, differences) != "" {
			t.Fatalf("at %s, after %s:\n%s", b.address(), after, eval[string](b, differences))
		}
	}
	for _, route := range []string{"/d/demo?shaping=true&best=min_precision&target=1",
		fraudExample + "&group=channel&prevalence=0.01&_filter=country"} {
		for i, tab := range toolsOf(s, route) {
			within := ".tool"
			if i == 0 {
				within = "#bench"
			}
			selector := within + " :is(button[name], select, input:not([type=hidden]))"
			reopen := func() {
				b.open(s.url + "/healthz") // opening the same address would count as a reload, which keeps the last change
				b.open(s.url + route + "&tab=" + tab).waitFor("#bench-tool-" + tab)
			}
			stay := func() {
				if !eval[bool](b, `!!find("#bench-tool-%s")`, tab) {
					reopen()
				}
			}
			reopen()
			for _, plot := range eval[[]string](b, `[...document.querySelectorAll("[data-drags]")].map((plot) => "#" + plot.id)`) {
				b.click(plot + " .area")
				wantFresh("a drag in " + plot)
				stay()
			}
			for n := range eval[int](b, controls+".length", selector) {
				wantFresh(eval[string](b, use, selector, n))
				stay()
			}
		}
	}
}

func TestCopiesAndLinksCarryAChangeThatIsStillOnItsWay(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		b.open(s.farAway() + tenCases(s) + "?tab=cut")
		b.fill("[name=threshold]", "0.32")
		if rule := b.copied("[aria-label='Copy Python']"); !strings.HasSuffix(rule, "> 0.32") {
			t.Errorf("copied %s", rule)
		}
		b.fill("[name=threshold]", "0.33")
		b.click("a >> Share")
		if link := b.text("#share-link"); !strings.Contains(link, "?threshold=0.33") {
			t.Errorf("shared %s", link)
		}
	})
}

func TestAReloadLosesNoStep(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		for _, site := range []string{s.url, s.farAway()} {
			b.open(site + "/?threshold=0.2").click(handle)
			b.press(strings.Repeat(kb.ArrowRight, 45))
			b.reload()
			b.until(`find("[name=threshold]").value === "0.65" && location.search.includes("threshold=0.65")`)
		}
	})
}

func TestTheAddressIsWrittenLessOftenThanSafariAllows(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/?threshold=0.01")
	eval[bool](b, `window.writes = []; const write = history.replaceState.bind(history);
		history.replaceState = (...all) => { writes.push(performance.now()); write(...all); }; true`)
	b.click(handle)
	for range 60 {
		b.press(kb.ArrowRight)
		b.settle()
	}
	b.until(`location.search.includes("threshold=0.61")`)
	writes := eval[[]float64](b, "writes")
	if len(writes) < 2 || (writes[len(writes)-1]-writes[0])/float64(len(writes)-1) <= 30_000/100 {
		t.Errorf("it was written at %v ms", writes)
	}
}

func TestBackShowsWhatTheAddressSays(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		b.open(s.url + "/d/sample-tumours?threshold=0.5")
		eval[bool](b, `location.hash = "bench-provenance"; true`)
		b.fill("[name=threshold]", "0.9")
		b.choose("[name=axis]", "Rank")
		b.until(`location.search === "?threshold=0.9&axis=rank" && location.hash`)
		b.back()
		b.until(`location.search === "?threshold=0.5" && find("[name=threshold]").value === "0.5" && find("[name=axis]").value === "linear"`)
		b.waitFor(".sentence >> Flags 180 of 569")
		b.leaveBy("history.forward()")
		b.until(`find("[name=threshold]").value === "0.9" && find(%q).textContent === "0.9" && find("[name=axis]").value === "rank"`, handle)
	})
}

func TestABoxThatIsEmptyOrWrongSaysSoByItsLabel(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		b.open(s.url + tenCases(s) + "?best=min_recall&target=0.6&prevalence=0.01&tab=cut")
		b.fill("[name=target]", "95")
		b.waitFor(`.field-message >> “Target recall” must be a number from 0 to 1, not "95"`)
		b.wantMetrics("recall", "0.600")
		b.click("button >> Use 95%")
		b.wantMetrics("recall", "1.000")

		for _, box := range [][2]string{{"target", "Target recall"}, {"threshold", "Threshold"}} {
			b.fill("[name="+box[0]+"]", "")
			b.press(kb.Backspace)
			b.waitFor(".field-message >> “" + box[1] + "” must be")
			b.wantMetrics("recall", "1.000")
		}
		b.drag(handle, scoresArea, 0.75, 0.5)
		b.until(`!find(".field-message >> Threshold") && find(".field-message >> Target") && !find("[name=target]").value`)
		b.fill("[name=target]", "0.95")

		b.fill("[name=prevalence]", "") // which may be left out
		b.press(kb.Backspace)
		b.until(`!find("dt >> Alerts per") && !find(".field-message")`)
	})
}

func TestANoticeGoesWhenADragMakesItUntrue(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t, "status of 400")
	for query, notice := range map[string]string{coinFlip + "&tab=views": "No threshold gives", "ties=wrong": "“Ties” must be"} {
		b.open(s.url + "/?" + query).waitFor(".notice >> " + notice)
		b.drag(handle, scoresArea, 0.4, 0.5)
		b.until(`!find(".notice")`)
	}
}

func TestFocusIsKept(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		enter := func(control, thenFocused string) {
			b.waitFor(control)
			eval[bool](b, `find(%q).focus(); true`, control)
			b.press(kb.Enter)
			b.settle()
			b.until(`document.activeElement === find(%q)`, thenFocused)
		}
		b.open(s.url + fraudExample + "&tab=models")
		enter(".models button >> old_model", "[aria-pressed=true] >> old_model")
		enter("[aria-label='Remove split = test']", ".add-filter")
		b.open(s.url + "/?n=1000000&tab=cut&best=mcc&bootstrap=2000")
		enter("button >> Cancel", "button >> Run 200 resamples")
	})
}

func TestAFailedBootstrapCanBeTriedAgain(t *testing.T) {
	t.Parallel()
	var runs atomic.Int32
	site := serve(t).through(func(w http.ResponseWriter, r *http.Request) bool {
		fails := strings.HasSuffix(r.URL.Path, "/bootstrap") && runs.Add(1) == 1
		if fails {
			w.WriteHeader(http.StatusBadGateway)
		}
		return fails
	})
	b := newTab(t, "status of 502").open(site + "/d/sample-tumours?best=mcc&bootstrap=20&tab=cut")
	b.waitFor("[data-job] .bad >> 502")
	b.click("button >> Try again")
	b.waitFor(".answer >> Over 20 resamples")
}

func TestAPresetSetsTheNumberOfCases(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url)
	b.click("button >> Rare positives")
	b.waitFor(".overview >> 20,000 cases: 200 positive")
	b.click("button >> Good")
	b.waitFor(".overview >> 1,000 cases: 400 positive")
}
