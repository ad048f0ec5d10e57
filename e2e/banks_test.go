package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"image/png"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// imported is a question as a course holds it. The readers below take what Moodle's qformat_xml and Canvas's qti_exporter take.
type imported struct {
	prompt, solution string
	// fullMarks has each range of answers that earns them.
	fullMarks [][2]float64
	// onWrong gives the feedback on a wrong answer.
	onWrong func(answer float64) string
	file    func(src string) []byte
}

func fragment(html string) *goquery.Document {
	return must(goquery.NewDocumentFromReader(strings.NewReader(html)))
}

func importIntoMoodle(t *testing.T, file string) (title string, groups [][]imported) {
	var quiz struct {
		XMLName   xml.Name `xml:"quiz"`
		Questions []struct {
			Type     string `xml:"type,attr"`
			Category string `xml:"category>text"`
			Text     string `xml:"questiontext>text"`
			Solution string `xml:"generalfeedback>text"`
			File     struct {
				Name    string `xml:"name,attr"`
				Content string `xml:",chardata"`
			} `xml:"generalfeedback>file"`
			Answers []struct {
				Fraction  float64 `xml:"fraction,attr"`
				Text      string  `xml:"text"`
				Tolerance float64 `xml:"tolerance"`
				Feedback  string  `xml:"feedback>text"`
			} `xml:"answer"`
		} `xml:"question"`
	}
	check(t, xml.Unmarshal([]byte(file), &quiz))
	for _, q := range quiz.Questions {
		if q.Type == "category" {
			path := strings.Split(strings.ReplaceAll(q.Category, "//", "\x00"), "/")
			title, groups = strings.ReplaceAll(strings.TrimSpace(path[len(path)-2]), "\x00", "/"), append(groups, nil)
			continue
		} else if q.Type != "numerical" {
			t.Fatalf("a question of type %q", q.Type)
		}
		question := imported{prompt: q.Text, solution: q.Solution}
		for _, a := range q.Answers {
			if a.Fraction > 0 {
				value := must(strconv.ParseFloat(a.Text, 64))
				question.fullMarks = append(question.fullMarks, [2]float64{value - a.Tolerance, value + a.Tolerance})
			}
		}
		question.onWrong = func(answer float64) string {
			for _, a := range q.Answers {
				if a.Text == "*" || math.Abs(must(strconv.ParseFloat(a.Text, 64))-answer) <= a.Tolerance {
					return a.Feedback
				}
			}
			return ""
		}
		question.file = func(src string) []byte {
			if src != "@@PLUGINFILE@@/"+q.File.Name {
				return nil
			}
			return must(base64.StdEncoding.DecodeString(q.File.Content))
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], question)
	}
	return title, groups
}

type qtiItem struct {
	Ident      string   `xml:"ident,attr"`
	Fields     []string `xml:"itemmetadata>qtimetadata>qtimetadatafield>fieldentry"`
	Text       string   `xml:"presentation>material>mattext"`
	Conditions []struct {
		Exact *float64 `xml:"conditionvar>or>varequal"`
		Upper float64  `xml:"conditionvar>or>and>varlte"`
	} `xml:"resprocessing>respcondition"`
	Feedback []struct {
		Ident string `xml:"ident,attr"`
		Text  string `xml:"flow_mat>material>mattext"`
	} `xml:"itemfeedback"`
}

func (item qtiItem) imported(file func(string) []byte) imported {
	feedback := map[string]string{}
	for _, f := range item.Feedback {
		feedback[f.Ident] = f.Text
	}
	question := imported{prompt: item.Text, solution: feedback["general_fb"], file: file}
	question.onWrong = func(float64) string { return feedback["general_incorrect_fb"] }
	for _, c := range item.Conditions {
		if c.Exact != nil { // whatever score it sets
			question.fullMarks = append(question.fullMarks, [2]float64{2**c.Exact - c.Upper, c.Upper})
		}
	}
	return question
}

