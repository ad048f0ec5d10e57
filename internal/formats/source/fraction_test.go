package source

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// fractionOf reads a cell that follows other digits, and holds any value to strconv's.
func fractionOf(t *testing.T, cell string) bool {
	before := strings.Repeat("9", 24) + ","
	got, ok := Fraction([]byte(before+cell+"\n"), len(before), len(before)+len(cell), '.')
	if want, err := strconv.ParseFloat(strings.TrimSuffix(cell, "\r"), 64); ok &&
		(err != nil || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("%q gave %v, want %v (%v)", cell, got, want, err)
	}
	return ok
}

var notFractions = []string{
	"",
	"-",
	"\r",
	"1",
	"1.",
	".5",
	"12.5",
	"1.234",
	"0,5",
	"0.5 ",
	"0.5e1",
	"0.5%",
	":.5",
	"0.1234567:",
	"0.\xb9",
	"9.9999999999999999999",
	"0.00000000000000000001",
}

func TestFractionDeclinesOtherForms(t *testing.T) {
	t.Parallel()
	for _, cell := range notFractions {
		if fractionOf(t, cell) {
			t.Errorf("%q was read", cell)
		}
	}
}

func TestFractionRoundsAsStrconvDoes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 3))
	for range 100_000 {
		places, x := 1+random.IntN(mostFractionPlaces), 18*random.Float64()-9
		if places == 3 || places == mostFractionPlaces {
			x /= 10
		}
		if cell := strconv.FormatFloat(x, 'f', places, 64) + "\r"[:random.IntN(2)]; !fractionOf(t, cell) {
			t.Fatalf("%q was not read", cell)
		}
	}
}

func FuzzFractionEqualsStrconv(f *testing.F) {
	for _, seed := range append([]string{"-0.0", "0.30000000000000004\r", "0.9999999999999999999"}, notFractions...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) { fractionOf(t, cell) })
}

func TestWholeReadsOnlyPlainDigits(t *testing.T) {
	t.Parallel()
	const before = "0.123456789012345,99,"
	read := func(cell string) (float64, bool) {
		return Whole([]byte(before+cell+","), len(before), len(before)+len(cell))
	}
	for digits := 1; digits <= 15; digits++ {
		cell := "907345678012349"[:digits]
		want, _ := strconv.ParseFloat(cell, 64)
		if got, ok := read(cell + "\r"[:digits%2]); !ok || got != want {
			t.Errorf("%s gives %v, %v", cell, got, ok)
		}
	}
	for _, cell := range []string{"", "\r", "007", "-1", "1.5", "1e3", "12 ", " 12", `"12"`, "1:", "/1", "１", "1234567890123456"} {
		if got, ok := read(cell); ok {
			t.Errorf("%q gives %v", cell, got)
		}
	}
}
