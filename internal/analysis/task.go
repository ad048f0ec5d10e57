package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// Task is all that differs between two classes, many classes and many labels. Slices, cases, weak spots,
// tuning and baselines are written once against it, and never ask which task it is.
type Task interface {
	// Fit takes from a view what the task has no use for. It notes in q what would otherwise go unanswered.
	Fit(v *param.View, q *query.Reader)
	// Lacks has the needs that mean nothing for it. They are passed over.
	Lacks() Needs
	// Judges reports whether a model's decisions count, given the model in focus.
	Judges(model, focus string) bool
	// CanSearch reports whether any threshold could serve a goal better than another.
	CanSearch(m Ranking) bool
	// DefaultsToYouden reports whether a model needs a search when the view gives no threshold or goal.
	DefaultsToYouden(m Ranking) bool
	// Rates lists those by which groups of cases are compared.
	Rates() []Rate
	// SumUp fills in the headline, and the numbers that the task has beyond its models'.
	SumUp(r *Results)
	// Mistakes says which rows the judged models get wrong.
	Mistakes(judged []Rule) Mistakes
	// Influence says how each row sways a metric of the judged models. The design is that of the first.
	Influence(judged []Rule, design *metrics.Design, s Statistic) (metrics.Influence, error)
	// Select says which of the focus model's rows a listing asks for.
	Select(focus Rule, l param.Listing) Selection
	// Outcome says how one of the focus model's rows fared.
	Outcome(focus Rule, i int) Outcome
	// FirstListing asks for the mistakes that a page shows first.
	FirstListing(focus Rule, l param.Listing) param.Listing
	// Bytes estimates the memory that it holds.
	Bytes() int64
}

func newTask(d *dataset.Dataset) (Task, error) {
	switch d.Task() {
	case param.MultiClass:
		return newManyClasses(d)
	case param.MultiLabel:
		return newManyLabels(d)
	}
	if d.IsBlind() {
		return blind{data: &d.Description}, nil
	}
	return twoClasses{}, nil
}

var noZone = i18n.Phrase("left out with cell=better or cell=worse")

var noFairSample = problem.Define(problem.BadParameter, "Nothing can be promised, since the rows with a label are no fair sample. "+
	"Give each one’s chance of a label, or judge one class against the rest.")

var anAmount = i18n.Phrase("given with best=value: the column of money whose catch is to be greatest")

// Fit holds a view to what its dataset turned out to have. Bad parameters are noted in q.
func Fit(data *Ranked, v *param.View, q *query.Reader) {
	v.NameModels(q, data.Data.ModelNames())
	data.Task.Fit(v, q)
	isUncorrected := func(m Scores) bool { return m.Selection != nil && !m.Selection.IsCorrected }
	if v.Goal.Sure > 0 && slices.ContainsFunc(data.Data.Models, isUncorrected) {
		q.Blame("sure", noFairSample.With())
		v.Goal.Sure = 0
	}
	if v.Cell.OfChange() && v.Zone != "" {
		q.Reject("zone", noZone.With())
		v.Zone = ""
	}
	v.SettleReview(q, slices.Contains(v.Lower, FocusOf(&data.Data.Description, v)) && v.Recalibrate == "")
	if v.Goal.Aim == metrics.BestValue && data.Data.Amount == "" {
		formRemovedAmount := q.Previous().Get("best") == string(metrics.BestValue)
		if !formRemovedAmount {
			q.Reject("amount", anAmount.With())
		}
		dropGoal(v)
	}
}

func dropGoal(v *param.View) {
	v.Goal.Aim = ""
	v.Tune = nil
	v.BootstrapRounds = 0
}

// refuse notes that a parameter is only for two classes, unless a form merely carried it over from those.
func refuse(q *query.Reader, name string) {
	if q.Has(name) && !q.Previous().Has(name) {
		q.Blame(name, dataset.OnlyForTwo.With("parameter", name))
	}
}

// refuseOneRanking refuses the parameters that speak of a single ranking of two classes.
func refuseOneRanking(v *param.View, q *query.Reader) {
	for _, name := range []string{"lower", "prevalence", "partial_fpr", "cutoff", "calibration", "recalibrate", "bands"} {
		refuse(q, name)
	}
	for _, name := range []string{"review_below", "review_above", "max_missed"} {
		refuse(q, name)
	}
	v.Lower, v.Cutoffs = nil, nil
	v.Goal.Prevalence, v.PartialFPR = 0, 0
	v.Calibration, v.Recalibrate = false, ""
	v.HasBands, v.BandEdges = false, nil
	v.Review = param.Review{}
}
