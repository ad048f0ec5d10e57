package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Rule is a threshold as code that flags the same cases.
type Rule struct {
	Operator string `json:"operator" jsonschema:"enum=>,enum=<,enum=>=,enum=<="`
	Python   string `json:"python"`
	SQL      string `json:"sql"`
}

// RuleOf writes a model's test, quoting its names and values for each language.
func RuleOf(r *analysis.Results, m *analysis.Model) Rule {
	threshold := m.Point.Threshold
	python, sql := columnInCode(m.Column)
	if v := m.Verdict; v != nil {
		isPositiveInPython, isPositiveInSQL := amongInCode(v.Column, v.Positive)
		python = fmt.Sprintf("%s.where(%s, 1 - %[1]s)", python, isPositiveInPython)
		sql = fmt.Sprintf("(CASE WHEN %[2]s THEN %[1]s ELSE 1 - %[1]s END)", sql, isPositiveInSQL)
	}
	switch {
	case m.Levels != nil:
		python, sql = amongInCode(m.Column, flaggedLevels(m, r.View.Ties))
	case m.InDays:
		date := table.DateAfter(threshold).String()
		python = fmt.Sprintf("pd.to_datetime(%s) %s %q", python, m.Operator, date)
		sql = fmt.Sprintf("%s %s %s", sql, m.Operator, sqlText(date))
	default:
		python += " " + m.Operator + " " + number.Exact(threshold)
		sql += " " + m.Operator + " " + number.Exact(threshold)
	}
	if m.Stacked != "" {
		column := r.Data.Header.Name(r.Data.Chosen.ModelColumn)
		python = fmt.Sprintf("(df[%q].astype(str) == %q) & (%s)", column, m.Stacked, python)
		sql = fmt.Sprintf("%s = %s AND %s", sqlName(column), sqlText(m.Stacked), sql)
	}
	return Rule{Operator: m.Operator, Python: "flagged = " + python, SQL: "CASE WHEN " + sql + " THEN 1 ELSE 0 END"}
}

// columnInCode names a column as its own file does. Go's escapes are Python's too.
func columnInCode(name string) (python, sql string) {
	name = strings.TrimSuffix(name, roles.Predicted)
	return fmt.Sprintf("df[%q]", name), sqlName(name)
}

func amongInCode(column string, texts []string) (python, sql string) {
	python, sql = columnInCode(column)
	python += ".astype(str).isin([" + strings.Join(each(texts, strconv.Quote), ", ") + "])"
	sql += " IN (" + cmp.Or(strings.Join(each(texts, sqlText), ", "), "NULL") + ")"
	return python, sql
}

func sqlName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
func sqlText(s string) string    { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

// flaggedLevels lists every spelling of the texts that a model's threshold flags.
func flaggedLevels(m *analysis.Model, ties metrics.Ties) (texts []string) {
	for i, spellings := range m.Levels {
		if m.Flags(m.Lowest+float64(i), m.Point.Threshold, ties) {
			texts = append(texts, spellings...)
		}
	}
	return texts
}
