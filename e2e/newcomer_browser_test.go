//go:build browser

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// wantUncovered checks that the start of an element is what a reader sees there, and is under nothing that sticks to the top.
func (b *tab) wantUncovered(selector string) {
	b.t.Helper()
	b.until(`((e) => {
		const box = e?.getBoundingClientRect();
		return box && box.top < innerHeight - 30 && e.contains(document.elementFromPoint(box.left + box.width / 2,
			box.top + Math.min(12, box.height / 2)));
	})(find(%q))`, selector)
}

func TestEachFindingLandsOnItsEvidence_Long(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	random := rand.New(rand.NewPCG(35, 2))
	leaky := s.save(rowsOf("label,score,ward", 300, func(i int) string {
		return fmt.Sprintf("%d,%.3f,w%d", i%2, 0.3*float64(i%2)+0.7*random.Float64(), i%2+i%3*2)
	}), "keep=*")
	high, clicks := s.save(readCase("runs-high.csv"), "counts=n"), s.save(readCase("clicks.csv"), "")
	b.own(leaky)
	for _, width := range []int64{1280, 375} {
		b.resize(width, 740)
		for _, c := range []struct{ id, kind, evidence string }{
			{"sample-fraud", "quality", ".intervals tr >> AUC"},
			{"sample-fraud", "rival", "[id$=-finding] >> ranks best"},
			{"sample-fraud", "weak_spot", ".spots li >> Misses"},
			{"sample-fraud", "change", "[id$=-slice-0] svg"},
			{"sample-fraud", "calibration_unknown", "[id$=-calibration-view] p >> too few cases"},
			{"sample-fraud?baseline=sample-fraud-2025", "change", "[id$=-finding] >> Since the baseline"},
			{"sample-tickets", "confusion", "[id$=-finding]"},
			{"sample-tickets", "miscalibrated", "[id$=-calibration-view] p >> confidence runs"},
			{"sample-judge", "positive_share", "[id$=-population] >> ositive"},
			{high.ID, "miscalibrated", "[id$=-calibration-view] p >> run too high"},
			{clicks.ID, "within", ".intervals tr >> within one"},
			{leaky.ID, "leak", "[id$=-slice-0] .forest"},
		} {
			t.Log(width, c)
			b.open(s.url + "/d/" + c.id).waitForSummary()
			b.click("[data-finding=" + c.kind + "] button")
			b.wantUncovered(c.evidence)
		}
		b.open(s.url + "/d/sample-fraud?tab=slices")
		b.click(".spots button >> See its curve")
		b.waitFor(".condition >> BR")
		b.wantUncovered("[id$=-roc-card] .plot")
	}
}

func TestAPhoneOpensOnItsWholeTitleAndTheGravestFinding(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newPhone(t)
	b.open(s.url + "/d/sample-fraud").waitForSummary()
	b.wantUncovered(".gravest >> training rows")
	b.until(`find("h1").scrollHeight <= find("h1").clientHeight + 2 && find("h1").scrollWidth <= find("h1").clientWidth`)
}

const firstVersion = "patient_id,site,label,score\n1,a,1,0.9\n2,b,0,0.2\n3,a,1,0.6\n4,b,0,0.7\n"

func TestTheListOfUploadsFollowsASeries(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	first := s.save(firstVersion, "keep=*&name=Triage")
	b.own(first)
	second := s.saveNext(first, firstVersion+"5,a,1,0.8\n")
	b.open(first.URL).click("a >> There is a newer version")
	b.waitFor(".heading >> 5 cases")

	s.call("DELETE", "/api/v1/datasets/"+first.ID, "", "Authorization", "Bearer "+first.Token).want(t, 204)
	s.saveNext(saved{ID: second.ID, Token: first.Token}, firstVersion+"5,a,1,0.8\n6,b,0,0.1\n")
	b.open(s.url + "/upload").waitFor("#uploads li >> 6 rows, 2 versions")
	b.click("#uploads a >> Triage")
	b.waitFor(".heading >> 6 cases")
	b.click(".heading a >> Upload the next version")

	b.attach("file", writeFile(t, "next.csv", strings.Replace(firstVersion, "score", "prob", 1)))
	b.waitFor(`.notice >> scores were in "score"`)
	b.until(`find("[name=keep][value=site]").checked`)
	b.click(saveButton)
	b.waitFor(".heading >> Version 4")
	b.open(s.url + "/upload").click("#uploads a >> Upload the next version")
	b.waitFor(".notice >> next version of")
}

