package roles_test

import (
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
)

// guess names the label and the scores that are taken from a file, or gives the code of the question.
func guess(t *testing.T, file string) string {
	upload, err := intake.Read(t.Context(), strings.NewReader(file), intake.Options{})
	if err != nil {
		return string(problem.From(err).Code)
	}
	chosen, header := upload.Roles, upload.Table
	names := header.Name(chosen.Label) + ":"
	for _, position := range chosen.Scores {
		names += " " + header.Name(position)
	}
	return names
}

func TestTheGuessTakesWhatIsPlainAndAsksAboutTheRest(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ why, file, want string }{
		{"names", "id,y_true,y_score,age\n1,1,.9,30\n2,0,.2,41\n3,0,.4,52\n", "y_true: y_score"},
		{"the stronger name", "label,true_label,score\n1,1,.9\n1,0,.6\n0,0,.4\n", "true_label: score"},
		{"no names", "sick,crp,alb\n1,9.5,3.1\n0,2.5,4.2\n0,4.5,4.4\n", "sick: crp alb"},
		{"scores beside verdicts", "label,pred,prob\n1,1,.9\n0,0,.2\n0,1,.6\n", "label: prob"},
		{"a probability for each class", "label,p0,p1\n1,.1,.9\n0,.8,.2\n0,.4,.6\n", "label: p1"},
		{"two that could be the label", "sick,smokes,score\n1,0,.9\n0,1,.2\n0,0,.4\n", "choose_label"},
		{"a prediction is never the label", "pred,score\n1,.9\n0,.2\n0,.4\n", "choose_label"},
		{"only an id", "id,label\n1,1\n2,0\n3,0\n", "choose_score"},
	} {
		if got := guess(t, c.file); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestAChoiceIsLaidOverTheSavedRoles(t *testing.T) {
	t.Parallel()
	saved := enginetest.Read(t, "y,other,score,w,n\nyes,1,.9,2,1\nno,0,.2,1,3\n", "label=y&positive=yes&weight=w")
	with := func(choice param.Choice) roles.Roles {
		r, err := saved.Roles.With(saved.Table, choice)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	if r := with(param.Choice{}); r.Label != 1 || r.Weight != 4 || r.Positive != "yes" {
		t.Errorf("no choice gives %+v", r)
	}
	if r := with(param.Choice{Label: "other"}); r.Label != 2 || r.Positive != "" {
		t.Errorf("another label keeps the old positive: %+v", r)
	}
	if r := with(param.Choice{Counts: "n"}); r.Counts != 5 || r.Weight != 0 {
		t.Errorf("counts do not take the weight's place: %+v", r)
	}
	if r := with(param.Choice{Weight: param.None}); r.Weight != 0 {
		t.Errorf("none leaves the weight: %+v", r)
	}
}
