package metrics

import (
	"cmp"
	"math"
	"sync"
)

// Summary holds the statistics that do not depend on a threshold.
type Summary struct {
	// AUC is the trapezoid area under the ROC curve. It equals the share of
	// positive–negative pairs that are ranked rightly, a tie counting half.
	AUC Value
	// AUCInterval is the 95% Wald interval, clipped to [0, 1]. For plain cases it is that of DeLong, DeLong and
	// Clarke-Pearson (1988). It is nil if a class has fewer than two cases. [Estimate.Score] holds better.
	AUCInterval *Interval
	// AveragePrecision is the sum over cuts of precision times the gain in
	// recall: steps, as in scikit-learn, not trapezoids.
	AveragePrecision Value
	// These are the two areas with their standard errors.
	AUCEstimate, PrecisionEstimate Estimate
	// KS is the largest |TPR − FPR|, and EER the rate at which the ROC polyline has FPR = FNR.
	KS, EER Value
	// P is the two-sided test of an AUC of 0.5. For plain cases it is Mann and Whitney's (1947), corrected for ties and
	// not for continuity; for others, the test that goes with [Estimate.Score]. It is undefined if every score is the same.
	P Value
	// sharedTies is what ties between the classes add to the cubes of Mann and Whitney's correction.
	sharedTies float64
}

// AUCIntervalAt is AUCInterval at any level.
func (s Summary) AUCIntervalAt(c Confidence) *Interval { return s.AUCEstimate.Wald(c).Within(0, 1) }

// Summary merges the two classes once.
func (r *Ranking) Summary() Summary {
	const worthACore = 1 << 17
	if r.unknown != nil {
		return (&Ranking{}).Summary()
	}
	corners := r.cornerPlaces()
	ownTies := sync.OnceValue(func() float64 { return r.pos.tieCubes() + r.neg.tieCubes() })
	if len(r.pos.scores)+len(r.neg.scores) > worthACore && r.isPlain {
		go ownTies()
	}
	s := r.summarise(corners)
	s.AUCEstimate, s.PrecisionEstimate = r.estimateAreas(s, corners)
	s.AUCInterval = s.AUCIntervalAt(Confidence{})
	p, n := r.Totals()
	beyondChance := float64(s.AUC - 0.5)
	switch lowest, highest := r.Range(); {
	case lowest >= highest:
	case r.isPlain:
		all := p + n
		untied := all*all*all - ownTies() - s.sharedTies
		s.P = twoSided(ratio(beyondChance*p*n, math.Sqrt(p*n*untied/(12*all*(all-1)))))
	default:
		s.P = s.AUCEstimate.twoSided(Value(2 * beyondChance * math.Sqrt(s.AUCEstimate.effectiveCases())))
	}
	return s
}

// summarise fills in the values that the corners of the curve give.
func (r *Ranking) summarise(corners []place) Summary {
	var area, precisionSum, lastTP, lastFP, widestGap float64
	p, n := r.Totals()
	s := Summary{EER: Undefined(), P: Undefined()}
	for _, corner := range corners {
		cut := r.countsAt(int(corner.i), int(corner.j))
		newTP, newFP := cut.TP-lastTP, cut.FP-lastFP
		area += newFP * (cut.TP - newTP/2)
		if newTP > 0 {
			precisionSum += newTP * float64(cut.Precision())
			s.sharedTies += 3 * newTP * newFP * (newTP + newFP)
		}
		if gap := math.Abs(cut.TP*n - cut.FP*p); gap > widestGap {
			widestGap = gap
		}
		if past := cut.FP*p - cut.FN*n; past >= 0 && !s.EER.Defined() {
			s.EER = ratio(cut.FP-newFP*past/(newFP*p+newTP*n), n)
		}
		lastTP, lastFP = cut.TP, cut.FP
	}
	s.AUC = min(1, ratio(area, p*n))
	s.AveragePrecision = min(1, ratio(precisionSum, p))
	s.KS = ratio(widestGap, p*n)
	return s
}

// tieCubes sums the cube of the size of each run of equal scores.
func (c *class) tieCubes() (sum float64) {
	start := 0
	for i := 1; i <= len(c.scores); i++ {
		if i == len(c.scores) || c.scores[i] != c.scores[start] {
			size := c.weight(start, i)
			sum, start = sum+size*size*size, i
		}
	}
	return sum
}

// Outranks scores one pair of cases as AUC does: 1 if the positive is higher, a
// half for a tie, and otherwise 0.
func Outranks(positive, negative float64) float64 {
	return float64(cmp.Compare(positive, negative)+1) / 2
}

// Trapezoid returns the area under the ROC curve between two neighbouring cuts.
func Trapezoid(from, to Counts) Value {
	return (to.FPR() - from.FPR()) * (from.Recall() + to.Recall()) / 2
}

// PartialAUC returns the area under the ROC curve up to maxFPR, in the
// standardised form of McClish (1989): 0.5 is chance and 1 is perfect. It is
// undefined unless 0 < maxFPR ≤ 1.
func (r *Ranking) PartialAUC(maxFPR float64) Value {
	if p, n := r.Totals(); p == 0 || n == 0 || !(maxFPR > 0 && maxFPR <= 1) {
		return Undefined()
	}
	limit := Value(maxFPR)
	var area Value
	var last Cut
	for cut := range r.corners() {
		if cut.FPR() > limit {
			width := limit - last.FPR()
			rise := (cut.Recall() - last.Recall()) * width / (cut.FPR() - last.FPR())
			area += width * (last.Recall() + rise/2)
			break
		}
		if cut.FP > last.FP {
			area += Trapezoid(last.Counts, cut.Counts)
		}
		last = cut
	}
	chance := limit * limit / 2
	return (1 + (area-chance)/(limit-chance)) / 2
}
