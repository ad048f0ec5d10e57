package handlers

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"syscall"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/templates/images"
	"github.com/roclab/roclab/templates/ui"
)

var (
	wrongMethod   = problem.Define(problem.MethodNotAllowed, "This address does not take {{.method}} requests. It takes {{.allowed}}.")
	internalFault = problem.Define(problem.Internal,
		"Something went wrong on the server. Try again; if it goes on, tell whoever runs the server, whose log has the cause.")
)

// statusClientLeft is nginx's status for a request whose client has gone. Only
// the logs see it.
const statusClientLeft = 499

// Error turns any error into a reply in the form that its route has: a problem
// document, an image, an embed or a page.
func Error(err error, c echo.Context) {
	if c.Response().Committed {
		c.Response().Status = statusClientLeft // for the log alone
		if c.Request().Context().Err() == nil {
			c.Response().Status = noteProblem(c, err).Status()
		}
		// A cut connection keeps half a download from passing for a whole one.
		panic(http.ErrAbortHandler)
	}
	if problem.Is(err, problem.TimedOut) { // the server ends the context of a request that it has given up reading
		c.SetRequest(c.Request().WithContext(context.WithoutCancel(c.Request().Context())))
	}
	if errors.Is(c.Request().Context().Err(), context.Canceled) {
		c.Response().WriteHeader(statusClientLeft)
		return
	}
	p := noteProblem(c, err)
	c.Response().Header().Del(echo.HeaderContentDisposition)
	c.Response().Header().Del(echo.HeaderContentType)
	if err := sendProblem(c, p); err != nil {
		slog.Debug("sending an error", "route", c.Path(), "error", err)
	}
}

// noteProblem gives err its words for the user, and logs it if it is ours to mend.
func noteProblem(c echo.Context, err error) *problem.Error {
	p := problem.From(err)
	routing, _ := errors.AsType[*echo.HTTPError](err)
	switch {
	case p != nil:
	case routing != nil && routing.Code == http.StatusNotFound:
		p = noSuchPage()
	case routing != nil && routing.Code == http.StatusMethodNotAllowed:
		p = wrongMethod.With("method", c.Request().Method, "allowed", c.Response().Header().Get(echo.HeaderAllow))
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		p = problem.From(store.Full())
	default:
		p = internalFault.With()
	}
	if p.Code == problem.Forbidden && strings.HasPrefix(c.Path(), "/api/") {
		p = p.And(i18n.Phrase("A program sends the delete token as \"Authorization: Bearer TOKEN\", or the rows_key as key.").With())
	}
	if p.Code == problem.Busy {
		c.Response().Header().Set(echo.HeaderRetryAfter, "3")
	} else if p.Status() >= http.StatusInternalServerError && p.Code != problem.NotImplemented {
		slog.Error("request failed", "route", c.Path(), "error", err)
	}
	return p
}

// Problem is an error as a program gets it.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	*problem.Error
}

func sendProblem(c echo.Context, p *problem.Error) error {
	ctx, path := c.Request().Context(), c.Request().URL.Path
	switch {
	case strings.HasPrefix(path, "/api/"),
		strings.HasPrefix(path, "/live/"),
		path == "/oembed",
		strings.HasSuffix(path, ".csv"),
		strings.HasSuffix(path, ".json"):
		document := Problem{Type: "about:blank", Title: http.StatusText(p.Status()), Status: p.Status(), Detail: p.In(ctx), Error: p}
		return sendJSON(c, p.Status(), "application/problem+json", document)
	case strings.HasPrefix(path, "/embed/"):
		return render(c, p.Status(), ui.ProblemEmbed(p, param.ParseTheme(parameters(c))))
	}
	// A picture is what a wiki's page can show. It is small, whatever was asked
	// for, because it is drawn without waiting for a core.
	if spec, ok := imageSpec(c, parameters(c)); ok && p.Code != problem.Busy {
		spec.Width, spec.Height, spec.Millimetres = 600, 315, 0
		image, err := images.Message(ctx, spec, ui.ProblemTitle(p).In(ctx), p.In(ctx))
		if err != nil {
			return err
		}
		return send(c, p.Status(), spec.ContentType(), image)
	}
	return render(c, p.Status(), ui.ProblemPage(p))
}
