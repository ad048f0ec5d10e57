// Package workbench holds the page of a dataset: its stage, its tools, and its embed.
// It is the application's own, not a library.
package workbench

import (
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics/simulate"
	"github.com/roclab/roclab/templates/stage"
	"github.com/roclab/roclab/templates/ui"
)

// Bench is a dataset in view: the workbench's page, its embed and its share page.
type Bench struct {
	*stage.Threshold
	ID string
}

// NewBench prepares a scene of the dataset with this id.
func NewBench(id string, s *report.Scene, q *query.Reader) *Bench {
	b := &Bench{stage.NewThreshold(s, q, "threshold"), id}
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

// Route returns the link to this view of the workbench.
func (b *Bench) Route() string { return query.Link("/d/"+b.ID, b.Link().Query()) }

// figureRoute returns a route that shows the figure without the page's tools.
func (b *Bench) figureRoute(path string) string { return query.Link(path, b.Link().Figure().Query()) }

func (b *Bench) imageRoute(kind, format string) string {
	v := b.Link().Figure()
	v.Panels = nil
	return query.Link("/d/"+b.ID+"/chart/"+kind+"."+format, v.Query())
}

// Title names the view by its dataset and its AUC.
func (b *Bench) Title() string {
	name := b.Data.Name
	if len(b.Models) > 1 {
		name += ", " + b.Focus.Name
	}
	return name + ": AUC " + number.Rate(b.Focus.Summary().AUC)
}

func (b *Bench) page() ui.Page {
	return ui.Page{
		Title: b.Title(), Description: "At threshold " + number.Exact(b.Point.Threshold) + ". " + b.Point.Sentence(),
		Section: "/", Theme: b.View.Theme, Charts: true, Private: b.ID != report.DemoID,
		Link: b.Route(), Image: b.imageRoute("summary", "png"), Embeddable: true,
	}
}

// focusOn returns the changes that put a model in focus. Each model has its own
// scale, so the threshold and the axis stay behind.
func focusOn(m *report.Model) []string {
	return []string{"model", m.Name, "threshold", "", "axis", "", "bootstrap", ""}
}

// reverse returns the changes that read a model from its other end.
func (b *Bench) reverse(m *report.Model) []string {
	changes := []string{"lower", ""}
	for _, other := range b.Models {
		if other.LowerIsPositive() != (other == m) {
			changes = append(changes, "lower", other.Name)
		}
	}
	if m == b.Focus {
		changes = append(changes, "threshold", "")
	}
	return changes
}

// hasControl reports whether the page shows a box for a parameter, and so a place
// for its message.
func (b *Bench) hasControl(name string) bool {
	v := b.View
	shown := []string{"threshold", "beta", "axis"}
	if v.Generator != nil && v.Shaping {
		shown = append(shown, "pos_mean", "pos_sd", "neg_mean", "neg_sd", "n", "pos_share", "shape")
	}
	_, hasTarget := param.UsualTarget(v.Goal.Aim)
	switch {
	case v.Tab == param.CutTab && hasTarget:
		shown = append(shown, "prevalence", "target")
	case v.Tab == param.CutTab && v.Goal.Aim == "cost":
		shown = append(shown, "prevalence", "cost_fp", "cost_fn")
	case v.Tab == param.CutTab:
		shown = append(shown, "prevalence")
	case v.Tab == param.ViewsTab:
		shown = append(shown, "cost_fp", "cost_fn")
	case v.Tab == param.ModelsTab:
		shown = append(shown, "partial_fpr")
	}
	return slices.Contains(shown, name)
}

// preset is a named shape for the demo.
type preset struct {
	name               string
	positive, negative simulate.Class
	share              float64
}

var presets = []preset{
	{"Perfect", simulate.Class{Mean: 0.78, SD: 0.05}, simulate.Class{Mean: 0.22, SD: 0.05}, 0.4},
	{"Good", param.DefaultGenerator.Positive, param.DefaultGenerator.Negative, param.DefaultGenerator.PositiveShare},
	{"Coin flip", simulate.Class{Mean: 0.5, SD: 0.14}, simulate.Class{Mean: 0.5, SD: 0.14}, 0.4},
	{"Backwards", param.DefaultGenerator.Negative, param.DefaultGenerator.Positive, 0.4},
	{"Rare positives", param.DefaultGenerator.Positive, param.DefaultGenerator.Negative, 0.01},
}

// apply keeps the sampling, and the number of cases unless a class would be
// left with too few to draw.
func (p preset) apply(g simulate.Params) simulate.Params {
	g.Positive, g.Negative, g.PositiveShare, g.Shape = p.positive, p.negative, p.share, simulate.Normal
	g.Cases = max(g.Cases, int(200/p.share))
	return g
}

func (p preset) inUse(g simulate.Params) bool {
	return g.Positive == p.positive && g.Negative == p.negative && g.PositiveShare == p.share
}

func nextSeed(seed uint64) string { return strconv.FormatUint(seed+1, 10) }
