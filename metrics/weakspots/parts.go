package weakspots

import (
	"github.com/roclab/roclab/metrics"
)

// part is the cases of a class that lie in one slice, or in two.
type part struct {
	Tally
	// weight and wrong are the tally again, by weight.
	weight, wrong float64
	// size and restSize are how many plain cases would tell as much as it does, and as the rest of the class does.
	size, restSize float64
	// isTooFew means that it has too few clusters to test.
	isTooFew bool
}

func (p part) inside() metrics.Proportion {
	return metrics.Proportion{Cases: p.size, Hits: p.size * p.wrong / p.weight}
}

// outside is the rest of a whole that holds it, taken to be worth this many cases.
func (p part) outside(whole part, size float64) metrics.Proportion {
	return metrics.Proportion{Cases: size, Hits: size * max(0, whole.wrong-p.wrong) / (whole.weight - p.weight)}
}

// noColumn stands for one that puts every case in one group.
const noColumn = -1

// divider tallies a class's cases by the groups of two columns. A pair's index is the first's group times the second's
// groups, plus its own.
type divider func(first, second int) []part

func (c Class) divider(columns []Column) divider {
	if c.Weights == nil && c.Clusters == nil {
		return newPlain(c, columns).divide
	}
	return newSampled(c, columns).divide
}

func groupsOf(columns []Column, column int) int {
	if column == noColumn {
		return 1
	}
	return columns[column].Groups
}

func (c *Class) groupAt(column, i int) int {
	if column == noColumn {
		return 0
	}
	return int(c.Groups[column][i])
}

// sums is what the variance of a rate needs: over the clusters, their weight, their mistakes' weight, and those two's products.
type sums struct {
	weight, wrong                 float64
	weights2, weightWrong, wrong2 float64
}

// add takes a cluster, or with a sign of −1 takes it away.
func (s *sums) add(sign, weight, wrong float64) {
	s.weight += sign * weight
	s.wrong += sign * wrong
	s.weights2 += sign * weight * weight
	s.weightWrong += sign * weight * wrong
	s.wrong2 += sign * wrong * wrong
}

// size is the number of plain cases in which the rate would vary as much, as in Rao and Scott (1992). Few clusters
// say little of their variance, so they count as about one case each.
func (s sums) size() float64 {
	rate := min(1, max(0, s.wrong/s.weight))
	variance := max(0, s.wrong2-2*rate*s.weightWrong+rate*rate*s.weights2) / s.weight / s.weight
	step := s.weights2 / s.weight / s.weight
	return (rate*(1-rate) + step) / (variance + step*step)
}

// sampled is a class that has weights or clusters.
type sampled struct {
	Class
	columns  []Column
	mistakes int
	// byCluster lists the entries of each cluster.
	byCluster [][]uint32
}

func newSampled(c Class, columns []Column) *sampled {
	entries, mistakes := c.entries()
	keys := make([]float64, entries)
	for i := range keys {
		keys[i] = float64(i)
		if c.Clusters != nil {
			keys[i] = float64(c.Clusters[i])
		}
	}
	sorted, _ := metrics.Sort(keys) // they are finite
	s, start := &sampled{Class: c, columns: columns, mistakes: mistakes}, 0
	for end := 1; end <= entries; end++ {
		if end == entries || sorted.Scores[end] != sorted.Scores[start] {
			s.byCluster = append(s.byCluster, sorted.Rows[start:end])
			start = end
		}
	}
	return s
}

func (s *sampled) weight(i int) float64 {
	if s.Weights == nil {
		return float64(s.casesAt(i))
	}
	return s.Weights[i]
}

func (s *sampled) divide(first, second int) []part {
	width := groupsOf(s.columns, second)
	parts := groupsOf(s.columns, first) * width
	type share struct{ weight, wrong float64 }
	type running struct {
		Tally
		// cluster is its share of the cluster at hand, and rest is how the rest's sums differ from the whole's.
		cluster      share
		inside, rest sums
		clusters     int
	}
	all := make([]running, parts)
	var whole sums
	var touched []*running
	for _, entries := range s.byCluster {
		var cluster share
		for _, i := range entries {
			r, weight := &all[s.groupAt(first, int(i))*width+s.groupAt(second, int(i))], s.weight(int(i))
			if r.cluster.weight == 0 && weight > 0 {
				touched = append(touched, r)
			}
			r.Cases += s.casesAt(int(i))
			r.cluster.weight += weight
			cluster.weight += weight
			if int(i) < s.mistakes {
				r.Mistakes += s.casesAt(int(i))
				r.cluster.wrong += weight
				cluster.wrong += weight
			}
		}
		whole.add(1, cluster.weight, cluster.wrong)
		for _, r := range touched {
			r.inside.add(1, r.cluster.weight, r.cluster.wrong)
			r.rest.add(-1, cluster.weight, cluster.wrong)
			r.rest.add(1, cluster.weight-r.cluster.weight, cluster.wrong-r.cluster.wrong)
			r.clusters++
			r.cluster = share{}
		}
		touched = touched[:0]
	}
	divided := make([]part, parts)
	for i, r := range all {
		rest := sums{
			whole.weight + r.rest.weight, whole.wrong + r.rest.wrong,
			whole.weights2 + r.rest.weights2, whole.weightWrong + r.rest.weightWrong, whole.wrong2 + r.rest.wrong2,
		}
		divided[i] = part{
			Tally:    r.Tally,
			weight:   r.inside.weight,
			wrong:    r.inside.wrong,
			size:     min(r.inside.size(), float64(r.Cases)),
			restSize: min(rest.size(), float64(s.Cases-r.Cases)),
			isTooFew: r.clusters == 0 || s.Clusters != nil && r.clusters < metrics.FewestClusters,
		}
	}
	return divided
}
