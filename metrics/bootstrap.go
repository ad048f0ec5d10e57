package metrics

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Replicate is one round of a bootstrap.
type Replicate struct {
	Threshold float64
	InBag     Counts // on the resample that chose the threshold
	OutOfBag  Counts // on the cases that the resample left out
}

// Bootstrap shows how much a chosen threshold owes to luck. Each round draws
// each class again with replacement, or whole clusters if there are any. It finds the goal's
// threshold there, and tries it on the cases not drawn. A round that lacks a class or cannot reach
// the target gives no replicate. The same seed gives the same result.
//
// A goal that must be sure is taken as the stricter target that this comes to.
//
// It calls progress, unless nil, after each round. Counts are drawn in time that follows the rows, not the cases.
func (r *Ranking) Bootstrap(ctx context.Context, g Goal, ties Ties, rounds int, seed uint64, progress func(done int)) ([]Replicate, error) {
	if g.Sure > 0 {
		g = r.asFitted(g)
	}
	g = r.asShare(g)
	const fewCases, casesInARow = 10_000, 4
	byRow := r.counted && r.clusters == 0
	if rows := len(r.pos.scores) + len(r.neg.scores); byRow && r.allUnits <= float64(fewCases+casesInARow*rows) {
		byRow = false // as quick, and the same seed then gives what the cases' own rows give
		r = &Ranking{pos: r.pos.repeated(), neg: r.neg.repeated(), lower: r.lower}
	}
	random := rand.NewPCG(seed, 0)
	pos, neg := newResampler(&r.pos), newResampler(&r.neg)
	drawClusters := r.clusterDraws(random)
	var replicates []Replicate
	for round := range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clusters := drawClusters()
		in, out := Ranking{lower: r.lower}, Ranking{lower: r.lower}
		if byRow {
			in.pos, out.pos = drawCounted(random, &r.pos)
			in.neg, out.neg = drawCounted(random, &r.neg)
		} else {
			in.pos, out.pos = pos.draw(random, clusters)
			if g.Aim == BestValue && r.pos.amounts != nil {
				in.pos.amounts, _ = pos.weighted(r.pos.amounts)
			}
			in.neg, out.neg = neg.draw(random, clusters)
		}
		cut, err := in.Find(g)
		if err != nil && !errors.Is(err, ErrUnreachable) {
			return nil, err
		}
		lostClass := len(in.pos.scores) == 0 && len(r.pos.scores) > 0 || len(in.neg.scores) == 0 && len(r.neg.scores) > 0
		if err == nil && !lostClass {
			threshold := in.Threshold(cut, ties)
			replicates = append(replicates, Replicate{threshold, cut.Counts, out.Counts(threshold, ties)})
		}
		if progress != nil {
			progress(round + 1)
		}
	}
	return replicates, nil
}

func randomBelow(random *rand.PCG, n int) uint64 {
	i, _ := bits.Mul64(random.Uint64(), uint64(n))
	return i
}

// clusterDraws returns a function that says how often each cluster is drawn in a new round. That gives nil without clusters.
func (r *Ranking) clusterDraws(random *rand.PCG) func() []uint32 {
	if r.clusters == 0 {
		return func() []uint32 { return nil }
	}
	var present []int
	totals := r.products.totals
	for cluster := range r.clusters {
		if totals[negative][cluster]+totals[positive][cluster] > 0 {
			present = append(present, cluster)
		}
	}
	drawn := make([]uint32, r.clusters)
	return func() []uint32 {
		clear(drawn)
		for range present {
			drawn[present[randomBelow(random, len(present))]]++
		}
		return drawn
	}
}

// resampler draws from sorted scores by counting, so no round has to sort.
type resampler struct {
	from    *class
	in, out []float64
	drawn   []uint32
}

func newResampler(from *class) *resampler {
	return &resampler{from: from, in: make([]float64, 0, len(from.scores)), drawn: make([]uint32, len(from.scores))}
}

// draw takes each case as often as its cluster was drawn, or if clusters is nil draws the cases themselves.
func (s *resampler) draw(random *rand.PCG, clusters []uint32) (in, out class) {
	clear(s.drawn)
	for i := range s.drawn {
		if clusters != nil {
			s.drawn[i] = clusters[s.from.clusters[i]]
		} else {
			s.drawn[randomBelow(random, len(s.drawn))]++
		}
	}
	s.in, s.out = s.in[:0], s.out[:0]
	for i, times := range s.drawn {
		if times == 0 {
			s.out = append(s.out, s.from.scores[i])
		}
		for range times {
			s.in = append(s.in, s.from.scores[i])
		}
	}
	if s.from.below == nil {
		return class{scores: s.in}, class{scores: s.out}
	}
	weightedIn, weightedOut := s.weighted(s.from)
	return *weightedIn, *weightedOut
}

// weighted gives the cases of the last draw, and those that it left out, their weights in a class.
func (s *resampler) weighted(all *class) (in, out *class) {
	inWeights, outWeights := make([]float64, 0, len(s.in)), make([]float64, 0, len(s.out))
	for i, times := range s.drawn {
		if times == 0 {
			outWeights = append(outWeights, all.weight(i, i+1))
		}
		for range times {
			inWeights = append(inWeights, all.weight(i, i+1))
		}
	}
	return weigh(s.in, inWeights), weigh(s.out, outWeights)
}

// Spread describes a statistic over a bootstrap's replicates.
type Spread struct {
	Mean   Value `json:"mean"`
	Median Value `json:"median"`
	Low    Value `json:"low"`  // the 2.5th percentile, at the usual level
	High   Value `json:"high"` // the 97.5th
}

// SpreadOf summarises a statistic over the replicates for which it is defined.
// Its percentiles are values that occurred, never interpolated ones.
func SpreadOf(replicates []Replicate, statistic func(Replicate) Value) Spread {
	return Confidence{}.Spread(replicates, statistic)
}

// Spread is [SpreadOf] at any level.
func (c Confidence) Spread(replicates []Replicate, statistic func(Replicate) Value) Spread {
	tail := math.Round(c.tail()*1e12) / 1e12 // or 1 − 0.95 would be just over 0.05, and take the next value
	var values []float64
	for _, replicate := range replicates {
		if v := statistic(replicate); v.Defined() {
			values = append(values, float64(v))
		}
	}
	if len(values) == 0 {
		return Spread{Undefined(), Undefined(), Undefined(), Undefined()}
	}
	slices.Sort(values)
	var mean float64
	for _, v := range values {
		mean += v / float64(len(values))
	}
	percentile := func(p float64) Value { return Value(stat.Quantile(p, stat.Empirical, values, nil)) }
	return Spread{Value(mean), percentile(0.5), percentile(tail), percentile(1 - tail)}
}
