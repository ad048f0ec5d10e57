package report_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/report"
)

// sessionOf opens four cases, whose scores are in a column of this name.
func sessionOf(t *testing.T, name, view string) *engine.Session {
	t.Helper()
	quoted := `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	file := "site,label," + quoted + "\nboth,0,0.2\nboth,0,0.4\none class,1,0.4\nboth,1,0.9\n"
	return enginetest.Open(t, enginetest.Read(t, file, "name=[a](b)&group=site&score=3"), nil, view)
}

func resultsOf(t *testing.T, name, view string) *analysis.Results {
	t.Helper()
	return enginetest.Report(t, sessionOf(t, name, view)).Results
}

func TestLinksAndFormsAsTheyArrive(t *testing.T) {
	t.Parallel()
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
		if got := resultsOf(t, "score", view).Link().Query(); got != want {
			t.Errorf("%s: got %s, want %s", view, got, want)
		}
	}
}

func TestThresholdsCSV(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	if err := sessionOf(t, `=HYPERLINK("x");1`, "").WriteThresholds(t.Context(), &out); err != nil {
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
		name + "1 0 0 2 2 0.5  0",
		name + "0.7 1 0 1 2 0.75 1 0.5",
		name + "0.3 2 1 0 1 0.75 0.6666666666666666 1",
		name + "0.1 2 2 0 0 0.5 0.5 1",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNamesStayTextInRulesAndMarkdown(t *testing.T) {
	t.Parallel()
	s := resultsOf(t, `a"|<b>\`, "lower=1&ties=positive&threshold=0.4")
	want := report.Rule{Operator: "<=", Python: `flagged = df["a\"|<b>\\"] <= 0.4`, SQL: `CASE WHEN "a""|<b>\" <= 0.4 THEN 1 ELSE 0 END`}
	if got := report.RuleOf(i18n.English, s, s.Focus); got.Operator != want.Operator || got.Python != want.Python || got.SQL != want.SQL {
		t.Errorf("got %+v", got)
	}
	markdown := (&report.Report{Results: s}).Markdown(i18n.English, "link")
	if !strings.Contains(markdown, `### \[a\](b)`) || !strings.Contains(markdown, `| a"\|\<b\>\\ |`) {
		t.Error(markdown)
	}
}

func TestAGroupWithOneClassShowsWhatItCan(t *testing.T) {
	t.Parallel()
	s := resultsOf(t, "score", "threshold=0.3")
	groups := s.Focus.Groups
	both, one := groups[0], groups[1]
	if both.AUC.Value != 1 || both.Point.FP != 1 || one.AUC.Value.Defined() || one.Point.Recall() != 1 || one.Point.FPR().Defined() {
		t.Errorf("got %+v", groups)
	}
}

func TestRulesForScoresThatAreNotOneColumnOfNumbers(t *testing.T) {
	t.Parallel()
	for _, c := range [][5]string{
		{"label,risk\n1,High\n0,low\n1,it's mid\n1,HIGH\n", "level=low&level=it's mid&level=high", "threshold=1",
			`df["risk"].astype(str).isin(["it's mid", "High", "HIGH"])`, `"risk" IN ('it''s mid', 'High', 'HIGH')`},
		{"label,risk\n1,high\n0,low\n", "level=low&level=high", "threshold=1&lower=1", `df["risk"].astype(str).isin([])`, `"risk" IN (NULL)`},
		{"actual,predicted\nyes,yes\nno,no\n", "", "", `df["predicted"].astype(str).isin(["yes"])`, `"predicted" IN ('yes')`},
		{"model,label,score\na,1,0.9\na,0,0.1\nb,1,0.8\nb,0,0.3\n", "model_column=model", "model=b",
			`(df["model"].astype(str) == "b") & (df["score"] > 0.5)`, `"model" = 'b' AND "score" > 0.5`},
		{"label,day\n1,1970-01-05\n0,1970-01-02\n", "score=day", "threshold=2.5", `pd.to_datetime(df["day"]) > "1970-01-03 12:00:00"`,
			`"day" > '1970-01-03 12:00:00'`},
	} {
		s := enginetest.Report(t, enginetest.Open(t, enginetest.Read(t, c[0], c[1]), nil, c[2])).Results
		if got := report.RuleOf(i18n.English, s, s.Focus); got.Python != "flagged = "+c[3] || got.SQL != "CASE WHEN "+c[4]+" THEN 1 ELSE 0 END" {
			t.Errorf("%s: got %+v", c[1], got)
		}
	}
}

func TestAProbabilityComesIntoFocusBeforeAnAmount(t *testing.T) {
	t.Parallel()
	s := enginetest.Report(t, enginetest.Open(t, enginetest.Read(t, "paid,label,xgb\n12.5,1,0.9\n830,0,0.2\n", ""), nil, ""))
	if s.Focus.Name != "xgb" || s.Models[0].Name != "paid" {
		t.Errorf("the focus is %s, of %v", s.Focus.Name, s.Data.ModelNames())
	}
}
