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

// MostResampled limits the cases of a counted ranking that a bootstrap takes.
const MostResampled = 5_000_000

// Bootstrap shows how much a chosen threshold owes to luck. Each round draws
// each class again with replacement, finds the goal's threshold there, and
// tries it on the cases not drawn. A round that cannot reach the target gives
// no replicate. The same seed gives the same result.
//
// It calls progress, unless nil, after each round. Weighted rankings are refused,
// since a weight may or may not be a number of cases. A counted one is written
// out case by case, and is refused beyond [MostResampled] cases.
func (r *Ranking) Bootstrap(ctx context.Context, g Goal, ties Ties, rounds int, seed uint64, progress func(done int)) ([]Replicate, error) {
	if r.Weighted() {
		return nil, errors.New("metrics: a weighted ranking cannot be resampled")
	}
	if p, n := r.Totals(); r.counted && p+n > MostResampled {
		return nil, errors.New("metrics: too many counted cases to resample")
	}
	r = &Ranking{pos: r.pos.repeated(), neg: r.neg.repeated(), lower: r.lower}
	random := rand.NewPCG(seed, 0)
	pos, neg := newResampler(r.pos.scores), newResampler(r.neg.scores)
	var replicates []Replicate
	for round := range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		in, out := Ranking{lower: r.lower}, Ranking{lower: r.lower}
		in.pos, out.pos = pos.draw(random)
		if g.Aim == BestValue && r.pos.amounts != nil {
			in.pos.amounts = pos.amountsDrawn(r.pos.amounts)
		}
		in.neg, out.neg = neg.draw(random)
		cut, err := in.Find(g)
		if err == nil {
			threshold := in.Threshold(cut, ties)
			replicates = append(replicates, Replicate{threshold, cut.Counts, out.Counts(threshold, ties)})
		} else if !errors.Is(err, ErrUnreachable) {
			return nil, err
		}
		if progress != nil {
			progress(round + 1)
		}
	}
	return replicates, nil
}

// resampler draws from sorted scores by counting, so no round has to sort.
type resampler struct {
	scores, in, out []float64
	drawn           []uint32
}

func newResampler(scores []float64) *resampler {
	return &resampler{scores: scores, in: make([]float64, 0, len(scores)), drawn: make([]uint32, len(scores))}
}

func (s *resampler) draw(random *rand.PCG) (in, out class) {
	clear(s.drawn)
	for range s.scores {
		i, _ := bits.Mul64(random.Uint64(), uint64(len(s.scores)))
		s.drawn[i]++
	}
	s.in, s.out = s.in[:0], s.out[:0]
	for i, times := range s.drawn {
		if times == 0 {
			s.out = append(s.out, s.scores[i])
		}
		for range times {
			s.in = append(s.in, s.scores[i])
		}
	}
	return class{scores: s.in}, class{scores: s.out}
}

// amountsDrawn gives the last draw its cases' amounts.
func (s *resampler) amountsDrawn(all *class) *class {
	amounts := make([]float64, 0, len(s.in))
	for i, times := range s.drawn {
		for range times {
			amounts = append(amounts, all.weight(i, i+1))
		}
	}
	return weigh(s.in, amounts)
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
