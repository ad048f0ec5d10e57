package report

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// Gravity orders findings.
type Gravity int

// A doubt is about the data, and so about all the other numbers, and a flaw is the model's own.
const (
	Calm Gravity = iota
	Flaw
	Doubt
)

// Finding is one sentence of a summary.
type Finding struct {
	// Kind names it in the JSON.
	Kind    string
	Gravity Gravity
	Says    i18n.Message
	// Shown is the changes that open the view which shows it: name, value, name, value …
	Shown []string
	// Evidence names the part of that view which has its numbers. If empty, that is its first sentence.
	Evidence string
	// Offer, unless zero, words those changes where they do more than show it.
	Offer i18n.Message
}

// check gives nil if it has nothing to say, or if the results lack what it needs.
type check = func(*analysis.Results) *Finding

var (
	dataChecks = []check{leakFinding, overlapFinding, mixedFinding, copiesFinding, unfinishedFinding}
	// checks lists what a summary looks at. Among findings of one gravity, the earlier comes first.
	checks = slices.Concat([]check{selectionFinding}, dataChecks, []check{
		idleFinding, qualityFinding, withinFinding, shareFinding, confusionFinding, rivalFinding, ClassRivalFinding,
		spotFinding, changeFinding, CalibrationFinding,
	})
)

const quality = "quality"

// summarise gives at most six findings, the gravest first. One of them says how good the model is.
func summarise(r *analysis.Results) (findings []Finding) {
	const most = 6
	for _, check := range checks {
		if found := check(r); found != nil {
			findings = append(findings, *found)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Gravity, a.Gravity) })
	if at := slices.IndexFunc(findings, func(f Finding) bool { return f.Kind == quality }); at >= most {
		findings[most-1] = findings[at]
	}
	// A flaw comes before the finding that names the model.
	for i := 0; hasRivals(r) && findings[i].Kind != quality; i++ {
		if f := &findings[i]; f.Gravity == Flaw && f.Kind != "rival" {
			f.Says = ofModel.With("model", r.Focus.Name, "finding", f.Says)
		}
	}
	return findings[:min(len(findings), most)]
}

func inTab(tab string, others ...string) []string { return append([]string{"tab", tab}, others...) }

var (
	hasAUC = i18n.Phrase("{{if .model}}{{quote .model}}{{else}}The model{{end}} {{.grade}}: its AUC is {{rate .auc}}" +
		"{{if .level}} ({{.level}} interval {{rate .low}} to {{rate .high}}){{end}}.")
	hasAccuracy = i18n.Phrase("{{if .model}}{{quote .model}}{{else}}The model{{end}} gets {{percent .accuracy}} of the cases right" +
		"{{if .level}} ({{.level}} interval {{percent .low}} to {{percent .high}}){{end}}.")
)

// grade says only what both ends of the interval bear out.
func grade(auc analysis.IntervalEstimate) (i18n.Phrase, Gravity) {
	const fair, good = 0.7, 0.85
	switch i := auc.Interval; {
	case isBelowChance(auc):
		return "ranks worse than guessing", Flaw
	case i == nil:
		return "has too few cases for a grade", Calm
	case i[0] <= 0.5:
		return "may be no better than guessing", Flaw
	case i[0] >= good:
		return "separates the classes well", Calm
	case i[0] >= fair && i[1] >= good:
		return "separates the classes at least fairly well", Calm
	case i[0] >= fair:
		return "separates the classes fairly well", Calm
	case i[1] < fair:
		return "separates the classes poorly", Calm
	}
	return "does better than guessing", Calm
}

func withEnds(r *analysis.Results, e analysis.IntervalEstimate, others ...any) []any {
	if e.Interval == nil {
		return append(others, "level", "", "low", 0, "high", 0)
	}
	return append(others, "level", r.Point.Level(), "low", e.Interval[0], "high", e.Interval[1])
}

func qualityFinding(r *analysis.Results) *Finding {
	f := wordingOf(r.Data).quality(r)
	f.Kind = quality
	return &f
}

func (twoClasses) quality(r *analysis.Results) Finding {
	words, gravity := grade(r.Focus.AUC)
	says := hasAUC.With(withEnds(r, r.Focus.AUC, "model", nameAmongRivals(r), "grade", words, "auc", r.Focus.AUC.Value)...)
	return Finding{Gravity: gravity, Says: i18n.Sentences(says, FoldsFinding(r.Focus)), Shown: inTab("certainty"), Evidence: "intervals"}
}

func (manyClasses) quality(r *analysis.Results) Finding {
	accuracy := r.Rates[0].Estimate(r.Point)
	says := hasAccuracy.With(withEnds(r, accuracy, "model", nameAmongRivals(r), "accuracy", accuracy.Value)...)
	return Finding{Says: says, Shown: inTab("certainty"), Evidence: "intervals"}
}

