//go:build browser

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is a new browser's only page. Any console error fails the test, unless it
// was expected; under our Content-Security-Policy, a request to another host is one.
type tab struct {
	driver
	t        testing.TB
	ctx      context.Context
	expected []string
	// frame, unless 0, is where scripts run and selectors look; offset is its corner.
	frame  runtime.ExecutionContextID
	offset spot
}

// driver is what a test of the main flows needs from a browser.
type driver interface {
	navigate(link string)
	refresh()
	resize(width, height int64)
	evaluate(script string) (json.RawMessage, error)
	mouse(kind input.DispatchMouseEventType, at spot)
	press(keys string)
	insert(text string)
	paste()
	attach(name, path string)
}

// inEachBrowser runs a test in Chromium and in Firefox, each with a server of its own.
func inEachBrowser(t *testing.T, test func(t *testing.T, s *server, b *tab), expectedErrors ...string) {
	t.Run("Chromium", func(t *testing.T) {
		t.Parallel()
		test(t, serve(t), newTab(t, expectedErrors...))
	})
	t.Run("Firefox", func(t *testing.T) {
		t.Parallel()
		test(t, serve(t), newFirefoxTab(t, expectedErrors...))
	})
}

func (b *tab) complain(consoleError string) {
	if !slices.ContainsFunc(b.expected, func(text string) bool { return strings.Contains(consoleError, text) }) {
		b.t.Errorf("console: %s", consoleError)
	}
}

type spot struct{ X, Y float64 }

func (b *tab) open(link string) *tab {
	b.t.Helper()
	b.replacePage(func() { b.navigate(link) })
	return b
}

func (b *tab) reload() {
	b.t.Helper()
	b.replacePage(b.refresh)
}

// replacePage waits for the new document by itself. The drivers' own waits end early if the old page
// changes its address meanwhile, as ours does up to 350 ms after a click. Between the two there may be a blank page.
func (b *tab) replacePage(leave func()) {
	b.t.Helper()
	b.frame, b.offset = 0, spot{}
	b.until(`(onhashchange = () => window.isOldPage = false, window.isOldPage = true)`)
	leave()
	b.until(`!window.isOldPage && location.protocol !== "about:" && document.readyState === "complete"`)
}

// find is document.querySelector, where "a >> text" also asks for that text.
const find = `const find = (q) => { const [css, text] = q.split(" >> ");
	return [...document.querySelectorAll(css)].find((e) => !text || e.textContent.includes(text)); };`

func try[T any](b *tab, script string, arguments ...any) (value T, err error) {
	text, err := b.evaluate("{" + find + fmt.Sprintf(script, arguments...) + "}")
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	return value, err
}

func eval[T any](b *tab, script string, arguments ...any) T {
	b.t.Helper()
	value, err := try[T](b, script, arguments...)
	check(b.t, err)
	return value
}

func (b *tab) until(script string, arguments ...any) {
	b.t.Helper()
	eventually(b.t, fmt.Sprintf(script, arguments...), func() bool {
		holds, _ := try[bool](b, "Boolean("+script+")", arguments...) // it fails while a page loads
		return holds
	})
}

func (b *tab) waitFor(selector string) {
	b.t.Helper()
	b.until(`document.readyState === "complete" && find(%q)`, selector)
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	b.waitFor(selector)
	return eval[string](b, `const e = find(%q); e.value ?? e.textContent`, selector)
}

// wantMetrics waits for key, value, key, value …
func (b *tab) wantMetrics(pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.until(`find("[data-metric=%s]").textContent === %q`, pairs[i], pairs[i+1])
	}
}

// spotIn returns the place that is these shares across and down an element.
func (b *tab) spotIn(selector string, across, down float64) spot {
	b.t.Helper()
	b.waitFor(selector)
	at := eval[spot](b, `const e = find(%q); e.scrollIntoView({block: "nearest", behavior: "instant"}); const r = e.getBoundingClientRect();
		({X: r.left + r.width * %v, Y: r.top + r.height * %v})`, selector, across, down)
	return spot{at.X + b.offset.X, at.Y + b.offset.Y}
}

func (b *tab) click(selector string) {
	b.t.Helper()
	at := b.spotIn(selector, 0.5, 0.5)
	b.mouse(chromedp.MousePressed, at)
	b.mouse(chromedp.MouseReleased, at)
}

func between(from, to spot) (path []spot) {
	for step := 1.0; step <= 6; step++ {
		path = append(path, spot{from.X + (to.X-from.X)*step/6, from.Y + (to.Y-from.Y)*step/6})
	}
	return path
}

// drag takes hold of an element, and lets go at a place within another.
func (b *tab) drag(grip, within string, across, down float64) {
	b.t.Helper()
	b.spotIn(within, 0, 0)
	from, to := b.spotIn(grip, 0.5, 0.5), b.spotIn(within, across, down)
	b.mouse(chromedp.MousePressed, from)
	for _, at := range between(from, to) {
		b.mouse(chromedp.MouseMoved, at)
	}
	b.mouse(chromedp.MouseReleased, to)
}

func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.waitFor(selector)
	eval[bool](b, `const e = find(%q); e.focus(); e.select(); true`, selector)
	b.insert(text)
}

func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.waitFor(selector + " option >> " + value)
	eval[bool](b, `const e = find(%q); e.selectedIndex = [...e.options].findIndex((o) => o.text === %q);
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true})); true`, selector, value)
	b.until(`!find("#review[aria-busy]")`) // a new preview moves whatever is to be clicked next
}

// copied presses a button, and returns what pasting then gives.
func (b *tab) copied(button string) string {
	b.t.Helper()
	b.click(button)
	return b.clipboard()
}

func (b *tab) clipboard() string {
	b.t.Helper()
	b.waitFor("[data-copied]")
	eval[bool](b,
		`const box = document.createElement("textarea"); box.id = "pasted"; (find("dialog") ?? document.body).append(box); box.focus(); true`)
	b.paste()
	b.until(`find("#pasted").value`)
	return eval[string](b, `const box = find("#pasted"); box.remove(); find("[data-copied]")?.removeAttribute("data-copied"); box.value`)
}

func (b *tab) address() *url.URL { return must(url.Parse(eval[string](b, `location.href`))) }

// wantAccessible runs axe-core, and checks that nothing overflows sideways.
func (b *tab) wantAccessible() {
	b.t.Helper()
	if !eval[bool](b, `"axe" in window`) {
		axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
		if err != nil {
			b.t.Fatalf("%v: run make test, which installs it", err)
		}
		eval[bool](b, "%s; true", axe)
	}
	found := eval[[]string](b,
		`axe.run({iframes: false, preload: false, resultTypes: ["violations"]}).then((r) => r.violations.map((v) => v.id + ": " + v.nodes[0].html.slice(0, 200)))`)
	if eval[bool](b, `document.documentElement.scrollWidth > innerWidth`) {
		found = append(found, "it scrolls sideways")
	}
	if len(found) > 0 {
		b.t.Errorf("%s at %v px: %q", b.address(), eval[int](b, "innerWidth"), found)
	}
}
