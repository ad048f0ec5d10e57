package e2e

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
)

type counts struct {
	Threshold, TP, FP, FN, TN float64
	Amounts                   struct{ TP, FP, FN, TN float64 }
}

func whereQuery(where []string) string { return url.Values{"where": where}.Encode() }

// order is a synthetic row. Its line is its index plus 2.
type order struct {
	country, channel string
	positive         bool
	score            float64
}

// someOrders writes rows that are missed with the chance that missed gives, at a threshold of 0.5.
func someOrders(seed uint64, rows int, missed func(order) float64) ([]order, string) {
	random, orders := rand.New(rand.NewPCG(seed, 0)), make([]order, rows)
	var file strings.Builder
	file.WriteString("id,day,country,channel,amount,w,label,score,pred\n")
	for i := range orders {
		o := order{
			country:  []string{"DE", "FR", "BR", "NA", "", "a|b"}[random.IntN(6)],
			channel:  []string{"web", "app", "shop"}[random.IntN(3)],
			positive: random.IntN(3) == 0,
		}
		flagged := o.positive && random.Float64() >= missed(o) || !o.positive && random.IntN(10) == 0
		o.score = float64(random.IntN(20)) / 40
		if flagged {
			o.score += 0.525
		}
		orders[i] = o
		fmt.Fprintf(&file, "T%d,2026-%02d-%02d,%s,%s,%d,%d,%t,%v,%t\n", i, 1+random.IntN(5), 1+random.IntN(28), o.country, o.channel,
			random.IntN(500), 1+random.IntN(3), o.positive, o.score, flagged)
	}
	return orders, file.String()
}

const orderRoles = "label=label&score=score&keep=*"

func evenly(order) float64 { return 0.25 }

func TestEveryGroupsFilterGivesThatGroupsCounts(t *testing.T) {
	t.Parallel()
	s := serve(t)
	_, file := someOrders(1, 400, evenly)
	api, oneClass := "/api/v1/datasets/"+s.save(file, orderRoles).ID, 0
	for _, view := range []struct{ options, filter string }{
		{"best=youden&amount=amount", ""}, {"lower=1&threshold=0.4&ties=positive&weight=w&amount=amount",
			"where=channel!%3Dweb&where=day>2026-02-10"}, {"model_column=channel&model=app", "where=amount<400"},
	} {
		models := decode[struct {
			Models []struct {
				Name   string
				Point  counts
				Slices []struct {
					Groups []struct {
						Where []string
						Point counts
					}
				}
			}
		}](s.get(api+"/report?slice=country&slice=day:day&slice=day&slice=amount&slice=amount:1|250"+
			"&slice=w&"+view.options+"&"+view.filter).want(t, 200).body).Models
		for _, m := range models {
			for _, slice := range m.Slices {
				var total float64
				for _, g := range slice.Groups {
					alone := decode[counts](
						s.get(fmt.Sprintf("%s/point?%s&%s&threshold=%v&model=%s", api, view.options, whereQuery(g.Where), m.Point.Threshold, m.Name)).want(t,
							200).body,
					)
					total += g.Point.TP + g.Point.TN
					if alone != g.Point {
						t.Fatalf("%s, %q: the group has %+v, and its filter %+v", view.options, g.Where, g.Point, alone)
					}
					if alone.TP+alone.FN == 0 {
						oneClass++
					}
				}
				if len(m.Slices) != 6 || total != m.Point.TP+m.Point.TN {
					t.Errorf("%s: the groups hold %v right cases, of %+v", view.options, total, m.Point)
				}
			}
		}
	}
	if oneClass == 0 {
		t.Error("no group had only one class")
	}
	s.get(api+"/point?where=label%3Dfalse&best=youden").want(t, 422, "one_class")
	s.get(api+"/point?where=label%3Dfalse&positive=ture").want(t, 422, "one_class")
}

// Recall is 30/40 in a and 10/50 in b; c, with 1 positive of 1, is too small. Only a has negatives.
func TestGapsLeaveOutGroupsThatAreTooSmall(t *testing.T) {
	t.Parallel()
	file := "g,label,score\nc,1,0.9\n" + strings.Repeat("a,1,0.9\n", 30) + strings.Repeat("a,1,0.1\n", 10) + strings.Repeat("a,0,0.1\n",
		60) + strings.Repeat(
		"b,1,0.9\n",
		10,
	) + strings.Repeat("b,1,0.1\n", 40)
	r := serve(t).evaluate("slice=g", "file", file).want(t, 200)
	want := `{"models": [{"slices": [{"groups": [{"too_small": ["recall", "fpr", "flagged", "precision"]}, {"too_small": []}, {"too_small": ["fpr", "precision"]}],
		"gaps": {"recall": {"size": 0.55, "highest": "a", "lowest": "b"}, "fpr": null, "flagged": {"size": 0.1}}}]}]}`
	if found := departures("", decode[any](want), decode[any](r.body)); found != nil {
		t.Error(found)
	}
}

