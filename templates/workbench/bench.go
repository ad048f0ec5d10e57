// Package workbench holds the page of a dataset: its stage, its tools, and its embed.
// It is the application's own, not a library.
package workbench

import (
	"context"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/columns"
	"github.com/roclab/roclab/templates/images"
	"github.com/roclab/roclab/templates/stage"
	"github.com/roclab/roclab/templates/ui"
)

// Bench is a dataset in view: the workbench's page, its embed and its share page.
type Bench struct {
	*stage.Threshold
	ID string

	// state is the page's query, and shared the one to give away, which leaves the
	// filter's editor closed.
	state, shared string
	tool          *panel
	filter        *columns.Filter
	// pairs is the tests between the models, for the panels that need them.
	pairs []report.Comparison
	// These are what the open tool has loaded.
	parting  *dataset.Parting
	slices   []attempted[*report.Slice]
	cases    *report.Cases
	baseline attempted[*report.Baseline]
	rules    []attempted[report.Requirement]
	summary  attempted[*report.Report]
}

// NewBench prepares a scene of the dataset with this id.
func NewBench(id string, s *report.Scene, q *query.Reader) *Bench {
	b := &Bench{Threshold: stage.NewThreshold(s, q, "threshold"), ID: id, filter: &columns.Filter{Q: q, View: s.View, Data: s.Data}}
	b.openTool()
	v := b.Link()
	b.state = v.Query()
	if b.shared = b.state; v.Filter+v.Split != "" {
		v.Filter, v.Split = "", ""
		b.shared = v.Query()
	}
	b.Picture = func(kind string) string {
		switch kind {
		case "roc", "pr":
			return b.imageRoute(kind, "svg")
		case "scores":
			return b.imageRoute(kind, "svg") + "&width=1200&height=480"
		}
		return ""
	}
	return b
}

// Load fetches what the open tool shows. It must not be called from within a gate.
func (b *Bench) Load(ctx context.Context) error {
	if b.tool.loads == nil {
		return nil
	}
	return b.tool.loads(ctx, b)
}

// Prepare makes the passes over the rows that the stage and the loaded tool need.
// Rendering then costs the same at any size.
func (b *Bench) Prepare(ctx context.Context) error {
	if b.WarmStage(); b.tool.needs != nil {
		if err := b.tool.needs(ctx, b); err != nil {
			return err
		}
	}
	return b.filter.Prepare(ctx)
}

// Moved is all that a drag fetches of [Bench.Form].
func (b *Bench) Moved() templ.Component { return ui.Moved(b.Form()) }

// EmbedMoved is all that a drag fetches of [Bench.EmbedForm].
func (b *Bench) EmbedMoved() templ.Component { return ui.Moved(b.EmbedForm()) }

func benchForm(id, state string) ui.Form {
	return ui.Form{ID: "bench", Class: "bench", Page: "/d/" + id, Live: "/live/d/" + id, State: state, Moves: true}
}

// Here returns the page's own address.
func (b *Bench) Here() string { return query.Link("/d/"+b.ID, b.state) }

// route returns a link to give away.
func (b *Bench) route(suffix string) string { return query.Link("/d/"+b.ID+suffix, b.shared) }

// figureRoute returns a route that shows the figure without the page's tools.
func (b *Bench) figureRoute(path string) string { return query.Link(path, b.Link().Figure().Query()) }

func (b *Bench) imageRoute(kind, format string) string {
	return query.Link("/d/"+b.ID+"/chart/"+kind+"."+format, images.View(kind, b.Link()).Query())
}

func (b *Bench) paperRoute() string {
	return query.Link("/d/"+b.ID+"/paper", b.Link().ForPaper().Query())
}

// name adds the focus model to the dataset's name, if it has rivals.
func (b *Bench) name(separator string) string {
	if len(b.Models) > 1 && b.Many == nil {
		return b.Data.Called(b.Lang) + separator + b.Focus.Name
	}
	return b.Data.Called(b.Lang)
}

// Title names the view by its dataset and its headline.
func (b *Bench) Title() string {
	_, name, value := b.Headline()
	return b.name(", ") + ": " + name + " " + i18n.Rate(b.Lang, value)
}

func (b *Bench) page() ui.Page {
	description := i18n.T(b.Lang, "At threshold {{exact .threshold}}. {{.sentence}}", "threshold", b.Point.Threshold, "sentence", b.Sentence())
	if b.Many != nil {
		description = b.Lead()
	}
	description += " " + i18n.Sentences(b.Caveats()...).In(b.Lang)
	return ui.Page{
		Title: b.Title(), Description: strings.TrimSpace(description),
		Section: "/", Theme: b.View.Theme, Charts: true, Private: b.ID != report.DemoID,
		Link: b.route(""), Image: b.imageRoute("summary", "png"), Embeddable: true,
	}
}

// modelClears is what a change of model leaves behind: each has its own scale.
const modelClears = "threshold axis bootstrap"

func (b *Bench) reverse(m *report.Model) []string { return stage.Reversing(b.Scene, m) }

func nextSeed(seed uint64) string { return strconv.FormatUint(seed+1, 10) }
