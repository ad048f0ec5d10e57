package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

// derive saves a file with some options, and applies a choice to it.
func derive(t *testing.T, file, saved, choice string) (*dataset.Dataset, error) {
	t.Helper()
	return dataset.Derive(t.Context(), enginetest.Read(t, file, saved), param.Parse(query.Read(choice), param.Choose).Choice)
}

// describe writes each model's positives and negatives, or the code of the problem.
func describe(d *dataset.Dataset, err error) string {
	if err != nil {
		return string(problem.From(err).Code)
	}
	var models []string
	for _, m := range d.Samples {
		scores := m.ByClass(m.Scores)
		models = append(models, fmt.Sprint(m.Name, scores[dataset.Positive], scores[dataset.Negative]))
	}
	return strings.Join(models, ", ")
}

func TestAChoiceGivesEachModelItsRows(t *testing.T) {
	t.Parallel()
	const file = "y,a,b,site,w\n1,9,8,n,1\n0,2,,n,2\n1,6,5,s,0\n0,4,3,s,1\n,7,7,s,1\n0,1,2,e,1\n"
	for choice, want := range map[string]string{
		"":                        "a[9 6] [4 1], b[8 5] [3 2]",
		"missing=each":            "a[9 6] [2 4 1], b[8 5] [3 2]",
		"score=a":                 "a[9 6] [2 4 1]",
		"score=a&positive=0":      "a[2 4 1] [9 6]",
		"score=a&where=site%3Ds":  "a[6] [4]",
		"score=a&counts=w":        "a[9] [2 4 1]",
		"score=a&where=site%3De":  "one_class",
		"where=site%3Ds&weight=w": "one_class",
		"label=site":              "choose_positive",
		"score=y":                 "choose_score",
		"score=nothing":           "no_such_column",
		"weight=w&counts=w":       "bad_parameter",
	} {
		if got := describe(derive(t, file, "label=y&score=a&score=b", choice)); got != want {
			t.Errorf("%q gives %s, want %s", choice, got, want)
		}
	}
}

func TestEveryRowIsUsedSkippedOrFiltered(t *testing.T) {
	t.Parallel()
	const file = "label,score,site,n\n1,0.9,n,3\n0,,n,2\n,0.6,n,5\n0,0.4,n,1\n0,0.1,s,7\n"
	for choice, want := range map[string][3]int{"": {3, 2, 0}, "where=site%3Dn": {2, 2, 1}, "where=site%3Dn&counts=n": {4, 7, 7}} {
		d, err := derive(t, file, "", choice)
		if got := [3]int{d.Rows(), d.Skipped, d.Filtered}; err != nil || got != want || d.FileRows() != want[0]+want[1]+want[2] {
			t.Errorf("%q gives %v of %d, %v; want %v", choice, got, d.FileRows(), err, want)
		}
	}
}

func TestStackedModelsArePairedOnlyByAnIDThatMatches(t *testing.T) {
	t.Parallel()
	const first = "id,model,label,score\nx,a,1,9\ny,a,1,7\nz,a,0,2\n"
	for _, c := range []struct {
		second, want string
		isPaired     bool
	}{
		{"z,b,0,3\ny,b,1,6\nx,b,1,8\n", "a[9 7] [2], b[8 6] [3]", true},
		{"z,b,0,3\ny,b,1,6\nw,b,1,8\n", "a[9 7] [2], b[6 8] [3]", false},
		{"z,b,1,3\ny,b,0,6\nx,b,1,8\n", "a[9 7] [2], b[3 8] [6]", false},
	} {
		d, err := derive(t, first+c.second, "model_column=model", "")
		if got := describe(d, err); got != c.want || d.Paired != c.isPaired {
			t.Errorf("%q gives %s, paired %t", c.second, got, d.Paired)
		}
	}
}

func TestManyClassesRankByConfidenceAndCountARightPredictionAsPositive(t *testing.T) {
	t.Parallel()
	const file = "label,p_a,p_b,p_c\na,.7,.2,.1\nb,.5,.3,.2\nc,.1,.1,.8\nb,.4,.4,.2\n"
	d, err := derive(t, file, "task=multiclass", "")
	if got := describe(d, err); got != "confidence[0.7 0.8] [0.5 0.4]" || !slices.Equal(d.Predictions.Predicted, []int16{0, 0, 2, 0}) {
		t.Errorf("got %s, predicting %v", got, d.Predictions.Predicted)
	}
	if got := describe(derive(t, file, "task=multiclass", "positive=b")); got != "p_b[0.3 0.4] [0.2 0.1]" {
		t.Errorf("one against the rest gives %s", got)
	}
}
