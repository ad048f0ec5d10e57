package metrics

import (
	"iter"
	"math"
)

// Cut is one way to split the cases: it flags Score and everything beyond it.
// The cut that flags nothing has an infinite Score.
type Cut struct {
	Score float64
	Counts
}

// Cuts yields every distinct cut, from flagging nothing to flagging everything.
// Their (FPR, recall) pairs are the ROC curve, from (0,0) to (1,1).
func (r *Ranking) Cuts() iter.Seq[Cut] { return r.cuts(false) }

// corners is Cuts without those along a flat stretch of the ROC curve. Areas need
// no more, and with rare positives that is a small share of the cuts.
func (r *Ranking) corners() iter.Seq[Cut] { return r.cuts(true) }

func (r *Ranking) cuts(skipFlat bool) iter.Seq[Cut] {
	return func(yield func(Cut) bool) {
		r.walk(skipFlat, func(score float64, i, j int) bool { return yield(Cut{score, r.countsAt(i, j)}) })
	}
}

// place is a cut, by how many positives and negatives lie below it.
type place struct{ i, j uint32 }

// cornerPlaces is [Ranking.corners] in a form that can be gone through twice, and backwards.
func (r *Ranking) cornerPlaces() []place {
	places := make([]place, 0, 2*min(len(r.pos.scores), len(r.neg.scores))+2)
	r.walk(true, func(_ float64, i, j int) bool {
		places = append(places, place{uint32(i), uint32(j)})
		return true
	})
	return places
}

// cutVisitor is given a cut, which falls before index i of the positives and index j of the negatives. It returns false to stop.
type cutVisitor func(score float64, i, j int) bool

func (r *Ranking) walk(skipFlat bool, visit cutVisitor) {
	if r.lower {
		r.walkUp(skipFlat, visit)
	} else {
		r.walkDown(skipFlat, visit)
	}
}

func (r *Ranking) walkDown(skipFlat bool, visit cutVisitor) {
	pos, neg := r.pos.scores, r.neg.scores
	i, j, score := len(pos), len(neg), math.Inf(1)
	for visit(score, i, j) && i+j > 0 {
		if j > 0 && (i == 0 || neg[j-1] > pos[i-1]) {
			for skipFlat && j > 1 && (i == 0 || neg[j-2] > pos[i-1]) {
				j--
			}
			score = neg[j-1]
		} else {
			score = pos[i-1]
		}
		for i > 0 && pos[i-1] == score {
			i--
		}
		for j > 0 && neg[j-1] == score {
			j--
		}
	}
}

func (r *Ranking) walkUp(skipFlat bool, visit cutVisitor) {
	pos, neg := r.pos.scores, r.neg.scores
	i, j, score := 0, 0, math.Inf(-1)
	for visit(score, i, j) && i+j < len(pos)+len(neg) {
		if j < len(neg) && (i == len(pos) || neg[j] < pos[i]) {
			for skipFlat && j+1 < len(neg) && (i == len(pos) || neg[j+1] < pos[i]) {
				j++
			}
			score = neg[j]
		} else {
			score = pos[i]
		}
		for i < len(pos) && pos[i] == score {
			i++
		}
		for j < len(neg) && neg[j] == score {
			j++
		}
	}
}

const (
	curveKeptWhole = 1000  // cases
	curveStep      = 0.003 // of FPR + recall
	curveGrowth    = 1.03  // of TP or FP
	missShrinkage  = 0.9   // of FN
)

// Curve returns about a thousand of the cuts, for drawing. The ROC line through
// them is within 0.0011 of the true one. Near the origin it keeps a cut for
// every 3% that TP or FP grows, as a logarithmic FPR axis and precision need, and
// at the other end one for every 10% that FN shrinks, as a DET curve does.
func (r *Ranking) Curve() []Cut {
	keepAll := len(r.pos.scores)+len(r.neg.scores) <= curveKeptWhole
	positives, negatives := r.Totals()
	perTP, perFP := 1/positives, 1/negatives
	var curve []Cut
	var kept, previous Cut
	for cut := range r.Cuts() {
		far := keepAll || (cut.TP-kept.TP)*perTP+(cut.FP-kept.FP)*perFP > curveStep ||
			cut.FP > kept.FP*curveGrowth || cut.TP > kept.TP*curveGrowth || cut.FN < kept.FN*missShrinkage
		switch {
		case curve == nil:
			curve, kept = append(curve, cut), cut
		case far && previous.Score != kept.Score:
			curve, kept = append(curve, previous), previous
		}
		previous = cut
	}
	if previous.Score != kept.Score {
		curve = append(curve, previous)
	}
	return curve
}
