package table

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/usertext"
)

// Operator is the test of a condition.
type Operator string

// The operators.
const (
	Is      Operator = "="
	IsNot   Operator = "!="
	Below   Operator = "<"
	AtMost  Operator = "<="
	Above   Operator = ">"
	AtLeast Operator = ">="
)

// spellings lists the ways to type an operator, each before any that starts it.
var spellings = []struct {
	text string
	Operator
}{{"==", Is}, {"!=", IsNot}, {"<>", IsNot}, {"<=", AtMost}, {">=", AtLeast}, {"=", Is}, {"<", Below}, {">", Above}, {"≠", IsNot},
	{"≤", AtMost}, {"≥", AtLeast}}

// Orders reports whether the operator needs values that have an order.
func (o Operator) Orders() bool { return o != Is && o != IsNot }

// Condition is a test of one column.
type Condition struct {
	Column   string
	Position int
	Operator Operator
	// Values holds the alternatives, or the one bound. An empty one is the blank.
	Values []string
}

var notACondition = problem.Define(problem.BadParameter,
	"{{.parameter}} must be a column, one of = != < <= > >=, and a value, such as split=test; not {{quote .given}}.")

// ParseCondition reads a condition such as country=DE|FR. Since a name may hold an
// operator, the longest name that fits wins.
func (t *Header) ParseCondition(text string) (Condition, error) {
	var c Condition
	err := error(notACondition.With("parameter", "where", "given", text).Ask("where"))
	const longest = 4*usertext.LongestName + 16
	for at := 1; at < min(len(text), longest); at++ {
		for _, s := range spellings {
			value, found := strings.CutPrefix(text[at:], s.text)
			if !found {
				continue
			}
			position, unknown := t.Find("where", text[:at])
			if unknown == nil {
				c, err = Condition{t.Name(position), position, s.Operator, alternatives(value, s.Operator)}, nil
			} else if problem.Is(err, problem.BadParameter) {
				err = unknown
			}
			break
		}
	}
	return c, err
}

func alternatives(text string, o Operator) []string {
	if o.Orders() {
		return []string{strings.TrimSpace(text)}
	}
	const standIn = "\xff" // a query is valid UTF-8, so it holds none
	values := strings.Split(strings.ReplaceAll(text, `\|`, standIn), "|")
	for i, value := range values {
		values[i] = strings.TrimSpace(strings.ReplaceAll(value, standIn, "|"))
	}
	return values
}

// String writes the condition as a link has it.
func (c Condition) String() string {
	values := slices.Clone(c.Values)
	for i, value := range values {
		// A space keeps a value from passing for part of the name, or its end from escaping the next bar.
		if strings.ContainsAny(value, "=<>≠≤≥") {
			value = " " + value
		}
		values[i] = strings.ReplaceAll(value, "|", `\|`)
		if strings.HasSuffix(value, `\`) {
			values[i] += " "
		}
	}
	return c.Column + string(c.Operator) + strings.Join(values, "|")
}

var (
	isOneOf   = i18n.Phrase("{{.column}} = {{any .values}}")
	isNoneOf  = i18n.Phrase("{{.column}} ≠ {{commas .values}}")
	compares  = i18n.Phrase("{{.column}} {{.sign}} {{.value}}")
	blankCell = i18n.Phrase(BlankName)
)

// BlankName names the group of blank cells.
const BlankName = "(blank)"

// Sign writes the operator as people do.
func (o Operator) Sign() string {
	return strings.NewReplacer("!=", "≠", "<=", "≤", ">=", "≥").Replace(string(o))
}

// ValueName shows a cell's text to people.
func ValueName(text string) i18n.Message {
	if text == "" {
		return blankCell.With()
	}
	return i18n.Verbatim(usertext.Clean(text))
}

// Words shows the condition to people.
func (c Condition) Words() i18n.Message {
	values := make([]any, len(c.Values))
	for i, value := range c.Values {
		values[i] = ValueName(value)
	}
	switch c.Operator {
	case Is:
		return isOneOf.With("column", c.Column, "values", values)
	case IsNot:
		return isNoneOf.With("column", c.Column, "values", values)
	}
	return compares.With("column", c.Column, "sign", c.Operator.Sign(), "value", values[0])
}
