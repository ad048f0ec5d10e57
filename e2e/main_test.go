// Package e2e tests the real binary, through HTTP, its command line and, with the
// build tag browser, Chromium and Firefox.
package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var binary string

func TestMain(m *testing.M) {
	folder := must(os.MkdirTemp("", "roclab-e2e-"))
	binary = filepath.Join(folder, "roclab.exe")
	build := []string{"build", "-o", binary}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build = append(build, "-race")
	}
	code := 1
	if out, err := exec.Command("go", append(build, "../cmd/roclab")...).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, out)
	} else {
		code = m.Run()
	}
	for len(leftToStop) > 0 {
		(<-leftToStop)()
	}
	os.RemoveAll(folder)
	os.Exit(code)
}

// leftToStop has what tests share, and so cannot stop themselves.
var leftToStop = make(chan func(), 64)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func caseFile(name string) string { return filepath.Join("testdata", "cases", name) }

func readCase(name string) string { return string(must(os.ReadFile(caseFile(name)))) }

// syntheticRows returns a table in which every tenth case is positive.
func syntheticRows(rows int) string {
	var file strings.Builder
	file.WriteString("label,score\n")
	for i := range rows {
		fmt.Fprintf(&file, "%d,0.%06d\n", i%10/9, (i*7919)%1_000_000)
	}
	return file.String()
}

// lockedBuffer collects a process's output while a test reads it.
type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

// server is a running roclab.
type server struct {
	t       testing.TB
	url, db string
	flags   []string
	// launcher, if any, is the command that runs the binary.
	launcher []string
	process  *exec.Cmd
	log      lockedBuffer
	// tokens has the delete token of each dataset that was saved here. Requests that name one send it.
	tokens sync.Map
}

// reader is the same server to someone who has only ids.
func (s *server) reader() *server { return &server{t: s.t, url: s.url} }

func newServer(t testing.TB, flags ...string) *server {
	s := &server{t: t, url: "http://127.0.0.1:0", db: filepath.Join(t.TempDir(), "roclab.db"), flags: flags}
	t.Cleanup(func() {
		s.kill()
		if strings.Contains(s.log.String(), "DATA RACE") || strings.Contains(s.log.String(), "panic") {
			t.Error(s.log.String())
		}
	})
	return s
}

func serve(t testing.TB, flags ...string) *server { return newServer(t, flags...).start() }

// start runs the server, at the address that it had before, if any.
func (s *server) start() *server {
	command := slices.Concat(s.launcher, []string{binary, "--addr", strings.TrimPrefix(s.url, "http://"), "--db", s.db}, s.flags)
	s.process = exec.Command(command[0], command[1:]...)
	s.process.Dir, s.process.Stderr = filepath.Dir(binary), &s.log
	out := must(s.process.StdoutPipe())
	if err := s.process.Start(); err != nil {
		s.t.Error(err)
		return s
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	if at := strings.Index(line, "http://"); at >= 0 {
		s.url = strings.TrimSpace(line[at:])
	} else {
		s.t.Errorf("the server did not start: %v\n%s", s.process.Wait(), s.log.String())
	}
	return s
}

// kill is kill -9.
func (s *server) kill() {
	if s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Kill() // it may have ended already
		_ = s.process.Wait()
	}
}

type reply struct {
	status int
	header http.Header
	body   string
}

var client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       2 * time.Minute,
}

func (s *server) call(method, route, body string, headers ...string) reply {
	s.t.Helper()
	request := must(http.NewRequest(method, s.url+route, strings.NewReader(body)))
	var tokens []string
	for id, token := range s.tokens.Range {
		if strings.Contains(route, id.(string)) {
			tokens = append(tokens, token.(string))
		}
	}
	if len(tokens) > 0 && method != "DELETE" {
		request.Header.Set("Authorization", "Bearer "+strings.Join(tokens, ","))
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := client.Do(request)
	check(s.t, err)
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

func (s *server) get(route string, headers ...string) reply {
	s.t.Helper()
	return s.call("GET", route, "", headers...)
}

// want fails the test unless the reply has this status and holds these texts.
func (r reply) want(t testing.TB, status int, texts ...string) reply {
	t.Helper()
	if r.status != status || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(r.body, text) }) {
		t.Fatalf("got %d %.600s\nwant %d with %q", r.status, r.body, status, texts)
	}
	return r
}

func decode[T any](text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(fmt.Errorf("%w in %.200s", err, text))
	}
	return value
}

type saved struct {
	ID, URL string
	Token   string `json:"delete_token"`
	Key     string `json:"rows_key"`
	Version int
}

func (s *server) save(file, options string) saved {
	s.t.Helper()
	d := decode[saved](s.call("POST", "/api/v1/datasets?"+options, file).want(s.t, http.StatusCreated).body)
	s.tokens.Store(d.ID, d.Token)
	return d
}

// evaluate sends field, file, field, file … as a form.
func (s *server) evaluate(options string, files ...string) reply {
	s.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for pair := range slices.Chunk(files, 2) {
		must(io.WriteString(must(form.CreateFormFile(pair[0], pair[0]+".csv")), pair[1]))
	}
	check(s.t, form.Close())
	return s.call("POST", "/api/v1/evaluate?"+options, body.String(), "Content-Type", form.FormDataContentType())
}

// saveNext adds a version to a dataset's series.
func (s *server) saveNext(to saved, file string) saved {
	s.t.Helper()
	return s.save(file, "follows="+to.ID)
}

// asOwner is the link that gives a browser the dataset.
func (d saved) asOwner(view string) string { return d.URL + view + "#owner=" + d.Token }

func (d saved) report() string { return "/api/v1/datasets/" + d.ID + "/report" }

func writeFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// roclab runs a command to its end.
func roclab(stdin string, arguments ...string) (stdout, stderr string, exit int) {
	return finish(exec.Command(binary, arguments...), stdin)
}

// push sends a file as the next version of a dataset.
func (d saved) push(path string, flags ...string) (stdout, stderr string, exit int) {
	command := exec.Command(binary, append([]string{"push", path, "--to", d.URL}, flags...)...)
	command.Env = append(os.Environ(), "ROCLAB_TOKEN="+d.Token)
	return finish(command, "")
}

func finish(command *exec.Cmd, stdin string) (stdout, stderr string, exit int) {
	var out, errs bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &out, &errs
	_ = command.Run() // the exit code tells
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

// sealed gives a view's query as Share does, for a reader.
func (s *server) sealed(id, view string) string {
	s.t.Helper()
	link := decode[struct{ URL string }](s.get("/api/v1/datasets/"+id+"/link?"+view).want(s.t, 200).body)
	return must(url.Parse(link.URL)).RawQuery
}
