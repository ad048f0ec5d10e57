package handlers

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/store"
)

// One pair in four is ranked wrongly.
const small, itsAUC = "label,score\n1,0.9\n0,0.8\n1,0.7\n0,0.1\n", `"auc":0.75`

// large is past what is held back, and has the same AUC.
var large = small + strings.Repeat(small[len("label,score\n"):], largeBytes/20)

func newHandlers(t *testing.T) *Handlers {
	saved, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "roclab.db"), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	e := engine.New(saved, 1<<30, 1<<30)
	t.Cleanup(func() { saved.Close() })
	return &Handlers{Engine: e, MaxUpload: 3 * largeBytes}
}

func replyTo(route string, handler echo.HandlerFunc, request *http.Request) *httptest.ResponseRecorder {
	e, reply := echo.New(), httptest.NewRecorder()
	e.HTTPErrorHandler = Error
	e.Any(route, handler)
	ctx, release := engine.New(nil, 0, 1<<30).WithClaim(request.Context())
	defer release()
	request = request.WithContext(ctx)
	e.ServeHTTP(reply, request)
	return reply
}

func want(t *testing.T, reply *httptest.ResponseRecorder, status int, text string) {
	t.Helper()
	if reply.Code != status || !strings.Contains(reply.Body.String(), text) {
		t.Errorf("got %d %.300s\nwant %d with %q", reply.Code, reply.Body, status, text)
	}
}

// form takes name, value, name, value …, where @ marks a file. It does not say its length.
func form(cutOff int, fields ...string) *http.Request {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for pair := range slices.Chunk(fields, 2) {
		if name, isFile := strings.CutPrefix(pair[0], "@"); isFile {
			file, _ := w.CreateFormFile(name, name+".csv")
			_, _ = io.WriteString(file, pair[1])
		} else {
			_ = w.WriteField(name, pair[1])
		}
	}
	w.Close()
	request := httptest.NewRequest("POST", "/api/", io.LimitReader(&body, int64(body.Len()-cutOff)))
	request.Header.Set(echo.HeaderContentType, w.FormDataContentType())
	return request
}

func TestAFormsPartsAreUsedOrRefusedButNeverIgnored(t *testing.T) {
	t.Parallel()
	const scores, truth = "id,score\na,0.9\nb,0.8\nc,0.7\nd,0.1\n", "id,label\nd,0\nc,1\nb,0\na,1\n"
	for name, c := range map[string]struct {
		request *http.Request
		status  int
		says    string
	}{
		"an option after a small file":  {form(0, "@file", small, "positive", "0"), 200, `"auc":0.25`},
		"an option before a large file": {form(0, "positive", "0", "@file", large), 200, `"auc":0.25`},
		"an option after a large file":  {form(0, "@file", large, "positive", "0"), 200, `"auc":0.25`},
		"a threshold after it":          {form(0, "@file", large, "threshold", "0.85"), 200, `"threshold":0.85`},
		"a truth after its scores":      {form(0, "@file", scores, "@truth", truth), 200, itsAUC},
		"two truths":                    {form(0, "@truth", truth, "@truth", truth, "@file", scores), 400, "Two files of true labels"},
		"two baselines":                 {form(0, "@file", small, "baseline", "demo", "@baseline", small), 400, "Two baselines"},
		"two lists, and a blank box":    {form(0, "cells", " ", "positives", "0.9 0.7", "@negatives_file", "0.8\n0.1\n"), 200, itsAUC},
		"one list":                      {form(0, "positives", "0.9 0.7"), 422, "Only one class"},
		"nothing":                       {form(0, "name", "x"), 422, "No scores were sent"},
		"no closing boundary":           {form(70, "@file", small), 422, "broke off"},
		"a file past the limit":         {form(0, "@file", large+large+large+large), 413, "larger than the limit"},
		"files that together pass it":   {form(0, "@file", large+large, "@baseline", large+large), 413, "larger than the limit"},
	} {
		t.Run(name, func(t *testing.T) { want(t, replyTo("/api/", newHandlers(t).Evaluate, c.request), c.status, c.says) })
	}
}

