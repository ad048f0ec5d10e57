package source

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func agreeWithStrconv(t *testing.T, text string) {
	got, end, _, ok := Decimal([]byte(text+"\n"), 0, '.', false)
	if !ok {
		return
	}
	if want, err := strconv.ParseFloat(text[:end], 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q gave %v, want %v (%v)", text[:end], got, want, err)
	}
}

func FuzzDecimalEqualsStrconv(f *testing.F) {
	for _, seed := range []string{
		"0.30000000000000004", "-0", "9007199254740993", "9007199254740992.5", "4.109999999999999765e-01", "18446744073709551616", "1.",
		"0.000000000000000000000000001", "0.00012345678901234567890", "1e-320", "1e22", ".5e+1,", "00000000000000000000001.5", "0.12345678\xb9",
	} {
		f.Add(seed)
	}
	f.Fuzz(agreeWithStrconv)
}

func TestDecimalRoundsAsStrconvDoes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	for range 100_000 {
		x := math.Ldexp(random.Float64(), random.IntN(80)-30)
		text := strconv.FormatFloat(x, "fe"[random.IntN(2)], random.IntN(22)-1, 64)
		if _, end, _, ok := Decimal([]byte(text+"\n"), 0, '.', false); !ok || end != len(text) {
			t.Fatalf("%q was not read to its end", text)
		}
		agreeWithStrconv(t, text+",12345678")
		// Exactly halfway between two floats, where a wrong rounding would show.
		agreeWithStrconv(t, fmt.Sprintf("%d.5", 1<<52+random.Uint64N(1<<52)))
	}
}
