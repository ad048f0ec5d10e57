package e2e

import (
	"cmp"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

func (s *server) postForm(route string, fields ...string) reply {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return s.call("POST", route, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

// setHomework sets every topic, and returns the routes of both links.
func setHomework(s *server, options string) (teacher, students string) {
	for _, lesson := range lessonRoutes[:10] { // the later ones have no homework
		options += "&topic=" + strings.TrimPrefix(lesson, "/learn/")
	}
	page := parse(s.get("/homework/teacher?secret=ABCDEFGHIJKLMNOPQRSTUVWXYZ&"+options).want(s.t, 200))
	route := func(box string) string { return strings.TrimPrefix(page.Find(box).Text(), s.url) }
	return route("#teachers-link"), route("#students-link")
}

func numbersIn(prompt string) (numbers []float64) {
	for _, written := range regexp.MustCompile(`\b\d[\d,]*(\.\d+)?%?`).FindAllString(prompt, -1) {
		digits, isPercent := strings.CutSuffix(strings.ReplaceAll(written, ",", ""), "%")
		number := must(strconv.ParseFloat(digits, 64))
		if isPercent {
			number /= 100
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// solvers work the problems of a whole set, in order, from the numbers in their English words.
var solvers = []func(n []float64) float64{
	func(n []float64) float64 { return (n[0] + n[3]) / (n[0] + n[1] + n[2] + n[3]) },
	func(n []float64) float64 { return 1 - n[1]/n[0] },
	func(n []float64) float64 { return n[3] / n[2] },
	func(n []float64) float64 { return n[0] / (n[0] + n[2]) },
	func(n []float64) float64 { return 2 / (1/n[0] + 1/n[1]) },
	func(n []float64) float64 { return 5 / ((n[0]+n[1])/n[0] + 4*(n[0]+n[2])/n[0]) },
	func(n []float64) float64 { return n[2] / (n[2] + n[3]) },
	func(n []float64) float64 { return 1 - n[1] },
	func(n []float64) (auc float64) {
		for pair := range 9 {
			auc += float64(cmp.Compare(n[pair/3], n[3+pair%3])+1) / 18
		}
		return auc
	},
	func(n []float64) float64 { return (n[2] - n[0]) * (n[1] + n[3]) / 2 },
	func(n []float64) float64 { return n[0] * n[1] / (n[0]*n[1] + (1-n[0])*(1-n[2])) },
	func(n []float64) float64 { return n[0] * n[1] / (n[0]*n[1] + 1 - n[0]) },
	func(n []float64) float64 { return 1 - n[2]/n[0] },
	func(n []float64) float64 { return 1 / (1 + n[1]*n[3]/((n[0]-n[1])*n[2])) },
	func(n []float64) float64 { return n[1] * math.Sqrt(n[0]) },
	func(n []float64) float64 { return n[0] * n[1] * n[1] / (n[2] * n[2]) },
	func(n []float64) float64 { return 1 - math.Pow(1-n[1], n[0]) },
	func(n []float64) (rejected float64) {
		tests := len(n) - 1
		for _, p := range slices.Sorted(slices.Values(n[:tests])) {
			if p > n[tests]/(float64(tests)-rejected) {
				break
			}
			rejected++
		}
		return rejected
	},
	func(n []float64) float64 { return n[4] / (n[1] + n[4] + n[7]) },
	func(n []float64) float64 {
		return (n[0]/(n[0]+n[1]+n[2]) + n[4]/(n[3]+n[4]+n[5]) + n[8]/(n[6]+n[7]+n[8])) / 3
	},
}

func TestTheKeyAgreesWithSolvingEachProblemFromItsWords(t *testing.T) {
	t.Parallel()
	s := serve(t)
	wantTheKeyToBeRight(t, s, "seed=7")
	wantTheKeyToBeRight(t, s, "seed=7&edition=2")
}

func wantTheKeyToBeRight(t *testing.T, s *server, options string) {
	teacher, students := setHomework(s, options)
	var roster []string
	for i := range 200 {
		roster = append(roster, "student "+strconv.Itoa(i))
	}
	key := parse(s.postForm(strings.Replace(teacher, "/teacher", "/key", 1), "students", strings.Join(roster, "\r\n")).want(t, 200))
	if problems := key.Find(".handout li").Length(); problems != len(roster)*len(solvers) {
		t.Fatalf("%d problems", problems)
	}
	sets := map[string]bool{}
	for student, sheet := range key.Find(".handout").EachIter() {
		typed := []string{"student", " STUDENT  " + strconv.Itoa(student)}
		for i, problem := range sheet.Find("li").EachIter() {
			prompt := problem.Find(".prompt").Text()
			want := solvers[i](numbersIn(prompt))
			if got := must(strconv.ParseFloat(problem.Find(".worked-answer b").Text(), 64)); !(math.Abs(got-want) < 0.00051) {
				t.Fatalf("%s The key has %v, want %v", prompt, got, want)
			}
			typed = append(typed, "answer"+strconv.Itoa(i+1), strconv.FormatFloat(want, 'f', 2+min(2, int(0.1/(want+1e-9))), 64))
		}
		sets[sheet.Find(".prompt").Text()] = true
		if page := parse(s.postForm(students, typed...)); page.Find(".prompt").Text() != sheet.Find(".prompt").Text() ||
			page.Find(".notice.good").Length() != len(solvers) {
			t.Fatalf("student %d sees other problems, or is marked wrongly: %s", student, page.Find(".feedback").Text())
		}
	}
	if len(sets) != len(roster) {
		t.Errorf("%d students share %d sets", len(roster), len(sets))
	}
}

func TestHomeworkKeepsItsNumbersItsKeyAndItsStudentsToItself(t *testing.T) {
	t.Parallel()
	s := serve(t, "--log-level", "debug")
	teacher, students := setHomework(s, "seed=7")
	page := parse(s.postForm(students, "student", "Wang Fang", "answer1", "0.123456").want(t, 200))
	// A link that was handed out must give the same problems for good.
	wantText(t, page, "#problem1 .prompt", "TP = 30, FP = 3, FN = 21 and TN = 50")
	inChinese := parse(s.postForm(students+"&lang=zh", "student", "ｗａｎｇ　fang"))
	sorted := func(p *goquery.Document) []float64 {
		return slices.Sorted(slices.Values(numbersIn(p.Find("#problem1 .prompt").Text())))
	}
	if !slices.Equal(sorted(page), sorted(inChinese)) {
		t.Errorf("another language has %v, not %v", sorted(inChinese), sorted(page))
	}

	const secret = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if html := must(page.Html()); strings.Contains(students+html, secret) || page.Find(".worked-answer, details").Length() > 0 {
		t.Error("a student is shown the secret or a solution")
	}
	s.get(strings.Replace(students, "/set", "/key", 1)).want(t, 403, "holds a secret")
	s.get(students[:len(students)-1]).want(t, 400, "not whole")
	keyWith := func(other string) string {
		link := strings.NewReplacer("/teacher", "/key", secret, other).Replace(teacher)
		return parse(s.postForm(link, "students", "Wang Fang").want(t, 200)).Find(".prompt").Text()
	}
	if own := page.Find(".prompt").Text(); keyWith(secret) != own || keyWith(strings.Repeat("A", 26)) == own {
		t.Error("the key does not follow the secret")
	}
	if sheets := parse(s.get(strings.Replace(teacher, "/teacher", "/sheets", 1)).want(t, 200)); sheets.Find(".handout").Length() != 30 ||
		sheets.Find(".worked-answer").Length() > 0 {
		t.Error("the sheets are not 30, or have answers")
	}
	s.postForm(strings.Replace(teacher, "/teacher", "/key", 1), "students", strings.Repeat("a\n", 301)).want(t, 413, "limit of 300")
	eventually(t, "the requests are logged", func() bool { return strings.Contains(s.log.String(), "/homework/sheets") })
	if log := s.log.String(); regexp.MustCompile(`Wang|0\.123456|` + secret).MatchString(log) {
		t.Errorf("the log has:\n%s", log)
	}
}

func TestOneStudentMayTypeTheirNameInSeveralWays(t *testing.T) {
	t.Parallel()
	s := serve(t)
	keyFor := func(options string, names ...string) (different, warnings int) {
		teacher, _ := setHomework(s, options)
		key := parse(s.postForm(strings.Replace(teacher, "/teacher", "/key", 1), "students", strings.Join(names, "\n")).want(t, 200))
		sets := map[string]bool{}
		for _, sheet := range key.Find(".handout").EachIter() {
			sets[sheet.Find(".prompt").Text()] = true
			if named := sheet.Find("li .owner").Length(); named != len(solvers) {
				t.Errorf("only %d problems have the name", named)
			}
		}
		return len(sets), key.Find("[role=alert]").Length()
	}
	for _, names := range [][]string{
		{"Sam O'Neil", "Sam O’Neil", "sam oneil", "Sam OʼNeil", "Sam O´Neil"}, {"García", "Garcia", "GARCI\u0301A"}, {"Anne-Marie", "Anne Marie"},
		{"Søren Łukasz", "Soren Lukasz"}, {"Weiß", "WEISS"}, {"Nguyễn Đức", "Nguyen Duc"}, {"İpek Işık", "Ipek Isik"}, {"王芳", "王　芳"},
	} {
		if different, warnings := keyFor("edition=2", names...); different != 1 || warnings != 1 {
			t.Errorf("%q are %d students, with %d warnings", names, different, warnings)
		}
	}
	if different, warnings := keyFor("edition=2", "王芳", "王方", "かな", "がな", "राम", "रमा", "12", "21"); different != 8 || warnings != 0 {
		t.Errorf("eight students are %d, with %d warnings", different, warnings)
	}
	if different, _ := keyFor("", "García", "Garcia"); different != 2 {
		t.Error("a set that was handed out has changed")
	}
}

func TestASetThatWasHandedOutKeepsItsNumbers(t *testing.T) {
	t.Parallel()
	// These are what release b717705 gave.
	const link = "/homework/set?topic=auc&topic=many-tests&set=0123456789abcdef01234567"
	page := parse(serve(t).postForm(link, "student", "Sam O’Neil García").want(t, 200))
	want := []float64{
		0.4, 0.6, 0.9, 0.2, 0.5, 0.6, 0.2, 0.4, 0.7, 0.6, 11, 0.1, 0.023, 0.029, 0.39, 0.009, 0.0103, 0.05,
	}
	if got := numbersIn(page.Find(".prompt").Text()); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
