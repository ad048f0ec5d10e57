//go:build browser

package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is a new browser's only page. Any console error fails the test, unless it
// was expected; under our Content-Security-Policy, a request to another host is one.
type tab struct {
	t        testing.TB
	ctx      context.Context
	expected []string
	// frame, unless 0, is where scripts run and selectors look; offset is its corner.
	frame  runtime.ExecutionContextID
	offset spot
}

type spot struct{ X, Y float64 }

func newTab(t testing.TB, expectedErrors ...string) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.WindowSize(1280, 800),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("hide-scrollbars", false),
		// Frames stay in the page's process, where this connection can look into them.
		chromedp.Flag("disable-site-isolation-trials", true),
		chromedp.Flag("disable-features", "Translate,IsolateSandboxedIframes"),
		// A name other than localhost makes a page what it is on an intranet: not secure.
		chromedp.Flag("host-resolver-rules", "MAP intranet.test 127.0.0.1"),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	if path := os.Getenv("ROCLAB_TEST_BROWSER"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 8*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	b := &tab{t: t, ctx: ctx, expected: expectedErrors}
	b.resize(1280, 800)
	b.prefer("light")

	console, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range console {
			bad := err == nil && (m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleException)
			if bad && !slices.ContainsFunc(b.expected, func(text string) bool { return strings.Contains(m.Text+m.URL, text) }) {
				t.Errorf("console: %s (%s)", m.Text, m.URL)
			}
		}
	}()
	t.Cleanup(func() { stopTab(); stopBrowser(); stopClock(); <-heard })
	return b
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, actions...))
}

func send[P, R any](b *tab, command cdp.Command[P, R], parameters P) R {
	b.t.Helper()
	result, err := chromedp.Call(b.ctx, command, parameters)
	check(b.t, err)
	return result
}

func (b *tab) resize(width, height int64) { b.do(chromedp.EmulateViewport(width, height)) }

func (b *tab) prefer(scheme string) {
	send(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
}

func (b *tab) open(link string) *tab {
	b.t.Helper()
	b.frame, b.offset = 0, spot{}
	b.do(chromedp.Navigate(link))
	return b
}

// enterFrame moves into the page's first iframe.
func (b *tab) enterFrame() {
	b.frame, b.offset = 0, spot{}
	corner := b.spotIn("iframe", 0, 0)
	child := send(b, page.GetFrameTree, cdp.Empty{}).FrameTree.ChildFrames[0].Frame.ID
	b.frame, b.offset = send(b, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: child}).ExecutionContextID, corner
}

// find is document.querySelector, where "a >> text" also asks for that text.
const find = `const find = (q) => { const [css, text] = q.split(" >> ");
	return [...document.querySelectorAll(css)].find((e) => !text || e.textContent.includes(text)); };`

func try[T any](b *tab, script string, arguments ...any) (T, error) {
	inFrame := func(p *runtime.EvaluateParams) { p.ContextID = b.frame }
	return chromedp.Run(b.ctx, chromedp.Evaluate[T]("{"+find+fmt.Sprintf(script, arguments...)+"}", inFrame, chromedp.EvalAwaitPromise))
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
	at := eval[spot](b, `const e = find(%q); e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		({X: r.left + r.width * %v, Y: r.top + r.height * %v})`, selector, across, down)
	return spot{at.X + b.offset.X, at.Y + b.offset.Y}
}

func (b *tab) mouse(kind input.DispatchMouseEventType, at spot) {
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, Buttons: 1, ClickCount: 1}
	if kind == chromedp.MouseReleased {
		event.Buttons = 0
	}
	send(b, input.DispatchMouseEvent, event)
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

func (b *tab) swipe(from, to spot) {
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		send(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
	}
	touch("touchStart", &input.TouchPoint{X: from.X, Y: from.Y})
	for _, at := range between(from, to) {
		touch("touchMove", &input.TouchPoint{X: at.X, Y: at.Y})
	}
	touch("touchEnd")
}

func (b *tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.waitFor(selector)
	eval[bool](b, `const e = find(%q); e.focus(); e.select(); true`, selector)
	send(b, input.InsertText, input.InsertTextParams{Text: text})
}

func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.waitFor(selector + " option >> " + value)
	eval[bool](b, `const e = find(%q); e.selectedIndex = [...e.options].findIndex((o) => o.text === %q);
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true})); true`, selector, value)
}

func (b *tab) attach(name, path string) {
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name="+name+"]"), []string{must(filepath.Abs(path))}))
}

// copied presses a button, and returns what pasting then gives.
func (b *tab) copied(button string) string {
	b.t.Helper()
	b.click(button)
	b.waitFor("[data-copied]")
	eval[bool](b, `const box = document.createElement("textarea"); box.id = "pasted"; (find("dialog") ?? document.body).append(box); box.focus(); true`)
	send(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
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
	found := eval[[]string](b, `axe.run({iframes: false, preload: false, resultTypes: ["violations"]}).then((r) => r.violations.map((v) => v.id + ": " + v.nodes[0].html.slice(0, 200)))`)
	if eval[bool](b, `document.documentElement.scrollWidth > innerWidth`) {
		found = append(found, "it scrolls sideways")
	}
	if len(found) > 0 {
		b.t.Errorf("%s at %v px: %q", b.address(), eval[int](b, "innerWidth"), found)
	}
}

func writeFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
