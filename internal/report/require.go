package report

import (
	"math"
	"regexp"
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/metrics"
)

// Requirement is a rule, and whether the results keep it.
type Requirement struct {
	Rule  string        `json:"rule"`
	Value metrics.Value `json:"value"`
	Met   bool          `json:"met"`

	bound float64
}

// Requirements is the verdict on each rule.
type Requirements []Requirement

var (
	rulePattern = regexp.MustCompile(`^\s*([^<>=!]*[^<>=!\s])\s*(>=|<=|==|!=|>|<|=)(.+)$`)
	plainSigns  = strings.NewReplacer("≥", ">=", "≤", "<=", "≠", "!=")

	notARule = problem.Define(problem.BadParameter,
		"{{.parameter}} must be a name, one of >= > <= < = !=, and a number, such as auc>=0.9; not {{quote .given}}. "+
			"In a shell, put it in quotation marks.")
	noSuchNumber = problem.Define(problem.BadParameter, "The rule {{quote .rule}} names no number of the report. "+
		"Name one as its JSON does: auc, recall, fpr, tp, auc_ci.low, amounts.fn, auc_difference, recall_difference_ci.low, "+
		"against.MODEL.auc_difference or slices.COLUMN.GROUP.recall; "+
		"with many classes, accuracy, macro.f1 or classes.NAME.recall.")
	needsBaseline = problem.Define(problem.BadParameter,
		"The rule {{quote .rule}} needs a baseline to compare with. Give one, or drop the rule.")

	allMet   = i18n.Phrase("{{if one .n}}The requirement is{{else}}All {{.n}} requirements are{{end}} met.")
	someFail = i18n.Phrase("The {{if one .n}}requirement{{else}}requirements{{end}} {{all .rules}} {{if one .n}}is{{else}}are{{end}} not met.")
)

// verdicts holds the results to each of their view's requirements.
func verdicts(r *analysis.Results) (all Requirements, err error) {
	if len(r.View.Require) == 0 {
		return nil, nil
	}
	numbers := NumbersOf(r)
	for _, rule := range r.View.Require {
		verdict, err := numbers.Check(rule)
		if err != nil {
			return nil, err
		}
		all = append(all, verdict)
	}
	return all, nil
}

// Check holds the numbers to a rule.
func (n Numbers) Check(rule string) (Requirement, error) {
	parts := rulePattern.FindStringSubmatch(plainSigns.Replace(rule))
	if parts == nil {
		return Requirement{}, notARule.With("parameter", "require", "given", rule).Ask("require")
	}
	name, operator := shortName(parts[1]), parts[2]
	bound, isNumber := number.Typed(parts[3])
	if !isNumber {
		return Requirement{}, notARule.With("parameter", "require", "given", rule).Ask("require")
	}

	if err := n.problems[name]; err != nil {
		return Requirement{}, err
	}
	value, isKnown := n.values[name]
	if isKnown {
		return Requirement{Rule: rule, Value: value, Met: holds(value, operator, bound), bound: bound}, nil
	}
	isOfBaseline := strings.HasPrefix(name, "baseline.") || strings.Contains(name, differenceSuffix) && !starting(analysis.Against)(name)
	if isOfBaseline && !n.hasBaseline {
		return Requirement{}, needsBaseline.With("rule", rule).Ask("require")
	}
	return Requirement{}, noSuchNumber.With("rule", rule).Ask("require", n.names()...)
}

// holds is false for a value that is undefined.
func holds(value metrics.Value, operator string, bound float64) bool {
	// An AUC of exactly 0.7 by hand may be a float just under it.
	const rounding = 1e-13
	gap := float64(value) - bound
	if math.Abs(gap) <= rounding*math.Abs(bound) {
		gap = 0
	}
	switch operator {
	case ">":
		return gap > 0
	case ">=":
		return gap >= 0
	case "<":
		return gap < 0
	case "<=":
		return gap <= 0
	case "!=":
		return gap < 0 || gap > 0
	}
	return gap == 0
}

// Shown writes the value with enough digits to tell it from its bound.
func (r Requirement) Shown() string {
	const fewest, most = 4, 13
	for digits := fewest; digits < most; digits++ {
		shown := number.Short(r.Value, digits)
		losesWholeDigits := math.Abs(float64(r.Value)) >= math.Pow10(digits)
		if shown != number.Short(r.bound, digits) && !losesWholeDigits {
			return shown
		}
	}
	return number.Short(r.Value, most)
}

// Verdict words whether the rule is met.
func (r Requirement) Verdict() i18n.Phrase {
	if r.Met {
		return "met"
	}
	return "NOT MET"
}

// Unmet lists the rules that are broken.
func (all Requirements) Unmet() (rules []string) {
	for _, r := range all {
		if !r.Met {
			rules = append(rules, usertext.Clean(r.Rule))
		}
	}
	return rules
}

// NotMet says that some rules are broken.
func NotMet(rules []string) i18n.Message { return someFail.With("n", len(rules), "rules", rules) }

// Finding says whether all are met.
func (all Requirements) Finding() i18n.Message {
	if unmet := all.Unmet(); unmet != nil {
		return NotMet(unmet)
	}
	return allMet.With("n", len(all))
}

func requirementsSections(l i18n.Reader, report *Report) []Section {
	all := report.Verdicts
	if len(all) == 0 {
		return nil
	}
	t := newTable(i18n.T(l, "Rule"), i18n.T(l, "Verdict"), i18n.T(l, "Value"))
	t.Columns[1].IsText = true
	for _, r := range all {
		t.add(text(usertext.Clean(r.Rule)), text(r.Verdict().In(l)), text(i18n.Number(l, r.Shown())))
	}
	return []Section{{Title: i18n.T(l, "Requirements"), Table: t}}
}

// NeedsAPass reports whether a rule speaks of what is left out while the threshold is being dragged.
func NeedsAPass(rule string) bool {
	rule = strings.ToLower(rule)
	return strings.Contains(rule, differenceSuffix+"_ci.") || strings.Contains(rule, "baseline.changed.")
}
