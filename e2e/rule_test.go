package e2e

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	_ "modernc.org/sqlite"
)

// auditRows is a synthetic audit, which keeps most high scores and few low ones. Some rows have no score.
func auditRows(cases int) string {
	random := rand.New(rand.NewPCG(23, 23))
	var file strings.Builder
	file.WriteString("label,score,points,grade,split,sampling_weight,amount\n")
	for range cases {
		label := random.IntN(8) / 7
		z := random.NormFloat64() + 3*float64(label)
		score, points := fmt.Sprintf("%.2f", 1/(1+math.Exp(2-z))), fmt.Sprintf("%.0f", 700-40*z)
		grade := []string{"low", "it's mid", "high"}[min(max(int(z), 0), 2)]
		if random.IntN(200) <= 2*label {
			score, points, grade = "", "", ""
		}
		weight := 5
		if z > 0.5 {
			weight = 1
		}
		if random.IntN(weight) == 0 {
			split := []string{"valid", "test"}[random.IntN(2)]
			fmt.Fprintf(&file, "%d,%s,%s,%s,%s,%d,%d\n", label, score, points, grade, split, weight, random.IntN(500))
		}
	}
	return file.String()
}

const heldOut = "&tune=split=valid&where=split=test"

var ruleViews = []string{
	"score=score&best=min_precision&target=0.9&sure=0.95&missing=clear",
	"score=score&threshold=0.5&ties=positive&missing=flag",
	"score=score&review_below=0.2&review_above=0.7&missing=clear",
	"score=score&max_missed=0.05&best=max_fpr&target=0.02&sure=0.9&missing=flag" + heldOut,
	"score=points&lower=points&review_below=600&review_above=660&missing=flag",
	"score=points&lower=points&review_below=600&review_above=660&ties=positive",
	"score=score&recalibrate=logistic&review_below=0.05&missing=clear" + heldOut,
	"score=score&recalibrate=isotonic&review_below=0&review_above=0.5&missing=flag" + heldOut,
	"score=score&recalibrate=isotonic&review_below=-1&review_above=1",
	"score=points&lower=points&recalibrate=isotonic&best=youden&missing=flag" + heldOut,
	"score=points&recalibrate=logistic&max_missed=0.1&threshold=0.8&missing=clear",
	"score=grade&level=low&level=it's mid&level=high&recalibrate=isotonic&review_below=0.01&missing=flag",
}

// treated is one row, and what some code made of it. Its probability is NaN unless the scores were recalibrated.
type treated struct {
	zone        string
	probability float64
}

// ruleRunner runs the code in one of a page's boxes on a file, whose rows it gives back in order.
type ruleRunner func(t *testing.T, file, code string) []treated

// wantRulesToGiveThePagesCounts copies each rule from its page, as a user would.
func wantRulesToGiveThePagesCounts(t *testing.T, box string, run ruleRunner) {
	s, file := serve(t), auditRows(6000)
	id := s.save(file, "label=label&score=score&keep=*&name="+url.QueryEscape("coding: rot13\n'; */ audit")).ID
	rows := must(csv.NewReader(strings.NewReader(file)).ReadAll())[1:]
	for _, view := range ruleViews {
		query := must(url.ParseQuery(view)).Encode()
		page := parse(s.get("/d/"+id+"?tab=cut&"+query).want(t, 200))
		sums, squaredError, scored := map[string]float64{}, 0.0, 0.0
		for i, row := range run(t, file, page.Find("#bench-rule-"+box).Text()) {
			label, weight, hasScore := rows[i][0], must(strconv.ParseFloat(rows[i][5], 64)), rows[i][1] != ""
			if strings.Contains(view, heldOut) && rows[i][4] != "test" || !hasScore && !strings.Contains(view, "missing") {
				continue
			}
			sums[cellNames[row.zone+" "+label]] += weight
			if hasScore {
				squaredError, scored = squaredError+weight*math.Pow(row.probability-must(strconv.ParseFloat(label, 64)), 2), scored+weight
			}
		}
		shown := map[string]float64{}
		for _, cell := range page.Find("#bench-matrix [data-metric]").EachIter() {
			if n := must(strconv.ParseFloat(strings.ReplaceAll(cell.Text(), ",", ""), 64)); n > 0 {
				shown[cell.AttrOr("data-metric", "")] = n
			}
		}
		if diff := cmp.Diff(shown, sums); diff != "" || len(shown) == 0 {
			t.Errorf("%s: %s", view, diff)
		}
		if strings.Contains(view, "recalibrate") && !strings.Contains(view, "grade") {
			want := decode[struct{ Models []struct{ Brier float64 } }](s.get("/d/" + id + "/report.json?" + query).body).Models[0].Brier
			if got := squaredError / scored; !(math.Abs(got-want) < 1e-9) {
				t.Errorf("%s: the code's probabilities have a Brier score of %v, not %v", view, got, want)
			}
		}
	}
}

