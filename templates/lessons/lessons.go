// Package lessons holds the lessons: prose around live figures, then exercises.
// It is the application's own, not a library.
package lessons

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/templates/share"
	"github.com/roclab/roclab/templates/ui"
)

// Lesson is one page of the path.
type Lesson struct {
	slug           string
	title, summary i18n.Phrase
	art            func() templ.Component
	prose          func(*Page) templ.Component
	figures        []figure
	exercises      []exercise
	// homework is its calculations for a problem set. Links rely on their order.
	homework []exercise
	// workbench is the route that opens the lesson's data, and invitation says
	// what to look for there.
	workbench  string
	invitation i18n.Phrase
}

// figure is something to try. Its key and its parameters stand in links for good.
type figure struct {
	key   string
	title i18n.Phrase
	// These are what its embed needs at the suggested width, and down to 320 px.
	height, narrowHeight int
	draw                 func(*query.Reader) templ.Component
}

// path lists the lessons in the order that they are read.
func path() []*Lesson {
	return []*Lesson{
		confusionLesson(),
		precisionLesson(),
		fScoreLesson(),
		rocLesson(),
		aucLesson(),
		baseRatesLesson(),
		errorsLesson(),
		howSureLesson(),
		manyTestsLesson(),
		manyClassesLesson(),
		missingLabelsLesson(),
	}
}

// Find returns the lesson at /learn/{slug}.
func Find(slug string) (*Lesson, bool) {
	all := path()
	i := slices.IndexFunc(all, func(l *Lesson) bool { return l.slug == slug })
	if i < 0 {
		return nil, false
	}
	return all[i], true
}

func (l *Lesson) route() string { return "/learn/" + l.slug }

// Page is a lesson with one reader's parameters.
type Page struct {
	lesson *Lesson
	Q      *query.Reader
	// These grow as the prose is drawn.
	steps []step
	parts []string
}

// Page applies a link's parameters to the lesson.
func (l *Lesson) Page(q *query.Reader) *Page { return &Page{lesson: l, Q: q} }

// Part returns the live form with this name.
func (p *Page) Part(name string) (templ.Component, bool) {
	switch name {
	case "embed":
		return p.embedForm(), true
	case "share":
		return p.shareForm(), true
	}
	for i := range p.lesson.exercises {
		if name == exerciseKey(i) {
			return p.exercise(i), true
		}
	}
	return p.figure(name), slices.ContainsFunc(p.lesson.figures, func(f figure) bool { return f.key == name })
}

func exerciseKey(i int) string { return "exercise" + strconv.Itoa(i+1) }

func (p *Page) form(key, class string) ui.Form {
	route := p.lesson.route()
	return ui.Form{ID: key, Class: class, Page: route + "#" + key, Live: "/live" + route + "/" + key, State: p.Q.Accepted()}
}

func (p *Page) figure(key string) templ.Component {
	for _, f := range p.lesson.figures {
		if f.key == key {
			body := f.draw(p.Q) // first, so that the form's state leaves out its bad parameters
			return figureForm(p.form(key, "figure card"), f, body, p.lesson.route()+"/share?"+p.queryFor(f))
		}
	}
	return templ.NopComponent
}

// chosen returns the figure that an embed or the share form is about.
func (p *Page) chosen() figure {
	var keys []string
	for _, f := range p.lesson.figures {
		keys = append(keys, f.key)
	}
	return p.lesson.figures[slices.Index(keys, query.Choice(p.Q, "figure", keys[0], keys...))]
}

func (p *Page) queryFor(f figure) string {
	values := query.Parse(p.Q.Accepted())
	values.Set("figure", f.key)
	return values.Encode()
}

// linkTo returns the route of the lesson, at a figure in its current state.
func (p *Page) linkTo(f figure) string {
	values := query.Parse(p.Q.Accepted())
	values.Del("figure")
	values.Del("theme")
	return query.Link(p.lesson.route(), values.Encode()) + "#" + f.key
}

// Shared returns the chosen figure as a wiki would hold it.
func (p *Page) Shared(ctx context.Context) share.Shared {
	f := p.chosen()
	return share.Shared{
		Title: i18n.T(ctx, "{{.lesson}}: {{.figure}}", "lesson", p.lesson.title, "figure", f.title),
		Link:  p.linkTo(f), Embed: "/embed" + p.lesson.route() + "?" + p.queryFor(f), Height: f.height, NarrowHeight: f.narrowHeight,
	}
}

func (p *Page) frame(ctx context.Context) ui.Page {
	return ui.Page{
		Title: p.lesson.title.In(ctx), Description: p.lesson.summary.In(ctx), Section: "/learn", Theme: param.ParseTheme(p.Q), Charts: true,
		Link: query.Link(p.lesson.route(), p.Q.Accepted()), Image: p.previewImage(), Embeddable: true,
	}
}

func (p *Page) previewImage() string {
	dataset, view, _ := strings.Cut(p.lesson.workbench, "?")
	return query.Link(dataset+"/chart/summary.png", view)
}
