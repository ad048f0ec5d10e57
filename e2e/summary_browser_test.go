//go:build browser

package e2e

import (
	"strings"
	"testing"
)

const controlsInView = `[...document.querySelectorAll("a[href], button, input, select, textarea, summary, [role=slider]")].filter((e) => {
	const r = e.getBoundingClientRect();
	return e.checkVisibility() && r.width > 1 && r.height > 1 && r.top < innerHeight && r.bottom > 0;
})`

func (b *tab) waitForSummary() {
	b.t.Helper()
	b.until(`find(".summary") && find(".job .running").hidden && !find(".job .result").inert`)
}

func TestTheFirstScreenHasFewControlsAndOneRowOfTabs(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	upload := s.save(s.get("/samples/fraud.csv").body, "score=new_model&score=old_model&keep=*")
	for _, link := range []string{s.url, upload.asOwner(""), s.url + "/d/sample-fraud"} {
		b.resize(1280, 800)
		if b.open(link); link != s.url {
			b.waitForSummary()
		}
		if controls := eval[[]string](b, controlsInView+".map((e) => e.textContent)"); len(controls) > 33 {
			t.Errorf("%s has %d controls: %q", link, len(controls), controls)
		}
		for _, width := range []int64{375, 1280, 1024} {
			b.resize(width, 768)
			b.until(oneRowOfTabs)
		}
		b.wantInView("[data-plot=scores]", handle, "[data-plot=roc]", ".sentence", ".matrix", ".readout .metrics")
	}
}

const oneRowOfTabs = `((tabs) => tabs.length <= 5 && new Set(tabs.map((tab) => tab.offsetTop)).size === 1)(
	[...document.querySelectorAll("[role=tab]")])`

func TestAPhonesControlsFitAFingerAndItsLabelsCanBeRead(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newPhone(t)
	for _, route := range []string{"/d/sample-fraud?slice=country&where=channel%3Dapp&best=min_recall&target=0.8", tickets + "?"} {
		for _, tool := range toolsOf(s, route) {
			b.open(s.url + route + "&tab=" + tool).waitFor(".canvas svg")
			small := eval[[]string](b, `[...document.querySelectorAll("main :is(button, input, select, summary)")]
				.filter((e) => e.checkVisibility() && !e.closest("p, .plot, .timeline, [type=checkbox]") && e.offsetHeight < 43.5)
				.map((e) => e.outerHTML.slice(0, 120))`)
			tiny := eval[[]string](b, `[...document.querySelectorAll("main :is(th, td, dt, label, span, text)")]
				.filter((e) => e.checkVisibility() && parseFloat(getComputedStyle(e).fontSize) < 11).map((e) => e.outerHTML.slice(0, 120))`)
			if len(small)+len(tiny) > 0 {
				t.Errorf("%s: %d controls are small and %d labels tiny, as is %s", b.address(), len(small), len(tiny), append(small, tiny...)[0])
			}
		}
	}
}

// leaveBy expects no answer, since the page may be gone before it gives one. What follows must wait for the next.
func (b *tab) leaveBy(script string) { _, _ = try[bool](b, "%s; true", script) }

func (b *tab) back() { b.leaveBy("history.back()") }

