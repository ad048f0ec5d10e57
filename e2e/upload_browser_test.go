//go:build browser

package e2e

import (
	"net/http"
	"strings"
	"testing"
)

const saveButton = "button >> Save and open"

func TestUploadingAnswersQuestionsInPlace(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		b.open(s.url + "/upload")
		rows := strings.Repeat("Good;0,2;0,3;Nord\nPoor;0,8;0,1;Süd\n", 600)
		b.attach("file", writeFile(t, "trial.csv", "outcome;<img src=x> score;b_score;region\n"+rows+"Poor;<0,01;0,5;Nord\n"))
		b.waitFor("#question >> Which label is the positive one")
		b.wantAccessible()
		b.choose("[name=positive]", "Poor")
		b.until(`!find("#question")`)
		b.choose("[name=group]", "region")
		b.waitFor("th[data-role=group]")
		b.click("[name=score][value=b_score]")
		b.until(`document.querySelectorAll("th[data-role=score]").length === 1`)
		b.click(saveButton)
		b.waitFor("#question >> Line 1202")
		b.click("button >> Skip such rows")
		b.waitFor(`.notice >> Skipped 1 row with an unreadable value in "<img src=x> score" (line 1202)`)
		b.wantMetrics("auc", "1.000", "tp", "600")
		b.click("[role=tab] >> Threshold")
		b.click(".views button >> Intervals")
		b.waitFor("th >> Süd")
		link := b.address()

		b.open(s.url + "/upload")
		b.click("#uploads a >> Delete")
		b.click("button >> Delete for good")
		b.click("a >> Back to uploads")
		b.until(`document.readyState === "complete" && find("#uploads:empty:not([aria-busy])")`)
		b.open(link.String()).waitFor("h1 >> Not here")
	}, "status of 422", "status of 404")
}

func TestAPreviewsGuessIsHeldToTheWholeFile(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t, "status of 422")
	b.open(s.url + "/upload")
	b.attach("file", writeFile(t, "late.csv", syntheticRows(2000)+"2,0.5\n"))
	b.until(`find("[name=positive]")?.value === "1"`)
	b.click(saveButton)
	b.waitFor(`#question >> "2", first appears on line 2002`)
	b.choose("[name=positive]", "2")
	b.until(`!find("#question")`)
	b.click(saveButton)
	b.waitFor(".heading >> 2,001 cases: 1 positive")
}

func TestPastingDroppingAndTwoFiles(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newTab(t, "status of 422").open(s.url + "/upload")
	b.click("button >> Two lists")
	b.fill("#positives", "0.9, 0.7, oops")
	b.attach("negatives_file", writeFile(t, "negatives.txt", "0,6\n0,3\n"))
	b.click(saveButton)
	b.waitFor(`#question >> "oops"`)
	b.fill("#positives", "0.9, 0.7, 0.4")
	b.click(saveButton)
	b.wantMetrics("auc", "0.833") // 5 of 6 pairs

	b.open(s.url + "/upload").click("button >> Cells from a spreadsheet")
	b.fill("#cells", "Actual\tRisk\nYes\t85%\nNo\t90%\nNo\t10%\n")
	b.waitFor("th[data-role=score] >> Risk")
	b.click(saveButton)
	b.wantMetrics("auc", "0.500", "tp", "1", "fp", "1")

	b.open(s.url + "/upload")
	eval[bool](b, `const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([%q], "dropped.csv"));
		find(".drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true})); true`, readCase("ten.csv"))
	b.waitFor("#preview")
	b.click(saveButton)
	b.waitFor("h1 >> dropped.csv")

	b.open(s.url+"/upload").attach("file", caseFile("scores.xlsx"))
	b.waitFor("#preview >> XLSX")
}

func TestALongUploadShowsProgressAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	s := serve(t)
	stalling := make(chan struct{})
	slow := s.through(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/datasets" {
			<-stalling
		}
		return false
	})
	b := newTab(t).open(slow + "/upload")
	b.attach("file", writeFile(t, "long.csv", syntheticRows(3_000_000)))
	b.waitFor("#preview")
	b.click(saveButton)
	b.waitFor("#progress:not([hidden]) >> Sending…")
	b.click("#progress button")
	b.waitFor("#progress[hidden]")
	close(stalling)
	b.click(saveButton)
	b.waitFor(".heading >> 3,000,000 cases")
	if listed, _, _ := roclab("", "datasets", "list", "--db", s.db); strings.Count(listed, "long.csv") != 1 {
		t.Errorf("saved:\n%s", listed)
	}
}

func TestAFileCanBeDroppedOnAnyPageThatMayUpload(t *testing.T) {
	t.Parallel()
	const drop = `const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([%q], "dropped.csv"));
		const event = new DragEvent("drop", {bubbles: true, cancelable: true});
		Object.defineProperty(event, "dataTransfer", {value: dataTransfer});
		!find("h1").dispatchEvent(event)`
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		for _, route := range []string{"/", "/learn/roc", "/examples"} {
			title := b.open(s.url + route).text("h1")
			eval[bool](b, drop, readCase("ten.csv"))
			b.waitFor("#preview")
			b.back()
			b.waitFor("h1 >> " + title)
			eval[bool](b, drop, readCase("ten.csv"))
			b.waitFor("#preview")
			b.click(saveButton)
			b.wantMetrics("auc", "0.700")
		}
		for _, link := range []string{s.url + "/embed/d/demo", withReleasedStore(t, releases[0], "--read-only").start().url} {
			b.open(link).waitFor("h1")
			if eval[bool](b, drop, "") {
				t.Errorf("%s took a file", link)
			}
		}
	})
}
