//go:build browser

package e2e

import (
	"strings"
	"testing"
)

const (
	aCasesID = "[aria-label='False alarms'] td >> c"
	noRows   = "main >> but not the rows. Its owner can share"
)

// own gives the browser some datasets, as if it had uploaded them.
func (b *tab) own(datasets ...saved) *tab {
	for _, d := range datasets {
		b.open(d.asOwner("")).waitFor("#status >> now owns")
	}
	return b
}

func TestTheOwnerSeesRowsAndAReaderOnlyByTheOwnersChoice(t *testing.T) {
	t.Parallel()
	s, owner, reader := serve(t), newTab(t, "status of 4"), newTab(t, "status of 4")
	owner.open(s.url + "/upload")
	owner.attach("file", writeFile(t, "triage.csv", strings.NewReplacer(",ill,", ",1,", ",well,", ",0,").Replace(modelOfSkill(0.3))))
	owner.waitFor("th[data-role=score]")
	owner.click(saveButton)
	owner.waitFor(".heading >> 300 cases")
	cases := strings.Split(owner.address().String(), "?")[0] + "?tab=cases&cell=fp"
	owner.open(cases).waitFor(aCasesID)
	if copied := owner.address(); copied.Query().Has("key") || copied.Fragment != "" {
		t.Errorf("the owner's address is %s", copied)
	}
	owner.click("a >> Share")
	plain := owner.text("#share-link")
	reader.open(plain).waitFor(noRows)
	reader.wantMetrics("auc", owner.text("[data-metric=auc]"))
	reader.wantAccessible()
	if page := eval[string](reader, "document.documentElement.outerHTML"); strings.Contains(page, "case_id") {
		t.Error("the reader's page names the ids")
	}

	owner.click("dialog button >> With the rows")
	owner.until(`find("#share-link").value.includes("key=")`)
	owner.wantAccessible()
	withRows := owner.text("#share-link")
	if strings.Contains(owner.text("#share-iframe"), "key=") {
		t.Error("the embed has the key")
	}
	reader.open(withRows).waitFor(aCasesID)
	reader.until(`!location.search.includes("key")`)
	reader.reload()
	reader.waitFor(aCasesID)

	eval[bool](owner, `window.confirm = () => true; true`)
	owner.click("button >> Replace the key")
	owner.until(`find("#share-link").value !== %q`, withRows)
	reader.open(withRows).waitFor(noRows)

	reader.open(owner.copied("button >> Copy the owner’s link")).waitFor("body >> now owns")
	reader.until(`!location.hash`)
	reader.open(cases).waitFor(aCasesID)
	reader.open(s.url + "/upload").waitFor("#uploads li >> triage")
}

func TestTheNextVersionFromThePageIsComparedInOneClick(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		first := s.save(modelOfSkill(0.2), skillOptions)
		b.open(first.asOwner("?tab=baseline"))
		b.click("a >> Upload the next version")
		b.waitFor("main >> next version of")
		b.attach("file", writeFile(t, "retrained.csv", modelOfSkill(0.5)))
		b.until(`find("[name=positive]")?.value === "ill"`)
		b.click(saveButton)
		b.waitFor(".heading >> Version 2")
		b.click("[role=tab] >> Compare")
		b.click(".views button >> Other files")
		b.waitFor("#history-plot svg")
		b.wantAccessible()
		b.click(".history button >> Compare")
		b.waitFor("main >> same cases")
		b.click("a >> Share")
		b.click("dialog button >> Always the latest")
		b.until(`find("#share-iframe").value.includes("latest=true")`)

		b.open(first.URL + "/delete")
		b.click("button >> Delete version 1")
		b.click("a >> The other versions")
		b.waitFor(".heading >> Version 2")
	})
}

func TestTheOwnersAddressGivesAReaderThatViewAndNoOtherCut(t *testing.T) {
	t.Parallel()
	s, owner, reader := serve(t), newTab(t, "status of 4"), newTab(t, "status of 4")
	d := s.save(modelOfSkill(0.3), skillOptions)
	owner.own(d).open(s.url + "/d/" + d.ID + "?where=site%3Dnorth")
	owner.until(`location.search.includes("seal=")`)
	reader.open(owner.address().String()).waitFor(".summary [data-finding=quality]")
	reader.fill("[name=threshold]", "0.3")
	reader.until(`location.search.includes("threshold=0.3") && find(".heading").textContent.includes("north")`)
	if eval[bool](reader, `Boolean(find("button >> Filter") || find(".chip .remove"))`) {
		t.Error("a reader is offered a cut")
	}
	reader.open(strings.Replace(reader.address().String(), "north", "south", 1)).waitFor("main >> has not shared")
}