var cellNames = map[string]string{
	"1 1": "tp", "1 0": "fp", "0 1": "fn", "0 0": "tn",
	"flag 1": "zones.flag.positives", "review 1": "zones.review.positives", "clear 1": "zones.clear.positives",
	"flag 0": "zones.flag.negatives", "review 0": "zones.review.negatives", "clear 0": "zones.clear.negatives",
}

func bySQL(t *testing.T, driver, location string) ruleRunner {
	db := must(sql.Open(driver, location))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	isLoaded := false
	return func(t *testing.T, file, code string) (all []treated) {
		if !isLoaded {
			loadScores(t, db, file)
			isLoaded = true
		}
		if !strings.Contains(code, "AS probability") {
			code += ", NULL"
		}
		rows, err := db.QueryContext(t.Context(), "SELECT "+code+" FROM cases ORDER BY line")
		check(t, err)
		defer rows.Close()
		for rows.Next() {
			var zone string
			probability := sql.NullFloat64{}
			check(t, rows.Scan(&zone, &probability))
			all = append(all, treated{zone, probability.Float64})
		}
		check(t, rows.Err())
		return all
	}
}

func loadScores(t *testing.T, db *sql.DB, file string) {
	var values []string
	for line, row := range must(csv.NewReader(strings.NewReader(file)).ReadAll())[1:] {
		if row[1] == "" {
			values = append(values, fmt.Sprintf("(%d, NULL, NULL, NULL)", line))
		} else {
			values = append(values, fmt.Sprintf("(%d, %s, %s, '%s')", line, row[1], row[2], strings.ReplaceAll(row[3], "'", "''")))
		}
	}
	must(db.ExecContext(t.Context(), "CREATE TABLE cases (line integer, score double precision, points integer, grade text)"))
	must(db.ExecContext(t.Context(), "INSERT INTO cases VALUES "+strings.Join(values, ", ")))
}

func TestTheRuleInSQLiteGivesThePagesCounts(t *testing.T) {
	t.Parallel()
	wantRulesToGiveThePagesCounts(t, "sql", bySQL(t, "sqlite", ":memory:"))
}

var scriptsAndStyles = regexp.MustCompile(`(?s)<style.*?</style>|# Works out .*?</textarea>`)

