package message

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	i18ntemplate "github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/say"
)

var (
	source  = language.English
	bundle  = i18n.NewBundle(source)
	english = i18n.NewLocalizer(bundle, source.String())
	// parsers has one for each language.
	parsers []*parser
)

// parser lets go-i18n keep parsed templates, which it will not do by itself for
// those that call functions.
type parser struct{ i18ntemplate.TextParser }

func (*parser) Cacheable() bool { return true }

func init() {
	for _, l := range say.Languages() {
		parsers = append(parsers, &parser{i18ntemplate.TextParser{Option: "missingkey=error", Funcs: functions(l)}})
	}
}

// functions is what a message's text may call.
func functions(l say.Language) template.FuncMap {
	numeric := func(format func(float64) string) func(any) string {
		return func(x any) string { return say.Number(l, format(toFloat(x))) }
	}
	return template.FuncMap{
		"quote":  func(text string) string { return Quote(l, text) },
		"list":   func(items any) string { return List(l, texts(l, items)) },
		"all":    func(items any) string { return All(l, texts(l, items)) },
		"any":    func(items any) string { return Either(l, texts(l, items)) },
		"commas": func(items any) string { return say.Commas(l, texts(l, items)...) },
		"each":   func(items any) string { return say.Sentences(l, texts(l, items)...) },
		"count":  numeric(number.Count), "exact": numeric(number.Exact), "rate": numeric(number.Rate), "percent": numeric(number.Percent),
		"amount": numeric(number.Amount), "share": numeric(number.ExactPercent), "bound": numeric(number.Bound),
		"bytes": numeric(func(x float64) string { return number.Bytes(int64(x)) }),
	}
}

func toFloat(x any) float64 { return reflect.ValueOf(x).Convert(reflect.TypeFor[float64]()).Float() }

func texts(l say.Language, list any) []string {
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
		worded[i] = say.Text(l, item)
	}
	return worded
}

// String words the message in English.
func (m Message) String() string { return m.In(say.English) }

// In words the message. One that a later release stored shows as its code.
func (m Message) In(r say.Reader) string {
	known, l := catalogue[m.Code], say.Of(r)
	if known == nil {
		return m.Code
	}
	config := &i18n.LocalizeConfig{MessageID: m.Code, TemplateData: m.argsIn(l), TemplateParser: parsers[l]}
	if known.One != "" {
		config.PluralCount = say.Plural(toFloat(m.Args["n"]))
	}
	if text, found := l.Translation(config); found {
		return text
	}
	config.TemplateParser = parsers[say.English]
	text, err := english.Localize(config)
	if err != nil {
		return m.Code
	}
	return text
}

// argsIn words the messages among the arguments, which a template would print in English.
func (m Message) argsIn(l say.Language) map[string]any {
	if l == say.English {
		return m.Args
	}
	args := maps.Clone(m.Args)
	for name, arg := range args {
		if words, ok := arg.(say.Wordable); ok {
			args[name] = words.In(l)
		}
	}
	return args
}

// Check reports whether a translation of a message is a template that can be run.
func Check(text string) error {
	_, err := template.New("").Funcs(functions(say.English)).Parse(text)
	return err
}

// Catalogue yields each message's code and its English.
func Catalogue() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, code := range slices.Sorted(maps.Keys(catalogue)) {
			if !yield(code, catalogue[code].Other) {
				return
			}
		}
	}
}

var (
	both      = Define("join.and", "{{.first}} and {{.last}}")
	either    = Define("join.or", "{{.first}} or {{.last}}")
	more      = Define("join.more", "{{count .n}} more")
	sentences = Define("join.sentences", "{{each .sentences}}")
)

// Quote shows a user's text inside a message: in quotes, escaped and short.
func Quote(r say.Reader, text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	quoted := strconv.Quote(text)
	return say.T(r, `"{1}"`, quoted[1:len(quoted)-1])
}

// List quotes the first few items, as in `"a", "b" and 3 more`.
func List(r say.Reader, items []string) string {
	const most = 8
	var quoted []string
	for _, item := range items[:min(len(items), most)] {
		quoted = append(quoted, Quote(r, item))
	}
	if len(items) > most {
		quoted = append(quoted, more.With("n", len(items)-most).In(r))
	}
	return All(r, quoted)
}

// All makes a list in prose, as in "a, b and c".
func All(r say.Reader, items []string) string { return join(r, items, both) }

// Either is [All] with "or".
func Either(r say.Reader, items []string) string { return join(r, items, either) }

func join(r say.Reader, items []string, conjunction Definition) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return conjunction.With("first", say.Commas(r, items[:len(items)-1]...), "last", items[len(items)-1]).In(r)
}

// Sentences says several messages, one after another.
func Sentences(parts ...Message) Message {
	if parts = slices.DeleteFunc(slices.Clone(parts), Message.IsZero); len(parts) == 1 {
		return parts[0]
	}
	return sentences.With("sentences", parts)
}