func TestCasesComeAsAPlainSortGivesThem(t *testing.T) {
	t.Parallel()
	s := serve(t)
	orders, file := someOrders(2, 300, evenly)
	id := s.save(file, orderRoles).ID
	for _, lower := range []bool{false, true} {
		for _, cell := range []string{"tp", "fp", "fn", "tn"} {
			var want []string
			flagged := cell[1] == 'p'
			view := "?where=channel!%3Dshop&threshold=0.4&ties=positive&cell=" + cell
			if lower {
				view += "&lower=1"
			}
			indexes := rand.New(rand.NewPCG(1, 1)).Perm(len(orders))
			slices.SortFunc(indexes, func(a, b int) int {
				byScore := cmp.Compare(orders[a].score, orders[b].score)
				if flagged != lower {
					byScore = -byScore
				}
				return cmp.Or(byScore, a-b)
			})
			for _, i := range indexes {
				if o := orders[i]; o.channel != "shop" && o.positive == (cell == "tp" || cell == "fn") &&
					flagged == (o.score == 0.4 || o.score < 0.4 == lower) {
					want = append(want, fmt.Sprint(i+2, " T", i))
				}
			}
			var paged, streamed []string
			for offset := 0; offset < len(want)+7; offset += 7 {
				page := decode[struct {
					Total int
					Cases []struct {
						Line    int
						Columns struct{ ID string }
					}
				}](s.get(fmt.Sprint("/api/v1/datasets/", id, "/cases", view, "&limit=7&offset=", offset)).want(t, 200, fmt.Sprintf(`"total":%d,`, len(want))).body)
				for _, c := range page.Cases {
					paged = append(paged, fmt.Sprint(c.Line, " ", c.Columns.ID))
				}
			}
			for _, row := range must(csv.NewReader(strings.NewReader(s.get("/d/"+id+"/cases.csv"+view).want(t, 200).body)).ReadAll())[1:] {
				streamed = append(streamed, row[0]+" "+row[3])
			}
			if len(want) < 8 || !slices.Equal(paged, want) || !slices.Equal(streamed, want) {
				t.Errorf("%s\npages %q\nfile  %q\nwant  %q", view, paged, streamed, want)
			}
		}
	}
	s.get("/api/v1/datasets/"+id+"/cases?limit=1001").want(t, 400, "from 1 to 1,000")
	wantText(t, parse(s.get("/d/"+id+"?tab=cases&cell=tn&offset=9999")), ".case-pager", "151–")
}

func TestAStackedModelsCasesAreItsOwnRows(t *testing.T) {
	t.Parallel()
	s := serve(t)
	id := s.save("id,model,label,score\nx,a,1,0.2\ny,a,1,0.9\nz,a,0,0.1\nz,b,0,0.6\ny,b,1,0.3\nx,b,1,0.3\n", "model_column=model").ID
	if got, want := s.get(
		"/d/"+id+"/cases.csv?model=b&cell=fn").body, "line,score,cell,\"id\",\"model\",\"label\"\n6,0.3,fn,\"y\",\"b\",1\n"+
		"7,0.3,fn,\"x\",\"b\",1\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestUsersTextStaysTextInCasesSlicesAndReports(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x>|*a*`
	s := serve(t)
	file := "label,score,=note,cell,change\n1,0.9,=1+1,é,-5\n0,0.8,\" @SUM(A1);x\"\"y\",007,\n1,0.1," +
		markup + ",-2+3,1\n0,0.2,+x,1234567890123456789,2\n"
	id := s.save(file, "label=label&score=score&keep=*&name="+url.QueryEscape(markup)).ID
	want := "\ufeff" + `line,score,cell,"label","'=note","cell_","change"
2,0.9,tp,1,"'=1+1","é",-5
3,0.8,fp,0,"'@SUM(A1);x""y","007",
4,0.1,fn,1,"<img src=x>|*a*","'-2+3",1
5,0.2,tn,0,"'+x","1234567890123456789",2
`
	if got := s.get("/d/" + id + "/cases.csv").body; got != want {
		t.Errorf("got\n%s", got)
	}
	view := "?cell=fn&slice=%3Dnote&baseline=" + id
	for _, route := range []string{view + "&tab=cases", view + "&tab=slices", view + "&tab=baseline", "/report.html" + view} {
		page := parse(s.get("/d/"+id+route).want(t, 200))
		wantText(t, page, "main", markup)
		if page.Find("img[src=x]").Length() > 0 {
			t.Errorf("%s: a value became markup", route)
		}
	}
	if markdown, _, _ := roclab(file, "eval", "-", "--label=label", "--score=score", "--markdown", "--slice", "=note"); !strings.Contains(
		markdown, `| \<img src=x\>\|\*a\* |`) {
		t.Error(markdown)
	}
}

