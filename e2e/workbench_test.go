package e2e

import (
	"html"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// coinFlip asks for a precision that scores which know nothing cannot give.
const coinFlip = "pos_mean=0.5&pos_sd=0.14&neg_mean=0.5&neg_sd=0.14&best=min_precision&target=0.9"

const everyInquiry = "where=day>%3D2026-04-01&amount=amount&best=value&cost_review=10&tune=day<2026-04-01&slice=day&slice=country" +
	"&slice=amount" +
	"&baseline=sample-fraud&require=recall>0.5&require=value>0&cell=fp&offset=50"

// toolsOf lists the tab of each tool that a page offers, in any of its tabs or in its header.
func toolsOf(s *server, route string) (tools []string) {
	if !strings.Contains(route, "?") {
		route += "?"
	}
	opened := func(tab, selector string) []string {
		return parse(s.get(route + "&tab=" + tab)).Find(selector).Map(func(_ int, button *goquery.Selection) string {
			return must(url.ParseQuery(button.AttrOr("value", ""))).Get("tab")
		})
	}
	for _, tab := range opened("", "[role=tab], .sharing [data-opens]") {
		tools = slices.Concat(tools, []string{tab}, opened(tab, ".views button"))
	}
	if tools = slices.Compact(tools); len(tools) < 5 {
		s.t.Fatalf("%s has only %q", route, tools)
	}
	return tools
}

func TestWhatADragFetchesTurnsEveryViewIntoTheFreshOne(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, view := range []string{
		"/d/demo?" + coinFlip, "/d/sample-fraud?where=split%3Dtest&group=country&best=cost&prevalence=0.01&bootstrap=9",
		"/d/sample-ten-cases?lower=1",
		"/d/sample-fraud?" + everyInquiry, tickets + "?best=min_precision&target=0.95&slice=channel&rate=coverage",
	} {
		routes := []string{"/embed" + view + "&panels=scores,roc,pr,matrix,metrics", "/embed" + view + "&panels=roc"}
		for _, tab := range toolsOf(s, view) {
			routes = append(routes, view+"&tab="+tab)
		}
		if len(routes) < 7 {
			t.Fatalf("%s has too few tabs: %q", view, routes)
		}
		for _, route := range routes {
			page, fresh := parse(s.get("/live"+route).want(t, 200)), parse(s.get("/live"+route+"&threshold=0.55"))
			moved := parse(s.get("/live"+strings.Replace(route, "?", "/moved?", 1)+"&threshold=0.55").want(t, 200))
			if moved.Find("[data-chart]").Length() > 0 {
				t.Errorf("%s: a drag fetches a chart", route)
			}
			if moved.Find("[data-pending]").Length() > 0 { // the page then asks for the fresh one
				showsChanges := strings.HasSuffix(route, "tab=baseline") || strings.HasSuffix(route, "tab=export")
				if !showsChanges || fresh.Find("[data-pending]").Length() > 0 {
					t.Errorf("%s: something waits for the drag to rest", route)
				}
				continue
			}
			moved.Find("body > *").Each(func(_ int, part *goquery.Selection) {
				page.Find("[id='" + part.AttrOr("id", "") + "']").ReplaceWithSelection(part)
			})
			page.Find(".without-script").AddSelection(fresh.Find(".without-script")).Remove() // where nothing is dragged
			got, want := strings.Split(must(page.Html()), "<"), strings.Split(must(fresh.Html()), "<")
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Fatalf("%s: a drag leaves\n%.300s\nnot\n%.300s", route, got[i], want[i])
				}
			}
		}
	}
}

func TestTwoFiguresCanShareAPage(t *testing.T) {
	t.Parallel()
	s := serve(t)
	pages := []string{s.get("/examples").body}
	for _, route := range lessonRoutes {
		pages = append(pages, s.get(route).body+s.get("/live"+route+"/share").body)
	}
	for _, tab := range toolsOf(s, "/d/sample-fraud") {
		view := "/d/sample-fraud?_filter=amount&group=country&" + everyInquiry + "&tab=" + tab
		pages = append(pages, s.get(view).body+s.get("/live/embed"+view).body+s.get("/live/d/sample-fraud/share").body)
	}
	for _, page := range pages {
		seen := map[string]bool{}
		parse(reply{body: page}).Find("[id]").Each(func(_ int, element *goquery.Selection) {
			id := element.AttrOr("id", "")
			if form := element.ParentsFiltered("#bench, #embed").AttrOr("id", ""); seen[id] || !strings.HasPrefix(id, form) {
				t.Errorf("the id %s is repeated, or not scoped to its form", id)
			}
			seen[id] = true
		})
	}
}