func (manyLabels) quality(r *analysis.Results) Finding {
	return Finding{Says: Weakest(r.Classes), Shown: inTab("curves")}
}

var ranksWithin = i18n.Phrase("Within one {{quote .column}}, its AUC is {{if .less}}only {{end}}{{rate .within}} (the " +
	"mean of {{count .n}}). " +
	"{{if .less}}The {{rate .pooled}} over all rows comes in part from telling those apart." +
	"{{else}}Their scores lie at different levels, so one threshold will not suit them all.{{end}}")

func withinFinding(r *analysis.Results) *Finding {
	m := r.Focus
	if !m.RanksOtherwiseWithin() {
		return nil
	}
	says := ranksWithin.With(
		"column", r.Data.Cluster.Column, "n", m.Within.Clusters, "within", m.Within.AUC, "pooled", m.AUC.Value,
		"less", m.Within.AUC < m.AUC.Value,
	)
	return &Finding{Kind: "within", Gravity: Flaw, Says: says, Shown: inTab("certainty"), Evidence: "intervals"}
}

func confusionFinding(r *analysis.Results) *Finding {
	if r.Confusion == nil {
		return nil
	}
	for _, c := range r.Confusion.Commonest(1) {
		names := r.Confusion.Names
		shown := inTab("cases", "actual", names[c.Truth], "predicted", names[c.Predicted], "offset", "")
		return &Finding{Kind: "confusion", Says: Mistake(r.Confusion, c), Shown: shown}
	}
	return nil
}

var (
	beatsRival = i18n.Phrase("It really ranks better than {{quote .rival}}, whose AUC is {{rate .auc}}.")
	rivalBeats = i18n.Phrase("{{quote .rival}} really ranks better than {{quote .model}}, with an AUC of {{rate .auc}}.")
	// Even the corrected test tells equal learners apart too often in a few hundred cases, so this claims no more than these show.
	leadsInFolds = i18n.Phrase("Across these folds, {{quote .better}} ranks better than {{quote .worse}}, by {{rate .gap}} in AUC. " +
		"Trained on other cases, their order could change.")
	rivalIsNear = i18n.Phrase("{{quote .rival}} has an AUC of {{rate .auc}}{{if .tested}}, and the difference could be chance{{end}}.")
)

// bestRival is nil unless the models were compared.
func bestRival(r *analysis.Results) *analysis.Model {
	if len(r.Comparisons) == 0 {
		return nil
	}
	rivals := slices.DeleteFunc(slices.Clone(r.Models), func(m *analysis.Model) bool { return m == r.Focus })
	return slices.MaxFunc(rivals, func(a, b *analysis.Model) int { return cmp.Compare(a.AUC.Value, b.AUC.Value) })
}

func rivalFinding(r *analysis.Results) *Finding {
	best := bestRival(r)
	if best == nil {
		return nil
	}
	f := &Finding{Kind: "rival", Shown: inTab("models")}
	c := r.Comparisons[slices.IndexFunc(r.Comparisons, func(c analysis.Comparison) bool {
		return c.A == best.Name && c.B == r.Focus.Name || c.B == best.Name && c.A == r.Focus.Name
	})]
	better, worse := inOrder(c)
	isReal := c.PBoth() <= significance
	switch {
	case !isReal:
		f.Says = rivalIsNear.With("rival", best.Name, "auc", best.AUC.Value, "tested", c.PBoth().Defined())
	case c.ByFold != nil:
		f.Says = leadsInFolds.With("better", better, "worse", worse, "gap", max(c.Difference.Value, -c.Difference.Value))
	case better == best.Name:
		f.Says = rivalBeats.With("rival", best.Name, "model", r.Focus.Name, "auc", best.AUC.Value)
	default:
		f.Says = beatsRival.With("rival", best.Name, "auc", best.AUC.Value)
	}
	if isReal && better == best.Name {
		f.Gravity = Flaw
	}
	f.Says = i18n.Sentences(f.Says, ranking(r))
	return f
}

var flagsAlike = i18n.Phrase("The threshold {{exact .threshold}} flags {{if .all}}every case{{else}}nothing{{end}}, " +
	"since the scores run from {{.lowest}} to {{.highest}}.")

func idleFinding(r *analysis.Results) *Finding {
	p := r.Point.Volume()
	if r.Classes != nil || p.Flagged() > 0 && p.Flagged() < p.Total() {
		return nil
	}
	lowest, highest := r.Focus.Range()
	says := flagsAlike.With("threshold", r.Point.Threshold, "all", p.Flagged() > 0,
		"lowest", number.Short(lowest, 3), "highest", number.Short(highest, 3))
	return &Finding{Kind: "idle", Gravity: Doubt, Says: says, Shown: inTab("cut", "best", string(metrics.BestYouden), "threshold", "")}
}
