package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/metrics"
)

var promiseWorlds = []world{
	{"200 cases", 0.92, 0.5, independent(200), "id"},
	{"2,000 cases, a fifth positive", 0.9, 0.2, independent(2000), "id"},
	{"200 patients, ten rows each", 0.92, 0.5, clustered(200, 0.7, ten), "patient_id"},
	{"300 clusters of 1 to about 50 rows", 0.92, 0.4, clustered(300, 0.5, skewed), "user"},
	{"Sampled by score, weights 1.25 to 10", 0.92, 0.1, stratified(8000, byScore), "sampling_weight"},
	{"All positives, one negative in 5", 0.95, 0.1, stratified(6000, oneNegativeInFive), "sampling_weight"},
	audit,
	{"Rare positives within 200 large clusters", 0.98, 0.05, visits(200, 40), "user"},
}

func oneNegativeInFive(_ world, isPositive bool, _ float64) float64 {
	if isPositive {
		return 1
	}
	return 0.2
}

var promisedGoals = []metrics.Goal{
	{Aim: metrics.MinRecall, Target: 0.9},
	{Aim: metrics.MaxFPR, Target: 0.05},
	{Aim: metrics.MinPrecision, Target: 0.8},
	{Aim: metrics.MinPrecision, Target: 0.5, Prevalence: 0.1},
}

func (w world) meets(g metrics.Goal, threshold float64) bool {
	c := w.countsAt(threshold)
	if g.Prevalence > 0 {
		c = metrics.Counts{TP: g.Prevalence * float64(c.Recall()), FP: (1 - g.Prevalence) * float64(c.FPR())}
	}
	switch g.Aim {
	case metrics.MinRecall:
		return float64(c.Recall()) >= g.Target
	case metrics.MaxFPR:
		return float64(c.FPR()) <= g.Target
	}
	return float64(c.Precision()) >= g.Target
}

// use is what a threshold is good for, besides its target: the negatives that it spares, or the positives that it catches.
func (w world) use(g metrics.Goal, threshold float64) float64 {
	if g.Aim == metrics.MinRecall {
		return float64(w.countsAt(threshold).Specificity())
	}
	return float64(w.countsAt(threshold).Recall())
}

// bestUse is that of the threshold which truly only just meets the target.
func (w world) bestUse(g metrics.Goal) float64 {
	at := func(step int) float64 { return -2 + float64(step)/1000 }
	return w.use(g, at(sort.Search(8000, func(step int) bool { return w.meets(g, at(step)) != w.meets(g, at(0)) })))
}

// The table in docs/metrics.md is from: go test ./internal/analysis -run PromisesHold -v -samples 4000
func TestPromisesHold_Long(t *testing.T) {
	t.Parallel()
	for _, w := range promiseWorlds {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			type tally struct {
				broken, fittedMissed, rangeHeld int
				uses                            []float64
			}
			tallies := make([]tally, len(promisedGoals))
			for seed := range *samples {
				_, each := w.sample(seed)
				s := enginetest.Open(t, each[0], nil, "")
				for i, g := range promisedGoals {
					s.View.Goal, s.View.Goal.Sure = g, 0.95
					r, err := s.Results(t.Context(), analysis.NeedAlternative)
					if err != nil {
						t.Fatal(err)
					}
					own, promised, fitted := &tallies[i], r.Focus.Found, r.Focus.Alternative
					if promised.Reached {
						own.uses = append(own.uses, w.use(g, promised.Threshold))
						own.broken += countIf(!w.meets(g, promised.Threshold))
					}
					own.fittedMissed += countIf(!w.meets(g, fitted.Threshold))
					ends, truth := fitted.Expected().Interval, g.RateOf(w.countsAt(fitted.Threshold))
					own.rangeHeld += countIf(ends != nil && ends[0] <= truth && truth <= ends[1])
				}
			}
			var cells []string
			for i, g := range promisedGoals {
				own, name := tallies[i], fmt.Sprint(g.Aim, " ", g.Target)
				broken := wantShare(t, name+" was broken", own.broken, 0, 0.05)
				made := wantShare(t, name+" was promised", len(own.uses), 0.3, 1)
				slices.Sort(own.uses)
				use := append(own.uses, 0)[len(own.uses)/2] / w.bestUse(g)
				if use < 0.4 || use > 1 {
					t.Errorf("%s keeps %.2f of the best threshold's use", name, use)
				}
				t.Logf("%s, only fitted: missed %s, range held %s", name,
					wantShare(t, name+" was missed when fitted", own.fittedMissed, 0.3, 0.8), wantShare(t, name+"'s range", own.rangeHeld, 0.92, 1))
				cells = append(cells, fmt.Sprintf("%s; %s; %.2f", broken, made, use))
			}
			t.Logf("| %s | %s |", w.name, strings.Join(cells, " | "))
		})
	}
}