func TestDownloadsShowWhatThePageShowsWhenATargetIsOutOfReach(t *testing.T) {
	t.Parallel()
	s := serve(t)
	page := parse(s.get("/?"+coinFlip+"&tab=export").want(t, 200, "No threshold gives"))
	downloads := page.Find("a[download]").Map(func(_ int, link *goquery.Selection) string { return link.AttrOr("href", "") })
	if len(downloads) != 4+15*3 {
		t.Fatalf("the downloads are %q", downloads)
	}
	for _, link := range append(downloads, "/embed/d/demo?"+coinFlip) {
		r := s.get(link).want(t, 200)
		switch {
		case strings.Contains(link, ".json"):
			r.want(t, 200, `"unreachable_target"`, `"threshold":`+page.Find("[name=threshold]").AttrOr("value", "")+",")
		case strings.Contains(link, "figure.svg"): // whose methods say it
			s.get("/d/demo/paper/methods.txt?"+coinFlip).want(t, 200, "the nearest cut-off was taken")
		case strings.Contains(link, ".svg"), strings.Contains(link, "/embed"):
			r.want(t, 200, "Out of reach: a precision of 0.9")
		}
	}
	s.get("/api/v1/datasets/demo/report?"+coinFlip).want(t, 422, "unreachable_target")
	s.get("/api/v1/datasets/demo/point?"+coinFlip).want(t, 422, "unreachable_target")
}

func TestThePagesReportIsOfWhatThePageShows(t *testing.T) {
	t.Parallel()
	s := serve(t)
	page := parse(s.get("/d/sample-tumours?model=2&threshold=0.123&best=youden&bootstrap=10&tab=export"))
	link := page.Find("a:contains('report.json')").AttrOr("href", "")
	type report struct {
		Focus     string
		Bootstrap struct{ Rounds int }
		Models    []struct {
			Name  string
			Point struct{ Threshold float64 }
		}
	}
	got, own := decode[report](s.get(link).want(t, 200).body), decode[report](s.get("/api/v1/datasets/sample-tumours/report?best=youden").body)
	own.Models[1].Point.Threshold = 0.123
	if got.Focus != own.Models[1].Name || got.Bootstrap.Rounds != 10 || !slices.Equal(got.Models, own.Models) {
		t.Errorf("got %+v, want the models %+v", got, own.Models)
	}
}

// In ten.csv, at 1 and 5, the cheapest cut flags all five positives and four negatives.
func TestGoalsAndCostsAreSpelledOut(t *testing.T) {
	t.Parallel()
	s := serve(t)
	view := "/d/" + s.save(readCase("ten.csv"), "").ID + "?best=cost&cost_fn=5&partial_fpr=0.2&tab="
	summary := s.resultOf(parse(s.get(view + "export")))
	for _, want := range []string{"chosen on this data, for the least cost", "A false alarm costs 1, and a miss 5", "| Cost | 4 |",
		"Standardised partial AUC"} {
		wantText(t, summary, "textarea", want)
	}
	wantText(t, parse(s.get(view+"models")), "thead", "Standardised partial AUC")
	wantText(t, parse(s.get(view+"views")), "#bench-cheapest", "The least cost is 4, at threshold 0.15")
}

func TestTheCornersOfTheCurveHaveThresholdsThatScoresCouldBe(t *testing.T) {
	t.Parallel()
	page := parse(serve(t).get("/"))
	track := decode[struct{ Track [][3]float64 }](page.Find("[data-plot=roc]").AttrOr("data-chart", "")).Track
	if first, last := track[0], track[len(track)-1]; first != [3]float64{0, 0, 1} || last != [3]float64{1, 1, 0} {
		t.Errorf("the curve runs from %v to %v", first, last)
	}
}

func TestAFilterTravelsWithEveryLinkEmbedImageAndExport(t *testing.T) {
	t.Parallel()
	const where, says = "where=country%3DBR", "3,994 of 20,000 rows, where country = BR" // by pandas
	s := serve(t)
	page, share := parse(s.get("/d/sample-fraud?"+where+"&tab=export&_filter=day")), parse(s.get("/d/sample-fraud/share?"+where))
	links := page.Find("a[download], [data-dialog], [data-copy-text], [property$=image]").AddSelection(
		share.Find("textarea, iframe, .previews img"))
	if links.Each(func(_ int, element *goquery.Selection) {
		if text := must(goquery.OuterHtml(element)); !strings.Contains(text, where) || strings.Contains(text, "_filter") {
			t.Errorf("%.300s", text)
		}
	}).Length() < 20 {
		t.Errorf("only %d links were checked", links.Length())
	}
	wantText(t, s.resultOf(page), "textarea", says)
	for _, route := range []string{"/embed/d/sample-fraud", "/d/sample-fraud/chart/roc.svg", "/d/sample-fraud/chart/summary.svg"} {
		s.get(route+"?"+where).want(t, 200, says)
	}
}

