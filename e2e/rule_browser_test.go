//go:build browser

package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestFromAWeightedAuditToTwoThresholds(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	var file strings.Builder
	for line := range strings.Lines(auditRows(20_000)) {
		cells := strings.Split(line, ",")
		file.WriteString(cells[0] + "," + cells[1] + "," + cells[5] + "\n")
	}
	b.open(s.url + "/upload")
	b.attach("file", writeFile(t, "audit.csv", file.String()))
	b.waitFor("th[data-role=weight]")
	b.click(saveButton)
	b.click(".notice button >> Count them as flagged")
	b.waitFor(".overview >> counts as flagged")

	b.click("[role=tab] >> Threshold")
	b.click(".chip >> Be right when flagging")
	b.fill("[name=target]", "0.8")
	b.waitFor("#bench-promise th >> 95% sure")
	b.waitFor("#bench-promise >> The price of being sure")
	b.until(`find("#bench-promise tbody td").textContent === find("[name=threshold]").value`)
	b.click(".chip >> Only on these rows")
	b.until(`find("#bench-promise tbody td + td").textContent === find("[name=threshold]").value`)
	b.click(".chip >> Promise it")
	b.waitFor("[name=sure]")

	b.click("button >> Use two thresholds")
	b.fill("[name=max_missed]", "3%")
	b.waitFor("#bench-review >> at most 3% of the positives on new cases, 95% sure")
	b.until(`find("#bench-rule-sql").value.includes("at most 3%%") && location.search.includes("max_missed=0.03")`)
	b.wantAccessible()
	promised := decode[struct {
		Models []struct {
			Zones struct{ Clear struct{ Positives float64 } }
			Rule  struct{ SQL string }
		}
	}](s.get("/api/v1/datasets"+strings.TrimPrefix(b.address().Path, "/d")+"/report?"+b.address().RawQuery).want(t, 200).body).Models[0]
	b.until(`find("[data-metric='zones.clear.positives']").textContent === "%v"`, promised.Zones.Clear.Positives)
	if copied := b.copied("[data-copy=bench-rule-sql]"); !strings.HasSuffix(copied, promised.Rule.SQL) || !strings.Contains(copied,
		"at least 0.8") {
		t.Errorf("copied %s", copied)
	}

	// Each handle moves alone, and one that is moved loses its promise.
	flags := b.text("#bench-handle .handle")
	b.drag("#bench-clearing .handle", "#bench-scores .area", 0.1, 0.5)
	b.until(`find("#bench-rule-sql").value.includes("<= 0.1 THEN") && !find("#bench-rule-sql").value.includes("at most")`)
	b.press(kb.ArrowRight)
	b.until(`find("[name=review_below]").value === "0.11" && find("#bench-handle .handle").textContent === %q`, flags)
	b.drag("#bench-handle .handle", "#bench-scores .area", 0.05, 0.5)
	b.waitFor(".sentence >> reviews 0 and")
	b.click("button >> Go back to one threshold")
	b.waitFor("[data-metric=tp]")
}