func TestEveryOutputTakesTheWholeRule(t *testing.T) {
	t.Parallel()
	s := serve(t)
	id := s.save(auditRows(1500), "label=label&score=score&score=points&amount=amount&keep=*").ID
	const common = "lower=points&bands=deciles&calibration=true&slice=split&cell=fp&prevalence=0.02&" +
		"require=brier_difference_ci.low<1&require=baseline.psi<0.1&require=zones.review.positives>=0&baseline="
	for _, view := range []string{
		"missing=flag&max_missed=0.1&best=min_precision&target=0.3&sure=0.8&bootstrap=5",
		"missing=clear&model=points&review_above=680&best=value",
		"missing=clear&recalibrate=isotonic&max_missed=0.01&sure=0.95" + heldOut,
	} {
		query := "?" + must(url.ParseQuery(view+"&"+common+id)).Encode()
		routes := []string{"/embed/d/" + id + "?" + s.sealed(id, query[1:])}
		for _, file := range strings.Fields("share report.html report.json cases.csv thresholds.csv paper paper/data.csv paper/check.py") {
			routes = append(routes, "/d/"+id+"/"+file+query)
		}
		for _, tab := range toolsOf(s, "/d/"+id+query) {
			routes = append(routes, "/d/"+id+query+"&tab="+tab, "/live/d/"+id+"/moved"+query+"&tab="+tab)
		}
		for _, link := range parse(s.get("/d/" + id + query + "&tab=export")).Find(`a[href*=".svg"]`).EachIter() {
			routes = append(routes, link.AttrOr("href", ""))
		}
		for _, route := range routes {
			body := scriptsAndStyles.ReplaceAllString(s.get(route).want(t, 200).body, "")
			for _, sign := range []string{"+Inf", "-Inf", "−Inf", "NaN", "no value&gt;", "data-rejected"} {
				if at := strings.Index(body, sign); at >= 0 {
					t.Errorf("%s has %s", route, body[max(0, at-100):at+len(sign)])
				}
			}
		}
	}
}

func TestAMistakenRuleIsRefused(t *testing.T) {
	t.Parallel()
	s, ten := serve(t), readCase("ten.csv")
	for options, words := range map[string]string{
		"sure=0.95&best=youden":          "a target to be sure of",
		"review_above=0.7":               "which cases are cleared",
		"review_below=0.7&threshold=0.2": "no higher than",
		"bands=0.1|high":                 "deciles, or up to 100 numbers",
	} {
		s.evaluate(options, "file", ten).want(t, 400, words)
	}
	s.evaluate("max_missed=0.01&sure=0.95", "file", ten).want(t, 422, `"cases_needed":299`, `"parameter":"max_missed"`)
	s.evaluate("recalibrate=logistic", "file", "label,score\n1,0.9\n0,0.1\n").want(t, 400, "do not overlap")
	for _, option := range []string{"recalibrate=isotonic", "review_below=0.5", "max_missed=0.1", "bands=deciles", "missing=flag"} {
		s.evaluate("task=multiclass&"+option, "file", "label,a,b,c\na,0.8,0.1,0.1\nb,0.1,0.8,0.1\nc,0.2,0.2,0.6\n").want(t, 400,
			"is for two classes")
	}
}

func TestTheRuleSpellsItsColumnAsTheFileDoes(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for file, name := range map[string]string{
		"label,risk  score \n1,0.9\n0,0.1\n":                                    "risk  score ",
		"label, risk\n1, 0.9\n0, 0.1\n":                                         " risk",
		"label,\"risk\nscore\"\n1,0.9\n0,0.1\n":                                 "risk\nscore",
		`[{"label":1,"risk\u00a0score":0.9},{"label":0,"risk\u00a0score":0.1}]`: "risk\u00a0score",
	} {
		d := s.save(file, "")
		_, _, _ = d.push(writeFile(t, "next", strings.Replace(file, "0.9", "0.8", 1))) // the latest version tells
		type model struct{ Rule struct{ Column, SQL string } }
		for _, view := range []string{"", "?latest=true"} {
			rule := decode[struct{ Models []model }](s.get(d.report()+view).want(t, 200).body).Models[0].Rule
			db := must(sql.Open("sqlite", ":memory:"))
			var flagged int
			check(t, db.QueryRow(`WITH cases("`+name+`") AS (VALUES (0.9), (0.1)) SELECT SUM(`+rule.SQL+`) FROM cases`).Scan(&flagged))
			check(t, db.Close())
			if rule.Column != name || flagged != 1 {
				t.Errorf("%q has the rule %+v, which flags %d of 2", name, rule, flagged)
			}
		}
	}
	s.wantSaved(8)
}
