//go:build browser

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// idle waits until every tap has been played and answered.
func (b *tab) idle() {
	b.t.Helper()
	b.until(`!find("[data-held]")`)
	b.settle()
}

// untilInView allows for a scroll that is under way.
func (b *tab) untilInView(selectors ...string) {
	b.t.Helper()
	b.until(`(({bottom}) => Math.floor(bottom) <= innerHeight)(find(%q).getBoundingClientRect())`, selectors[0])
	b.wantInView(selectors...)
}

// tapEachButton comes to each from above, so that it lies at the foot of the screen.
func (b *tab) tapEachButton(figure string) {
	b.t.Helper()
	const buttons = `[...document.querySelectorAll("#%s button[name=_set]:not(.cart > :nth-child(n+3))")]`
	for i := range eval[int](b, buttons+`.length`, figure) {
		if !eval[bool](b, `find("[data-tapped]")?.removeAttribute("data-tapped"); scrollTo({top: 0, behavior: "instant"});
			const button = `+buttons+`[%d]; button.toggleAttribute("data-tapped"); !button.matches(".chip[aria-pressed=true]")`, figure, i) {
			continue
		}
		state := b.text("#" + figure + "-state")
		b.click("[data-tapped]")
		b.until(`find("#%s-state").value !== %q`, figure, state)
		b.wantInView("#" + figure + " .pinned")
		for _, lost := range eval[[]string](b, `[...document.querySelectorAll("#%s [aria-live]")].filter((e) => {
			const {top, bottom} = e.getBoundingClientRect(); return top < 0 || Math.floor(bottom) > innerHeight; }).map((e) => e.textContent)`, figure) {
			b.t.Errorf("after button %d of %s, %q is out of view", i+1, figure, lost)
		}
	}
}

func TestEveryResultIsInViewOfItsTapOnASlowPhone_Long(t *testing.T) {
	t.Parallel()
	site := serve(t).farAway()
	for i, lesson := range lessonRoutes {
		t.Run(lesson, func(t *testing.T) {
			t.Parallel()
			b := newPhone(t).open(site + lesson + "?lang=" + []string{"en", "zh"}[i%3/2])
			for _, step := range eval[[]string](b, `[...document.querySelectorAll(".step:not(#further)")].map((step) => step.id)`) {
				b.waitFor("#" + step + "[data-current]")
				if eval[bool](b, `!!find("[data-current] .guess")`) {
					b.click("[data-current] [data-guess=false]")
					b.wantInView("[data-current] [data-after=false]", "[data-current] [aria-pressed=true][data-guess]", "[data-current] .pinned")
				}
				for _, figure := range eval[[]string](b, `[...document.querySelectorAll("[data-current] .figure")].map((e) => e.id)`) {
					b.tapEachButton(figure)
				}
				for _, exercise := range eval[[]string](b, `[...document.querySelectorAll("[data-current] .exercise")].map((e) => "#" + e.id)`) {
					b.click(exercise + " [data-default]")
					b.untilInView(exercise+" .notice", exercise+" [data-default]")
				}
				b.wantToFitThePhone()
				b.click(".turn [rel=next]")
			}
			b.waitFor("#further[data-current]")
		})
	}
}

func TestQuickTapsOnASlowLinkAllCount(t *testing.T) {
	t.Parallel()
	site, b := serve(t).farAway(), newPhone(t)
	taps := func(route string, selectors ...string) {
		b.open(site + route)
		for _, selector := range selectors {
			b.click(selector)
		}
		b.idle()
	}
	melon := func(n int) string { return fmt.Sprintf(".cart > :nth-child(%d)", n) }
	taps("/learn/precision-recall#melons", melon(1), melon(2), melon(3), melon(4), melon(5), melon(5))
	b.waitFor("#melons >> Picked 4: 2 good")
	const aircraft, bird = "#radar button >> Aircraft", "#radar button >> bird"
	taps("/learn/roc#radar", aircraft, bird, bird, aircraft)
	b.until(`find("#radar-state").value === "calls=abba"`)
	taps("/learn/roc?calls="+strings.Repeat("a", 19)+"#radar", aircraft, aircraft)
	b.waitFor("#radar >> Your watch is over")
	taps("/learn/auc#pairs", "#pairs button >> Draw 10", "#pairs button >> Draw 10", "#pairs button >> Draw 100")
	b.until(`find("#pairs-state").value === "drawn=121"`)
}

