package metrics

import (
	"errors"
	"math"
)

// Amounts is [Ranking.Counts] with each cell's amounts summed, if the cases have any.
func (r *Ranking) Amounts(threshold float64, ties Ties) (amounts Counts, ok bool) {
	if r.pos.amounts == nil {
		return amounts, false
	}
	priced := Ranking{pos: *r.pos.amounts, neg: *r.neg.amounts, lower: r.lower}
	return r.withUnknown(priced.Counts(threshold, ties), threshold, ties), true
}

// NetValue is the amount caught, less the cost of reviewing each case that is flagged.
func NetValue(cases, amounts Counts, costReview float64) float64 {
	return amounts.TP - costReview*cases.Flagged()
}

// findValue tries only the corners, since flagging more negatives alone gains nothing.
func (r *Ranking) findValue(g Goal) (best Cut, err error) {
	if r.pos.amounts == nil {
		return best, errors.New("metrics: the best value needs a ranking with amounts")
	}
	_, atStake := r.pos.amounts.split(0)
	all, most := r.countsAt(0, 0), math.Inf(-1)
	perPositive := 1.0
	if g.Prevalence > 0 {
		perPositive = g.InUse(all).Positives() / all.Positives()
	}
	for cut := range r.corners() {
		below, caught := r.pos.amounts.split(r.pos.search(cut.Score, r.lower))
		if r.lower {
			caught = below
		}
		value := NetValue(g.InUse(cut.Counts), Counts{TP: caught * perPositive}, g.CostReview)
		if r.IsPossible(cut) && value > most+rounding*atStake*perPositive {
			best, most = cut, value
		}
	}
	return best, nil
}
