package analysis

import (
	"math"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Reliability says whether scores can be believed as probabilities. It is zero for those that cannot be any.
type Reliability struct {
	*metrics.Reliability
	// Band may be nil.
	Band metrics.Band
}

// KnotBytes is the memory that one knot of a curve holds.
const KnotBytes = 16

// Bytes estimates the memory that it holds.
func (r Reliability) Bytes() int64 {
	if r.Reliability == nil {
		return 0
	}
	return KnotBytes * int64(cap(r.Curve)+2*cap(r.Band))
}

// MeasureReliability gives the curve a band unless the level is nil.
func MeasureReliability(m Ranking, level *metrics.Confidence) Reliability {
	r := Reliability{Reliability: m.Reliability()}
	if r.Reliability != nil && level != nil {
		r.Band = m.ReliabilityBand(*level)
	}
	return r
}

// NoRecalibration is the problem of a logistic fit that does not exist.
var NoRecalibration = problem.Define(problem.BadParameter, "{{quote .model}} has no logistic recalibration, "+
	"since its classes do not overlap in the rows that it is fitted on. Use isotonic, or more rows.")

// HasLogOdds reports whether every score lies strictly between 0 and 1.
func HasLogOdds(scores SortedScores) bool {
	lowest, highest := scores.Range()
	return lowest > 0 && highest < 1
}

// Recalibrate fits a model's probabilities. It gives nil if there is no fit.
func Recalibrate(m Ranking, method string, onLogOdds bool) *metrics.Recalibration {
	if method == param.Isotonic {
		return m.FitIsotonic()
	}
	return m.FitLogistic(onLogOdds)
}

// TestCalibration gives nil for scores that are no probabilities, or a class that is too small for any rate.
func TestCalibration(m Ranking) *metrics.CalibrationCheck {
	between, _ := m.RangeWithin(0, 1)
	if !AreRisks(m) || math.IsInf(between, 1) || min(m.Sample.Size[Positive], m.Sample.Size[Negative]) < FewCases {
		return nil
	}
	return m.CheckCalibration()
}
