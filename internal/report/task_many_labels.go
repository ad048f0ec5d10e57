package report

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// manyLabels speaks of the label in focus as of two classes.
type manyLabels struct{ twoClasses }

func (manyLabels) overview(d *analysis.Description) i18n.Message { return overviewOfMany(d) }

var labelsCatch = i18n.Phrase("Over {{count .n}} labels, catches {{percent .recall}} of the positives" +
	"{{if .flags}}, and {{percent .precision}} of its flags are right{{end}}.")

func (manyLabels) sentence(r *analysis.Results) i18n.Message {
	all := r.Overall()
	return labelsCatch.With("n", len(r.Judged), "recall", all.Recall(), "flags", all.Flagged() > 0, "precision", all.Precision())
}

func (w manyLabels) lead(r *analysis.Results) i18n.Message { return w.sentence(r) }

var eachChosen = i18n.Phrase(
	"Each label’s threshold was chosen on {{if .conditions}}the rows where {{all .conditions}}{{else}}this data{{end}}, " +
		"for {{.goal}}{{if .own}}; but it was set by hand for {{list .own}}{{end}}.")

func (manyLabels) goal(r *analysis.Results, sought i18n.Message) i18n.Message {
	if !r.FollowsGoal() {
		return i18n.Message{}
	}
	var conditions []i18n.Message
	if r.Tuning != nil {
		conditions = Conditions(r.Tuning.Data)
	}
	return eachChosen.With("conditions", conditions, "goal", sought, "own", slices.Sorted(maps.Keys(r.View.Thresholds)))
}

func (manyLabels) warnings(r *analysis.Results) []problem.Note { return classWarnings(r) }

func (manyLabels) method(r *analysis.Results) i18n.Message { return HowAveraged(r.Data) }

func (manyLabels) sections(l i18n.Reader, r *analysis.Results) []Section {
	return []Section{ClassSection(l, r, r.View.Sort)}
}

func (manyLabels) beside(l i18n.Reader, r *analysis.Results) Table { return classesBeside(l, r) }

func (manyLabels) groupColumns(l i18n.Reader, t *Table, groups []analysis.Group) {
	addCasesColumn(l, t, groups)
}

func (manyLabels) code(l i18n.Reader, r *analysis.Results) []Code {
	label := i18n.T(l, "JSON: a label is flagged where its score {{.operator}} its threshold", "operator", r.Focus.Operator)
	return []Code{{ID: "json", Label: label, Text: Thresholds(r, jsontext.WithIndent("  "))}}
}

// Thresholds writes each label's, as the option of that name takes them.
func Thresholds(r *analysis.Results, options ...json.Options) string {
	encoded, _ := Marshal(thresholdsOf(r), options...) // they are finite
	return string(encoded)
}

func (manyLabels) fill(l i18n.Reader, out *JSON, r *analysis.Results) any {
	out.MultiLabel = newMultiLabel(l, r)
	if out.Baseline != nil {
		out.Baseline.MultiLabel = newMultiLabel(l, r.Baseline.Then)
	}
	return out.MultiLabel
}
