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

func (s *productSums) add(class int, weight float64, ahead, totals [2]float64) {
	s.square += weight * (2*ahead[class] + weight)
	s.across += weight * ahead[1-class]
	s.withTotal[negative] += weight * totals[negative]
	s.withTotal[positive] += weight * totals[positive]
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
	inParallel(2, func(which int) { r.products.keep(which, r.classes()[which]) })
	for _, cluster := range r.products.totals {
		r.census.add(cluster)
	}
	for which, c := range r.classes() {
		for i := 0; clusters == 0 && i < len(c.scores); i++ {
			_, alone := r.products.of(which, c, i)
			r.census.add(alone)
		}
	}
}

// findAhead merges the two classes from the highest score down.
func (r *Ranking) findAhead() {
	p, pos, neg := r.products, &r.pos, &r.neg
	p.totals = make([][2]float64, r.clusters)
	p.ahead = [2][][2]float64{make([][2]float64, len(neg.scores)), make([][2]float64, len(pos.scores))}
	i, j := len(pos.scores)-1, len(neg.scores)-1
	for i >= 0 || j >= 0 {
		for ; j >= 0 && (i < 0 || neg.scores[j] >= pos.scores[i]); j-- {
			soFar := &p.totals[neg.clusters[j]]
			p.ahead[negative][j] = *soFar
			soFar[negative] += neg.weight(j, j+1)
		}
		if i >= 0 {
			soFar := &p.totals[pos.clusters[i]]
			p.ahead[positive][i] = *soFar
			soFar[positive] += pos.weight(i, i+1)
			i--
		}
	}
}

// of returns what ranks ahead of a case in its cluster, and that cluster's totals.
func (p *runningProducts) of(which int, c *class, i int) (ahead, totals [2]float64) {
	if p.totals == nil {
		totals[which] = c.weight(i, i+1)
		return ahead, totals
	}
	return p.ahead[which][i], p.totals[c.clusters[i]]
}

// addCases adds the cases from index from up to index to.
func (p *runningProducts) addCases(sums productSums, which int, c *class, from, to int) productSums {
	for i := from; i < to; i++ {
		ahead, totals := p.of(which, c, i)
		sums.add(which, c.weight(i, i+1), ahead, totals)
	}
	return sums
}

func (p *runningProducts) keep(which int, c *class) {
	kept := make([]productSums, 1, 1+len(c.scores)/stride)
	for to := len(c.scores); to >= stride; to -= stride {
		kept = append(kept, p.addCases(kept[len(kept)-1], which, c, to-stride, to))
	}
	p.kept[which] = kept
}

// from sums a class's cases from an index on.
func (p *runningProducts) from(which int, c *class, i int) productSums {
	strides := (len(c.scores) - i) / stride
	return p.addCases(p.kept[which][strides], which, c, i, len(c.scores)-strides*stride)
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