func importIntoCanvas(t *testing.T, file string) (title string, groups [][]imported) {
	archive := must(zip.NewReader(strings.NewReader(file), int64(len(file))))
	var manifest struct {
		Resources []struct {
			Type string `xml:"type,attr"`
			File struct {
				Href string `xml:"href,attr"`
			} `xml:"file"`
		} `xml:"resources>resource"`
	}
	check(t, xml.Unmarshal(must(fs.ReadFile(archive, "imsmanifest.xml")), &manifest))
	var root struct {
		XMLName xml.Name `xml:"http://www.imsglobal.org/xsd/ims_qtiasiv1p2 questestinterop"`
		Quiz    struct {
			Title  string `xml:"title,attr"`
			Groups []struct {
				Picks int       `xml:"selection_ordering>selection>selection_number"`
				Items []qtiItem `xml:"item"`
			} `xml:"section>section"`
		} `xml:"assessment"`
	}
	listed, idents := map[string][]byte{}, map[string]bool{}
	for _, r := range manifest.Resources {
		listed[r.File.Href] = must(fs.ReadFile(archive, r.File.Href))
		if r.Type == "imsqti_xmlv1p2" {
			check(t, xml.Unmarshal(listed[r.File.Href], &root))
		}
	}
	for _, g := range root.Quiz.Groups {
		var questions []imported
		for _, item := range g.Items {
			if g.Picks != 1 || idents[item.Ident] || !slices.Contains(item.Fields, "numerical_question") {
				t.Fatalf("%s is repeated or not numerical, or its group picks %d", item.Ident, g.Picks)
			}
			idents[item.Ident] = true
			questions = append(questions, item.imported(func(src string) []byte { return listed[src] }))
		}
		groups = append(groups, questions)
	}
	return root.Quiz.Title, groups
}

func TestEachBankReadsBackAsTheKey(t *testing.T) {
	t.Parallel()
	const title = `/Week 3: <b>A/B</b> & "]]>/`
	s := serve(t)
	for _, lang := range []string{"en", "zh"} {
		teacher, _ := setHomework(s, "edition=2&seed=7&lang="+lang+"&title=%2FWeek+3%3A+%3Cb%3EA%2FB%3C%2Fb%3E+%26+%22%5D%5D%3E%2F")
		key := parse(s.get(strings.Replace(teacher, "/teacher", "/key", 1)).want(t, 200))
		for file, read := range map[string]func(*testing.T, string) (string, [][]imported){
			"moodle.xml": importIntoMoodle, "canvas.zip": importIntoCanvas,
		} {
			gotTitle, groups := read(t, s.get(strings.Replace(teacher, "/teacher", "/bank/"+file, 1)).want(t, 200).body)
			if gotTitle != title || len(groups) != len(solvers) {
				t.Fatalf("%s is %q, with %d problems", file, gotTitle, len(groups))
			}
			pictures := 0
			for i, variants := range groups {
				pictures += wantVariantsOfTheKey(t, variants, key.Find(".handout li:nth-child("+strconv.Itoa(i+1)+")"))
			}
			if pictures < 60 {
				t.Errorf("%s has %d pictures", file, pictures)
			}
			precision := groups[2][0]
			n := numbersIn(fragment(precision.prompt).Text())
			if got := precision.onWrong(n[3] / n[1]); lang == "en" && !strings.Contains(got, "That is recall") {
				t.Errorf("%s meets recall with %q", file, got)
			}
		}
	}
	s.get("/homework/bank/moodle.xml?topic=roc").want(t, 403, "holds a secret")
}

func wantVariantsOfTheKey(t *testing.T, variants []imported, key *goquery.Selection) (pictures int) {
	t.Helper()
	worked := map[string]*goquery.Selection{}
	for _, problem := range key.EachIter() {
		worked[problem.Find(".prompt").Text()] = problem.Find(".worked-answer")
	}
	if len(variants) != len(worked) || len(variants) < 10 {
		t.Fatalf("%d variants, where the key has %d: %s", len(variants), len(worked), variants[0].prompt)
	}
	for _, v := range variants {
		own, solution := worked[fragment(v.prompt).Find("p").First().Text()], fragment(v.solution)
		if own == nil || solution.Text() != own.Find("span").Text() || len(v.fullMarks) != 1 {
			t.Fatalf("%s is not in the key, or has another solution, or %d answers", v.prompt, len(v.fullMarks))
		}
		low, high := v.fullMarks[0][0], v.fullMarks[0][1]
		want := must(strconv.ParseFloat(own.Find("b").Text(), 64))
		if math.Abs((low+high)/2-want) > 0.000501 || math.Abs((high-low)/2-min(0.00501, 0.05*want)) > 3e-5 {
			t.Errorf("%s takes %v to %v, and the key has %v", v.prompt, low, high, want)
		}
		for _, image := range solution.Find("img[alt]").EachIter() {
			_, err := png.DecodeConfig(bytes.NewReader(v.file(image.AttrOr("src", ""))))
			check(t, err)
			pictures++
		}
	}
	return pictures
}
