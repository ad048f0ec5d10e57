package lessons

import (
	"math"
	"testing"
)

func TestTheIntervalsShowWhatTheProseSays(t *testing.T) {
	t.Parallel()
	// The two bells are 0.16 apart with spreads of 0.14, which gives Φ(0.16 / (0.14 √2)), but for their cut tails.
	if want := math.Erfc(-0.16/0.14/2) / 2; math.Abs(trueAUC()-want) > 0.002 {
		t.Errorf("the true AUC is %v, not %v", trueAUC(), want)
	}
	for _, c := range []struct {
		what                      string
		studies, patients, copies int
		knowsPatients             bool
		fewest, most              int
	}{
		{"the first picture, which must have a miss", firstStudies, usualPatients, 1, false, 18, 19},
		{"many studies", mostStudies, usualPatients, 1, false, 185, 196},
		{"four times the patients", mostStudies, 4 * usualPatients, 1, false, 185, 196},
		{"copied rows", 100, usualPatients, usualCopies, false, 35, 49},
		{"copied rows, in clusters", 100, usualPatients, usualCopies, true, 92, 98},
	} {
		if got := caught(studies(c.studies, c.patients, c.copies, c.knowsPatients)); got < c.fewest || got > c.most {
			t.Errorf("%s: %d of %d are caught", c.what, got, c.studies)
		}
	}
}
