//go:build browser

package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// The figures are pandas' and scikit-learn's.
func TestATableIsFilteredAndRelabelledWithoutUploadingAgain(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		b.open(s.url+"/upload").attach("file", caseFile("payments.parquet"))
		b.waitFor("#preview th >> paid_at date")
		b.choose("[name=label]", "is_fraud")
		b.waitFor("th[data-role=label] >> is_fraud")
		b.click("[aria-label='Keep amount']")
		b.click(saveButton)
		b.wantMetrics("auc", "0.868", "tp", "158", "fp", "81")
		b.until(`[...find(".add-filter").options].map((o) => o.value).join() === ",id,paid_at,split,country,is_fraud,chargeback,score"`)

		b.choose(".add-filter", "split")
		b.click(".filter-editor button >> test 191")
		b.waitFor(".filters >> 191 of 600 rows")
		b.wantMetrics("auc", "0.838", "tp", "50", "fp", "27")
		b.press(kb.Escape)
		b.until(`!find(".filter-editor")`)
		b.click("button >> Columns")
		b.choose("[name=label]", "chargeback")
		b.wantMetrics("auc", "0.818", "tp", "39", "fp", "38")

		b.choose(".add-filter", "paid_at")
		b.fill("[name=_value]", "February")
		b.press(kb.Enter)
		b.waitFor(".field-message >> holds dates")
		b.fill("[name=_value]", "2026-02-01")
		b.click("button >> Add")
		b.waitFor(".condition >> paid_at ≥ 2026-02-01")
		b.wantMetrics("tp", "28", "fp", "29")
		b.click("[aria-label='Remove paid_at ≥ 2026-02-01']")

		link := b.settledAddress()
		s.kill()
		s.start()
		reader := newTab(t).open(link)
		reader.wantMetrics("auc", "0.818", "tp", "39", "fp", "38")
		reader.waitFor(".condition >> split = test")
	})
}

func TestAChoiceThatGivesNoDatasetIsAskedAboutAndCanBeUndone(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/d/sample-fraud?where=split%3Dtest&tab=data")
	b.choose("[name=label]", "channel")
	b.waitFor(".unsettled >> Which label is the positive one")
	b.wantAccessible()
	if eval[bool](b, `!!find("[data-metric]")`) {
		t.Error("numbers are shown for a dataset that is not settled")
	}
	b.choose("[name=positive]", "app")
	b.waitFor(`.overview >> Positive means "app"`)
	b.waitFor("[data-plot=roc] svg path")

	b.choose(".add-filter", "channel")
	b.click(".filter-editor button >> web")
	b.waitFor(".unsettled .bad")
	b.click("a >> Undo that change")
	b.waitFor(`.overview >> 6,740 cases`)
	b.click("button >> Done")
	b.until(`!find(".filter-editor")`)

	b.click("[name=score][value=new_model]")
	b.waitFor(`.overview >> Scores are from "old_model"`)
	b.click("[name=score][value=old_model]")
	b.waitFor("#status >> At least one is needed")
	b.waitFor("[name=score][value=old_model]:checked")
}

// Of the 14 × 26 pairs in levels.csv, 299 are in order, a tie counting half.
func TestATextScoreIsPutInOrder(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := newTab(t).open(s.url + "/upload")
	b.attach("file", caseFile("levels.csv"))
	b.click("[name=score][value=risk]")
	b.until(`[...document.querySelectorAll("[name=level]")].map((s) => s.value).join() === "low,medium,high"`)
	b.click(saveButton)
	b.wantMetrics("auc", "0.821")
	b.click("button >> Columns")
	b.choose("[name=level]", "high")
	b.wantMetrics("auc", "0.179")
	if link := b.settledAddress(); !strings.Contains(link, "level=high&level=medium&level=low") {
		t.Errorf("the link is %s", link)
	}
}
