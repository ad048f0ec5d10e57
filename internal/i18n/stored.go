package i18n

import "encoding/json"

var (
	codes   = map[Phrase]string{}
	phrases = map[string]Phrase{}
)

// Stored gives a code to a phrase that is saved with datasets, such as a note on how a file was read.
// The store holds the code, so the English can change. Call it for a package's variable, and never
// reuse or remove a code.
func Stored(code string, p Phrase) Phrase {
	if _, taken := phrases[code]; taken {
		panic("i18n: the code " + code + " is used twice")
	}
	codes[p] = code
	phrases[code] = p
	return p
}

type storedMessage struct {
	Code string         `json:"code"`
	Args map[string]any `json:"args,omitempty"`
}

// MarshalJSON writes the message for the store. One that has no code is kept as its English.
func (m Message) MarshalJSON() ([]byte, error) {
	if _, hasCode := codes[m.Phrase]; !hasCode {
		m = Verbatim(m.String())
	}
	return json.Marshal(storedMessage{codes[m.Phrase], m.Args})
}

// UnmarshalJSON restores a stored message, and the messages among its arguments.
func (m *Message) UnmarshalJSON(text []byte) error {
	var stored any
	err := json.Unmarshal(text, &stored)
	*m, _ = restore(stored).(Message)
	return err
}

func restore(stored any) any {
	switch value := stored.(type) {
	case []any:
		for i := range value {
			value[i] = restore(value[i])
		}
	case map[string]any:
		code, _ := value["code"].(string)
		phrase, known := phrases[code]
		if !known { // a later release stored it
			return Verbatim(code)
		}
		args, _ := value["args"].(map[string]any)
		for name, arg := range args {
			args[name] = restore(arg)
		}
		return Message{phrase, args}
	}
	return stored
}
