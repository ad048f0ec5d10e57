package source

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestAFloat32IsItsShortestDecimal(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 3))
	for i := range 1_000_000 {
		x := [...]float32{math.Float32frombits(random.Uint32()), random.Float32(), float32(random.IntN(1e7)) / 1e4}[i%3]
		want, _ := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'e', -1, 32), 64)
		if got := Widened(x); got != want && !math.IsNaN(want) {
			t.Fatalf("%v became %v", x, got)
		}
	}
}
