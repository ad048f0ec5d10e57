package report

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

var (
	rankedModels = i18n.Phrase("By {{.metric}}, the best of the {{.n}} models are {{all .best}}." +
		"{{if .place}} {{quote .model}} is number {{.place}}.{{end}}")
	withValue = i18n.Phrase("{{quote .model}} ({{rate .value}})")
	ofModel   = i18n.Phrase("For {{quote .model}}: {{.finding}}")

	rightMoreOften = i18n.Phrase("It is really right more often than {{quote .rival}}, whose accuracy is {{percent .accuracy}}.")
	rightLessOften = i18n.Phrase(
		"{{quote .rival}} is really right more often than {{quote .model}}, with an accuracy of {{percent .accuracy}}.")
	rightAsOften = i18n.Phrase(
		"{{quote .rival}} has an accuracy of {{percent .accuracy}}{{if .tested}}, and the difference could be chance{{end}}.")
)

// hasRivals is for any task.
func hasRivals(r *analysis.Results) bool { return r.HasRivals() || r.Data.Chosen.Rivals != nil }

type standing struct {
	name  string
	value metrics.Value
}

// standings ranks the models by their headline, the best first.
func standings(r *analysis.Results) (all []standing) {
	all = []standing{{r.Focus.Name, r.Headline.Value}}
	for _, m := range r.Models {
		if !slices.Contains(r.Judged, m) {
			all = append(all, standing{m.Name, m.AUC.Value})
		}
	}
	for _, m := range classRivals(r) {
		all = append(all, standing{m.Name, m.Accuracy})
	}
	slices.SortStableFunc(all, func(a, b standing) int { return cmp.Compare(b.value, a.value) })
	return all
}

func classRivals(r *analysis.Results) []analysis.Rival {
	if r.Confusion == nil {
		return nil
	}
	return r.Confusion.Rivals
}

// BetterModel names the best model of a report [WithRivals], unless that is the one in focus.
func (r *Report) BetterModel() string {
	if best := standings(r.Results)[0]; best.name != r.Focus.Name {
		return best.name
	}
	return ""
}

// mostRanked is how many models a summary names.
const mostRanked = 3

// ranking is zero for two models, since the test of those says all.
func ranking(r *analysis.Results) i18n.Message {
	all := standings(r)
	if len(all) <= 2 {
		return i18n.Message{}
	}
	best := each(all[:mostRanked], func(m standing) i18n.Message { return withValue.With("model", m.name, "value", m.value) })
	place := 1 + slices.IndexFunc(all, func(m standing) bool { return m.name == r.Focus.Name })
	if place <= mostRanked {
		place = 0 // the list shows it
	}
	return rankedModels.With("metric", r.Headline.Noun, "n", len(all), "best", best, "model", r.Focus.Name, "place", place)
}

// ClassRivalFinding sets a model of many classes against its best rival. It is nil if there is none.
func ClassRivalFinding(r *analysis.Results) *Finding {
	if len(classRivals(r)) == 0 {
		return nil
	}
	best := slices.MaxFunc(classRivals(r), func(a, b analysis.Rival) int { return cmp.Compare(a.Accuracy, b.Accuracy) })
	f := &Finding{Kind: "rival", Shown: inTab("models")}
	switch isReal := best.PHolm <= significance; {
	case isReal && best.Lead.Value > 0:
		f.Says = rightMoreOften.With("rival", best.Name, "accuracy", best.Accuracy)
	case isReal:
		f.Says, f.Gravity = rightLessOften.With("rival", best.Name, "model", r.Focus.Name, "accuracy", best.Accuracy), Flaw
	default:
		f.Says = rightAsOften.With("rival", best.Name, "accuracy", best.Accuracy, "tested", best.PHolm.Defined())
	}
	f.Says = i18n.Sentences(f.Says, ranking(r))
	return f
}

// ClassRivalsSection has a row for the model in focus, and then one for each rival.
func ClassRivalsSection(l i18n.Reader, r *analysis.Results) Section {
	behind := withInterval(l, i18n.T(l, "Behind {{.model}} by", "model", r.Focus.Name), r.Point)
	t := newTable(i18n.T(l, "Model"), i18n.T(l, "Accuracy"), behind, i18n.T(l, "p (Holm)"))
	t.add(text(r.Focus.Name), rate(l, r.Headline.Value), Cell{}, Cell{})
	for _, m := range classRivals(r) {
		lead := analysis.IntervalEstimate{Value: m.Lead.Value, Interval: m.Lead.Wald(r.View.Confidence)}
		t.add(text(m.Name), rate(l, m.Accuracy), estimate(l, lead), text(i18n.PValue(l, m.PHolm)))
	}
	return Section{Title: i18n.T(l, "Models compared"), Table: t}
}

func nameAmongRivals(r *analysis.Results) string {
	if hasRivals(r) {
		return r.Focus.Name
	}
	return ""
}
