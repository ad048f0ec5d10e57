// Package number writes numbers for people, and reads the ones that they type.
// It is internal to the application.
package number

import (
	"math"
	"strconv"
	"strings"
)

// Undefined stands wherever a value has no number.
const Undefined = "undefined"

// Exact writes the shortest text that reads back as x, here and in Python or SQL.
func Exact(x float64) string {
	if x == 0 {
		return "0" // not -0
	}
	if size := math.Abs(x); size < 1e-6 || size >= 1e15 {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Short writes x to at most this many significant digits.
func Short[T ~float64](x T, digits int) string {
	if math.IsNaN(float64(x)) {
		return Undefined
	}
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'e', digits-1, 64), 64)
	if err != nil { // rounded past the largest float
		rounded = float64(x)
	}
	return withMinus(Exact(rounded))
}

// Rate writes a metric to three decimals, or more where a small one needs them for
// three significant digits, or where three would show 1 for a value that is not.
func Rate[T ~float64](x T) string {
	const decimals, roundingNoise = 3, 1e-12
	size := math.Abs(float64(x))
	if !(size < 0.09995 && size >= roundingNoise) {
		return fixed(float64(x), decimals, 1)
	}
	needed := 2 - int(math.Floor(math.Log10(size)))
	for fewer := decimals; fewer < needed; fewer++ {
		if scaled := size * math.Pow10(fewer); math.Abs(scaled-math.Round(scaled)) < roundingNoise*scaled {
			return fixed(float64(x), fewer, 1) // it is exact
		}
	}
	return fixed(float64(x), needed, 1)
}

// Chance is [Rate] with four decimals, and an exponent for tiny values.
func Chance[T ~float64](x T) string {
	if x > 0 && x < 1e-4 {
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(float64(x), 'e', 3, 64), "e-")
		return digits + " × 10⁻" + superscripts.Replace(strings.TrimLeft(exponent, "0"))
	}
	return fixed(float64(x), 4, 1)
}

// PValue is [Chance] for a value that is never truly 0.
func PValue[T ~float64](p T) string {
	if p < 1e-300 {
		return "< 10⁻³⁰⁰"
	}
	if p > 0.99 {
		return "> 0.99"
	}
	return Chance(p)
}

var superscripts = strings.NewReplacer(
	"0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// Percent writes a share as a whole percentage; within 10% of either end, where
// a decimal matters, it keeps one.
func Percent[T ~float64](share T) string {
	if math.IsNaN(float64(share)) {
		return Undefined
	}
	decimals := 0
	if share < 0.1 || share > 0.9 {
		decimals = 1
	}
	text := fixed(100*float64(share), decimals, 100)
	return strings.TrimSuffix(text, ".0") + "%"
}

// Tenths writes a share as a percentage with one decimal and no sign, as a paper's table does.
func Tenths[T ~float64](share T) string { return fixed(100*float64(share), 1, 100) }

// Thousandths writes three decimals, or more only where those would show 0 or 1 for a value that is not.
func Thousandths[T ~float64](x T) string { return fixed(float64(x), 3, 1) }

// Ratio writes a likelihood ratio or the like: to two decimals, or one from 10 on, or two digits if it is small.
func Ratio[T ~float64](x T) string {
	switch {
	case x >= 999.95:
		return Count(math.Round(float64(x)))
	case x >= 9.995:
		return fixed(float64(x), 1, 0)
	case x > 0 && x < 0.095:
		return Short(x, 2)
	}
	return fixed(float64(x), 2, 0)
}

func fixed(x float64, decimals int, whole float64) string {
	if math.IsNaN(x) {
		return Undefined
	}
	gap := min(math.Abs(x), math.Abs(whole-math.Abs(x)))
	if gap < 1e-12 {
		x = math.Round(x) + 0 // rounding noise; adding 0 turns -0 into 0
	} else {
		for most := decimals + 5; decimals < most && gap <= 0.5*math.Pow10(-decimals); {
			decimals++
		}
	}
	// 307/400 is 0.768 by hand, though its float lies just under 0.7675.
	return withMinus(strconv.FormatFloat(x*(1+1e-15), 'f', decimals, 64))
}

func withMinus(text string) string {
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		return "−" + rest
	}
	return text
}

// Count writes a number of cases with thousands separators. A sum of weights
// keeps up to two decimals.
func Count[T ~int | ~int64 | ~float64](n T) string {
	x := float64(n)
	if x != 0 && (x < 1 || x >= 1e15) || math.IsNaN(x) {
		return Short(x, 3)
	}
	var whole, fraction string
	if x == math.Trunc(x) {
		whole = strconv.FormatInt(int64(x), 10)
	} else {
		whole, fraction, _ = strings.Cut(strconv.FormatFloat(x, 'f', 2, 64), ".")
	}
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	fraction = strings.TrimRight(fraction, "0")
	if fraction != "" {
		return whole + "." + fraction
	}
	return whole
}

// Bound writes the end of a range, unrounded.
func Bound(x float64) string {
	if x < 1 {
		return Exact(x)
	}
	return Count(x)
}

// Amount writes money or the like, to the cent until it reaches a hundred.
func Amount[T ~float64](amount T) string {
	switch x := float64(amount); {
	case x < 0:
		return "−" + Amount(-x)
	case x >= 99.995:
		return Count(math.Round(x))
	case x >= 0.01 && x != math.Trunc(x):
		return strconv.FormatFloat(x, 'f', 2, 64)
	default:
		return Count(x)
	}
}

// Points writes a difference between two shares, in percentage points.
func Points[T ~float64](gap T) string { return strings.TrimSuffix(Percent(gap), "%") }

// ExactPercent writes a share that someone chose, as in 0.25%.
func ExactPercent(share float64) string { return Short(100*share, 14) + "%" }

// Expected writes an expected number of cases, with a decimal only while it is small.
func Expected(n float64) string {
	if n >= 100 {
		return Count(math.Round(n))
	}
	return Short(n, 2)
}

// Bytes writes a size in the largest binary unit that fits.
func Bytes(n int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); n >= size {
			return Short(float64(n)/float64(size), 3) + " " + unit
		}
	}
	return Count(n) + " B"
}
