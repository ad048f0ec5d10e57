package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/simulate"
)

// View is everything that a link says about how to look at a dataset.
type View struct {
	Generator *simulate.Params // nil except for the demo

	Threshold metrics.Value // undefined unless the link fixes it
	Ties      metrics.Ties
	Model     string
	Lower     []string
	// Goal has an empty Aim unless a threshold is to be found. Its Beta and costs
	// serve the metrics and charts either way.
	Goal                   metrics.Goal
	Prevalence, PartialFPR float64 // 0 unless asked for
	BootstrapRounds        int
	BootstrapSeed          uint64

	Display
}

// Display is the part of a view that changes no number.
type Display struct {
	Axis    Axis
	Scale   Scale
	Shaping bool // the generator's controls are open
	Tab     Tab
	Panels  []Panel // for an embed; empty means the usual ones
	Theme   string  // "light", "dark", or empty to follow the system
}

// Axis is how the distributions lay out scores.
type Axis string

// Scale is what the height of the distributions means. Unless a link says, it is
// by class when one class is rare.
type Scale string

// Tab is the open section of the analyst's tools.
type Tab string

// Panel is a part of an embed.
type Panel string

// These values stand in links.
const (
	LinearAxis Axis = "linear"
	LogAxis    Axis = "log"
	LogitAxis  Axis = "logit"
	RankAxis   Axis = "rank"

	ByCases Scale = "cases"
	ByClass Scale = "class"

	CutTab       Tab = "cut"
	ModelsTab    Tab = "models"
	CertaintyTab Tab = "certainty"
	ViewsTab     Tab = "views"
	ExportTab    Tab = "export"

	ScoresPanel  Panel = "scores"
	ROCPanel     Panel = "roc"
	PRPanel      Panel = "pr"
	MatrixPanel  Panel = "matrix"
	MetricsPanel Panel = "metrics"
)

// AllPanels lists an embed's panels in the order that they are laid out.
var AllPanels = []Panel{ScoresPanel, ROCPanel, PRPanel, MatrixPanel, MetricsPanel}

// FoundField is a form's copy of the threshold that the finder chose. A threshold
// equal to it was not moved by the user, and does not override the finder.
const FoundField = "_found"

// The limits and defaults of a view.
const (
	defaultBeta        = 2
	maxBootstrapRounds = 2000
)

// BetaRange is the values that F-beta's β may take.
var BetaRange = query.Range{High: 1e6, AboveLow: true}

// ParseView reads a view of a dataset that has the given models. With none, it
// checks all that can be checked before a file is read.
func ParseView(q *query.Reader, models []string) View {
	v := View{
		Threshold:       metrics.Value(q.Float("threshold", float64(metrics.Undefined()), query.AnyNumber)),
		Ties:            parseTies(q),
		Goal:            parseGoal(q),
		Prevalence:      q.Float("prevalence", 0, query.OpenUnit),
		PartialFPR:      q.Float("partial_fpr", 0, query.Range{High: 1, AboveLow: true}),
		BootstrapRounds: q.Int("bootstrap", 0, 0, maxBootstrapRounds),
		Display:         parseDisplay(q),
	}
	v.BootstrapSeed, _ = q.Seed("bootstrap_seed", 1)
	if q.Text("threshold") == q.Text(FoundField) {
		v.Threshold = metrics.Undefined()
	}
	if v.BootstrapRounds > 0 && v.Goal.Aim == "" {
		q.Reject("best", message.Verbatim("given for a bootstrap, to say how each round finds its threshold"))
		v.BootstrapRounds = 0
	}
	if models == nil {
		return v
	}
	modelNamed := func(parameter, wanted string) string {
		if i, ok := dataset.Find(models, wanted); ok {
			return models[i]
		}
		q.Reject(parameter, message.Verbatim("one of the models, which are "+message.List(models)), models...)
		return ""
	}
	if q.Has("model") {
		v.Model = modelNamed("model", q.Text("model"))
	}
	for _, wanted := range q.All("lower") {
		if name := modelNamed("lower", wanted); name != "" && !slices.Contains(v.Lower, name) {
			v.Lower = append(v.Lower, name)
		}
	}
	return v
}

// parseTies reads where a score equal to the threshold goes.
func parseTies(q *query.Reader) metrics.Ties {
	return query.Choice(q, "ties", "negative", "negative", "positive") == "positive"
}

// ParseTheme reads the colour scheme that a link asks for, if any.
func ParseTheme(q *query.Reader) string {
	return strings.TrimPrefix(query.Choice(q, "theme", "auto", "auto", "light", "dark"), "auto")
}