func TestAnErrorTakesTheFormOfItsRouteAndHidesItsCause(t *testing.T) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	for _, c := range []struct {
		route, path string
		err         error
		status      int
		contentType string
	}{
		{"/api/x", "", errors.New("secret"), 500, "application/problem+json"},
		{"/d/x/cases.csv", "", errors.Join(errors.New("secret"), syscall.ENOSPC), 507, "application/problem+json"},
		{"/embed/d/x", "", noSuchPage(), 404, "text/html"},
		{"/d/x", "", errors.New("secret"), 500, "text/html"},
		{"/d/x/chart/:file", "/d/x/chart/roc.svg", noSuchPage(), 404, "image/svg+xml"},
	} {
		reply := replyTo(c.route, func(request echo.Context) error {
			attach(request, csvType, "cases.csv")
			return c.err
		}, httptest.NewRequest("GET", cmp.Or(c.path, c.route), nil))
		header := reply.Header()
		if reply.Code != c.status || !strings.HasPrefix(header.Get(echo.HeaderContentType), c.contentType) ||
			header.Get(echo.HeaderContentDisposition) != "" ||
			strings.Contains(reply.Body.String(), "secret") {
			t.Errorf("%s: %d %v %.200s", c.route, reply.Code, header, reply.Body)
		}
	}
}

func TestADownloadThatFailsHalfwayCutsItsConnection(t *testing.T) {
	t.Parallel()
	defer func() {
		if cause, _ := recover().(error); !errors.Is(cause, http.ErrAbortHandler) {
			t.Errorf("got %v", cause)
		}
	}()
	replyTo("/", func(c echo.Context) error {
		_, _ = io.WriteString(c.Response(), "half")
		return io.ErrUnexpectedEOF
	}, httptest.NewRequest("GET", "/", nil))
}

func TestADeletedDatasetsImageIsNeverCalledUnmodified(t *testing.T) {
	t.Parallel()
	h := newHandlers(t)
	token := store.NewSecret()
	location := replyTo("/api/", h.SaveFromAPI, form(0, "delete_token", token, "@file", small)).Header().Get(echo.HeaderLocation)
	id := location[strings.LastIndex(location, "/")+1:]
	image := func(parameters, tag string) *httptest.ResponseRecorder {
		request := httptest.NewRequest("GET", "/d/"+id+"/chart/roc.svg?"+parameters, nil)
		request.Header.Set("If-None-Match", tag)
		return replyTo("/d/:id/chart/:file", h.Image, request)
	}
	remove := func(tokens ...string) *httptest.ResponseRecorder {
		request := httptest.NewRequestWithContext(engine.WithSecrets(t.Context(), engine.Secrets{Tokens: tokens}), "DELETE", "/api/"+id, nil)
		return replyTo("/api/:id", h.DeleteFromAPI, request)
	}
	tag := image("", "").Header().Get("ETag")
	want(t, image("", tag), 304, "")
	want(t, image("threshold=0.75", tag), 200, "<svg")
	want(t, remove(), 403, "Bearer TOKEN")
	want(t, remove(token), 204, "")
	want(t, image("", tag), 404, "<svg")
}

func TestAStreamThatFailsLateIsCutAndNotLoggedAsASuccess(t *testing.T) {
	t.Parallel()
	c := echo.New().NewContext(httptest.NewRequest("GET", "/live/d/x/bootstrap", nil), httptest.NewRecorder())
	_, _ = io.WriteString(c.Response(), "the first line\n")
	defer func() {
		//nolint:errorlint // it is not wrapped
		if cut := recover(); cut != http.ErrAbortHandler || c.Response().Status != http.StatusInternalServerError {
			t.Errorf("cut by %v, and logged as %d", cut, c.Response().Status)
		}
	}()
	Error(errors.New("the disk broke"), c)
}

const largeBytes = 1 << 20
