package weakspots

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/roclab/roclab/metrics"
)

// The figures are SciPy's hypergeom.logsf.
func TestFishersTestAgreesWithSciPy(t *testing.T) {
	t.Parallel()
	for want, c := range map[float64][2]Tally{
		-4.2735749264463845: {{5, 4}, {20, 6}}, -43.597183757284526: {{143, 87}, {1000, 276}}, -20.753488879803925: {{3, 3}, {100_000, 100}},
		-25.926209924029262: {{400_000, 41_000}, {1_000_000, 100_000}}, -2395.17045667893: {{2000, 1500}, {1_000_000, 100_000}},
	} {
		if got := proportion(c[0]).LogPAbove(proportion(c[1].without(c[0]))); math.Abs(got-want) > 1e-7 {
			t.Errorf("%v gives %v, want %v", c, got, want)
		}
	}
}

var columns = []Column{{Groups: 2}, {Groups: 3}, {Groups: 5}, {Groups: 8}, {Groups: 20}}

// draw makes two classes whose cases err with the chance that their groups give.
func draw(seed uint64, cases int, chance func(groups []uint16) float64) []Class {
	random, classes := rand.New(rand.NewPCG(seed, 0)), make([]Class, 2)
	for class := range classes {
		var wrong, right [][]uint16
		for range cases {
			var groups []uint16
			for _, c := range columns {
				groups = append(groups, uint16(random.IntN(c.Groups)))
			}
			if random.Float64() < []float64{chance(groups), 0.1}[class] {
				wrong = append(wrong, groups)
			} else {
				right = append(right, groups)
			}
		}
		classes[class] = Class{Tally: Tally{cases, len(wrong)}, Groups: make([][]uint16, len(columns))}
		for _, groups := range append(wrong, right...) {
			for i, group := range groups {
				classes[class].Groups[i] = append(classes[class].Groups[i], group)
			}
		}
	}
	return classes
}

func TestNoiseIsReportedInAtMostOneDatasetInTwenty(t *testing.T) {
	t.Parallel()
	const datasets = 600
	reported := 0
	for seed := range uint64(datasets) {
		spots, tested, err := Find(t.Context(), columns, draw(seed, 3000, func([]uint16) float64 { return 0.3 }), nil)
		if err != nil || tested != 2*(38+471) { // the groups, and the products of each two columns' sizes
			t.Fatalf("%d tests, %v", tested, err)
		}
		reported += min(len(spots), 1)
	}
	t.Logf("%d of %d datasets report a spot", reported, datasets)
	if most := datasets*Level + 2*math.Sqrt(datasets*Level*(1-Level)); float64(reported) > most || reported == 0 {
		t.Errorf("%d of %d datasets report a spot", reported, datasets)
	}
}

func TestAPlantedSpotComesFirst(t *testing.T) {
	t.Parallel()
	for _, planted := range [][]Slice{{{2, 4}}, {{1, 0}, {2, 3}}} {
		extraPairs := 0
		for seed := range uint64(100) {
			spots, _, err := Find(t.Context(), columns, draw(seed, 3000, func(groups []uint16) float64 {
				if slices.ContainsFunc(planted, func(s Slice) bool { return int(groups[s.Column]) != s.Group }) {
					return 0.2
				}
				return 0.6
			}), nil)
			if err != nil || len(spots) == 0 || spots[0].Class != 0 || !slices.Equal(spots[0].Slices, planted) {
				t.Fatalf("seed %d finds %+v (%v), not %v", seed, spots, err, planted)
			}
			if slices.ContainsFunc(spots[1:], func(s Spot) bool { return len(s.Slices) > 1 }) {
				extraPairs++
			}
		}
		if extraPairs > 5*len(planted)+5 { // 5% within each weak slice, and 5% elsewhere
			t.Errorf("with %v, %d datasets in 100 list another pair", planted, extraPairs)
		}
	}
}

// Of 6 mistakes in 20 cases, one group of 5 holds 4: p is 216/15,504. Two groups are tested.
func TestHolmCountsEveryTestMade(t *testing.T) {
	t.Parallel()
	groups := slices.Concat([]uint16{0, 0, 0, 0, 1, 2, 0}, slices.Repeat([]uint16{1}, 13))
	spots, tested, err := Find(t.Context(), []Column{{4, []bool{false, false, true, false}}},
		[]Class{{Tally: Tally{20, 6}, Groups: [][]uint16{groups}}}, nil)
	if err != nil || tested != 2 || len(spots) != 1 || math.Abs(spots[0].PHolm-2*216.0/15504) > 1e-12 || spots[0].Rest != (Tally{15, 2}) {
		t.Errorf("%d tests find %+v (%v)", tested, spots, err)
	}
}

func TestASearchReportsProgressAndStopsWhenAsked(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	var last float64
	_, _, err := Find(ctx, columns, draw(1, 100, func([]uint16) float64 { return 0.3 }), func(done float64) {
		last = done
		if done >= 0.5 {
			cancel()
		}
	})
	cancel()
	if !errors.Is(err, context.Canceled) || last >= 1 {
		t.Errorf("it went on to %v: %v", last, err)
	}
}

func proportion(t Tally) metrics.Proportion {
	return metrics.Proportion{Cases: float64(t.Cases), Hits: float64(t.Mistakes)}
}

func TestPairsTalliedInBundlesAreThoseCountedOneByOne(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		c := draw(seed, 50<<(seed%13), func([]uint16) float64 { return 0.3 })[0]
		divide := c.divider(columns)
		for a := range columns {
			for b := range a {
				want := make([]Tally, columns[b].Groups*columns[a].Groups)
				for i := range c.Cases {
					cell := &want[int(c.Groups[b][i])*columns[a].Groups+int(c.Groups[a][i])]
					if cell.Cases++; i < c.Mistakes {
						cell.Mistakes++
					}
				}
				if !slices.EqualFunc(divide(b, a), want, func(p part, want Tally) bool { return p.Tally == want }) {
					t.Fatalf("seed %d: columns %d and %d give %v, want %v", seed, b, a, divide(b, a), want)
				}
			}
		}
	}
}
