//go:build browser

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// The figures are pandas'.
func TestFromTheFraudExampleThroughATunedThresholdAndAWeakSpotToItsRows(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		b.open(s.url + "/examples").click("h2 a >> how much of the fraud")
		b.click("[aria-label='Remove split = test']")
		b.waitFor(".overview >> 20,000 cases")
		b.pickOtherGoal("Flag a fixed share")
		b.waitFor("label >> Share flagged at most")
		b.fill("[name=target]", "5%")
		b.choose("[name=_split]", "day")
		b.click("button >> 2026-04")
		b.waitFor(".filters >> day ≥ 2026-04-01")
		b.wantMetrics("tp", "211", "fp", "228")
		b.waitFor("#bench-tuned >> Flagged488439")
		threshold := b.text("[name=threshold]")

		b.click("[role=tab] >> Errors")
		b.waitFor(".spots li >> Misses 93.3% of the 30 positives where country is BR and channel is app, against 27% elsewhere")
		b.waitFor(".job a[href$='/learn/errors#two-errors']")
		b.click(".spots button")
		b.waitFor("[data-panel=cases] .finding >> 28 positives were missed")
		b.waitFor(".case-list tbody tr:first-child >> P118657")
		if rows := eval[[]string](b, `[...document.querySelectorAll(".case-list tbody tr")].map((row) => row.textContent)`); len(rows) != 28 ||
			slices.ContainsFunc(rows, func(row string) bool { return !strings.Contains(row, "BRapp") }) || b.text("[name=threshold]") != threshold {
			t.Errorf("at %s, the rows are %q", b.text("[name=threshold]"), rows)
		}
		link := eval[string](b, `find(".case-pager a").getAttribute("href")`)
		if file := s.get(link).want(t, 200, "P118657").body; strings.Count(file, "\n") != 1+28 {
			t.Errorf("the download is\n%s", file)
		}
	})
}

func TestACellOrARegionOpensItsCasesAndAGroupFilters(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/d/sample-fraud?best=f_beta&axis=logit&slice=country&slice=day")
	threshold := b.text("[name=threshold]")
	b.click("[data-cell=fp]")
	b.waitFor(".finding >> 415 negatives were flagged")
	b.click("button >> Next")
	b.waitFor(".case-pager >> 51–100")
	at := b.spotIn(scoresArea, 0.35, 0.9)
	b.mouse(chromedp.MousePressed, at)
	b.mouse(chromedp.MouseReleased, at)
	b.waitFor(".finding >> 18,939 negatives were rightly not flagged")
	b.waitFor(".case-pager >> 1–50")

	b.click("[role=tab] >> Errors")
	b.waitFor(".spots")
	b.click(".forest button >> BR")
	b.waitFor(".filters >> 3,994 of 20,000 rows")
	b.waitFor(".result:not([inert]) .spots >> where channel is app")
	b.click(".timeline button:last-child")
	b.waitFor(".filters >> day ≥ 2026-06-01")
	if b.text("[name=threshold]") != threshold {
		t.Errorf("the threshold moved from %s to %s", threshold, b.text("[name=threshold]"))
	}
}

func TestWeakSpotsAreFoundAgainWhenADragEndsAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	var searches atomic.Int32
	var stalls atomic.Bool
	site := serve(t).through(func(_ http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/weak-spots") {
			return false
		}
		searches.Add(1)
		if stalls.Swap(false) {
			<-r.Context().Done()
			return true
		}
		return false
	})
	b := newTab(t).open(site + "/d/sample-fraud?best=f_beta&axis=logit&tab=slices")
	before := b.text(".spots p")
	from, to := b.spotIn(handle, 0.5, 0.5), b.spotIn(scoresArea, 0.5, 0.5)
	b.mouse(chromedp.MousePressed, from)
	for _, at := range between(from, to) {
		b.mouse(chromedp.MouseMoved, at)
		b.settle()
	}
	time.Sleep(500 * time.Millisecond) // longer than the page waits for quiet
	b.waitFor(".result[inert]")
	if searches.Load() != 1 {
		t.Errorf("%d searches before the drag ended", searches.Load())
	}
	b.mouse(chromedp.MouseReleased, to)
	if after := b.text(".result:not([inert]) .spots p"); after == before || searches.Load() != 2 {
		t.Errorf("after %d searches: %s", searches.Load(), after)
	}

	stalls.Store(true)
	b.press(kb.ArrowRight)
	eventually(t, "a search stalls", func() bool { return !stalls.Load() })
	b.click("[data-cancel]")
	b.waitFor(".result >> Stopped")
	b.click("button >> Try again")
	b.waitFor(".result:not([inert]) .spots")
}

// The AUCs are scikit-learn's.
func TestAnotherFileBecomesTheBaselineAndRulesAreChecked(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newTab(t).open(s.url + "/d/" + s.save(readCase("payments.csv"), "label=is_fraud").ID + "?tab=baseline&threshold=0.6")
	b.click("a >> Upload the other file")
	b.waitFor(".notice >> will be the baseline")
	b.attach("file", caseFile("last-year.csv"))
	b.choose("[name=label]", "is_fraud")
	b.waitFor("th[data-role=label] >> is_fraud")
	b.click(saveButton)
	b.waitFor(".finding >> fell from 0.909 to 0.868")
	b.wantMetrics("tp", "135")
	b.waitFor("[data-plot=against] svg path")
	b.fill("[name=require]", "auc_difference>=-0.01")
	b.waitFor(".outcome >> NOT MET −0.04029")
	b.click("[aria-label='Remove the baseline']")
	b.waitFor(".requirement >> needs a baseline")
	b.click("[data-baselines-for] button >> last-year.csv")
	b.waitFor(".outcome >> NOT MET")
}

func TestMoneyIsOneClickFromTheFinder(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newPhone(t)
	b.open(s.url + "/d/sample-fraud?tab=cut")
	b.waitFor("button >> Most money")
	eval[bool](b, `find("button >> Most money").click(); true`)
	b.fill("[name=cost_review]", "10")
	b.waitFor("[data-amount=tp] >> 91,328") // by pandas
	b.waitFor(".finding >> saves 77,328")
	b.choose("[name=amount]", "None")
	b.until(`!find("[data-amount]") && !find("[data-rejected]")`)
}

func TestTheReportOpensFromAFileAndFitsPaperAndPhone(t *testing.T) {
	t.Parallel()
	s := serve(t)
	file := writeFile(t, "report.html", s.get("/d/sample-fraud/report.html?"+everyInquiry).want(t, 200).body)
	s.kill()
	b := newTab(t).open("file://" + file)
	b.waitFor("li >> country is BR and channel is app")
	b.resize(375, 800)
	b.wantAccessible()
	b.wantToFitPaper()
}
