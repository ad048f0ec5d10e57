package param

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

// LabelField starts the name of the box for one label's threshold. The value shown and the label
// follow, so that a box that was left alone can be told from one that was typed in.
const LabelField = "_threshold "

var (
	labelNumbers = i18n.Phrase(`a JSON object with a number for each label, such as {"toxic":0.3}`)
	notALabel    = problem.Define(problem.BadParameter,
		"{{.parameter}} names {{quote .name}}, which is not one of the labels: {{list .labels}}.")
	notTyped = problem.Define(problem.BadParameter, "The threshold of {{quote .name}} must be a number, such as 0.5, not {{quote .given}}.")

	thresholds = custom(kind{Schema: schema{"type": "string"}, Placeholder: "JSON"}, readThresholds, func(o *Options) []string {
		text, _ := json.Marshal(o.Thresholds) // they are finite
		return valueIf(len(o.Thresholds) > 0, string(text))
	})
)

func readThresholds(q *query.Reader, name string, o *Options) {
	var given map[string]*float64
	if q.Has(name) && (json.Unmarshal([]byte(q.Text(name)), &given) != nil || slices.Contains(slices.Collect(maps.Values(given)), nil)) {
		q.Reject(name, labelNumbers.With())
		return
	}
	each := map[string]float64{}
	for label, threshold := range given {
		each[label] = *threshold
	}
	for field, typed := range q.Starting(LabelField) {
		shown, label, _ := strings.Cut(field, " ")
		switch threshold, ok := number.Typed(typed); {
		case typed == shown:
		case typed == "":
			delete(each, label)
		case ok:
			each[label] = threshold
		default:
			q.Blame(name, notTyped.With("name", label, "given", typed))
		}
	}
	if len(each) > 0 {
		o.Thresholds = each
	}
}

// NameThresholds holds the view's thresholds to the labels that its dataset has.
func (v *View) NameThresholds(q *query.Reader, labels []string) {
	v.Thresholds = maps.Clone(v.Thresholds)
	for _, name := range slices.Sorted(maps.Keys(v.Thresholds)) {
		if !slices.Contains(labels, name) {
			q.Blame("thresholds", notALabel.With("parameter", "thresholds", "name", name, "labels", labels), labels...)
			delete(v.Thresholds, name)
		}
	}
}
