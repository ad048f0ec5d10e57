package table

import (
	"math"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/usertext"
)

// Type is what a cell or a column holds. Its numbers are stored.
type Type uint8

// The types. Only a cell can be blank.
const (
	Blank Type = iota
	Number
	Text
	Date
	Boolean
)

var typeNames = [...]i18n.Phrase{"blank", "number", "text", "date", "boolean"}

func (t Type) String() string { return string(typeNames[t]) }

// Flaw is why a cell that looks like a number has no one value. Its numbers are stored.
type Flaw uint8

// The flaws.
const (
	NoFlaw       Flaw = iota
	EitherMark        // 1,234, with nothing to tell the decimal mark
	NoPercent         // 20 among percentages
	StrayPercent      // 20% among numbers above 1
)

// Value is one cell.
type Value struct {
	Type Type
	Flaw Flaw
	// Number is a number, 0 or 1 for a boolean, or a date's microseconds since 1970.
	Number float64
	// Text is a text, or how a value of another type was written, if that is known.
	Text string
}

// NumberOf returns a number's cell. NaN is blank, and an infinity is no number.
func NumberOf(x float64) Value {
	switch {
	case math.IsNaN(x):
		return Value{}
	case math.IsInf(x, 1):
		return TextOf("inf")
	case math.IsInf(x, -1):
		return TextOf("-inf")
	}
	return Value{Type: Number, Number: x}
}

const longInteger = 1e15

// IntegerOf returns a whole number's cell. A long one is text, so that an id stays exact.
func IntegerOf(n int64) Value {
	if n >= longInteger || n <= -longInteger {
		return TextOf(strconv.FormatInt(n, 10))
	}
	return Value{Type: Number, Number: float64(n)}
}

// TextOf returns a text's cell.
func TextOf(text string) Value {
	if text == "" {
		return Value{}
	}
	return Value{Type: Text, Text: text}
}

// BooleanOf returns a boolean's cell.
func BooleanOf(truth bool) Value {
	if truth {
		return Value{Type: Boolean, Number: 1}
	}
	return Value{Type: Boolean}
}

// String shows the value as it was written, and a date in ISO form.
func (v Value) String() string {
	if v.Text != "" {
		return v.Text
	}
	return v.plain()
}

func (v Value) plain() string {
	switch {
	case v.Type == Blank:
		return ""
	case v.Type == Date:
		return formatDate(v.Number)
	case v.Type == Boolean && v.Number != 0:
		return "true"
	case v.Type == Boolean:
		return "false"
	case v.Type == Number && v.Flaw == NoFlaw:
		return number.Exact(v.Number)
	}
	return usertext.Fold(v.Text)
}

// JSON returns nil, a float64, a bool or a string.
func (v Value) JSON() any {
	switch {
	case v.Type == Blank:
		return nil
	case v.Type == Boolean:
		return v.Number != 0
	case v.Type == Number && v.Flaw == NoFlaw:
		return v.Number
	}
	return v.String()
}

// Float returns the number that the cell holds. Digits that were kept as text, as
// 007 is, give theirs.
func (v Value) Float() (x float64, ok bool) {
	if v.Type == Text && isCode(v.Text) {
		r := number.Read(v.Text)
		return r.Value(), r.Valid()
	}
	return v.Number, v.Type == Number && v.Flaw == NoFlaw
}

// MostExactDigits is how many digits of any whole number a float64 holds.
const MostExactDigits = 15

// isCode spots digits that would not survive as a number: a leading zero, or too many.
func isCode(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return len(digits) > 1 && (digits[0] == '0' || len(digits) > MostExactDigits) && IsDigits(digits)
}

// IsDigits reports whether a text is digits and nothing else.
func IsDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

// SaysMissing reports whether a text is empty, or a word that stands for no value.
func SaysMissing(text string) bool {
	if len(text) > 4 || text != "" && text[0]-'0' < 10 {
		return false
	}
	switch strings.ToLower(text) {
	case "", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", `\n`:
		return true
	}
	return false
}

// In names the type for a reader.
func (t Type) In(r i18n.Reader) string { return typeNames[t].In(r) }

// IsMissing reports whether a cell is blank, or a word for no value such as NA.
func (v Value) IsMissing() bool { return v.Type == Blank || v.Type == Text && SaysMissing(v.Text) }