func TestALessonKeepsGuessesNumbersAndAnswers(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(_ *testing.T, s *server, b *tab) {
		b.open(s.url + "/learn/precision-recall#trade-off").click("#trade-off .guess .link")
		b.until(`document.activeElement.matches(".guess .link") && document.activeElement.checkVisibility({visibilityProperty: true})`)
		b.click("#trade-off [data-guess=true]")
		b.turnTo("exercise1")
		n := numbersIn(b.text("#exercise1-prompt"))
		answer := fmt.Sprintf("%v/(%[1]v+%v)", n[3], n[2]-n[3])
		b.fill("[name=exercise1]", answer)
		b.click("#exercise1 [data-default]")
		b.waitFor("#exercise1 .good")

		b.reload()
		b.until(`find("#exercise1 .good")?.checkVisibility() && find("[name=exercise1]").value === %q`, answer)
		b.waitFor("#trade-off[data-revealed] [data-guess=true][aria-pressed=true]")
		b.click("a[hreflang]")
		b.until(`document.documentElement.lang.startsWith("zh") && find("#exercise1 .good")?.checkVisibility()`)
		b.fill("[name=exercise1]", "0.01")
		b.until(`!find("#exercise1 .good").checkVisibility()`)

		b.open(s.url + "/learn").click("[data-forget-progress]")
		b.open(s.url + "/learn/precision-recall").settle()
		b.until(`!find("[data-revealed]") && !find("[name=exercise1]").value`)
	})
}

func TestHomeworkOutlivesReloadsAndMarksOnlyWhatIsThere(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, s *server, b *tab) {
		teacher, students := setHomework(s, "edition=2")
		b.open(s.url+students).fill("#student", "Sam O'Neil")
		b.click("#who button")
		answer := fmt.Sprintf("%.2f", solvers[0](numbersIn(b.text("#answer1-prompt"))))
		b.fill("#answer1", answer)
		b.click("#problem1 button")
		b.waitFor("#score >> 1 of 20")
		b.fill("#answer20", "0.123") // and not checked
		isAllThere := func() {
			t.Helper()
			b.until(`find("#answer1").value === %q && find("#answer20").value === "0.123" && find("#problem1 .good").checkVisibility()`, answer)
		}

		b.reload()
		isAllThere()
		b.click(".brand")
		b.waitFor("#bench")
		b.back()
		isAllThere()
		b.click("a[hreflang]")
		b.until(`document.documentElement.lang.startsWith("zh")`)
		isAllThere()

		b.click("#not-you")
		b.fill("#student", "Ana")
		b.click("#who button")
		b.until(`find("#answer1").value === ""`)
		b.click("#not-you")
		b.fill("#student", "sam o’neil")
		b.click("#who button")
		isAllThere()

		b.fill("#answer1", "0.01")
		b.until(`!find("#problem1 .good").checkVisibility() && !find("#score").checkVisibility({visibilityProperty: true})`)
		b.click("#problem1 button")
		b.until(`find("#problem1 .bad").checkVisibility() && find("#score").checkVisibility({visibilityProperty: true})`)

		b.open(s.url+teacher).fill("#students", "García")
		b.reload()
		b.until(`find("#students").value === "García"`)
		b.click("#roster .primary")
		b.waitFor(".handout")
		b.click(".languages button")
		b.until(`document.documentElement.lang.startsWith("zh") && document.querySelectorAll(".handout").length === 1 && find(".student >> García")`)
	})
}
