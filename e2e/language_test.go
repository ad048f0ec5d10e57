package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

var (
	han = regexp.MustCompile(`\p{Han}`)
	// An English term may stand in brackets beside its translation, and what was typed in quotation marks.
	glossOrQuotation = regexp.MustCompile(`（[^（）]*）|“[^“”]*”|"[^"]*"`)
	// These are the same in every language: names, parameters, addresses, and the examples' own data.
	untranslated = regexp.MustCompile(
		`(?i)\S*[/=_]\S*[a-z]\S*|\S+[=_]\S*|\w*\.[a-zR]+\b|^ score$|^(billing|refund|shipping|login|bug|legal)$|\b(roclab|English|F-beta|beta|alpha|kappa|DeLong|Wilson|Holm|Bonferroni|Clopper|Pearson|Simel|Woolf|Fisher|Cohen|Brier|Somers|Gorodkin|Hand|Till|` +
			`Kolmogorov|Smirnov|Hanley|McNeil|Obuchowski|Buderer|Markdown|LaTeX|Python|Excel|Word|Parquet|JSON Lines|NumPy|pandas|scikit-learn|pROC|pAUC|Hugging Face|Spark|tidymodels|gzip|iframe|MediaWiki|DokuWiki|Confluence|logistic|logit|dpi)\b`)
	englishWord = regexp.MustCompile(`[A-Za-z][a-z]{2,}`)
	latinStop   = regexp.MustCompile(`\p{Han}+[.,:;?!](\s|$)`)
)

// isEnglish allows a Chinese sentence a term or two.
func isEnglish(text string) bool {
	if strings.Contains(text, "e.g.") {
		return true
	}
	if han.MatchString(text) {
		text = glossOrQuotation.ReplaceAllString(text, "；")
		return regexp.MustCompile(`[A-Za-z]{2,}( [a-z]{2,}){2}`).MatchString(untranslated.ReplaceAllString(text, "；"))
	}
	return englishWord.MatchString(untranslated.ReplaceAllString(glossOrQuotation.ReplaceAllString(text, ""), ""))
}

// englishIn lists what is English among the words that a page shows, speaks or draws.
func englishIn(page *goquery.Document) (found []string) {
	page.Find(`script, style, code, pre, textarea, [lang=en], [translate=no]`).Remove()
	for _, e := range page.Find("*").EachIter() {
		texts := []string{
			e.AttrOr("aria-label", ""),
			e.AttrOr("aria-valuetext", ""),
			e.AttrOr("title", ""),
			e.AttrOr("alt", ""),
			e.AttrOr("placeholder", ""),
			e.Filter("[name=description]").AttrOr("content", ""),
		}
		for _, drawn := range regexp.MustCompile(`"name":"([^"]*)"`).FindAllStringSubmatch(e.AttrOr("data-chart", ""), -1) {
			texts = append(texts, drawn[1])
		}
		for _, child := range e.Contents().EachIter() {
			if goquery.NodeName(child) == "#text" {
				texts = append(texts, child.Text())
			}
		}
		if e.Is("p, li, label") {
			found = append(found, latinStop.FindAllString(e.Text(), -1)...)
		}
		found = append(found, slices.DeleteFunc(texts, func(text string) bool { return !isEnglish(text) })...)
	}
	return found
}

func TestEnglishIsToldFromChinese(t *testing.T) {
	t.Parallel()
	page := parse(
		reply{
			body: `<p title="Cases">召回率（true positive rate）与 AUC <b>Recall</b> 是 the share of 正例</p><i data-chart='{"name":"Score"}'>DeLong 0.5</i><p><b>上传</b>.<input placeholder="e.g. 5%">`,
		},
	)
	if got := englishIn(page); len(got) != 6 {
		t.Errorf("found %q", got)
	}
}

// chineseRows has no English of its own. The model is poor in one region.
func chineseRows(rows int) string {
	r, file := rand.New(rand.NewPCG(1, 2)), "标签,甲,乙,地区,日期,金额\n"
	for i := range rows {
		label, region := i%2, r.IntN(3)
		signal := 0.45 * float64(label*min(region, 1))
		file += fmt.Sprintf("%d,%.2f,%.2f,%s,2026-%02d-01,%d\n", label, 0.05+signal+r.Float64()/2, r.Float64(),
			[]string{"华北", "华东", "华南"}[region], 1+r.IntN(6), r.IntN(900))
	}
	return file
}

