package param

import (
	"regexp"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

// CutoffsField starts the name of the box for one model's cut-offs. The model follows.
const CutoffsField = "_cutoffs "

const mostCutoffs = 200

var (
	notACutoff = problem.Define(problem.BadParameter,
		"{{.parameter}} must be a number{{if .model}} for {{quote .model}}, or several with spaces between{{else}}, such as 0.2, "+
			"or a model and a number, such as risk:0.2{{end}}; not {{quote .given}}.")
	cutoffOfNone = problem.Define(problem.BadParameter,
		"{{.parameter}} names {{quote .name}}, which is not one of the models: {{list .models}}.")

	// A comma alone may be a decimal mark.
	betweenCutoffs = regexp.MustCompile(`,?[;\s]+|,$`)

	cutoffs = func() kind {
		k := texts("X", func(o *Options) *[]string { return &o.Cutoffs })
		k.read, k.Schema["maxItems"] = readCutoffs, mostCutoffs
		return k
	}()
)

// splitCutoff parts at the last colon, since a model's name may hold one.
func splitCutoff(text string) (model string, cutoff float64, ok bool) {
	colon := strings.LastIndex(text, ":")
	cutoff, ok = number.Typed(text[colon+1:])
	return text[:max(colon, 0)], cutoff, ok
}

func readCutoffs(q *query.Reader, name string, o *Options) {
	for _, text := range q.All(name) {
		if _, _, ok := splitCutoff(text); ok {
			o.Cutoffs = append(o.Cutoffs, text)
		} else {
			q.Blame(name, notACutoff.With("parameter", name, "model", "", "given", text))
		}
	}
	if len(o.Cutoffs) > mostCutoffs {
		q.Blame(name, tooOften.With("parameter", name, "n", len(o.Cutoffs), "most", mostCutoffs))
		o.Cutoffs = nil
	}
}

func (v *View) nameCutoffs(q *query.Reader, models []string) {
	var named []string
	for _, text := range v.Cutoffs {
		model, cutoff, _ := splitCutoff(text)
		if i, known := query.Find(models, model); model == "" {
			named = append(named, number.Exact(cutoff))
		} else if known {
			named = append(named, models[i]+":"+number.Exact(cutoff))
		} else if !q.Submitted() { // or the form has just taken it away
			q.Blame("cutoff", cutoffOfNone.With("parameter", "cutoff", "name", model, "models", models))
		}
	}
	v.Cutoffs = named
	v.takeCutoffBoxes(q, models)
}

// takeCutoffBoxes replaces the cut-offs of each model whose box was sent, and of no other.
func (v *View) takeCutoffBoxes(q *query.Reader, models []string) {
	var all []string
	anySent := false
	for _, model := range models {
		own := v.CutoffsOf(model)
		if text, sent := q.Typed(CutoffsField + model); sent {
			anySent, own = true, typedCutoffs(q, model, text, own)
		}
		for _, cutoff := range own {
			all = append(all, model+":"+number.Exact(cutoff))
		}
	}
	if anySent && len(all) > mostCutoffs {
		q.Blame("cutoff", tooOften.With("parameter", "cutoff", "n", len(all), "most", mostCutoffs))
	} else if anySent {
		v.Cutoffs = all
	}
}

// typedCutoffs leaves them as they were while one is mistyped.
func typedCutoffs(q *query.Reader, model, box string, before []float64) (typed []float64) {
	for _, text := range betweenCutoffs.Split(box, -1) {
		if cutoff, ok := number.Typed(text); ok {
			typed = append(typed, cutoff)
		} else if text != "" {
			q.Blame(CutoffsField+model, notACutoff.With("parameter", "cutoff", "model", model, "given", text))
			return before
		}
	}
	return typed
}

// CutoffsOf lists a model's cut-offs, in the order given.
func (v View) CutoffsOf(name string) (own []float64) {
	for _, text := range v.Cutoffs {
		if model, cutoff, _ := splitCutoff(text); model == "" || model == name {
			own = append(own, cutoff)
		}
	}
	return own
}
