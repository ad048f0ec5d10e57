package i18n

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"
)

// Phrase is roclab's own English, as a text/template over named arguments:
//
//	Flags {{count .n}} {{if one .n}}case{{else}}cases{{end}} of {{quote .model}}.
//
// The English is also the phrase's key in each language's file. A user's text may be an argument,
// but must never be made a Phrase.
type Phrase string

// Message is a phrase with its arguments. It has no language until it is shown.
type Message struct {
	Phrase Phrase
	// Args holds texts, numbers, phrases, messages, or lists of those.
	Args map[string]any
}

// Wordable is anything that has words in each language, such as a phrase or a message.
type Wordable interface{ In(Reader) string }

// With gives a phrase its arguments: name, value, name, value …
func (p Phrase) With(pairs ...any) Message {
	m := Message{Phrase: p}
	if len(pairs) > 0 {
		m.Args = make(map[string]any, len(pairs)/2)
	}
	for pair := range slices.Chunk(pairs, 2) {
		m.Args[pair[0].(string)] = pair[1]
	}
	return m
}

// T fills a phrase and words it for a reader, in one step.
func T(r Reader, p Phrase, pairs ...any) string { return p.With(pairs...).In(r) }

// In words a phrase without filling it.
func (p Phrase) In(r Reader) string { return Of(r).text(p) }

// In words the message.
func (m Message) In(r Reader) string {
	l := Of(r)
	if len(m.Args) == 0 {
		return l.text(m.Phrase)
	}
	args := maps.Clone(m.Args)
	for name, arg := range args {
		if words, ok := arg.(Wordable); ok {
			args[name] = words.In(l)
		}
	}
	var out strings.Builder
	parsed, err := templateOf(l, m.Phrase)
	if err == nil {
		err = parsed.Execute(&out, args)
	}
	if err != nil { // the tests check every phrase and every use
		return string(m.Phrase)
	}
	return out.String()
}

// String words the message in English.
func (m Message) String() string { return m.In(English) }

// IsZero reports whether there is nothing to say.
func (m Message) IsZero() bool { return m.Phrase == "" }

// Equal reports whether two messages say the same.
func (m Message) Equal(other Message) bool { return reflect.DeepEqual(m, other) }

type templateKey struct {
	language Language
	phrase   Phrase
}

// templates holds a parsed template for each templateKey that has been used.
var templates sync.Map

func templateOf(l Language, p Phrase) (*template.Template, error) {
	key := templateKey{l, p}
	if parsed, known := templates.Load(key); known {
		return parsed.(*template.Template), nil
	}
	parsed, err := template.New("").Option("missingkey=error").Funcs(functions(l)).Parse(l.text(p))
	if err == nil {
		templates.Store(key, parsed)
	}
	return parsed, err
}

// Text writes any argument.
func Text(r Reader, value any) string {
	switch value := value.(type) {
	case string:
		return value
	case Wordable:
		return value.In(r)
	}
	return fmt.Sprint(value)
}

var (
	verbatim  = Stored("verbatim", "{{.text}}")
	sentences = Stored("join.sentences", "{{each .sentences}}")
)

// Verbatim makes a message of a text that is the same in every language, such as a user's.
func Verbatim(text string) Message {
	if text == "" {
		return Message{}
	}
	return verbatim.With("text", text)
}

// Sentences says several messages one after another. It passes over those that are zero.
func Sentences(parts ...Message) Message {
	parts = slices.DeleteFunc(slices.Clone(parts), Message.IsZero)
	switch len(parts) {
	case 0:
		return Message{}
	case 1:
		return parts[0]
	}
	return sentences.With("sentences", parts)
}
