package query

import (
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLinksAreReadAsWikisLeaveThem(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		"a=1&amp;b=2": "a=1&b=2", "target=5%&x=a;b": "target=5%25&x=a%3Bb", "a=1&&=2&a=3": "a=1&a=3", "where=n%3E=5+x": "where=n%3E%3D5+x",
		"a=%ff": "a=%EF%BF%BD",
	} {
		if got := Parse(raw).Encode(); got != want {
			t.Errorf("%s gives %s, want %s", raw, got, want)
		}
	}
}

func TestAButtonLiesOverControlsAndThoseOverTheState(t *testing.T) {
	t.Parallel()
	q := Read(Encode(StateField, "a=1&b=1&c=1&d=1&e=1", "b", "2", "c", "2", "d", "", SetField, "c=3&e="))
	if got := q.Accepted(); got != "a=1&b=2&c=3" || !q.Submitted() {
		t.Error(got)
	}
}

func TestAMistypedNumberIsBlamedAndLeavesTheOldOne(t *testing.T) {
	t.Parallel()
	q := Read(Encode(StateField, "rate=0.25&n=7", "rate", "95", "n", "1,000", "on", "maybe"))
	if rate, n := q.Float("rate", 0.5, Unit), q.Int("n", 1, 1, 1000); rate != 0.25 || n != 1000 || q.Bool("on") {
		t.Errorf("got %v and %v", rate, n)
	}
	if p := q.Claim("rate"); p == nil || !strings.Contains(p.Error(), "write 95%") {
		t.Errorf("got %v", p)
	}
	if left := q.Unclaimed(); len(left) != 1 || left[0].Parameter != "on" || q.Accepted() != "n=1%2C000&rate=0.25" {
		t.Errorf("left %v, and accepted %s", left, q.Accepted())
	}
}

func TestABoxMayBeEmptiedOnlyIfThatMeansNone(t *testing.T) {
	t.Parallel()
	q := Read(Encode(StateField, "beta=0.3&share=0.1", "beta", "", "share", ""))
	if beta, share := q.Float("beta", 0.5, Unit), q.Float("share", 0, OpenUnit); beta != 0.3 || q.Problem("beta") == nil || share != 0 ||
		q.Problem("share") != nil {
		t.Errorf("got %v and %v, with %v", beta, share, q.Err())
	}
}

func TestTheLastOfARepeatedParameterWins(t *testing.T) {
	t.Parallel()
	q := Read("axis=log&axis=+RANK&seed=18446744073709551616")
	if got := Choice(q, "axis", "linear", "log", "rank"); got != "rank" || q.Err() != nil {
		t.Errorf("got %s, %v", got, q.Err())
	}
	if seed, given := q.Seed("seed", 3); seed != 3 || given || q.Err() == nil {
		t.Errorf("2⁶⁴ gives the seed %d", seed)
	}
}

func TestANameIsFoundBeforeItsCaseOrANumber(t *testing.T) {
	t.Parallel()
	names := []string{"Score", "score", "1"}
	for wanted, want := range map[string]int{"score": 1, " SCORE ": 0, "1": 2, "2": 1, "4": -1, "0": -1, "other": -1} {
		if got, found := Find(names, wanted); found != (want >= 0) || found && got != want {
			t.Errorf("%q gives %d, %v", wanted, got, found)
		}
	}
}

func FuzzParseAgreesWithTheStandardLibrary(f *testing.F) {
	f.Add("a=1&b=%20+&a=")
	f.Add("_state=a%3D1&_set=a%3D&%=%zz")
	f.Fuzz(func(t *testing.T, raw string) {
		if accepted := Read(raw).Accepted(); Parse(accepted).Encode() != accepted {
			t.Errorf("%q does not survive a round trip", accepted)
		}
		want, err := url.ParseQuery(raw)
		plain, _ := url.QueryUnescape(raw)
		want.Del("")
		if err == nil && utf8.ValidString(plain) && Parse(raw).Encode() != want.Encode() {
			t.Errorf("%q gives %v, want %v", raw, Parse(raw), want)
		}
	})
}
