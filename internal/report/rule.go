package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/metrics"
)

// RuleOf writes a model's rule, quoting its names and values for each language.
func RuleOf(l i18n.Reader, r *analysis.Results, m *analysis.Model) Rule {
	w := ruleWriter{r, m, cmp.Or(m.Raw, m.Model)}
	rule := Rule{
		Column:        w.asWritten(m.Column),
		Operator:      m.Operator,
		Threshold:     m.Point.Threshold,
		Missing:       cmp.Or(r.Data.Chosen.MissingAs, param.MissingClear),
		Recalibration: newRecalibration(m.Recalibration),
		Targets:       newTargets(l, r, m),
		Probability:   w.probability(),
	}
	if rule.MissingCodes = w.raw.MissingCodes; w.raw.Softmax != nil {
		rule.Softmax = each(w.raw.Softmax, w.asWritten)
	}
	flagged := w.zone(param.MissingFlag, m.Point.Threshold)
	rule.Python = "flagged = " + flagged.Python
	rule.SQL = "CASE WHEN " + flagged.SQL + " THEN 1 ELSE 0 END"
	if m.Zones == nil {
		return rule
	}
	rule.ClearThreshold, rule.Missing = &m.Zones.Clearing.Threshold, cmp.Or(r.Data.Chosen.MissingAs, "review")
	cleared, rest := w.zone(param.MissingClear, m.Zones.Clearing.Threshold), w.ownRows(Expression{"~flagged & ~cleared", ""})
	rule.Python += "\ncleared = " + cleared.Python + "\nreview = " + rest.Python
	otherwise := "ELSE"
	if m.Stacked != "" {
		otherwise = "WHEN " + w.isOwnRow().SQL + " THEN"
	}
	rule.SQL = fmt.Sprintf("CASE WHEN %s THEN 'flag'\n     WHEN %s THEN 'clear'\n     %s 'review' END", flagged.SQL, cleared.SQL, otherwise)
	return rule
}

type ruleWriter struct {
	r *analysis.Results
	m *analysis.Model
	// raw describes the scores as the file has them.
	raw *analysis.Scores
}

// zone is the test for the cases that a threshold flags, or for those that it clears.
func (w ruleWriter) zone(name string, threshold float64) Expression {
	test := w.compare(threshold, name == param.MissingFlag)
	if w.r.Data.Chosen.MissingAs == name {
		column := w.column(w.raw.Column)
		if w.raw.Softmax != nil || w.raw.MissingCodes != nil {
			column = w.score()
		}
		test.Python = fmt.Sprintf("(%s) | %s.isna()", test.Python, column.Python)
		test.SQL = fmt.Sprintf("(%s OR %s IS NULL)", test.SQL, column.SQL)
	}
	return w.ownRows(test)
}

func (w ruleWriter) isOwnRow() Expression {
	column := w.column(w.r.Data.Header.Name(w.r.Data.Chosen.ModelColumn))
	return Expression{fmt.Sprintf("%s.astype(str) == %q", column.Python, w.m.Stacked), column.SQL + " = " + sqlText(w.m.Stacked)}
}

// ownRows keeps a test from the rows of other stacked models.
func (w ruleWriter) ownRows(test Expression) Expression {
	if w.m.Stacked == "" {
		return test
	}
	own := w.isOwnRow()
	return Expression{fmt.Sprintf("(%s) & (%s)", own.Python, test.Python), own.SQL + " AND " + test.SQL}
}

// compare tests the file's own scores, even if they were recalibrated, so that no language's rounding can move a case.
func (w ruleWriter) compare(threshold float64, flags bool) Expression {
	if w.raw.Levels != nil {
		return w.among(w.raw.Column, w.levels(threshold, flags))
	}
	operator, score := w.m.Operator, w.score()
	if c := w.m.Recalibration; c != nil {
		operator, threshold = ">", c.ScoreAt(threshold, w.r.View.Ties)
		if c.Falls() {
			operator = "<"
		}
	}
	if !flags {
		operator = opposites[operator]
	}
	switch {
	case math.IsInf(threshold, 0) && (threshold < 0) == strings.HasPrefix(operator, ">"):
		return Expression{score.Python + ".notna()", score.SQL + " IS NOT NULL"}
	case math.IsInf(threshold, 0):
		return Expression{score.Python + ".isin([])", "1 = 0"}
	case w.raw.InDays:
		date := table.DateAfter(threshold).String()
		return Expression{fmt.Sprintf("pd.to_datetime(%s) %s %q", score.Python, operator, date), score.SQL + " " + operator + " " + sqlText(date)}
	}
	test := " " + operator + " " + number.Exact(threshold)
	return Expression{score.Python + test, score.SQL + test}
}

