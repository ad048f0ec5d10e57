package metrics

// runningProducts lets a ranking with weights or clusters give its [Cells] at any threshold without a pass.
//
// As the threshold falls past a case, only its own cluster changes, so the sums of products change by a few terms.
// Those sums are kept at every stride-th case, and the rest are added when they are needed.
type runningProducts struct {
	// totals has each cluster's weight in each class. It is nil without clusters, and so is ahead.
	totals [][2]float64
	// ahead has, for each sorted case of each class, its cluster's weight in each class that ranks higher.
	ahead [2][][2]float64
	kept  [2][]productSums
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

// survey counts a ranking's units, and keeps its running products unless its cases are plain.
func (r *Ranking) survey(clusters int) {
	if clusters == 0 && !r.Weighted() {
		positives, negatives := r.Totals()
		r.census = plainCensus(negatives, positives)
		return
	}
	r.census = census{clusters: clusters}
	r.products = &runningProducts{}
	if clusters > 0 {
		r.findAhead()
	}
	for _, cluster := range r.products.totals {
		r.add(cluster)
	}
	for which, c := range r.classes() {
		r.products.keep(which, c)
		for i := 0; clusters == 0 && i < len(c.scores); i++ {
			var alone [2]float64
			alone[which] = c.weight(i, i+1)
			r.add(alone)
		}
	}
}

// findAhead merges the two classes from the highest score down.
func (r *Ranking) findAhead() {
	p, pos, neg := r.products, &r.pos, &r.neg
	p.totals = make([][2]float64, r.clusters)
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
			soFar[at] = p.totals[c.cluster]
			p.totals[c.cluster][c.class&1] += c.amount
		}
		for at, c := range merged[:n] {
			next[c.class&1]--
			p.ahead[c.class&1][next[c.class&1]] = soFar[at]
		}
	}
}

// sumCases sums up to a stride of one class's cases, from index from up to index to.
func (p *runningProducts) sumCases(which int, c *class, from, to int) (sums productSums) {
	if p.totals == nil {
		for i := from; i < to; i++ {
			sums.square += c.weight(i, i+1) * c.weight(i, i+1)
		}
		sums.withTotal[which] = sums.square
		return sums
	}
	var totals [stride][2]float64
	for at, cluster := range c.clusters[from:to] {
		totals[at] = p.totals[cluster]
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

// Cells is [Ranking.Counts] with what is needed for intervals. It too takes logarithmic time.
func (r *Ranking) Cells(threshold float64, ties Ties) Cells {
	i, j := r.cutAt(threshold, ties)
	counts := r.countsAt(i, j)
	if r.isPlain {
		return counts.Plain()
	}
	pos, neg, all := r.products.from(positive, &r.pos, i), r.products.from(negative, &r.neg, j), r.squares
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
	cells, sizes := Cells{Counts: counts, tooFew: r.clusters > 0 && !r.isEnough()}, counts.vector()
	for a := range makeUp {
		for b := range makeUp {
			if sizes[a] > 0 && sizes[b] > 0 { // or subtracting would leave only rounding
				cells.products[a][b] = max(0, known.between(makeUp[a], makeUp[b]))
			}
		}
	}
	return cells
}
