package web

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/static"
	"github.com/roclab/roclab/templates/calculators"
	"github.com/roclab/roclab/templates/lessons"
	"github.com/roclab/roclab/templates/paper"
	"github.com/roclab/roclab/templates/workbench"
)

// trait is how a route is treated, beyond its handler.
type trait int

const (
	// shared routes may be read by other origins, as a sandboxed embed's script is one.
	shared trait = 1 << iota
	// unlisted routes ask search engines to keep away.
	unlisted
	// sensitive routes save, delete or hold a secret. They are never framed or cached, and refuse
	// requests that another site makes a browser send.
	sensitive
	// tokened routes act only on a token that the caller sends, and so cannot be forged.
	tokened
	// keyless routes end up in other people's pages, and so give only what has been shared, whatever secret is sent.
	keyless
	// frequent routes are not compressed here, and are logged only when debugging.
	frequent
)

type route struct {
	method, path string
	handler      echo.HandlerFunc
	traits       trait
}

// routes lists every route. Those under /live are the pages' own, and may change;
// the rest are promised for good.
func routes(h *handlers.Handlers, figures http.Handler) []route {
	const get, post = http.MethodGet, http.MethodPost
	counts := func(part func(*calculators.Counts) templ.Component) echo.HandlerFunc {
		return handlers.Calculator(calculators.NewCounts, part)
	}
	return []route{
		{get, "/", h.Workbench, 0},
		{get, "/d/:id", h.Workbench, unlisted},
		{get, "/d/:id/share", h.StagePage(workbench.SharePage), unlisted | shared},
		{get, "/d/:id/chart/:file", h.Image, unlisted | shared},
		{get, "/d/:id/thresholds.csv", h.Thresholds, unlisted | shared},
		{get, "/d/:id/report.json", h.PageReport, unlisted | shared},
		{get, "/d/:id/report.html", h.Document, unlisted | shared},
		{get, "/d/:id/cases.csv", h.CasesFile, unlisted | shared},
		{get, "/d/:id/paper", h.PaperPage(paper.Page.Whole), unlisted},
		{get, "/d/:id/paper/:file", h.PaperFile, unlisted | shared},
		{get, "/counts", counts((*calculators.Counts).Page), 0},
		{get, "/counts/share", counts((*calculators.Counts).SharePage), unlisted | shared},
		{get, "/embed/counts", counts((*calculators.Counts).EmbedPage), unlisted},
		{get, "/sample-size", handlers.Calculator(calculators.NewPlanning, (*calculators.Planning).Page), 0},
		{get, "/examples", h.Examples, 0},
		{get, "/embed/d/:id", h.StagePage(workbench.EmbedPage), unlisted | keyless},
		{get, "/oembed", h.OEmbed, unlisted | shared | keyless},

		{get, "/upload", h.Upload, sensitive},
		{post, "/upload/preview", h.Preview, sensitive},
		{get, "/live/upload/saved", h.FindSaved, sensitive},
		{post, "/datasets", h.SaveFromForm, sensitive},
		{get, "/d/:id/delete", h.DeletePage, sensitive | unlisted},
		{post, "/d/:id/delete", h.DeleteFromForm, sensitive | unlisted},

		{get, "/learn", handlers.Lessons, 0},
		{get, "/learn/glossary", handlers.Glossary, 0},
		{get, "/learn/:lesson", handlers.LessonPage((*lessons.Page).Lesson), 0},
		{get, "/learn/:lesson/share", handlers.LessonPage((*lessons.Page).SharePage), unlisted | shared},
		{get, "/embed/learn/:lesson", handlers.LessonPage((*lessons.Page).EmbedPage), unlisted},

		{get, "/homework", handlers.SetHomework, sensitive},
		{get, "/homework/teacher", handlers.TeachersPage, sensitive | unlisted},
		{get, "/homework/sheets", handlers.HomeworkSheets(false), sensitive | unlisted},
		{post, "/homework/sheets", handlers.HomeworkSheets(false), sensitive | unlisted},
		{get, "/homework/key", handlers.HomeworkSheets(true), sensitive | unlisted},
		{post, "/homework/key", handlers.HomeworkSheets(true), sensitive | unlisted},
		{get, "/homework/bank/:file", h.HomeworkBank, sensitive | unlisted},
		{get, "/homework/set", handlers.StudentsPage, unlisted},
		{post, "/homework/set", handlers.StudentsPage, unlisted},

		{get, "/live/d/:id", h.WorkbenchForm, unlisted | shared},
		{get, "/live/d/:id/moved", h.Moved(), unlisted | shared | frequent},
		{get, "/live/d/:id/share", h.StagePage(workbench.Share), unlisted | shared},
		{get, "/live/d/:id/summary", h.Job(workbench.SummaryResult, report.WithSummary), unlisted | shared | frequent},
		{get, "/live/d/:id/markdown", h.Job(workbench.MarkdownResult, report.Whole, report.WithSummary), unlisted | shared | frequent},
		{get, "/live/d/:id/bootstrap", h.Job(workbench.BootstrapResult, report.WithBootstrap), unlisted | shared | frequent},
		{get, "/live/d/:id/weak-spots", h.Job(workbench.WeakSpotsResult, report.WithWeakSpots), unlisted | shared | frequent},
		{get, "/live/d/:id/history", h.Job(workbench.HistoryResult, report.WithHistory), unlisted | shared | frequent},
		{get, "/live/embed/d/:id", h.StagePage(workbench.EmbedForm), unlisted | shared | keyless},
		{get, "/live/embed/d/:id/moved", h.EmbedMoved(), unlisted | shared | frequent | keyless},
		{get, "/live/d/:id/paper", h.PaperPage(paper.Page.Form), unlisted | shared},
		{get, "/live/counts", counts((*calculators.Counts).Form), unlisted | shared},
		{get, "/live/counts/share", counts((*calculators.Counts).Share), unlisted | shared},
		{get, "/live/embed/counts", counts((*calculators.Counts).EmbedForm), unlisted | shared},
		{get, "/live/sample-size", handlers.Calculator(calculators.NewPlanning, (*calculators.Planning).Form), unlisted | shared},
		{get, "/live/learn/glossary", handlers.GlossarySearch, unlisted | shared},
		{get, "/live/learn/:lesson/:part", handlers.LessonPart, unlisted | shared},

		{post, "/api/v1/evaluate", h.Evaluate, shared},
		{post, "/api/v1/datasets", h.SaveFromAPI, sensitive | shared},
		{get, "/api/v1/datasets/:id/report", h.Report, unlisted | shared},
		{get, "/api/v1/datasets/:id/columns", h.Columns, unlisted | shared},
		{get, "/api/v1/datasets/:id/point", h.Point, unlisted | shared | frequent},
		{get, "/api/v1/datasets/:id/cases", h.Cases, unlisted | shared},
		{get, "/api/v1/datasets/:id/weak-spots", h.WeakSpots, unlisted | shared},
		{get, "/api/v1/datasets/:id/history", h.History, unlisted | shared},
		{get, "/api/v1/datasets/:id/link", h.Link, unlisted | shared},
		{get, "/api/v1/datasets/:id", h.Owned, sensitive | shared | tokened},
		{post, "/api/v1/datasets/:id/key", h.ReplaceKey, sensitive | shared | tokened},
		{post, "/api/v1/datasets/:id/public", h.SetPublic(true), sensitive | shared | tokened},
		{http.MethodDelete, "/api/v1/datasets/:id/public", h.SetPublic(false), sensitive | shared | tokened},
		{http.MethodDelete, "/api/v1/datasets/:id", h.DeleteFromAPI, sensitive | shared | tokened},
		{get, "/api/v1/coin", handlers.Coin, shared},
		{get, "/api/v1/counts", handlers.Counts, shared},
		{get, "/api/v1/sample-size", handlers.SampleSize, shared},
		{get, "/api/v1/openapi.json", serveOpenAPI, shared},

		{get, "/static/:version/*", handlers.Asset, shared | frequent},
		{get, "/favicon.ico", handlers.Icon, frequent},
		{get, "/samples/:file", handlers.ExampleFile, shared},
		{get, "/licences", handlers.Fixed(echo.MIMETextPlainCharsetUTF8, static.Licences), 0},
		{get, "/healthz", handlers.Fixed(echo.MIMETextPlainCharsetUTF8, "ok\n"), frequent},
		{get, "/metrics", echo.WrapHandler(figures), frequent},
	}
}
