package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// claims is synthetic. Its model is weak in the east, some rows are training rows, and it has scores for three kinds and two tags.
func claims(seed uint64, skill float64) string {
	facts, noise := rand.New(rand.NewPCG(1, 2)), rand.New(rand.NewPCG(seed, 3))
	score := func(isPositive bool, skill float64) float64 {
		if !isPositive {
			skill = -skill
		}
		return math.Round(1e4/(1+math.Exp(-skill-noise.NormFloat64()))) / 1e4
	}
	var file strings.Builder
	file.WriteString("case_id,region,split,label,risk,rival,points,w,paid,kind,p_a,p_b,p_c,y_late,y_big,p_late,p_big\n")
	for row := range 3000 {
		region, split := []string{"east", "west", "north"}[facts.IntN(3)], []string{"train", "test"}[facts.IntN(2)]
		label, kind, late, big := facts.IntN(3)/2, facts.IntN(3), facts.IntN(2), facts.IntN(4)/3
		own := skill
		if region == "east" {
			own = 0.2
		}
		risk := score(label == 1, own)
		fmt.Fprintf(&file, "c%d,%s,%s,%d,%v,%v,%.0f,%d,%d,%c", row, region, split, label, risk, score(label == 1, 0.4),
			1000-1000*risk, 1+facts.IntN(4), 1+facts.IntN(90), 'a'+kind)
		fmt.Fprintf(&file, ",%v,%v,%v", score(kind == 0, own), score(kind == 1, own), score(kind == 2, own))
		fmt.Fprintf(&file, ",%d,%d,%v,%v\n", late, big, score(late == 1, own), score(big == 1, own))
	}
	return file.String()
}

func only(file string, columns string) string {
	rows := must(csv.NewReader(strings.NewReader(file)).ReadAll())
	var kept strings.Builder
	for _, row := range rows {
		var cells []string
		for name := range strings.FieldsSeq("case_id region split " + columns) {
			cells = append(cells, row[slices.Index(rows[0], name)])
		}
		kept.WriteString(strings.Join(cells, ",") + "\n")
	}
	return kept.String()
}

// tally sums the rows of cases.csv by their outcome.
func tally(cases, weight string) map[string]float64 {
	rows, sums := must(csv.NewReader(strings.NewReader(cases)).ReadAll()), map[string]float64{}
	for _, row := range rows[1:] {
		cell := func(name string) string {
			if at := slices.Index(rows[0], name); at >= 0 {
				return row[at]
			}
			return ""
		}
		cases := 1.0
		if weight != "" {
			cases = must(strconv.ParseFloat(cell(weight), 64))
		}
		sums[cell("cell")+cell("zone")+cell("actual")+cell("predicted")] += cases
	}
	return sums
}

type sides struct{ Positives, Negatives float64 }

type wholeReport struct {
	Findings []struct{ Kind, Text string }
	Models   []struct {
		Point struct{ TP, FP, FN, TN float64 }
		Zones *struct{ Clear, Review, Flag sides }
	}
	Multiclass *struct{ Matrix [][]float64 }
	Multilabel *struct {
		Labels []struct {
			Positives float64
			Point     struct{ TP, FP, FN, TN float64 }
		}
	}
}

// outcomes has the counts as [tally] names them, and those that every output shows.
func (r wholeReport) outcomes() (counts map[string]float64, shown []float64) {
	counts = map[string]float64{}
	switch {
	case r.Multiclass != nil:
		for truth, row := range r.Multiclass.Matrix {
			for predicted, cases := range row {
				counts[fmt.Sprintf("%c%c", 'a'+truth, 'a'+predicted)] = cases
			}
		}
	case r.Multilabel != nil:
		labels := r.Multilabel.Labels
		p := labels[0].Point
		return map[string]float64{"tp": p.TP, "fp": p.FP, "fn": p.FN, "tn": p.TN}, []float64{labels[0].Positives, labels[1].Positives}
	case r.Models[0].Zones != nil:
		z := r.Models[0].Zones
		counts = map[string]float64{
			"fnclear": z.Clear.Positives, "fnreview": z.Review.Positives, "tpflag": z.Flag.Positives,
			"tnclear": z.Clear.Negatives, "tnreview": z.Review.Negatives, "fpflag": z.Flag.Negatives,
		}
	default:
		p := r.Models[0].Point
		counts = map[string]float64{"tp": p.TP, "fp": p.FP, "fn": p.FN, "tn": p.TN}
	}
	for _, cases := range counts {
		shown = append(shown, cases)
	}
	return counts, shown
}

