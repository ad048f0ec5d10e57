package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/report"
)

// tasks gives each task's headings, and makes one synthetic row of it. A hard row gets scores that know nothing.
var tasks = map[string]struct {
	headings string
	row      func(random *rand.Rand, isHard bool) string
}{
	"binary": {"label,score", func(random *rand.Rand, isHard bool) string { return labelAndScore(random, isHard) }},
	"multilabel": {"toxic,toxic_score,rude,rude_score", func(random *rand.Rand, isHard bool) string {
		return labelAndScore(random, isHard) + "," + labelAndScore(random, isHard)
	}},
	"multiclass": {"label,p_ash,p_elm,p_oak", func(random *rand.Rand, isHard bool) string {
		truth := random.IntN(3)
		row := []string{"ash", "elm", "oak"}[truth]
		for class := range 3 {
			row += fmt.Sprintf(",%.2f", scoreOf(random, class == truth && !isHard))
		}
		return row
	}},
}

func scoreOf(random *rand.Rand, isHigh bool) float64 {
	if isHigh {
		return 0.4 + 0.6*random.Float64()
	}
	return 0.6 * random.Float64()
}

func labelAndScore(random *rand.Rand, isHard bool) string {
	label := random.IntN(2)
	return fmt.Sprintf("%d,%.2f", label, scoreOf(random, label == 1 && !isHard))
}

// countedAndRepeated writes the same cases twice: with a column of counts, and row by row. The site "east" is hard.
func countedAndRepeated(task string, seed uint64) (counted, repeated string) {
	random := rand.New(rand.NewPCG(seed, 0))
	repeated = tasks[task].headings + ",site,split,price\n"
	counted = tasks[task].headings + ",site,split,price,n\n"
	for i := range 300 {
		site := []string{"north", "south", "east"}[i%3]
		split := []string{"val", "test"}[i%2]
		row := fmt.Sprintf("%s,%s,%s,%d", tasks[task].row(random, site == "east"), site, split, 10*random.IntN(4))
		times := 1 + random.IntN(3)
		counted += fmt.Sprintf("%s,%d\n", row, times)
		repeated += strings.Repeat(row+"\n", times)
	}
	return counted, repeated
}

// numbersIn writes a report with its numbers rounded, and without what tells how the file was read.
func numbersIn(t *testing.T, r *report.JSON) string {
	t.Helper()
	r.Counts, r.Weight, r.Warnings = "", "", nil
	text, err := report.Marshal(r, jsontext.WithIndent(" "))
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`\d\.\d{6,}`).ReplaceAllStringFunc(string(text), func(number string) string {
		x, _ := strconv.ParseFloat(number, 64)
		return fmt.Sprintf("%.7g", x)
	})
}

func wantSameLines(t *testing.T, what, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s: line %d is %s, want %s, after %q", what, i, gotLines[i], wantLines[i], gotLines[max(0, i-6):i])
		}
	}
}

func TestCountsCombineWithEveryToolAsRepeatedRowsDo(t *testing.T) {
	t.Parallel()
	const tools = "&amount=price&slice=site&group=site&weak_spots=true&best=min_precision&target=0.8&tune=split%3Dval&bootstrap=20"
	for task := range tasks {
		counted, repeated := countedAndRepeated(task, 1)
		countedBefore, repeatedBefore := countedAndRepeated(task, 2)
		got := enginetest.Evaluate(t, counted, countedBefore, "counts=n&task="+task+tools)
		want := enginetest.Evaluate(t, repeated, repeatedBefore, "task="+task+tools)
		if got.Baseline == nil || got.Bootstrap.Reached == 0 || got.WeakSpots.Spots[0].Where[0] != "site=east" {
			t.Errorf("%s: %+v", task, got)
		}
		wantSameLines(t, task, numbersIn(t, got), numbersIn(t, want))
	}
}

func TestWholeWeightsGiveTheValuesOfRepeatedRows(t *testing.T) {
	t.Parallel()
	for task := range tasks {
		counted, repeated := countedAndRepeated(task, 3)
		results := func(file, options string) *analysis.Results {
			options += "&amount=price&best=min_precision&target=0.8&tune=split%3Dval&task=" + task
			return enginetest.Report(t, enginetest.Open(t, enginetest.Read(t, file, options), nil, options)).Results
		}
		got, want := results(counted, "weight=n"), results(repeated, "")
		sameHeadline := math.Abs(float64(got.Headline.Value-want.Headline.Value)) < 1e-12
		if !sameHeadline || got.Overall().Counts != want.Overall().Counts || *got.Overall().Amounts != *want.Overall().Amounts {
			t.Errorf("%s: %v and %+v, want %v and %+v", task, got.Headline.Value, got.Overall(), want.Headline.Value, want.Overall())
		}
	}
}

func TestAmountsOfManyClassesByHand(t *testing.T) {
	t.Parallel()
	const file = "label,p_a,p_b,p_c,price,w\na,.8,.1,.1,10,1\na,.1,.8,.1,20,2\nb,.1,.8,.1,5,1\nc,.8,.1,.1,7,3\na,.2,.7,.1,1,1\n"
	got := enginetest.Evaluate(t, file, "", "task=multiclass&amount=price&weight=w").MultiClass
	if sums, weights := fmt.Sprint(got.Amounts), fmt.Sprint(got.Matrix); sums != "[[10 41 0] [0 5 0] [21 0 0]]" ||
		weights != "[[1 3 0] [0 1 0] [3 0 0]]" {
		t.Errorf("amounts %s, matrix %s", sums, weights)
	}
}
