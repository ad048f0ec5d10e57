package i18n

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/text/feature/plural"

	"github.com/roclab/roclab/internal/number"
)

// functions lists what a phrase may call.
func functions(l Language) template.FuncMap {
	numeric := func(format func(float64) string) func(any) string {
		return func(x any) string { return Number(l, format(toFloat(x))) }
	}
	hasForm := func(form plural.Form) func(any) bool {
		return func(n any) bool { return pluralForm(l, toFloat(n)) == form }
	}
	return template.FuncMap{
		"quote":  func(text string) string { return Quote(l, text) },
		"list":   func(items any) string { return List(l, texts(l, items)) },
		"all":    func(items any) string { return All(l, texts(l, items)) },
		"any":    func(items any) string { return Either(l, texts(l, items)) },
		"commas": func(items any) string { return Commas(l, texts(l, items)...) },
		"each":   func(items any) string { return JoinSentences(l, texts(l, items)...) },

		"count":   numeric(number.Count),
		"exact":   numeric(number.Exact),
		"rate":    numeric(number.Rate),
		"percent": numeric(number.Percent),
		"pvalue":  numeric(number.PValue),
		"amount":  numeric(number.Amount),
		"share":   numeric(number.ExactPercent),
		"bound":   numeric(number.Bound),
		"bytes":   numeric(func(x float64) string { return number.Bytes(int64(x)) }),

		"one":  hasForm(plural.One),
		"two":  hasForm(plural.Two),
		"few":  hasForm(plural.Few),
		"many": hasForm(plural.Many),
	}
}

// pluralForm follows Unicode's rules for whole numbers. A fraction, as weights give, takes the form "other".
func pluralForm(l Language, n float64) plural.Form {
	const largestOperand = 10_000_000
	if n != math.Trunc(n) || n < 0 || n >= largestOperand {
		return plural.Other
	}
	return plural.Cardinal.MatchPlural(tags[l], int(n), 0, 0, 0, 0)
}

func toFloat(x any) float64 { return reflect.ValueOf(x).Convert(reflect.TypeFor[float64]()).Float() }

// texts words each item of a slice of any type.
func texts(l Language, list any) []string {
	if list == nil {
		return nil
	}
	items := reflect.ValueOf(list)
	worded := make([]string, items.Len())
	for i := range worded {
		item := items.Index(i).Interface()
		if x, isNumber := item.(float64); isNumber {
			item = number.Exact(x)
		}
		worded[i] = Text(l, item)
	}
	return worded
}

// Quote shows a user's text inside a message: in quotes, escaped and short.
func Quote(r Reader, text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	quoted := strconv.Quote(text)
	return T(r, `"{{.text}}"`, "text", quoted[1:len(quoted)-1])
}

// List quotes the first few items, as in `"a", "b" and 3 more`.
func List(r Reader, items []string) string {
	const most = 8
	var quoted []string
	for _, item := range items[:min(len(items), most)] {
		quoted = append(quoted, Quote(r, item))
	}
	if len(items) > most {
		quoted = append(quoted, T(r, "{{count .n}} more", "n", len(items)-most))
	}
	return All(r, quoted)
}

// All makes a list in prose, as in "a, b and c".
func All(r Reader, items []string) string { return join(r, items, "{{.first}} and {{.last}}") }

// Either is [All] with "or".
func Either(r Reader, items []string) string { return join(r, items, "{{.first}} or {{.last}}") }

func join(r Reader, items []string, conjunction Phrase) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return T(r, conjunction, "first", Commas(r, items[:last]...), "last", items[last])
}

// JoinSentences is [Sentences] for those that are already worded.
func JoinSentences(r Reader, sentences ...string) string {
	var text string
	for _, sentence := range sentences {
		if text == "" || sentence == "" {
			text += sentence
		} else {
			text = T(r, "{{.first}} {{.next}}", "first", text, "next", sentence)
		}
	}
	return text
}

// Commas makes a list with no conjunction.
func Commas(r Reader, items ...string) string { return strings.Join(items, T(r, ", ")) }

// Semicolons makes a list of items that hold commas.
func Semicolons(r Reader, items ...string) string { return strings.Join(items, T(r, "; ")) }

// Number translates the word that the package number writes for an undefined value.
func Number(r Reader, written string) string {
	if written == number.Undefined {
		return T(r, number.Undefined)
	}
	return written
}

// Rate is [number.Rate] for a reader.
func Rate[V ~float64](r Reader, x V) string { return Number(r, number.Rate(x)) }

// Percent is [number.Percent] for a reader.
func Percent[V ~float64](r Reader, x V) string { return Number(r, number.Percent(x)) }

// PValue is [number.PValue] for a reader.
func PValue[V ~float64](r Reader, x V) string { return Number(r, number.PValue(x)) }

// Range writes an interval from its two ends.
func Range(r Reader, low, high string) string {
	return T(r, "{{.low}} to {{.high}}", "low", low, "high", high)
}
