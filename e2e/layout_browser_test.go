//go:build browser

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const fraudExample = "/d/sample-fraud?where=split%3Dtest&best=budget&target=150"

// wantInView checks, without scrolling, that all of each element is in the window and
// that nothing lies over its middle.
func (b *tab) wantInView(selectors ...string) {
	b.t.Helper()
	for _, selector := range selectors {
		b.waitFor(selector)
		if !eval[bool](b, `const e = find(%q), r = e.getBoundingClientRect();
			r.height > 0 && r.top >= 0 && r.left >= 0 && Math.floor(r.bottom) <= innerHeight && r.right <= innerWidth &&
			(e.closest(".plot") ?? e).contains(document.elementFromPoint(r.left + r.width / 2, r.top + r.height / 2))`, selector) {
			b.t.Errorf("%s is out of view at %s", selector, b.address())
		}
	}
}

// manyNotices saves a long name, and sixteen models that each lack a score.
func manyNotices(s *server) string {
	var file strings.Builder
	file.WriteString("label" + strings.Repeat(",score", 16))
	for row := range 40 {
		fmt.Fprintf(&file, "\n%d", row%2)
		for model := range 16 {
			file.WriteByte(',')
			if model != row {
				fmt.Fprint(&file, (row*(model+3))%17)
			}
		}
	}
	return "/d/" + s.save(file.String(), "missing=each&name="+strings.Repeat("long+", 30)).ID
}

func TestTheStageStaysInViewBesideEveryTool(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		for _, route := range []string{"/", fraudExample + "&amount=amount", "/d/sample-tumours?lower=1", tenCases(s), manyNotices(s)} {
			b.open(s.url + route).waitFor("[role=tab]")
			for _, name := range eval[[]string](b, `[...document.querySelectorAll("[role=tab]")].map((tab) => tab.textContent)`) {
				b.click("[role=tab] >> " + name)
				b.waitFor("[aria-selected=true] >> " + name)
				b.wantInView(".tool > :first-child")
				eval[int](b, `find(".tool").scrollTop = 10000`)
				b.wantInView("[data-plot=scores]", handle, ".sentence", ".matrix", ".readout .metrics", ".tabs", ".tool")
			}
			b.click("[role=tab] >> Threshold")
			b.waitFor("[data-panel=cut]")
			b.wantInView("[data-plot=roc]")
			if size := eval[[2]float64](b, `const r = find(%q).getBoundingClientRect(); [r.width, r.height]`, rocArea); size[0] < 320 ||
				size[0] != size[1] {
				t.Errorf("%s: the ROC plot is %v px", route, size)
			}
		}
	})
}

func TestAPhoneShowsTheHandleTheCurveAndTheSentenceTogether(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newPhone(t)
	for _, route := range []string{"/", fraudExample, tenCases(s)} {
		before := b.open(s.url + route).text(".sentence")
		b.swipe(b.spotIn(handle, 0.5, 0.5), b.spotIn(scoresArea, 0.25, 0.5))
		b.until(`find(".sentence").textContent !== %q`, before)
		b.wantInView(handle, "[data-plot=roc]", ".sentence")
		b.spotIn(".tool > :last-child", 0, 0)
		b.wantInView(handle, scoresArea, ".sentence")
	}
}

func TestNothingJumpsDuringADrag(t *testing.T) {
	t.Parallel()
	const places = `[".plot", ".matrix", ".metrics", ".tabs"].map((q) => JSON.stringify(find(q).getBoundingClientRect())).join("\n")`
	s, b := serve(t), newTab(t)
	for _, width := range []int64{1280, 375} {
		b.resize(width, 800)
		for _, route := range []string{"/", fraudExample, tenCases(s)} {
			before := eval[string](b.open(s.url+route), places)
			b.fill("[name=threshold]", "x")
			b.waitFor(".field-message")
			if eval[string](b, places) != before {
				t.Errorf("%s at %d px moved for a message", route, width)
			}
			for _, across := range []float64{0, 0.25, 0.5, 0.75, 1} {
				b.drag(handle, scoresArea, across, 0.5)
				b.settle()
				if eval[string](b, places) != before {
					t.Errorf("%s at %d px moved from\n%s\nto\n%s", b.address(), width, before, eval[string](b, places))
				}
			}
		}
	}
}