func (w ruleWriter) score() Expression {
	score := w.column(w.raw.Column)
	if codes := strings.Join(each(w.raw.MissingCodes, number.Exact), ", "); codes != "" {
		score.Python = fmt.Sprintf("%s.mask(%[1]s.isin([%s]))", score.Python, codes)
		score.SQL = fmt.Sprintf("(CASE WHEN %s NOT IN (%s) THEN %[1]s END)", score.SQL, codes)
	}
	if w.raw.Softmax != nil {
		score = w.softmax(score)
	}
	if v := w.raw.Verdict; v != nil {
		isPositive := w.among(v.Column, v.Positive)
		score.Python = fmt.Sprintf("%s.where(%s, 1 - %[1]s)", score.Python, isPositive.Python)
		score.SQL = fmt.Sprintf("(CASE WHEN %[2]s THEN %[1]s ELSE 1 - %[1]s END)", score.SQL, isPositive.SQL)
	}
	return score
}

// softmax is one class's probability, from the logits of all.
func (w ruleWriter) softmax(own Expression) Expression {
	sum := Expression{"1", "1"}
	for _, name := range w.raw.Softmax {
		if other := w.column(name); name != w.raw.Column {
			sum.Python += fmt.Sprintf(" + np.exp(%s - %s)", other.Python, own.Python)
			sum.SQL += fmt.Sprintf(" + EXP(%s - %s)", other.SQL, own.SQL)
		}
	}
	return Expression{"(1 / (" + sum.Python + "))", "(1 / (" + sum.SQL + "))"}
}

// levels lists every spelling of the texts that a threshold flags, or of those that it does not.
func (w ruleWriter) levels(threshold float64, flags bool) (texts []string) {
	for i, spellings := range w.raw.Levels {
		score := w.raw.Lowest + float64(i)
		if c := w.m.Recalibration; c != nil {
			score = c.Probability(score)
		}
		if w.m.Flags(score, threshold, w.r.View.Ties) == flags {
			texts = append(texts, spellings...)
		}
	}
	return texts
}

// probability is nil unless scores that are numbers were recalibrated.
func (w ruleWriter) probability() *Expression {
	switch c := w.m.Recalibration; {
	case c == nil || w.raw.Levels != nil || w.raw.InDays:
		return nil
	case c.Knots != nil:
		return isotonicInCode(w.score(), c.Knots)
	default:
		return logisticInCode(w.score(), c)
	}
}

func logisticInCode(score Expression, c *metrics.Recalibration) *Expression {
	line := number.Exact(c.Intercept) + " + " + number.Exact(c.Slope) + " * "
	if !c.OnLogOdds {
		return &Expression{"1 / (1 + np.exp(-(" + line + score.Python + ")))", "1 / (1 + EXP(-(" + line + score.SQL + ")))"}
	}
	return &Expression{
		Python: fmt.Sprintf("1 / (1 + np.exp(-(%snp.log(%[2]s / (1 - %[2]s)))))", line, score.Python),
		SQL: fmt.Sprintf("CASE WHEN %[2]s <= 0 THEN %[3]v WHEN %[2]s >= 1 THEN %[4]v\n     ELSE 1 / (1 + EXP(-(%[1]sLN(%[2]s / (1 - "+
			"%[2]s))))) END",
			line, score.SQL, c.Probability(0), c.Probability(1)),
	}
}

