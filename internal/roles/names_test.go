package roles

import (
	"strings"
	"testing"
)

func TestANameSplitsIntoItsWords(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"y_true": "y true", "predictedProbability": "predicted probability", ".pred_cat": "pred cat", "Vérité": "verite", "p1": "p 1",
	} {
		if got := strings.Join(words(name), " "); got != want {
			t.Errorf("%s has the words %q, want %q", name, got, want)
		}
	}
}

func TestLabelsThatAreSpelledDifferentlyAreOne(t *testing.T) {
	t.Parallel()
	for _, same := range [][]string{{"1", "1.0", "+1", "'1", "1,0"}, {"Yes", "YES", "yes"}} {
		for _, label := range same {
			if Canonical(label) != Canonical(same[0]) {
				t.Errorf("%q is not %q", label, same[0])
			}
		}
	}
}

func TestLabelsNeedNoQuestionOnlyIfTheyArePlainOrNegated(t *testing.T) {
	t.Parallel()
	for texts, want := range map[string]string{
		"0|1": "plain", "no|yes": "plain", "-1|1": "plain", "阴性|阳性": "plain",
		"not fraud|fraud": "fraud", "spam|non-spam": "spam",
		"P|F": "", "1|2": "", "cat|dog": "",
	} {
		var labels Labels
		for text := range strings.SplitSeq(texts, "|") {
			labels.Add(text, 0)
		}
		got, _ := labels.Affirmed()
		if labels.Plain() {
			got = "plain"
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", texts, got, want)
		}
	}
}
