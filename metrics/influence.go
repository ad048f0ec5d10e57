package metrics

import "slices"

// eachStretch gives the influence of the cases on the two areas. It visits each stretch of one class's sorted scores
// over which that stays the same, starting from the end that looks least positive.
//
// It returns about how much too high average precision is. A sample tends to lack the rare negatives that rank
// among the first positives, which in simulations costs as much as up to a third of one at the very top.
func (r *Ranking) eachStretch(s Summary, corners []place, visit func(class, from, to int, onAUC, onPrecision float64)) (bias float64) {
	p, n := r.Totals()
	perPositive, perNegative := 1/p, 1/n
	auc, averagePrecision := float64(s.AUC), float64(s.AveragePrecision)
	// A case adds to the precision, or takes from it, at each positive that it ranks with or above.
	var gain, loss float64
	lackingShare := (1 - averagePrecision) / 3
	var clusterWeight float64
	if r.clusters > 0 {
		clusterWeight = n / r.effective(negative)
	}
	// Each step goes from a cut that flags more to the one before it, and leaves some cases behind.
	end := corners[len(corners)-1]
	more := r.countsAt(int(end.i), int(end.j))
	for _, corner := range slices.Backward(corners[:len(corners)-1]) {
		fewer := r.countsAt(int(corner.i), int(corner.j))
		positives, negatives := more.TP-fewer.TP, more.FP-fewer.FP
		if corner.i != end.i {
			perFlag := 1 / more.Flagged()
			precision := more.TP * perFlag
			gain += positives * perFlag * (1 - precision)
			// Leaving a negative out, as a jackknife would, does far more than its derivative says where few are flagged.
			one := r.typicalNegative(more.FP, int(end.j))
			withoutOne := more.Flagged()
			if more.FP > 0 {
				withoutOne = more.TP + (more.FP - one)
			}
			loss += positives * precision / withoutOne
			if clusterWeight > one {
				one = clusterWeight
			}
			lacking := one * lackingShare
			bias += positives * perPositive * precision * lacking / (more.Flagged() + lacking)
			onAUC, onPrecision := (more.TN+negatives/2)*perNegative-auc, precision-averagePrecision+gain
			visit(positive, int(min(corner.i, end.i)), int(max(corner.i, end.i)), onAUC*perPositive, onPrecision*perPositive)
		}
		if corner.j != end.j {
			onAUC := (fewer.TP+positives/2)*perPositive - auc
			visit(negative, int(min(corner.j, end.j)), int(max(corner.j, end.j)), onAUC*perNegative, -loss*perPositive)
		}
		end, more = corner, fewer
	}
	return bias
}

// typicalNegative is the mean weight of the negatives that a cut at index j flags, or if it flags none, that of the next.
func (r *Ranking) typicalNegative(flagged float64, j int) float64 {
	if !r.Weighted() {
		return 1
	}
	cases, next := len(r.neg.scores)-j, j-1
	if r.lower {
		cases, next = j, j
	}
	if cases == 0 {
		return r.neg.weight(next, next+1)
	}
	return flagged / float64(cases)
}

// estimateAreas gives the two areas of a summary their standard errors.
func (r *Ranking) estimateAreas(s Summary, corners []place) (auc, averagePrecision Estimate) {
	if !r.hasAreas() {
		return Bare(s.AUC), Bare(s.AveragePrecision)
	}
	tallies, classes := [2]*tally{r.newTally(), r.newTally()}, r.classes()
	// Visiting clusters takes far longer than the walk, so each area then walks on a core of its own.
	workers := min(len(tallies), workersFor(r.clusters))
	var biases [2]float64
	inParallel(workers, func(worker int) {
		biases[worker] = r.eachStretch(s, corners, func(class, from, to int, onAUC, onPrecision float64) {
			if worker == 0 {
				tallies[0].addCases(class, classes[class], from, to, onAUC)
			}
			if worker == workers-1 {
				tallies[1].addCases(class, classes[class], from, to, onPrecision)
			}
		})
	})
	averagePrecision = tallies[1].estimate(s.AveragePrecision, r.precisionStep())
	averagePrecision.bias = biases[0]
	auc = tallies[0].estimate(s.AUC, r.aucStep())
	auc.unseen = r.unseenInAUC()
	return auc, averagePrecision
}

// addCases takes a stretch of one class's sorted cases, which all have the same influence.
func (t *tally) addCases(which int, c *class, from, to int, influence float64) {
	if t.isPlain {
		t.sums.within[which] += c.weight(from, to) * influence * influence
		return
	}
	for i := from; i < to; i++ {
		t.add(which, c.cluster(i), c.weight(i, i+1), influence)
		if c.strata != nil {
			t.byStratum[c.strata[i]] += c.weight(i, i+1) * influence
		}
	}
}

// aucStep is the effect of one unit that is ranked no better than chance, mostly in the smaller class.
func (r *Ranking) aucStep() float64 {
	a, b := 1/r.effective(negative), 1/r.effective(positive)
	return (a*a+b*b)/(a+b)/2 + r.unseenInAUC()
}

func (r *Ranking) unseenInAUC() float64 {
	if r.knownShares == nil || r.clusters > 0 {
		return r.unseenPositive() / 4
	}
	var heaviest float64 // in strata, a positive could weigh as much as any case
	for _, c := range r.classes() {
		for i := range c.scores {
			heaviest = max(heaviest, c.weight(i, i+1))
		}
	}
	return (heaviest - 1) / r.weights[positive] / 3
}

func (r *Ranking) precisionStep() float64 { return (1/r.effective(positive) + r.unseenPositive()) / 2 }

// unseenPositive is [Cells.unseen] for a low-scoring positive, as a share of all. The two classes' weights at their
// most positive scores tell weights that follow the score from those that follow the class.
func (r *Ranking) unseenPositive() float64 {
	if r.clusters > 0 || !r.Weighted() || !r.hasAreas() {
		return 0
	}
	var typical, atTop [2]float64
	for which, c := range r.classes() {
		from, to := c.search(c.scores[len(c.scores)-1], false), len(c.scores)
		if r.lower {
			from, to = 0, c.search(c.scores[0], true)
		}
		typical[which], atTop[which] = r.weights[which]/r.effective(which), c.weight(from, to)/float64(to-from)
	}
	return max(0, typical[negative]*min(1, atTop[positive]/atTop[negative])-typical[positive]) / r.weights[positive]
}
