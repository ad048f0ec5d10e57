package param

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/simulate"
)

// Scope is a set of parameters that are used together.
type Scope uint

// The scopes, in the order of the work that they steer.
const (
	Read     Scope = 1 << iota // a file into a table
	Keep                       // what of it is stored
	Generate                   // the demo's scores
	Series                     // which version of a dataset
	Choose                     // a dataset from a table
	Point                      // the threshold, and the numbers at it
	Report                     // the report's other numbers
	List                       // a page of cases
	Show                       // how a page looks
	Theme                      // the part of that which every page has
	Coin                       // the coin test
	Four                       // a 2×2 table
	Plan                       // the size of a study
	Print                      // a paper's figure and methods
	Follow                     // the series that a saved file joins
	Remove                     // what is deleted
	Say                        // the language
	Draw                       // the part of Show that a report's figures have
	Cut                        // what uses a kept column, besides Choose

	// Viewing is what a link to a dataset may say.
	Viewing = Series | Choose | Point | Report | List | Show | Print
	// Cutting is what a reader of a saved dataset may say only as a seal allows.
	Cutting = Choose | Cut
	// Saving is what may come with a file that is to be stored.
	Saving = Read | Keep | Choose
	// Evaluating is what may come with a file that is to be reported on.
	Evaluating = Read | Keep | Choose | Point | Report | List
	// Reporting is what the report of a saved dataset may be asked, by a program that has just saved it.
	Reporting = Point | Report | List | Say

	// Drawing, Opening and Pushing are the options of eval, open and push, in a shell and in Python.
	Drawing = Evaluating | Draw | Say
	Opening = Drawing | Theme
	Pushing = Saving | Reporting
)

// Parameter is one entry of the table.
type Parameter struct {
	Scope Scope
	Name  string
	// Label names its control, and it in a page's errors.
	Label i18n.Message
	// Help describes it to programmers. The pages' own parameters have none.
	Help string
	kind
}

func define(scope Scope, name string, label i18n.Phrase, help string, k kind) Parameter {
	return Parameter{scope, name, label.With(), help, k}
}

// FullHelp is its help, with any default.
func (p *Parameter) FullHelp() string {
	if fallback, ok := p.Schema["default"]; ok {
		return fmt.Sprintf("%s By default, %v.", p.Help, fallback)
	}
	return p.Help
}

// In yields the parameters of some scopes.
func In(scopes Scope) iter.Seq[*Parameter] {
	return func(yield func(*Parameter) bool) {
		for i := range table {
			if table[i].Scope&scopes != 0 && !yield(&table[i]) {
				return
			}
		}
	}
}