type weakSpots struct {
	Tested  int
	Columns []string
	Spots   []struct {
		Where           []string
		Metric, Finding string
		Cases           int
		Value, Rest     float64
	}
}

func TestAtMostOneDatasetInTwentyWithNoWeakSpotReportsOne_Long(t *testing.T) {
	t.Parallel()
	const datasets, most = 200, 16 // 5%, and two standard errors
	s, reported := serve(t), 0
	for seed := range uint64(datasets) {
		_, file := someOrders(seed, 1500, evenly)
		found := decode[struct {
			WeakSpots weakSpots `json:"weak_spots"`
		}](s.evaluate(orderRoles+"&weak_spots=true", "file", file).want(t, 200).body).WeakSpots
		reported += min(1, len(found.Spots))
		if found.Tested < 300 || !slices.Equal(found.Columns, []string{"day", "country", "channel", "amount", "w"}) {
			t.Fatalf("%d tests, of %q", found.Tested, found.Columns)
		}
	}
	t.Logf("%d of %d report a spot", reported, datasets)
	if reported > most {
		t.Fail()
	}
}

func TestAPlantedWeakSpotComesFirstWithItsFigures(t *testing.T) {
	t.Parallel()
	planted := func(o order) bool { return o.country == "a|b" && o.channel == "app" }
	orders, file := someOrders(3, 8000, func(o order) float64 {
		if planted(o) {
			return 0.6
		}
		return 0.2
	})
	cases, missed := map[bool]float64{}, map[bool]float64{}
	for _, o := range orders {
		if o.positive {
			cases[planted(o)]++
			if o.score <= 0.5 {
				missed[planted(o)]++
			}
		}
	}
	s := serve(t)
	api := "/api/v1/datasets/" + s.save(file, orderRoles).ID
	first := decode[weakSpots](s.get(api+"/weak-spots").want(t, 200).body).Spots[0]
	says := fmt.Sprintf("Misses %.0f%% of the %.0f positives where country is a|b and channel is app, against %.0f%% elsewhere.",
		100*missed[true]/cases[true], cases[true], 100*missed[false]/cases[false])
	if first.Metric != "fnr" || first.Finding != says || first.Value != missed[true]/cases[true] || first.Rest != missed[false]/cases[false] {
		t.Errorf("got %+v\nwant %s", first, says)
	}
	s.get(api+"/cases?cell=fn&"+whereQuery(first.Where)).want(t, 200, fmt.Sprintf(`"total":%v,`, missed[true]))
	s.get(api+"/weak-spots?weight=w").want(t, 200, `"channel=app"],"metric":"fnr"`)
	s.get("/api/v1/datasets/demo/weak-spots").want(t, 200, `"tested":0`, `"spots":[]`)
}

func TestAmountsAreReadAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	s := serve(t)
	with := func(amounts ...any) string {
		return fmt.Sprintf("label;score;amount\n1;0.9;%s\n1;0.2;%s\n0;0.8;%s\n0;0.1;\n", amounts...)
	}
	for _, file := range []string{with("1200", "0.5", "30"), with("$1,200", "$0.50", "$30"), with("1.200 €", "0,50 €", "30 €"),
		with("USD 1,200.00", "USD 0.50", "USD 30")} {
		s.evaluate("amount=amount&cost_review=100", "file", file).want(t, 200, `"amounts":{"tp":1200,"fp":30,"fn":0.5,"tn":0},"value":1000`,
			"blank_amounts")
	}
	for file, why := range map[string]string{
		with("$1", "€2", "$3"): "one currency", with("$1,200", "$2", "$3"): "could be 1200 or 1.2", with("1", "-2", "3"): `Line 3, column \"amount\": \"-2\" is negative`, with("1", "many", "3"): "not a finite number",
	} {
		s.evaluate("amount=amount", "file", file).want(t, 422, "bad_value", why)
	}
	s.evaluate("best=value", "file", with("1", "2", "3")).want(t, 400, `"parameter":"amount"`)
	s.get(s.save(with("1", "2", "3"), "amount=amount").report()).want(t, 200, `"amounts":{"tp":1,`)
}

