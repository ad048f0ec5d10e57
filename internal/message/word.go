package message

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	i18ntemplate "github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"

	"github.com/roclab/roclab/internal/number"
)

var (
	source    = language.English
	bundle    = i18n.NewBundle(source)
	localizer = i18n.NewLocalizer(bundle, source.String())
	templates = &parser{i18ntemplate.TextParser{Option: "missingkey=error"}}
)

// parser lets go-i18n keep parsed templates, which it will not do by itself for
// those that call functions.
type parser struct{ i18ntemplate.TextParser }

func (*parser) Cacheable() bool { return true }

// These are what a message's text may call.
func init() {
	numeric := func(format func(float64) string) func(any) string {
		return func(x any) string { return format(toFloat(x)) }
	}
	templates.Funcs = template.FuncMap{
		"quote": Quote, "list": func(items any) string { return List(texts(items)) },
		"all":    func(items any) string { return All(texts(items)) },
		"any":    func(items any) string { return Either(texts(items)) },
		"commas": func(items any) string { return strings.Join(texts(items), ", ") },
		"each":   func(items any) string { return strings.Join(texts(items), " ") },
		"count":  numeric(number.Count), "exact": numeric(number.Exact), "rate": numeric(number.Rate), "percent": numeric(number.Percent),
		"amount": numeric(number.Amount), "share": numeric(number.ExactPercent),
		"bound": numeric(number.Bound),
		"bytes": numeric(func(x float64) string { return number.Bytes(int64(x)) }),
	}
}

func toFloat(x any) float64 { return reflect.ValueOf(x).Convert(reflect.TypeFor[float64]()).Float() }

func texts(list any) []string {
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
		worded[i] = fmt.Sprint(item)
	}
	return worded
}

// String words the message in English. One that a later release stored shows as
// its code.
func (m Message) String() string {
	known := catalogue[m.Code]
	if known == nil {
		return m.Code
	}
	config := &i18n.LocalizeConfig{MessageID: m.Code, TemplateData: m.Args, TemplateParser: templates}
	if known.One != "" {
		const largestOperand = 1e15
		config.PluralCount = strconv.FormatFloat(min(toFloat(m.Args["n"]), largestOperand), 'f', -1, 32)
	}
	text, err := localizer.Localize(config)
	if err != nil {
		return m.Code
	}
	return text
}

var (
	both      = Define("join.and", "{{.first}} and {{.last}}")
	either    = Define("join.or", "{{.first}} or {{.last}}")
	more      = Define("join.more", "{{count .n}} more")
	sentences = Define("join.sentences", "{{each .sentences}}")
)

// Quote shows a user's text inside a message: in quotes, escaped and short.
func Quote(text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return strconv.Quote(text)
}

// List quotes the first few items, as in `"a", "b" and 3 more`.
func List(items []string) string {
	const most = 8
	var quoted []string
	for _, item := range items[:min(len(items), most)] {
		quoted = append(quoted, Quote(item))
	}
	if len(items) > most {
		quoted = append(quoted, more.With("n", len(items)-most).String())
	}
	return All(quoted)
}

// All makes a list in prose, as in "a, b and c".
func All(items []string) string { return join(items, both) }

// Either is [All] with "or".
func Either(items []string) string { return join(items, either) }

func join(items []string, conjunction Definition) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return conjunction.With("first", strings.Join(items[:len(items)-1], ", "), "last", items[len(items)-1]).String()
}

// Sentences says several messages, one after another.
func Sentences(parts ...Message) Message {
	if parts = slices.DeleteFunc(slices.Clone(parts), Message.IsZero); len(parts) == 1 {
		return parts[0]
	}
	return sentences.With("sentences", parts)
}
