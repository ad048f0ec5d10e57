package metrics

import (
	"math"
	"sort"
)

// ShareEdges parts some labelled scores into up to ten strata of about twenty labels or more.
// Each edge is the lowest score of a stratum, and they fall. A score that has two values is parted between them.
func ShareEdges(labelled *Ranking) (edges []float64) {
	const most, fewestLabels = 10, 20
	r := Ranking{pos: labelled.pos, neg: labelled.neg, counted: labelled.counted}
	lowest, highest := r.Range()
	if between, _ := r.RangeWithin(lowest, highest); lowest < highest && math.IsInf(between, 1) {
		return []float64{highest}
	}
	all, done := r.countsAt(0, 0).Total(), 0.0
	each := all / min(most, (r.cases(&r.pos)+r.cases(&r.neg))/fewestLabels)
	for cut := range r.Cuts() {
		if cut.Flagged()-done >= each && all-cut.Flagged() >= each/2 {
			edges, done = append(edges, cut.Score), cut.Flagged()
		}
	}
	return edges
}

// PositiveShare estimates the share of positives among all of a design's rows, whose positives are those with a label.
// Labelled has their truth, and weights that may allow for who got one.
//
// It is the labelled share of positives between each two edges of the score, averaged by all the rows there. So good
// scores make it more exact, and bad ones do not bias it: prediction-powered inference by strata (Fisch and others, 2024).
func (d *Design) PositiveShare(labelled Rows, scores, edges []float64) Influence {
	type sums struct{ all, labelled, positives, labels float64 }
	strata := make([]sums, len(edges)+1)
	stratumOf := func(i int) *sums {
		return &strata[sort.Search(len(edges), func(at int) bool { return scores[i] >= edges[at] })]
	}
	for i, class := range d.rows.Classes {
		if class > positive {
			continue
		}
		s := stratumOf(i)
		s.all += d.weight(i)
		if class == positive {
			s.labelled += labelled.weight(i)
			s.positives += labelled.weight(i) * float64(labelled.Classes[i])
			s.labels += labelled.cases(i)
		}
	}
	total := d.weights[negative] + d.weights[positive]
	var share, step float64
	for _, s := range strata {
		share += s.all / total * s.positives / s.labelled
		step = max(step, s.all/total/s.labels/2)
	}
	if math.IsNaN(share) {
		return Influence{Value: Undefined()}
	}
	rows := make([]float64, len(scores))
	for i, class := range d.rows.Classes {
		if class > positive {
			continue
		}
		s := stratumOf(i)
		own := s.positives / s.labelled
		rows[i] = (own - share) / total
		if class == positive && d.weight(i) > 0 {
			standsFor := labelled.weight(i) / d.weight(i) * s.all / s.labelled
			rows[i] += standsFor * (float64(labelled.Classes[i]) - own) * math.Sqrt(bessel(s.labels)) / total
		}
	}
	return Influence{Value: Value(min(1, share)), Rows: rows, Step: step}
}
