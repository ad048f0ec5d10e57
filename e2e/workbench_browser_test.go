//go:build browser

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	handle     = "[role=slider][aria-label=Threshold]"
	scoresArea = "[data-plot=scores] .area"
	rocPoint   = "[data-plot=roc] .marker"
	rocArea    = "[data-plot=roc] .area"
)

// In ten.csv the positives score 0.95, 0.8, 0.7, 0.5 and 0.2; the negatives 0.85,
// 0.5, 0.4, 0.3 and 0.1.
func tenCases(s *server) string { return "/d/" + s.save(readCase("ten.csv"), "").ID }

func TestMovingTheThreshold(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		b.open(s.url + tenCases(s))
		b.wantMetrics("auc", "0.700", "tp", "3", "fp", "1")
		b.waitFor(".tie-note >> 2 cases sit exactly on the threshold, predicted negative")
		b.click("button >> Count as positive")
		b.wantMetrics("tp", "4", "fp", "2")

		b.drag(handle, scoresArea, 0.75, 0.5)
		b.wantMetrics("tp", "2", "fp", "1", "fn", "3", "tn", "4", "precision", "0.667")
		b.until(`location.search === "?threshold=0.75&ties=positive"`)
		b.reload()
		b.wantMetrics("tp", "2")

		b.click(handle)
		for _, step := range [][3]string{
			{kb.ArrowRight, "0.76", "2"}, {kb.PageDown + kb.ArrowLeft, "0.65", "3"}, {kb.Home, "0", "5"}, {kb.End, "1", "0"},
		} {
			b.press(step[0])
			b.until(`location.search.includes("threshold=%s&")`, step[1])
			b.wantMetrics("tp", step[2])
		}
		b.wantMetrics("precision", "undefined")

		b.drag(rocPoint, rocArea, 0.42, 0.18)
		b.wantMetrics("fpr", "0.400", "recall", "0.800")
		b.fill("[name=threshold]", "nine")
		b.waitFor(`.field-message >> not "nine"`)
		b.wantMetrics("recall", "0.800")
		b.fill("[name=threshold]", "0,9")
		b.click("summary >> All metrics")
		b.click("button >> F0.5")
		b.wantMetrics("tp", "1", "f_beta", "0.556") // 1.25 / (1.25 + 0.25 × 4)

		// Pointing at precision dims every region but TP and FP.
		over := b.spotIn("[data-metric=precision]", 0.5, 0.5)
		b.mouse(chromedp.MouseMoved, over)
		b.until(`["tp", "fp", "fn", "tn"].map((c) => getComputedStyle(find('[fill="url(#fill-' + c + ')"]')).opacity).join() === "1,1,0.1,0.1"`)
	})
}

func TestAFingerDragsSidewaysAndScrollsUpright(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newPhone(t)
	b.open(s.url + tenCases(s))
	b.swipe(b.spotIn(handle, 0.5, 0.5), b.spotIn(scoresArea, 1.03, 0.5))
	b.wantMetrics("tp", "0", "fp", "0")
	from := b.spotIn(scoresArea, 0.1, 0.9)
	b.swipe(from, spot{from.X, from.Y - 200})
	b.until("scrollY > 50")
	if got := b.text("[name=threshold]"); got != "1" {
		t.Errorf("scrolling moved the threshold to %s", got)
	}
}

func TestShapingTheData(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		b.open(s.url)
		b.click("button >> Perfect")
		b.wantMetrics("auc", "1.000")
		b.click("button >> Backwards")
		b.click("button >> Read it the other way")
		b.waitFor(".notice >> Lower scores mean positive")
		b.click("button >> Rare positives")
		b.waitFor("[aria-pressed=true] >> Scale per class")
		b.click("button >> Coin flip")
		b.wantMetrics("auc", "0.500")
		b.click("button >> Shape the data")
		b.drag("[data-param=pos_mean]", "[data-param=pos_mean]", 1, 0.5)
		b.until(`location.search.includes("pos_mean=1&") && find("[data-metric=auc]").textContent > "0.97"`)
		b.choose("[name=shape]", "Two humps")
		b.click("button >> Random sample")
		b.until(`location.search.includes("shape=bimodal&seed=1")`)

		shown, link := b.text(".metrics"), b.settledAddress()
		if got := newTab(t).open(link).text(".metrics"); got != shown {
			t.Errorf("another browser shows\n%s\nnot\n%s", got, shown)
		}
	})
}

func TestALateReplyNeverOverwritesANewerOne(t *testing.T) {
	t.Parallel()
	s := serve(t)
	var drags atomic.Int32
	release := make(chan struct{})
	slow := s.through(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/moved") && drags.Add(1) == 1 {
			<-release
		}
		return false
	})
	b := newTab(t).open(slow + tenCases(s))
	b.drag(handle, scoresArea, 0.9, 0.5)
	b.drag(handle, scoresArea, 0.25, 0.5)
	b.waitFor("[data-stale]")
	eval[bool](b, `window.shown = new Set(); document.addEventListener("patched", () => shown.add(find(%q).textContent)); true`, handle)
	close(release)
	b.wantMetrics("tp", "4", "fp", "4")
	if shown := eval[string](b, `[...shown].join()`); shown != "0.25" || drags.Load() != 2 {
		t.Errorf("the handle showed %s, over %d requests", shown, drags.Load())
	}
}

