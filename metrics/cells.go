package metrics

import (
	"math"
	"slices"
)

// Cells is a confusion matrix, with what its design says of how its cells would vary between samples.
type Cells struct {
	Counts
	// known is the part of the products that is no variance, since the weights were estimated in [Strata].
	products, known cellProducts
	// isPlain means that the cases are independent and weigh the same, and tooFew that there are too few clusters.
	isPlain, tooFew bool
	// These say why they are not.
	isClustered, isWeighted bool
}

// cellVector has TP, FP, FN and TN. A cell's index with its low bit flipped is the cell of the other class,
// and with its high bit flipped, the cell across the threshold.
type cellVector [4]float64

func (c Counts) vector() cellVector { return cellVector{c.TP, c.FP, c.FN, c.TN} }

func (v cellVector) counts() Counts { return Counts{v[0], v[1], v[2], v[3]} }

func (v cellVector) dot(other cellVector) (sum float64) {
	for cell := range v {
		sum += v[cell] * other[cell]
	}
	return sum
}

func cellOf(class uint8, isFlagged bool) int {
	if isFlagged {
		return int(1 - class)
	}
	return int(3 - class)
}

// cellProducts sums, over the cases or the clusters, the weight in each cell times that in each other.
type cellProducts [4]cellVector

func (p *cellProducts) add(cluster cellVector) {
	for a := range p {
		for b := range p {
			p[a][b] += cluster[a] * cluster[b]
		}
	}
}

// between is the sum of the products of two weighted sums of the cells.
func (p *cellProducts) between(a, b cellVector) (sum float64) {
	for cell := range p {
		sum += a[cell] * p[cell].dot(b)
	}
	return sum
}

// Plain takes the counts to be of independent cases that weigh the same.
func (c Counts) Plain() Cells {
	cells := Cells{Counts: c, isPlain: true}
	for cell, count := range c.vector() {
		cells.products[cell][cell] = count
	}
	return cells
}

// IsPlain reports whether the cases are independent and weigh the same.
func (c Cells) IsPlain() bool { return c.isPlain }

// HasIntervals is false if there are too few clusters.
func (c Cells) HasIntervals() bool { return !c.tooFew && c.products != cellProducts{} }

// typical returns how much of each cell one case or cluster tends to hold. For an empty cell it goes by its
// neighbours, since weights mostly follow either the class or the score.
func (c Cells) typical() (weights cellVector) {
	counts := c.vector()
	for cell, count := range counts {
		if count > 0 {
			weights[cell] = min(count, c.products[cell][cell]/count)
		}
	}
	seen := weights
	heaviest := slices.Max(seen[:])
	for cell := range weights {
		guess := seen[cell^1] / seen[cell^3] * seen[cell^2]
		switch {
		case seen[cell] > 0:
		case !c.isWeighted && min(seen[cell^1], seen[cell^2]) > 0: // a cluster has few of a rare class, and few flags
			weights[cell] = min(seen[cell^1], seen[cell^2])
		case guess > 0:
			weights[cell] = min(guess, heaviest)
		case seen[cell^2] > 0:
			weights[cell] = seen[cell^2]
		default:
			weights[cell] = heaviest
		}
	}
	return weights
}

// unseen is how much heavier than a cell's own cases its neighbours say that one could be. A sample that keeps
// few low scores may hold none of their positives, but its negatives show what such a case would weigh.
// The size of a cluster says nothing of that.
func (c Cells) unseen(typical cellVector) (excess cellVector) {
	if counts := c.vector(); c.isClustered || slices.Contains(counts[:], 0) {
		return excess
	}
	for cell, own := range typical {
		beside := typical[cell^1]
		excess[cell] = max(0, min(beside, beside/typical[cell^3]*typical[cell^2])-own)
	}
	return excess
}

// smoothed adds half a typical case to each cell, so that one that happens to be empty still has a variance.
// It also adds one case of the weight that is unseen.
func (c Cells) smoothed() Cells {
	counts, typical := c.vector(), c.typical()
	for cell, unseen := range c.unseen(typical) {
		counts[cell] += typical[cell]/2 + unseen
		c.products[cell][cell] += typical[cell]*typical[cell]/2 + unseen*unseen
	}
	c.Counts = counts.counts()
	return c
}

// gradient differentiates a metric by each cell that is not empty.
func (c Cells) gradient(metric func(Counts) Value) (slopes cellVector) {
	const nudge = 1e-5
	for cell, count := range c.vector() {
		if count > 0 {
			more, less := c.vector(), c.vector()
			more[cell] *= 1 + nudge
			less[cell] *= 1 - nudge
			slopes[cell] = float64(metric(more.counts())-metric(less.counts())) / (2 * nudge * count)
		}
	}
	return slopes
}

