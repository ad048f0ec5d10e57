package metrics

import (
	"cmp"
	"math"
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
}

// Summary merges the two classes once.
func (r *Ranking) Summary() Summary {
	s, _ := r.summary()
	return s
}

// summary also gives the variance of the AUC, where it has an interval.
func (r *Ranking) summary() (s Summary, variance float64) {
	var area, precisionSum, posSquares, negSquares, lastTP, lastFP float64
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
		}
		lastTP, lastFP = cut.TP, cut.FP
	}
	p, n := r.Totals()
	s = Summary{AUC: min(1, ratio(area, p*n)), AveragePrecision: min(1, ratio(precisionSum, p))}
	if !r.Weighted() && p > 1 && n > 1 {
		wrong := (p*n - area) / (p * n)
		variance = max(0, (posSquares/(p*n*n)-wrong*wrong)/(p-1)+(negSquares/(n*p*p)-wrong*wrong)/(n-1))
		if lowest, highest := r.Range(); lowest == highest {
			variance = 0 // the two terms above cancel only up to rounding
		}
		s.AUCInterval = normalInterval(float64(s.AUC), math.Sqrt(variance)).clip(0, 1)
	}
	return s, variance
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
