package metrics

import "math"

// Gap is the interval of one independent estimate less another, given an interval of each. It is Newcombe's (1998).
func Gap(a Value, aroundA Interval, b Value, aroundB Interval) Interval {
	gap := float64(a - b)
	return Interval{
		gap - math.Hypot(float64(a)-aroundA[0], aroundB[1]-float64(b)),
		gap + math.Hypot(aroundA[1]-float64(a), float64(b)-aroundB[0]),
	}
}

// Holds reports whether a value lies within the interval.
func (i Interval) Holds(value float64) bool { return i[0] <= value && value <= i[1] }

// Proportion is some hits among plain cases. Neither need be whole, so it can stand for cases with weights or clusters.
type Proportion struct{ Cases, Hits float64 }

// Rate is the share of the cases that are hits.
func (p Proportion) Rate() float64 { return p.Hits / p.Cases }

// Proportion gives the plain cases that would tell as much of a rate. They are none if that cannot be told.
func (c Cells) Proportion(hits, trials func(Counts) float64) Proportion {
	if c.isPlain {
		return Proportion{trials(c.Counts), hits(c.Counts)}
	}
	rate := func(c Counts) Value { return ratio(hits(c), trials(c)) }
	cases := c.effectiveCases(rate, Confidence{})
	if !c.isClustered { // a few heavy cases tell little, even of their own variance
		cases = min(cases, c.Units(trials))
	}
	if !(cases > 0) {
		return Proportion{}
	}
	return Proportion{cases, cases * float64(rate(c.Counts))}
}

// Units is Kish's (1965) size of a sum of cells: how many cases, or clusters, of equal weight would tell as much.
func (c Cells) Units(sum func(Counts) float64) float64 {
	var used cellVector
	for cell := range used {
		var alone cellVector
		alone[cell] = 1
		used[cell] = sum(alone.counts())
	}
	total := sum(c.Counts)
	if c.isPlain || total == 0 {
		return total
	}
	return total / c.products.between(used, used) * total
}

// Plus pools the cells of other cases.
func (c Cells) Plus(other Cells) Cells {
	counts := c.vector()
	for a, count := range other.vector() {
		counts[a] += count
		for b := range c.products {
			c.products[a][b] += other.products[a][b]
		}
	}
	c.Counts = counts.counts()
	return c
}

// RatioInterval is that of its rate over another's, as in Katz and others (1978). It is nil if either has no hit.
func (p Proportion) RatioInterval(other Proportion, level Confidence) *Interval {
	return level.ofRatio(ratio(p.Rate(), other.Rate()), 1/p.Hits-1/p.Cases+1/other.Hits-1/other.Cases)
}

// LargestGapP tests the gap between the highest and the lowest rate of some groups. It is Fisher's two-sided
// p-value, times the number of pairs that might have been the furthest apart.
func LargestGapP(highest, lowest Proportion, groups int) Value {
	return Value(min(1, float64(groups*(groups-1))*math.Exp(highest.LogPAbove(lowest))))
}

// LogPAbove is the logarithm of Fisher's exact one-sided p-value: the chance that as many cases, drawn at random
// from both, hold this many hits or more. Logarithms keep overwhelming evidence in order. A rate that is no higher gets p = 1.
func (p Proportion) LogPAbove(rest Proportion) float64 {
	if !(p.Rate() > rest.Rate()) {
		return 0
	}
	hits, all := p.Hits+rest.Hits, p.Cases+rest.Cases
	others := all - hits
	first := logChoose(hits, p.Hits) + logChoose(others, p.Cases-p.Hits) - logChoose(all, p.Cases)
	sum := 1.0
	for k, term := p.Hits, 1.0; term > 1e-17*sum; k++ {
		term *= max(0, hits-k) * max(0, p.Cases-k) / ((k + 1) * (others - p.Cases + k + 1))
		sum += term
	}
	return min(0, first+math.Log(sum))
}

func logChoose(n, k float64) float64 {
	logFactorial := func(n float64) float64 {
		log, _ := math.Lgamma(n + 1)
		return log
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