func TestNumbersGoStaleAndRecoverWhenTheServerGoesAwayMidDrag(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newTab(t, "net::ERR_").open(s.url + tenCases(s))
	b.mouse(chromedp.MousePressed, b.spotIn(handle, 0.5, 0.5))
	b.mouse(chromedp.MouseMoved, b.spotIn(scoresArea, 0.75, 0.5))
	b.wantMetrics("tp", "2")
	s.kill()
	end := b.spotIn(scoresArea, 0.9, 0.5)
	b.mouse(chromedp.MouseMoved, end)
	b.mouse(chromedp.MouseReleased, end)
	b.waitFor("#status >> cannot be reached")
	b.waitFor("[data-stale]")
	s.start()
	b.wantMetrics("tp", "1", "fp", "0")
	b.until(`!find("[data-stale]") && !find("#status").textContent`)
}

func TestFromWhichModelToACopiedRule(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		b.open(s.url + "/d/sample-tumours?threshold=0.123")
		b.click("[role=tab] >> Compare")
		b.waitFor("th >> full_model ranks better")
		b.click(".tool button >> full_model")
		b.until(`location.search.includes("model=full_model&threshold=0.5")`)
		b.click("[role=tab] >> Threshold")
		b.click("button >> Catch enough")
		b.fill("[name=target]", "95%")
		b.until(`location.search.includes("target=0.95")`)

		var threshold float64
		must(fmt.Sscanf(b.copied("[aria-label='Copy Python']"), `flagged = df["full_model"] > %g`, &threshold))
		flagged := map[string]int{}
		for _, line := range strings.Fields(string(must(os.ReadFile("../static/samples/tumours.csv"))))[1:] {
			if cells := strings.Split(line, ","); must(strconv.ParseFloat(cells[3], 64)) > threshold {
				flagged[cells[0]]++
			}
		}
		b.wantMetrics("tp", strconv.Itoa(flagged["1"]), "fp", strconv.Itoa(flagged["0"]))
		if flagged["1"] < 202 {
			t.Errorf("%d of 212 is under 95%%", flagged["1"])
		}

		b.click("button >> Run 200 resamples")
		b.waitFor(".answer >> Over 200 resamples (seed 1)")
		b.fill("[name=prevalence]", "1%")
		b.waitFor("dt >> Alerts per 10,000")
		b.click("[role=tab] >> Curves")
		b.drag("[data-plot=gain] .marker", "[data-plot=gain] .area", 1, 0)
		b.wantMetrics("recall", "1.000", "fpr", "1.000")
		b.drag("[data-plot=cost] .cursor", "[data-plot=cost] .area", 1.02, 0.5)
		b.waitFor(".finding >> cost 5.69.") // 1% of 569 cases, all missed
	})
}

func TestABootstrapShowsProgressAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newTab(t).open(s.url + "/?n=1000000&tab=cut&best=mcc&bootstrap=2000")
	b.until(`find("progress").value > 0`)
	b.click("button >> Cancel")
	b.waitFor("button >> Run 200 resamples")
	eventually(t, "the server stops", func() bool { return strings.Contains(s.get("/metrics").body, "roclab_long_jobs 0") })
}

func TestTheROCPointMovesByKeyboard(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		b.open(s.url + tenCases(s)).click(rocPoint)
		b.until(`document.activeElement === find(%q)`, rocPoint)
		for _, step := range [][3]string{
			{kb.ArrowRight, "4", "2"}, {kb.ArrowUp + kb.ArrowUp, "4", "4"}, {kb.ArrowLeft, "4", "3"}, {kb.End, "5", "5"}, {kb.Home, "0", "0"},
			{kb.PageUp, "1", "0"},
		} {
			b.press(step[0])
			b.wantMetrics("tp", step[1], "fp", step[2])
		}
	})
}

func TestAFingerDragsTheROCPointInAnyDirection(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newPhone(t).open(s.url + tenCases(s))
	b.swipe(b.spotIn(rocPoint, 0.5, 0.5), b.spotIn(rocArea, 0.2, 0.8)) // straight down
	b.wantMetrics("recall", "0.200", "fpr", "0.200")
	b.swipe(b.spotIn(rocPoint, 0.5, 0.5), b.spotIn(rocArea, 0.2, 0.4))
	b.wantMetrics("recall", "0.600", "fpr", "0.200")
	b.swipe(b.spotIn(rocPoint, 0.5, 0.5), b.spotIn(rocArea, 1, 0))
	b.wantMetrics("recall", "1.000", "fpr", "1.000")
	if eval[int](b, "scrollY") != 0 {
		t.Error("the page scrolled")
	}
}

func TestTheArrowKeysMoveAlongTheTabs(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url)
	b.click("[role=tab] >> Simulation")
	b.press(kb.ArrowRight + kb.ArrowRight)
	b.until(`document.activeElement === find("[aria-selected=true] >> Curves")`)
	b.press(kb.ArrowRight)
	b.waitFor("button >> Coin flip")
}