func TestNoEnglishIsLeftInChinese(t *testing.T) {
	t.Parallel()
	s, seen := serve(t), map[string]bool{}
	wantChinese := func(what string, r reply) *goquery.Document {
		t.Helper()
		if !han.MatchString(r.body) {
			t.Errorf("%s has no Chinese: %.200s", what, r.body)
		}
		for _, text := range englishIn(parse(r)) {
			if !seen[text] {
				t.Errorf("%.70s has %q", what, text)
			}
			seen[text] = true
		}
		return parse(r)
	}
	visit := func(route string) *goquery.Document {
		t.Helper()
		if strings.Contains(route, "?") {
			return wantChinese(route, s.get(route+"&lang=zh"))
		}
		return wantChinese(route, s.get(route+"?lang=zh"))
	}
	saved := func(file, options string) string {
		return "/d/" + s.save(file, url.PathEscape("name=试验")+"&keep=*&"+options).ID
	}
	escaped := func(query string) string { return "?" + must(url.ParseQuery(query)).Encode() }
	two := saved(chineseRows(900), escaped("label=标签&score=甲&score=乙")[1:])
	few := saved(chineseRows(10), escaped("label=标签&score=甲")[1:])
	classes := saved("真值,猫,狗,狐,地区\n"+strings.Repeat("猫,0.7,0.2,0.1,北\n狗,0.2,0.5,0.3,南\n狐,0.4,0.3,0.3,北\n狐,0.1,0.1,0.8,南\n", 20),
		"task=multiclass&"+escaped("label=真值")[1:])
	inquiry := escaped(
		"amount=金额&slice=地区&slice=日期&cell=fn&best=youden&tune=日期<2026-03-01&where=金额>10&require=auc>=0.9&prevalence=0.01&partial_fpr=0.1" +
			"&group=地区&baseline=" + two[3:])
	for _, view := range []string{"/?shaping=true", two + "?cell=tp", two + inquiry, few + "?threshold=9",
		two + "?best=min_precision&target=0.6&sure=0.9&max_missed=0.001&recalibrate=isotonic&bands=deciles&missing=flag",
		classes + "?threshold=0.5",
		classes + escaped("slice=地区&actual=狐&best=min_precision&target=0.9")} {
		path, options, _ := strings.Cut(view, "?")
		for _, tab := range toolsOf(s, view) {
			visit(view + "&tab=" + tab)
		}
		if path == "/" {
			continue
		}
		for _, route := range []string{path + "/share", "/embed" + path, path + "/report.html", path + "/delete"} {
			visit(route + "?" + options)
		}
		for _, link := range visit(view + "&tab=export").Find(`a[href*=".svg"]`).EachIter() {
			wantChinese(link.AttrOr("href", ""), s.get(link.AttrOr("href", "")).want(t, 200))
		}
	}
	for _, lesson := range lessonRoutes {
		const answers = "&exercise1=0&exercise1_check=true&exercise2=1&exercise2_check=true&exercise3=x&exercise3_check=true"
		visit(lesson + "?" + fixedExercises + answers)
		visit(lesson + "/share")
		visit("/embed" + lesson)
	}
	for _, route := range []string{
		"/learn", "/learn/glossary", "/examples", "/upload", "/counts", "/counts?tp=3&fp=0&fn=2&tn=4", "/sample-size",
		"/sample-size?recall=0.9", "/homework", two + "/paper",
		"/nowhere", "/d/gone", "/embed/d/gone", "/homework/set", "/homework/teacher", "/?threshold=x&beta=-1", two + "?where=x",
	} {
		visit(route)
	}
	teacher, students := setHomework(s, "lang=zh")
	for _, link := range []string{teacher, students, strings.Replace(teacher, "/teacher", "/key", 1), strings.Replace(teacher, "/teacher",
		"/sheets", 1)} {
		wantChinese(link, s.get(link))
	}
	wantChinese("a wrong answer", s.postForm(students, "student", "王芳", "answer1", "0", "answer2", "多"))
	for _, file := range []string{"", "%PDF-1.4", "标签,分数\n1,0.5\n1,0.4\n", "标签,分数\n1,0.5\n0,高\n0,0.1\n1,0.3\n", "结果,分数\n甲,0.5\n乙,0.4\n"} {
		wantChinese("a refusal", s.post("/datasets?lang=zh", "@file", file, "name", "试验"))
	}
	s.get("/api/v1/datasets/gone/report?lang=zh").want(t, 404, "找不到这个数据集")
}

func TestTheLinkAndThenTheBrowserChooseTheLanguage(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, c := range []struct{ route, asks, gets string }{
		{"/learn", "", "en"}, {"/learn", "zh-CN,en;q=0.5", "zh"}, {"/learn", "fr", "en"}, {"/learn?lang=en", "zh", "en"},
		{"/embed/d/demo?lang=zh", "en", "zh"}, {"/embed/d/demo", "zh", "zh"},
	} {
		r := s.get(c.route, "Accept-Language", c.asks).want(t, 200)
		varies := strings.Contains(strings.Join(r.header.Values("Vary"), ","), "Accept-Language")
		if lang := parse(r).Find("html").AttrOr("lang", ""); !strings.HasPrefix(lang, c.gets) || r.header.Get("Content-Language") != lang ||
			!varies && !strings.Contains(c.route, "lang=") {
			t.Errorf("%+v: the page is in %s, with %v", c, lang, r.header)
		}
	}
	// A program's answer and a wiki's image stay as they were for everyone, whoever asks first.
	for _, route := range []string{"/api/v1/datasets/gone/report", "/d/demo/chart/roc.svg"} {
		if s.get(route, "Accept-Language", "zh").body != s.get(route).body {
			t.Errorf("%s follows the browser", route)
		}
	}
	const image = "/d/sample-tumours/chart/roc.png"
	english := s.get(image).want(t, 200)
	s.get(image, "If-None-Match", english.header.Get("ETag")).want(t, 304)
	if s.get(image+"?lang=zh", "If-None-Match", english.header.Get("ETag")).want(t, 200).body == english.body {
		t.Error("the Chinese image is the English one")
	}
}
