// Package workbench holds the page of a dataset: its stage, its tools, and its embed.
// It is the application's own, not a library.
package workbench

import (
	"cmp"
	"strconv"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/images"
	"github.com/roclab/roclab/templates/stage"
	"github.com/roclab/roclab/templates/ui"
)

// Bench is a report in view, for the workbench's page, its embed and its share page.
type Bench struct {
	*stage.Threshold
	ID string

	// state is the page's query, and shared the one to give away, which leaves the editors closed.
	state, shared string
	layout        layout
	tool          *panel
}

// New shows a report on the dataset with this id. Its view's tab must have been through [SettleTab].
func New(l i18n.Reader, id string, r *report.Report, q *query.Reader) *Bench {
	b := &Bench{
		Threshold: stage.NewThreshold(l, r, q, "threshold"),
		ID:        id,
		layout:    layoutOf(r.Data),
		tool:      openTool(r.Data, &r.View),
	}
	v := b.Link()
	b.state = v.Query()
	b.shared = b.state
	if !b.hasRows() && v.Lists() { // or its downloads would be refused
		v.Listing = param.Listing{}
		b.shared = v.Query()
	}
	if v.Filter != "" || v.Split != "" {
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

// Topics says what a page is drawn from, given its dataset and its view.
type Topics func(*analysis.Description, *param.View) report.Topics

// StageTopics is for a page without the tools.
func StageTopics(*analysis.Description, *param.View) report.Topics {
	return report.Topics{report.WithCurves}
}

// MovedTopics is for the parts of the workbench that a drag changes.
func MovedTopics(d *analysis.Description, v *param.View) report.Topics {
	return append(report.Topics{report.WithCurves}, openTool(d, v).topics...)
}

// PageTopics is for the whole workbench.
func PageTopics(d *analysis.Description, v *param.View) report.Topics {
	topics := append(MovedTopics(d, v), report.WithFilter)
	if tool := openTool(d, v); tool == cutPanel || tool == viewsPanel && v.Recalibrate != "" {
		topics = append(topics, report.WithSplit)
	}
	return topics
}

// benchForm asks for the version that is shown, so that an open page stays with it.
func benchForm(id, state string, shown analysis.Version) ui.Form {
	live := "/live/d/" + cmp.Or(shown.ID, id)
	return ui.Form{ID: "bench", Class: "bench", Page: "/d/" + id, Live: live, State: state, Moves: true, Locked: shown.Access.Locks()}
}

// Here returns the page's own address.
func (b *Bench) Here() string { return query.Link("/d/"+b.ID, b.state) }

// route returns a link to give away.
func (b *Bench) route(suffix string) string { return query.Link("/d/"+b.ID+suffix, b.shared) }

// download returns the route of a file of the version that is shown, even if a later one has come since.
func (b *Bench) download(file string, v param.View) string {
	v.Latest = false
	return query.Link("/d/"+b.Version.ID+"/"+file, v.Query())
}

// figureRoute returns a route that shows the figure without the page's tools.
func (b *Bench) figureRoute(path string) string { return query.Link(path, b.Link().Figure().Query()) }

func (b *Bench) imageRoute(kind, format string) string {
	return query.Link("/d/"+b.ID+"/chart/"+kind+"."+format, images.View(kind, b.Link()).Query())
}

func (b *Bench) paperRoute() string {
	return query.Link("/d/"+b.ID+"/paper", b.Link().ForPaper().Query())
}

// fullName adds the focus model to the dataset's name, if it has rivals.
func fullName(b *Bench, separator string) string {
	if b.HasRivals() || b.Data.Chosen.Rivals != nil {
		return b.Data.Called(b.Lang) + separator + b.Focus.Name
	}
	return b.Data.Called(b.Lang)
}

// Title names the view by its dataset and its headline.
func (b *Bench) Title() string {
	return fullName(b, ", ") + ": " + b.Headline.Name.In(b.Lang) + " " + i18n.Rate(b.Lang, b.Headline.Value)
}

func (b *Bench) hasRows() bool { return b.Version.HasRows() }

// keys lists those to the rows of the dataset and its baseline, as far as the request has them.
func (b *Bench) keys() []string {
	if b.Baseline == nil {
		return []string{b.Version.RowsKey}
	}
	return []string{b.Version.RowsKey, b.Baseline.Then.Version.RowsKey}
}

func pageOf(b *Bench) ui.Page {
	description := i18n.Sentences(b.layout.description(b), i18n.Sentences(report.Caveats(b.Results)...))
	return ui.Page{
		Title:       b.Title(),
		Description: description.In(b.Lang),
		Section:     "/",
		Theme:       b.View.Theme,
		Charts:      true,
		Private:     b.ID != param.DemoID,
		Link:        b.route(""),
		Image:       b.imageRoute("summary", "png"),
		Embeddable:  true,
	}
}

// modelClears is what a change of model leaves behind: each has its own scale.
const modelClears = "threshold review_below review_above axis bootstrap"

func nextSeed(seed uint64) string { return strconv.FormatUint(seed+1, 10) }
