package metrics

import (
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
)

// runningProducts lets a ranking with weights or clusters give its [Cells] at any threshold without a pass.
//
// As the threshold falls past a case, only its own cluster changes, so the sums of products change by a few terms.
// Those sums are kept at every stride-th case, and the rest are added when they are needed.
type runningProducts struct {
	// totals has each cluster's weight in each class. It is empty without clusters, and so is ahead.
	totals [2][]float64
	// ahead has, for each sorted case of each class, its cluster's weight in each class that ranks higher.
	ahead [2][][2]float64
	kept  [2][]productSums

	prepare sync.Once
	// passesLeft counts the thresholds that may yet be answered by a pass, before the sums are kept.
	passesLeft atomic.Int64
}

const stride = 64

// productSums sums, over the clusters, one class's weight above a threshold times: itself; the other class's
// that came before it; and each class's total.
type productSums struct {
	square, across float64
	withTotal      [2]float64
}

func (s productSums) plus(other productSums) productSums {
	withTotal := [2]float64{s.withTotal[0] + other.withTotal[0], s.withTotal[1] + other.withTotal[1]}
	return productSums{s.square + other.square, s.across + other.across, withTotal}
}

// survey counts a ranking's units.
func (r *Ranking) survey(clusters int) {
	if clusters == 0 && !r.Weighted() {
		positives, negatives := r.Totals()
		r.census = plainCensus(negatives, positives)
		return
	}
	r.census = census{clusters: clusters}
	r.products = &runningProducts{}
	if clusters == 0 {
		for which, c := range r.classes() {
			for i := range c.scores {
				var alone [2]float64
				alone[which] = c.weight(i, i+1)
				r.add(alone)
			}
		}
		return
	}
	const passesInPreparing = 4
	r.products.passesLeft.Store(passesInPreparing)
	totals := r.clustersFrom(0, 0)
	for cluster := range clusters {
		r.add([2]float64{totals[negative][cluster], totals[positive][cluster]})
	}
	r.products.totals = totals
}

// clustersFrom sums each cluster's positives from index i on, and its negatives from index j on.
func (r *Ranking) clustersFrom(i, j int) (sums [2][]float64) {
	from := [2]int{negative: j, positive: i}
	for which, c := range r.classes() {
		ends := [3]int{from[which], (from[which] + len(c.scores)) / 2, len(c.scores)}
		var halves [2][]float64
		inParallel(len(halves), func(half int) {
			own := r.newSums()
			for at := ends[half]; at < ends[half+1]; at++ {
				own[c.clusters[at]] += c.weight(at, at+1)
			}
			halves[half] = own
		})
		floats.Add(halves[0], halves[1])
		sums[which] = halves[0]
	}
	return sums
}

// Prepare makes [Ranking.Cells] take logarithmic time from now on. Otherwise, with clusters, the first few
// thresholds take a pass each, which together cost less than this does.
func (r *Ranking) Prepare() {
	if r.isPlain {
		return
	}
	r.products.prepare.Do(func() {
		r.products.passesLeft.Store(0)
		if r.clusters > 0 {
			r.findAhead()
		}
		for which, c := range r.classes() {
			r.products.keep(which, c)
		}
	})
}

// sumsFrom has the sums of the positives from index i on, and of the negatives from index j on.
func (r *Ranking) sumsFrom(i, j int) (pos, neg productSums) {
	p := r.products
	if p.passesLeft.Load() <= 0 || p.passesLeft.Add(-1) < 0 {
		r.Prepare()
		return p.from(positive, &r.pos, i), p.from(negative, &r.neg, j)
	}
	above := r.clustersFrom(i, j)
	for cluster := range r.clusters {
		a, b := above[positive][cluster], above[negative][cluster]
		allB, allA := p.totals[negative][cluster], p.totals[positive][cluster]
		pos = pos.plus(productSums{a * a, a * b, [2]float64{a * allB, a * allA}})
		neg = neg.plus(productSums{b * b, 0, [2]float64{b * allB, b * allA}})
	}
	return pos, neg
}

