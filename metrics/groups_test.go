package metrics

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAUCsWithinGroupsAreThoseOfEachGroupRankedAlone(t *testing.T) {
	t.Parallel()
	const groups = 5
	random := rand.New(rand.NewPCG(35, 1))
	for round := range 300 {
		var all [2]Sorted
		var alone [groups][2][]float64
		var groupOf []uint16
		for row := range 1 + random.IntN(200) {
			class, group, score := random.IntN(2), random.IntN(groups), float64(random.IntN(2+round))
			all[class].Scores, all[class].Rows = append(all[class].Scores, score), append(all[class].Rows, uint32(row))
			alone[group][class], groupOf = append(alone[group][class], score), append(groupOf, uint16(group))
		}
		for class := range all {
			all[class], _ = sortCarrying(all[class])
		}
		for group, got := range AUCsWithin(all, groupOf, groups, round%2 == 0) {
			r, _ := Rank(alone[group][positive], alone[group][negative])
			if round%2 == 0 {
				r = r.Reversed()
			}
			want := r.Summary().AUCEstimate
			differ := func(a, b Value) bool { return a.Defined() != b.Defined() || math.Abs(float64(a-b)) > 1e-7 }
			if differ(got.Value, want.Value) || differ(got.StandardError, want.StandardError) || got.step != want.step {
				t.Fatalf("%v gives %+v, want %+v", alone[group], got, want)
			}
		}
	}
}
