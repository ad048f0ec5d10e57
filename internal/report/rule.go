package report

import (
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// Rule is a threshold as code that flags the same cases.
type Rule struct {
	Operator string `json:"operator"`
	Python   string `json:"python"`
	SQL      string `json:"sql"`
}

// Operator is the comparison with the threshold that flags a case.
func (s *Scene) Operator(m *Model) string {
	operator := ">"
	if m.LowerIsPositive() {
		operator = "<"
	}
	if s.View.Ties == metrics.TiesPositive {
		operator += "="
	}
	return operator
}

// Rule writes the test for a model, quoting its name for each language.
func (s *Scene) Rule(m *Model, threshold float64) Rule {
	test := " " + s.Operator(m) + " " + number.Exact(threshold)
	return Rule{
		Operator: s.Operator(m),
		Python:   "flagged = df[" + strconv.Quote(m.Name) + "]" + test, // Go's escapes are Python's too
		SQL:      `CASE WHEN "` + strings.ReplaceAll(m.Name, `"`, `""`) + `"` + test + " THEN 1 ELSE 0 END",
	}
}
