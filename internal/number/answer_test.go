package number

import (
	"math"
	"slices"
	"testing"
)

func TestAnswersAreReadAsStudentsWriteThem(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]float64{
		"± 0.028": 0.028, "+/-0.028": 0.028, "0.017×√9": 0.051, "0.017√9": 0.051, "0.017*sqrt(9)": 0.051, "825/(825+1,424)": 825.0 / 2249,
		"450 patients": 450, "450人": 450, "27/32 = 0.84": 0.84, "recall ≈ 84%": 0.84, "1,200": 1200, "0,125": 0.125, "3 x 4": 12,
	} {
		if got := Answered(typed); !slices.ContainsFunc(got, func(x float64) bool { return math.Abs(x-want) < 1e-12 }) {
			t.Errorf("%q gives %v, want %v", typed, got, want)
		}
	}
	for _, typed := range []string{"", "no idea", "0.5 or 0.6", "27/32 =", "√-1"} {
		if got := Answered(typed); got != nil {
			t.Errorf("%q gives %v", typed, got)
		}
	}
}
