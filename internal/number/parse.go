package number

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// Reading is what a text means under each decimal mark. "0.5" has only a Point
// reading and "0,5" only a Comma one; "1,234" has both, and they differ.
type Reading struct {
	Point, Comma       float64
	HasPoint, HasComma bool
	Percent            bool
}

// Valid reports whether the text is a finite number under some mark.
func (r Reading) Valid() bool { return r.HasPoint || r.HasComma }

// Ambiguous reports whether the decimal mark decides the value.
func (r Reading) Ambiguous() bool { return r.HasPoint && r.HasComma && r.Point != r.Comma }

// Value returns the reading, preferring the decimal point.
func (r Reading) Value() float64 {
	if r.HasPoint {
		return r.Point
	}
	return r.Comma
}

var plainSigns = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")

// Read reads a decimal number as people and spreadsheets write it: with either
// mark, thousands separators, an exponent or a percent sign. Unlike
// strconv.ParseFloat, it refuses infinities, NaN, hexadecimal and underscores.
func Read(text string) Reading {
	if x, hasPoint, ok := readPlain(text); ok {
		if hasPoint {
			return Reading{Point: x, HasPoint: true}
		}
		return Reading{Point: x, Comma: x, HasPoint: true, HasComma: true}
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r > 127 }) {
		text = plainSigns.Replace(width.Narrow.String(text))
	}
	var r Reading
	text, r.Percent = strings.CutSuffix(strings.TrimSpace(text), "%")
	text = strings.TrimRight(text, " ")
	r.Point, r.HasPoint = readWith(text, '.', ',', r.Percent)
	r.Comma, r.HasComma = readWith(text, ',', '.', r.Percent)
	return r
}

// readPlain is a short way for the commonest texts: digits, and a point that cannot part thousands.
func readPlain(text string) (x float64, hasPoint, ok bool) {
	const exactDigits = 15
	unsigned, negative := strings.CutPrefix(text, "-")
	var whole uint64
	point := -1
	for i := range len(unsigned) {
		if digit := unsigned[i] - '0'; digit < 10 {
			whole = 10*whole + uint64(digit)
		} else if point >= 0 || unsigned[i] != '.' || i == 0 || len(unsigned)-i == len(".000") {
			return 0, false, false
		} else {
			point = i
		}
	}
	hasPoint = point >= 0
	if len(unsigned) > exactDigits || unsigned == "" {
		x, err := strconv.ParseFloat(text, 64)
		return x, hasPoint, err == nil
	}
	x = float64(whole)
	if hasPoint {
		x /= math.Pow10(len(unsigned) - point - 1) // both are exact, so this rounds once
	}
	if negative {
		x = -x
	}
	return x, hasPoint, true
}

func readWith(text string, mark, thousands byte, percent bool) (float64, bool) {
	var buffer [40]byte
	plain := buffer[:0]
	takeDigits := func() int {
		n := 0
		for n < len(text) && text[n] >= '0' && text[n] <= '9' {
			n++
		}
		plain, text = append(plain, text[:n]...), text[n:]
		return n
	}
	if text != "" && (text[0] == '-' || text[0] == '+') {
		plain, text = append(plain, text[0]), text[1:]
	}
	leadingZero := strings.HasPrefix(text, "0")
	digits, grouped := takeDigits(), false
	for text != "" && (text[0] == thousands || text[0] == ' ' || text[0] == '\'') {
		text, grouped = text[1:], true
		if digits == 0 || digits > 3 || leadingZero || takeDigits() != 3 {
			return 0, false
		}
	}
	if text != "" && text[0] == mark {
		plain, text = append(plain, '.'), text[1:]
		digits += takeDigits()
	}
	exponent := 0
	if text != "" {
		if grouped || text[0] != 'e' && text[0] != 'E' {
			return 0, false
		}
		parsed, err := strconv.ParseInt(text[1:], 10, 16)
		if err != nil {
			return 0, false
		}
		exponent = int(parsed)
	}
	if digits == 0 {
		return 0, false
	}
	if percent {
		exponent -= 2 // moving the point is exact; dividing by 100 is not
	}
	if exponent != 0 {
		plain = strconv.AppendInt(append(plain, 'e'), int64(exponent), 10)
	}
	x, err := strconv.ParseFloat(string(plain), 64)
	return x, err == nil
}

// Typed reads a number from a form or a link: 0.75, 0,75, 75% or 3/4. A point
// is always decimal. "1,234" could be either of two numbers, and is refused.
func Typed(text string) (float64, bool) {
	if top, bottom, isFraction := strings.Cut(text, "/"); isFraction {
		a, aOK := typedDecimal(top)
		b, bOK := typedDecimal(bottom)
		return a / b, aOK && bOK && b != 0 && !math.IsInf(a/b, 0)
	}
	return typedDecimal(text)
}

func typedDecimal(text string) (float64, bool) {
	r := Read(strings.ReplaceAll(text, "。", ".")) // which a Chinese keyboard gives for a point
	return r.Value(), r.Valid() && (!r.Ambiguous() || !strings.Contains(text, ","))
}

// Limit is a value that is only known to lie beyond a number, as a laboratory writes <5.
type Limit struct {
	Reading
	Above, OrEqual bool
}

// ReadLimit reads such a value. Any other text gives one that is not valid.
func ReadLimit(text string) Limit {
	text = strings.TrimSpace(text)
	for _, sign := range limitSigns {
		if rest, found := strings.CutPrefix(text, sign.text); found {
			return Limit{Read(rest), sign.above, sign.orEqual}
		}
	}
	return Limit{}
}

var limitSigns = []struct {
	text           string
	above, orEqual bool
}{{"<=", false, true}, {">=", true, true}, {"≤", false, true}, {"≥", true, true}, {"<", false, false}, {">", true, false},
	{"＜", false, false}, {"＞", true, false}}
