package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Requirement is a rule, and whether the focus model keeps it.
type Requirement struct {
	Rule  string        `json:"rule"`
	Value metrics.Value `json:"value"`
	Met   bool          `json:"met"`

	bound float64
}

// Shown writes the value with enough digits to tell it from its bound.
func (r Requirement) Shown() string {
	digits := 4
	for digits < 13 && (number.Short(r.Value, digits) == number.Short(r.bound, digits) || math.Abs(float64(r.Value)) >= math.Pow10(digits)) {
		digits++
	}
	return number.Short(r.Value, digits)
}

// Requirements is the verdict on each rule.
type Requirements []Requirement

var (
	rulePattern = regexp.MustCompile(`^\s*([^<>=!]*[^<>=!\s])\s*(>=|<=|==|!=|>|<|=)(.+)$`)
	plainSigns  = strings.NewReplacer("≥", ">=", "≤", "<=", "≠", "!=")

	notARule = problem.Define(problem.BadParameter,
		"{{.parameter}} must be a name, one of >= > <= < = !=, and a number, such as auc>=0.9; not {{quote .given}}. In a shell, put it in quotation marks.")
	noSuchNumber  = problem.Define(problem.BadParameter, "The rule {{quote .rule}} names no number of the report. Name one as its JSON does: auc, recall, fpr, tp, auc_ci.low, amounts.fn, auc_difference and so on; with many classes, accuracy, macro.f1 or classes.NAME.recall.")
	needsBaseline = problem.Define(problem.BadParameter, "The rule {{quote .rule}} needs a baseline to compare with. Give one, or drop the rule.")

	allMet   = i18n.Phrase("{{if one .n}}The requirement is{{else}}All {{.n}} requirements are{{end}} met.")
	someFail = i18n.Phrase("The {{if one .n}}requirement{{else}}requirements{{end}} {{all .rules}} {{if one .n}}is{{else}}are{{end}} not met.")
)

// Require holds a model to a rule. Its baseline is nil if the view has none.
func Require(rule string, m ModelReport, baseline *Baseline) (Requirement, error) {
	return require(rule, m, baseline.Of(m.Name), baseline != nil)
}

func require(rule string, judged any, then *BaselineModel, hasBaseline bool) (Requirement, error) {
	parts := rulePattern.FindStringSubmatch(plainSigns.Replace(rule))
	if parts == nil {
		parts = make([]string, 4)
	}
	name, operator := shortName(parts[1]), parts[2]
	bound, ok := number.Typed(parts[3])
	if !ok {
		return Requirement{}, notARule.With("parameter", "require", "given", rule).Ask("require")
	}
	numbers, err := numbersOf(judged, then)
	if err != nil {
		return Requirement{}, err
	}
	value, known := numbers[name]
	switch {
	case !hasBaseline && (name == "auc_difference" || strings.HasPrefix(name, "baseline.")):
		return Requirement{}, needsBaseline.With("rule", rule).Ask("require")
	case !known:
		names := slices.SortedFunc(maps.Keys(numbers), func(a, b string) int { return cmp.Or(strings.Count(a, ".")-strings.Count(b, "."), cmp.Compare(a, b)) })
		return Requirement{}, noSuchNumber.With("rule", rule).Ask("require", names...)
	}
	// An AUC of exactly 0.7 by hand may be a float just under it.
	order := cmp.Compare(float64(value), bound)
	if math.Abs(float64(value)-bound) <= 1e-13*math.Abs(bound) {
		order = 0
	}
	met := strings.Contains(strings.Replace(operator, "!=", "<>", 1), [...]string{"<", "=", ">"}[order+1])
	return Requirement{rule, value, met && value.Defined(), bound}, nil
}

var needless = regexp.MustCompile(`^\.?(?:multiclass\.|multilabel\.)?(?:point\.)?`)

// shortName drops the parts of a number's name that go without saying.
func shortName(path string) string {
	path = needless.ReplaceAllString(strings.ToLower(path), "")
	if strings.HasPrefix(path, "labels.") {
		path = strings.Replace(path, ".point.", ".", 1)
	}
	return path
}

// numbersOf names each number as the JSON does, so that a new one needs no entry here.
func numbersOf(judged any, then *BaselineModel) (map[string]metrics.Value, error) {
	numbers := map[string]metrics.Value{"auc_difference": metrics.Undefined()}
	if m, isModel := judged.(ModelReport); isModel {
		m.Groups, m.Slices = []GroupReport{}, nil
		judged = m
	}
	text, err := json.Marshal(object{"", judged, "baseline", then})
	var tree map[string]any
	if err == nil {
		err = json.Unmarshal(text, &tree)
	}
	var walk func(path string, node any)
	walk = func(path string, node any) {
		path = shortName(path)
		isInterval := strings.HasSuffix(path, "ci") && !strings.HasPrefix(path, "thresholds.") || strings.Contains(path, "intervals.")
		switch node := node.(type) {
		case float64:
			numbers[path] = metrics.Value(node)
		case map[string]any:
			for key, value := range node {
				walk(path+"."+key, value)
			}
		case []any:
			if isInterval {
				walk(path, map[string]any{"low": node[0], "high": node[1]})
			}
			for _, item := range node {
				if class, isNamed := item.(map[string]any); isNamed {
					walk(fmt.Sprint(path, ".", class["name"]), class)
				}
			}
		case nil:
			if isInterval && !strings.HasSuffix(path, ".low") && !strings.HasSuffix(path, ".high") {
				walk(path, []any{nil, nil})
			} else if path == "calibration" {
				walk(path, map[string]any{"intercept": nil, "slope": nil})
			} else if path != "baseline" && path != "at_prevalence" {
				numbers[path] = metrics.Undefined()
			}
		}
	}
	if walk("", tree); then != nil {
		numbers["auc_difference"] = then.Difference
	}
	return numbers, err
}

// Unmet lists the rules that are broken.
func (r Requirements) Unmet() (rules []string) {
	for _, one := range r {
		if !one.Met {
			rules = append(rules, table.CleanName(one.Rule))
		}
	}
	return rules
}

// Finding says whether all are met.
func (r Requirements) Finding() i18n.Message {
	if unmet := r.Unmet(); unmet != nil {
		return someFail.With("n", len(unmet), "rules", unmet)
	}
	return allMet.With("n", len(r))
}
