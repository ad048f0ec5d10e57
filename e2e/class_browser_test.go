//go:build browser

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// tabTo presses Tab until the focus is on this element, and then these keys.
func (b *tab) tabTo(selector, keys string) {
	b.t.Helper()
	b.waitFor(selector)
	for range 80 {
		if eval[bool](b, `document.activeElement === find(%q)`, selector) {
			b.press(keys)
			return
		}
		b.press(kb.Tab)
	}
	b.t.Fatalf("the keyboard does not reach %s", selector)
}

func (b *tab) wantToFitThePhone() {
	b.t.Helper()
	if over := eval[int](b, `document.documentElement.scrollWidth - 375`); over > 0 {
		b.t.Errorf("%s is %d px too wide", b.address(), over)
	}
}

var wordsIn = map[string]struct{ reject, done, slip, score string }{
	"en": {"Reject H₀", "Done", "That is recall", "2 of 2"},
	"zh": {"拒绝 H₀", "已学完", "召回率", "2"},
}

func TestALessonIsWorkedByKeyboardOnAPhoneInEachLanguage_Long(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for lang, words := range wordsIn {
		b := newPhone(t).open(s.url + "/learn/errors?" + fixedExercises + "&lang=" + lang)
		steps := eval[[]string](b, `[...document.querySelectorAll(".step")].map((step) => step.id)`)
		for i, step := range steps {
			b.waitFor("#" + step + "[data-current]")
			b.until(
				`find(".outline [aria-current=step]").hash === "#%s" && [...document.querySelectorAll(".step")].filter((e) => e.checkVisibility()).length === 1`,
				step)
			if eval[bool](b, `!!find("[data-current] .guess")`) {
				b.until(`!find("[data-current] .pinned, [data-current] .figure > *").checkVisibility({visibilityProperty: true})`)
				b.tabTo("[data-current] [data-guess=true]", kb.Enter)
				b.until(`find("[data-current] [data-after=true]").checkVisibility()`)
			}
			switch step {
			case "p-value":
				b.tabTo("#toss .handle", kb.ArrowRight)
				b.until(`find("#toss .verdict strong").textContent === %q`, words.reject)
				eval[any](b, `find("#p-value .reveal > :last-child").scrollIntoView({block: "end", behavior: "instant"}); 0`)
				b.wantInView("#toss .handle", "#p-value .reveal > :last-child")
			case "exercises-2":
				n := numbersIn(b.text("#exercise4-prompt")) // biased, fair, and the rejected of each
				b.tabTo("[name=exercise4]", fmt.Sprintf("%v/%v\r", n[0]-n[2], n[0]))
				b.waitFor("#exercise4 .good")
			}
			b.wantToFitThePhone()
			b.wantAccessible()
			if i+1 < len(steps) {
				b.tabTo(".turn [rel=next]", kb.Enter)
			}
		}
		b.tabTo("#further .primary", kb.Enter)
		b.until(`find("#bench") && document.documentElement.lang.startsWith(%q)`, lang)
		b.open(s.url + "/learn?lang=" + lang).waitFor("[data-progress-of=errors] >> " + words.done)
	}
}

func TestAProblemSetIsWorkedByKeyboardOnAPhoneInEachLanguage(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for lang, words := range wordsIn {
		b := newPhone(t).open(s.url + "/homework?lang=" + lang)
		b.tabTo("[value=precision-recall]", " ")
		b.tabTo("[name=seed]", kb.Enter)
		b.waitFor("#students-link")
		teacher := b.address().String()
		b.open(b.text("#students-link")).tabTo("#student", "2024017\r")
		melons, camera := numbersIn(b.text("#answer1-prompt")), numbersIn(b.text("#answer2-prompt"))
		b.tabTo("#answer1", fmt.Sprintf("%v/%v\r", melons[3], melons[1]))
		b.waitFor("#problem1 .bad >> " + words.slip)
		b.wantAccessible()
		b.tabTo("#answer1", strings.Repeat(kb.Backspace, 8)+fmt.Sprintf("%.1f%%", 100*melons[3]/melons[2]))
		b.tabTo("#answer2", fmt.Sprintf("%.2f\r", camera[0]/(camera[0]+camera[2])))
		b.until(`document.querySelectorAll(".notice.good").length === 2 && !location.href.includes("2024017")`)
		b.waitFor("#score >> " + words.score)
		b.wantToFitThePhone()
		prompt := b.text("#answer1-prompt")
		b.open(teacher).tabTo("#students", "2024017")
		b.tabTo("#roster .primary", kb.Enter)
		b.waitFor(".handout li:has(.worked-answer) >> " + prompt)
	}
}

func TestEveryStepIsAccessible_Long(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	for i, lesson := range lessonRoutes {
		b.prefer([]string{"light", "dark"}[i%2])
		b.open(s.url + lesson + "?" + fixedExercises)
		for _, figure := range eval[[]string](b, `[...document.querySelectorAll(".figure, #exercise1")].map((e) => e.id)`) {
			b.turnTo(figure)
			b.wantAccessible()
		}
	}
}

func TestALinkWithAFiguresNumbersOpensAtThatFigure(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.open(s.url + "/learn/errors?p1=0.7")
	b.until(`find("#power .canvas svg")?.checkVisibility({visibilityProperty: true}) && find("#power >> 0.9790")`)
	b.click("a[hreflang]")
	b.until(`document.documentElement.lang.startsWith("zh") && find("[data-current] #power >> 0.9790")`)
}

func TestAFigureFillsTheScreenInLargeTypeAndStillDrags(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t)
	b.resize(1920, 1080)
	b.open(s.url + "/learn/errors#toss")
	const size = `find("#toss .verdict strong").getClientRects()[0].height`
	usual := eval[float64](b, size)
	b.click("#toss [data-project]")
	b.until(`document.fullscreenElement?.id === "toss" && %s > 1.2 * %v`, size, usual)
	b.drag("#toss .handle", "#toss .area", 0.5, 0.5)
	b.waitFor("#toss .verdict >> 50 heads")
}
