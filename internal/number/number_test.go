package number

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestWriting(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{Exact(0.30000000000000004), "0.30000000000000004"}, {Exact(math.Copysign(0, -1)), "0"}, {Exact(2e-13), "2e-13"},
		{Rate(0.7313685), "0.731"}, {Rate(307.0 / 400), "0.768"}, {Percent(0.125), "13%"}, {Rate(1.0), "1.000"}, {Rate(0.99996), "0.99996"},
		{Rate(0.00002), "0.00002"},
		{Rate(0.00041234), "0.000412"}, {Rate(0.04126), "0.0413"}, {Rate(0.05), "0.050"}, {Rate(0.09996), "0.100"}, {Rate(-0.002346), "−0.00235"},
		{Rate(13.0 / 1940), "0.00670"}, {Rate(-1e-17), "0.000"}, {Rate(-0.25), "−0.250"}, {Rate(math.NaN()), "undefined"},
		{Chance(4.825421e-13), "4.825 × 10⁻¹³"}, {Chance(0.92041), "0.9204"}, {PValue(0.0), "< 10⁻³⁰⁰"},
		{Percent(0.78), "78%"}, {Percent(0.0352), "3.5%"}, {Percent(0.99999), "99.999%"}, {Percent(1.0), "100%"}, {Percent(0.0), "0%"},
		{Count(1234567), "1,234,567"}, {Count(218.80000000000004), "218.8"}, {Count(0.00123456), "0.00123"}, {Count(0), "0"},
		{Bytes(100 << 20), "100 MiB"}, {Short(math.MaxFloat64, 3), "1.7976931348623157e+308"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTyped(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]float64{
		"0.75": 0.75, "0,75": 0.75, "75%": 0.75, " 75 % ": 0.75, "3/4": 0.75, "3 / 4": 0.75, ".75": 0.75, "−2": -2,
		"41.1%": 0.411, "1.234": 1.234, "1,234.5": 1234.5, "1.234,5": 1234.5, "1\u00a0234,5": 1234.5, "7,5E-1": 0.75,
	} {
		if got, ok := Typed(text); !ok || got != want {
			t.Errorf("%q: got %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "-", ".", "inf", "NaN", "0x1p-2", "1_000", "1e999", "1/0", "1,234", "1,2,3", "1 2", "e5", "1e", "5%%"} {
		if got, ok := Typed(text); ok {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func FuzzReadAgreesWithStrconv(f *testing.F) {
	for _, seed := range []string{"0.411", "-1.5e-7", "1,234", "1.234,5", "85%", "+.5", "1e400", "1'000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := Read(text)
		if r.Valid() && (math.IsNaN(r.Value()) || math.IsInf(r.Value(), 0)) {
			t.Fatalf("%q gave %v", text, r.Value())
		}
		if want, err := strconv.ParseFloat(text, 64); err == nil && r.HasPoint && r.Point != want {
			t.Fatalf("%q gave %v, want %v", text, r.Point, want)
		}
	})
}

func TestAnAnswerMayBeLeftAsACalculation(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]float64{
		"0。76": 0.76, "０．７６": 0.76, "76％": 0.76, "38/(38+14)": 38.0 / 52, "３８／（３８＋１４）": 38.0 / 52, "= 1 − 0,5^2": 0.75, "2×3÷4": 1.5,
		"1-2-3": -4, "8/2/2": 2, "2^3^2": 512, "-2^2": -4, "2**-1": 0.5, "50% * 50%": 0.25, "1e-3": 0.001, "2 / (1/0.5 + 1/0.25)": 1.0 / 3,
	} {
		if got, ok := Calculated(typed); !ok || math.Abs(got-want) > 1e-12 {
			t.Errorf("%s: got %v, %v", typed, got, ok)
		}
	}
	for _, typed := range []string{"", "(1", "1)", "1+", "1/0", "2(3)", "a^0", "1^b", "1,234+1", "0.5 0.5", strings.Repeat("(", 300) + "1"} {
		if got, ok := Calculated(typed); ok {
			t.Errorf("%q: got %v", typed, got)
		}
	}
}
