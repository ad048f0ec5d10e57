package e2e

import (
	"bytes"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

func parse(r reply) *goquery.Document {
	return must(goquery.NewDocumentFromReader(strings.NewReader(r.body)))
}

// Exercises otherwise draw new numbers on each visit, and a wrong answer may then be right.
const fixedExercises = "exercise1_seed=1&exercise2_seed=1&exercise3_seed=1&exercise4_seed=1"

var lessonRoutes = []string{
	"/learn/confusion-matrix",
	"/learn/precision-recall",
	"/learn/f-score",
	"/learn/roc",
	"/learn/auc",
	"/learn/base-rates",
	"/learn/errors",
	"/learn/how-sure",
	"/learn/many-tests",
	"/learn/many-classes",
	"/learn/missing-labels",
}

// post sends a multipart form of name, value, name, value … A name that starts
// with @ is a file.
func (s *server) post(route string, fields ...string) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		if name, isFile := strings.CutPrefix(fields[i], "@"); isFile {
			must(must(form.CreateFormFile(name, "scores.csv")).Write([]byte(fields[i+1])))
		} else {
			check(s.t, form.WriteField(name, fields[i+1]))
		}
	}
	check(s.t, form.Close())
	return s.call("POST", route, body.String(), "Content-Type", form.FormDataContentType())
}

// submit sends a form as a browser without JavaScript would, after typing into
// some boxes and pressing the button with this text.
func (s *server) submit(form *goquery.Selection, button string, typed ...string) *goquery.Document {
	values := url.Values{}
	form.Find("input[name]:not([type=radio]), select, button[name]:contains('" + button + "')").Each(func(_ int, control *goquery.Selection) {
		values.Set(control.AttrOr("name", ""), control.Find("[selected]").AttrOr("value", control.AttrOr("value", "")))
	})
	for i := 0; i < len(typed); i += 2 {
		values.Set(typed[i], typed[i+1])
	}
	action, _, _ := strings.Cut(form.AttrOr("action", ""), "#")
	r := s.get(action + "?" + values.Encode())
	if r.status == 303 {
		r = s.get(r.header.Get("Location"))
	}
	return parse(r)
}

func wantText(t *testing.T, page *goquery.Document, selector, want string) {
	t.Helper()
	if got := page.Find(selector).Text(); !strings.Contains(got, want) {
		t.Errorf("%s is %q, want %q", selector, got, want)
	}
}

func TestFormsWorkWithoutJavaScript(t *testing.T) {
	t.Parallel()
	s := serve(t)
	page := parse(s.get("/d/" + s.save(readCase("ten.csv"), "").ID + "?tab=cut"))
	page = s.submit(page.Find("#bench"), "Update", "threshold", "0,75")
	wantText(t, page, ".sentence", "Flags 3 of 10")
	page = s.submit(page.Find("#bench"), "Catch enough")
	page = s.submit(page.Find("#bench"), "Update", "target", "80%")
	wantText(t, page, ".sentence", "catches 80% of positives, with 2 false alarms")
	page = s.submit(page.Find("#bench"), "Update", "beta", "much")
	wantText(t, page, "#bench-field-beta-message", `not "much"`)
	wantText(t, page, ".sentence", "catches 80%")

	page = s.submit(parse(s.get("/learn/errors?"+fixedExercises)).Find("#toss"), "15 of 100")
	wantText(t, page, "#toss .verdict", "Reject H₀")
	wantText(t, s.submit(page.Find("#exercise4"), "Check", "exercise4", "7"), "#exercise4 .feedback", "Not yet")
}

