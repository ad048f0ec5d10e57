package source

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestShortNumbersAreStrconvsOrDeclined(t *testing.T) {
	t.Parallel()
	const before, letters = "1.2,3.4,5,", "00112345678999....-e, /:\xb0"
	random, taken := rand.New(rand.NewPCG(35, 3)), 0
	for range 300_000 {
		cell := make([]byte, random.IntN(10))
		for i := range cell {
			cell[i] = letters[random.IntN(len(letters))]
		}
		text := []byte(before + string(cell) + "\n")
		got, ok := Short(text, len(before), len(text)-1, '.')
		if !ok {
			continue
		}
		taken++
		want, err := strconv.ParseFloat(string(cell), 64)
		if _, end, isAmbiguous, isNumber := Decimal(text, len(before), '.', false); err != nil || got != want || isAmbiguous || !isNumber ||
			end != len(text)-1 {
			t.Fatalf("%q gives %v", cell, got)
		}
	}
	if taken < 30_000 {
		t.Errorf("only %d were taken", taken)
	}
}
