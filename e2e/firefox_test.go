//go:build browser

package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// firefox drives a tab through WebDriver BiDi.
type firefox struct {
	b       *tab
	socket  *websocket.Conn
	context string
	calls   int
}

type fields = map[string]any

// The tests reach their servers by number, and Firefox needs to reach nothing else.
const firefoxPreferences = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("ui.prefersReducedMotion", 1);`

func startFirefox(t testing.TB) (address string) {
	program := cmp.Or(os.Getenv("ROCLAB_TEST_FIREFOX"), "firefox")
	if path, err := exec.LookPath("firefox-esr"); err == nil && program == "firefox" {
		program = path
	}
	profile := must(os.MkdirTemp(filepath.Dir(binary), "firefox")) // its children may write there after the test
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	var log lockedBuffer
	process := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	process.Stderr, process.Env, process.WaitDelay = &log, append(os.Environ(), "HOME="+profile), time.Second
	check(t, process.Start())
	t.Cleanup(func() {
		_ = process.Process.Kill() // it may have ended already
		_ = process.Wait()
	})
	eventually(t, "Firefox listens", func() bool {
		address = regexp.MustCompile(`ws://[\d.:]+\n`).FindString(log.String())
		return address != ""
	})
	return strings.TrimSpace(address)
}

func newFirefoxTab(t testing.TB, expectedErrors ...string) *tab {
	ctx, stopClock := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(stopClock)
	socket, _, err := websocket.Dial(ctx, startFirefox(t)+"/session", nil) //nolint:bodyclose // the socket owns it
	check(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	b := &tab{t: t, ctx: ctx, expected: expectedErrors}
	f := &firefox{b: b, socket: socket}
	b.driver = f
	f.do("session.new", fields{"capabilities": fields{}})
	f.do("session.subscribe", fields{"events": []string{"log.entryAdded"}})
	f.context = decode[struct{ Context string }](string(f.do("browsingContext.create", fields{"type": "tab"}))).Context
	f.resize(1280, 800)
	return b
}

func (f *firefox) call(method string, parameters fields) (json.RawMessage, error) {
	f.calls++
	err := wsjson.Write(f.b.ctx, f.socket, fields{"id": f.calls, "method": method, "params": parameters})
	for err == nil {
		var m struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Level, Text string }
		}
		err = wsjson.Read(f.b.ctx, f.socket, &m)
		switch {
		case m.Params.Level == "error":
			f.b.complain(m.Params.Text)
		case m.Error != "":
			err = fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		case m.ID == f.calls:
			return m.Result, nil
		}
	}
	return nil, err
}

func (f *firefox) do(method string, parameters fields) json.RawMessage {
	f.b.t.Helper()
	result, err := f.call(method, parameters)
	check(f.b.t, err)
	return result
}

func (f *firefox) navigate(link string) {
	f.do("browsingContext.navigate", fields{"context": f.context, "url": link, "wait": "none"})
}

func (f *firefox) refresh() {
	f.do("browsingContext.reload", fields{"context": f.context, "wait": "none"})
}

func (f *firefox) resize(width, height int64) {
	f.do("browsingContext.setViewport", fields{"context": f.context, "viewport": fields{"width": width, "height": height}})
}

// remote is a script's value, as the protocol gives it.
type remote struct {
	Type, SharedID string
	Value          json.RawMessage
}

func (r remote) plain() any {
	switch r.Type {
	case "array":
		list := []any{}
		for _, item := range decode[[]remote](string(r.Value)) {
			list = append(list, item.plain())
		}
		return list
	case "object":
		object := fields{}
		for _, pair := range decode[[][2]json.RawMessage](string(r.Value)) {
			object[decode[string](string(pair[0]))] = decode[remote](string(pair[1])).plain()
		}
		return object
	}
	return r.Value
}

func (f *firefox) run(script string) (remote, error) {
	text, err := f.call("script.evaluate", fields{"expression": script, "target": fields{"context": f.context}, "awaitPromise": true})
	if err != nil {
		return remote{}, err
	}
	outcome := decode[struct {
		Result           remote
		ExceptionDetails struct{ Text string }
	}](string(text))
	if thrown := outcome.ExceptionDetails.Text; thrown != "" {
		err = errors.New(thrown)
	}
	return outcome.Result, err
}

func (f *firefox) evaluate(script string) (json.RawMessage, error) {
	value, err := f.run(script)
	return must(json.Marshal(value.plain())), err
}

func (f *firefox) act(device string, actions ...fields) {
	f.do("input.performActions", fields{"context": f.context, "actions": []fields{{"type": device, "id": device, "actions": actions}}})
}

func (f *firefox) mouse(kind input.DispatchMouseEventType, at spot) {
	actions := []fields{{"type": "pointerMove", "x": at.X, "y": at.Y}}
	if button, ok := map[input.DispatchMouseEventType]string{chromedp.MousePressed: "pointerDown",
		chromedp.MouseReleased: "pointerUp"}[kind]; ok {
		actions = append(actions, fields{"type": button, "button": 0})
	}
	f.act("pointer", actions...)
}

const controlKey = "\ue009"

var webDriverKeys = strings.NewReplacer(kb.Enter, "\ue007", kb.Escape, "\ue00c", kb.Backspace, "\ue003", kb.PageUp, "\ue00e", kb.PageDown,
	"\ue00f", kb.End, "\ue010", kb.Home, "\ue011", kb.ArrowLeft, "\ue012", kb.ArrowUp, "\ue013", kb.ArrowRight, "\ue014", kb.ArrowDown,
	"\ue015")

func key(direction, value string) fields { return fields{"type": "key" + direction, "value": value} }

func (f *firefox) press(keys string) {
	actions := []fields{}
	for _, r := range webDriverKeys.Replace(keys) {
		actions = append(actions, key("Down", string(r)), key("Up", string(r)))
	}
	f.act("key", actions...)
}

func (f *firefox) insert(text string) { f.press(text) }

func (f *firefox) paste() {
	f.act("key", key("Down", controlKey), key("Down", "v"), key("Up", "v"), key("Up", controlKey))
}

func (f *firefox) attach(name, path string) {
	box := must(f.run(`document.querySelector("[name=` + name + `]")`))
	f.do("input.setFiles",
		fields{"context": f.context, "element": fields{"sharedId": box.SharedID}, "files": []string{must(filepath.Abs(path))}})
}

func TestOpeningAPageWaitsForItThoughTheOldOneChangesItsAddress_Long(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/new" {
			time.Sleep(500 * time.Millisecond)
		}
		fmt.Fprintf(w, "<!doctype html><title>%s</title>", r.URL.Path)
	}))
	t.Cleanup(site.Close)
	b := newFirefoxTab(t).open(site.URL + "/old")
	eval[bool](b, `setInterval(() => history.replaceState(null, "", "?late"), 100); true`)
	if title := eval[string](b.open(site.URL+"/new"), `document.title`); title != "/new" {
		t.Errorf("the tab still shows %s", title)
	}
}
