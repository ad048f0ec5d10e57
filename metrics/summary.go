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
	// AUCInterval is DeLong's 95% interval (DeLong, DeLong and Clarke-Pearson,
	// 1988), clipped to [0, 1]. It is nil with weights, or if a class has fewer
	// than two cases.
	AUCInterval *Interval
	// AveragePrecision is the sum over cuts of precision times the gain in
	// recall: steps, as in scikit-learn, not trapezoids.
	AveragePrecision Value
	// KS is the largest |TPR − FPR|, and EER the rate at which the ROC polyline has FPR = FNR.
	KS, EER Value
	// P is Mann and Whitney's (1947) two-sided test of an AUC of 0.5, corrected for ties and
	// not for continuity. It is undefined with weights, or if every score is the same.
	P Value

	// variance is the AUC's, where it has an interval.
	variance float64
}

// AUCIntervalAt is AUCInterval at any level.
func (s Summary) AUCIntervalAt(c Confidence) *Interval {
	if s.AUCInterval == nil {
		return nil
	}
	return around(float64(s.AUC), c.Z()*math.Sqrt(s.variance)).clip(0, 1)
}

// Summary merges the two classes once.
func (r *Ranking) Summary() Summary {
	const worthACore = 1 << 17
	var area, precisionSum, posSquares, negSquares, lastTP, lastFP, widestGap, sharedTies float64
	p, n := r.Totals()
	eer := Undefined()
	ownTies := sync.OnceValues(func() (float64, float64) { return r.pos.tieCubes(), r.neg.tieCubes() })
	if len(r.pos.scores)+len(r.neg.scores) > worthACore && !r.Weighted() {
		go ownTies()
	}
	for cut := range r.corners() {
		newTP, newFP := cut.TP-lastTP, cut.FP-lastFP
		// DeLong's variance is that of the pairs which each case ranks wrongly.
		positivesBehind := cut.FN + newTP/2
		area += newFP * (cut.TP - newTP/2)
		negSquares += newFP * positivesBehind * positivesBehind
		if newTP > 0 {
			negativesAhead := cut.FP - newFP/2
			posSquares += newTP * negativesAhead * negativesAhead
			precisionSum += newTP * float64(cut.Precision())
			sharedTies += 3 * newTP * newFP * (newTP + newFP)
		}
		if gap := math.Abs(cut.TP*n - cut.FP*p); gap > widestGap {
			widestGap = gap
		}
		if past := cut.FP*p - cut.FN*n; past >= 0 && !eer.Defined() {
			eer = ratio(cut.FP-newFP*past/(newFP*p+newTP*n), n)
		}
		lastTP, lastFP = cut.TP, cut.FP
	}
	s := Summary{
		AUC:              min(1, ratio(area, p*n)),
		AveragePrecision: min(1, ratio(precisionSum, p)),
		KS:               ratio(widestGap, p*n),
		EER:              eer,
		P:                Undefined(),
	}
	if r.Weighted() {
		return s
	}
	lowest, highest := r.Range()
	if all := p + n; lowest < highest {
		posTies, negTies := ownTies()
		untied := all*all*all - posTies - negTies - sharedTies
		s.P = twoSided(ratio(area-p*n/2, math.Sqrt(p*n*untied/(12*all*(all-1)))))
	}
	if p > 1 && n > 1 {
		if wrong := (p*n - area) / (p * n); lowest < highest { // or the two terms cancel only up to rounding
			s.variance = max(0, (posSquares/(p*n*n)-wrong*wrong)/(p-1)+(negSquares/(n*p*p)-wrong*wrong)/(n-1))
		}
		s.AUCInterval = around(float64(s.AUC), Confidence{}.Z()*math.Sqrt(s.variance)).clip(0, 1)
	}
	return s
}

func twoSided(z Value) Value { return Value(math.Erfc(math.Abs(float64(z)) / math.Sqrt2)) }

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