func parseGoal(q *query.Reader) metrics.Goal {
	costs := query.Range{High: 1e12}
	g := metrics.Goal{
		Aim: query.Choice(q, "best", "", metrics.BestYouden, metrics.BestFBeta, metrics.BestAccuracy, metrics.BestMCC,
			metrics.LeastCost, metrics.MinRecall, metrics.MinPrecision, metrics.MaxFPR, metrics.Budget),
		Beta:   q.Float("beta", defaultBeta, BetaRange),
		CostFP: q.Float("cost_fp", 1, costs), CostFN: q.Float("cost_fn", 1, costs),
	}
	if g.CostFP == 0 && g.CostFN == 0 {
		q.Reject("cost_fn", message.Verbatim("above 0 when cost_fp is 0"))
		g.CostFN = 1
	}
	if usual, needed := UsualTarget(g.Aim); needed {
		allowed := query.Unit
		if g.Aim == metrics.Budget {
			allowed.High = 1e14
		}
		if !q.Has("target") {
			q.Reject("target", message.Verbatim("given with best="+string(g.Aim)+": "+allowed.Describe().String()))
		}
		if g.Aim == metrics.Budget && number.Read(q.Text("target")).Ambiguous() && strings.Contains(q.Text("target"), ",") {
			g.Target = float64(q.Int("target", int(usual), 0, 1e9)) // "1,000" cases
		} else {
			g.Target = q.Float("target", usual, allowed)
		}
	}
	return g
}

// UsualTarget returns the target that a form starts with, if the aim needs one.
func UsualTarget(aim metrics.Aim) (target float64, needed bool) {
	target, needed = map[metrics.Aim]float64{metrics.MinRecall: 0.9, metrics.MinPrecision: 0.9, metrics.MaxFPR: 0.05, metrics.Budget: 100}[aim]
	return target, needed
}

func parseDisplay(q *query.Reader) Display {
	d := Display{
		Axis:    query.Choice(q, "axis", LinearAxis, LinearAxis, LogAxis, LogitAxis, RankAxis),
		Scale:   query.Choice(q, "scale", "", ByCases, ByClass),
		Shaping: q.Bool("shaping"),
		Tab:     query.Choice(q, "tab", "", CutTab, ModelsTab, CertaintyTab, ViewsTab, ExportTab),
		Theme:   ParseTheme(q),
	}
	for _, name := range strings.FieldsFunc(strings.Join(q.All("panels"), ","), func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains(AllPanels, Panel(name)) {
			q.Reject("panels", message.Verbatim("a list of scores, roc, pr, matrix and metrics"))
		} else if !slices.Contains(d.Panels, Panel(name)) {
			d.Panels = append(d.Panels, Panel(name))
		}
	}
	return d
}

// Query prints the view back, leaving out what has a default in the contract.
func (v View) Query() string {
	var pairs []string
	put := func(wanted bool, name, value string) {
		if wanted {
			pairs = append(pairs, name, value)
		}
	}
	putNumber := func(wanted bool, name string, value float64) {
		if wanted {
			put(true, name, number.Exact(value))
		}
	}
	put(v.Model != "", "model", v.Model)
	for _, name := range v.Lower {
		put(true, "lower", name)
	}
	putNumber(v.Threshold.Defined(), "threshold", float64(v.Threshold))
	put(v.Ties == metrics.TiesPositive, "ties", "positive")
	putNumber(v.Goal.Beta != defaultBeta, "beta", v.Goal.Beta)
	put(v.Goal.Aim != "", "best", string(v.Goal.Aim))
	_, hasTarget := UsualTarget(v.Goal.Aim)
	putNumber(hasTarget, "target", v.Goal.Target)
	putNumber(v.Goal.CostFP != 1, "cost_fp", v.Goal.CostFP)
	putNumber(v.Goal.CostFN != 1, "cost_fn", v.Goal.CostFN)
	putNumber(v.Prevalence > 0, "prevalence", v.Prevalence)
	putNumber(v.PartialFPR > 0, "partial_fpr", v.PartialFPR)
	put(v.BootstrapRounds > 0, "bootstrap", strconv.Itoa(v.BootstrapRounds))
	put(v.BootstrapRounds > 0 || v.BootstrapSeed > 1, "bootstrap_seed", strconv.FormatUint(v.BootstrapSeed, 10))
	put(v.Axis != LinearAxis && v.Axis != "", "axis", string(v.Axis))
	put(v.Scale != "", "scale", string(v.Scale))
	put(v.Shaping, "shaping", "true")
	put(v.Tab != "", "tab", string(v.Tab))
	var panels []string
	for _, panel := range v.Panels {
		panels = append(panels, string(panel))
	}
	put(len(panels) > 0, "panels", strings.Join(panels, ","))
	put(v.Theme != "", "theme", v.Theme)

	encoded := query.Encode(pairs...)
	if v.Generator != nil {
		return strings.TrimSuffix(GeneratorQuery(*v.Generator)+"&"+encoded, "&")
	}
	return encoded
}

// Figure returns the view without what only the workbench's page shows: the view
// for an embed, an image or a download.
func (v View) Figure() View {
	v.Shaping, v.Tab, v.BootstrapRounds, v.BootstrapSeed = false, "", 0, 1
	return v
}
