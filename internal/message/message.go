// Package message holds what roclab says as a code with arguments, which is worded
// only when it is shown. It is internal to the application.
package message

import (
	"encoding/json"
	"reflect"

	"github.com/nicksnyder/go-i18n/v2/i18n"
)

// Definition is a message's code and its English, a text/template over its
// arguments. Codes are stored with datasets, so they stay for good.
type Definition struct{ code string }

var catalogue = map[string]*i18n.Message{}

// Define adds a message to the catalogue. Call it for a package's variable.
func Define(code, text string) Definition { return DefineCounted(code, "", text) }

// DefineCounted is [Define] for wording that follows the argument n.
func DefineCounted(code, one, other string) Definition {
	if catalogue[code] != nil {
		panic("message: " + code + " is defined twice")
	}
	catalogue[code] = &i18n.Message{ID: code, One: one, Other: other}
	bundle.MustAddMessages(source, catalogue[code])
	return Definition{code}
}

// Message is something to say. Its arguments are texts, numbers, messages, or
// lists of texts or of messages.
type Message struct {
	Code string         `json:"code"`
	Args map[string]any `json:"args,omitempty"`
}

// With gives the message its arguments: name, value, name, value …
func (d Definition) With(pairs ...any) Message {
	m := Message{Code: d.code}
	if len(pairs) > 0 {
		m.Args = make(map[string]any, len(pairs)/2)
	}
	for i := 0; i < len(pairs); i += 2 {
		m.Args[pairs[i].(string)] = pairs[i+1]
	}
	return m
}

// IsZero reports whether there is nothing to say.
func (m Message) IsZero() bool { return m.Code == "" }

// Equal reports whether two messages say the same.
func (m Message) Equal(other Message) bool { return reflect.DeepEqual(m, other) }

var verbatim = Define("verbatim", "{{.text}}")

// Verbatim wraps words that were fixed elsewhere, as the first release stored them.
func Verbatim(text string) Message {
	if text == "" {
		return Message{}
	}
	return verbatim.With("text", text)
}

// UnmarshalJSON restores the messages among the arguments.
func (m *Message) UnmarshalJSON(text []byte) error {
	var stored any
	err := json.Unmarshal(text, &stored)
	*m, _ = revive(stored).(Message)
	return err
}

func revive(stored any) any {
	switch value := stored.(type) {
	case []any:
		for i := range value {
			value[i] = revive(value[i])
		}
	case map[string]any:
		var m Message
		m.Code, _ = value["code"].(string)
		m.Args, _ = value["args"].(map[string]any)
		for name, arg := range m.Args {
			m.Args[name] = revive(arg)
		}
		return m
	}
	return stored
}
