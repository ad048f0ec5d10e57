package report

import (
	"encoding/json"
	"errors"
	"slices"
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

// after writes a struct's fields, and then the object's.
func (o object) after(fields any) ([]byte, error) {
	first, firstErr := json.Marshal(fields)
	rest, restErr := o.MarshalJSON()
	if err := errors.Join(firstErr, restErr); err != nil {
		return nil, err
	}
	return slices.Concat(first[:len(first)-1], []byte(","), rest[1:]), nil
}
