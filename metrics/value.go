package metrics

import (
	"encoding/json"
	"math"
)

// Value is a number that may be undefined, as precision is when nothing is
// flagged. Arithmetic on an undefined Value stays undefined, and ordering
// comparisons with one are false.
type Value float64

// Undefined returns the Value that stands for no number.
func Undefined() Value { return Value(math.NaN()) }

// Defined reports whether v holds a number.
func (v Value) Defined() bool { return !math.IsNaN(float64(v)) }

// MarshalJSON writes the number at full precision, or null.
func (v Value) MarshalJSON() ([]byte, error) {
	if !v.Defined() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(v))
}

// ratio is undefined if the denominator is 0, or so near it that no float64 holds the result.
func ratio(numerator, denominator float64) Value {
	if quotient := numerator / denominator; !math.IsInf(quotient, 0) {
		return Value(quotient)
	}
	return Undefined()
}
