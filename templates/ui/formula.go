package ui

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// Formula is a fraction, each part split into symbols, numbers, operators and
// spaces. With no denominator it is just its numerator.
type Formula struct{ top, bottom []string }

// Sums written without spaces are one symbol, and show as one number.
var formulaToken = regexp.MustCompile(`\([A-Z]{2}\+[A-Z]{2}\)|\(1\+β²\)|β²|\pL+(?: \pL+)*|\d[\d.,]*|.`)

// NewFormula splits a fraction's two parts.
func NewFormula(numerator, denominator string) Formula {
	return Formula{formulaToken.FindAllString(numerator, -1), formulaToken.FindAllString(denominator, -1)}
}

// FormulaOf returns a metric's formula.
func FormulaOf(d metrics.Definition) Formula { return NewFormula(d.Numerator, d.Denominator) }

// FormulaValues gives the number that each symbol of a metric's formula stands for.
func FormulaValues(c metrics.Counts, beta float64) map[string]string {
	return map[string]string{
		"TP": number.Count(c.TP), "FP": number.Count(c.FP), "FN": number.Count(c.FN), "TN": number.Count(c.TN),
		"(TP+FP)": number.Count(c.Flagged()), "(TP+FN)": number.Count(c.Positives()),
		"(TN+FP)": number.Count(c.Negatives()), "(TN+FN)": number.Count(c.TN + c.FN),
		"TPR": number.Rate(c.Recall()), "TNR": number.Rate(c.Specificity()),
		"β²": number.Short(beta*beta, 4), "(1+β²)": number.Short(1+beta*beta, 5),
	}
}

// With returns the formula with numbers in place of its symbols.
func (f Formula) With(values map[string]string) Formula {
	tokens := slices.Concat(f.top, f.bottom)
	for i, token := range tokens {
		if len(token) > 1 || token == "t" { // looking up each space and sign would slow a drag
			if value, ok := values[token]; ok {
				tokens[i] = value
			}
		}
	}
	return Formula{tokens[:len(f.top)], tokens[len(f.top):]}
}

// formulaWords is the symbols that are words, and so have translations.
var formulaWords = []i18n.Phrase{
	"precision",
	"recall",
	"sensitivity",
	"specificity",
	"width",
	"left",
	"right",
	"ranked rightly",
	"pairs drawn",
	"pairs won",
	"ties",
	"all pairs",
	number.Undefined,
}

func worded(r i18n.Reader, token string) string {
	if i := slices.Index(formulaWords, i18n.Phrase(token)); i >= 0 {
		return formulaWords[i].In(r)
	}
	return token
}

// In writes the fraction on one line.
func (f Formula) In(r i18n.Reader) string {
	return strings.ReplaceAll(f.String(), number.Undefined, worded(r, number.Undefined))
}

// Parts writes the numerator and the denominator, bracketed for one line.
func (f Formula) Parts() (top, bottom string) {
	bracketed := func(part []string, operators ...string) string {
		if part[0] != "√" && slices.ContainsFunc(part, func(token string) bool { return slices.Contains(operators, token) }) {
			return "(" + strings.Join(part, "") + ")"
		}
		return strings.Join(part, "")
	}
	if len(f.bottom) == 0 {
		return strings.Join(f.top, ""), ""
	}
	return bracketed(f.top, "+", "−"), bracketed(f.bottom, "+", "−", "×")
}

// String is [Formula.In] in English.
func (f Formula) String() string {
	top, bottom := f.Parts()
	return strings.TrimSuffix(top+" / "+bottom, " / ")
}

// Cells lists the cells of the matrix that the formula reads.
func (f Formula) Cells() []string {
	text := strings.NewReplacer("TPR", "TP FN", "TNR", "TN FP").Replace(f.String())
	return slices.DeleteFunc([]string{"tp", "fp", "fn", "tn"},
		func(cell string) bool { return !strings.Contains(text, strings.ToUpper(cell)) })
}
