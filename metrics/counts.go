package metrics

import "math"

// Counts is a confusion matrix. With weights, each cell is a sum of weights.
type Counts struct {
	TP, FP, FN, TN float64
}

// Add counts one more case.
func (c *Counts) Add(positive, flagged bool) {
	switch {
	case positive && flagged:
		c.TP++
	case positive:
		c.FN++
	case flagged:
		c.FP++
	default:
		c.TN++
	}
}

// Positives is TP + FN: the cases that really are positive.
func (c Counts) Positives() float64 { return c.TP + c.FN }

// Negatives is FP + TN: the cases that really are negative.
func (c Counts) Negatives() float64 { return c.FP + c.TN }

// Flagged is TP + FP: the cases predicted positive.
func (c Counts) Flagged() float64 { return c.TP + c.FP }

// Total is the number of cases.
func (c Counts) Total() float64 { return c.Positives() + c.Negatives() }

// Prevalence is the share of cases that are positive.
func (c Counts) Prevalence() Value { return ratio(c.Positives(), c.Total()) }

// FlaggedShare is the share of cases that are flagged.
func (c Counts) FlaggedShare() Value { return ratio(c.Flagged(), c.Total()) }

// Accuracy is (TP + TN) / total.
func (c Counts) Accuracy() Value { return ratio(c.TP+c.TN, c.Total()) }

// ErrorRate is (FP + FN) / total.
func (c Counts) ErrorRate() Value { return ratio(c.FP+c.FN, c.Total()) }

// Precision is TP / (TP + FP). It is undefined when nothing is flagged.
func (c Counts) Precision() Value { return ratio(c.TP, c.Flagged()) }

// FalseDiscoveryRate is FP / (TP + FP), which is 1 − precision.
func (c Counts) FalseDiscoveryRate() Value { return ratio(c.FP, c.Flagged()) }

// Recall is TP / (TP + FN), also called sensitivity or the true positive rate.
func (c Counts) Recall() Value { return ratio(c.TP, c.Positives()) }

// Specificity is TN / (TN + FP).
func (c Counts) Specificity() Value { return ratio(c.TN, c.Negatives()) }

// FPR is the false positive rate, FP / (FP + TN).
func (c Counts) FPR() Value { return ratio(c.FP, c.Negatives()) }

// FNR is the false negative rate, FN / (TP + FN).
func (c Counts) FNR() Value { return ratio(c.FN, c.Positives()) }

// NPV is the negative predictive value, TN / (TN + FN).
// It is undefined when everything is flagged.
func (c Counts) NPV() Value { return ratio(c.TN, c.TN+c.FN) }

// F1 is FBeta(1).
func (c Counts) F1() Value { return c.FBeta(1) }

// FBeta is (1+β²)TP / ((1+β²)TP + β²FN + FP). Coming from the counts, it is 0,
// not undefined, when there are positives and nothing is flagged.
func (c Counts) FBeta(beta float64) Value {
	b2 := beta * beta
	return ratio((1+b2)*c.TP, (1+b2)*c.TP+b2*c.FN+c.FP)
}

// BalancedAccuracy is the mean of recall and specificity.
func (c Counts) BalancedAccuracy() Value { return (c.Recall() + c.Specificity()) / 2 }

// Youden is Youden's J: recall − FPR, the ROC point's height above the diagonal.
func (c Counts) Youden() Value { return c.Recall() - c.FPR() }

// MCC is the Matthews correlation coefficient, from −1 to 1. It is undefined
// when a row or a column of the matrix is empty.
func (c Counts) MCC() Value {
	// Two roots rather than one keep large weights from overflowing.
	spread := math.Sqrt(c.Flagged()*(c.TN+c.FN)) * math.Sqrt(c.Positives()*c.Negatives())
	return max(-1, min(1, ratio(c.TP*c.TN-c.FP*c.FN, spread)))
}

// Lift is precision / prevalence: how many times better than flagging at random.
func (c Counts) Lift() Value { return ratio(float64(c.Precision()), float64(c.Prevalence())) }

// Cost is perFP·FP + perFN·FN.
func (c Counts) Cost(perFP, perFN float64) float64 { return perFP*c.FP + perFN*c.FN }

// CostPerCase is [Counts.Cost] / total.
func (c Counts) CostPerCase(perFP, perFN float64) Value {
	return ratio(c.Cost(perFP, perFN), c.Total())
}

// AtPrevalence returns the counts expected among total cases of which the given
// share is positive, if recall and FPR stay as they are in c.
func (c Counts) AtPrevalence(prevalence, total float64) Counts {
	positives, negatives := prevalence*total, (1-prevalence)*total
	return Counts{
		TP: positives * float64(c.Recall()), FN: positives * float64(c.FNR()),
		FP: negatives * float64(c.FPR()), TN: negatives * float64(c.Specificity()),
	}
}

// FScore is F-beta from the two rates: their harmonic mean, with recall
// weighted β² times as heavily as precision. It is 0 when either rate is.
func FScore(precision, recall, beta float64) Value {
	if precision == 0 || recall == 0 {
		return 0
	}
	return Counts{TP: 1, FP: 1/precision - 1, FN: 1/recall - 1}.FBeta(beta)
}

// LRPositive is the likelihood ratio of a flag: how many times it multiplies the odds of being positive.
func (c Counts) LRPositive() Value { return ratio(float64(c.Recall()), float64(c.FPR())) }

// LRNegative is the likelihood ratio of being left alone.
func (c Counts) LRNegative() Value { return ratio(float64(c.FNR()), float64(c.Specificity())) }

// OddsRatio is the diagnostic odds ratio.
func (c Counts) OddsRatio() Value { return ratio(c.TP*c.TN, c.FP*c.FN) }

// Kappa is Cohen's (1960) agreement of prediction and truth, beyond chance.
func (c Counts) Kappa() Value {
	return ratio(2*(c.TP*c.TN-c.FP*c.FN), c.Flagged()*c.Negatives()+c.Positives()*(c.FN+c.TN))
}

// NetBenefit is that of Vickers and Elkin (2006), for one who would act at this risk. It is undefined unless 0 ≤ risk < 1.
func (c Counts) NetBenefit(risk float64) Value {
	if !(risk >= 0 && risk < 1) {
		return Undefined()
	}
	return ratio(c.TP-c.FP*risk/(1-risk), c.Total())
}

// Rounded gives whole counts with the same total, if that is whole, rounding the positives first.
func (c Counts) Rounded() Counts {
	positives, tp := math.Round(c.Positives()), math.Round(c.TP)
	negatives := math.Round(c.Total()) - positives
	fp := min(math.Round(c.FP), negatives)
	return Counts{TP: tp, FP: fp, FN: positives - tp, TN: negatives - fp}
}

// Odds turns a probability into how many times likelier the event is than not.
func Odds(probability Value) Value { return ratio(float64(probability), float64(1-probability)) }

// DetectionCost is the cost per case, over that of the cheaper of flagging all and flagging none.
// At the best threshold it is speaker verification's minDCF.
func (c Counts) DetectionCost(perFP, perFN float64) Value {
	return ratio(c.Cost(perFP, perFN), min(perFP*c.Negatives(), perFN*c.Positives()))
}
