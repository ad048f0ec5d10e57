//go:build browser

package e2e

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// chromium drives a tab through the DevTools protocol, which can do more than a [driver] must.
type chromium struct{ b *tab }

// idleBrowsers are those that no test is using. A test has one to itself, with its clipboard and its focus.
var idleBrowsers = make(chan context.Context, 64)

func takeBrowser(t testing.TB) context.Context {
	select {
	case browser := <-idleBrowsers:
		return browser
	default:
	}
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
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	leftToStop <- stopBrowser
	browser, _ := chromedp.NewContext(allocator)
	check(t, chromedp.Do(browser))
	return browser
}

// newTab has storage and a cache of its own.
func newTab(t testing.TB, expectedErrors ...string) *tab {
	browser := takeBrowser(t)
	tabCtx, stopTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	ctx, stopClock := context.WithTimeout(tabCtx, 8*time.Minute)
	b := &tab{t: t, ctx: ctx, expected: expectedErrors}
	b.driver = chromium{b}
	b.resize(1280, 800)
	b.prefer("light")

	console, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range console {
			if err == nil && (m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleException) {
				b.complain(m.Text + " " + m.URL)
			}
		}
	}()
	t.Cleanup(func() {
		stopTab()
		stopClock()
		<-heard
		idleBrowsers <- browser
	})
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

func (c chromium) navigate(link string) { c.b.do(chromedp.Navigate(link)) }

func (c chromium) refresh() { c.b.do(chromedp.Reload()) }

func (c chromium) resize(width, height int64) { c.b.do(chromedp.EmulateViewport(width, height)) }

func (c chromium) evaluate(script string) (json.RawMessage, error) {
	inFrame := func(p *runtime.EvaluateParams) { p.ContextID = c.b.frame }
	return chromedp.Run(c.b.ctx, chromedp.Evaluate[json.RawMessage](script, inFrame, chromedp.EvalAwaitPromise))
}

func (c chromium) mouse(kind input.DispatchMouseEventType, at spot) {
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, Buttons: 1, ClickCount: 1}
	if kind == chromedp.MouseReleased {
		event.Buttons = 0
	}
	send(c.b, input.DispatchMouseEvent, event)
}

func (c chromium) press(keys string) { c.b.do(chromedp.KeyEvent(keys)) }

func (c chromium) insert(text string) {
	send(c.b, input.InsertText, input.InsertTextParams{Text: text})
}

func (c chromium) paste() {
	send(c.b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
}

// attach asks the page for the input. Chromedp's own queries use its copy of the document, which lags behind a navigation.
func (c chromium) attach(name, path string) {
	c.b.waitFor("[name=" + name + "]")
	box := send(c.b, runtime.Evaluate, runtime.EvaluateParams{Expression: `document.querySelector("[name=` + name + `]")`})
	send(c.b, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: box.Result.ObjectID, Files: []string{must(filepath.Abs(path))}})
}

// newPhone has a finger instead of a mouse.
func newPhone(t testing.TB) *tab {
	b := newTab(t)
	b.do(chromedp.EmulateViewport(375, 667, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return b
}

func (b *tab) prefer(scheme string) {
	send(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
}

// enterFrame moves into the page's first iframe.
func (b *tab) enterFrame() {
	b.frame, b.offset = 0, spot{}
	b.spotIn("iframe", 0, 0) // which starts a lazy one
	var child cdp.FrameID
	eventually(b.t, "the frame has left its blank page", func() bool {
		frames := send(b, page.GetFrameTree, cdp.Empty{}).FrameTree.ChildFrames
		if len(frames) > 0 && strings.HasPrefix(frames[0].Frame.URL, "http") {
			child = frames[0].Frame.ID
		}
		return child != ""
	})
	corner := b.spotIn("iframe", 0, 0)
	b.frame, b.offset = send(b, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: child}).ExecutionContextID, corner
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