func TestABudgetSaysWhatItCounts(t *testing.T) {
	t.Parallel()
	s, file := serve(t), readCase("payments.csv")
	s.evaluate("label=is_fraud&best=budget&target=100&weight=amount", "file", file).want(t, 200, "budget_of_weight")
	s.evaluate("label=is_fraud&best=budget&target=0.005", "file", file).want(t, 200, "budget_under_one", "write 0.5%")
	page := parse(s.get("/d/sample-fraud?tab=cut&best=budget&target=0.5%25"))
	wantText(t, page, ".sentence", "Flags 100 of 20,000")
	if page.Find("[name=target]").AttrOr("value", "") != "0.5%" {
		t.Error("the box does not hold the share as it was typed")
	}
}

func TestAProblemWithOtherRowsSaysWhichTheyAre(t *testing.T) {
	t.Parallel()
	s := serve(t)
	const report = "/api/v1/datasets/sample-fraud/report?"
	s.get(report+"best=mcc&tune=split%3Dval").want(t, 400, `"parameter":"tune"`, "In the rows to choose on", `"validation"`)
	s.get(report+"best=mcc&tune=is_fraud%3D0").want(t, 422, "one_class", "In the rows to choose on")
	s.get(report+"tune=split%3Dtrain").want(t, 400, `"parameter":"best"`)
	s.get(report+"baseline=sample-fraud-2025&where=day>2026-04").want(t, 200, "baseline_dates")
	s.get(report+"baseline=sample-tumours&where=country%3DDE").want(t, 422, "In the baseline")
	s.get(report+"baseline=sample-tumours").want(t, 400, "the same name")
	s.get(report+"require=auc_difference>0").want(t, 400, "needs a baseline")
	s.get(report+strings.Repeat("slice=day&", 33)).want(t, 400, "the limit is 32")
	s.evaluate("", "file", readCase("ten.csv"), "baseline", readCase("bad-value.csv")).want(t, 422, "In the baseline: Line",
		`"parameter":"baseline"`)
	if body := s.get(report + "best=mcc&tune=split%3Dtrain&where=split%3Dtest").body; strings.Contains(body, "tuned_on_same_rows") {
		t.Error("rows that are apart are said to be shared")
	}
}

func TestALinkOutlivesItsBaseline(t *testing.T) {
	t.Parallel()
	s := serve(t)
	old := s.save(readCase("last-year.csv"), "label=is_fraud&name=Last+year")
	view := "/d/" + s.save(readCase("payments.csv"), "label=is_fraud").ID + "?tab=baseline&baseline=" + url.QueryEscape(old.URL+"?tab=cut")
	moved := "/live" + strings.Replace(view, "?", "/moved?", 1)
	s.get(view).want(t, 200, "fell from 0.909 to 0.868", "could be chance", "Last year")
	s.get(moved).want(t, 200, "then and now")
	if share := s.get(strings.Replace(view, "?", "/share?", 1)); strings.Contains(parse(share).Find("iframe").AttrOr("src", old.ID), old.ID) {
		t.Error("an embed gives the baseline's link away")
	}
	s.call("DELETE", "/api/v1/datasets/"+old.ID, "", "Authorization", "Bearer "+old.Token).want(t, 204)
	s.get(view).want(t, 200, "In the baseline", `data-metric="auc"`)
	if strings.Contains(s.get(moved).want(t, 200).body, "then and now") {
		t.Error("a drag still shows the deleted baseline")
	}
}

// The figures are pandas': the cut of greatest Youden's J on the baseline, applied to both files.
func TestTheOldThresholdIsFoundOnTheBaselineAndTriedHere(t *testing.T) {
	t.Parallel()
	r := serve(t).evaluate("label=is_fraud&best=youden", "file", readCase("payments.csv"), "baseline", readCase("last-year.csv")).want(t, 200)
	if found := departures("",
		decode[any](`{"baseline": {"models": [{"old_threshold": {"then": {"tp": 110, "fp": 82}, "now": {"tp": 183, "fp": 143}}}]}}`),
		decode[any](r.body)); found != nil {
		t.Error(found)
	}
}

func TestTheCommandLineListsOneClassAsTheServerDoes(t *testing.T) {
	t.Parallel()
	const file = "label,score\n1,0.9\n1,0.2\n0,0.6\n0,0.1\n1,0.4\n"
	const want = "line,score,cell,\"label\"\n3,0.2,fn,1\n6,0.4,fn,1\n"
	printed, complaint, _ := roclab(file, "eval", "-", "--where", "label=1", "--cell", "fn", "--csv")
	s := serve(t)
	served := s.get("/d/" + s.save(file, "").ID + "/cases.csv?where=label%3D1&cell=fn").body
	if printed != want || served != want {
		t.Errorf("eval gives %q %s, and the server %q", printed, complaint, served)
	}
}
