package number

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

var plainOperators = strings.NewReplacer("−", "-", "–", "-", "×", "*", "·", "*", "x", "*", "÷", "/", "**", "^", "[", "(", "]", ")")

var (
	// aroundAnswer is a margin's sign, the working before the last "=", and a unit.
	aroundAnswer = regexp.MustCompile(`^(?:.*[=≈])?\s*(?:±|\+/-|\+-)?|(?:\s+\p{L}[\p{L}\s]*|\p{Han}+)\.?$`)
	thousands    = regexp.MustCompile(`(\b[1-9]\d{0,2}),(\d{3})\b`)
)

// Answered gives what a student may mean by an answer, such as "± 0.028", "450 patients" or "27/32 = 0.84". It gives two
// numbers where a comma may part thousands or decimals, and nil for a text that cannot be read.
func Answered(text string) (readings []float64) {
	text = aroundAnswer.ReplaceAllString(strings.TrimSpace(width.Fold.String(text)), "")
	for _, reading := range slices.Compact([]string{thousands.ReplaceAllString(text, "$1$2"), text}) {
		if x, ok := Calculated(reading); ok {
			readings = append(readings, x)
		}
	}
	return readings
}

// Calculated reads an answer that may be left as a calculation, such as 38/(38+14) or 1 − 0.95^20.
func Calculated(text string) (float64, bool) {
	const longest = 200
	if x, ok := Typed(text); ok || len(text) > longest {
		return x, ok
	}
	c := calculation{strings.TrimPrefix(strings.TrimSpace(plainOperators.Replace(width.Fold.String(text))), "=")}
	x := c.sum()
	return x, strings.TrimSpace(c.rest) == "" && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// calculation reads from the front of its text. What cannot be read is NaN.
type calculation struct{ rest string }

func (c *calculation) take(sign string) (found bool) {
	c.rest, found = strings.CutPrefix(strings.TrimSpace(c.rest), sign)
	return found
}

func (c *calculation) sum() float64 {
	for x := c.product(); ; {
		switch {
		case c.take("+"):
			x += c.product()
		case c.take("-"):
			x -= c.product()
		default:
			return x
		}
	}
}

func (c *calculation) product() float64 {
	for x := c.power(); ; {
		switch {
		case c.take("*") || strings.HasPrefix(c.rest, "√"):
			x *= c.power()
		case c.take("/"):
			x /= c.power()
		default:
			return x
		}
	}
}

func (c *calculation) power() float64 {
	if c.take("-") {
		return -c.power()
	}
	base := c.operand()
	if !c.take("^") {
		return base
	}
	exponent := c.power()
	if math.IsNaN(base + exponent) { // Pow would make 1 of some
		return math.NaN()
	}
	return math.Pow(base, exponent)
}

func (c *calculation) operand() float64 {
	if c.take("√") || c.take("sqrt") {
		return math.Sqrt(c.operand())
	}
	if c.take("(") {
		if x := c.sum(); c.take(")") {
			return x
		}
		return math.NaN()
	}
	end := strings.IndexAny(c.rest+")", "+-*/^()√")
	x, ok := typedDecimal(c.rest[:end])
	c.rest = c.rest[end:]
	if !ok {
		return math.NaN()
	}
	return x
}
