package analysis

import (
	"math"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Within is how well a model ranks the rows of one cluster.
type Within struct {
	Clusters int           `json:"clusters" jsonschema_description:"Those that have both classes."`
	AUC      metrics.Value `json:"auc" jsonschema_description:"The plain mean of their AUCs."`
	estimate metrics.Estimate
}

// RankWithin gives nil unless ten clusters have both classes.
func RankWithin(m Ranking) *Within {
	const fewest = 10
	aucs := m.AUCsWithinClusters()
	if len(aucs) < fewest {
		return nil
	}
	mean := metrics.Mean(aucs)
	return &Within{len(aucs), mean.Value, mean}
}

// Estimate gives the mean its interval.
func (w *Within) Estimate(v *param.View) IntervalEstimate {
	return IntervalEstimate{w.AUC, w.estimate.Wald(v.Confidence).Within(0, 1)}
}

// RanksOtherwiseWithin reports whether the AUC within clusters is far from that of all the rows, and beyond chance.
func (m *Model) RanksOtherwiseWithin() bool {
	const far = 0.05
	if m.Within == nil {
		return false
	}
	gap := m.Within.estimate.Minus(m.Summary.AUCEstimate).Test()
	return math.Abs(float64(gap.Difference)) >= far && gap.P <= 0.01
}
