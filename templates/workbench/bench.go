// Package workbench holds the page of a dataset: its stage, its tools, and its embed.
// It is the application's own, not a library.
package workbench

import (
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

// Bench is some results in view, for the workbench's page, its embed and its share page.
type Bench struct {
	*stage.Threshold
	ID string

	// state is the page's query, and shared the one to give away, which leaves the editors closed.
	state, shared string
	layout        layout
	tool          *panel
}

// New shows the results of the dataset with this id. Their view's tab must have been through [SettleTab].
func New(l i18n.Reader, id string, r *analysis.Results, q *query.Reader) *Bench {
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

// Needs says which results a page is drawn from.
type Needs func(*analysis.Description, *param.View) analysis.Needs

// StageNeeds is for a page without the tools.
func StageNeeds(*analysis.Description, *param.View) analysis.Needs { return analysis.NeedCurves }

// MovedNeeds is for the parts of the workbench that a drag changes.
func MovedNeeds(d *analysis.Description, v *param.View) analysis.Needs {
	return toolNeeds(d, v) | analysis.Dragging
}

func toolNeeds(d *analysis.Description, v *param.View) analysis.Needs {
	needs := analysis.NeedCurves | analysis.ForPage
	if tool := openTool(d, v); tool.needs != nil {
		needs |= tool.needs(d, v)
	}
	return needs
}

// PageNeeds is for the whole workbench.
func PageNeeds(d *analysis.Description, v *param.View) analysis.Needs {
	needs := toolNeeds(d, v) | analysis.NeedFacet
	if tool := openTool(d, v); tool == cutPanel || tool == viewsPanel && v.Recalibrate != "" {
		needs |= analysis.NeedSplit
	}
	return needs
}

func benchForm(id, state string, access analysis.Access) ui.Form {
	return ui.Form{ID: "bench", Class: "bench", Page: "/d/" + id, Live: "/live/d/" + id, State: state, Moves: true, Locked: access.Locks()}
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

// fullName adds the focus model to the dataset's name, if it has rivals.
func fullName(b *Bench, separator string) string {
	if b.HasRivals() {
		return b.Data.Called(b.Lang) + separator + b.Focus.Name
	}
	return b.Data.Called(b.Lang)
}

// Title names the view by its dataset and its headline.
func (b *Bench) Title() string {
	return fullName(b, ", ") + ": " + b.Headline.Name.In(b.Lang) + " " + i18n.Rate(b.Lang, b.Headline.Value)
}

func (b *Bench) hasRows() bool { return b.Version.Access >= analysis.RowsAccess }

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
