package say

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"

	"github.com/roclab/roclab/internal/number"
)

// Phrase is roclab's own English, which is also its key in a language's file. {1}, {2} and so on stand for its
// values. A test finds every constant of this type, so a user's text must never be made one.
type Phrase string

// Wordable is a phrase, a message, or anything else that has words in each language.
type Wordable interface{ In(Reader) string }

type phraseKey struct {
	Language
	Phrase
}

// translated spares a drag the localizer.
var translated sync.Map

// In words a phrase that has no values.
func (p Phrase) In(r Reader) string {
	l := Of(r)
	if l == English || p == "" {
		return string(p)
	}
	if text, known := translated.Load(phraseKey{l, p}); known {
		return text.(string)
	}
	text, found := l.Translation(&i18n.LocalizeConfig{MessageID: string(p), TemplateParser: template.IdentityParser{}})
	if !found {
		return string(p)
	}
	translated.Store(phraseKey{l, p}, text)
	return text
}

// T words a phrase with its values.
func T(r Reader, p Phrase, values ...any) string { return Fill(r, p.In(r), nil, values) }

// N words a count. One is the English for 1, and each language's file has its own forms of other.
func N[C ~int | ~float64](r Reader, n C, one string, other Phrase) string {
	text, found := Of(r).Translation(&i18n.LocalizeConfig{MessageID: string(other), TemplateParser: template.IdentityParser{}, PluralCount: Plural(float64(n))})
	if !found {
		text = map[bool]string{true: one, false: string(other)}[n == 1]
	}
	return Fill(r, text, nil, []any{number.Count(n)})
}

// Plural writes a count as the rules for plurals take it.
func Plural(n float64) string {
	const largestOperand = 1e15
	return strconv.FormatFloat(min(n, largestOperand), 'f', -1, 32)
}

// Fill puts values in a text's places, through escape unless that is nil. What they hold is never read as a place.
func Fill(r Reader, text string, escape func(string) string, values []any) string {
	if len(values) == 0 {
		return text
	}
	var out strings.Builder
	for {
		before, rest, opens := strings.Cut(text, "{")
		digits, after, _ := strings.Cut(rest, "}")
		if out.WriteString(before); !opens {
			return out.String()
		}
		place, err := strconv.Atoi(digits)
		if err != nil || place < 1 || place > len(values) {
			out.WriteByte('{')
			text = rest
			continue
		}
		value := Text(r, values[place-1])
		if escape != nil {
			value = escape(value)
		}
		out.WriteString(value)
		text = after
	}
}

// Text writes any value.
func Text(r Reader, value any) string {
	switch value := value.(type) {
	case string:
		return value
	case Wordable:
		return value.In(r)
	}
	return fmt.Sprint(value)
}

func joined(r Reader, pair Phrase, items []string) (text string) {
	for _, item := range items {
		if text != "" && item != "" {
			item = T(r, pair, text, item)
		}
		if item != "" {
			text = item
		}
	}
	return text
}

// Sentences says some, one after another.
func Sentences(r Reader, sentences ...string) string { return joined(r, "{1} {2}", sentences) }

// Commas makes a list with no conjunction.
func Commas(r Reader, items ...string) string { return strings.Join(items, T(r, ", ")) }

// Semicolons makes a list of items that hold commas.
func Semicolons(r Reader, items ...string) string { return strings.Join(items, T(r, "; ")) }

// Number words what the package number wrote, if that is no number.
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
func Range(r Reader, low, high string) string { return T(r, "{1} to {2}", low, high) }
