package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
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

// Rule writes the test for a model, quoting its names and values for each language.
func (s *Scene) Rule(m *Model, threshold float64) Rule {
	c, operator := m.Cases, s.Operator(m)
	python, sql := columnInCode(c.Column)
	if v := c.Verdict; v != nil {
		inPython, inSQL := amongInCode(v.Column, v.Positive)
		python, sql = python+".where("+inPython+", 1 - "+python+")", "(CASE WHEN "+inSQL+" THEN "+sql+" ELSE 1 - "+sql+" END)"
	}
	switch bound := number.Exact(threshold); {
	case c.Levels != nil:
		python, sql = amongInCode(c.Column, s.flaggedLevels(m, threshold))
	case c.InDays:
		date := table.DateAfter(threshold).String()
		python, sql = "pd.to_datetime("+python+") "+operator+" "+strconv.Quote(date), sql+" "+operator+" "+sqlQuoted("'", date)
	default:
		python, sql = python+" "+operator+" "+bound, sql+" "+operator+" "+bound
	}
	if c.Stacked != "" {
		column := s.Data.Table.Name(s.Data.Chosen.ModelColumn)
		python = "(df[" + strconv.Quote(column) + "].astype(str) == " + strconv.Quote(c.Stacked) + ") & (" + python + ")"
		sql = sqlQuoted(`"`, column) + " = " + sqlQuoted("'", c.Stacked) + " AND " + sql
	}
	return Rule{Operator: operator, Python: "flagged = " + python, SQL: "CASE WHEN " + sql + " THEN 1 ELSE 0 END"}
}

// columnInCode names a column as its own file does. Go's escapes are Python's too.
func columnInCode(name string) (python, sql string) {
	name = strings.TrimSuffix(name, roles.Predicted)
	return "df[" + strconv.Quote(name) + "]", sqlQuoted(`"`, name)
}

func amongInCode(column string, texts []string) (python, sql string) {
	var inPython, inSQL []string
	for _, text := range texts {
		inPython, inSQL = append(inPython, strconv.Quote(text)), append(inSQL, sqlQuoted("'", text))
	}
	python, sql = columnInCode(column)
	return python + ".astype(str).isin([" + strings.Join(inPython, ", ") + "])", sql + " IN (" + cmp.Or(strings.Join(inSQL, ", "), "NULL") + ")"
}

func sqlQuoted(mark, text string) string {
	return mark + strings.ReplaceAll(text, mark, mark+mark) + mark
}

// flaggedLevels lists every spelling of the texts that a threshold flags.
func (s *Scene) flaggedLevels(m *Model, threshold float64) (texts []string) {
	for i, spellings := range m.Cases.Levels {
		score := m.Cases.Lowest + float64(i)
		if m.Flags(score, threshold, s.View.Ties) {
			texts = append(texts, spellings...)
		}
	}
	return texts
}
