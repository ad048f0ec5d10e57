package source

import "github.com/roclab/roclab/internal/table"

const mostFractionPlaces = 19

// fractionForms has, for each number of places, which of a number's last 24 bytes are
// those places, and the worth of a digit before them.
var fractionForms = func() (forms [mostFractionPlaces + 1]struct {
	masks [3]Word
	unit  uint64
},
) {
	for places, unit := 0, uint64(1); places < len(forms); places, unit = places+1, 10*unit {
		for i := range 3 {
			forms[places].masks[i] = ^Word(0) << (8 * max(0, 8*(3-i)-places))
		}
		forms[places].unit = unit
	}
	return forms
}()

// Fraction is [Decimal] at its quickest, for a cell whose end is known and that has one digit
// before its mark, as most scores do. It declines any other, and one that is ambiguous.
func Fraction(text []byte, start, end int, mark byte) (value float64, ok bool) {
	if end < 24 {
		return 0, false
	}
	if text[end-1] == '\r' {
		end--
	}
	negative := text[start] == '-'
	if negative {
		start++
	}
	places := end - start - 2
	if uint(places-1) >= mostFractionPlaces || text[start+1] != mark || end < 24 {
		return 0, false
	}
	whole := uint64(text[start] - '0')
	if whole > 9 || (places == 3 || places == mostFractionPlaces) && whole > 0 {
		return 0, false
	}
	form, last := &fractionForms[places], (*[24]byte)(text[end-24:end])
	high := (WordAt(last[:], 0) ^ '0'*ones) & form.masks[0]
	middle := (WordAt(last[:], 8) ^ '0'*ones) & form.masks[1]
	low := (WordAt(last[:], 16) ^ '0'*ones) & form.masks[2]
	const pastNine = (0x80 - 10) * ones
	if ((high+pastNine)|high|(middle+pastNine)|middle|(low+pastNine)|low)&tops != 0 {
		return 0, false
	}
	digits := whole*form.unit + joinDigits(uint64(high))*1e16 + joinDigits(uint64(middle))*1e8 + joinDigits(uint64(low))
	value = divideByPowerOfTen(digits, places)
	if negative {
		value = -value
	}
	return value, true
}

// Whole is [Fraction] for a cell that has only digits, as most ids do. It declines a leading zero, which makes a text.
func Whole(text []byte, start, end int) (value float64, ok bool) {
	if end > 0 && text[end-1] == '\r' {
		end--
	}
	digits := end - start
	if end < 16 || uint(digits-1) >= table.MostExactDigits || text[start] == '0' && digits > 1 {
		return 0, false
	}
	form, last := &fractionForms[digits], (*[16]byte)(text[end-16:end])
	high := (WordAt(last[:], 0) ^ '0'*ones) & form.masks[1]
	low := (WordAt(last[:], 8) ^ '0'*ones) & form.masks[2]
	const pastNine = (0x80 - 10) * ones
	if ((high+pastNine)|high|(low+pastNine)|low)&tops != 0 {
		return 0, false
	}
	return float64(int64(joinDigits(uint64(high))*1e8 + joinDigits(uint64(low)))), true
}

// Short does the same for any number of up to eight digits and marks, such as a price or most ids. It reads one word.
func Short(text []byte, start, end int, mark byte) (value float64, ok bool) {
	if end > 0 && text[end-1] == '\r' {
		end--
	}
	length := end - start
	if end < 8 || uint(length-1) >= 8 {
		return 0, false
	}
	word, own := WordAt(text, end-8), ^Word(0)<<((64-8*uint(length))&63)
	digits, places, whole := (word^'0'*ones)&own, 0, length
	if marks := word.Equal(mark) & own; marks != 0 { // the digits before it move up over it
		at := marks.First()
		before := Word(1)<<(8*uint(at)&63) - 1
		digits = digits&before<<8 | digits&^(before<<8|0xff)
		places, whole = 7-at, length-(8-at)
	}
	onlyDigits := digits.Below(10) == tops
	hasBareMark := whole == 0 || places == 0 && whole < length
	hasLeadingZero := text[start] == '0' && whole > 1
	isAmbiguous := places == 3 && text[start] != '0'
	if !onlyDigits || hasBareMark || hasLeadingZero || isAmbiguous {
		return 0, false
	}
	return float64(int64(joinDigits(uint64(digits)))) / float64(int64(powersOfTen[places&7])), true // both are exact, so it rounds once
}