func TestTwoListsHaveANextVersion(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/upload")
	for _, heading := range []string{"4 cases", "Version 2"} {
		b.click("[data-mode=lists]")
		b.fill("#positives", "0.9 0.8")
		b.fill("#negatives", "0.1 0.85")
		b.click(saveButton)
		b.waitFor(".heading >> " + heading)
		b.click(".heading a >> Upload the next version")
		b.waitFor("#upload")
	}
}

func TestBackAfterASaveKeepsNoFileAndABadValueShowsAtOnce(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/upload")
	b.attach("file", writeFile(t, "a.csv", firstVersion+"5,a,1,oops\n"))
	b.waitFor("#question >> oops")
	b.click("button >> Skip such rows")
	b.until(`!find("#question")`)
	b.click("[name=keep][value=site]")
	b.click(saveButton)
	b.waitFor(".heading >> 4 cases")
	b.back()
	b.until(`find("#upload") && find("[name=file]").files.length === 0 && !find("#preview")`)
}

func TestAReplacedKeyIsConfirmedAndExplained(t *testing.T) {
	t.Parallel()
	s, owner, reader := serve(t), newTab(t), newTab(t, "status of 403")
	d := s.save(firstVersion, "keep=*")
	owner.own(d).click("a >> Share")
	owner.click("button >> With the rows")
	for _, isConfirmed := range []bool{false, true} {
		eval[bool](owner, `window.confirm = () => { window.asked = true; return %t }; window.asked = false; true`, isConfirmed)
		owner.click("button >> Replace the key")
		owner.until(`window.asked`)
		if !isConfirmed {
			s.reader().get("/d/"+d.ID+"/cases.csv?key="+d.Key).want(t, 200)
		}
	}
	owner.waitFor("#status >> old key")
	reader.open(d.URL + "?key=" + d.Key).waitFor("#status >> key has been replaced")
	reader.until(`!find("a >> Delete this upload")?.checkVisibility()`)
	lacks(t, s.reader().get("/d/"+d.ID+"/cases.csv").want(t, 403), "Bearer")
	s.reader().get("/api/v1/datasets/"+d.ID+"/cases").want(t, 403, "Bearer")
}

func TestEveryFirstGoalOpensWithoutAnError(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	for _, goal := range []string{"Be right when flagging", "Catch enough"} {
		b.open(s.url + "/d/sample-fraud?tab=cut").click("button >> " + goal)
		b.waitFor("[id$=-promise] table")
		b.until(`!find(".tool .notice")`)
	}
}

func TestAPaperAndTheWorkbenchKeepEachMarkersOwnCutoff(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t, "status of 403") // a page first comes as a reader gets it
	b.open(s.url + "/d/sample-clinic/paper?model=CRP&cutoff=CRP:42").click("a >> The workbench")
	b.until(`find("[name=threshold]")?.value === "42"`)
	b.choose("[name=model]", "Platelets")
	b.until(`find("[name=model]").value === "Platelets" && find("[name=threshold]").value !== "42"`)

	d := s.save(firstVersion, "keep=*")
	b.own(d).open(d.URL + "/paper?where=patient_id>1")
	b.until(`find("img.printed")?.naturalWidth > 0`)
}

func TestAPhonesFirstTapStartsHomework(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newPhone(t)
	b.open(s.url + "/homework")
	const stays = `((box) => { box.focus(); const was = box.offsetWidth + box.offsetHeight; box.blur(); return was === box.offsetWidth + box.offsetHeight })`
	if !eval[bool](b, `[...document.querySelectorAll("main input:not([type]), main textarea")].every(`+stays+`)`) {
		t.Error("a box changes its size with the focus, and so moves the button beside it")
	}
}
