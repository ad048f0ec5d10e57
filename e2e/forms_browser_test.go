//go:build browser

package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
)

// editPairs changes one control, then each other in turn, and lists those that changed the first unannounced.
const editPairs = `(async (first, text) => {
	const { settled } = await import(find("script[type=module]").src.replace("main.js", "channel.js"));
	const controls = () => [...document.querySelectorAll("form[data-live] :is(input:not([type]), select)[id]")]
		.filter((e) => !e.closest("[data-draft], [data-keep]") && !%s.includes(e.name));
	const edit = async (e, text) => {
		if (e.matches("select")) e.selectedIndex = (e.selectedIndex + 1) %% e.length;
		else e.value = text;
		e.dispatchEvent(new Event("input", {bubbles: true}));
		await settled();
	};
	const id = controls()[first]?.id, now = () => document.getElementById(id);
	if (!id) return "no more";
	await edit(now(), text);
	const faults = [];
	for (const otherID of controls().map((e) => e.id)) {
		const other = document.getElementById(otherID), before = now();
		if (!before || !other || otherID === id || other.dataset.clears?.split(" ").includes(before.name)) continue;
		const [value, wasInvalid] = [before.value, before.ariaInvalid];
		await edit(other, other.value === "0.4" ? "0.6" : "0.4");
		if (now() && (now().value !== value || wasInvalid && !now().ariaInvalid && text === "oops"))
			faults.push(otherID + " turned " + id + " from " + value + " to " + now().value);
	}
	return faults.join("; ");
})(%d, %q)`

func TestNoControlChangesBecauseAnotherDid_Long(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	// A threshold shows what a goal finds, and the roles decide which other controls there are.
	const followers = `["threshold", "label", "positive", "task", "model", "model_column", "counts", "weight", "per_cluster", "missing"]`
	routes := []string{
		"/sample-size", "/counts?tp=38&fp=14&fn=12&tn=86", "/d/sample-clinic/paper?lower=Platelets", "/d/sample-clinic/share",
		"/d/demo?shaping=true&n=200", "/d/sample-tumours?tab=cut&best=cost", "/d/sample-tumours?tab=cut&best=min_recall&target=0.9",
		"/d/sample-tumours?tab=data", "/learn/errors",
	}
	for _, route := range routes {
		for _, text := range []string{"0.3", "oops"} {
			for first := 0; ; first++ {
				b.open(s.url + "/healthz")
				b.open(s.url + route).waitFor("form[data-live]")
				faults := eval[string](b, editPairs, followers, first, text)
				if faults == "no more" && first > 0 {
					break
				} else if faults != "" {
					t.Fatalf("%s, with %q: %s", route, text, faults)
				}
			}
		}
	}
}

func TestAPapersCutoffsOutliveAVisitToTheWorkbench(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/d/sample-clinic/paper?lower=Platelets")
	b.fill("#paper-field-cutoffs-0", "30")
	b.fill("#paper-field-cutoffs-1", "2")
	b.choose("[name=best]", "A minimum sensitivity")
	b.until(`find("[name=target]")?.value && !find("[data-rejected]")`)
	b.click("a >> The workbench")
	b.click("[role=tab] >> Threshold")
	b.settle()
	b.click("button >> Export")
	b.click("a[href*='/paper']")
	b.until(`find("#paper-field-cutoffs-0")?.value === "30" && find("#paper-field-cutoffs-1").value === "2"`)
	b.until(`location.search.includes("lower=Platelets")`)
}

func TestTheUploadPageKeepsItsAnswers(t *testing.T) {
	t.Parallel()
	const ticked = `[...document.querySelectorAll("[type=checkbox][name=keep]:checked")].map((box) => box.value).join() === %q`
	const rows = "Ann Lee;1961-02-03;Nord;a;1;1;0,9\nBo Chen;1975-04-05;Süd;b;0;1;0,2\n" +
		"Ann Lee;1961-02-03;Nord;a;1;0;0,8\nBo Chen;1975-04-05;Süd;b;0;0;0,4\n"
	const cells = "name;dob;Größe;ward;label;relapse;score\n" + rows
	s := serve(t)
	b := newTab(t).open(s.url + "/upload")
	b.click("button >> Cells from a spreadsheet")
	b.fill("#cells", cells)
	b.until(ticked, "Größe,ward,relapse")
	b.click("[name=keep][value=ward]")
	b.choose("[name=label]", "relapse")
	b.waitFor("th[data-role=label] >> relapse")
	b.fill("#cells", strings.Replace(cells, "0,9", "0,75", 1))
	b.waitFor("#preview td >> 0,75")
	b.until(ticked+` && find("[name=label]").value === "relapse"`, "Größe,label")

	b.open(s.url+"/upload").attach("file", writeFile(t, "old.csv", strings.NewReplacer("ö", "\xf6", "ß", "\xdf", "ü", "\xfc").Replace(cells)))
	b.waitFor("[name=encoding]")
	b.choose("[name=encoding]", "windows-1252")
	b.click("[name=keep][value=Größe]")
	b.choose("[name=label]", "relapse")
	b.waitFor("th[data-role=label] >> relapse")
	b.choose("[name=encoding]", "windows-1251")
	b.until(`!find("[name=keep][value=Größe]")`)
	b.until(ticked+` && find("[name=label]").value === "relapse"`, "ward,label")
}

func TestASecondFileJoinsTheFirstAndCanBeRemoved(t *testing.T) {
	t.Parallel()
	const drop = `const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([%q], %q));
		find(".drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true})); true`
	s, b := serve(t), newTab(t)
	b.open(s.url + "/upload")
	eval[bool](b, drop, "id,score\na,0.9\nb,0.8\nc,0.1\n", "run.csv")
	b.waitFor("#question")
	eval[bool](b, drop, "id,label\nc,0\nb,1\na,1\n", "key.csv")
	b.waitFor("#joined >> 3 rows matched")
	b.click("button >> Remove")
	b.until(`find("#question") && !find("#joined") && find("[name=file]").files[0].name === "run.csv"`)
}

func TestASaveWhoseReplyIsLostIsListedAndNotRepeated(t *testing.T) {
	t.Parallel()
	s, saved := serve(t), make(chan struct{}, 2)
	lose := true
	site := s.through(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/datasets" || !lose {
			return false
		}
		lose = false
		httputil.NewSingleHostReverseProxy(must(url.Parse(s.url))).ServeHTTP(httptest.NewRecorder(), r)
		saved <- struct{}{}
		<-r.Context().Done()
		return true
	})
	b := newTab(t).open(site + "/upload")
	b.attach("file", caseFile("ten.csv"))
	b.waitFor("#preview")
	b.click(saveButton)
	<-saved
	b.click("#progress:not([hidden]) button")
	b.waitFor("#uploads li >> ten.csv")
	b.click(saveButton)
	b.waitFor("h1 >> ten.csv")
	if listed, _, _ := roclab("", "datasets", "list", "--db", s.db); strings.Count(listed, "ten.csv") != 1 {
		t.Errorf("saved:\n%s", listed)
	}

	if _, failure, exit := roclab("", "datasets", "delete", strings.TrimPrefix(b.address().Path, "/d/"), "--db", s.db); exit != 0 {
		t.Fatal(failure)
	}
	b.open(site + "/upload").until(`find("#uploads:empty:not([aria-busy])") && localStorage["roclab.uploads"].includes("ten.csv")`)
}