// findAhead merges the two classes from the highest score down.
func (r *Ranking) findAhead() {
	p, pos, neg := r.products, &r.pos, &r.neg
	running := make([][2]float64, r.clusters)
	p.ahead = [2][][2]float64{make([][2]float64, len(neg.scores)), make([][2]float64, len(pos.scores))}
	var merged [atOnce]contribution
	var soFar [atOnce][2]float64
	i, j := len(pos.scores), len(neg.scores)
	for i+j > 0 {
		n, next := min(atOnce, i+j), [2]int{j, i}
		for at := range n {
			if j > 0 && (i == 0 || neg.scores[j-1] >= pos.scores[i-1]) {
				j--
				merged[at] = contribution{neg.clusters[j], negative, neg.weight(j, j+1)}
			} else {
				i--
				merged[at] = contribution{pos.clusters[i], positive, pos.weight(i, i+1)}
			}
		}
		for at, c := range merged[:n] {
			soFar[at] = running[c.cluster]
			running[c.cluster][c.class&1] += c.amount
		}
		for at, c := range merged[:n] {
			next[c.class&1]--
			p.ahead[c.class&1][next[c.class&1]] = soFar[at]
		}
	}
}

// sumCases sums up to a stride of one class's cases, from index from up to index to.
func (p *runningProducts) sumCases(which int, c *class, from, to int) (sums productSums) {
	if c.clusters == nil {
		for i := from; i < to; i++ {
			sums.square += c.weight(i, i+1) * c.weight(i, i+1)
		}
		sums.withTotal[which] = sums.square
		return sums
	}
	var totals [stride][2]float64
	for at, cluster := range c.clusters[from:to] {
		totals[at] = [2]float64{p.totals[negative][cluster], p.totals[positive][cluster]}
	}
	for at, ahead := range p.ahead[which][from:to] {
		weight := c.weight(from+at, from+at+1)
		sums.square += weight * (2*ahead[which] + weight)
		sums.across += weight * ahead[1-which]
		sums.withTotal[negative] += weight * totals[at][negative]
		sums.withTotal[positive] += weight * totals[at][positive]
	}
	return sums
}

func (p *runningProducts) keep(which int, c *class) {
	n, workers := len(c.scores), workersFor(len(c.scores))
	kept := make([]productSums, 1+n/stride)
	inParallel(workers, func(worker int) {
		for k := n / stride * worker / workers; k < n/stride*(worker+1)/workers; k++ {
			kept[k+1] = p.sumCases(which, c, n-(k+1)*stride, n-k*stride)
		}
	})
	for k := 1; k < len(kept); k++ {
		kept[k] = kept[k].plus(kept[k-1])
	}
	p.kept[which] = kept
}

// from sums a class's cases from an index on.
func (p *runningProducts) from(which int, c *class, i int) productSums {
	strides := (len(c.scores) - i) / stride
	return p.kept[which][strides].plus(p.sumCases(which, c, i, len(c.scores)-strides*stride))
}

// Cells is [Ranking.Counts] with what is needed for intervals. See [Ranking.Prepare] for its cost.
func (r *Ranking) Cells(threshold float64, ties Ties) Cells {
	i, j := r.cutAt(threshold, ties)
	cells := r.cellsAt(i, j)
	cells.known = r.knownProducts(threshold, ties)
	cells.Counts = r.withUnknown(cells.Counts, threshold, ties)
	return cells
}

func (r *Ranking) cellsAt(i, j int) Cells {
	counts := r.countsAt(i, j)
	if r.isPlain {
		return counts.Plain()
	}
	pos, neg := r.sumsFrom(i, j)
	all := r.squares
	across := pos.across + neg.across
	// These are the products of the positives above, the negatives above, all positives and all negatives.
	known := cellProducts{
		{pos.square, across, pos.withTotal[positive], pos.withTotal[negative]},
		{across, neg.square, neg.withTotal[positive], neg.withTotal[negative]},
		{pos.withTotal[positive], neg.withTotal[positive], all.within[positive], all.across},
		{pos.withTotal[negative], neg.withTotal[negative], all.across, all.within[negative]},
	}
	positivesAbove, negativesAbove := cellVector{1, 0, 0, 0}, cellVector{0, 1, 0, 0}
	positivesBelow, negativesBelow := cellVector{-1, 0, 1, 0}, cellVector{0, -1, 0, 1}
	makeUp := [4]cellVector{positivesAbove, negativesAbove, positivesBelow, negativesBelow}
	if r.lower {
		makeUp = [4]cellVector{positivesBelow, negativesBelow, positivesAbove, negativesAbove}
	}
	cells, sizes := r.emptyCells(r.Weighted()), counts.vector()
	cells.Counts = counts
	for a := range makeUp {
		for b := range makeUp {
			if sizes[a] > 0 && sizes[b] > 0 { // or subtracting would leave only rounding
				cells.products[a][b] = max(0, known.between(makeUp[a], makeUp[b]))
			}
		}
	}
	return cells
}