func TestAFirstVisitSaysWhatToTryAndLeadsOn(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newTab(t).open(s.url)
	b.wantInView(".invitation >> the threshold", "a >> Learn", "a >> Upload", "a >> Examples")
	const shown = `[...document.querySelectorAll(".metrics [data-metric]")].filter((e) => e.checkVisibility())`
	if leading := eval[string](b, shown+`.map((e) => e.dataset.metric).sort().join()`); leading != "f1,fpr,precision,recall" {
		t.Errorf("%s lead", leading)
	}
	b.click("summary >> All metrics")
	b.click("button >> Coin flip")
	b.wantMetrics("auc", "0.500")
	b.until(shown + `.length === 12`)

	b.click("a >> Examples")
	b.click("h2 a >> how much of the fraud")
	b.waitFor(".invitation >> how much of the fraud")
	b.wantMetrics("auc", "0.931", "fpr", "0.00719") // scikit-learn's, and 47 of 6,538
}

func TestEveryPageIsAccessible_Long(t *testing.T) {
	t.Parallel()
	s := serve(t)
	d := "/d/" + s.save(readCase("weighted.csv"), "group=site&name="+strings.Repeat("long", 30)).ID
	workbench := []string{
		"/",
		"/?shaping=true&beta=x&pos_mean=0.2&threshold=x&ties=x",
		"/d/sample-tumours?tab=cut&best=cost&prevalence=0.01&bootstrap=20",
		"/d/sample-tumours?tab=models&partial_fpr=0.1",
		"/d/sample-tumours?tab=views",
		d + "?tab=certainty",
		d + "?tab=export",
		fraudExample + "&tab=data&_filter=day",
		fraudExample + "&_filter=country&tab=certainty&group=country",
		"/d/sample-fraud?where=country%3DXX",
		"/examples",
		"/d/sample-fraud",
		fraudExample + "&tab=baseline&baseline=gone&require=x",
	}
	for _, tab := range []string{"cut", "slices&slice=nowhere", "cases", "baseline"} {
		workbench = append(workbench, "/d/sample-fraud?"+everyInquiry+"&tab="+tab)
	}
	for _, tab := range []string{"cut", "views"} {
		const wholeRule = "amount=amount&best=min_precision&target=0.5&sure=0.95&max_missed=0.1&recalibrate=isotonic"
		workbench = append(workbench, "/d/sample-fraud?"+wholeRule+"&tab="+tab)
	}
	labels := "/d/" + s.save(readCase("comments.csv"), "task=auto&keep=*").ID
	workbench = append(workbench, tickets, tickets+"?tab=cases&best=min_precision&target=0.9", tickets+"?tab=slices&slice=channel",
		labels+"?best=youden", labels+"?tab=cases", "/d/"+s.save(manyClassRows(1, 600, 30), "task=auto").ID+"?tab=data")
	teacher, students := setHomework(s, "")
	others := append(lessonRoutes, "/embed"+tickets, "/embed"+labels, d+"/share", d+"/delete", "/embed"+d, "/embed"+fraudExample,
		"/embed/learn/errors", "/upload", "/learn", "/learn/glossary", "/d/gone", "/embed/d/gone", "/counts?tp=3&fp=0&fn=2&tn=4", "/sample-size",
		"/d/sample-clinic/paper", "/d/sample-clinic?tab=useful", tenCases(s)+"?tab=working", "/homework", teacher, students,
		strings.Replace(teacher, "/teacher", "/key", 1), "/?lang=zh", "/learn?lang=zh", "/upload?lang=zh")
	for _, look := range []struct {
		width  int64
		scheme string
		routes []string
	}{{1280, "light", append(others, workbench...)}, {320, "dark", append(others, workbench...)}, {1280, "dark", workbench},
		{375, "light", workbench}} {
		t.Run(fmt.Sprint(look.width, look.scheme), func(t *testing.T) {
			t.Parallel()
			b := newTab(t, "status of 400", "status of 404", "status of 422")
			b.resize(look.width, 800)
			b.prefer(look.scheme)
			for _, route := range look.routes {
				b.open(s.url + route).until(`[...document.querySelectorAll(".job .result")].every((result) => result.firstChild)`)
				b.wantAccessible()
			}
		})
	}
}

func (b *tab) wantToFitPaper() {
	const a4 = 688 // pixels, within the margins
	send(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	b.do(chromedp.EmulateViewport(a4, 1000))
	b.until(
		`[...document.querySelectorAll("main *")].every((e) => !e.checkVisibility() || e.closest("svg *") || e.getBoundingClientRect().right <= %d.5)`,
		a4)
}

func TestPrintFitsThePaper_Long(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	for _, tab := range toolsOf(s, fraudExample) {
		b.prefer("dark")
		b.resize(1280, 800)
		b.open(s.url + "/d/sample-fraud?group=country&partial_fpr=0.1&" + everyInquiry + "&tab=" + tab).waitFor(".canvas svg")
		b.wantToFitPaper()
		b.until(`find("[data-metric=mcc]").checkVisibility() && find(".address").checkVisibility()`)
	}
}
