package metrics

import (
	"math"
	"slices"
)

// ScoreBand is the cases that score From or more, and less than To. The outer ends are infinite.
type ScoreBand struct {
	From, To             float64
	Positives, Negatives float64
	// MeanScore is undefined for the cases that have no score, whose band has the same infinity at both ends.
	MeanScore Value
	// Capture is the share of all positives that lie in this band or one before it.
	Capture Value
	// Lift is its positive rate over that of all cases.
	Lift Value
}

// Cases counts both classes.
func (b ScoreBand) Cases() float64 { return b.Positives + b.Negatives }

// PositiveRate is the share of its cases that are positive.
func (b ScoreBand) PositiveRate() Value { return ratio(b.Positives, b.Cases()) }

// Deciles returns the rising edges that part the cases into tenths, or into fewer parts where scores are tied.
func (r *Ranking) Deciles() (edges []float64) {
	lowest, highest := r.Range()
	opening := TiesPositive
	if r.lower {
		opening = TiesNegative
	}
	for tenths := 1.0; tenths < 10; tenths++ {
		if edge := r.ThresholdFlagging(tenths/10, opening); edge > lowest && edge <= highest {
			edges = append(edges, edge)
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// bandEnds gives the index at which each band starts. The first and the last are of the cases with no score.
func (c *class) bandEnds(edges []float64) []int {
	from, to := c.scored()
	ends := []int{0, from}
	for _, edge := range edges {
		ends = append(ends, c.search(edge, false))
	}
	return append(ends, to, len(c.scores))
}

// ScoreBands parts the cases at some rising edges, and lists the bands from the positive end. It passes over the scores once.
func (r *Ranking) ScoreBands(edges []float64) (bands []ScoreBand) {
	limits := slices.Concat([]float64{math.Inf(-1), math.Inf(-1)}, edges, []float64{math.Inf(1), math.Inf(1)})
	pos, neg := r.pos.bandEnds(edges), r.neg.bandEnds(edges)
	for i := range len(limits) - 1 {
		b := ScoreBand{From: limits[i], To: limits[i+1], MeanScore: Undefined()}
		b.Positives, b.Negatives = r.pos.weight(pos[i], pos[i+1]), r.neg.weight(neg[i], neg[i+1])
		if b.From < b.To && b.Cases() > 0 {
			b.MeanScore = Value(r.pos.partOfMean(pos[i], pos[i+1], b.Cases()) + r.neg.partOfMean(neg[i], neg[i+1], b.Cases()))
		}
		if b.From < b.To || b.Cases() > 0 {
			bands = append(bands, b)
		}
	}
	if !r.lower {
		slices.Reverse(bands)
	}
	all, caught := r.countsAt(0, 0), 0.0
	for i, b := range bands {
		caught += b.Positives
		bands[i].Capture = min(1, ratio(caught, all.Positives()))
		bands[i].Lift = ratio(float64(b.PositiveRate()), float64(all.Prevalence()))
	}
	return bands
}

func (c *class) partOfMean(from, to int, total float64) (sum float64) {
	for i := from; i < to; i++ {
		sum += c.weight(i, i+1) / total * c.scores[i]
	}
	return sum
}

// Stability is the population stability index of two rankings' scores, in the bands that some rising edges give.
// A band that only one of them has cases in counts as half a case of the other's.
func Stability(now, then *Ranking, edges []float64) Value {
	a, halfOfA := now.All().bandShares(edges)
	b, halfOfB := then.All().bandShares(edges)
	var index float64
	for i := range a {
		switch {
		case a[i] == b[i]:
			continue
		case a[i] == 0:
			a[i] = halfOfA
		case b[i] == 0:
			b[i] = halfOfB
		}
		index += (a[i] - b[i]) * math.Log(a[i]/b[i])
	}
	return Value(index)
}

func (r *Ranking) bandShares(edges []float64) (shares []float64, halfACase float64) {
	pos, neg, total := r.pos.bandEnds(edges), r.neg.bandEnds(edges), r.countsAt(0, 0).Total()
	for i := range len(pos) - 1 {
		shares = append(shares, (r.pos.weight(pos[i], pos[i+1])+r.neg.weight(neg[i], neg[i+1]))/total)
	}
	return shares, 0.5 / (r.cases(&r.pos) + r.cases(&r.neg))
}
