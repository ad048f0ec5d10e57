// Package planning says how many cases a study of a test's accuracy needs.
package planning

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roclab/roclab/metrics"
)

// AUC is a study that is to tell an AUC from 0.5, by a two-sided test at the level Alpha. It follows
// Obuchowski, Lieber and Wians (2004), as pROC's power.roc.test does.
type AUC struct {
	AUC, Alpha float64
	// Ratio is the negatives for each positive.
	Ratio float64
}

// spreads gives the AUC's standard deviation for one positive: times the critical z if it is 0.5, and if it is as hoped.
func (s AUC) spreads() (critical, hoped float64) {
	a := 1.414 * distuv.UnitNormal.Quantile(s.AUC)
	return metrics.Confidence{
		Level: 1 - s.Alpha,
	}.Z() * math.Sqrt(0.0792*(1+1/s.Ratio)), math.Sqrt(0.0099 * math.Exp(-a*a/2) * (5*a*a + 8 + (a*a+8)/s.Ratio))
}

// Cases returns the cases of each class that give this power, each rounded up.
func (s AUC) Cases(power float64) (positives, negatives float64) {
	critical, hoped := s.spreads()
	root := max(0, critical+distuv.UnitNormal.Quantile(power)*hoped) / (s.AUC - 0.5)
	return max(1, math.Ceil(root*root)), max(1, math.Ceil(root*root*s.Ratio))
}

// Power returns the chance that a study of this many positives rejects an AUC of 0.5.
func (s AUC) Power(positives float64) float64 {
	critical, hoped := s.spreads()
	return distuv.UnitNormal.CDF((math.Sqrt(positives)*math.Abs(s.AUC-0.5) - critical) / hoped)
}

// Rate is a study that is to estimate a sensitivity or a specificity, by Buderer's (1996) formula.
type Rate struct {
	// Expected is the rate, and Share the share of all cases that are in the class which it is of.
	Expected, Share float64
	Confidence      metrics.Confidence
}

// Margin returns how far each way the rate's interval reaches, in a study of this many cases in all.
func (s Rate) Margin(cases float64) float64 {
	return s.Confidence.Z() * math.Sqrt(s.Expected*(1-s.Expected)/(cases*s.Share))
}

// Cases returns the cases in all that give this margin, rounded up.
func (s Rate) Cases(margin float64) float64 { return math.Ceil(math.Pow(s.Margin(1)/margin, 2)) }
