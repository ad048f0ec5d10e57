package param

import (
	"testing"

	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

func TestAViewPrintsItselfBack(t *testing.T) {
	t.Parallel()
	const link = "label=y&positive=a%3Db&score=1&score=2&level=low&level=high&model_column=m&weight=none&group=g&where=a%3E%3D1" +
		"&where=b%3D&missing=each&dates=dmy" +
		"&skip_invalid=true&model=a%26b&lower=a%26b&threshold=0.30000000000000004&ties=positive&beta=0.5&best=budget&target=1000" +
		"&cost_fp=0&cost_fn=20" +
		"&prevalence=0.01&partial_fpr=0.2&bootstrap=50&bootstrap_seed=7&axis=rank&scale=class&shaping=true&tab=cut&panels=roc%2Cpr&theme=dark"
	if got := Parse(query.Read(link+"&utm_source=wiki"), Viewing).View.Query(); got != link {
		t.Errorf("got  %s\nwant %s", got, link)
	}
}

func TestAMistypedNumberKeepsTheLastGoodOne(t *testing.T) {
	t.Parallel()
	q := query.Read("_state=threshold%3D0.3&threshold=0.3x")
	if v := Parse(q, Viewing); v.Threshold != 0.3 || q.Problem("threshold") == nil || q.Accepted() != "threshold=0.3" {
		t.Errorf("got %v, %v, %s", v.Threshold, q.Err(), q.Accepted())
	}
}

func TestABadParameterIsBlamedByName(t *testing.T) {
	t.Parallel()
	for link, want := range map[string]string{
		"threshold=high":             "threshold",
		"best=min_recall":            "target",
		"best=min_recall&target=1.5": "target",
		"bootstrap=10":               "best",
		"tune=a%3D1":                 "best",
		"cost_fp=0&cost_fn=0":        "cost_fn",
		"thresholds=%5B1%5D":         "thresholds",
		"cutoff=a:b":                 "cutoff",
		"panels=roc,nothing":         "panels",
	} {
		q := query.Read(link)
		Parse(q, Viewing)
		if q.Problem(want) == nil {
			t.Errorf("%s gives %v, want a problem with %s", link, q.Err(), want)
		}
	}
}

func TestABudgetIsAShareOnlyIfWrittenAsAPercentage(t *testing.T) {
	t.Parallel()
	for target, want := range map[string]metrics.Goal{
		"2%25":  {Aim: metrics.BudgetShare, Target: 0.02},
		"1,000": {Aim: metrics.Budget, Target: 1000},
	} {
		if got := Parse(query.Read("best=budget&target="+target), Viewing).Goal; got.Aim != want.Aim || got.Target != want.Target {
			t.Errorf("%s gives %+v", target, got)
		}
	}
}

func TestNoTwoParametersOfAViewShareAName(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for p := range In(Generate | Saving | Viewing) {
		if seen[p.Name] {
			t.Errorf("%s is defined twice", p.Name)
		}
		seen[p.Name] = true
	}
}
