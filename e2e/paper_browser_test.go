//go:build browser

package e2e

import (
	"strings"
	"testing"
)

func TestFromAWorkbookToTheTableFigureAndParagraph(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/upload")
	b.attach("file", writeFile(t, "study.xlsx", clinicWorkbook(t, s.get("/samples/clinic.csv").body)))
	b.waitFor("#preview >> Procalcitonin")
	b.choose("[name=label]", "sepsis")
	b.waitFor("#question >> is beyond a limit")
	b.click("button >> Rank them")
	b.until(`!find("#question")`)
	for i, name := range []string{"age", "Risk model"} {
		b.click("[name=score][value='" + name + "']")
		b.until(`document.querySelectorAll("#preview th[data-role=score]").length === %d`, 4-i)
	}
	b.click(saveButton)
	b.click("button >> Export")
	b.click("a >> For a paper")

	// The numbers are pROC's.
	b.choose("[name=auc_interval]", "Wald, as in pROC")
	b.settle()
	b.choose("[name=missing]", "is skipped for that model")
	b.waitFor(".accuracy td >> (0.734–0.854)")
	b.click(".marker-row button >> reverse Platelets")
	b.waitFor(".accuracy td >> (0.614–0.754)")
	b.fill("[name='_cutoffs CRP']", "20, 50")
	b.waitFor(".accuracy td >> > 50")
	b.choose("[name=cutoffs_from]", "Fixed in advance")
	b.waitFor(".paragraph >> CRP > 20 and CRP > 50 were specified before")
	b.choose("[name=best]", "A minimum sensitivity")
	b.waitFor(".paragraph >> at a recall of 0.9 on these rows")
	b.click("button >> Black and white")
	b.until(`find("img.printed").src.includes("grey=true") && find("img.printed").naturalWidth > 0`)
	s.get(eval[string](b, `find("a[download='figure.svg']").getAttribute("href")`)).want(t, 200, "0.794 (0.734–0.854)", "&gt; 50")
	b.wantAccessible()

	eval[bool](b, `document.addEventListener("paste", (event) => { window.pastedHTML = event.clipboardData.getData("text/html"); }); true`)
	if text := b.copied("button >> Copy for Word or Excel"); !strings.Contains(text, "CRP\t298 (72)\t0.794 (0.734–0.854)\t> 20\t") {
		t.Errorf("the plain table is %q", text)
	}
	b.until(`new DOMParser().parseFromString(window.pastedHTML, "text/html").querySelectorAll("table tr").length === 5`)
	if text := b.copied("button >> Copy the paragraph"); !strings.Contains(text, "ranked below all measured values") ||
		!strings.Contains(text, "1. DeLong") {
		t.Errorf("the paragraph is %q", text)
	}
}

func TestTheCalculatorsFollowTheirBoxes(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		b.open(s.url+"/counts").wantMetrics("lr_positive", "11.25")
		b.fill("[name=fp]", "62")
		b.wantMetrics("specificity", "0.690")
		b.fill("[name=prevalence]", "10%")
		b.waitFor(".people >> 369 are flagged: 90 positive, 279 negative")
		b.wantAccessible()

		b.open(s.url+"/sample-size").wantMetrics("positives", "19")
		b.click("button >> Estimate a sensitivity")
		b.wantMetrics("cases", "461")
		b.fill("[name=margin]", "10%")
		b.wantMetrics("cases", "116")
		b.click("button >> beats chance")
		b.wantMetrics("negatives", "19")
		b.wantAccessible()
	})
}

func TestTheEmbedOfFourCountsFitsItsFrame(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	height := decode[struct{ Height int64 }](s.get("/oembed?maxwidth=320&url=" + s.url + "/counts").body).Height
	b.resize(320, height)
	b.open(s.url + "/embed/counts?tp=4500&fp=1200&fn=500&tn=13800")
	b.until(`find(".full-view").getBoundingClientRect().bottom <= innerHeight && document.documentElement.scrollWidth <= innerWidth`)
}