func countIf(happened bool) int {
	if happened {
		return 1
	}
	return 0
}

// A search that took the last cut to pass its own test would break this promise in about a quarter of the samples.
func TestPromisesHoldWherePrecisionLiesJustUnderTheTarget(t *testing.T) {
	t.Parallel()
	promised := 0
	for seed := range *samples {
		random := rand.New(rand.NewPCG(uint64(seed), 23))
		var positives, negatives []float64
		for range 3000 {
			if score := random.Float64(); random.Float64() < 0.799 {
				positives = append(positives, score)
			} else {
				negatives = append(negatives, score)
			}
		}
		r, _ := metrics.Rank(positives, negatives)
		_, err := r.Find(metrics.Goal{Aim: metrics.MinPrecision, Target: 0.8, Sure: 0.95})
		promised += countIf(err == nil)
	}
	t.Log(wantShare(t, "a false promise", promised, 0, 0.05))
}

// A prediction is right with the chance of its confidence, which is even from a half to 1. Above t, accuracy is then (1+t)/2.
func TestPromisesHoldForAccuracyAfterAbstaining_Long(t *testing.T) {
	t.Parallel()
	var made, broken int
	for seed := range *samples {
		random := rand.New(rand.NewPCG(uint64(seed), 23))
		var file strings.Builder
		file.WriteString("label,a,b,c\n")
		for range 1000 {
			confidence, predicted := 0.5+random.Float64()/2, random.IntN(3)
			scores := slices.Repeat([]float64{(1 - confidence) / 2}, 3)
			scores[predicted] = confidence
			truth := (predicted + countIf(random.Float64() > confidence)) % 3
			fmt.Fprintf(&file, "%c,%.6f,%.6f,%.6f\n", 'a'+truth, scores[0], scores[1], scores[2])
		}
		s := enginetest.Open(t, enginetest.Read(t, file.String(), "task=multiclass"), nil, "best=min_precision&target=0.85&sure=0.95")
		if found := enginetest.Report(t, s).Focus.Found; found.Reached {
			made++
			broken += countIf((1+found.Threshold)/2 < 0.85)
		}
	}
	t.Log(wantShare(t, "broken", broken, 0, 0.05), wantShare(t, "promised", made, 0.9, 1))
}

func TestTheReliabilityBandsIntervalsHold_Long(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name          string
		cases, repeat int
		weighted      bool
		// skew crowds the scores towards 0, and truth is the share of positives at a score.
		skew  float64
		truth func(score float64) float64
	}{
		{"honest scores", 1000, 1, false, 1, func(s float64) float64 { return s }},
		{"crowded near 0, and too high", 2000, 1, false, 6, func(s float64) float64 { return s / 2 }},
		{"scores that say nothing", 1000, 1, false, 1, func(float64) float64 { return 0.3 }},
		{"each case five times", 300, 5, false, 1, func(s float64) float64 { return 0.2 + s/5 }},
		{"one negative in five", 3000, 1, true, 2, func(s float64) float64 { return s / 3 }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			places := []float64{0.05, 0.3, 0.6, 0.9}
			held, width := make([]int, len(places)), 0.0
			for seed := range *samples {
				random := rand.New(rand.NewPCG(uint64(seed), 23))
				var classes [2]metrics.Cases
				for id := range c.cases {
					score := math.Pow(random.Float64(), c.skew)
					class := countIf(random.Float64() < c.truth(score))
					own := &classes[class]
					if c.weighted && class == 0 && random.IntN(5) > 0 {
						continue
					}
					own.Scores = append(own.Scores, slices.Repeat([]float64{score}, c.repeat)...)
					if c.repeat > 1 {
						own.Clusters = append(own.Clusters, slices.Repeat([]uint32{uint32(id)}, c.repeat)...)
					}
					if c.weighted {
						own.Weights = append(own.Weights, float64(5-4*class))
					}
				}
				r, _ := metrics.RankCases(classes[1], classes[0])
				band := r.ReliabilityBand(metrics.Confidence{})
				for i, x := range places {
					b := band[sort.Search(len(band)-1, func(at int) bool { return band[at].X >= x })]
					held[i] += countIf(b.Low <= c.truth(b.X) && c.truth(b.X) <= b.High)
					width += (b.High - b.Low) / float64(len(places)**samples)
				}
			}
			if width > 0.4 {
				t.Errorf("the band is %.2f wide", width)
			}
			t.Logf("held %s to %s, and is %.2f wide", wantShare(t, "the band", slices.Min(held), 0.92, 1), wantShare(t, "the band",
				slices.Max(held), 0, 1), width)
		})
	}
}
