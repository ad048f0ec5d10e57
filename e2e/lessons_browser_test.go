//go:build browser

package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// turnTo shows the step that has this element, and any figure that waits for a guess.
func (b *tab) turnTo(id string) {
	b.t.Helper()
	eval[string](b, `location.hash = %q`, id)
	b.until(`document.getElementById(%q).checkVisibility()`, id)
}

func TestEveryFigureWorksAndKeepsItsStateInTheLink_Long(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	type use struct {
		figure string
		work   func()
		shows  string
	}
	click := func(text string) func() { return func() { b.click("button >> " + text) } }
	slideToEnd := func(param string) func() {
		return func() { b.drag("[data-param="+param+"][type=range]", "[data-param="+param+"][type=range]", 1, 0.5) }
	}
	for lesson, uses := range map[string][]use{
		"confusion-matrix": {{"counts", func() { b.fill("[name=tp]", "118") }, "0.910"}, {"rare", slideToEnd("ill"), "finds 4,500 of the 5,000"}},
		"precision-recall": {
			{"melons", func() {
				b.click("button >> Let the model")
				b.waitFor("#melons >> Picked 4")
				b.click(".cart > :nth-child(2)")
			}, "3 good (TP), 2 unripe"},
			{"gifts", slideToEnd("guesses"), "You named 10"},
			{"trade", func() { b.drag("#trade .handle", "#trade .area", -0.02, 0.5) }, "Flags 1,000 of 1,000"},
		},
		"f-score": {{"means", slideToEnd("recall"), "0.995"}, {"best", click("Police"), "F-beta (β=2)"}},
		"roc":     {{"radar", click("Aircraft!"), "Blip 2 of 20"}, {"sweep", click("Sweep from"), "FPR 1.000 and TPR 1.000"}},
		"auc": {
			{"pairs", click("Draw 1,000"), "1,001"}, {"steps", slideToEnd("step"), "0.780"},
			{"crossing", func() { b.drag("#crossing-line", "#crossing .area", 0.6, 0.5) }, "Model B catches more"},
			{"rare", func() { b.fill("[name=share]", "1%") }, "0.0395"},
		},
		// Dog: 184 of 18 + 184 + 50. With 400 foxes, 180 + 184 + 120 of 800 are right.
		"many-classes": {{"rest", click("Dog"), "0.730"}, {"averages", slideToEnd("foxes"), "0.605"}},
		// 0.3 × 0.9 / (0.3 × 0.9 + 0.7 × 0.09), and 1 − 0.95⁴⁰.
		"base-rates": {
			{"people", func() { b.fill("[name=ill]", "30%") }, "81%"}, {"prevalence", func() { b.fill("[name=share]", "0.5") }, "0.909"},
			{"again", func() { b.fill("[name=alarms]", "3") }, "= 0.910."},
		},
		"how-sure": {
			{"catch", func() { b.click("#catch button[value='studies=40']") }, "of 40"},
			{"copied", func() { b.fill("[name=copies]", "1") }, "95 of 100"},
			{"counted", func() { b.click("#counted button[value='clustered=true']") }, "96 of 100"},
		},
		"many-tests": {
			{"twenty", slideToEnd("coins"), "0.871"}, {"holm", slideToEnd("biased"), "of 10."},
			{"noise", func() { b.fill("[name=threshold]", "9") }, "0.500"},
		},
		"errors": {
			{"toss", func() { b.click("#toss .handle"); b.press(kb.ArrowRight) }, "Reject H₀"},
			{"power", func() { b.fill("[name=p1]", "0.7") }, "0.9790"},
			{"trade", func() { b.drag("#trade .marker", "#trade-curve .area", 0.035, 0.54) }, "0.0352"},
			{"size", func() { b.click("#size .handle"); b.press(kb.End) }, "0.0463"},
			{"experiments", func() { b.fill("[name=biased]", "0") }, "1.000"},
		},
	} {
		b.open(s.url + "/learn/" + lesson)
		if figures := eval[int](b, `document.querySelectorAll(".figure").length`); figures != len(uses) {
			t.Errorf("%s has %d figures, and %d are tried", lesson, figures, len(uses))
		}
		for _, u := range uses {
			if eval[bool](b, `!!find(%q)`, "#"+u.figure+" >> "+u.shows) {
				t.Errorf("%s shows %q before it is worked", u.figure, u.shows)
			}
			b.turnTo(u.figure)
			u.work()
			b.waitFor("#" + u.figure + " >> " + u.shows)
		}
		b.until(`location.search.slice(1) === find("#%s-state").value`, uses[len(uses)-1].figure)
		b.reload()
		for _, u := range uses {
			b.waitFor("#" + u.figure + " >> " + u.shows)
		}
	}
	b.open(s.url+"/learn/glossary").fill("[name=q]", "sensitivity")
	b.until(`document.querySelectorAll(".term").length === 1 && find("#recall")`)
}

func TestExercisesExplainAWrongAnswerAndAcceptARightOne(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/learn/precision-recall?" + fixedExercises + "#exercises")
	prompt := b.text("#exercise1-prompt")
	numbers := regexp.MustCompile(`\d+`).FindAllString(prompt, -1) // melons, good, picked, good among the picked
	b.fill("[name=exercise1]", numbers[3]+"/"+numbers[1])
	b.press(kb.Enter)
	b.waitFor("#exercise1 .bad >> That is recall: you divided by the real positives")
	b.click("#exercise1 summary")
	b.wantAccessible()
	b.fill("[name=exercise1]", fmt.Sprintf("%.1f%%", 100*must(strconv.ParseFloat(numbers[3], 64))/must(strconv.ParseFloat(numbers[2], 64))))
	b.click("#exercise1 button >> Check")
	b.waitFor("#exercise1 .good")
	b.click("#exercise1 button >> New numbers")
	b.until(`find("#exercise1-prompt").textContent !== %q && !find("[name=exercise1]").value && !find("#exercise1 .good")`, prompt)

	b.turnTo("exercise3")
	b.click("#exercise3 button >> Check")
	b.waitFor("#exercise3 .bad >> Recall is only 0%")
	threshold := regexp.MustCompile(`threshold of ([\d.]+) `).FindStringSubmatch(b.text("#exercise3 details"))[1]
	b.drag("#exercise3 .handle", "#exercise3 .area", must(strconv.ParseFloat(threshold, 64)), 0.5)
	b.click("#exercise3 button >> Check")
	b.waitFor("#exercise3 .good")

	b.click("#exercise4 label >> TP / (TP + FN)")
	b.click("#exercise4 button >> Check")
	b.waitFor("#exercise4 .bad >> That is recall")
	b.click("#exercise4 label >> TP / (TP + FP)")
	b.click("#exercise4 button >> Check")
	b.waitFor("#exercise4 .good")
	if b.address().RawQuery != fixedExercises {
		t.Errorf("answers are in the link: %s", b.address())
	}
}
