//go:build browser

package e2e

import "testing"

func TestWhatTakesAPassFollowsTheDrag(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	now, before := s.save(readCase("now.csv"), "keep=id"), s.save(readCase("before.csv"), "keep=id")
	b.own(now, before).open(s.url + "/d/" + now.ID + "?tab=baseline&threshold=0.9&require=recall_difference_ci.low>-1&baseline=" + before.ID)
	b.fill("[name=threshold]", "0.5")
	b.until(`find(".changed").textContent.includes("7 cases got better and 12 got worse") && !find("[data-pending]")`)
	b.until(`find(".requirement .outcome.met")`)
	b.click(".changed button")
	b.until(`document.querySelectorAll(".case-list tbody tr").length === 12`)
	b.fill("[name=threshold]", "2") // at which neither flags anything
	b.until(`find(".finding").textContent.startsWith("0 cases are now wrong")`)
}

func TestTheClustersHaveOneControl(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	d := s.save(readCase("visits.csv"), "")
	b.own(d).open(s.url + "/d/" + d.ID)
	b.click(".overview button")
	b.choose("[name=per_cluster]", "A cluster, by its mean score")
	b.until(`find(".overview").textContent.includes("30 cases from 157 rows")`)
	b.choose("[name=cluster]", "None: they are independent")
	b.until(`find(".overview").textContent.includes("157 cases:")`)
}

func TestTheReviewQueueOpensFromTheMatrix(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/d/sample-fraud?where=split%3Dtest&threshold=0.2615&review_below=0.02")
	for button, says := range map[string]string{ // by pandas
		"[data-cell=fn][data-zone=review]": "65 positives go to review", "[data-cell=fn][data-zone=clear]": "25 positives were missed",
	} {
		b.click(button)
		b.waitFor(".finding >> " + says)
	}
	b.click("button >> To review")
	b.waitFor(".finding >> 1,054 cases go to review")
}
