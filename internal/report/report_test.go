package report

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
)

func sceneOf(t *testing.T, name, view string) *Scene {
	t.Helper()
	a, err := Analyse(&dataset.Dataset{
		Name: "[a](b)", Models: []dataset.Model{{Name: name, Scores: dataset.ByClass[float64]{{0.2, 0.4}, {0.4, 0.9}}}},
		Group: "site", GroupNames: []string{"both", "one class"}, Groups: dataset.ByClass[uint8]{{0, 0}, {1, 0}},
	})
	q := query.Read(view)
	v := param.Parse(q, param.Viewing).View
	v.NameModels(q, []string{name})
	if err != nil || q.Err() != nil {
		t.Fatal(err, q.Err())
	}
	return a.Scene(v)
}

func TestAViewPrintsItselfBack(t *testing.T) {
	const link = "model=a%26b&lower=a%26b&threshold=0.30000000000000004&ties=positive&beta=0.5&best=budget&target=1000&cost_fp=0&cost_fn=20" +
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
		name + "2 0 0 2 2 0.5  0", name + "0.7 1 0 1 2 0.75 1 0.5", name + "0.3 2 1 0 1 0.75 0.6666666666666666 1", name + "0 2 2 0 0 0.5 0.5 1",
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
	if markdown := s.Markdown("link"); !strings.Contains(markdown, `### \[a\](b)`) || !strings.Contains(markdown, `| a"\|\<b\>\\ |`) {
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
