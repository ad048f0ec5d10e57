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
	// Offer, unless zero, words those changes where they do more than show it.
	Offer i18n.Message
}

// checks lists what a summary looks at. Among findings of one gravity, the earlier comes first.
// Each gives nil if it has nothing to say, or if the results lack what it needs.
var checks = []func(*analysis.Results) *Finding{
	selectionFinding, leakFinding, overlapFinding, mixedFinding, copiesFinding, unfinishedFinding, idleFinding,
	qualityFinding, shareFinding, confusionFinding, rivalFinding, ClassRivalFinding, spotFinding, changeFinding, calibrationFinding,
}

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

func grade(auc analysis.IntervalEstimate) (i18n.Phrase, Gravity) {
	switch i := auc.Interval; {
	case i != nil && i[0] <= 0.5 && i[1] >= 0.5:
		return "may be no better than guessing", Flaw
	case auc.Value < 0.5:
		return "ranks worse than guessing", Flaw
	case auc.Value < 0.7:
		return "separates the classes poorly", Calm
	case auc.Value < 0.85:
		return "separates the classes fairly well", Calm
	}
	return "separates the classes well", Calm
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
	return Finding{Gravity: gravity, Says: i18n.Sentences(says, FoldsFinding(r.Focus)), Shown: inTab("certainty")}
}

func (manyClasses) quality(r *analysis.Results) Finding {
	accuracy := r.Rates[0].Estimate(r.Point)
	says := hasAccuracy.With(withEnds(r, accuracy, "model", nameAmongRivals(r), "accuracy", accuracy.Value)...)
	return Finding{Says: says, Shown: inTab("certainty")}
}

func (manyLabels) quality(r *analysis.Results) Finding {
	return Finding{Says: Weakest(r.Classes), Shown: inTab("curves")}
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
	beatsRival  = i18n.Phrase("It really ranks better than {{quote .rival}}, whose AUC is {{rate .auc}}.")
	rivalBeats  = i18n.Phrase("{{quote .rival}} really ranks better than {{quote .model}}, with an AUC of {{rate .auc}}.")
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
	for _, c := range r.Comparisons {
		better, worse := inOrder(c)
		switch isReal := c.PHolm <= significance; {
		case isReal && better == r.Focus.Name && worse == best.Name:
			f.Says = beatsRival.With("rival", best.Name, "auc", best.AUC.Value)
		case isReal && better == best.Name && worse == r.Focus.Name:
			f.Says, f.Gravity = rivalBeats.With("rival", best.Name, "model", r.Focus.Name, "auc", best.AUC.Value), Flaw
		case better == best.Name && worse == r.Focus.Name, better == r.Focus.Name && worse == best.Name:
			f.Says = rivalIsNear.With("rival", best.Name, "auc", best.AUC.Value, "tested", c.PHolm.Defined())
		}
	}
	f.Says = i18n.Sentences(f.Says, ranking(r))
	return f
}

var noWeakSpot = i18n.Phrase("No group of cases stands out for its mistakes, in {{count .n}} {{if one .n}}column{{else}}columns{{end}}.")

func spotFinding(r *analysis.Results) *Finding {
	w := r.WeakSpots
	switch {
	case r.Data.IsUnsearched:
		return &Finding{Kind: "unsearched", Says: Unsearched.With()}
	case w == nil || w.Tested == 0:
		return nil
	case len(w.Spots) == 0:
		return &Finding{Kind: "no_weak_spot", Says: i18n.Sentences(noWeakSpot.With("n", len(w.Columns)), SearchedAt(r)), Shown: inTab("slices")}
	}
	return &Finding{Kind: "weak_spot", Gravity: Flaw, Says: i18n.Sentences(SpotFinding(w.Spots[0]), SearchedAt(r)), Shown: inTab("slices")}
}

var (
	changedFrom  = i18n.Phrase("From {{.from}} on, {{.what}} is {{rate .after}}, against {{rate .before}} before.")
	steadyVolume = i18n.Phrase("Nothing shows that the share flagged has changed over the dates in {{quote .column}}. " +
		"There are too few labels to tell whether its mistakes have.")
	steady = i18n.Phrase("Nothing shows that it has changed over the dates in {{quote .column}}.")
)

func changeFinding(r *analysis.Results) *Finding {
	if HasBaseline(r) {
		f := &Finding{Kind: "change", Says: i18n.Sentences(BaselineFinding(r), ChangedCases(r)), Shown: inTab("baseline")}
		if test := r.Baseline.Headline; test != nil && test.P <= significance && (test.Difference.Value < 0 || r.Baseline.IsBlind(r)) {
			f.Gravity = Flaw
		}
		return f
	}
	t := r.OverTime
	if t == nil {
		return nil
	}
	f := &Finding{Kind: "change", Says: steady.With("column", t.Column), Shown: inTab("slices", "slice", t.Column, "rate", t.RateKey)}
	if t.OnlyVolume {
		f.Says = steadyVolume.With("column", t.Column)
	}
	if t.What != "" {
		f.Says, f.Gravity = changedFrom.With("from", t.From, "what", t.What, "before", t.Before, "after", t.After), Flaw
	}
	f.Says = i18n.Sentences(f.Says, SearchedAt(r))
	return f
}

var (
	runsOff = i18n.Phrase("Its {{if .answers}}confidence runs{{else}}probabilities run{{end}} too {{if .high}}high{{else}}low{{end}}: " +
		"where it says about {{percent .says}}, {{percent .rate}} of the cases are {{if .answers}}right{{else}}positive{{end}}.")
	believable = i18n.Phrase("Its {{if .answers}}confidence agrees{{else}}probabilities agree{{end}} with what happens, " +
		"as far as {{count .n}} cases can show.")
)

func calibrationFinding(r *analysis.Results) *Finding {
	if r.CalibrationTest == nil {
		return nil
	}
	answers := flagsAreAnswers(r)
	f := &Finding{Kind: "calibrated", Says: believable.With("answers", answers, "n", r.Data.Rows()), Shown: inTab("useful")}
	if answers {
		f.Shown = inTab("certainty")
	}
	if b := r.CalibrationTest.Worst; b != nil {
		f.Kind, f.Gravity = "miscalibrated", Flaw
		f.Says = runsOff.With("answers", answers, "high", b.MeanScore > b.PositiveRate(), "says", b.MeanScore, "rate", b.PositiveRate())
	}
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
