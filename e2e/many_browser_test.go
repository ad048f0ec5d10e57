//go:build browser

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestFromTwoDroppedFilesToOneClassesThreshold(t *testing.T) {
	t.Parallel()
	scores, truth := "id,dog,cat,fox,owl\n", ""
	for i, line := range strings.Fields(readCase("animals.csv"))[1:] {
		at := strings.LastIndex(line, ",")
		scores, truth = scores+fmt.Sprintf("img%d,%s\n", i, line[:at]), fmt.Sprintf("img%d%s\n", i, line[at:])+truth
	}
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		eval[bool](b.open(s.url), `const dataTransfer = new DataTransfer();
			dataTransfer.items.add(new File([%q], "solution.csv")); dataTransfer.items.add(new File([%q], "submission.csv"));
			const event = new DragEvent("drop", {bubbles: true, cancelable: true});
			Object.defineProperty(event, "dataTransfer", {value: dataTransfer});
			!find("h1").dispatchEvent(event)`, "id,animal\nimg-lost,cat\n"+truth, scores)
		b.waitFor(`#joined >> 240 rows matched on "id", and none is repeated`)
		b.waitFor(".notice >> and 1 of the truth’s")
		b.click(saveButton)

		// The numbers are scikit-learn's.
		b.wantMetrics("accuracy", "0.742")
		b.click("button >> % of row")
		b.waitFor("[data-cell='0-0'] >> 67%")
		b.click("[data-cell='0-1']")
		b.waitFor(`.finding >> 11 cases of "dog" were taken for "cat"`)
		b.waitFor(".case-list td >> img")
		b.drag(".abstain .handle", "#bench-scores .area", -0.02, 0.5)
		b.waitFor(".sentence >> Answers 240 of 240")

		b.click(".each-class a >> fox")
		b.wantMetrics("auc", "0.919", "tp", "24", "fp", "8")
		b.drag(handle, scoresArea, -0.02, 0.5)
		b.wantMetrics("tp", "42", "fp", "198")
		b.click("a >> All the classes")
		b.wantMetrics("accuracy", "0.742")
	})
}

func TestUnnamedColumnsAskForTheirClassesBeforeSaving(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/upload")
	b.attach("file", writeFile(t, "y.csv", "label\nfox\ncat\ndog\ndog\n"))
	b.attach("truth", writeFile(t, "p.csv", "0.1,0.2,0.7\n0.6,0.3,0.1\n0.2,0.5,0.3\n0.5,0.4,0.1\n"))
	b.choose("[name=on]", "Row, in order")
	b.click("button >> Swap them")
	b.choose("[name=on]", "Row, in order")
	b.waitFor("#question >> Which class is each")
	b.click(saveButton)
	b.waitFor(`.overview >> the first is for class "cat"`)
	b.wantMetrics("accuracy", "0.750")
}

func TestOneGoalThenOneLabelByHand(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newTab(t).open(s.url + "/d/" + s.save(readCase("comments.csv"), "task=auto").ID)
	b.click("[role=tab] >> Threshold")
	b.pickOtherGoal("Best balance")
	b.waitFor(".each-class tbody tr:nth-child(1) >> 0.636") // 56 of 88
	b.fill("#bench-class-1-threshold", "0.7")
	b.waitFor(".each-class tbody tr:nth-child(2) >> 0.487") // 19 of 39
	if copied := decode[map[string]float64](b.copied("[data-copy=bench-rule-json]")); len(copied) != 3 || copied["insult"] != 0.7 ||
		copied["toxic"] == 0.5 {
		t.Errorf("copied %v", copied)
	}
	b.reload()
	b.click(".each-class a >> insult")
	b.wantMetrics("auc", "0.830", "tp", "19", "fp", "8")
}