func TestFilteringWithoutJavaScript(t *testing.T) {
	t.Parallel()
	s := serve(t)
	page := s.submit(parse(s.get("/d/sample-fraud")).Find("#bench"), "Update", "_filter", "country")
	for _, step := range []struct {
		button, rows string
		typed        []string
	}{
		{"BR", "3,994", nil}, {"DE 4", "8,020", nil}, {"Update", "8,020", []string{"_filter", "amount"}},
		{"Add", "1,543", []string{"_test", ">=", "_value", "100"}}, {"country = BR or DE", "1,543", nil}, {"DE 7", "775", nil}, // by pandas
	} {
		page = s.submit(page.Find("#bench"), step.button, step.typed...)
		wantText(t, page, ".kept", step.rows+" of 20,000 rows")
	}
}

func TestAFiltersValuesStayText(t *testing.T) {
	t.Parallel()
	const value = `<img src=x>|a&b=c`
	s := serve(t)
	id := s.save("label,score,\"<b>=x\"\n1,0.9,"+value+"\n0,0.1,"+value+"\n1,0.2,other\n0,0.3,\n", "keep=*").ID
	page := s.submit(parse(s.get("/d/"+id+"?_filter="+url.QueryEscape("<b>=x"))).Find("#bench"), "img src")
	wantText(t, page, ".filters", "2 of 4 rows")
	wantText(t, page, ".condition", "<b>=x = "+value)
	if markup := must(page.Html()); page.Find("img[src=x], .filters b").Length() > 0 || !strings.Contains(markup, html.EscapeString(value)) {
		t.Error("a value became markup")
	}
}

func TestReleasedLinksOpenTheSameTools(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for query, texts := range map[string][]string{
		"tab=cut": {"What matters most?", "In production"}, "tab=models": {"Average precision"}, "tab=certainty": {"How sure?", "For whom?"},
		"tab=views": {"Lift", "Calibration"}, "tab=export": {"thresholds.csv"}, "shaping=true": {"Positives’ mean"},
		"shaping=true&tab=cut": {"Positives’ mean", "What matters most?"},
	} {
		for _, text := range texts {
			wantText(t, parse(s.get("/?"+query).want(t, 200)), ".tool", text)
		}
	}
}

func TestTheFiltersEditorAsksTheOrderOfDatesFirst(t *testing.T) {
	t.Parallel()
	s := serve(t)
	id := s.save("label,score,day\n1,0.9,01/02/2026\n0,0.1,02/02/2026\n1,0.2,03/01/2026\n0,0.3,03/01/2026\n", "keep=*").ID
	page := parse(s.get("/d/" + id + "?_filter=day"))
	wantText(t, page, ".filter-editor", "the day or the month first?")
	wantText(t, s.submit(page.Find("#bench"), "Day, month"), ".filter-editor", "from 2026-01-03 to 2026-02-02")
	wantText(t, s.submit(page.Find("#bench"), "Month, day"), ".filter-editor", "from 2026-01-02 to 2026-03-01")
}

func TestEveryValueThatTheEditorOffersGivesTheRowsThatItCounts(t *testing.T) {
	t.Parallel()
	s, file := serve(t), "label;score;count;share;flag;town\n"
	for _, cells := range []string{"NA;5%;TRUE;NA", "1.234;12,5%;false;Ｎｏｒｔｈ", "7,5;;null;"} {
		file += "1;0,9;" + cells + "\n0;0,1;" + cells + "\n"
	}
	id := s.save(file, "label=label&score=score&keep=*").ID
	for _, column := range []string{"count", "share", "flag", "town"} {
		values := parse(s.get("/d/" + id + "?_filter=" + column)).Find(".filter-editor .chip")
		if values.Length() != 3 {
			t.Errorf("%s offers %q", column, values.Text())
		}
		values.Each(func(_ int, value *goquery.Selection) {
			wantText(t, parse(s.get("/d/"+id+"?"+value.AttrOr("value", ""))), ".filters", value.Find("small").Text()+" of 6 rows")
		})
	}
}
