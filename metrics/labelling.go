package metrics

import (
	"math"
	"slices"
	"sort"
)

// Stratum is the cases from some score up to the next stratum. Each had the same chance of a label.
type Stratum struct {
	Lowest          float64
	Cases, Labelled float64
}

// Chance is the share that has a label.
func (s Stratum) Chance() float64 { return s.Labelled / s.Cases }

// Labelling is how the chance of a label goes with the score.
type Labelling struct {
	// Strata runs from the highest scores down. It is nil unless that chance varies more than luck explains.
	Strata []Stratum
	// Evidence is the likelihood ratio statistic of the steps that were found.
	Evidence float64
}

// StratumOf returns the index of a score's stratum.
func (l Labelling) StratumOf(score float64) int {
	return sort.Search(len(l.Strata)-1, func(i int) bool { return score >= l.Strata[i].Lowest })
}

const (
	// leastEvidence is what a step must show. The best of all steps passes it in about 1% of random labellings.
	leastEvidence = 16
	// slopeLevel is that of the rank test, which finds a gentle slope sooner than any one step does.
	slopeLevel = 0.001
	// These keep the strata within a byte.
	mostHalvings, mostSlices, mostWideSlices = 4, 13, 20
	// labelsInSlice makes a weight good to about a sixth. A slice with many of the cases makes do with fewer.
	labelsInSlice, labelsInWideSlice = 40, 12
)

// FitLabelling takes a ranking whose positives are the cases with a label, and whose negatives are those without.
//
// It finds each step in the chance of a label by binary segmentation, and then slices each stretch so as to follow
// a slope. A stratum without a label has at least so many cases.
func FitLabelling(all *Ranking, many float64) Labelling {
	f := &labellingFit{many: many, perUnit: 1}
	if all.clusters > 0 { // whole clusters may have been labelled
		f.perUnit = all.squares.within[positive] / all.weights[positive]
	}
	for cut := range all.corners() {
		if n := len(f.cuts); n >= 2 && cut.FP == f.cuts[n-2].FP {
			f.cuts = f.cuts[:n-1] // the best step is never within a run of labels
		}
		f.cuts = append(f.cuts, cut)
	}
	last := len(f.cuts) - 1
	at, evidence := f.bestStep(0, last)
	if at == 0 || evidence < leastEvidence && !(all.Summary().P < slopeLevel) {
		return Labelling{}
	}
	f.Evidence = evidence
	f.segment(0, at, mostHalvings-1)
	f.segment(at, last, mostHalvings-1)
	f.Strata = withoutLuckyGaps(f.Strata)
	return f.Labelling
}

// withoutLuckyGaps joins a stratum that has no label to a neighbour, if at that one's chance it might well have had none.
// The search for a step finds such gaps on any slope.
func withoutLuckyGaps(strata []Stratum) []Stratum {
	const leastExpected = 14
	for i := 0; i < len(strata) && len(strata) > 1; i++ {
		beside := i - 1
		if i == 0 || i+1 < len(strata) && strata[i+1].Chance() < strata[i-1].Chance() {
			beside = i + 1
		}
		gap, other := strata[i], &strata[beside]
		if gap.Labelled == 0 && other.Labelled > 0 && gap.Cases*other.Chance() < leastExpected {
			other.Cases, other.Lowest = other.Cases+gap.Cases, min(other.Lowest, gap.Lowest)
			strata, i = slices.Delete(strata, i, i+1), i-1
		}
	}
	return strata
}

type labellingFit struct {
	Labelling
	cuts          []Cut
	many, perUnit float64
}

func (f *labellingFit) between(from, to int) Stratum {
	a, b := f.cuts[from], f.cuts[to]
	return Stratum{Lowest: b.Score, Cases: b.Flagged() - a.Flagged(), Labelled: b.TP - a.TP}
}

func (s Stratum) logLikelihood() float64 {
	chance := s.Chance()
	if chance == 0 || chance == 1 {
		return 0
	}
	return s.Labelled*math.Log(chance) + (s.Cases-s.Labelled)*math.Log1p(-chance)
}

// bestStep gives 0 if no cut can part a stretch.
func (f *labellingFit) bestStep(from, to int) (best int, most float64) {
	whole := f.between(from, to).logLikelihood()
	for at := from + 1; at < to; at++ {
		above, below := f.between(from, at), f.between(at, to)
		evidence := 2 * (above.logLikelihood() + below.logLikelihood() - whole) / f.perUnit
		isDoubtful := func(s Stratum) bool { return s.Labelled == 0 && (s.Cases < f.many || evidence < leastEvidence) }
		if evidence > most && !isDoubtful(above) && !isDoubtful(below) {
			best, most = at, evidence
		}
	}
	return best, most
}

func (f *labellingFit) segment(from, to, halvings int) {
	at, evidence := f.bestStep(from, to)
	if halvings == 0 || evidence < leastEvidence {
		f.slice(from, to)
		return
	}
	f.Evidence += evidence
	f.segment(from, at, halvings-1)
	f.segment(at, to, halvings-1)
}

// slice parts a stretch into strata that have about as many labels each.
func (f *labellingFit) slice(from, to int) {
	each := max(labelsInSlice, f.between(from, to).Labelled/mostSlices)
	wide := f.between(0, len(f.cuts)-1).Cases / mostWideSlices
	isEnough := func(s Stratum) bool {
		return s.Labelled >= each || s.Labelled >= labelsInWideSlice*f.perUnit && s.Cases >= wide
	}
	for at := from + 1; at < to; at++ {
		if isEnough(f.between(from, at)) && isEnough(f.between(at, to)) {
			f.Strata = append(f.Strata, f.between(from, at))
			from = at
		}
	}
	f.Strata = append(f.Strata, f.between(from, to))
}
