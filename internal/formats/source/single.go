package source

import (
	"math"
	"strconv"
)

// Widened gives a float32 as its shortest decimal: a 0.9 that was stored must meet a threshold of 0.9, as in a CSV export.
func Widened(x float32) float64 {
	const fewestDigits, mostDigits, exactPowers = 6, 9, 22
	wide, bits := float64(x), math.Float32bits(x)
	// This is the power of ten of its first digit, or one more. Starting with too few digits does no harm.
	magnitude := (int(bits>>23&0xff)-127)*78913>>18 + 1
	isPowerOfTwo := bits<<9 == 0 // its neighbours are not equally near
	if first := fewestDigits - 1 - magnitude; first >= 0 && !isPowerOfTwo {
		for places := first; places <= min(first+1+mostDigits-fewestDigits, exactPowers); places++ {
			scale := math.Pow10(places)
			if short := math.RoundToEven(wide*scale) / scale; float32(short) == x {
				return short
			}
		}
	}
	if x == 0 || x == 1 {
		return wide
	}
	var buffer [32]byte
	digits := append(strconv.AppendFloat(buffer[:0], wide, 'e', -1, 32), '\n')
	if short, _, _, ok := Decimal(digits, 0, '.', false); ok {
		return short
	}
	return wide // NaN or an infinity
}
