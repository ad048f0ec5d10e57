package report

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
)

func sceneOf(t *testing.T, name, view string) *Scene {
	t.Helper()
	quoted := `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	return sceneFrom(t, "site,label,"+quoted+"\nboth,0,0.2\nboth,0,0.4\none class,1,0.4\nboth,1,0.9\n", "name=[a](b)&group=site&score=3", view)
}

func sceneFrom(t *testing.T, file, options, view string) *Scene {
	t.Helper()
	u, err := intake.Read(t.Context(), strings.NewReader(file), intake.OptionsOf(param.Parse(query.Read(options), param.Saving)))
	if err != nil {
		t.Fatal(err)
	}
	a, err := AnalyseWhole(u.Source)
	if err != nil {
		t.Fatal(err)
	}
	q := query.Read(view)
	v := param.Parse(q, param.Viewing).View
	if v.NameModels(q, a.Data.ModelNames()); q.Err() != nil {
		t.Fatal(q.Err())
	}
	return a.Scene(v)
}

func TestAViewPrintsItselfBack(t *testing.T) {
	const link = "label=y&positive=a%3Db&score=1&score=2&level=low&level=high&model_column=m&weight=none&group=g&where=a%3E%3D1&where=b%3D&missing=each&dates=dmy" +
		"&skip_invalid=true&model=a%26b&lower=a%26b&threshold=0.30000000000000004&ties=positive&beta=0.5&best=budget&target=1000&cost_fp=0&cost_fn=20" +
		"&prevalence=0.01&partial_fpr=0.2&bootstrap=50&bootstrap_seed=7&axis=rank&scale=class&shaping=true&tab=cut&panels=roc%2Cpr&theme=dark"
	if got := sceneOf(t, "a&b", link+"&utm_source=wiki").View.Query(); got != link {
		t.Errorf("got  %s\nwant %s", got, link)
	}
}

func TestLinksAndFormsAsTheyArrive(t *testing.T) {
	for view, want := range map[string]string{
		"":                                  "threshold=0.5",
		"threshold=0,3&amp;beta=1":          "threshold=0.3&beta=1",
		"threshold=30%":                     "threshold=0.3",
		"threshold=0.1&threshold=0.7":       "threshold=0.7",
		"best=budget&target=1,000":          "best=budget&target=1000",
		"best=mcc&threshold=0.3&_found=0.3": "best=mcc",
		"best=mcc&threshold=0.6&_found=0.3": "threshold=0.6&best=mcc",
		"_state=threshold%3D0.3%26beta%3D1&beta=3&_set=threshold%3D": "threshold=0.5&beta=3",
	} {
		if got := sceneOf(t, "score", view).Link().Query(); got != want {
			t.Errorf("%s: got %s, want %s", view, got, want)
		}
	}
}

func TestAMistypedNumberKeepsTheLastGoodOne(t *testing.T) {
	q := query.Read("_state=threshold%3D0.3&threshold=0.3x")
	if v := param.Parse(q, param.Viewing); v.Threshold != 0.3 || q.Problem("threshold") == nil || q.Accepted() != "threshold=0.3" {
		t.Errorf("got %v, %v, %s", v.Threshold, q.Err(), q.Accepted())
	}
}

func TestThresholdsCSV(t *testing.T) {
	var out strings.Builder
	if err := sceneOf(t, `=HYPERLINK("x");1`, "").WriteThresholds(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, row := range rows {
		got = append(got, strings.Join(row[:9], " "))
	}
	const name = `'=HYPERLINK("x");1 `
	if diff := cmp.Diff([]string{
		"model threshold tp fp fn tn accuracy precision recall",
		name + "1 0 0 2 2 0.5  0", name + "0.7 1 0 1 2 0.75 1 0.5", name + "0.3 2 1 0 1 0.75 0.6666666666666666 1", name + "0.1 2 2 0 0 0.5 0.5 1",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNamesStayTextInRulesAndMarkdown(t *testing.T) {
	s := sceneOf(t, `a"|<b>\`, "lower=1&ties=positive&threshold=0.4")
	want := Rule{"<=", `flagged = df["a\"|<b>\\"] <= 0.4`, `CASE WHEN "a""|<b>\" <= 0.4 THEN 1 ELSE 0 END`}
	if got := s.Rule(s.Focus, s.Point.Threshold); got != want {
		t.Errorf("got %+v", got)
	}
	r, err := s.FocusReport(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if markdown := s.Markdown(r, "link"); !strings.Contains(markdown, `### \[a\](b)`) || !strings.Contains(markdown, `| a"\|\<b\>\\ |`) {
		t.Error(markdown)
	}
}

func TestAGroupWithOneClassShowsWhatItCan(t *testing.T) {
	s := sceneOf(t, "score", "threshold=0.3")
	groups := s.ModelReport(s.Focus).Groups
	if both, one := groups[0], groups[1]; both.AUC != 1 || both.Point.FP != 1 || one.AUC.Defined() || one.Point.Recall() != 1 || one.Point.FPR().Defined() {
		t.Errorf("got %+v", groups)
	}
}

func TestRulesForScoresThatAreNotOneColumnOfNumbers(t *testing.T) {
	for _, c := range [][5]string{
		{"label,risk\n1,High\n0,low\n1,it's mid\n1,HIGH\n", "level=low&level=it's mid&level=high", "threshold=1",
			`df["risk"].astype(str).isin(["it's mid", "High", "HIGH"])`, `"risk" IN ('it''s mid', 'High', 'HIGH')`},
		{"label,risk\n1,high\n0,low\n", "level=low&level=high", "threshold=1&lower=1", `df["risk"].astype(str).isin([])`, `"risk" IN (NULL)`},
		{"actual,predicted\nyes,yes\nno,no\n", "", "", `df["predicted"].astype(str).isin(["yes"])`, `"predicted" IN ('yes')`},
		{"model,label,score\na,1,0.9\na,0,0.1\nb,1,0.8\nb,0,0.3\n", "model_column=model", "model=b",
			`(df["model"].astype(str) == "b") & (df["score"] > 0.5)`, `"model" = 'b' AND "score" > 0.5`},
		{"label,day\n1,1970-01-05\n0,1970-01-02\n", "score=day", "threshold=2.5", `pd.to_datetime(df["day"]) > "1970-01-03 12:00:00"`, `"day" > '1970-01-03 12:00:00'`},
	} {
		s := sceneFrom(t, c[0], c[1], c[2])
		if got := s.Rule(s.Focus, s.Point.Threshold); got.Python != "flagged = "+c[3] || got.SQL != "CASE WHEN "+c[4]+" THEN 1 ELSE 0 END" {
			t.Errorf("%s: got %+v", c[1], got)
		}
	}
}

func TestAProbabilityComesIntoFocusBeforeAnAmount(t *testing.T) {
	s := sceneFrom(t, "amount,label,xgb\n12.5,1,0.9\n830,0,0.2\n", "", "")
	if s.Focus.Name != "xgb" || s.Models[0].Name != "amount" {
		t.Errorf("the focus is %s, of %v", s.Focus.Name, s.Data.ModelNames())
	}
}

func TestADragNeverRepeatsASearch(t *testing.T) {
	s := sceneOf(t, "score", "best=mcc")
	for _, view := range []string{"best=mcc&threshold=0.3", "best=mcc&threshold=0.6&beta=3&cost_fn=9"} {
		dragged := s.Scene(param.Parse(query.Read(view), param.Viewing).View)
		dragged.Suggest(dragged.Focus)
	}
	if searches := s.Focus.found.Len(); searches != 1 {
		t.Errorf("it searched %d times", searches)
	}
}
