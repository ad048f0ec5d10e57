package metrics

// placements has, for one group, the sums that give its AUC and DeLong's variance.
type placements struct {
	// weights has each class's total. Squares sums, for each case, the square of the other class's weight below it.
	weights, squares [2]float64
	// wins is the weight of the pairs in which the positive is higher. A tie counts half.
	wins float64
	// below and level are the weight of the negatives under the score at hand, and at it.
	below, level float64
	// tied is the positives that wait to be added, since more of that score may follow. Their negatives are at tiedBelow and tiedUpTo.
	tied, tiedBelow, tiedUpTo float64
}

// addTied adds the waiting positives, and every negative that scores no higher.
func (p *placements) addTied() {
	beaten := (p.tiedBelow + p.tiedUpTo) / 2
	p.wins += p.tied * beaten
	p.squares[positive] += p.tied * beaten * beaten
	under, level := p.weights[positive], p.weights[positive]+p.tied/2
	p.squares[negative] += (p.tiedBelow-p.weights[negative])*under*under + (p.tiedUpTo-p.tiedBelow)*level*level
	p.weights[negative], p.weights[positive], p.tied = p.tiedUpTo, p.weights[positive]+p.tied, 0
}

// grouped is one class's rising scores, with each one's group and, unless nil, its weight.
type grouped[G uint16 | uint32] struct {
	scores, weights []float64
	groups          []G
}

func (g *grouped[G]) weight(i int) float64 {
	if g.weights == nil {
		return 1
	}
	return g.weights[i]
}

// placeWithin sets each positive against the negatives of its own group, in one pass over all of them.
func placeWithin[G uint16 | uint32](pos, neg grouped[G], groups int) []placements {
	all := make([]placements, groups)
	next := 0
	for i := 0; i < len(pos.scores); {
		score := pos.scores[i]
		for ; next < len(neg.scores) && neg.scores[next] < score; next++ {
			all[neg.groups[next]].below += neg.weight(next)
		}
		firstTied := next
		for ; next < len(neg.scores) && neg.scores[next] == score; next++ {
			all[neg.groups[next]].level += neg.weight(next)
		}
		for ; i < len(pos.scores) && pos.scores[i] == score; i++ {
			own := &all[pos.groups[i]]
			if own.tiedBelow != own.below || own.tiedUpTo != own.below+own.level {
				own.addTied()
				own.tiedBelow, own.tiedUpTo = own.below, own.below+own.level
			}
			own.tied += pos.weight(i)
		}
		for _, group := range neg.groups[firstTied:next] {
			all[group].below, all[group].level = all[group].below+all[group].level, 0
		}
	}
	for ; next < len(neg.scores); next++ {
		all[neg.groups[next]].below += neg.weight(next)
	}
	for i := range all {
		own := &all[i]
		own.addTied()
		own.tiedBelow, own.tiedUpTo = own.below, own.below
		own.addTied()
	}
	return all
}

func (p *placements) auc(lowerIsPositive bool) Value {
	auc := ratio(p.wins, p.weights[positive]*p.weights[negative])
	if lowerIsPositive {
		return 1 - auc
	}
	return auc
}

// AUCsWithinClusters lists the AUC of each cluster that has both classes.
func (r *Ranking) AUCsWithinClusters() (aucs []Value) {
	if r.clusters == 0 || r.unknown != nil {
		return nil
	}
	var classes [2]grouped[uint32]
	for which, c := range r.classes() {
		classes[which] = grouped[uint32]{scores: c.scores, groups: c.clusters}
		for i := 0; c.below != nil && i < len(c.scores); i++ {
			classes[which].weights = append(classes[which].weights, c.weight(i, i+1))
		}
	}
	for _, own := range placeWithin(classes[positive], classes[negative], r.clusters) {
		if auc := own.auc(r.lower); auc.Defined() {
			aucs = append(aucs, auc)
		}
	}
	return aucs
}

// GroupAUC is the AUC of one group of plain cases, and how many of each class it has.
type GroupAUC struct {
	Estimate
	Size [2]int
}

// AUCsWithin takes the negatives and the positives of some plain cases, and the group of each of their rows.
// It gives what ranking each group would, with no further sort.
func AUCsWithin(classes [2]Sorted, groupOf []uint16, groups int, lowerIsPositive bool) []GroupAUC {
	of := func(s Sorted) grouped[uint16] {
		return grouped[uint16]{scores: s.Scores, groups: picked(groupOf, s.Rows)}
	}
	all := make([]GroupAUC, groups)
	for i, own := range placeWithin(of(classes[positive]), of(classes[negative]), groups) {
		n, p := own.weights[negative], own.weights[positive]
		r := &Ranking{census: plainCensus(n, p)}
		all[i] = GroupAUC{Bare(own.auc(lowerIsPositive)), [2]int{int(n), int(p)}}
		if r.hasAreas() {
			t, pairs, losses := r.newTally(), n*p, n*p-own.wins
			t.sums.within[positive] = max(0, own.squares[positive]-own.wins*own.wins/p) / pairs / pairs
			t.sums.within[negative] = max(0, own.squares[negative]-losses*losses/n) / pairs / pairs
			all[i].Estimate = t.estimate(all[i].Value, r.aucStep())
		}
	}
	return all
}