func TestOneJobOnTheFraudExampleFromEndToEnd(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/examples").click("h2 a >> how much of the fraud")
	b.waitFor(".invitation >> how much of the fraud")
	b.waitFor(".finding >> catches 49%")
	b.click("[aria-label='Remove split = test']")
	b.until(`!find(".invitation >> how much")`)
	b.click("[role=tab] >> Summary")
	b.waitForSummary()
	b.waitFor(".summary li:first-child >> 9,945 of these rows are training rows")

	// Choose on the early months and judge on the later, in one country.
	b.click("[role=tab] >> Threshold")
	b.choose("[name=_split]", "day")
	b.click(".chip >> 2026-04")
	b.waitFor(".finding >> Where it was chosen")
	b.choose(".add-filter", "country")
	b.click(".chip >> BR")
	b.waitFor(".condition >> BR")
	b.click("button >> Done")
	b.until(`!find("button >> Done")`)
	b.click(".notice button >> Choose it on those alone")
	b.until(`!find(".notice >> are not") && find(".tuned-on >> BR")`)

	b.click("[role=tab] >> Compare")
	b.click(".views button >> Other files")
	b.click("button >> The half year before")
	b.waitFor(".finding >> Since the baseline")
	b.waitFor(".notice >> all its dates are used")

	// An error that is left behind stops no report, and can be dropped.
	b.fill("[name=require]", "recal>0.5")
	b.waitFor(".requirement [role=alert]")
	b.click("button >> Export")
	b.waitFor(".dropping >> recal")
	for file, rows := range map[string]string{"report.html": "2,084", "report.json": `"rows":2084`} {
		s.get(eval[string](b, `find("a >> %s").getAttribute("href")`, file)).want(t, 200, rows)
	}
	b.click(".dropping .remove")
	b.waitFor("[id$=summary-markdown]")

	b.open(s.url + "/d/sample-fraud?best=youden&tab=slices&slice=amount")
	b.fill(".slice input", "100, 1000")
	b.waitFor(".forest th >> 100 to < 1000")
	b.click(".spots button >> mistakes")
	b.waitFor(".case-list tbody tr")
	b.click("button >> Export")
	if summary := b.text("[id$=summary-markdown]"); strings.Contains(summary, "by hand") || !strings.Contains(summary, "held fixed") {
		t.Errorf("the summary is %s", summary)
	}
	b.back()
	b.waitFor(".case-list tbody tr")
	b.back()
	b.waitFor(".forest th >> 100 to < 1000")
}

func TestOneJobOnTheTicketsExampleFromEndToEnd(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/examples").click("h2 a >> Which teams")
	b.waitFor(".abstain .sentence >> gets 90% of those right")
	b.click(".each-class a >> refund")
	b.waitFor("a >> All the classes") // the page that is being left has the same tabs
	b.click("[role=tab] >> Threshold")
	b.click("summary >> Other goals")
	if eval[bool](b, `!!find("button >> Most money")`) {
		t.Error("money is offered, though no column is named as any")
	}
	b.click("a >> All the classes")
	b.until(`find(".abstain [name=target]")?.value === "0.9"`)
	b.drag(handle, scoresArea, 0.9, 0.5)
	b.until(`!find(".abstain [name=target]")`)
	b.click("button >> Go back to the threshold")
	b.waitFor(".abstain .sentence >> gets 90% of those right")

	b.wantToFitPaper()
	b.until(`find("[data-plot=scores]").offsetWidth > 300`)
}

func (b *tab) pickOtherGoal(name string) {
	b.t.Helper()
	b.click("summary >> Other goals")
	b.click("button >> " + name)
}

// settledAddress is what a user would copy from the address bar.
func (b *tab) settledAddress() string {
	b.t.Helper()
	b.settle()
	b.until(`location.search.slice(1) === find("#bench-state").value`)
	return b.address().String()
}

func TestBackUndoesAStepThatIsStillOnItsWay(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.farAway() + "/d/sample-tumours?tab=cut")
	b.waitFor("[role=tab][aria-selected=true] >> Threshold")
	b.leaveBy(`window.isOldPage = true; find("[role=tab] >> Curves").click(); history.back()`)
	b.until(`!window.isOldPage && find("[role=tab][aria-selected=true] >> Threshold") && location.search.includes("tab=cut")`)
}

func TestAnAddressWrittenJustAfterBackSparesTheStepBefore(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/d/sample-tumours?tab=cut")
	b.click("[role=tab] >> Curves")
	b.settledAddress()
	// This event comes after the history has moved and before "popstate", as the address's timer may.
	eval[bool](b, `import(find("script[type=module]").src.replace("main.js", "address.js")).then(async (address) => {
		await new Promise((rested) => setTimeout(rested, 400));
		navigation.addEventListener("currententrychange", () => address.setPageState("tab=curves"), {once: true});
		return true })`)
	b.back()
	b.waitFor("[role=tab][aria-selected=true] >> Threshold")
}