// Slopes gives the influence on a metric of a case in each cell, and the step of an [Influence].
func (c Cells) Slopes(metric func(Counts) Value) (slopes Counts, step float64) {
	smoothed, typical := c.smoothed().gradient(metric), c.typical()
	for cell, unseen := range c.unseen(typical) {
		step = max(step, math.Abs(smoothed[cell])*(typical[cell]+unseen))
	}
	return c.gradient(metric).counts(), step
}

// estimate applies the delta method. It also returns the cells that the metric depends on, as ones and zeros.
func (c Cells) estimate(metric func(Counts) Value) (e Estimate, used cellVector) {
	slopes := c.gradient(metric)
	for cell, slope := range slopes {
		if slope != 0 {
			used[cell] = 1
		}
	}
	total := used.dot(c.vector())
	units := total / c.products.between(used, used) * total
	variance := max(0, c.products.between(slopes, slopes)-c.known.between(slopes, slopes))
	if !c.isPlain {
		variance *= bessel(units)
	}
	return Estimate{Value: metric(c.Counts), StandardError: Value(math.Sqrt(variance)), freedom: max(1, units-1), isNormal: c.isPlain}, used
}

// Estimate gives any metric its standard error.
func (c Cells) Estimate(metric func(Counts) Value) Estimate {
	if !c.HasIntervals() {
		return Bare(metric(c.Counts))
	}
	e, _ := c.estimate(metric)
	return e
}

// share returns the interval of any metric that lies between 0 and 1, or nil if it has none. It is that of a
// plain rate, in the number of cases at which one would vary as much.
//
// A metric that mixes several rates may be biased by the smallest, so its interval also holds that about the smoothed value.
func (c Cells) share(metric func(Counts) Value, level Confidence, mixesRates bool) *Interval {
	cases := c.effectiveCases(metric, level)
	if cases == 0 {
		return nil
	}
	interval := level.Rate(float64(metric(c.Counts))*cases, cases)
	if mixesRates {
		other := level.Rate(float64(metric(c.smoothed().Counts))*cases, cases)
		interval = &Interval{min(interval[0], other[0]), max(interval[1], other[1])}
	}
	return interval
}

// effectiveCases is 0 if that cannot be told.
func (c Cells) effectiveCases(metric func(Counts) Value, level Confidence) float64 {
	if !c.HasIntervals() || !metric(c.Counts).Defined() {
		return 0
	}
	c.Counts = c.orZero()
	smoothed := c.smoothed()
	e, used := smoothed.estimate(metric)
	cases := float64(e.Value*(1-e.Value)) / e.variance()
	cases *= used.dot(c.vector()) / used.dot(smoothed.vector())
	if !(cases > 0) || math.IsInf(cases, 1) { // the cells differ by more than a float can tell
		return 0
	}
	return cases * e.discount(level)
}

// Rate is the interval of the share that some hits are of some trials. Plain cases need no approximation.
func (c Cells) Rate(hits, trials func(Counts) float64, level Confidence) *Interval {
	if c.isPlain {
		return level.Rate(hits(c.Counts), trials(c.Counts))
	}
	return c.share(func(c Counts) Value { return ratio(hits(c), trials(c)) }, level, false)
}

// Interval returns a metric's interval, or nil if it has none.
func (c Cells) Interval(d Definition, beta float64, level Confidence) *Interval {
	metric := func(c Counts) Value { return d.Of(c, beta) }
	switch {
	case d.Method == "" || !c.HasIntervals() || !metric(c.Counts).Defined():
		return nil
	case c.isPlain && d.Interval != nil:
		return d.Interval(c.Counts, level)
	case d.Method == ForRates:
		return c.share(metric, level, false)
	case d.Method == Simel || d.Method == Woolf:
		return c.ofRatio(metric, level)
	}
	level.Exact = false
	if d.Method == ForShares {
		return c.share(metric, level, true)
	}
	halved := c.share(func(c Counts) Value { return (1 + metric(c)) / 2 }, level, true)
	if halved == nil {
		return nil
	}
	return &Interval{2*halved[0] - 1, 2*halved[1] - 1}
}

// ofRatio is symmetric about the ratio's logarithm.
func (c Cells) ofRatio(metric func(Counts) Value, level Confidence) *Interval {
	value := metric(c.Counts)
	if !(value > 0) {
		return nil
	}
	e, _ := c.estimate(metric)
	factor := math.Exp(e.quantile(level) * float64(e.StandardError/value))
	if !(factor < math.MaxFloat32) {
		return nil
	}
	return &Interval{float64(value) / factor, float64(value) * factor}
}
