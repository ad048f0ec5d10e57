package metrics

// eachStretch gives the influence of the cases on the two areas. It visits each stretch of one class's sorted scores
// over which that stays the same, starting from the end that looks least positive.
//
// It returns about how much too high average precision is. A sample tends to lack the rare negatives that rank
// among the first positives, which in simulations costs as much as up to a third of one at the very top.
func (r *Ranking) eachStretch(s Summary, visit func(class, from, to int, onAUC, onPrecision float64)) (bias float64) {
	p, n := r.Totals()
	perPositive, perNegative := 1/p, 1/n
	auc, averagePrecision := float64(s.AUC), float64(s.AveragePrecision)
	// A case adds to the precision, or takes from it, at each positive that it ranks with or above.
	var gain, loss float64
	var clusterWeight float64
	if r.clusters > 0 {
		clusterWeight = n / r.effective(negative)
	}
	var last Counts
	var lastI, lastJ int
	isFirst := true
	// In the reversed ranking's counts, TP and FP have been passed, and FN and TN are still to come.
	r.Reversed().walk(true, func(_ float64, i, j int, now Counts) bool {
		positives, negatives := now.TP-last.TP, now.FP-last.FP
		if !isFirst && positives > 0 {
			perFlag := 1 / (last.FN + last.TN)
			precision := last.FN * perFlag
			gain += positives * perFlag * (1 - precision)
			// Leaving a negative out, as a jackknife would, does far more than its derivative says where few are flagged.
			one := r.typicalNegative(last.TN, lastJ)
			loss += positives * precision / (last.FN + max(0, last.TN-one))
			lacking := max(one, clusterWeight) * (1 - averagePrecision) / 3
			bias += positives * perPositive * precision * lacking / (last.FN + last.TN + lacking)
			placement := (last.FP + negatives/2) / n
			visit(positive, min(i, lastI), max(i, lastI), (placement-auc)*perPositive, (precision-averagePrecision+gain)*perPositive)
		}
		if !isFirst && negatives > 0 {
			placement := (now.FN + positives/2) / p
			visit(negative, min(j, lastJ), max(j, lastJ), (placement-auc)*perNegative, -loss*perPositive)
		}
		last, lastI, lastJ, isFirst = now, i, j, false
		return true
	})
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
func (r *Ranking) estimateAreas(s Summary) (auc, averagePrecision Estimate) {
	if !r.hasAreas() {
		return Bare(s.AUC), Bare(s.AveragePrecision)
	}
	ofAUC, ofPrecision, classes := r.newTally(), r.newTally(), r.classes()
	bias := r.eachStretch(s, func(class, from, to int, onAUC, onPrecision float64) {
		ofAUC.addCases(class, classes[class], from, to, onAUC)
		ofPrecision.addCases(class, classes[class], from, to, onPrecision)
	})
	averagePrecision = ofPrecision.estimate(s.AveragePrecision, r.precisionStep())
	averagePrecision.bias = bias
	return ofAUC.estimate(s.AUC, r.aucStep()), averagePrecision
}

// addCases takes a stretch of one class's sorted cases, which all have the same influence.
func (t *tally) addCases(which int, c *class, from, to int, influence float64) {
	if t.isPlain {
		t.add(which, 0, c.weight(from, to), influence)
		return
	}
	for i := from; i < to; i++ {
		t.add(which, c.cluster(i), c.weight(i, i+1), influence)
	}
}

// aucStep is the effect of one unit that is ranked no better than chance, mostly in the smaller class.
func (c *census) aucStep() float64 {
	a, b := 1/c.effective(negative), 1/c.effective(positive)
	return (a*a + b*b) / (a + b) / 2
}

func (c *census) precisionStep() float64 { return 1 / c.effective(positive) / 2 }