func TestUploadingWithoutJavaScript(t *testing.T) {
	t.Parallel()
	s := serve(t)
	token := parse(s.get("/upload")).Find("[name=delete_token]").AttrOr("value", "")
	asked := parse(s.post("/datasets", "@file", readCase("words.csv"), "name", "Trial").want(t, 422, `value="Trial"`))
	wantText(t, asked, "select[name=positive]", "GoodPoor")
	s.post("/datasets", "positives", "0.9\nhigh", "negatives", "0.1 0.2").want(t, 422, "Positives: Line 2", "0.9\nhigh", "0.1 0.2")
	s.post("/datasets", "positives", "0.9", "negatives", " ").want(t, 422, "Only one class")
	s.post("/datasets", "@file", readCase("ten.csv"), "positives", "0.9").want(t, 400, "two ways")
	s.post("/api/v1/evaluate", "@file", syntheticRows(500_000), "positive", "0").want(t, 200, `"positive":"0"`)
	if listed, _, _ := roclab("", "datasets", "list", "--db", s.db); strings.Count(listed, "\n") != 1 {
		t.Errorf("refused uploads were saved:\n%s", listed)
	}

	link := s.post("/datasets", "@file", readCase("words.csv"), "positive", "Poor", "delete_token", token).want(t, 303).header.Get("Location")
	if page := s.get(link).want(t, 200, "AUC 0.750"); strings.Contains(link+page.body, token) {
		t.Error("the delete token is in the shared page")
	}
	const form = "application/x-www-form-urlencoded"
	s.call("POST", link+"/delete", "token=guess", "Content-Type", form).want(t, 403)
	s.call("POST", link+"/delete", "token="+token, "Content-Type", form).want(t, 200, "Deleted")
	s.get(link).want(t, 404)
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	t.Parallel()
	const prefix = "/tools/roclab"
	s := serve(t, "--base-url", "https://wiki.example"+prefix)
	pages := map[string]reply{}
	fetch := func(link string) reply {
		if _, ok := pages[link]; !ok {
			pages[link] = s.get(link).want(t, 200)
		}
		return pages[link]
	}
	for _, route := range append(lessonRoutes, "", "/upload", "/examples", "/learn", "/learn/glossary", "/learn?lang=zh", "/homework",
		"/counts?tp=3&fp=1&fn=2&tn=4", "/sample-size", "/d/sample-clinic/paper", "/d/sample-tickets", "/d/sample-tumours?tab=export",
		"/d/demo?tab=certainty", "/d/demo?tab=models", "/d/demo/share", "/embed/d/demo") {
		parse(fetch(prefix + route)).Find("[href], [src], [action], [property$=image], [property$=url]").Each(
			func(_ int, element *goquery.Selection) {
				link := element.AttrOr("href", "") + element.AttrOr("src", "") + element.AttrOr("action", "") + element.AttrOr("content", "")
				link, anchor, _ := strings.Cut(strings.TrimPrefix(link, "https://wiki.example"), "#")
				if link == "" {
					link = prefix + route
				}
				switch {
				case !strings.HasPrefix(link, prefix):
					t.Errorf("%s links outside the site, to %s", route, link)
				case element.Is("[method=post], #choices"):
				case anchor != "" && parse(fetch(link)).Find("#"+anchor).Length() != 1:
					t.Errorf("%s links to %s#%s, which is not there", route, link, anchor)
				default:
					fetch(link)
				}
			},
		)
	}
}

func TestPreviewsForWikis(t *testing.T) {
	t.Parallel()
	s := serve(t)
	d := s.save(readCase("markup.csv"), "name="+url.QueryEscape(`"><script>x</script>`))
	r := s.get("/d/"+d.ID+"?threshold=0.3&utm=wiki").want(t, 200)
	page := parse(r)
	if r.header.Get("X-Robots-Tag") != "noindex" || r.header.Get("Referrer-Policy") != "no-referrer" ||
		page.Find("script:not([src])").Length() > 0 {
		t.Errorf("headers %v, or an inline script", r.header)
	}
	if title := page.Find("[property='og:title']").AttrOr("content", ""); title != `"><script>x</script>: AUC 0.750` {
		t.Errorf("the title is %s", title)
	}
	discovered := strings.TrimPrefix(page.Find("[type='application/json+oembed']").AttrOr("href", ""), s.url)
	embed := decode[struct {
		HTML  string
		Width int
	}](s.get(discovered+"&maxwidth=400").want(t, 200).body)
	if frame := parse(reply{body: embed.HTML}).Find(
		"body *"); frame.Length() != 1 || frame.AttrOr("src", "") != s.url+"/embed/d/"+d.ID+"?threshold=0.3" ||
		embed.Width != 400 {
		t.Errorf("got %+v", embed)
	}
	s.get("/oembed?url="+url.QueryEscape(s.url+"/learn/errors?figure=power")).want(t, 200, "/embed/learn/errors?figure=power")
	s.get("/oembed?url="+url.QueryEscape("http://other.example/d/demo")).want(t, 404)
	s.get("/d/demo/chart/roc.png?width=9999").want(t, 400)
}

// By hand, from ten.csv: of 25 pairs the positives win 5 + 4 + 4 + 3½ + 1.
func TestASmallDatasetShowsItsWorking(t *testing.T) {
	t.Parallel()
	s := serve(t)
	page := parse(s.get("/d/" + s.save(readCase("ten.csv"), "").ID + "?tab=working&threshold=0.6"))
	if above := page.Find(".the-line").PrevAll(); above.Length() != 4 || above.Find(".tp").Length() != 3 ||
		page.Find(".the-line").NextAll().Find(".fn").Length() != 2 {
		t.Errorf("above the line: %s", above.Text())
	}
	wantText(t, page, ".pairs", "11111"+"0.8"+"01111"+"0.7"+"01111"+"0.5"+"0½111"+"0.2"+"00001")
	wantText(t, page, ".remark", "17.5 / (5 × 5) = 0.700")
	for rows, offered := range map[int]bool{50: true, 51: false} {
		if tabs := toolsOf(s, "/d/"+s.save(syntheticRows(rows), "").ID); slices.Contains(tabs, "working") != offered {
			t.Errorf("%d rows have the tabs %v", rows, tabs)
		}
	}
}