func isotonicInCode(score Expression, knots []metrics.Knot) *Expression {
	var scores, probabilities []string
	var sql strings.Builder
	for i, to := range knots {
		scores, probabilities = append(scores, number.Exact(to[0])), append(probabilities, number.Exact(to[1]))
		fmt.Fprintf(&sql, "\n  WHEN %s <= %s THEN %s", score.SQL, scores[i], probabilities[i])
		if from := knots[max(0, i-1)]; from[1] != to[1] {
			fmt.Fprintf(&sql, " + (%s - %s) / %s * %s", score.SQL, scores[i], asReal(to[0]-from[0]), number.Exact(to[1]-from[1]))
		}
	}
	return &Expression{
		Python: fmt.Sprintf("np.interp(%s, [%s], [%s])", score.Python, strings.Join(scores, ", "), strings.Join(probabilities, ", ")),
		SQL:    fmt.Sprintf("CASE%s\n  WHEN %s IS NOT NULL THEN %s END", sql.String(), score.SQL, probabilities[len(knots)-1]),
	}
}

// asReal keeps SQL from dividing whole numbers as such. A gap beyond a float's range is as good as the largest.
func asReal(x float64) string { return strconv.FormatFloat(min(x, math.MaxFloat64), 'e', -1, 64) }

// asWritten spells a column as its own file does.
func (w ruleWriter) asWritten(name string) string {
	return strings.TrimSuffix(w.r.Data.Header.AsWritten(name), roles.Predicted)
}

// column names one in code. Go's escapes are Python's too.
func (w ruleWriter) column(name string) Expression {
	name = w.asWritten(name)
	return Expression{fmt.Sprintf("df[%q]", name), sqlName(name)}
}

func (w ruleWriter) among(name string, texts []string) Expression {
	column := w.column(name)
	return Expression{
		Python: column.Python + ".astype(str).isin([" + strings.Join(each(texts, strconv.Quote), ", ") + "])",
		SQL:    column.SQL + " IN (" + cmp.Or(strings.Join(each(texts, sqlText), ", "), "NULL") + ")",
	}
}

func sqlName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func sqlText(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

var chosenOn = i18n.Phrase("From {{if .name}}{{quote .name}}{{else}}a file{{end}}: {{count .rows}} rows{{if .conditions}} where " +
	"{{all .conditions}}{{end}}.")

// ruleCode gives the focus model's rule to copy. Its comments say what was asked of it, and on which data.
func ruleCode(l i18n.Reader, r *analysis.Results) []Code {
	rule := RuleOf(l, r, r.Focus)
	python, sql := rule.Python, rule.SQL
	if p := rule.Probability; p != nil {
		python += "\nprobability = " + p.Python
		sql += " AS decision,\n" + p.SQL + " AS probability"
	}
	var pythonComments, sqlComments string
	for _, remark := range ruleRemarks(r) {
		// Python's comments follow its code, since one in the first two lines can set the file's encoding.
		line := usertext.OneLine(remark.In(l))
		pythonComments += "\n# " + line
		sqlComments += "-- " + line + "\n"
	}
	rule.Python, rule.SQL, rule.Probability = "", "", nil
	encoded, _ := Marshal(rule, jsontext.WithIndent("  ")) // its numbers are finite
	return []Code{
		{ID: "python", Label: "Python", Text: python + pythonComments, Bare: python},
		{ID: "sql", Label: "SQL", Text: sqlComments + sql, Bare: sql},
		{ID: "json", Label: "JSON", Text: string(encoded), IsDetail: true},
	}
}

func ruleRemarks(r *analysis.Results) []i18n.Message {
	var remarks []i18n.Message
	for _, found := range goalsInForce(r, r.Focus) {
		switch {
		case found != r.Focus.Found:
			remarks = append(remarks, ClearingGoal(r))
		case found.Goal.Aim.Rate() != "":
			remarks = append(remarks, i18n.Phrase("Chosen for {{.goal}}.").With("goal", Sought(r)))
		}
	}
	if remarks == nil {
		return nil
	}
	d := searchedData(r)
	remarks = append(remarks, chosenOn.With("name", r.Data.Name, "rows", d.Rows(), "conditions", Conditions(d)))
	if caveat := targetCaveat(r); !caveat.IsZero() {
		remarks = append(remarks, caveat)
	}
	return remarks
}
