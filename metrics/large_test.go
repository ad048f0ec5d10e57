package metrics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func drawMany(n int, draw func(*rand.Rand) float64) []float64 {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	scores := make([]float64, n)
	for i := range scores {
		scores[i] = draw(random)
	}
	return scores
}

func logistic(shift float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return 1 / (1 + math.Exp(-r.NormFloat64()-shift)) }
}

func TestThinnedCurveStaysWithinAPixel(t *testing.T) {
	t.Parallel()
	r, err := Rank(drawMany(20_000, logistic(1.5)), drawMany(200_000, logistic(0)))
	if err != nil {
		t.Fatal(err)
	}
	curve := r.Curve()
	if len(curve) > 1500 || curve[0].Flagged() != 0 || curve[len(curve)-1].FlaggedShare() != 1 {
		t.Fatalf("%d points, from %v to %v", len(curve), curve[0], curve[len(curve)-1])
	}
	segment := 1
	for cut := range r.Cuts() {
		for curve[segment].Score > cut.Score {
			segment++
		}
		a, b := curve[segment-1], curve[segment]
		dx, dy := float64(b.FPR()-a.FPR()), float64(b.Recall()-a.Recall())
		if off := math.Abs(dx*float64(cut.Recall()-a.Recall())-dy*float64(cut.FPR()-a.FPR())) / math.Hypot(dx, dy); off > 0.0011 {
			t.Fatalf("%v is %v from the drawn line", cut, off)
		}
		if cut.FP <= 20 && cut.FP > a.FP && cut.FP < b.FP {
			t.Fatalf("the corner at %v false positives is lost", cut.FP)
		}
	}
}

func BenchmarkRankAndSummarise(b *testing.B) {
	pos, neg := drawMany(1_000_000, logistic(0.5)), drawMany(9_000_000, logistic(-1))
	var r *Ranking
	b.Run("rank", func(b *testing.B) {
		for b.Loop() {
			r, _ = Rank(pos, neg)
		}
	})
	b.Run("summary", func(b *testing.B) {
		for b.Loop() {
			r.Summary()
		}
	})
	b.Run("calibration", func(b *testing.B) {
		for b.Loop() {
			r.Calibration()
		}
	})
}

func BenchmarkCounts(b *testing.B) {
	for _, n := range []int{1000, 10_000_000} {
		r, _ := Rank(drawMany(n/10, logistic(0.5)), drawMany(n-n/10, logistic(-1)))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				r.Counts(float64(i%997)/997, TiesNegative)
			}
		})
	}
}

func BenchmarkFind(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	scores := make([]float64, 10_000_000)
	for i := range scores {
		scores[i] = random.NormFloat64()
		if i < len(scores)/10 {
			scores[i] += 1.5
		}
	}
	r, _ := Rank(scores[:len(scores)/10], scores[len(scores)/10:])
	for _, aim := range []Aim{MinRecall, MaxFPR, MinPrecision} {
		for _, sure := range []float64{0, 0.95} {
			b.Run(fmt.Sprint(aim, "/sure=", sure), func(b *testing.B) {
				for b.Loop() {
					if _, err := r.Find(Goal{Aim: aim, Target: 0.8, Sure: sure}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