// Find returns the parameter of this name in some scopes, or nil.
func Find(scopes Scope, name string) *Parameter {
	for p := range In(scopes) {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Flag returns the command line's name for a parameter.
func Flag(name string) string { return "--" + strings.ReplaceAll(name, "_", "-") }

// Label returns what people call a parameter, or else its name.
func Label(name string) i18n.Message {
	if p := Find(^Coin, name); p != nil {
		return p.Label
	}
	return i18n.Verbatim(name)
}

// Value returns what a single parameter is set to, if only by default.
func (v View) Value(name string) string { return Find(Generate|Viewing, name).Value(Options{View: v}) }

// Value returns what it is set to, if only by default.
func (p *Parameter) Value(o Options) string {
	_, hasDefault := p.Schema["default"]
	return strings.Join(p.write(&o, hasDefault), "")
}

// Language is the parameter that any link may have. The server reads it before any other.
const Language = "lang"

// FoundField is a form's copy of the threshold that the finder chose. A threshold
// equal to it was not moved by the user, and does not override the finder.
const FoundField = "_found"

// RestartField is in a form whose goal is a list, which cannot set a target. A new goal then starts with its usual one.
const RestartField = "_restart"

// KeepUsualField keeps what the upload page would tick.
const KeepUsualField = "_keep_usual"

// Follows names the dataset of which a file is the next version.
const Follows = "follows"

// OwnOptionsField comes with a file that roclab push has read and packed. It has the options that read the original.
const OwnOptionsField = "_options"

// BaselineForField tells the upload page that its file is the baseline of a view: an id, then its query.
const BaselineForField = "_baseline_for"

var (
	repeated = i18n.Stored("option.repeated", "{{.option}} takes one value, but was given {{list .values}}. Only {{quote .last}} "+
		"is used.")
	someCost       = i18n.Phrase("above 0 when a false alarm costs nothing")
	aGoal          = i18n.Phrase("given for a bootstrap, to say how each round finds its threshold")
	aGoalToTune    = i18n.Phrase("given when there are rows to choose on, to say what the threshold is chosen for")
	aGoalToPromise = i18n.Phrase("min_recall, min_precision or max_fpr, for there to be a target to be sure of")
	aModel         = i18n.Phrase("one of the models, which are {{list .models}}")
)

// Parse reads the parameters of some scopes. Bad ones are noted in q.
func Parse(q *query.Reader, scopes Scope) Options {
	var o Options
	if scopes&Generate != 0 {
		o.Generator = new(simulate.Params)
	}
	for p := range In(scopes) {
		p.read(q, p.Name, &o)
		if given := q.All(p.Name); !p.Repeats && slices.ContainsFunc(given, func(v string) bool { return v != given[0] }) {
			o.Repeated = append(o.Repeated,
				problem.Note{Code: warning.RepeatedOption, Message: repeated.With("option", p.Name, "values", given, "last", q.Text(p.Name))})
		}
	}
	if scopes&Point == 0 {
		return o
	}
	if q.Has(FoundField) && q.Text("threshold") == q.Text(FoundField) {
		o.Threshold = metrics.Undefined()
	}
	if o.Goal.CostFP == 0 && o.Goal.CostFN == 0 {
		q.Reject("cost_fn", someCost.With())
		o.Goal.CostFN = 1
	}
	if o.BootstrapRounds > 0 && o.Goal.Aim == "" {
		q.Reject("best", aGoal.With())
		o.BootstrapRounds = 0
	}
	o.checkReview(q)
	if o.Goal.Sure > 0 && o.Goal.Aim.Rate() == "" && o.MaxMissed == 0 {
		if !q.Submitted() { // or the form has just taken the goal away
			q.Reject("best", aGoalToPromise.With())
		}
		o.Goal.Sure = 0
	}
	if len(o.Tune) > 0 && !o.Chooses() && o.Recalibrate == "" && !o.Threshold.Defined() {
		q.Reject("best", aGoalToTune.With())
		o.Tune = nil
	}
	return o
}

// NameModels holds the view's models to those that its dataset turned out to have.
func (v *View) NameModels(q *query.Reader, models []string) {
	named := func(parameter, wanted string) string {
		if i, ok := query.Find(models, wanted); ok {
			return models[i]
		}
		if !slices.Contains(q.Previous()[parameter], wanted) { // or the form has just taken it away
			q.Reject(parameter, aModel.With("models", models), models...)
		}
		return ""
	}
	if v.Model != "" {
		v.Model = named("model", v.Model)
	}
	var lower []string
	for _, wanted := range v.Lower {
		if name := named("lower", wanted); name != "" && !slices.Contains(lower, name) {
			lower = append(lower, name)
		}
	}
	v.Lower = lower
	v.nameCutoffs(q, models)
}

// Query writes some scopes as a link has them. It leaves out defaults, but for
// the generator's, so that a link outlives a change of those.
func (o Options) Query(scopes Scope) string {
	if o.Generator == nil {
		scopes &^= Generate
	}
	var pairs []string
	for p := range In(scopes) {
		for _, value := range p.write(&o, p.Scope == Generate) {
			pairs = append(pairs, p.Name, value)
		}
	}
	return query.Encode(pairs...)
}

// Query writes the view as a link has it.
func (v View) Query() string { return Options{View: v}.Query(Generate | Viewing) }

// Query writes the choice as a link has it.
func (c Choice) Query() string { return Options{View: View{Choice: c}}.Query(Choose) }

// GeneratorQuery spells out the demo's parameters.
func GeneratorQuery(p simulate.Params) string {
	return Options{View: View{Generator: &p}}.Query(Generate)
}

// ParseTheme reads the colour scheme that a link asks for, if any.
func ParseTheme(q *query.Reader) string { return Parse(q, Theme).Theme }
