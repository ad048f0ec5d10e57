package source

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"

	"github.com/roclab/roclab/internal/table"
)

const (
	mostDigits = 19 // fit in a uint64
	mostPlaces = 27 // 5²⁷ does too
)

var powersOfTen = [...]uint64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// powersOfFive holds each power shifted up to the top bit, that shift, and just under
// 2¹²⁷ divided by it.
var powersOfFive = func() (powers [mostPlaces + 1]struct {
	shifted, reciprocal uint64
	shift               int
},
) {
	for i, power := 0, uint64(1); i < len(powers); i, power = i+1, 5*power {
		powers[i].shift = bits.LeadingZeros64(power)
		powers[i].shifted = power << powers[i].shift
		powers[i].reciprocal, _ = bits.Div64(math.MaxInt64, math.MaxUint64, powers[i].shifted)
	}
	return powers
}()

// Decimal reads a number such as -12.5e-3, or else 12.5%, from text[start:], whose last byte
// must be part of no number. The value is correctly rounded, so bit for bit strconv's.
// It is ambiguous if the mark could be a thousands separator, as in 1.234.
func Decimal(text []byte, start int, mark byte, percent bool) (value float64, end int, ambiguous, ok bool) {
	at := start
	negative := text[at] == '-'
	if negative {
		at++
	}
	first := at
	var digits uint64
	for ; text[at]-'0' < 10; at++ {
		digits = digits*10 + uint64(text[at]-'0')
	}
	whole, places := at-first, 0
	significant := whole
	if whole == 1 && digits == 0 {
		significant = 0
	}
	if text[at] == mark && mark != 0 {
		at++
		fraction := at
		digits, at = appendDigits(digits, text, at)
		places = at - fraction
		significant += places
		for zero := fraction; significant > mostDigits && significant == at-zero && text[zero] == '0'; zero++ {
			significant-- // a leading zero, as in 0.00123
		}
	}
	// A whole number with too many digits, or a leading zero, is kept as text.
	if whole+places == 0 || at == first+whole && whole > 1 && (text[first] == '0' || whole > table.MostExactDigits) && text[at]|0x20 != 'e' {
		return 0, 0, false, false
	}
	if text[at]|0x20 == 'e' {
		var exponent int
		exponent, at, ok = parseExponent(text, at+1)
		if !ok {
			return 0, 0, false, false
		}
		places -= exponent
	} else {
		ambiguous = places == 3 && whole >= 1 && whole <= 3 && text[first] != '0'
	}
	if percent {
		if text[at] != '%' {
			return 0, 0, false, false
		}
		at, places = at+1, places+2
	}
	if significant > mostDigits || places < 0 || places > mostPlaces {
		var buffer [40]byte
		plain := append(buffer[:0], text[start:at]...)
		if i := bytes.IndexByte(plain, mark); i >= 0 {
			plain[i] = '.'
		}
		value, err := strconv.ParseFloat(string(plain), 64)
		return value, at, ambiguous, err == nil
	}
	value = divideByPowerOfTen(digits, places)
	if negative {
		value = -value
	}
	return value, at, ambiguous, true
}

// appendDigits reads a run of digits onto n, up to eight at a time. Its branches
// do not depend on the exact number of digits, which no processor can predict.
func appendDigits(n uint64, text []byte, at int) (uint64, int) {
	for at+8 <= len(text) {
		w := WordAt(text, at)
		eight, others := uint64(w^'0'*ones), w.NotDigits()
		if others == 0 {
			n, at = n*1e8+joinDigits(eight), at+8
			continue
		}
		count := others.First() & 7
		return n*powersOfTen[count] + joinDigits(eight<<8<<((56-8*count)&63)), at + count
	}
	for ; text[at]-'0' < 10; at++ {
		n = n*10 + uint64(text[at]-'0')
	}
	return n, at
}

// joinDigits turns a digit in each byte, the first in the lowest, into a number:
// neighbours join into pairs, pairs into fours, and fours into the eight.
func joinDigits(eight uint64) uint64 {
	eight = eight * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	eight = eight * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return eight * (10000<<32 + 1) >> 32
}

func parseExponent(text []byte, at int) (exponent, end int, ok bool) {
	negative := text[at] == '-'
	if negative || text[at] == '+' {
		at++
	}
	for end = at; text[end]-'0' < 10 && end-at < 3; end++ {
		exponent = exponent*10 + int(text[end]-'0')
	}
	if negative {
		exponent = -exponent
	}
	return exponent, end, end > at
}

// divideByPowerOfTen returns n / 10^places, correctly rounded. As 10^k is 5^k·2^k,
// one multiplication by the reciprocal of 5^k gives 62 or 63 bits of the quotient, the
// last of which may be short. Where that could change the rounding it divides instead,
// and the remainder tells a true half from a near one.
func divideByPowerOfTen(n uint64, places int) float64 {
	if n == 0 || places == 0 {
		return float64(n)
	}
	divisor := &powersOfFive[places]
	nShift := bits.LeadingZeros64(n)
	n <<= uint(nShift) & 63
	product, _ := bits.Mul64(n, divisor.reciprocal)
	quotient := product>>1 | 1
	if belowRounding := product & 0x1ff; belowRounding-1 >= 0x1fd {
		var remainder uint64
		quotient, remainder = bits.Div64(n>>2, n<<62, divisor.shifted)
		quotient |= min(remainder, 1)
	}
	// The conversion rounds to nearest, ties to even; the scaling is exact.
	scale := math.Float64frombits(uint64(1023+divisor.shift-nShift-62-places) << 52)
	return float64(int64(quotient)) * scale
}
