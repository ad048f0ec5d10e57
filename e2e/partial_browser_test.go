//go:build browser

package e2e

import (
	"strings"
	"testing"
)

func TestFromALogOfAlertsToAPromisedThreshold(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	log, truth := paymentLog(4000, 0, onlyAlerts)
	path := writeFile(t, "alerts.csv", log)
	b.open(s.url + "/upload")
	b.attach("file", path)
	b.waitFor("#preview")
	b.click(saveButton)
	b.waitFor(".summary >> Recall and the AUC cannot be known")
	b.wantAccessible()
	b.drag("[role=slider]", ".scores-card .plot", 0.2, 0.5)
	b.wantMetrics("precision", "not known")
	b.fill("[name=threshold]", "0.5")
	b.until(`find("[data-metric=precision]").textContent.startsWith("0.7")`)

	b.click("button >> Pick cases to label")
	b.fill("[name=to_label]", "600")
	b.press("\r")
	b.until(`find("a[id$=to-label]").href.includes("to_label=600")`)
	eval[bool](b, `addEventListener("click", (e) => { window.followed = e.target.href; e.preventDefault() }, {once: true}); true`)
	b.click("a >> Download them")
	link := eval[string](b, `window.followed`)
	labelled, blanks := filledIn(s.reader().get(strings.TrimPrefix(link, s.url)).want(t, 200).body, truth, 0)
	if blanks != 600 {
		t.Fatalf("%d are to be labelled", blanks)
	}

	b.open(s.url + "/upload")
	b.attach("file", path)
	b.waitFor("#preview")
	b.attach("truth", writeFile(t, "to-label.csv", labelled))
	b.until(`find("[name=label_chance]")?.value === "label_chance"`)
	b.click(saveButton)
	b.waitFor(".summary >> Corrected for who got a label")
	b.click("[role=tab] >> Threshold")
	b.click("button >> Catch enough")
	b.waitFor("[id$=promise] table")
	b.waitFor("textarea >> at least 0.9 on new cases, 95% sure")
	// The scores are calibrated, and 90% of the positives lie above 0.146.
	b.until(`find("[name=threshold]").value < 0.146 && find("[name=threshold]").value > 0.03`)
}
