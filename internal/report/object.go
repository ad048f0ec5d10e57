package report

import (
	"encoding/json"
)

// object is name, value, name, value … as a JSON object that keeps their order.
type object []any

func (o object) MarshalJSON() ([]byte, error) {
	text := []byte("{")
	for i, part := range o {
		encoded, err := json.Marshal(part)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ",:"[i%2])
		}
		text = append(text, encoded...)
	}
	return append(text, '}'), nil
}