var (
	wholeNumber = regexp.MustCompile(`[\d,.]+`)
	tags        = regexp.MustCompile(`<[^>]*>`)
)

func hasCount(text string, cases float64) bool {
	return slices.ContainsFunc(wholeNumber.FindAllString(text, -1), func(n string) bool {
		return strings.ReplaceAll(n, ",", "") == fmt.Sprint(cases)
	})
}

func textsOf(found *goquery.Selection) []string {
	return found.Map(func(_ int, s *goquery.Selection) string { return strings.TrimSpace(s.Text()) })
}

func listedIn(text string) (items []string) {
	for line := range strings.Lines(strings.ReplaceAll(text, `\`, "")) {
		if item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- "); isItem {
			items = append(items, item)
		}
	}
	return items
}

// resultOf runs a page's job, as its script would.
func (s *server) resultOf(page *goquery.Document) *goquery.Document {
	s.t.Helper()
	lines := strings.Split(strings.TrimSpace(s.get(page.Find("[data-job]").AttrOr("data-job", "")).want(s.t, 200).body), "\n")
	return parse(reply{body: decode[struct{ HTML string }](lines[len(lines)-1]).HTML})
}

func TestEveryOutputHasTheSameFindingsAndCounts(t *testing.T) {
	t.Parallel()
	s, now, before := serve(t), claims(1, 1.2), claims(2, 0.8)
	const zones, heldOut = "threshold=0.7&review_below=0.3", "where=split%3Dtest&tune=split%3Dtrain"
	for _, c := range []struct {
		columns, roles, view string
		hasBaseline          bool
	}{
		{"label risk", "score=risk", "", false},
		{"label risk rival", "score=risk&score=rival", "model=risk&threshold=0.6", false},
		{"label risk", "score=risk", zones, false},
		{"label risk", "score=risk", heldOut + "&best=min_precision&target=0.7&sure=0.95&max_missed=0.1", false},
		{"label points", "score=points", "lower=points&threshold=300&review_above=650", false},
		{"label risk w", "score=risk&weight=w", zones, false},
		{"label risk w paid", "score=risk&counts=w&amount=paid", "best=youden", false},
		{"label risk", "score=risk", heldOut + "&recalibrate=isotonic&threshold=0.4", false},
		{"label risk", "score=risk", "threshold=0.5", true},
		{"label risk w", "score=risk&weight=w", zones, true},
		{"kind p_a p_b p_c", "task=multiclass&label=kind", "", false},
		{"kind p_a p_b p_c w", "task=multiclass&label=kind&weight=w", "where=split%3Dtest", true},
		{"y_late y_big p_late p_big", "task=multilabel", "model=late", false},
	} {
		t.Run(c.roles+"&"+c.view, func(t *testing.T) {
			s := &server{t: t, url: s.url}
			file, options := only(now, c.columns), must(url.ParseQuery(c.roles+"&"+c.view))
			flags := []string{"eval", writeFile(t, "claims.csv", file)}
			for name, values := range options {
				for _, value := range values {
					flags = append(flags, "--"+strings.ReplaceAll(name, "_", "-")+"="+value)
				}
			}
			id, view := s.save(file, "keep=*&"+c.roles).ID, c.view
			if c.hasBaseline {
				view += "&baseline=" + s.save(only(before, c.columns), "keep=*&"+c.roles).ID
				flags = append(flags, "--baseline", writeFile(t, "before.csv", only(before, c.columns)))
			}
			get := func(route string) reply { return s.get("/d/"+id+route+view).want(t, 200) }

			report := decode[wholeReport](s.get("/api/v1/datasets/"+id+"/report?summary=true&"+view).want(t, 200).body)
			page, html := parse(get("?tab=summary&")), parse(get("/report.html?"))
			markdown := s.resultOf(parse(get("?tab=export&"))).Find("textarea").Text()
			terminal, stderr, _ := roclab("", flags...)

			var findings []string
			for _, f := range report.Findings {
				findings = append(findings, f.Text)
			}
			onPage := s.resultOf(page).Find(".summary li")
			onPage.Find("button").Remove()
			for output, got := range map[string][]string{
				"the page": textsOf(onPage), "HTML": textsOf(html.Find("section").First().Find("li")),
				"Markdown": listedIn(markdown), "the terminal": listedIn(terminal),
			} {
				if len(findings) < 2 || !slices.Equal(got, findings) {
					t.Errorf("%s finds\n%q%s\nand the JSON\n%q", output, got, stderr, findings)
				}
			}

			counts, shown := report.outcomes()
			if got := tally(get("/cases.csv?").body, options.Get("weight")+options.Get("counts")); fmt.Sprint(got) != fmt.Sprint(counts) {
				t.Errorf("cases.csv has %v, and the JSON %v", got, counts)
			}
			tables := func(d *goquery.Document) string { return strings.Join(textsOf(d.Find("td, td > *")), " ") }
			pictures := map[string]string{
				"the page": tables(page), "the terminal": terminal,
				"the embed": tables(parse(s.reader().get("/embed/d/"+id+"?"+s.sealed(id, view)).want(t, 200))),
				"SVG":       tags.ReplaceAllString(get("/chart/matrix.svg?").body, " "),
			}
			for output, text := range pictures {
				if notFlagged := counts["fnclear"] + counts["fnreview"]; counts["fnreview"] > 0 && !c.hasBaseline && hasCount(text, notFlagged) {
					t.Errorf("%s counts the positives in review as missed", output)
				}
			}
			pictures["Markdown"], pictures["HTML"] = markdown, tables(html)
			for output, text := range pictures {
				for _, cases := range shown {
					if !hasCount(text, cases) {
						t.Errorf("%s lacks the count %v: %.900s", output, cases, text)
					}
				}
			}
		})
	}
}

func TestEachCellAndZoneListsJustItsCases(t *testing.T) {
	t.Parallel()
	s, file := serve(t), only(claims(1, 1.2), "label risk points")
	id, rows := s.save(file, "keep=*&score=risk&score=points").ID, must(csv.NewReader(strings.NewReader(file)).ReadAll())[1:]
	for view, zoneOf := range map[string]func(risk, points float64) (isFlagged, isCleared bool){
		"model=risk&threshold=0.7&review_below=0.3":                   func(x, _ float64) (bool, bool) { return x > 0.7, x <= 0.3 },
		"model=risk&threshold=0.7":                                    func(x, _ float64) (bool, bool) { return x > 0.7, x <= 0.7 },
		"model=points&lower=points&threshold=300&review_above=650":    func(_, x float64) (bool, bool) { return x < 300, x >= 650 },
		"model=points&ties=positive&threshold=650&review_below=300.0": func(_, x float64) (bool, bool) { return x >= 650, x < 300 },
	} {
		want := map[string][]string{}
		for _, row := range rows {
			zone, cell := "review", map[string]string{"0": "tn", "1": "fn"}[row[3]]
			if isFlagged, isCleared := zoneOf(must(strconv.ParseFloat(row[4], 64)), must(strconv.ParseFloat(row[5], 64))); isFlagged {
				zone, cell = "flag", map[string]string{"0": "fp", "1": "tp"}[row[3]]
			} else if isCleared {
				zone = "clear"
			}
			for _, listing := range []string{"cell=&zone=" + zone, "cell=" + cell + "&zone=", "cell=" + cell + "&zone=" + zone} {
				want[listing] = append(want[listing], row[0])
			}
		}
		for _, cell := range []string{"", "tp", "fp", "fn", "tn"} {
			for _, zone := range []string{"", "clear", "review", "flag"} {
				if cell+zone == "" {
					continue
				}
				listing := "cell=" + cell + "&zone=" + zone
				got := regexp.MustCompile(`\bc\d+`).FindAllString(s.get("/d/"+id+"/cases.csv?"+view+"&"+listing).want(t, 200).body, -1)
				if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want[listing]))) {
					t.Errorf("%s&%s lists %d cases, want %d", view, listing, len(got), len(want[listing]))
				}
				s.get("/d/"+id+"?tab=cases&"+view+"&"+listing).want(t, 200)
			}
		}
	}
}

func TestAWeakSpotCountsOnlyClearedPositivesAsMissed(t *testing.T) {
	t.Parallel()
	s, file := serve(t), only(claims(1, 1.2), "label risk")
	var positives, missed float64
	for _, row := range must(csv.NewReader(strings.NewReader(file)).ReadAll()) {
		if row[1] == "east" && row[3] == "1" {
			positives++
			if must(strconv.ParseFloat(row[4], 64)) <= 0.3 {
				missed++
			}
		}
	}
	s.evaluate("weak_spots=true&threshold=0.7&review_below=0.3", "file", file).
		want(t, 200, fmt.Sprintf(`"where":["region=east"],"metric":"fnr","cases":%v,"value":%v`, positives, missed/positives))
}

func TestARuleWhoseThresholdsCrossedNamesOnlyTheOneInItsCode(t *testing.T) {
	t.Parallel()
	s := serve(t)
	id := s.save(only(claims(1, 1.2), "label risk"), "").ID
	code := parse(s.get("/d/"+id+"?tab=cut&threshold=0.2&max_missed=0.5").want(t, 200)).Find("textarea:contains('flagged =')").Text()
	if named := regexp.MustCompile(`\b0\.\d+`).FindAllString(code, -1); len(named) < 3 || len(slices.Compact(named)) != 1 {
		t.Error(code)
	}
}

func TestAnOpenPageOfTheLatestVersionStaysWithIt(t *testing.T) {
	t.Parallel()
	s := serve(t)
	first := s.save(modelOfSkill(0.1), skillOptions)
	s.saveNext(first, modelOfSkill(0.2))
	truePositives := func(d *goquery.Document) string { return d.Find("[data-metric=tp]").First().Text() }
	for i, route := range []string{"/d/", "/embed/d/"} {
		link := route + first.ID + "?latest=true&threshold=0.5"
		page := parse(s.get(link))
		s.saveNext(first, modelOfSkill(0.4+0.3*float64(i)))
		live := page.Find("form[data-live]").AttrOr("data-live", "")
		for _, part := range []string{"", "/moved"} {
			if got := truePositives(parse(s.get(live+part+"?latest=true&threshold=0.5").want(t, 200))); got != truePositives(page) {
				t.Errorf("%s%s has %s true positives, and its page %s", live, part, got, truePositives(page))
			}
		}
		if truePositives(parse(s.get(link))) == truePositives(page) {
			t.Errorf("%s does not follow when it is opened again", link)
		}
	}
}

func TestEvalFitsAScreenAndSaysEachThingOnce(t *testing.T) {
	t.Parallel()
	for _, columns := range []string{"label risk", "kind p_a p_b p_c", "y_late y_big p_late p_big"} {
		file := only(claims(1, 1.2), columns)
		brief, stderr, _ := roclab(file, "eval", "-")
		all, _, _ := roclab(file, "eval", "-", "--all")
		if lines := strings.Count(brief, "\n"); lines < 10 || lines > 25 || columns == "label risk" && strings.Count(all, "\n") < 2*lines {
			t.Errorf("%s%s\nand in full\n%s", brief, stderr, all)
		}
	}
	hard := "label,a,b,c,d\n" + strings.Repeat("1,1,1,1,1\n0,0,0,0,0\n1,1,0,1,0\n0,0,0,1,1\n", 40)
	text, _, _ := roclab(hard, "eval", "-", "--score=a", "--score=b", "--score=c", "--score=d")
	if strings.Count(text, "yes-or-no") != 1 || !strings.Contains(text, `The same goes for "b", "c" and "d".`) {
		t.Error(text)
	}
}
